"""Approval: effects are applied once, the list gets the story, and each player gets their own numbers."""

from datetime import datetime

from msgspec.structs import replace

from engine import World
from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Card, Copy, Kind, Letter, Page
from mailbot.store.game import Bench, Person, Wait
from mailbot.store.rows import ActionState, HeldKind, PageKind, Record, StoryPage
from mailbot.table import calendar, ledger, pages, slots
from mailbot.table.proposals import Proposal
from mailbot.table.table import Table


def resolution_letter(table: Table, proposal: Proposal) -> Letter:
    """Built from the public view alone. A draft shows this very letter."""
    page = pages.page_view(PageKind.TURN, proposal.start, proposal.record)
    if proposal.bench.by_hand:
        page = replace(page, narration="")
    clock = table.game.clock if proposal.published else proposal.slot.end
    invitation = calendar.invitation(table, clock)
    buttons = calendar.list_buttons(table, clock)
    return Letter(Kind.RESOLUTION, write_stamp(proposal.start), buttons=buttons, page=page, invitation=invitation)


def publish(table: Table, proposal: Proposal, approver: Person) -> None:
    before = table.game.sheets
    table.post(resolution_letter(table, proposal))
    if proposal.published:
        _supersede(table, proposal, proposal.published)
    else:
        _resolve(table, proposal)
    calendar.restart_deadline(table)
    _send_results(table, proposal, before)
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
    late = records.held.waiting(table.name, HeldKind.LATE)
    admitted = {
        (each.matter.character, each.matter.secret) for each in late if each.matter.action in proposal.bench.actions
    }
    for request in late:
        matter = request.matter
        if (
            matter.stamp
            and published.start <= matter.stamp < published.end
            and (matter.character, matter.secret) in admitted
        ):
            records.held.close(request)
    del table.game.retcons[proposal.start]
    table.redraft()


def move_clock(table: Table, clock: datetime) -> None:
    """Open another slot. The deadline runs on, unless the caller restarts it."""
    game = table.game
    game.clock, game.bench, game.wait = clock, Bench(), Wait(game.wait.since)
    held = table.records.held
    held.close(*held.waiting(table.name, HeldKind.OLD_NARRATION))


def add_page(
    table: Table, kind: PageKind, record: Record, end: datetime | None = None, place: int | None = None
) -> None:
    shelf, start = table.records.pages, table.game.clock
    shelf.add(StoryPage(0, table.name, kind, start, end or start, shelf.last_id() + 1, record, place))


def _send_results(table: Table, proposal: Proposal, before: World) -> None:
    game = table.game
    for person in game.people.values():
        characters = table.played_by(person)
        own = [part for part in proposal.record.parts if part.witness == person.id]
        changes = {each.name: pages.sheet_changes(table, each.name, before, game.sheets) for each in characters}
        if not own and not any(changes.values()):
            continue
        cards = [Card(passages=pages.passages(own, replace(person, storyteller=False)))] if own else []
        for name, lines in changes.items():
            cards.append(replace(pages.sheet_card(table, name), lines=tuple(lines)))
        cards.append(Card(copies=subject_lines(table, person)))
        subject = f"Your result{', retconned' * bool(proposal.published)}: {spell_stamp(proposal.start)}"
        table.write(person, Kind.RESULT, subject, *cards, buttons=calendar.action_buttons(table, characters))


def subject_lines(table: Table, person: Person) -> tuple[Copy, ...]:
    label = f"Post your next action to {table.settings.list}, as a new mail with this subject:"
    return tuple(Copy(label, calendar.subject_for(table, each.name)) for each in table.played_by(person))


def announce(table: Table, subject: str, text: str, story: PageKind | None = None, restart: bool = True) -> None:
    """Post to the list, with the open subject line. What is `story` is kept for the book."""
    game = table.game
    record = Record(game.scene, text if story is PageKind.ANNOUNCEMENT else "")
    if story:
        add_page(table, story, record)
    page = Page(PageKind.ANNOUNCEMENT, write_stamp(game.clock), spell_stamp(game.clock), game.scene, text)
    invitation, buttons = calendar.invitation(table, game.clock), calendar.list_buttons(table, game.clock)
    if restart:
        calendar.restart_deadline(table)
    elif deadline := calendar.deadline_of(game):
        invitation = replace(invitation, deadline=f"Deadline: {calendar.spell_time(deadline)}.")
    table.post(Letter(Kind.ANNOUNCEMENT, subject, buttons=buttons, page=page, invitation=invitation))
