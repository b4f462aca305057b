"""Scenes, the clock and the deadline. What the players need to know of is announced on the list."""

import re
from datetime import datetime

from engine import Mistake
from engine.gametime import STAMP, read_duration, read_stamp, read_turn, spell_duration, spell_stamp, write_stamp
from engine.names import listed
from engine.sheets import BLANK, SCENE
from mailbot.commands.call import Call
from mailbot.store.game import Character
from mailbot.store.rows import PageKind, Record
from mailbot.table import calendar, ledger, publishing
from mailbot.table.names import among, masked

_LONGEST_TITLE = 120


def scene(call: Call, line: str) -> str:
    table, game = call.table, call.table.game
    title, stamp, names = _split_scene(line)
    present = _named(call, names) if names else [each for each in game.cast.values() if not each.npc]
    if stamp:
        _move_clock(call, read_stamp(stamp, game.clock))
    game.scene = masked(table, None, title)
    for character in game.cast.values():
        character.in_scene = character in present
    if effects := table.rules.open_scene(game.cast):
        ledger.enter(table, "scene", effects)
    table.redraft(game.bench)
    visible = listed(character.name for character in present if not character.hidden)
    text = f"A new scene begins: {game.scene}." + (f" In it: {visible}." if visible else "")
    publishing.add_page(table, PageKind.SCENE, Record(game.scene))
    call.announce(f"New scene: {game.scene}", text)
    return (
        f"{game.scene} begins at {write_stamp(game.clock)}, with {listed(each.name for each in present) or 'nobody'}."
    )


def _split_scene(line: str) -> tuple[str, str | None, str]:
    """A stamp has colons of its own, so it is taken out before the names are."""
    at = re.search(r"(?i) at (?=\d+[-/.]\d+[-/.]\d)", line)
    if at and ":" not in line[: at.start()]:
        found = STAMP.match(line, at.end())
        end = found.end() if found else len(line)
        title, stamp, names = line[: at.start()], line[at.end() : end], line[end:].lstrip(": ")
    else:
        (title, _, names), stamp = line.partition(":"), None
    if not title.strip(' "') or len(title) > _LONGEST_TITLE:
        raise Mistake(f"A scene needs a title, of at most {_LONGEST_TITLE} characters.")
    if names[:1].isdigit() and title[-1:].isdigit():
        raise Mistake("A scene's stamp needs its date too, as in: scene The Docks at 01/27/08-21:00")
    return title.strip(' "'), stamp, names.strip()


def _named(call: Call, names: str) -> list[Character]:
    cast, typed = call.table.game.cast.values(), list[str]()
    for piece in filter(None, map(str.strip, names.rstrip(".").split(","))):
        typed += [piece] if among(piece, cast) else filter(None, re.split(r"(?i)(?:^| )(?:and|&) ", piece))
    return [call.character(name) for name in typed]


def next_slot(call: Call, stamp: str) -> str:
    table = call.table
    _move_clock(call, read_stamp(stamp, table.game.clock))
    call.announce("The clock moves", f"It is now {spell_stamp(table.game.clock)}.")
    return f"The open turn is {write_stamp(table.game.clock)}."


def _move_clock(call: Call, clock: datetime) -> None:
    table, game = call.table, call.table.game
    last = table.records.pages.turn_before(table.name, datetime.max)
    if last and clock < last.end:
        raise Mistake(f"Turns are resolved up to {write_stamp(last.end)}. To change one, write: retcon STAMP")
    if (skipped := table.records.actions.earliest(table.name, game.clock)) and skipped.stamp < clock:
        stamp, cure = write_stamp(skipped.stamp), f"withdraw {skipped.character}"
        if calendar.slot_of(game, skipped.stamp) != game.clock:
            cure = f"next {stamp}, and below it: {cure}"
        raise Mistake(
            f"That would skip {skipped.character}'s action for {stamp}. Play that turn first, or write: {cure}"
        )
    if clock != game.clock:
        publishing.move_clock(table, clock)
    call.turn_to_open_slot()


def scene_aspect(call: Call, aspect: str, number: str) -> str:
    table = call.table
    effect = table.rules.scene_aspect(table.game.sheets.get(SCENE, BLANK), aspect, int(number))
    ledger.enter(table, "scene aspect", [effect])
    table.redraft(table.game.bench)
    return (
        f"The scene has {effect.name} {effect.amount}." if effect.amount else f"The scene no longer has {effect.name}."
    )


def scene_ap(call: Call, number: str) -> str:
    table = call.table
    ledger.enter(table, "scene ap", table.rules.scene_points(table.game.cast, int(number)))
    table.redraft(table.game.bench)
    return f"Everyone has {int(number)} AP."


def turn(call: Call, span: str) -> str:
    table, length = call.table, read_turn(span)
    table.game.turn = length
    table.redraft(table.game.bench)
    text = (
        f"Each turn now lasts {spell_duration(length)}."
        if length
        else "Turns are free now: take the time that your action needs."
    )
    call.announce("A change of pace", text)
    return text


def pause(call: Call) -> str:
    table = call.table
    if table.game.paused is not None:
        raise Mistake("The chronicle is paused already. To go on, write: resume")
    table.game.paused = table.now
    call.bulletin.announce("Paused", "The storyteller has paused the chronicle. You may still post.")
    return "The deadline is frozen until you write: resume"


def resume(call: Call) -> str:
    table, game = call.table, call.table.game
    if game.paused is None:
        raise Mistake("The chronicle is not paused.")
    frozen, game.paused = table.now - game.paused, None
    game.wait.since = table.now if game.wait.since is None else game.wait.since + frozen
    for bench in (game.bench, *game.retcons.values()):
        if bench.draft:
            bench.draft.sent = table.now
    call.bulletin.announce("Play resumes", "The chronicle goes on.")
    return "The deadline runs on from where it stopped."


def deadline(call: Call, span: str) -> str:
    game = call.table.game
    game.deadline, game.wait.overdue = read_duration(span), False
    call.table.redraft(game.bench)
    due = calendar.deadline_of(game)
    return f"Players have {spell_duration(game.deadline)} for a turn." + (
        f" This one ends {calendar.spell_time(due)}." if due else ""
    )
