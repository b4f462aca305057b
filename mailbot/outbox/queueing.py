"""Which unsent letters leave now, and in what order."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from mailbot.letters.views import Kind
from mailbot.store.outbox import Outbox, is_limit_notice
from mailbot.store.rows import Outgoing

DAY = 86400.0
# A time further ahead than this came from a clock that has since been put back, and does not count as today's.
DRIFT = 600.0
_URGENT = (Kind.DRAFT, Kind.RESOLUTION)


class Allowance:
    """What is left of the daily limit: for all letters, for those that are not urgent, and for the unproven."""

    def __init__(self, limit: int) -> None:
        # The owner's notice of the limit always leaves. A place is kept for it, unless there are too few to spare one.
        self.all = limit - 1 if limit >= 10 else limit
        # However small the limit, every sort of letter can leave some day.
        self.ordinary = max(1, self.all - math.ceil(limit / 4))
        self.unproven = max(1, limit // 10)
        # Strangers must not use up what a player's request to confirm needs.
        self.strangers = max(1, self.unproven // 2)

    def covers(self, letter: Outgoing) -> bool:
        return (
            self.all > 0
            and (letter.kind in _URGENT or self.ordinary > 0)
            and (not letter.unproven or (self.unproven > 0 and (letter.kind != Kind.NOTICE or self.strangers > 0)))
        )

    def spend(self, kind: Kind, unproven: bool, count: int = 1) -> None:
        self.all -= count
        self.ordinary -= 0 if kind in _URGENT else count
        self.unproven -= count if unproven else 0
        self.strangers -= count if unproven and kind == Kind.NOTICE else 0


def allowance_left(outbox: Outbox, limit: int, now: float) -> tuple[Allowance, float]:
    """Also gives when it next grows."""
    allowance, oldest = Allowance(limit), now
    # Under a share that all the letters ever written could not fill, today's need not be counted.
    if outbox.last_id() > allowance.strangers:
        for kind, unproven, count, first in outbox.sent_between(now - DAY, now + DRIFT):
            allowance.spend(kind, unproven, count)
            oldest = min(oldest, first)
    return allowance, oldest + DAY


class Line:
    """Letters to one person leave in the order written, except that no proven letter waits for an unproven one."""

    def __init__(self, waiting: Iterable[Outgoing] = ()) -> None:
        self._waiting = {(letter.recipient, letter.unproven) for letter in waiting}

    def add(self, letter: Outgoing) -> None:
        self._waiting.add((letter.recipient, letter.unproven))

    def holds_up(self, letter: Outgoing) -> bool:
        return (letter.recipient, False) in self._waiting or (letter.recipient, letter.unproven) in self._waiting


class Plan(NamedTuple):
    letters: list[Outgoing]
    over_limit: int


def plan(unsent: list[Outgoing], line: Line, allowance: Allowance) -> Plan:
    """Spends the allowance on the letters that it chooses."""
    due, chosen = [letter for letter in unsent if not line.holds_up(letter)], []
    for letter in _by_urgency(due):
        if is_limit_notice(letter):
            chosen.append(letter)
        elif allowance.covers(letter):
            allowance.spend(letter.kind, letter.unproven)
            chosen.append(letter)
    # Those who could not be reached before go last, where they hold up nobody.
    tries = {letter.recipient: letter.tries for letter in chosen if letter.tries}
    chosen.sort(key=lambda letter: (tries.get(letter.recipient, 0), letter.id))
    return Plan(chosen, len(due) - len(chosen))


def _by_urgency(due: list[Outgoing]) -> list[Outgoing]:
    """Drafts and resolutions, then what was written to their readers before them, then the rest, the unproven last."""
    last_urgent = {letter.recipient: letter.id for letter in due if letter.kind in _URGENT}

    def rank(letter: Outgoing) -> tuple[bool, ...]:
        return (
            letter.kind not in _URGENT,
            letter.unproven,
            letter.unproven and letter.kind != Kind.CONFIRM,
            letter.id > last_urgent.get(letter.recipient, 0),
        )

    return sorted(due, key=rank)
