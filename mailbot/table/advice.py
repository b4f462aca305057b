"""The top of a draft: what needs a decision, and what the storyteller should know before deciding."""

from collections.abc import Iterator
from dataclasses import replace

from engine import Outcome
from engine.names import listed
from mailbot.letters.views import Copy
from mailbot.store.rows import HeldKind
from mailbot.table import calendar, receipts, requests, slots
from mailbot.table.names import hidden_names_in
from mailbot.table.proposals import Proposal
from mailbot.table.table import Table


def questions(table: Table, proposal: Proposal) -> Iterator[Copy]:
    yield from (Copy(question.text, question.command) for question in proposal.resolution.questions)
    if not proposal.published:
        yield from _idle_npcs(table, proposal)
    yield from _secrets_that_bear(table, proposal)
    for request in requests.open_requests(table)[-requests.MOST_SHOWN :]:
        if request.matter.action not in proposal.bench.actions:
            words = receipts.excerpt(request.matter.text, 120)
            yield Copy(f'{requests.summary(table, request)}: "{words}"', f"allow {request.number}")


def _idle_npcs(table: Table, proposal: Proposal) -> Iterator[Copy]:
    acting = {declaration.character for declaration in proposal.slot.declarations}
    for name, character in table.game.cast.items():
        sheet = proposal.before[name]
        if character.npc and character.in_scene and name not in acting and not table.rules.is_out(sheet):
            yield Copy(f"{name} has no orders, and does nothing.", f"as {name}: {table.rules.example(sheet)}")


def _secrets_that_bear(table: Table, proposal: Proposal) -> Iterator[Copy]:
    """A secret bears on a public outcome if that outcome would be another without it."""
    parts, slot = proposal.record.parts, proposal.slot
    public = {part.action for part in parts if part.public}

    def seen(outcomes: list[Outcome]) -> dict[tuple[int, int], object]:
        return {(o.declaration, o.place): (o.score, o.against, o.verdict, o.story) for o in outcomes}

    actual = seen(proposal.resolution.outcomes)
    for part in parts:
        if part.public or not public:
            continue
        others = [declaration for declaration in slot.declarations if declaration.id != part.action]
        without = seen(table.rules.resolve(proposal.before, replace(slot, declarations=others)).outcomes)
        changed = [
            outcome.label
            for outcome in proposal.resolution.outcomes
            if outcome.declaration in public and without.get(at := (outcome.declaration, outcome.place)) != actual[at]
        ]
        if changed:
            character = table.game.cast.get(part.character)
            command = "show" if character and character.hidden else "reveal"
            text = f"{part.character}'s secret action bears on {listed(changed)}, which is public. To make it known:"
            yield Copy(text, f"{command} {part.character}")


def warnings(table: Table, proposal: Proposal) -> Iterator[str]:
    yield from proposal.resolution.warnings
    standing = {declaration.id for declaration in proposal.slot.declarations}
    for action in table.records.actions.each(id for id in proposal.bench.rulings if id not in standing):
        yield f"{action.character}'s action was replaced or withdrawn, so your rulings on it are dropped."
    for part in proposal.record.parts:
        character = table.game.cast.get(part.character)
        player = table.player_of(character) if character else None
        if player and player.storyteller:
            yield f"{part.character} is a storyteller's own character ({player.address})."
    for name in hidden_names_in(table, proposal.record.narration):
        yield f'The narration names "{name}", who is hidden. It will be posted as you wrote it.'
    if proposal.bench.by_hand:
        yield "The story is the one written on the list by hand, and is not posted a second time."
    if not proposal.published:
        yield from _absences(table, proposal)
        yield from _stamps(table)
        yield from _elsewhere(table, proposal)


def _absences(table: Table, proposal: Proposal) -> Iterator[str]:
    game, slot = table.game, proposal.slot
    posted = {declaration.character for declaration in slot.declarations if not declaration.standing}
    standing = {declaration.character for declaration in slot.declarations if declaration.standing}
    for character in game.cast.values():
        if character.name in standing - posted:
            yield f"Nobody posted for {character.name}, who plays a standing order."
        elif character.in_scene and not character.npc and character.name not in posted:
            yield f"Nobody posted for {character.name}, who does nothing."
    unconfirmed = table.records.held.waiting(table.name, HeldKind.REPLY, HeldKind.ACTION)
    lines = []
    for held in unconfirmed:
        matter = held.matter
        if matter.about and matter.about.slot == game.clock and table.rules.grammar.split(matter.text).lines:
            who = matter.character or table.name_of(game.people[int(held.sender)])
            what = "a reply" if held.kind == HeldKind.REPLY else "a mail"
            lines.append(f"{who} sent {what} with orders and never confirmed it, so it is not played.")
    yield from dict.fromkeys(lines)


def _stamps(table: Table) -> Iterator[str]:
    actions, furthest = slots.open_actions(table), table.records.actions.furthest(table.name)
    for action in actions + ([furthest] if furthest and furthest not in actions else []):
        yield from calendar.far_ahead(table.game, action.character, action.stamp)
    yield from calendar.far_ahead(table.game, "Your resolution", table.game.bench.by_hand or table.game.clock)
    for action in slots.versions_in(table, table.game.clock):
        if action not in actions:
            yield f"A change of pace put two actions for {action.character} in this turn. The last to come is played."


def _elsewhere(table: Table, proposal: Proposal) -> Iterator[str]:
    involved = {name for outcome in proposal.resolution.outcomes for name in (outcome.character, outcome.target)}
    for character in table.game.cast.values():
        if character.name in involved and not character.in_scene:
            yield f"{character.name} is not in this scene, yet acts or is acted on."
