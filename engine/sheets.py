"""Character sheets, and the effects that are the only way to change them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

TRAITS, ASPECTS, CONSEQUENCES, POINTS = "traits", "aspects", "consequences", "points"
# The surroundings have a sheet too, under a name that no character can take.
SCENE = "[scene]"


@dataclass(frozen=True, slots=True)
class Sheet:
    """Named numbers in named sections. A rule set may keep sections of its own."""

    sections: dict[str, dict[str, int]] = field(default_factory=dict)

    def __getitem__(self, section: str) -> Mapping[str, int]:
        return self.sections.get(section, {})

    def trait(self, name: str) -> int:
        return self[TRAITS].get(name, 0)

    def points(self, name: str) -> int:
        return self[POINTS].get(name, 0)


World = Mapping[str, Sheet]
BLANK = Sheet()


@dataclass(frozen=True)
class Pasted:
    """A sheet as someone typed it, before any rule set has made sense of it."""

    ratings: dict[str, int] = field(default_factory=dict)
    # What is in each pool now, and the most that it holds.
    pools: dict[str, tuple[int, int]] = field(default_factory=dict)
    specialities: dict[str, str] = field(default_factory=dict)
    # The heading that each trait stood under.
    groups: dict[str, str] = field(default_factory=dict)
    # Any other lines, such as `Clan: Toreador`.
    notes: list[str] = field(default_factory=list)


class Change(StrEnum):
    ADD = "add"
    SET = "set"
    DROP = "drop"
    CLEAR = "clear"


@dataclass(frozen=True, slots=True)
class Effect:
    """One change to one sheet. Spending is an ADD and a refill is a SET, so each survives a retcon before it."""

    change: Change
    character: str
    section: str
    name: str = ""
    amount: int = 0
    most: int | None = None


def apply(world: World, effects: Iterable[Effect]) -> dict[str, Sheet]:
    """The world after the effects. No number goes below zero."""
    after = dict(world)
    for effect in effects:
        sections = dict(after.get(effect.character, BLANK).sections)
        if section := _changed(sections.get(effect.section, {}), effect):
            sections[effect.section] = section
        else:
            sections.pop(effect.section, None)
        after[effect.character] = Sheet(sections)
    return after


def _changed(section: dict[str, int], effect: Effect) -> dict[str, int]:
    match effect.change:
        case Change.ADD:
            total = max(0, section.get(effect.name, 0) + effect.amount)
            if not total and effect.section in (ASPECTS, CONSEQUENCES):  # A retcon may have taken it away already.
                return {name: amount for name, amount in section.items() if name != effect.name}
            return section | {effect.name: total if effect.most is None else min(total, effect.most)}
        case Change.SET:
            return section | {effect.name: effect.amount}
        case Change.DROP:
            return {name: amount for name, amount in section.items() if name != effect.name}
        case Change.CLEAR:
            return {}


def difference(start: World, end: World) -> list[Effect]:
    """The effects that turn one world into another."""
    effects = []
    for character in {**start, **end}:
        old, new = start.get(character, BLANK), end.get(character, BLANK)
        for section in () if old is new else old.sections | new.sections:
            was, now = old[section], new[section]
            effects += [Effect(Change.DROP, character, section, name) for name in was if name not in now]
            effects += [Effect(Change.SET, character, section, n, x) for n, x in now.items() if was.get(n) != x]
    return effects


def fill(character: str, section: str, numbers: Mapping[str, int]) -> list[Effect]:
    return [Effect(Change.SET, character, section, name, amount) for name, amount in numbers.items()]


def write_numbers(numbers: Mapping[str, int], joiner: str = ", ") -> str:
    return joiner.join(f"{name} {amount}" for name, amount in numbers.items())
