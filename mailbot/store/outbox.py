"""Letters on their way out: written as slips, then sealed into the outbox with their keys."""

from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from mailbot.letters.slips import Slip
from mailbot.letters.views import Kind
from mailbot.store.repository import CHUNK, Repository, chunks
from mailbot.store.rows import Key, LetterState, Outgoing
from mailbot.store.schema import keys, outbox, outbox_bytes, slips

_RECIPIENTS = sa.select(slips.c.recipient).group_by(slips.c.recipient).order_by(sa.func.min(slips.c.id))
_SLIPS_FOR = sa.select(slips).filter_by(recipient=sa.bindparam("recipient")).order_by(slips.c.id)
_DISCARD = slips.delete().where(slips.c.id == sa.bindparam("which"))
_WRITTEN = sa.select(outbox.c.kind, outbox.c.written).where(
    outbox.c.recipient == sa.bindparam("recipient"), outbox.c.written > sa.bindparam("since")
)
# Only the last letters are looked through, so that the cost does not grow with the story when none is of the kind.
_LAST = (
    sa.select(outbox)
    .filter_by(recipient=sa.bindparam("recipient"))
    .order_by(outbox.c.written.desc())
    .limit(100)
    .subquery()
)
_NEWEST = (
    sa.select(_LAST)
    .filter_by(chronicle=sa.bindparam("chronicle"), kind=sa.bindparam("kind"))
    .order_by(_LAST.c.id.desc())
    .limit(sa.bindparam("most"))
)
_CONTENTS = sa.select(outbox_bytes.c.raw).where(outbox_bytes.c.id == sa.bindparam("which"))
_UNSENT_CONTENTS = _CONTENTS.where(outbox.c.id == outbox_bytes.c.id, outbox.c.state == LetterState.UNSENT.value)
_FORGET = outbox_bytes.delete().where(outbox_bytes.c.id == sa.bindparam("which"))
# These keep their bytes once sent, so that a reply can be checked for unmarked quotes of them.
QUOTABLE = (Kind.DRAFT, Kind.NOTICE, Kind.ANSWER)


class Slips(Repository[Slip]):
    table, row = slips, Slip

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._discarded: list[dict[str, int]] = []

    def recipients(self) -> list[str]:
        self.flush()
        return list(self.connection.scalars(_RECIPIENTS))

    def addressed_to(self, recipient: str) -> Iterator[Slip]:
        return self._stream(_SLIPS_FOR, recipient=recipient)

    def discard(self, slip: Slip) -> None:
        self._discarded.append({"which": slip.id})

    def delay_the_rest(self) -> None:
        self.flush()
        self.connection.execute(slips.update().filter_by(delayed=False).values(delayed=True))

    def cancel(self, chronicle: str, recipient: str, kinds: Iterable[Kind]) -> None:
        self.flush()
        theirs = slips.delete().filter_by(chronicle=chronicle, recipient=recipient)
        self.connection.execute(theirs.where(slips.c.kind.in_(list(kinds))))

    def count(self) -> int:
        return self._count()

    def flush(self) -> None:
        super().flush()
        if self._discarded:
            self.connection.execute(_DISCARD, self._discarded)
            self._discarded = []


class Keys(Repository[Key]):
    table, row = keys, Key

    def find(self, typed: Iterable[str]) -> list[Key]:
        return [key for chunk in chunks(typed) for key in self._find(self._where().where(keys.c.key.in_(chunk)))]


class Outbox(Repository[Outgoing]):
    table, row = outbox, Outgoing

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._contents: list[dict[str, object]] = []

    def put(self, letter: Outgoing, raw: bytes) -> None:
        self._contents.append({"id": self.add(letter).id, "raw": raw})
        if len(self._contents) >= CHUNK // 10:
            self.release()

    def flush(self) -> None:
        super().flush()
        if self._contents:
            self.connection.execute(outbox_bytes.insert(), self._contents)
            self._contents = []

    def contents(self, letter: Outgoing) -> bytes:
        self.flush()
        raw: bytes = self.connection.execute(_CONTENTS, {"which": letter.id}).scalar_one()
        return raw

    def unsent_contents(self, letter: Outgoing) -> bytes | None:
        raw: bytes | None = self.connection.scalar(_UNSENT_CONTENTS, {"which": letter.id})
        return raw

    def mark_sent(self, letter: Outgoing, now: float) -> None:
        self.change(letter, state=LetterState.SENT, sent=now)
        if letter.kind not in QUOTABLE:
            self.connection.execute(_FORGET, {"which": letter.id})

    def unpark(self) -> int:
        again = outbox.update().filter_by(state=LetterState.PARKED).values(state=LetterState.UNSENT, not_before=0)
        return self.connection.execute(again).rowcount

    def in_state(self, state: LetterState) -> list[Outgoing]:
        return self._find(self._where(state=state).order_by(outbox.c.id))

    def count(self, state: LetterState) -> int:
        return self._count(outbox.c.state == state)

    def with_tokens(self, tokens: Iterable[str]) -> list[Outgoing]:
        return [each for chunk in chunks(tokens) for each in self._find(self._where().where(outbox.c.token.in_(chunk)))]

    def newest(self, chronicle: str, recipient: str, kind: Kind, most: int) -> list[Outgoing]:
        return self._find(_NEWEST, chronicle=chronicle, recipient=recipient, kind=kind, most=most)

    def written_since(self, recipient: str, since: float) -> list[tuple[Kind, float]]:
        """The kind and time of each letter sealed for someone before this transaction."""
        found = self.connection.execute(_WRITTEN, {"recipient": recipient, "since": since})
        return [(kind, written) for kind, written in found]

    def sent_since(self, since: float) -> tuple[int, float | None]:
        """How many letters have left, and when the first of them did."""
        query = sa.select(sa.func.count(), sa.func.min(outbox.c.sent)).where(outbox.c.sent > since)
        count, first = self.connection.execute(query).one()
        return count, first

    def cancel(self, chronicle: str, recipient: str, kinds: Iterable[Kind]) -> None:
        theirs = self._where(chronicle=chronicle, recipient=recipient).where(outbox.c.kind.in_(list(kinds)))
        for letter in self._find(theirs.where(outbox.c.state.in_([LetterState.UNSENT, LetterState.PARKED]))):
            self.change(letter, state=LetterState.CANCELLED)
