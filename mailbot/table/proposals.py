"""A slot worked out, but not yet approved: the open one, or a past one under retcon."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256

import msgspec

from engine import Figure, Resolution, Sheet, Slot, World, apply
from mailbot.store.game import Bench
from mailbot.store.rows import Record, StoryPage
from mailbot.table import ledger, slots
from mailbot.table.parts import parts_of
from mailbot.table.table import Table


@dataclass(frozen=True)
class Proposal:
    table: Table
    bench: Bench
    slot: Slot
    before: World
    resolution: Resolution
    # The page that a retcon would supersede.
    published: StoryPage | None

    @property
    def start(self) -> datetime:
        return self.slot.start

    @cached_property
    def after(self) -> dict[str, Sheet]:
        return apply(self.before, self.resolution.effects)

    @cached_property
    def record(self) -> Record:
        """The page of the story that approval would write."""
        bench, slot = self.bench, self.slot
        return Record(
            scene=self.published.record.scene if self.published else self.table.game.scene,
            narration=bench.narration,
            parts=parts_of(self.table, slot, self.resolution, self.published),
            retconned=self.published is not None,
            cast=list(slot.cast),
            bench=Bench(bench.rulings, bench.timings, bench.revealed, actions=[each.id for each in slot.declarations]),
            bystanders=self.resolution.bystanders,
        )

    @property
    def gist(self) -> str:
        """What a plain `approve` agrees to: the verdicts and the sheets."""
        verdicts = sorted((outcome.label, outcome.verdict or "") for outcome in self.resolution.outcomes)
        return sha256(msgspec.json.encode((verdicts, self.after), order="sorted")).hexdigest()

    @property
    def orders(self) -> dict[str, tuple[int, int]]:
        return {outcome.label: (outcome.declaration, outcome.place) for outcome in self.resolution.outcomes}


def propose(table: Table, bench: Bench) -> Proposal:
    published = table.records.pages.get(bench.page) if bench.page else None
    if published:
        known = {figure.name for figure in published.record.cast}
        cast = published.record.cast + [figure for figure in slots.figures(table) if figure.name not in known]
        slot = past_slot(table, published, bench, cast)
        before: World = ledger.sheets_before(table, published.place or 0)
    else:
        slot, before = slots.open_slot(table), table.game.sheets
    return Proposal(table, bench, slot, before, table.rules.resolve(before, slot), published)


def past_slot(table: Table, page: StoryPage, bench: Bench, cast: list[Figure]) -> Slot:
    return slots.slot_for(table, page.start, page.end, cast, table.records.actions.each(bench.actions), bench)
