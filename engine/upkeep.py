"""The half of a rule set that writes sheets, changes them between turns, and shows them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

from engine.cells import read_aside
from engine.house import HIGHEST, check_range
from engine.margins import GROUPS, NOTES, SPECIALITIES, erase_labels, in_one_line, write_label, write_notes
from engine.mistakes import Mistake
from engine.names import check_name, find
from engine.pools import POOLS, drop_pool, find_pool, pools_of, write_pool
from engine.sheets import ASPECTS, BLANK, TRAITS, Change, Effect, Pasted, Sheet, apply

# What experience is called. It is counted on any sheet, whatever the rules.
XP = "XP"
_PLAIN = (XP, "Exp", "Experience", "Experience Points", "XP Points", "Exp Points")
_LEFT = ("Unspent", "Current", "Available", "Remaining", "Unused", "Banked", "Left", "Balance")
UNSPENT = ("Unspent", *(f"{a} {b}" for name in _PLAIN for left in _LEFT for a, b in ((left, name), (name, left))))
EXPERIENCE = _PLAIN + UNSPENT


@lru_cache(maxsize=1024)
def is_experience(name: str) -> bool:
    return bool(find(name, EXPERIENCE))


def find_experience(typed: str, sheet: Sheet) -> str | None:
    """However it is called, a sheet has one balance of experience."""
    if not is_experience(typed):
        return None
    return next(filter(None, (find(name, sheet[TRAITS]) for name in EXPERIENCE)), XP)


class Upkeep(ABC):
    title: ClassVar[str]

    # What each rule set says for itself

    @abstractmethod
    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        """The effects that write a new sheet."""

    @abstractmethod
    def rate(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        """Set a trait or a balance that the storyteller has named."""

    @abstractmethod
    def copy_row(self, name: str, sheet: Sheet, what: str, amount: int, heading: str) -> list[Effect]:
        """Write a pasted rating, its own effect first. With no effects, the row is kept as a note."""

    @abstractmethod
    def set_balance(self, name: str, sheet: Sheet, what: str, now: int, most: int) -> list[Effect]:
        """Write `AP 3/5`. There are no effects if `what` is none of these rules' own balances."""

    @abstractmethod
    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        """The numbers that play changes, for programs to read."""

    @abstractmethod
    def headings(self, sheet: Sheet) -> dict[str, str]:
        """These rules' own part of `describe`."""

    @abstractmethod
    def condition(self, sheet: Sheet) -> list[str]:
        """These rules' own part of `in_brief`."""

    @abstractmethod
    def is_rating(self, sheet: Sheet, what: str) -> bool:
        """Whether `what 3/5` is a rating on its scale, and no pool."""

    def sort_ratings(self, ratings: Mapping[str, int]) -> tuple[Mapping[str, int], Mapping[str, int]]:
        """Part a typed list such as `Fire 3, Loyal 2` into traits and aspects."""
        return ratings, {}

    def ceiling(self, sheet: Sheet, section: str, row: str) -> int | None:
        """Where a number stops when it is added to."""
        return pools_of(sheet)[row][1] if section == POOLS else None

    def is_out(self, sheet: Sheet) -> bool:
        """Whether the character is past giving orders."""
        return False

    def rest(self, name: str, sheet: Sheet) -> list[Effect]:
        raise Mistake(f"{self.title} has no resting. Give points back with: set {name} ap +1")

    def heal(self, name: str, sheet: Sheet, amount: int) -> list[Effect]:
        raise Mistake(f"{self.title} has no wounds to heal. Lower what ails {name} with: set {name} WHAT -{amount}")

    def gear(self, name: str, sheet: Sheet, typed: str) -> list[Effect]:
        raise Mistake(f"{self.title} has no gear. Help one order with: bonus {name} +1 REASON")

    # What they all share

    def amend(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        """The effect of the storyteller's `set`."""
        if pool := find_pool(what, sheet):
            return Effect(Change.SET, name, POOLS, pool, check_range(pool, amount, most=pools_of(sheet)[pool][1]))
        return self.rate(name, sheet, what, amount)

    def adjust(self, name: str, sheet: Sheet, what: str, by: int) -> list[Effect]:
        """`XP +3` or `Blood -1`. It is an ADD, so that it survives a retcon before it."""
        check_range(f"A change to {what}", by, least=-HIGHEST)
        row = self.amend(name, sheet, what, 1)
        now, ceiling = sheet[row.section].get(row.name, 0), self.ceiling(sheet, row.section, row.name)
        most = None if ceiling is None else max(ceiling, now)
        total = max(0, now + by if most is None else min(now + by, most))
        checked = self.amend(name, sheet, what, total)
        return [checked if checked.change is Change.DROP else replace(row, change=Change.ADD, amount=by, most=most)]

    def set_pool(self, name: str, sheet: Sheet, what: str, now: int, most: int) -> list[Effect]:
        """`Blood 7/10`. `Blood 0/0` takes the pool away."""
        if not now and not most and (pool := find_pool(what, sheet)):
            return drop_pool(name, pool)
        if self.is_rating(sheet, what) or is_experience(what):
            return self.copy_row(name, sheet, what, check_range(what, now), "") or [self.rate(name, sheet, what, now)]
        return self.set_balance(name, sheet, what, now, most) or _make_pool(name, sheet, what, now, most)

    def paste(self, name: str, sheet: Sheet | None, pasted: Pasted, scene: Sheet = BLANK) -> list[Effect]:
        """A new sheet, or changes to an old one. A row that these rules have no place for becomes a note."""
        effects = self.enrol(name, {}, {}, scene) if sheet is None else []
        sheet = _after(name, sheet or BLANK, effects)
        pasted = self._without_scales(sheet, pasted)
        odd, written = [], set()
        for what, amount in pasted.ratings.items():
            row, words = self._paste_rating(name, sheet, pasted, what), pasted.specialities.get(what, "")
            if not row or (row[0].section, row[0].name) in written:
                odd.append(f"{what}: {amount} ({words})" if words else f"{what}: {amount}")
                continue
            written.add((row[0].section, row[0].name))
            row += write_label(name, sheet, SPECIALITIES, row[0].name, words)
            row += write_label(name, sheet, GROUPS, row[0].name, pasted.groups.get(what, ""))
            effects, sheet = effects + row, _after(name, sheet, row)
        shown = "\n".join(self.describe(sheet).values()) + "\n".join(odd)
        for what, words in pasted.specialities.items():
            # Pools and balances are shown without specialities, so their brackets are kept as notes.
            if what in pasted.pools:
                words = read_aside(words).words
            elif f"{words})" in shown:
                continue
            odd += [f"{what}: {words}"] if words else []
        for what, (now, most) in pasted.pools.items():
            row = self.set_balance(name, sheet, what, now, most)
            with suppress(Mistake):
                row = row or _make_pool(name, sheet, what, now, most, keep=pasted.ratings)
            odd += [] if row else [f"{what}: {now}/{most}"]
            effects, sheet = effects + row, _after(name, sheet, row)
        return effects + write_notes(name, sheet, [*pasted.notes, *odd])

    def _without_scales(self, sheet: Sheet, pasted: Pasted) -> Pasted:
        """`Strength 3/5` is rated 3, and `Strength 4 (current 2)` is rated 4."""
        scaled = {
            what: now if read_aside(pasted.specialities.get(what, "")).now is None else most
            for what, (now, most) in pasted.pools.items()
            if self.is_rating(sheet, what)
        }
        pools = {what: pool for what, pool in pasted.pools.items() if what not in scaled}
        return replace(pasted, ratings=pasted.ratings | scaled, pools=pools)

    def _paste_rating(self, name: str, sheet: Sheet, pasted: Pasted, typed: str) -> list[Effect]:
        try:
            what, amount = check_name(typed), check_range(typed, pasted.ratings[typed])
        except Mistake:
            return []
        # `Lore (Fae) 3` on its own still means the Lore Fae of an earlier paste.
        what = find(f"{what} {pasted.specialities.get(typed, '')}", sheet[TRAITS]) or what
        if find_pool(what, sheet) and not find(what, [*sheet[TRAITS], *pasted.pools]):
            return [self.amend(name, sheet, what, amount)]
        return self.copy_row(name, sheet, what, amount, pasted.groups.get(typed, ""))

    def traits(self, sheet: Sheet) -> dict[str, int]:
        return {**sheet[TRAITS], **sheet[ASPECTS]}

    def pools(self, sheet: Sheet) -> dict[str, tuple[int, int]]:
        """What is in each named pool, and the most that it holds."""
        return pools_of(sheet)

    def describe(self, sheet: Sheet) -> dict[str, str]:
        """The sheet under its headings, for its player to read. Whatever often changes has a heading to itself."""
        shown = self.headings(sheet)
        rest = [(name, f"{now} of {most}") for name, (now, most) in pools_of(sheet).items()]
        rest += [(name, f"{rating}") for name, rating in sheet[TRAITS].items() if is_experience(name)]
        for heading, text in [*rest, ("Notes", in_one_line(sheet[NOTES]))]:
            if text:
                shown[heading] = f"{shown[heading]}; {text}" if heading in shown else text
        return shown

    def in_brief(self, sheet: Sheet) -> str:
        """Wounds and points in one line, for the storyteller's table."""
        pools = [f"{name} {now}/{most}" for name, (now, most) in pools_of(sheet).items()]
        return ", ".join(self.condition(sheet) + pools)


def _make_pool(name: str, sheet: Sheet, what: str, now: int, most: int, keep: Collection[str] = ()) -> list[Effect]:
    """A pool takes the place of a trait of its name, unless that is one to keep."""
    effects = write_pool(name, sheet, what, now, most)
    pool_alone = _after(name, BLANK, effects)
    for trait in sheet[TRAITS]:
        if find_pool(trait, pool_alone) and not find(trait, keep):
            effects += [Effect(Change.DROP, name, TRAITS, trait), *erase_labels(name, sheet, trait)]
    return effects


def _after(name: str, sheet: Sheet, effects: list[Effect]) -> Sheet:
    return apply({name: sheet}, effects)[name]
