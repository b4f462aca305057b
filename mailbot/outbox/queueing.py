"""Which unsent letters leave now, and in what order."""

from typing import NamedTuple

from mailbot.letters.views import Kind
from mailbot.store.rows import Outgoing

DAY = 86400.0
_URGENT = (Kind.DRAFT, Kind.RESOLUTION)


class Plan(NamedTuple):
    letters: list[Outgoing]
    over_limit: int
    # When one of the others may leave.
    retry: float | None


def plan(unsent: list[Outgoing], held_back: dict[str, float], allowance: int, renewed: float) -> Plan:
    """Letters to one person leave in the order written, so whoever is `held_back` gets none until their time.

    `allowance` is what is left of the daily limit, and `renewed` is when that next grows.
    """
    due = [letter for letter in unsent if letter.recipient not in held_back]
    chosen = _by_urgency(due)[:allowance]
    over_limit = len(due) - len(chosen)
    # Those who could not be reached before go last, where they hold up nobody.
    tries = {letter.recipient: letter.tries for letter in chosen if letter.tries}
    chosen.sort(key=lambda letter: (tries.get(letter.recipient, 0), letter.id))
    return Plan(chosen, over_limit, min([*held_back.values(), *[renewed] * bool(over_limit)], default=None))


def _by_urgency(due: list[Outgoing]) -> list[Outgoing]:
    """Drafts and resolutions, then what was written to their readers before them, then the rest."""
    last_urgent = {letter.recipient: letter.id for letter in due if letter.kind in _URGENT}
    return sorted(
        due, key=lambda letter: (letter.kind not in _URGENT, letter.id > last_urgent.get(letter.recipient, 0))
    )
