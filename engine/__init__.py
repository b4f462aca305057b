"""Diceless rules for play by post. Standard library only: no I/O, clock, randomness or mail."""

from collections.abc import Callable

from engine.five_elements import FiveElements
from engine.house import House
from engine.mistakes import Mistake
from engine.names import check_name, listed, suggest
from engine.outcomes import Outcome, Resolution, Verdict
from engine.rpbpr import Rpbpr
from engine.rules import RuleSet
from engine.sheets import Effect, Pasted, Sheet, World, apply
from engine.slots import Declaration, Figure, Ruling, Slot, Stance, Timing

__all__ = [
    "RULE_SETS",
    "Declaration",
    "Effect",
    "Figure",
    "Mistake",
    "Outcome",
    "Pasted",
    "Resolution",
    "RuleSet",
    "Ruling",
    "Sheet",
    "Slot",
    "Stance",
    "Timing",
    "Verdict",
    "World",
    "apply",
    "check_name",
    "rule_set",
]

RULE_SETS: dict[str, Callable[[House], RuleSet]] = {"rpbpr": Rpbpr, "five-elements": FiveElements}


def rule_set(name: str, house: House | None = None) -> RuleSet:
    """A rule set by its name, with a table's own house rulings."""
    if name not in RULE_SETS:
        raise Mistake(f'There are no rules "{name}".{suggest(name, RULE_SETS)} Choose {listed(RULE_SETS, "or")}.')
    return RULE_SETS[name](house or {})
