"""The members' mail on its way to the others: how fast it may leave, and how its threads hold."""

import re
from functools import cached_property
from typing import NamedTuple

from mailbot.letters.envelope import Thread
from mailbot.letters.slips import Slip
from mailbot.letters.views import Kind
from mailbot.outbox.minting import copy_id
from mailbot.outbox.queueing import allowance_left
from mailbot.store.records import Records
from mailbot.store.rows import LetterState

MINUTE, HOUR = 60.0, 3600.0
_COPY = re.compile(r"<(post\.[0-9a-f]{24})\.[0-9a-f]{8}(@.+)")
_LONGEST_THREAD = 20


class _Room(NamedTuple):
    letters: int
    is_tight: bool
    # Those whose last relay has not left.
    behind: set[str]


class RelayPace:
    """A twentieth of the daily limit may leave in a minute. Once half of it is used, each member gets one an hour."""

    def __init__(self, records: Records, limit: int, now: float) -> None:
        self._records, self._limit, self._now = records, limit, now
        self._admitted = 0

    @cached_property
    def _room(self) -> _Room:
        outbox, limit, now = self._records.outbox, self._limit, self._now
        unsent = outbox.in_state(LetterState.UNSENT)
        # A letter that its server has put off takes up no room, or one full mailbox would stop the list.
        waiting = [each for each in unsent if not each.tries]
        lately = sum(count for kind, _, count, _ in outbox.sent_between(now - MINUTE, now) if kind == Kind.RELAY)
        lately += sum(each.kind == Kind.RELAY for each in waiting)
        left = allowance_left(outbox, limit, now)[0].ordinary - len(waiting)
        # The last tenth is kept for receipts and answers.
        letters = min(max(1, limit // 20) - lately, left - limit // 10)
        return _Room(letters, left < limit // 4, {each.recipient for each in unsent if each.kind == Kind.RELAY})

    @cached_property
    def merges(self) -> bool:
        return self._room.is_tight or self._records.slips.count_of(Kind.RELAY) > self._room.letters

    def admit(self, recipient: str) -> bool:
        room = self._room
        lately = self._records.outbox.written_between(recipient, self._now - HOUR, self._now) if room.is_tight else ()
        if self._admitted >= room.letters or any(kind == Kind.RELAY for kind, _, _ in lately):
            return False
        if self.merges and recipient in room.behind:
            return False
        self._admitted += 1
        return True


def thread_of(slip: Slip, records: Records) -> Thread:
    """Each member has their own copy of an earlier post or, if they wrote it, only their own mail."""
    *earlier, own = slip.thread.split(" ")
    ids, tokens = [], {}
    for id in earlier[:1] + earlier[1:][-_LONGEST_THREAD:]:
        if copy := _COPY.fullmatch(id):
            token = copy_id(records.installation.own.secret, copy[1], slip.person or 0)
            tokens[id := f"<{token}{copy[2]}"] = token
        ids.append(id)
    sent = {each.token for each in records.outbox.with_tokens(tokens.values())}
    ids = [id for id in ids if id not in tokens or tokens[id] in sent]
    return Thread(ids[-1] if ids else "", [*ids, own])
