"""Bringing mail from IMAP into the inbox. Mail and its bookmark are saved together."""

from collections.abc import Callable, Iterator

from mailbot.config import Imap
from mailbot.reading import LARGEST_MAIL
from mailbot.service.bot import Bot
from mailbot.store.database import Database
from mailbot.transport.imap import Batch, Bookmark, Mailbox

# IDLE does not watch the Junk folder, and a dead connection is found only by using it.
REREAD = 60.0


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


class Watcher:
    """Fetches mail as it comes, and tells other threads how far it has got."""

    def __init__(self, bot: Bot, stopping: Callable[[], bool], announce: Callable[[], None]) -> None:
        self._bot, self._stopping, self._announce = bot, stopping, announce
        # Whether it is part of the way through new mail, and how much of that is still on the server.
        self.reading, self.left = False, 0
        self._read_to_the_end = 0.0

    def watch(self, settings: Imap) -> None:
        """For the life of one connection."""
        try:
            with Mailbox(settings) as mailbox:
                while not self._stopping():
                    self._catch_up(settings, mailbox)
                    mailbox.wait(REREAD)
        finally:
            self._read_to_the_end, self.reading, self.left = 0.0, False, 0

    def horizon(self) -> float:
        """The time up to which all mail has been read. While the mailbox is out of reach, no deadline passes."""
        now = self._bot.clock()
        return now if self._bot.config.imap is None or now - self._read_to_the_end < 2 * REREAD else 0.0

    def _catch_up(self, settings: Imap, mailbox: Mailbox) -> None:
        for batch in fetch(self._bot.database, settings, mailbox):
            self.reading, self.left = True, batch.left
            if self._stopping():
                return
            if batch.left:
                self._announce()
        self._read_to_the_end, self.reading = self._bot.clock(), False
        self._announce()
