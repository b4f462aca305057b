"""The ledger of approved effects is the truth, and the sheets are its fold. Nothing else changes a sheet.

A sheet's key is its character's id, or its scene's `surroundings`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine import Effect, Sheet, World, apply
from engine.sheets import difference
from mailbot.play.archive import Entries, Entry, Rewind, Rewinds

# A new sheet stands before all else, so that a retcon can bring in a character who was forgotten at the time.
_THE_BEGINNING = 0


class Step(NamedTuple):
    """A later entry, with the sheets around it as they would be after a retcon."""

    rewind: Rewind
    entry: Entry
    before: World
    after: World
    # Those after it, as they are now.
    published: World


@dataclass
class Ledger:
    chronicle: str
    sheets: dict[str, Sheet]
    entries: Entries
    rewinds: Rewinds
    now: float
    # Walks that have been made, by their place and by the last entry at the time.
    _walks: dict[tuple[int, int], World] = field(default_factory=dict)

    def enter(self, cause: str, effects: Sequence[Effect]) -> int:
        """Apply effects now. Returns their place."""
        place, after = self.entries.last_id() + 1, apply(self.sheets, effects)
        self.entries.add(Entry(0, self.chronicle, place, None, cause, list(effects), self.now))
        self.rewinds.add(Rewind(place, self.chronicle, place, difference(after, self.sheets)))
        self.sheets.update(after)
        return place

    def open_sheet(self, cause: str, effects: list[Effect]) -> None:
        self.entries.add(Entry(0, self.chronicle, _THE_BEGINNING, None, cause, effects, self.now))
        self.sheets.update(apply(self.sheets, effects))

    def unexplained(self, keys: Iterable[str]) -> list[str]:
        """Those sheets that a fresh fold of the whole ledger does not give."""
        folded = apply({}, (effect for entry in self.entries.in_force(self.chronicle) for effect in entry.effects))
        return [key for key in keys if self.sheets[key] != folded.get(key)]

    def sheets_before(self, place: int) -> World:
        """Walks back from the present, so a recent turn is as quick to reach in an old chronicle as in a new one."""
        if (walk := (place, self.entries.last_id())) not in self._walks:
            rewinds = self.rewinds.back_to(self.chronicle, place)
            self._walks[walk] = apply(self.sheets, (effect for rewind in rewinds for effect in rewind.effects))
        return self._walks[walk]

    def effects_at(self, place: int) -> list[Effect]:
        return self.entries.get(self.rewinds.get(place).entry).effects

    def steps_after(self, place: int, old: World, new: World) -> Iterator[Step]:
        """Carry a change at one place down the ledger, for as long as it makes a difference to the sheets."""
        while old != new and (rewinds := self.rewinds.after(self.chronicle, place)):
            for rewind, entry in zip(rewinds, self.entries.each(each.entry for each in rewinds), strict=True):
                if old == new:
                    return
                old, after = apply(old, entry.effects), apply(new, entry.effects)
                yield Step(rewind, entry, new, after, old)
                new, place = after, rewind.id
            self.rewinds.release()
            self.entries.release()

    def supersede(self, place: int, before: World, cause: str, effects: list[Effect]) -> None:
        """Put new effects in the place of old ones. Later effects stand as they were approved."""
        old = apply(before, self.effects_at(place))
        new: World = apply(before, effects)
        rewind = self.rewinds.get(place)
        entry = self.entries.add(Entry(0, self.chronicle, place, rewind.entry, cause, effects, self.now))
        self.rewinds.change(rewind, entry=entry.id, effects=difference(new, before))
        for step in self.steps_after(place, old, new):
            if (undoing := difference(step.after, step.before)) != step.rewind.effects:
                self.rewinds.change(step.rewind, effects=undoing)
            new, place = step.after, step.rewind.id
        if not self.rewinds.after(self.chronicle, place):
            self.sheets.update(new)
