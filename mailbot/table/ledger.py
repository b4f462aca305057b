"""The ledger of approved effects is the truth, and the sheets are its fold. Nothing else changes a sheet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine import Effect, Mistake, Sheet, World, apply
from engine.names import listed
from engine.sheets import difference
from mailbot.store.rows import Entry, Rewind
from mailbot.table.table import Table

# A new sheet stands before all else, so that a retcon can bring in a character who was forgotten at the time.
_THE_BEGINNING = 0


class Step(NamedTuple):
    """A later entry, with the sheets around it as they would be after a retcon."""

    rewind: Rewind
    entry: Entry
    before: World
    after: dict[str, Sheet]


def enter(table: Table, cause: str, effects: Sequence[Effect]) -> int:
    """Apply effects now. Returns their place in the ledger."""
    game, records = table.game, table.records
    place = records.ledger.last_id() + 1
    records.ledger.add(Entry(0, table.name, place, None, cause, list(effects), table.now))
    before, game.sheets = game.sheets, apply(game.sheets, effects)
    records.rewinds.add(Rewind(place, table.name, place, difference(game.sheets, before)))
    return place


def open_sheet(table: Table, name: str, effects: list[Effect]) -> None:
    game, cause = table.game, f"{name} joins"
    if name in game.sheets:
        enter(table, cause, difference({name: game.sheets[name]}, apply({}, effects)))
    else:
        table.records.ledger.add(Entry(0, table.name, _THE_BEGINNING, None, cause, effects, table.now))
        game.sheets = apply(game.sheets, effects)


def audit(table: Table) -> None:
    """Hold the sheets against a fresh fold of the whole ledger."""
    folded = apply({}, (effect for entry in table.records.ledger.in_force(table.name) for effect in entry.effects))
    if wrong := [name for name in table.game.cast if table.game.sheets[name] != folded.get(name)]:
        raise Mistake(
            f"In {table.title}, the ledger does not add up to the sheet of {listed(wrong)}. Restore a backup."
        )


def sheets_before(table: Table, place: int) -> dict[str, Sheet]:
    """Walks back from the present, so a recent turn is as quick to reach in an old chronicle as in a new one."""
    rewinds = table.records.rewinds.back_to(table.name, place)
    return apply(table.game.sheets, (effect for rewind in rewinds for effect in rewind.effects))


def effects_at(table: Table, place: int) -> list[Effect]:
    return table.records.ledger.get(table.records.rewinds.get(place).entry).effects


def steps_after(table: Table, place: int, old: World, new: World) -> Iterator[Step]:
    """Carry a change at one place down the ledger, for as long as it makes a difference to the sheets."""
    records = table.records
    while old != new and (rewinds := records.rewinds.after(table.name, place)):
        for rewind, entry in zip(rewinds, records.ledger.each(each.entry for each in rewinds), strict=True):
            if old == new:
                return
            old, after = apply(old, entry.effects), apply(new, entry.effects)
            yield Step(rewind, entry, new, after)
            new, place = after, rewind.id
        for shelf in (records.rewinds, records.ledger, records.pages, records.actions):
            shelf.release()


def supersede(table: Table, place: int, before: World, cause: str, effects: list[Effect]) -> None:
    """Put new effects in the place of old ones. Later effects stand as they were approved."""
    records = table.records
    old, new = apply(before, effects_at(table, place)), apply(before, effects)
    rewind = records.rewinds.get(place)
    entry = records.ledger.add(Entry(0, table.name, place, rewind.entry, cause, effects, table.now))
    records.rewinds.change(rewind, entry=entry.id, effects=difference(new, before))
    for step in steps_after(table, place, old, new):
        records.rewinds.change(step.rewind, effects=difference(step.after, step.before))
        new, place = step.after, step.rewind.id
    if not records.rewinds.after(table.name, place):
        table.game.sheets = new
