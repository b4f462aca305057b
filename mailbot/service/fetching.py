"""Bringing mail from IMAP into the inbox. Mail and its bookmark are saved together."""

import logging
from collections.abc import Iterator

from mailbot.config import Imap
from mailbot.play.phrases import say
from mailbot.reading import LARGEST_MAIL
from mailbot.service.bot import Bot
from mailbot.store.rows import MailState
from mailbot.store.unfetched import Unfetched
from mailbot.transport.imap import Bookmark, Mailbox
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)

MOST_TRIES = 3


class JunkTrouble(ServerTrouble):
    """The connection may be broken, but the inbox has been read."""


class Fetcher:
    """Each time that a batch is safely stored, it yields how many mails are still to come in that folder."""

    def __init__(self, bot: Bot, settings: Imap, mailbox: Mailbox) -> None:
        self._bot, self._mailbox = bot, mailbox
        self._inbox, self._account = settings.folder, f"{settings.user} at {settings.host}"

    def inbox(self) -> Iterator[int]:
        for left in self._fetch(self._inbox):
            self._bot.health.fetched()
            yield left
        self._bot.health.fetched()

    def junk(self) -> Iterator[int]:
        try:
            for folder in self._mailbox.folders()[1:]:
                yield from self._fetch(folder)
        except ServerTrouble as trouble:
            raise JunkTrouble(f"Junk is left unread for now. {trouble}") from None

    def _fetch(self, folder: str) -> Iterator[int]:
        account, database = self._account, self._bot.database
        with database.reading() as records:
            bookmarks = {name: Bookmark(*saved) for name, saved in records.inbox.bookmarks(account).items()}
            withheld = records.unfetched.to_retry(account, folder)
        for mail in withheld:
            self._retry(mail)
            yield 0
        for batch in self._mailbox.new_mail(folder, bookmarks, LARGEST_MAIL):
            with database.writing() as records:
                records.inbox.receive(batch.mails, batch.junk)
                records.inbox.bookmark(account, folder, *batch.bookmark)
                for uid, reason in batch.withheld.items():
                    log.warning("UID %d in %s could not be fetched. %s", uid, folder, reason)
                    records.unfetched.add(Unfetched(0, account, folder, batch.bookmark.validity, uid, fate=reason))
            yield batch.left

    def _retry(self, mail: Unfetched) -> None:
        found, withheld = self._mailbox.fetch_again(mail.folder, mail.validity, mail.uid, LARGEST_MAIL)
        with self._bot.games() as games:
            records = games.records
            if not withheld:
                records.inbox.receive(found, mail.folder != self._inbox)
                records.unfetched.change(mail, state=MailState.HANDLED)
                return
            records.unfetched.change(mail, tries=mail.tries + 1, fate=withheld[mail.uid])
            if mail.tries >= MOST_TRIES:
                log.warning("UID %d in %s is parked. %s", mail.uid, mail.folder, mail.fate)
                records.unfetched.change(mail, state=MailState.PARKED)
                text = say("unfetched", uid=mail.uid, folder=mail.folder, reason=mail.fate)
                games.tell_owner(say("parked_subject"), text, say("unfetched_is_kept"))
