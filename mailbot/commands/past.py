"""Changing what was: retcons, late actions, and the players' requests."""

from datetime import datetime, timedelta

from engine.gametime import shifted
from mailbot.commands import upkeep
from mailbot.commands.arguments import read_ratings
from mailbot.commands.call import Call
from mailbot.commands.casting import enrol, from_paste, from_ratings
from mailbot.commands.command import Said
from mailbot.commands.playing import report_replaced
from mailbot.play import casting, posting, requests, retcons, visibility
from mailbot.play.actions import Action, Request, RequestKind
from mailbot.play.cast import Person, among
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import PageKind
from mailbot.trust import holding


def retcon(call: Call, stamp: datetime, of_scene: str | None) -> Said:
    yield say("reopened", stamp=call.reopen(call.resolved_turn(stamp, of_scene)).start)


def admit(call: Call, name: str) -> Said:
    chronicle, character = call.chronicle, call.character(name, call.turn_cast)

    def late_between(start: datetime, end: datetime) -> list[tuple[Request, Action]]:
        return [each for each in requests.late_between(chronicle, start, end) if each[1].character == character.id]

    page = chronicle.archive.pages.get(call.turn.past.page) if call.focus and call.focus.retcon else None
    late = late_between(page.start, page.end) if page else late_between(datetime.min, datetime.max)
    if not late:
        raise Refusal("nothing_late_in_that_turn" if page else "nothing_late", name=character.name)
    # The newest in each slot, of the turn that the newest of all is for.
    stamp = late[-1][1].stamp
    page = chronicle.turn_at(stamp, character.id)
    span = (page.start, page.end) if page else (stamp, shifted(stamp, timedelta(seconds=1)))
    free = page is not None and page.setup.free
    for request, action in {(it.secret, free and it.minute): (each, it) for each, it in late_between(*span)}.values():
        yield from _let_in(call, request, action)


def _let_in(call: Call, request: Request, action: Action) -> Said:
    chronicle = call.chronicle
    call.entered.add(action.id)
    if page := chronicle.turn_at(action.stamp, action.character):
        # The rest of a reply to another turn's draft is still about that turn.
        turn = call.reopen(page, focus=not (call.origin.context.digest and call.live_turn))
        report_replaced(call, turn, retcons.put_in(chronicle, turn, action))
        yield say("part_of_retcon", name=chronicle.cast[action.character].name, stamp=turn.start)
    else:  # It changes an answered attack, or its own turn was skipped and there is nothing to retcon.
        scene = posting.scene_of(chronicle, action)
        chronicle.archive.actions.change(action, stamp=max(action.stamp, scene.clock))
        report_replaced(call, scene.turn, posting.enter(chronicle, action))
        requests.answer(chronicle, request, allowed=True)
        yield say("action_entered", action=posting.describe(chronicle, action))


def allow(call: Call, numbers: list[int]) -> Said:
    return [said for number in numbers for said in _allow(call, number)]


def deny(call: Call, numbers: list[int]) -> Said:
    return [said for number in numbers for said in _deny(call, number)]


def _allow(call: Call, number: int) -> Said:
    chronicle, request = call.chronicle, requests.numbered(call.chronicle, number)
    asker = chronicle.cast.people[request.asker]
    if request.action:
        yield from _let_in(call, request, chronicle.archive.actions.get(request.action))
        return
    # A newcomer's welcome says all.
    requests.answer(chronicle, request, allowed=True, tell=request.kind != RequestKind.JOIN)
    pasted = request.kind == RequestKind.SHEET
    if request.kind == RequestKind.JOIN:
        yield from _seat(call, request, asker)
    elif pasted and (own := among(request.npc, chronicle.cast.played_by(asker))):
        yield from upkeep.paste(call, own.name, request.text)
    elif request.npc:
        write = from_paste(call, request.text) if pasted else from_ratings(call, read_ratings(request.text))
        casting.hand_over(chronicle, npc := enrol(call, chronicle.scene_for(asker), request.npc, write), asker)
        yield say("players_npc_added", name=npc.name, who=chronicle.cast.title_of(asker))
    else:
        chronicle.add_page(PageKind.FACT, chronicle.scene_for(asker), visibility.only(asker), request.text)
        yield say("fact_allowed")


def _seat(call: Call, request: Request, player: Person) -> Said:
    """As a new character, or as an NPC that the players know of and nobody plays."""
    chronicle, character = call.chronicle, among(request.npc, call.cast)
    if not character or character.hidden or character.player:
        scene = call.meant_scene or chronicle.first_scene
        character = enrol(call, scene, request.npc, from_paste(call, request.text))
    elif request.text:
        yield from upkeep.paste(call, character.name, request.text)
    character.npc = False
    casting.hand_over(chronicle, character, player)
    holding.take_in_posts(call.game, player, player.address)
    yield say("player_added", name=character.name, address=player.address)


def _deny(call: Call, number: int) -> Said:
    # A player may have moved a late action on, or taken it back, since the storyteller heard of it.
    if 0 < number <= call.chronicle.present.last_request and all(
        x.number != number for x in requests.waiting(call.chronicle)
    ):
        yield say("settled_already", number=number)
        return
    request = requests.numbered(call.chronicle, number)
    if any(request.action in turn.past.actions for turn in call.chronicle.retcons.values()):
        raise Refusal("part_of_an_open_retcon")
    requests.answer(call.chronicle, request, allowed=False)
    yield say("denied")
