"""Working a turn out into a proposal. Nothing changes here."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from engine import Effect, Resolution, RuleSet, Slot, World
from mailbot.play import slots, visibility
from mailbot.play.actions import Action, Proof
from mailbot.play.chronicle import Chronicle
from mailbot.play.doubts import Doubt
from mailbot.play.proposal import Proposal
from mailbot.play.scene import end_of_free_turn
from mailbot.play.slots import Lineup
from mailbot.play.story import Part, Record, Setup, StoryPage
from mailbot.play.turn import Turn


@dataclass(frozen=True)
class _Case:
    """All that is put to the rules, known by its image."""

    rules: RuleSet
    image: bytes
    world: World = field(compare=False)
    slot: Slot = field(compare=False)


@lru_cache(maxsize=4)
def _resolve(case: _Case) -> Resolution:
    """A turn is proposed many times for each change to it, and the rules are pure."""
    return case.rules.resolve(case.world, case.slot)


def propose(chronicle: Chronicle, turn: Turn) -> Proposal:
    scene = chronicle.scene_at(turn)
    if turn.retcon:
        published = chronicle.archive.pages.get(turn.retcon.page)
        lineup, title = Lineup.of(replace(published.setup, cast=turn.retcon.cast)), published.record.title
        actions, free = chronicle.archive.actions.each(turn.retcon.actions), published.setup.free
        before = chronicle.ledger.sheets_before(published.place or 0)
        end = _free_end(turn, lineup, actions) if free and _sets_the_clock(chronicle, published) else published.end
    else:
        published, lineup, title = None, slots.lineup_of(chronicle, scene), scene.title
        actions, free, before = slots.declared(chronicle, scene), not scene.length, dict(chronicle.sheets)
        end = scene.bound_of(turn.start) if scene.length else _free_end(turn, lineup, actions)
    cast, rulings = list(map(copy, lineup.cast)), deepcopy(turn.rulings)
    setup = Setup(cast, lineup.surroundings, [each.id for each in actions], rulings, free)
    world, slot = lineup.world(before), lineup.slot(turn.start, end, actions, setup.rulings)
    resolution = _resolve(_Case(chronicle.rules, msgspec.json.encode((world, slot)), world, slot))
    effects = lineup.for_ledger(resolution.effects)
    parts = list(_parts(chronicle, lineup, world, slot, resolution, published))
    bystanders = [lineup.by_name[name].id for name in resolution.bystanders]
    story = turn.narration
    record = Record(turn.scene, title, visibility.EVERYONE, story.text, parts, bool(published), setup, bystanders)
    doubts = _doubts(chronicle, turn, actions, parts, effects)
    return Proposal(turn.id, setup, slot, resolution, before, effects, record, published, story, turn.waiting, doubts)


def _sets_the_clock(chronicle: Chronicle, page: StoryPage) -> bool:
    """Whether it is its scene's latest turn, and the clock stands where it left it."""
    return any((each.last_turn, each.clock) == (page.sequence, page.end) for each in chronicle.scenes.values())


def _free_end(turn: Turn, lineup: Lineup, actions: list[Action]) -> datetime:
    stamps = [
        action.stamp
        for action in actions
        if visibility.is_overt(action, lineup.by_id[action.character], action.id in turn.rulings.revealed)
    ]
    return end_of_free_turn(turn.start, [*stamps, turn.narration.by_hand or turn.start])


def _parts(
    chronicle: Chronicle, lineup: Lineup, world: World, slot: Slot, resolution: Resolution, published: StoryPage | None
) -> Iterator[Part]:
    """One for each action that was played, or whose task has ended, in the order of the story."""
    declarations = {declaration.id: declaration for declaration in slot.declarations}
    outcomes_of, notes_of = defaultdict(list), defaultdict(list)
    for outcome in resolution.outcomes:
        outcomes_of[outcome.declaration].append(outcome)
    for note in resolution.notes:
        notes_of[note.declaration].append(note)
    formerly = {part.action: part for part in published.record.parts} if published else {}
    for action in chronicle.archive.actions.each(dict.fromkeys([*resolution.played, *outcomes_of, *notes_of])):
        declared, character = declarations.get(action.id), lineup.by_id[action.character]
        outcomes, notes = outcomes_of[action.id], notes_of[action.id]
        involved = [character, *(lineup.by_name[outcome.target] for outcome in outcomes if outcome.target)]
        secret = declared.private if declared else any(note.secret for note in notes)
        revealed = declared is not None and declared.revealed
        audience = visibility.audience_of(chronicle.cast, action, involved, secret, revealed, formerly.get(action.id))
        words = _words(chronicle.rules, lineup, world, action, resolution) if declared else ""
        yield Part(action.id, character.id, character.name, words, audience, outcomes, [note.text for note in notes])


def _words(rules: RuleSet, lineup: Lineup, world: World, action: Action, resolution: Resolution) -> str:
    declaration, figure = lineup.declaration(action), lineup.figures[action.character]
    # A command's orders were all read when it was taken. One whose target has left since is still no prose.
    by_command = declaration.standing or (action.by_storyteller and action.proof == Proof.KEY and not action.secret)
    return rules.story(world[figure.name], figure, declaration, () if by_command else resolution.unread)


def _doubts(
    chronicle: Chronicle, turn: Turn, actions: list[Action], parts: list[Part], effects: list[Effect]
) -> tuple[Doubt, ...]:
    """In the storytellers' own words only: to doubt a player's would confirm a guess."""
    get = chronicle.archive.actions.get
    theirs = [part for part in parts if get(part.action).by_storyteller]
    texts = [text for part in theirs if visibility.is_public(part) for text in visibility.told_in(part)[1:]]
    for_players = [text for part in theirs if part.audience.people for text in visibility.told_in(part)[1:]]
    if theirs:  # The name of a consequence or a task stays on its sheet.
        played = {each.id for each in chronicle.cast.characters.values() if each.player and not each.hidden}
        for_players += [f"{each.section}: {each.name}" for each in effects if each.character in played]
    story = "" if turn.narration.by_hand else turn.narration.text
    return tuple(visibility.doubts_in(chronicle, [story, *texts], for_players, actions if turn.retcon else ()))
