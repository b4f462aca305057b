"""Everything that one transaction can read and write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from mailbot.store.games import Games
from mailbot.store.history import Ledger, Pages, Rewinds
from mailbot.store.inbox import Inbox
from mailbot.store.play import Actions, Holds
from mailbot.store.post import Keys, Outbox, Slips


class Records:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.inbox = Inbox(connection)
        self._open_shelves()

    def _open_shelves(self) -> None:
        connection = self._connection
        self.games, self.actions, self.held = Games(connection), Actions(connection), Holds(connection)
        self.ledger, self.rewinds, self.pages = Ledger(connection), Rewinds(connection), Pages(connection)
        self.slips, self.keys, self.outbox = Slips(connection), Keys(connection), Outbox(connection)

    def flush(self) -> None:
        for shelf in (self.inbox, self.games, self.actions, self.held, self.ledger, self.rewinds, self.pages):
            shelf.flush()
        for post in (self.slips, self.keys, self.outbox):
            post.flush()

    @contextmanager
    def trial(self) -> Iterator[Callable[[], None]]:
        """Gives a function that undoes the block. After calling it, read games and rows afresh."""
        self.flush()
        with self._connection.begin_nested() as savepoint:

            def undo() -> None:
                savepoint.rollback()
                self._open_shelves()

            yield undo
