"""What stands against an Attack or a Contest: its target's answer, another's Guard, or a passive pool."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.hands import Hand, Move
from engine.outcomes import Sum
from engine.rpbpr.house import OUT
from engine.rpbpr.pools import Purse
from engine.slots import Stance

# What usually resists a Contest, by its first trait. Any other is seen through.
_USUAL = {"Strength": "Strength + Athletics", "Stamina": "Stamina + Athletics", "Dexterity": "Perception + Alertness"}
_SEEING_THROUGH = "Wits + Empathy"


class Resistance(NamedTuple):
    pool: Sum
    # A passive pool has none.
    order: Move | None = None


def resistance_to(
    move: Move,
    guards: Iterable[Move],
    purses: Mapping[str, Purse],
    wounds: Mapping[str, int],
    stances: Mapping[str, Stance],
) -> Resistance | None:
    """The highest of them counts."""
    if not (name := move.order.target):
        return None
    target = purses[name].hand
    able = (x for x in guards if wounds[x.character] < OUT and x.character != move.character)
    guards = [x for x in able if x.order.target == name and not x.ruling.cancels]
    found = []
    for order in filter(None, (_answer(move, target), *guards)):
        pool = purses[order.character].pool(order).total
        found.append(Resistance(Sum(pool, f"{order.character}'s {order.keyword} {pool}"), order))
    if move.keyword == "Contest" and (passive := stances.get(name, Stance()).resist):
        pool = sum(map(target.sheet.trait, passive.split(" + ")))
        found.append(Resistance(Sum(pool, f"{name}'s passive {passive} {pool}")))
    return max(found, key=lambda each: each.pool.total, default=None)


def usual_resistance(contest: Move) -> str:
    return _USUAL.get(contest.order.pool.traits[0], _SEEING_THROUGH)


def _answer(move: Move, target: Hand) -> Move | None:
    """A Contest aimed back, else a Defend that names this opponent, else any Defend."""
    answers = target.all("Contest", "Defend") if move.keyword == "Contest" else target.all("Defend")
    aimed_back = [each for each in answers if each.order.target == move.character]
    aimed_back.sort(key=lambda each: each.keyword == "Defend")
    return next((each for each in aimed_back + target.all("Defend") if not each.ruling.cancels), None)
