"""Scenes, the clock and the deadline. What the players need to know of is announced on the list."""

from datetime import datetime, timedelta

from engine.sheets import BLANK
from mailbot.commands.arguments import Heading
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play import parting, staging
from mailbot.play.events import ClockMoved
from mailbot.play.phrases import Refusal, say
from mailbot.play.slots import lineup_of


def scene(call: Call, heading: Heading) -> Said:
    chronicle = call.chronicle
    call.named_scene = next((each.scene for each in call.characters(heading.names)), 0)
    ended = call.scene
    everyone = [each for each in chronicle.cast.in_scene(ended.id) if not each.npc or each.id in call.added]
    present = call.characters(heading.names) if heading.names else everyone
    if heading.stamp:
        staging.move_clock(chronicle, ended, heading.stamp)
    if newcomers := [each for each in present if each.scene != ended.id]:
        parting.bring(chronicle, newcomers, ended)
    begun = staging.begin_scene(chronicle, ended, heading.title, present)
    call.turn_to(begun)
    yield say(
        "scene_begins", title=begun.title, clock=begun.clock, names=[each.name for each in present] or say("nobody")
    )
    if left_out := [each.name for each in chronicle.cast.in_scene(begun.id) if not (each.npc or each.present)]:
        yield say("players_are_left_out", names=left_out)


def split(call: Call, title: str, names: str) -> Said:
    if not (leaving := call.characters(names)):
        raise Refusal("name_a_character")
    begun = parting.split(call.chronicle, call.chronicle.scene_of(leaving[0]), title, leaving)
    call.turn_to(begun, chosen=True)
    yield say("scene_begins", title=begun.title, clock=begun.clock, names=[each.name for each in leaving])


def turn_to(call: Call, place: str) -> Said:
    scene, letter = call.chronicle.scene_called(place), call.origin.context
    call.turn_to(scene, chosen=True)
    if letter.turn and letter.scene == scene.id:  # A reply acts on its letter's turn, or not at all.
        call.focus = letter.turn
    yield say("lines_are_for", title=scene.name, clock=scene.clock)


def move(call: Call, names: str, place: str) -> Said:
    scene, characters = call.chronicle.scene_called(place), call.characters(names)
    if not (characters := [each for each in characters if each.scene != scene.id or not each.present]):
        raise Refusal("there_already", title=scene.name)
    live = dict(call.chronicle.scenes)
    parting.move(call.chronicle, characters, scene)
    yield say("moved", names=[each.name for each in characters], title=scene.name, clock=scene.clock)
    yield from (say("scene_is_empty", title=each.name) for id, each in live.items() if id not in call.chronicle.scenes)


def merge(call: Call, origin: str, place: str) -> Said:
    ended, scene = map(call.chronicle.scene_called, (origin, place))
    if ended is scene:
        raise Refusal("merge_needs_two")
    scene = parting.merge(call.chronicle, ended, scene)
    call.turn_to(scene)
    yield say("merged", origin=ended.name, title=scene.name, clock=scene.clock)


def next_turn(call: Call, stamp: datetime, of_scene: str | None) -> Said:
    scene = call.chronicle.scene_called(of_scene) if of_scene else call.scene
    staging.move_clock(call.chronicle, scene, stamp)
    scene.restart_deadline(call.game.now)
    call.chronicle.emit(ClockMoved(scene.id, stamp))
    if scene is call.meant_scene:
        call.turn_to(scene)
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
    call.chronicle.emit(parting.change_pace(call.chronicle, call.scene, length))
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
    for each in (turn for turn in call.chronicle.turns() if call.chronicle.scene_at(turn) is call.scene):
        each.restart_nudges(call.game.now)
    yield say("resumed")


def deadline(call: Call, span: timedelta) -> Said:
    call.scene.set_deadline(span)
    yield say("deadline_set", span=span)
    if due := call.scene.due:
        yield say("this_one_ends", due=due)
