"""Rulings on single orders. Each is tied to one version of one action."""

import re
from datetime import timedelta
from typing import Any

from engine import Outcome, Timing, Verdict
from engine.gametime import check_end, shifted
from engine.house import check_range
from mailbot.commands.call import Call, split_name
from mailbot.commands.command import Said
from mailbot.letters import notices
from mailbot.play.actions import ActionState
from mailbot.play.events import TaskTimed
from mailbot.play.phrases import Refusal, say
from mailbot.play.resolving import propose


def dc(call: Call, order: str, number: int) -> Said:
    yield say("dc_set", order=_rule(call, order, "dc", dc=check_range("A DC", number)), number=number)


def convert_dc(call: Call, order: str, difficulty: int, threshold: int | None) -> Said:
    """Without a threshold, one success is needed."""
    return dc(call, order, max(0, difficulty + (1 if threshold is None else threshold) - 2))


def bonus(call: Call, name_and_rest: str) -> Said:
    label, rest = split_name(re.sub(r"(?<=[^\s\d])(?=\+\d)|: (?=[-+]?\d)", " ", name_and_rest), call.turn_cast)
    if not (found := re.fullmatch(r"([-+]? ?\d{1,3})(?:(?:[,:]| -)? (?:for )?(.*))?", rest)):
        call.character(label.partition("/")[0], call.turn_cast)
        raise Refusal("bonus_needs_number", order=label)
    amount = int(found[1].replace(" ", ""))
    yield say("bonus_set", order=_rule(call, label, "bonus", bonus=amount, reason=found[2] or ""), amount=amount)


def result(call: Call, order: str, verdict: Verdict) -> Said:
    yield say("result_set", order=_rule(call, order, "result", verdict=verdict), verdict=verdict)


def damage(call: Call, order: str, number: int) -> Said:
    yield say("damage_set", order=_rule(call, order, "damage", damage=check_range("Damage", number)), number=number)


def carry(call: Call, name: str) -> Said:
    yield say("carry_set", order=_rule(call, name, "carry", carry=True))


def resist(call: Call, name: str, item: str) -> Said:
    character = call.actor(name)
    pool = call.chronicle.rules.check_resist(call.chronicle.sheets[character.id], item)
    call.turn.set_stance(character.id, resist=pool)
    yield say("resists", name=character.name, pool=pool)


def undivided(call: Call, name: str) -> Said:
    if "undivided" not in call.chronicle.rules.commands:
        raise Refusal("no_divided_pools")
    for character in (call.actor(each.name) for each in call.characters(name, call.turn_cast)):
        call.turn.set_stance(character.id, undivided=True)
        yield say("undivided", name=character.name)


def _rule(call: Call, typed: str, kind: str, **changes: Any) -> str:
    outcomes = propose(call.chronicle, call.turn).resolution.outcomes
    outcome = _order_meant(call, typed, outcomes)
    if kind not in outcome.takes:
        others = [each.label for each in outcomes if each.character == outcome.character and kind in each.takes]
        guess = say("did_you_mean", name=others[0]) if others else say("it_takes", rulings=outcome.takes)
        raise Refusal("ruling_has_no_use", order=outcome.label, deed=outcome.deed, kind=kind, guess=guess)
    call.turn.rule(outcome.declaration, outcome.place, **changes)
    return outcome.label


def _order_meant(call: Call, typed: str, outcomes: list[Outcome]) -> Outcome:
    """`Jimmy/2` is the order that had that number in the draft replied to, provided that it has not changed."""
    typed, _, number = typed.rpartition("/") if re.search(r"/ ?\d{1,3}$", typed) else (typed, "", "1")
    name, context = call.actor(typed).name, call.origin.context
    label, own = f"{name}/{int(number)}", [outcome for outcome in outcomes if outcome.character == name]
    current = next((outcome for outcome in own if outcome.label == label), None)
    entered = any(outcome.declaration in call.entered for outcome in own)
    if context.orders is not None and call.answers_this_turn and not entered:
        if seen := next((each for each in own if (each.declaration, each.place) == context.orders.get(label)), None):
            return seen
        if label in context.orders or (current and current.declaration not in context.played):
            raise Refusal("action_has_changed", name=name)
    later = call.game.records.actions.each(call.turn.deferred)
    if current is None and any(call.chronicle.cast[each.character].name == name for each in later):
        raise Refusal("action_has_changed", name=name)
    if current is None and own:
        raise Refusal("has_only_orders", name=name, orders=[each.label for each in own])
    if current is None:
        raise Refusal("has_no_order", name=name, stamp=call.turn.start)
    return current


def task(call: Call, name: str, usual: timedelta, rushed: timedelta | None, dc: int | None) -> Said:
    chronicle, turn, character = call.chronicle, call.turn, call.actor(name)
    undertaking = propose(chronicle, turn).resolution.undertakings.get(character.name)
    if not undertaking:
        raise Refusal("no_task_in_hand", name=character.name)
    action = chronicle.archive.actions.get(undertaking.declaration)
    call.check_unchanged([action] if action.state == ActionState.STANDS else [])
    if rushed is not None and not timedelta(seconds=1) <= rushed < usual:
        raise Refusal("rush_is_no_quicker")
    check_end("This task", shifted(turn.start, usual))
    timing = Timing(undertaking.task, usual, rushed, dc or 0)
    turn.time_task(character.id, timing)
    winning, player = timing.dc + undertaking.penalty + 1, chronicle.cast.player_of(chronicle.cast[character.id])
    to = (player,) if player and (action.author == player.id or not action.secret) else ()
    chronicle.emit(timed := TaskTimed(to, action, timing, winning, max(0, winning - undertaking.pool)))
    yield say("task_timed", terms=" ".join(notices.task_terms(timed)))
