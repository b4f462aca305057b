"""Bringing mail from IMAP into the inbox. Mail and its bookmark are saved together."""

from collections.abc import Iterator

from mailbot.config import Imap
from mailbot.reading import LARGEST_MAIL
from mailbot.store.database import Database
from mailbot.transport.imap import Batch, Bookmark, Mailbox


def fetch(database: Database, settings: Imap, mailbox: Mailbox) -> Iterator[Batch]:
    """Yields each batch once it is safely stored."""
    account = f"{settings.user} at {settings.host}"
    with database.reading() as records:
        bookmarks = {folder: Bookmark(*saved) for folder, saved in records.inbox.bookmarks(account).items()}
    for batch in mailbox.new_mail(bookmarks, LARGEST_MAIL):
        with database.writing() as records:
            records.inbox.receive(batch.mails, batch.junk)
            records.inbox.bookmark(account, batch.folder, *batch.bookmark)
        yield batch
