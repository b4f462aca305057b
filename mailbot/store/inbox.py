"""Mail as it came, and how far each IMAP folder has been read."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from mailbot.store.repository import CHUNK, Repository, Select, chunks
from mailbot.store.rows import Arrival, MailState, PostKind
from mailbot.store.schema import bookmarks, held_posts, inbox, inbox_bytes

BATCH_BYTES = 4_000_000


class Tally(NamedTuple):
    handled: int
    parked: int
    waiting: int


class Inbox(Repository[Arrival]):
    table, row = inbox, Arrival
    has_requeued = False

    def receive(self, mails: Iterable[tuple[bytes, float, bool]], junk: bool = False) -> None:
        """Store each (bytes, time of arrival, oversize). A renumbered mailbox offers the same bytes again."""
        for chunk in chunks(mails):
            digests = [sha256(raw).digest()[:16] for raw, _, _ in chunk]
            stored = self.connection.execute(_STORED, {"digests": digests}).all()
            seen = {row.digest for row in stored}
            if not junk and (moved := [row.id for row in stored if row.junk]):
                self._release_from_junk(moved)
            contents = []
            for digest, (raw, arrived, oversize) in zip(digests, chunk, strict=True):
                if digest not in seen:
                    seen.add(digest)
                    arrival = self.add(Arrival(0, digest, len(raw), arrived, junk, oversize))
                    contents.append({"id": arrival.id, "raw": raw})
            if contents:
                self.connection.execute(inbox_bytes.insert(), contents)
            self.flush()

    def _release_from_junk(self, ids: list[int]) -> None:
        """The owner has moved it to the inbox. If it is still held for having been in Junk, it is handled again."""
        self.connection.execute(inbox.update().where(inbox.c.id.in_(ids)).values(junk=False))
        held = held_posts.update().filter_by(open=True).where(held_posts.c.mail.in_(ids), held_posts.c.kind.in_(_ASKED))
        self.handle_again(list(self.connection.scalars(held.values(open=False).returning(held_posts.c.mail))))

    def handle_again(self, ids: list[int]) -> None:
        self._queue_again(inbox.c.id.in_(ids))

    def release_held_up(self) -> None:
        self._queue_again(inbox.c.state == MailState.HELD_UP)

    def _queue_again(self, which: sa.ColumnElement[bool]) -> int:
        self.flush()
        self.has_requeued = True
        again = inbox.update().where(which).values(state=MailState.NEW, tries=0, fate="", fingerprint=None)
        return self.connection.execute(again).rowcount

    def has_newer(self, arrival: Arrival, author: str) -> bool:
        """Whether a mail of theirs that came later has been handled lately."""
        lately = inbox.c.id > arrival.id - CHUNK, inbox.c.arrived > arrival.arrived
        return self._count(inbox.c.author == author, *lately) > 0

    def waiting(self, after: int = 0) -> list[Arrival]:
        """The oldest mail that is not yet handled, as much as is handled at once."""
        return self._batch(_WAITING, after=after)

    def older_than(self, moment: float, after: int) -> list[Arrival]:
        """The next batch of the mail that came before then."""
        older = self._where().where(inbox.c.id > after, inbox.c.arrived < moment, inbox.c.id == inbox_bytes.c.id)
        return self._batch(older.order_by(inbox.c.id).limit(CHUNK))

    def _batch(self, query: Select, **values: object) -> list[Arrival]:
        batch, weight = list[Arrival](), 0
        for arrival in self._find(query, **values):
            weight += arrival.size
            if batch and weight > BATCH_BYTES:
                break
            batch.append(arrival)
        return batch

    def contents(self, arrivals: list[Arrival]) -> list[bytes]:
        ids = [arrival.id for arrival in arrivals]
        found = {row.id: row.raw for row in self.connection.execute(_CONTENTS, {"ids": ids})}
        return [found[id] for id in ids]

    def begin(self, arrivals: list[Arrival], tries: int) -> None:
        """Mark mail as begun. If the process dies now, the mark stays."""
        self.connection.execute(inbox.update().where(inbox.c.id.in_([each.id for each in arrivals])), {"tries": tries})

    def earlier_copies(self, fingerprints: list[bytes]) -> dict[bytes, Arrival]:
        found = self._find(_COPIES, fingerprints=fingerprints)
        return {arrival.fingerprint or b"": arrival for arrival in sorted(found, key=lambda each: each.listed)}

    def count(self, state: MailState) -> int:
        return self._count(inbox.c.state == state)

    def tally(self) -> Tally:
        parked, waiting = self.count(MailState.PARKED), self.count(MailState.NEW) + self.count(MailState.HELD_UP)
        # Ids have no gaps, so the handled mail need not be counted.
        return Tally(self.last_id() - parked - waiting, parked, waiting)

    def log(self, parked: bool, most: int | None) -> Iterator[Arrival]:
        query = self._where(state=MailState.PARKED) if parked else self._where()
        newest = query.order_by(inbox.c.id.desc()).limit(most).subquery()
        return self._stream(sa.select(newest).order_by(newest.c.id))

    def unpark(self) -> int:
        return self._queue_again(inbox.c.state == MailState.PARKED)

    def bookmarks(self, account: str) -> dict[str, tuple[int, int]]:
        found = self.connection.execute(sa.select(bookmarks).filter_by(account=account))
        return {row.folder: (row.validity, row.uid) for row in found}

    def bookmark(self, account: str, folder: str, validity: int, uid: int) -> None:
        self.connection.execute(bookmarks.delete().filter_by(account=account, folder=folder))
        self.connection.execute(
            bookmarks.insert(), {"account": account, "folder": folder, "validity": validity, "uid": uid}
        )


_NEW = sa.select(inbox).filter_by(state=MailState.NEW.value)
_WAITING = _NEW.where(inbox.c.id > sa.bindparam("after")).order_by(inbox.c.id).limit(CHUNK)
_CONTENTS = sa.select(inbox_bytes).where(inbox_bytes.c.id.in_(sa.bindparam("ids")))
_COPIES = sa.select(inbox).where(inbox.c.fingerprint.in_(sa.bindparam("fingerprints")))
_STORED = sa.select(inbox.c.id, inbox.c.digest, inbox.c.junk).where(inbox.c.digest.in_(sa.bindparam("digests")))
_ASKED = (PostKind.ACTION, PostKind.STORY, PostKind.RELAY)
