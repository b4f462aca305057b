"""Weapons as a sheet keeps them: a section for each, with the terms of its damage."""

from typing import NamedTuple

from engine.sheets import Change, Effect, Sheet, fill

_GEAR = "gear: "
# The row of the plain number. No trait can have this name.
_PLUS = "+"


class Gear(NamedTuple):
    traits: tuple[str, ...]
    amount: int

    def spell(self) -> str:
        return " + ".join([*self.traits, *([f"{self.amount}"] if self.amount or not self.traits else [])])

    def write(self, character: str, name: str) -> list[Effect]:
        return fill(character, _GEAR + name, dict.fromkeys(self.traits, 1) | {_PLUS: self.amount})


def gear_of(sheet: Sheet) -> dict[str, Gear]:
    return {
        section.removeprefix(_GEAR): Gear(tuple(row for row in rows if row != _PLUS), rows[_PLUS])
        for section, rows in sheet.sections.items()
        if section.startswith(_GEAR)
    }


def discard(character: str, name: str) -> Effect:
    return Effect(Change.CLEAR, character, _GEAR + name)
