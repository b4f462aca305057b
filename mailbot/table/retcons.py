"""Reopening a past turn, and working out what its new version would unsettle."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import datetime

from engine import Mistake, Outcome, apply
from engine.gametime import write_stamp
from engine.sheets import Change
from mailbot.store.game import Bench
from mailbot.store.rows import Action, ActionState, StoryPage
from mailbot.store.shelf import chunks
from mailbot.table import ledger, pages
from mailbot.table.proposals import Proposal, past_slot
from mailbot.table.table import Table

_MOST_LISTED = 20


def reopen(table: Table, stamp: datetime) -> datetime:
    """Returns the start of the turn. One that is already reopened keeps its rulings."""
    game, page = table.game, table.records.pages.turn_at(table.name, stamp)
    if page is None:
        last = table.records.pages.turn_before(table.name, stamp)
        nearest = f" The last one before it is {write_stamp(last.start)}." if last else ""
        raise Mistake(f"No resolved turn holds {write_stamp(stamp)}.{nearest}")
    if page.start not in game.retcons:
        bench = game.retcons[page.start] = deepcopy(page.record.bench) or Bench()
        bench.page, bench.narration, bench.narration_proven = page.id, page.record.narration, False
    table.redraft(game.retcons[page.start])
    return page.start


def put_in(table: Table, bench: Bench, action: Action) -> None:
    """Make an action part of a retcon, in the place of the one that it answers to."""
    shelf = table.records.actions
    if not action.id:
        action.state = ActionState.LATE
        shelf.add(action)
    same = (action.character, action.secret)
    kept = [
        each.id
        for each in shelf.each(bench.actions)
        if (each.character, each.secret) != same or each.state == ActionState.STANDING_ORDER
    ]
    bench.actions = [*kept, action.id]
    table.redraft(bench)


def take_out(table: Table, action: Action) -> None:
    """Strike an action from any retcon that let it in. The version that was published stands again."""
    for bench in table.game.retcons.values():
        if action.id in bench.actions:
            bench.actions.remove(action.id)
            published = table.records.pages.get(bench.page or 0).record.bench or Bench()
            for old in table.records.actions.each(published.actions):
                if (old.character, old.secret, old.state) == (action.character, action.secret, ActionState.RESOLVED):
                    bench.actions.append(old.id)
            table.redraft(bench)


def differences(table: Table, proposal: Proposal, published: StoryPage) -> Iterator[str]:
    was = {outcome.label: outcome for outcome in _outcomes(published)}
    now = {outcome.label: outcome for outcome in proposal.resolution.outcomes}
    for label in was | now:
        before, after = (side[label].arithmetic if label in side else "no such order" for side in (was, now))
        if before != after:
            yield f"{label} was: {before}. Now: {after}."
    words = {(part.character, part.public, part.words) for part in published.record.parts}
    for part in proposal.record.parts:
        if (part.character, part.public, part.words) not in words:
            yield f"{part.character}'s {'public' if part.public else 'secret'} action is new or changed."
    if published.record.narration != proposal.record.narration:
        yield "The narration is new."
    old = apply(proposal.before, ledger.effects_at(table, published.place or 0))
    for figure in proposal.slot.cast:
        for change in pages.sheet_changes(table, figure.name, old, proposal.after):
            yield f"{figure.name} after this turn: {change}"


def unsettled(table: Table, proposal: Proposal, published: StoryPage) -> list[str]:
    """A dry run of the later turns. They stand as published until they are retconned too."""
    place = published.place or 0
    old = apply(proposal.before, ledger.effects_at(table, place))
    found = []
    for steps in chunks(ledger.steps_after(table, place, old, proposal.after)):
        turns = table.records.pages.at_places([step.rewind.id for step in steps])
        table.records.actions.each(id for page in turns.values() for id in (page.record.bench or Bench()).actions)
        for step in steps:
            if (page := turns.get(step.rewind.id)) and (troubles := [*_flips(table, page, step), *_overdrafts(step)]):
                found.append(f"{write_stamp(page.start)}: {'; '.join(troubles)}.")
    if len(found) > _MOST_LISTED:
        found[_MOST_LISTED:] = [f"And {len(found) - _MOST_LISTED} more."]
    return found


def _outcomes(page: StoryPage) -> Iterable[Outcome]:
    return (outcome for part in page.record.parts for outcome in part.outcomes)


def _flips(table: Table, page: StoryPage, step: ledger.Step) -> Iterator[str]:
    slot = past_slot(table, page, page.record.bench or Bench(), page.record.cast)
    verdicts = {outcome.label: outcome.verdict for outcome in table.rules.resolve(step.before, slot).outcomes}
    for outcome in _outcomes(page):
        if (verdict := verdicts.get(outcome.label)) != outcome.verdict:
            yield f"{outcome.label} would be {verdict or 'void'}, not {outcome.verdict or 'as it was'}"


def _overdrafts(step: ledger.Step) -> Iterator[str]:
    spent: dict[tuple[str, str, str], int] = {}
    for effect in step.entry.effects:
        if effect.change is Change.ADD and effect.amount < 0:
            cell = effect.character, effect.section, effect.name
            spent[cell] = spent.get(cell, 0) - effect.amount
    for (character, section, name), amount in spent.items():
        if amount > (had := step.before[character][section].get(name, 0)):
            what = name.upper() if name == "ap" else name.replace("_", " ")
            yield f"{character} spent {amount} {what}, and would have had {had}"
