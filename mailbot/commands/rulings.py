"""Rulings on single orders. Each is tied to one version of one action."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

from engine import Mistake, Outcome, Ruling, Timing, Verdict
from engine.gametime import read_duration, spell_duration
from engine.house import check_range
from engine.names import listed, suggest
from mailbot.commands.call import Call
from mailbot.letters.views import Card, Copy, Kind
from mailbot.store.rows import ActionState
from mailbot.table import proposals
from mailbot.table.names import masked

_VERDICTS = {verdict.value: verdict for verdict in Verdict} | {
    "succeeds": Verdict.SUCCESS,
    "partial success": Verdict.PARTIAL,
    "tie": Verdict.DRAW,
    "fail": Verdict.FAILURE,
    "fails": Verdict.FAILURE,
    "canceled": Verdict.CANCELLED,
    "cancel": Verdict.CANCELLED,
}


def dc(call: Call, name: str, number: str) -> str:
    base = check_range("A DC", int(number))
    return f"{_rule(call, name, 'dc', dc=base)} has a base difficulty of {base}."


def convert_dc(call: Call, name: str, difficulty: str, threshold: str | None) -> str:
    """Without a threshold, one success is needed."""
    return dc(call, name, str(max(0, int(difficulty) + int(threshold or 1) - 2)))


def bonus(call: Call, name: str) -> str:
    label, rest = call.split_name(re.sub(r"(?<=[^\s\d])(?=\+\d)|: (?=[-+]?\d)", " ", name))
    if not (found := re.fullmatch(r"([-+]? ?\d{1,3})(?:(?:[,:]| -)? (?:for )?(.*))?", rest)):
        call.character(label.partition("/")[0])
        raise Mistake(f"The name must be followed by a number. Write: bonus {label} -1 REASON")
    amount = int(found[1].replace(" ", ""))
    return f"{_rule(call, label, 'bonus', bonus=amount, reason=found[2] or '')} is at {amount:+} in all."


def result(call: Call, name: str, verdict: str) -> str:
    if verdict.lower() not in _VERDICTS:
        raise Mistake(f'"{verdict}" is not a verdict.{suggest(verdict, Verdict)} They are {listed(Verdict)}.')
    ruled = _VERDICTS[verdict.lower()]
    return f"{_rule(call, name, 'result', verdict=ruled)} is ruled: {ruled}."


def damage(call: Call, name: str, number: str) -> str:
    wounds = check_range("Damage", int(number))
    return f"{_rule(call, name, 'damage', damage=wounds)} deals {wounds}, if it hits."


def carry(call: Call, name: str) -> str:
    return f"{_rule(call, name, 'carry', carry=True)} carries its margin into damage."


def _rule(call: Call, typed: str, kind: str, **changes: Any) -> str:
    bench = call.bench
    outcomes = proposals.propose(call.table, bench).resolution.outcomes
    outcome = _order_meant(call, typed, outcomes)
    if kind not in outcome.takes:
        others = [each.label for each in outcomes if each.character == outcome.character and kind in each.takes]
        advice = f"Did you mean {others[0]}?" if others else f"It takes {listed(outcome.takes, 'or')}."
        raise Mistake(f'{outcome.label} ({outcome.deed}) has no use for "{kind}". {advice}')
    on_action = bench.rulings.setdefault(outcome.declaration, {})
    on_action[outcome.place] = replace(on_action.get(outcome.place, Ruling()), **changes)
    call.table.redraft(bench)
    return outcome.label


def _order_meant(call: Call, typed: str, outcomes: list[Outcome]) -> Outcome:
    """`Jimmy/2` is the order that had that number in the draft replied to, provided that it has not changed."""
    name, _, number = typed.rpartition("/") if re.search(r"/ ?\d{1,3}$", typed) else (typed, "", "1")
    character = call.character(name).name
    label, own = f"{character}/{int(number)}", [outcome for outcome in outcomes if outcome.character == character]
    current = next((outcome for outcome in own if outcome.label == label), None)
    about = call.origin.about
    if about.slot and call.slot is None and not current:
        raise Mistake("This line is below a change of scene or clock, so it is about the next turn. Put it above.")
    if (
        call.slot
        and about.orders is not None
        and not call.reopened
        and not any(each.declaration in call.entered for each in own)
    ):
        seen = next((each for each in own if (each.declaration, each.place) == about.orders.get(label)), None)
        if seen:
            return seen
        if label in about.orders or (current and current.declaration not in about.played):
            raise Mistake(f"{character}'s action has changed since that draft, so this was not applied.")
    if current is None:
        has = f"has only {listed(each.label for each in own)}" if own else "has no order to rule on in this turn"
        raise Mistake(f"{character} {has}.")
    return current


def task(call: Call, name: str, usual: str, rushed: str | None, dc: str | None) -> str:
    table, bench, character = call.table, call.bench, call.character(name)
    undertaking = proposals.propose(table, bench).resolution.undertakings.get(character.name)
    if not undertaking:
        raise Mistake(f"{character.name} has no Task in hand.")
    action = table.records.actions.get(undertaking.declaration)
    call.check_unchanged([action] if action.state == ActionState.STANDS else [])
    timing = Timing(undertaking.task, read_duration(usual), read_duration(rushed) if rushed else None, int(dc or 0))
    if timing.rushed is not None and not timedelta(seconds=1) <= timing.rushed < timing.usual:
        raise Mistake("The rushed time must be shorter than the usual one, and at least a second.")
    bench.timings[character.name] = timing
    table.redraft(bench)
    terms, copies = [f'"{timing.task}" takes {spell_duration(timing.usual)}.'], list[Copy]()
    if timing.rushed:
        winning = timing.dc + undertaking.penalty + 1
        ap = max(0, winning - undertaking.pool)
        terms.append(f"A score of {winning} does it in {spell_duration(timing.rushed)}, which needs {ap} AP.")
        line = f"Task: YOUR TRAITS, rush{f', {ap} AP' if ap else ''} - {timing.task}"
        copies.append(Copy("To rush it, post it again like this:", line))
    player = table.player_of(character)
    if player and (action.author == player.id or not action.secret):
        text = tuple(masked(table, player.id, line) if action.by_storyteller else line for line in terms)
        table.write(player, Kind.NOTICE, f"{character.name}'s task", Card(text=text, copies=tuple(copies)))
    return " ".join(terms)
