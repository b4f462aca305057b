"""What a player asks of the storytellers."""

from engine import Mistake, check_name
from mailbot.commands.call import Call
from mailbot.commands.casting import read_ratings
from mailbot.letters.views import Button, Card, Copy
from mailbot.store.rows import HeldKind, Matter
from mailbot.table import requests
from mailbot.table.names import among


def ask(call: Call, text: str) -> str:
    table, asker = call.table, call.table.name_of(call.person)
    answers = [f"tell {character.name}: " for character in table.played_by(call.person)[:1]]
    copies = tuple(Copy("To answer in private, reply:", f"{line}...") for line in answers)
    card = Card(f"{asker} asks", story=_said(text), copies=copies)
    table.tell_storytellers(f"A question from {asker}", card, buttons=[Button("Answer", line) for line in answers])
    return "It goes to the storytellers."


def request(call: Call, text: str) -> str:
    return _open(call, HeldKind.FACT, Matter(_said(text)))


def request_npc(call: Call, name: str, text: str) -> str:
    table, name = call.table, check_name(name)
    # A clash with a hidden NPC is for the storyteller to find: to say so here would betray it.
    if among(name, [character for character in table.game.cast.values() if not character.hidden]):
        raise Mistake(f"{name} is in the cast already.")
    table.rules.enrol(name, *table.rules.sort_ratings(read_ratings(text)))
    return _open(call, HeldKind.NPC, Matter(text, name))


def _open(call: Call, kind: HeldKind, matter: Matter) -> str:
    requests.open_request(call.table, call.person, kind, matter, call.origin.mail)
    # Its number is not told, since it would count other people's secret requests.
    return "It goes to the storytellers, and you will hear their answer."


def _said(text: str) -> str:
    if not text.strip():
        raise Mistake("Write what you want to say after the command.")
    return text.strip()
