"""Letters that are written but not yet sealed, and the keys of those that are."""

from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from mailbot.letters.slips import Slip
from mailbot.letters.views import Kind
from mailbot.store.repository import Repository, chunks
from mailbot.store.rows import Key
from mailbot.store.schema import keys, slips

# A kind, and whether it is unproven.
Sort = tuple[Kind, bool]

_WAITING = sa.select(slips).filter_by(parked=False).order_by(slips.c.id)
_RECIPIENTS = (
    sa.select(slips.c.recipient).filter_by(parked=False).group_by(slips.c.recipient).order_by(sa.func.min(slips.c.id))
)
_SLIPS_FOR = _WAITING.filter_by(recipient=sa.bindparam("recipient"))
_DISCARD = slips.delete().where(slips.c.id == sa.bindparam("which"))


class Slips(Repository[Slip]):
    table, row = slips, Slip

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._discarded: list[dict[str, int]] = []

    def recipients(self) -> list[str]:
        self.flush()
        return list(self.connection.scalars(_RECIPIENTS))

    def sorts_for(self, recipient: str) -> list[Sort]:
        self.flush()
        query = sa.select(slips.c.kind, slips.c.unproven).filter_by(parked=False, recipient=recipient).distinct()
        return [(kind, unproven) for kind, unproven in self.connection.execute(query)]

    def addressed_to(self, recipient: str, sorts: list[Sort] | None = None) -> Iterator[Slip]:
        """Of these sorts, or of all."""
        if sorts is None:
            return self._stream(_SLIPS_FOR, recipient=recipient)
        theirs = sa.select(slips.c.id).filter_by(parked=False, recipient=recipient)
        ids = theirs.where(sa.tuple_(slips.c.kind, slips.c.unproven).in_(sorts))
        return self._stream(self._where().where(slips.c.id.in_(ids)).order_by(slips.c.id)) if sorts else iter(())

    def up_to(self, id: int) -> list[Slip]:
        return self._find(_WAITING.where(slips.c.id <= id))

    def discard(self, ids: Iterable[int]) -> None:
        self._discarded += ({"which": id} for id in ids)

    def park(self, ids: list[int]) -> None:
        for chunk in chunks(ids):
            self.connection.execute(slips.update().where(slips.c.id.in_(chunk)).values(parked=True))

    def cancel_caused_by(self, token: str) -> None:
        """A request to confirm a mail that needs it no longer."""
        self.flush()
        self.connection.execute(slips.delete().filter_by(token=token, kind=Kind.CONFIRM))

    def delay_the_rest(self) -> None:
        self.flush()
        self.connection.execute(slips.update().filter_by(parked=False, delayed=False).values(delayed=True))

    def cancel(self, chronicle: str, recipient: str, kinds: Iterable[Kind]) -> None:
        self.flush()
        theirs = slips.delete().filter_by(chronicle=chronicle, recipient=recipient)
        self.connection.execute(theirs.where(slips.c.kind.in_(list(kinds))))

    def unpark(self) -> int:
        return self.connection.execute(slips.update().filter_by(parked=True).values(parked=False)).rowcount

    def count(self, parked: bool = False) -> int:
        return self._count(slips.c.parked == parked)

    def count_of(self, kind: Kind) -> int:
        return self._count(slips.c.kind == kind, ~slips.c.parked)

    def flush(self) -> None:
        super().flush()
        if self._discarded:
            self.connection.execute(_DISCARD, self._discarded)
            self._discarded = []


class Keys(Repository[Key]):
    table, row = keys, Key

    def find(self, typed: Iterable[str]) -> list[Key]:
        return [key for chunk in chunks(typed) for key in self._find(self._where().where(keys.c.key.in_(chunk)))]

    def newest(self, chronicle: str, person: int, most: int) -> list[Key]:
        return self._find(self._where(chronicle=chronicle, person=person).order_by(keys.c.id.desc()).limit(most))

    def revoke_all(self, chronicle: str, person: int) -> None:
        self.release()
        self.connection.execute(keys.update().filter_by(chronicle=chronicle, person=person).values(revoked=True))
