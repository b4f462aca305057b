"""What players ask of the storytellers, numbered so that it can be answered in a word."""

from datetime import datetime

from engine import Mistake
from engine.gametime import write_stamp
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Person
from mailbot.store.rows import Action, Held, HeldKind, Matter, StoryPage
from mailbot.table.table import Table

MOST_SHOWN = 20


def open_requests(table: Table) -> list[Held]:
    return table.records.held.waiting(table.name, HeldKind.LATE, HeldKind.FACT, HeldKind.NPC)


def late_between(table: Table, start: datetime = datetime.min, end: datetime = datetime.max) -> list[Held]:
    """The requests to let in an action stamped from `start` up to `end`, oldest first."""
    late = table.records.held.waiting(table.name, HeldKind.LATE)
    return [each for each in late if each.matter.stamp and start <= each.matter.stamp < end]


def numbered(table: Table, number: int) -> Held:
    waiting = open_requests(table)
    for request in waiting:
        if request.number == number:
            return request
    numbers = ", ".join(str(request.number) for request in waiting[-MOST_SHOWN:]) or "none"
    raise Mistake(f"No request {number} is waiting. Those waiting: {numbers}.")


def summary(table: Table, request: Held) -> str:
    matter, asker = request.matter, table.game.people[int(request.sender)]
    if matter.stamp:
        what = (
            f"to let in {matter.character}'s {'secret ' if matter.secret else ''}action for {write_stamp(matter.stamp)}"
        )
    else:
        what = f"to bring in an NPC, {matter.character}" if matter.character else "for something to have been so"
    return f"Request {request.number}: {table.name_of(asker)} asks {what}"


def open_request(table: Table, asker: Person, kind: HeldKind, matter: Matter, mail: int) -> int:
    game = table.game
    game.requests += 1
    number = game.requests
    request = table.records.held.add(Held(0, table.name, kind, str(asker.id), mail, matter, number))
    copies = (Copy("To agree, reply:", f"allow {number}"), Copy("To refuse:", f"deny {number}"))
    if matter.stamp and table.records.pages.turn_at(table.name, matter.stamp):
        label = "To reopen that turn and let it in, reply:"
        copies = (Copy(label, f"retcon {write_stamp(matter.stamp)}\nadmit {matter.character}"), copies[1])
    card = Card(summary(table, request), story=matter.text, copies=copies)
    buttons = (Button(f"Allow {number}", f"allow {number}"), Button(f"Deny {number}", f"deny {number}"))
    table.tell_storytellers(f"Request {number}", card, buttons=buttons)
    return number


def answer(table: Table, request: Held, verdict: str) -> None:
    table.records.held.close(request)
    asker = table.game.people[int(request.sender)]
    npc = f"Bring in {request.matter.character}: " if request.kind == HeldKind.NPC else ""
    card = Card(text=(f"The storyteller has {verdict} your request:",), story=npc + request.matter.text)
    table.write(asker, Kind.NOTICE, f"Your request was {verdict}", card)


def close_for(table: Table, action: Action) -> None:
    held = table.records.held
    held.close(*(each for each in held.from_mail(action.mail) if each.matter.action == action.id))


def close_admitted(table: Table, page: StoryPage, played: list[int]) -> None:
    """A late action that a retcon played answers its request, and those for its earlier versions."""
    late = late_between(table, page.start, page.end)
    admitted = {(each.matter.character, each.matter.secret) for each in late if each.matter.action in played}
    table.records.held.close(*(each for each in late if (each.matter.character, each.matter.secret) in admitted))
