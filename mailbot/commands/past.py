"""Changing what was: retcons, late actions, and the players' requests."""

from datetime import datetime, timedelta

from engine import Mistake
from engine.gametime import read_stamp, write_stamp
from mailbot.commands.call import Call
from mailbot.commands.casting import read_ratings
from mailbot.store.rows import Held, HeldKind, PageKind, Record
from mailbot.table import actions, cast, publishing, requests, retcons


def retcon(call: Call, stamp: str) -> str:
    start = call.reopen(read_stamp(stamp, call.table.game.clock))
    return f"{write_stamp(start)} is reopened, and its draft follows. Nothing changes until you approve it."


def admit(call: Call, name: str) -> str:
    table, character = call.table, call.character(name)

    def late_between(*span: datetime) -> list[Held]:
        return [each for each in requests.late_between(table, *span) if each.matter.character == character.name]

    reopened = table.records.pages.get(call.bench.page or 0) if call.retcon else None
    late = late_between(reopened.start, reopened.end) if reopened else late_between()
    if not late:
        raise Mistake(f"{character.name} has no late action{' for that turn' if call.retcon else ''}.")
    # The newest public one and the newest secret one, of the turn that the newest of all is for.
    stamp = late[-1].matter.stamp or table.game.clock
    page = table.records.pages.turn_at(table.name, stamp)
    start, end = (page.start, page.end) if page else (stamp, stamp + timedelta(seconds=1))
    chosen = {each.matter.secret: each for each in late_between(start, end)}
    return " ".join(_let_in(call, request) for request in chosen.values())


def _let_in(call: Call, request: Held) -> str:
    table = call.table
    action = table.records.actions.get(request.matter.action or 0)
    call.entered.add(action.id)
    # It changes an answered attack, or its own turn was skipped and there is nothing to retcon.
    if not table.records.pages.turn_at(table.name, action.stamp):
        table.records.actions.change(action, stamp=max(action.stamp, table.game.clock))
        actions.enter(table, action)
        table.redraft(table.game.bench)
        requests.answer(table, request, "allowed")
        return f"{action.character}'s action is entered for {write_stamp(action.stamp)}."
    # The rest of a reply to another turn's draft is still about that turn.
    elsewhere = call.origin.about.revision and not call.decided
    start = retcons.reopen(table, action.stamp) if elsewhere else call.reopen(action.stamp)
    retcons.put_in(table, table.game.retcons[start], action)
    return f"{action.character}'s action is part of the retcon of {write_stamp(start)}."


def allow(call: Call, number: str) -> str:
    table = call.table
    request = requests.numbered(table, int(number))
    matter, asker = request.matter, table.game.people[int(request.sender)]
    if request.kind == HeldKind.LATE:
        return _let_in(call, request)
    if request.kind == HeldKind.NPC:
        npc = cast.add(table, matter.character, *table.rules.sort_ratings(read_ratings(matter.text)))
        requests.answer(table, request, "allowed")
        cast.hand_over(table, npc, asker)
        return f"{npc.name} joins the scene, as an NPC of {table.name_of(asker)}."
    publishing.add_page(table, PageKind.FACT, Record(table.game.scene, matter.text, witness=asker.id))
    requests.answer(table, request, "allowed")
    return "Allowed, and recorded as a fact that the player and the storytellers know."


def deny(call: Call, number: str) -> str:
    table = call.table
    request = requests.numbered(table, int(number))
    for bench in table.game.retcons.values():
        if request.matter.action in bench.actions:
            raise Mistake("That action is part of an open retcon. Reply discard to its draft first.")
    requests.answer(table, request, "denied")
    return "Denied, and the player is told."
