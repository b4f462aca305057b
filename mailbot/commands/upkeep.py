"""Changing sheets between turns, for one character or for several."""

from collections.abc import Callable

from engine import Effect, Sheet
from engine.pasted import read_sheet
from engine.sheets import Change
from mailbot.commands.call import Call, split_names
from mailbot.commands.command import Said
from mailbot.letters import pages
from mailbot.play import casting
from mailbot.play.phrases import Refusal, say


def set_sheet(call: Call, name_and_rest: str, number: int) -> Said:
    chronicle, (names, what) = call.chronicle, _whose_what(call, name_and_rest, number)
    for character in call.characters(names):
        effect = chronicle.rules.amend(character.name, chronicle.sheets[character.id], what, number)
        before, name = casting.change_sheet(chronicle, character, [effect], call.person), character.name
        if effect.change is Change.DROP:
            yield say("rating_dropped", name=name, what=effect.name)
        elif (was := before[effect.section].get(effect.name)) is None:
            yield say("rating_added", name=name, what=effect.name, number=effect.amount, section=effect.section)
        else:
            yield say("rating_set", name=name, what=effect.name, number=effect.amount, was=was)
    yield from _not_in_the_retcon(call)


def adjust(call: Call, name_and_rest: str, by: int) -> Said:
    names, what = _whose_what(call, name_and_rest, f"{by:+}")
    return _change(call, names, lambda name, sheet: call.chronicle.rules.adjust(name, sheet, what, by))


def set_pool(call: Call, name_and_rest: str, number: int, most: int) -> Said:
    names, what = _whose_what(call, name_and_rest, f"{number}/{most}")
    return _change(call, names, lambda name, sheet: call.chronicle.rules.set_pool(name, sheet, what, number, most))


def paste(call: Call, name: str, text: str) -> Said:
    if not text:
        raise Refusal("no_sheet_below")
    rules, pasted = call.chronicle.rules, read_sheet(text)
    yield from _change(call, name, lambda whose, sheet: rules.paste(whose, sheet, pasted))
    call.answer.cards += [pages.sheet_card(rules, x.name, call.chronicle.sheets[x.id]) for x in call.characters(name)]


def rest(call: Call, name: str) -> Said:
    return _change(call, name, call.chronicle.rules.rest)


def heal(call: Call, name: str, number: int) -> Said:
    return _change(call, name, lambda whose, sheet: call.chronicle.rules.heal(whose, sheet, number))


def gear(call: Call, name: str, item: str) -> Said:
    return _change(call, name, lambda whose, sheet: call.chronicle.rules.gear(whose, sheet, item))


def _whose_what(call: Call, typed: str, amount: object) -> tuple[str, str]:
    names, what = split_names(typed, call.cast)
    if not what:
        raise Refusal("set_what", name=call.character(names).name, number=amount)
    return names, what.rstrip(":")


def _change(call: Call, names: str, effects_of: Callable[[str, Sheet], list[Effect]]) -> Said:
    chronicle, told = call.chronicle, []
    for character in call.characters(names):
        effects = effects_of(character.name, chronicle.sheets[character.id])
        before = casting.change_sheet(chronicle, character, effects, call.person)
        changes = pages.sheet_changes(chronicle.rules, before, chronicle.sheets[character.id])
        told.append(say("sheet_changes", name=character.name, changes="; ".join(changes) or say("no_change")))
    yield say("sheets_changed", each=told)
    yield from _not_in_the_retcon(call)


def _not_in_the_retcon(call: Call) -> Said:
    return [say("not_part_of_the_retcon")] if call.focus and call.focus.retcon else []
