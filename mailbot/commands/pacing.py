"""Scenes, the clock and the deadline. What the players need to know of is announced on the list."""

from datetime import datetime, timedelta

from engine.sheets import BLANK
from mailbot.commands.arguments import Heading
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play import staging
from mailbot.play.events import ClockMoved
from mailbot.play.phrases import say
from mailbot.play.slots import lineup_of


def scene(call: Call, heading: Heading) -> Said:
    chronicle, ended = call.chronicle, call.scene
    everyone = [each for each in chronicle.cast.in_scene(ended.id) if not each.npc or each.id in call.added]
    present = call.characters(heading.names) if heading.names else everyone
    if heading.stamp:
        staging.move_clock(chronicle, ended, heading.stamp)
    begun = staging.begin_scene(chronicle, ended, heading.title, present)
    call.focus = None
    yield say(
        "scene_begins", title=begun.title, clock=begun.clock, names=[each.name for each in present] or say("nobody")
    )


def next_turn(call: Call, stamp: datetime) -> Said:
    scene = call.scene
    staging.move_clock(call.chronicle, scene, stamp)
    scene.restart_deadline(call.game.now)
    call.chronicle.emit(ClockMoved(stamp))
    call.focus = None
    yield say("open_turn_is", clock=stamp)


def scene_aspect(call: Call, aspect: str, number: int) -> Said:
    chronicle, scene = call.chronicle, call.scene
    effect = chronicle.rules.scene_aspect(chronicle.sheets.get(scene.surroundings, BLANK), aspect, number)
    chronicle.ledger.enter("scene aspect", lineup_of(chronicle, scene).for_ledger([effect]))
    yield say("aspect_set", aspect=effect.name, number=number) if number else say("aspect_dropped", aspect=effect.name)


def scene_ap(call: Call, number: int) -> Said:
    chronicle, lineup = call.chronicle, lineup_of(call.chronicle, call.scene)
    chronicle.ledger.enter("scene ap", lineup.for_ledger(chronicle.rules.scene_points(lineup.by_name, number)))
    yield say("scene_ap_set", number=number)


def turn(call: Call, length: timedelta | None) -> Said:
    call.chronicle.emit(call.scene.change_pace(length))
    call.scene.restart_deadline(call.game.now)
    yield say("turns_last", length=length) if length else say("turns_are_free")


def pause(call: Call) -> Said:
    call.chronicle.emit(call.scene.pause(call.game.now))
    yield say("paused")


def resume(call: Call) -> Said:
    if call.game.go_on():
        yield say("held_mail_follows")
        return
    call.chronicle.emit(call.scene.resume(call.game.now))
    for each in call.chronicle.turns():
        each.restart_nudges(call.game.now)
    yield say("resumed")


def deadline(call: Call, span: timedelta) -> Said:
    call.scene.set_deadline(span)
    yield say("deadline_set", span=span)
    if due := call.scene.due:
        yield say("this_one_ends", due=due)
