"""Reopening a past turn, and working out what its new version would unsettle."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from engine import Outcome, RuleSet, World, apply
from engine.sheets import Change
from mailbot.play.actions import Action, ActionState
from mailbot.play.cast import Character, among
from mailbot.play.chronicle import Chronicle
from mailbot.play.ledger import Step
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.proposal import Proposal
from mailbot.play.slots import Lineup
from mailbot.play.story import StoryPage
from mailbot.play.turn import Turn

_STEPS_AT_ONCE = 500


def retcon_of(chronicle: Chronicle, page: StoryPage) -> Turn | None:
    return next((turn for turn in chronicle.retcons.values() if turn.past.page == page.id), None)


def reopen(chronicle: Chronicle, page: StoryPage) -> Turn:
    """A turn that is reopened already keeps its rulings."""
    turn = retcon_of(chronicle, page) or Turn.reopen(chronicle.new_turn_id(), page)
    return chronicle.retcons.setdefault(turn.id, turn)


def cast_of(chronicle: Chronicle, turn: Turn) -> list[Character]:
    """Whom a storyteller can name in a retcon: those of that turn, then any who have joined its scene since."""
    then = {character.id for page in chronicle.turns_at(turn.start) for character in page.setup.cast}
    later = [each for each in chronicle.cast.in_scene(chronicle.scene_at(turn).id) if each.id not in then]
    return [*turn.past.cast, *(each for each in later if not among(each.name, turn.past.cast))]


def is_free(chronicle: Chronicle, turn: Turn) -> bool:
    return (
        chronicle.archive.pages.get(turn.retcon.page).setup.free if turn.retcon else not chronicle.scene_at(turn).length
    )


def put_in(chronicle: Chronicle, turn: Turn, action: Action) -> list[Action]:
    """Make an action part of a retcon. Returns those whose place it takes."""
    actions = chronicle.archive.actions
    character = next((each for each in cast_of(chronicle, turn) if each.id == action.character), None)
    if character is None:
        raise Refusal("namesake_in_that_turn", name=chronicle.cast[action.character].name, stamp=turn.start)
    turn.bring_in(character)
    if not action.id:
        action.state = ActionState.LATE
        actions.add(action)
    same = [each for each in actions.each(turn.past.actions) if same_slot(each, action, is_free(chronicle, turn))]
    turn.exchange((each.id for each in same), [action.id])
    return [each for each in same if each.id != action.id]


def take_out(chronicle: Chronicle, action: Action) -> None:
    """Strike an action from any retcon that let it in. The version that was published stands again."""
    for turn in chronicle.retcons.values():
        if action.id in turn.past.actions:
            published = chronicle.archive.actions.each(chronicle.archive.pages.get(turn.past.page).setup.actions)
            turn.exchange(
                [action.id], (each.id for each in published if same_slot(each, action, is_free(chronicle, turn)))
            )


def same_slot(old: Action, new: Action, free: bool) -> bool:
    """Of two actions in one turn, whether the new takes the place of the old."""
    if (old.character, old.secret) != (new.character, new.secret) or old.state == ActionState.STANDING_ORDER:
        return False
    return not free or old.minute == new.minute


def sheets_as_published(chronicle: Chronicle, proposal: Proposal, published: StoryPage) -> World:
    return apply(proposal.before, chronicle.ledger.effects_at(published.place or 0))


def unsettled(
    chronicle: Chronicle, proposal: Proposal, published: StoryPage
) -> Iterator[tuple[datetime, list[Phrase]]]:
    """A dry run of the later turns. They stand as published until they are retconned too."""
    archive, old = chronicle.archive, sheets_as_published(chronicle, proposal, published)
    walk = chronicle.ledger.steps_after(published.place or 0, old, proposal.after)
    while steps := list(islice(walk, _STEPS_AT_ONCE)):
        turns = archive.pages.at_places([step.rewind.id for step in steps])
        actions = {each.id: each for each in archive.actions.each(id for x in turns.values() for id in x.setup.actions)}
        for step in steps:
            if page := turns.get(step.rewind.id):
                played = [actions[id] for id in page.setup.actions]
                flips = _flips(chronicle.rules, page, played, step.before)
                if troubles := [*flips, *_falls(chronicle.rules, page, step), *_overdrafts(page, step)]:
                    yield page.start, troubles
        archive.pages.release()
        archive.actions.release()


def outcomes_of(page: StoryPage) -> list[Outcome]:
    return [outcome for part in page.record.parts for outcome in part.outcomes]


def _flips(rules: RuleSet, page: StoryPage, actions: list[Action], sheets: World) -> Iterator[Phrase]:
    lineup = Lineup.of(page.setup)
    slot = lineup.slot(page.start, page.end, actions, page.setup.rulings)
    verdicts = {outcome.label: outcome.verdict for outcome in rules.resolve(lineup.world(sheets), slot).outcomes}
    for outcome in outcomes_of(page):
        if (verdict := verdicts.get(outcome.label)) != outcome.verdict:
            now, was = verdict or say("void"), outcome.verdict or say("as_it_was")
            yield say("would_flip", order=outcome.label, now=now, was=was)


def _falls(rules: RuleSet, page: StoryPage, step: Step) -> Iterator[Phrase]:
    """The same blow may now fell someone, or no longer do so."""
    touched = {effect.character for effect in step.entry.effects}
    for each in page.setup.cast:
        if each.id in touched and (out := rules.is_out(step.after[each.id])) != rules.is_out(step.published[each.id]):
            yield say("would_be_out" if out else "would_not_be_out", name=each.name)


def _overdrafts(page: StoryPage, step: Step) -> Iterator[Phrase]:
    spent: dict[tuple[str, str, str], int] = {}
    for effect in step.entry.effects:
        if effect.change is Change.ADD and effect.amount < 0:
            cell = effect.character, effect.section, effect.name
            spent[cell] = spent.get(cell, 0) - effect.amount
    names: dict[str, str] = {character.id: character.name for character in page.setup.cast}
    for (key, section, name), amount in spent.items():
        if amount > (had := step.before[key][section].get(name, 0)):
            what = name.upper() if name == "ap" else name.replace("_", " ")
            yield say("would_overdraw", name=names[key], amount=amount, what=what, had=had)
