"""Everything that one transaction can read and write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from mailbot.play.archive import Archive
from mailbot.store.chronicles import Chronicles
from mailbot.store.held import HeldPosts, KeptMails
from mailbot.store.history import Entries, Pages, Rewinds
from mailbot.store.inbox import Inbox
from mailbot.store.installation import Installations
from mailbot.store.outbox import Outbox
from mailbot.store.pictures import Pictures
from mailbot.store.play import Actions, Requests
from mailbot.store.routes import Lists, Routes
from mailbot.store.rows import LetterState, MailState
from mailbot.store.slips import Keys, Slips
from mailbot.store.unfetched import UnfetchedMail


class Records:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.inbox, self.unfetched = Inbox(connection), UnfetchedMail(connection)
        self.pictures = Pictures(connection)
        self._open_repositories()

    def _open_repositories(self) -> None:
        connection = self._connection
        self.chronicles, self.actions, self.requests = Chronicles(connection), Actions(connection), Requests(connection)
        self.entries, self.rewinds, self.pages = Entries(connection), Rewinds(connection), Pages(connection)
        self.held_posts, self.kept_mail = HeldPosts(connection), KeptMails(connection)
        self.slips, self.keys, self.outbox = Slips(connection), Keys(connection), Outbox(connection)
        self.routes, self.lists, self.installation = Routes(connection), Lists(connection), Installations(connection)
        self.archive = Archive(self.actions, self.entries, self.rewinds, self.pages, self.requests)

    def flush(self) -> None:
        for game in (self.chronicles, self.actions, self.requests, self.entries, self.rewinds, self.pages):
            game.flush()
        for mail in (self.inbox, self.held_posts, self.kept_mail, self.slips, self.keys, self.outbox):
            mail.flush()
        for rest in (self.unfetched, self.routes, self.lists, self.installation):
            rest.flush()

    @contextmanager
    def trial(self) -> Iterator[Callable[[], None]]:
        """Gives a function that undoes the block. Read chronicles and rows afresh, both inside it and after that."""
        self.flush()
        with self._connection.begin_nested() as savepoint:

            def undo() -> None:
                savepoint.rollback()
                self._open_repositories()

            yield undo

    def tally(self) -> dict[str, int]:
        unsent, refused = self.outbox.count(LetterState.UNSENT), self.outbox.count(LetterState.PARKED)
        mail = self.inbox.tally()._asdict()
        mail["parked"] += len(self.unfetched.in_state(MailState.PARKED))
        return mail | {"unsent": unsent + self.slips.count(), "refused": refused + self.slips.count(parked=True)}
