"""Sealed letters, and what became of each."""

from collections.abc import Iterable

import sqlalchemy as sa

from mailbot.letters.envelope import only_words
from mailbot.letters.views import POSTS, Kind
from mailbot.store.repository import CHUNK, Repository, chunks
from mailbot.store.rows import LetterState, Outgoing
from mailbot.store.schema import outbox, outbox_bytes
from mailbot.store.thinning import CAME_BACK, CONTENTS, keep_only_words, thin_behind

_WRITTEN = sa.select(outbox.c.kind, outbox.c.unproven, outbox.c.written).where(
    outbox.c.recipient == sa.bindparam("recipient"),
    outbox.c.written > sa.bindparam("since"),
    outbox.c.written <= sa.bindparam("until"),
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
_UNSENT_CONTENTS = CONTENTS.where(outbox.c.id == outbox_bytes.c.id, outbox.c.state == LetterState.UNSENT.value)
_LIMIT_NOTICE = sa.and_(outbox.c.kind == Kind.NOTICE.value, outbox.c.reported)


def is_limit_notice(letter: Outgoing) -> bool:
    """The owner's notice that the daily limit holds letters up is marked `reported`, as no other notice is."""
    return letter.kind == Kind.NOTICE and letter.reported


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
        """Its words alone, whether or not it has left."""
        self.flush()
        raw: bytes = self.connection.execute(CONTENTS, {"which": letter.id}).scalar_one()
        return only_words(raw)

    def kept_contents(self, letter: Outgoing) -> bytes | None:
        """None once nothing can need them: see `thinning`."""
        self.flush()
        raw: bytes | None = self.connection.scalar(CONTENTS, {"which": letter.id})
        return raw

    def unsent_contents(self, letter: Outgoing) -> bytes | None:
        raw: bytes | None = self.connection.scalar(_UNSENT_CONTENTS, {"which": letter.id})
        return raw

    def mark_sent(self, letter: Outgoing, now: float) -> None:
        self.change(letter, state=LetterState.SENT, sent=now)
        (thin_behind if letter.kind in POSTS else keep_only_words)(self.connection, letter)

    def mark_passed_on(self, post: Outgoing) -> None:
        if post.state == LetterState.SENT:
            self.change(post, fate=CAME_BACK)

    def unpark(self) -> int:
        again = outbox.update().filter_by(state=LetterState.PARKED).values(state=LetterState.UNSENT, not_before=0)
        return self.connection.execute(again.values(unsure=0)).rowcount

    def in_state(self, state: LetterState) -> list[Outgoing]:
        return self._find(self._where(state=state).order_by(outbox.c.id))

    def count(self, state: LetterState) -> int:
        return self._count(outbox.c.state == state)

    def with_tokens(self, tokens: Iterable[str]) -> list[Outgoing]:
        return [each for chunk in chunks(tokens) for each in self._find(self._where().where(outbox.c.token.in_(chunk)))]

    def newest(self, chronicle: str, recipient: str, kind: Kind, most: int) -> list[Outgoing]:
        return self._find(_NEWEST, chronicle=chronicle, recipient=recipient, kind=kind, most=most)

    def awaiting_echo(self) -> list[Outgoing]:
        return self._find(self._where(awaits_echo=True))

    def written_between(self, recipient: str, since: float, until: float) -> list[tuple[Kind, bool, float]]:
        """The kind, `unproven` and time of each letter sealed for someone before this transaction."""
        found = self.connection.execute(_WRITTEN, {"recipient": recipient, "since": since, "until": until})
        return [(kind, unproven, written) for kind, unproven, written in found]

    def sent_between(self, since: float, until: float) -> list[tuple[Kind, bool, int, float]]:
        """For each kind and `unproven`: how many letters have left, and when the first did. Limit notices aside."""
        sort = outbox.c.kind, outbox.c.unproven
        query = sa.select(*sort, sa.func.count(), sa.func.min(outbox.c.sent)).group_by(*sort)
        found = self.connection.execute(query.where(outbox.c.sent > since, outbox.c.sent <= until, ~_LIMIT_NOTICE))
        return [(kind, unproven, count, first) for kind, unproven, count, first in found]

    def told_of_limit(self, owner: str, since: float, until: float) -> bool:
        written = outbox.c.written > since, outbox.c.written <= until
        return bool(self._count(outbox.c.recipient == owner, _LIMIT_NOTICE, *written))

    def cancel(self, chronicle: str, recipient: str, kinds: Iterable[Kind]) -> None:
        theirs = self._where(chronicle=chronicle, recipient=recipient).where(outbox.c.kind.in_(list(kinds)))
        for letter in self._find(theirs.where(outbox.c.state.in_([LetterState.UNSENT, LetterState.PARKED]))):
            self.change(letter, state=LetterState.CANCELLED)
            if letter.kind not in POSTS:
                keep_only_words(self.connection, letter)
