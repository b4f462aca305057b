"""The top of a draft: what needs a decision, and what the storyteller should know before deciding."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from engine import Outcome
from engine.gametime import spell_duration, write_stamp
from engine.names import listed
from mailbot.letters import notices, pages, receipts
from mailbot.letters.views import Copy
from mailbot.letters.wording import excerpt, opening
from mailbot.play import memory, requests, slots, visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.proposal import Proposal
from mailbot.play.scene import UNTITLED, Scene
from mailbot.play.story import Part
from mailbot.reading.notation import without_pictures

_MOST_TRIES = 12
_PHONE = re.compile(r"[+(]?\d(?:[ ().-]{0,2}\d){9,14}")
_ANY_STORYTELLER, _MOST_NOTES = Person(0, [], storyteller=True), 15


def questions(chronicle: Chronicle, proposal: Proposal) -> Iterator[Copy]:
    yield from (Copy(question.text, question.command) for question in proposal.resolution.questions)
    if not proposal.published:
        yield from _idle_npcs(chronicle, proposal)
    yield from _secrets_that_bear(chronicle, proposal)
    for request in requests.newest(chronicle):
        if request.action not in proposal.setup.actions:
            text = f'{notices.summary(chronicle, request)}: "{excerpt(request.text, 120)}"'
            yield Copy(text, f"allow {request.number}")


def _idle_npcs(chronicle: Chronicle, proposal: Proposal) -> Iterator[Copy]:
    rules, acting = chronicle.rules, {declaration.character for declaration in proposal.slot.declarations}
    asked = {question.command.partition(":")[0] for question in proposal.resolution.questions}
    npcs = [each for each in proposal.setup.cast if each.npc and each.present and each.name not in acting]
    if idle := [each for each in npcs if not rules.is_out(proposal.before[each.id]) and f"as {each.name}" not in asked]:
        names, example = listed(each.name for each in idle), rules.example(proposal.before[idle[0].id])
        verb = "has no orders, and does" if len(idle) == 1 else "have no orders, and do"
        yield Copy(f"{names} {verb} nothing.", f"as {idle[0].name}: {example}")


def _secrets_that_bear(chronicle: Chronicle, proposal: Proposal) -> Iterator[Copy]:
    """A secret bears on a public outcome if that outcome would be another without it."""
    parts, slot = proposal.record.parts, proposal.slot
    public = {part.action for part in parts if visibility.is_public(part)}
    world = slots.Lineup.of(proposal.setup).world(proposal.before)

    def seen(outcomes: list[Outcome]) -> dict[tuple[int, int], object]:
        return {(o.declaration, o.place): (o.score, o.against, o.verdict, o.story) for o in outcomes}

    actual, secrets = seen(proposal.resolution.outcomes), [part for part in parts if part.action not in public]

    def changed_without(some: list[Part]) -> list[str]:
        gone = {part.action for part in some}
        others = [declaration for declaration in slot.declarations if declaration.id not in gone]
        without = seen(chronicle.rules.resolve(world, replace(slot, declarations=others)).outcomes)
        return [
            outcome.label
            for outcome in proposal.resolution.outcomes
            if outcome.declaration in public and without.get(at := (outcome.declaration, outcome.place)) != actual[at]
        ]

    # Each try resolves the whole turn, so a crowd is tried in a few groups.
    size = math.ceil(len(secrets) / _MOST_TRIES)
    for at in range(0, len(secrets), size) if public and secrets else ():
        if changed := changed_without(some := secrets[at : at + size]):
            first = some[0]
            whose = f"{first.name}'s secret action" + f", or one of the next {len(some) - 1}," * (len(some) > 1)
            command = "show" if chronicle.cast[first.character].hidden else "reveal"
            text = f"{whose} bears on {listed(changed)}, which is public. To make it known:"
            yield Copy(text, f"{command} {first.name}")


def warnings(chronicle: Chronicle, proposal: Proposal) -> Iterator[str]:
    cast = chronicle.cast
    yield from proposal.resolution.warnings
    lapsed = (id for id in proposal.setup.rulings.orders if id not in proposal.setup.actions)
    for name in dict.fromkeys(cast[action.character].name for action in chronicle.archive.actions.each(lapsed)):
        yield f"{name}'s action was replaced or withdrawn, so your rulings on it are dropped."
    for id in dict.fromkeys(part.character for part in proposal.record.parts):
        if (player := cast.player_of(cast[id])) and player.storyteller:
            yield f"{cast[id].name} is a storyteller's own character ({player.address})."
    yield from _traces_of_secrets(chronicle, proposal)
    for part in filter(visibility.is_public, proposal.record.parts):
        if number := _PHONE.search(without_pictures(part.words)):
            yield f"{part.name}'s post has what may be a phone number, {number[0]}. To reword it: as {part.name}: ..."
    if proposal.narration.by_hand:
        yield "The story is the one written on the list by hand, and is not posted a second time."
    if not proposal.published:
        yield from _absences(proposal)
        yield from _stamps(chronicle, chronicle.scenes[proposal.record.scene], proposal)
        yield from _other_clocks(chronicle, proposal)
    yield from _notes(chronicle, proposal)


def _other_clocks(chronicle: Chronicle, proposal: Proposal) -> Iterator[str]:
    for scene in chronicle.scenes.values():
        if scene.id != proposal.record.scene:
            gap = scene.clock - proposal.slot.end
            apart = (
                f"{spell_duration(abs(gap))} {'ahead of' if gap > timedelta() else 'behind'}" if gap else "level with"
            )
            yield f"{scene.name} is at {write_stamp(scene.clock)}: {apart} this scene, once this turn is over."


def _notes(chronicle: Chronicle, proposal: Proposal) -> Iterator[str]:
    """Those on whoever is in the turn, or is spoken of in it."""
    if notes := memory.notes_of(chronicle, _ANY_STORYTELLER):
        names = [name for each in proposal.setup.cast if each.present for name in each.names]
        said = memory.words_in(*names, *(text for part in proposal.record.parts for text in visibility.told_in(part)))
        recalled = [each for each in notes if set(memory.words_in(each.record.topic).split()) <= set(said.split())]
        yield from (
            f"Your note on {x.record.topic}: {opening(x.record.narration, 400)}" for x in recalled[-_MOST_NOTES:]
        )


def _traces_of_secrets(chronicle: Chronicle, proposal: Proposal) -> Iterator[str]:
    secrets = [part for part in proposal.record.parts if not visibility.is_public(part)]
    targets = {outcome.target for part in secrets for outcome in part.outcomes}
    for each in proposal.setup.cast:
        changes = each.name in targets and pages.sheet_changes(
            chronicle.rules, proposal.before[each.id], proposal.after[each.id]
        )
        if changes and each.player:
            yield f"{each.name} is the target of a secret action, and its player will read: {'; '.join(changes)}."


def _absences(proposal: Proposal) -> Iterator[str]:
    declarations, outcomes = proposal.slot.declarations, proposal.resolution.outcomes
    posted = {declaration.character for declaration in declarations if not declaration.standing}
    standing = {declaration.character for declaration in declarations if declaration.standing}
    involved = {name for outcome in outcomes for name in (outcome.character, outcome.target)}
    for each in proposal.setup.cast:
        if each.name in standing - posted:
            yield f"Nobody posted for {each.name}, who plays a standing order."
        elif each.id in proposal.record.bystanders and each.name not in posted and not each.npc:
            yield f"An exchange waits only for defenders. After approval, a post for {each.name} is for the next turn."
        elif each.present and not each.npc and each.name not in posted:
            yield f"Nobody posted for {each.name}, who does nothing."
        if each.name in involved and not each.present:
            line = f"move {each.name} to {proposal.record.title or UNTITLED}"
            yield f"{each.name} is not in this scene, yet acts or is acted on. To bring it in after this turn: {line}"


def _stamps(chronicle: Chronicle, scene: Scene, proposal: Proposal) -> Iterator[str]:
    cast, actions = chronicle.cast, slots.open_actions(chronicle, scene)
    furthest = chronicle.archive.actions.furthest(chronicle.id)
    for action in actions + (
        [furthest] if furthest and furthest not in actions and cast[furthest.character].scene == scene.id else []
    ):
        overt = visibility.is_overt(action, cast[action.character], action.id in proposal.setup.rulings.revealed)
        yield from receipts.hidden_on_the_list(cast[action.character], action)
        yield from receipts.far_ahead(scene, cast[action.character].name, action.stamp, overt)
    yield from receipts.far_ahead(scene, "Your resolution", proposal.narration.by_hand or scene.clock)
    for action in chronicle.actions_in(scene, scene.clock):
        if action not in actions:
            name = cast[action.character].name
            yield f"A change of pace put two actions for {name} in this turn. The last to come is played."
