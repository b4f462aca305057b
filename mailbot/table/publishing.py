"""Approval: a proposal's effects are applied once, and it becomes a page of the story."""

from datetime import datetime

from msgspec.structs import replace

from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Card
from mailbot.store.game import Bench, Person, Wait
from mailbot.store.rows import ActionState, HeldKind, PageKind, Record, StoryPage
from mailbot.table import calendar, ledger, requests, slots
from mailbot.table.bulletin import Bulletin
from mailbot.table.proposals import Proposal
from mailbot.table.table import Table


def publish(table: Table, proposal: Proposal, approver: Person, bulletin: Bulletin) -> None:
    before = table.game.sheets
    if proposal.published:
        _supersede(table, proposal, proposal.published)
    else:
        _resolve(table, proposal)
    calendar.restart_deadline(table)
    bulletin.resolve(proposal, before)
    what = f"the {'retcon' if proposal.published else 'turn'} at {write_stamp(proposal.start)}"
    card = Card(text=(f"{approver.address} has approved {what}, so your draft of it needs no answer.",))
    table.tell_storytellers(f"Approved: {spell_stamp(proposal.start)}", card, but=approver)


def _resolve(table: Table, proposal: Proposal) -> None:
    played = set(proposal.resolution.played)
    for action in slots.versions_in(table, proposal.start):
        table.records.actions.change(
            action, state=ActionState.RESOLVED if action.id in played else ActionState.REPLACED
        )
    place = ledger.enter(table, f"turn {write_stamp(proposal.start)}", proposal.resolution.effects)
    add_page(table, PageKind.TURN, proposal.record, proposal.slot.end, place)
    table.game.bench = Bench()
    move_clock(table, proposal.slot.end)


def _supersede(table: Table, proposal: Proposal, published: StoryPage) -> None:
    records, cause = table.records, f"retcon {write_stamp(proposal.start)}"
    ledger.supersede(table, published.place or 0, proposal.before, cause, proposal.resolution.effects)
    records.pages.change(published, current=False)
    records.pages.add(replace(published, id=0, record=proposal.record, current=True))
    formerly = published.record.bench.actions if published.record.bench else []
    for action in records.actions.each({*formerly, *proposal.bench.actions}):
        if action.state != ActionState.STANDING_ORDER:
            kept = action.id in proposal.bench.actions
            records.actions.change(action, state=ActionState.RESOLVED if kept else ActionState.REPLACED)
    requests.close_admitted(table, published, proposal.bench.actions)
    del table.game.retcons[proposal.start]
    table.redraft()


def move_clock(table: Table, clock: datetime) -> None:
    """Open another slot. The deadline runs on, and a story that was sent ahead waits for it."""
    game = table.game
    if game.bench.by_hand:  # The list has read it, so it stays where it was told.
        add_page(table, PageKind.ANNOUNCEMENT, Record(game.scene, game.bench.narration))
        game.bench = Bench()
    bench = Bench(narration=game.bench.narration, narration_proven=game.bench.narration_proven)
    game.clock, game.bench, game.wait = clock, bench, Wait(game.wait.since)
    held = table.records.held
    held.close(*held.waiting(table.name, HeldKind.OLD_NARRATION))


def add_page(
    table: Table, kind: PageKind, record: Record, end: datetime | None = None, place: int | None = None
) -> None:
    shelf, start = table.records.pages, table.game.clock
    shelf.add(StoryPage(0, table.name, kind, start, end or start, shelf.last_id() + 1, record, place))
