"""What a player asks of the storytellers."""

from engine import check_name
from engine.sheets import write_numbers
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play import requests, visibility
from mailbot.play.actions import RequestKind
from mailbot.play.cast import among
from mailbot.play.events import Asked
from mailbot.play.phrases import Refusal, say


def ask(call: Call, text: str) -> Said:
    call.chronicle.emit(Asked(call.chronicle.cast.storytellers(), call.person, _said(text)))
    yield say("asked")


def request(call: Call, text: str) -> Said:
    requests.open_request(call.chronicle, call.person, RequestKind.FACT, _said(text))
    # Its number is not told, since it would count other people's secret requests.
    yield say("requested")


def request_npc(call: Call, newcomer: str, ratings: dict[str, int]) -> Said:
    chronicle, name = call.chronicle, check_name(newcomer)
    # A clash with a hidden NPC is for the storyteller to find: to say so here would betray it.
    if among(name, visibility.known(chronicle.cast.characters.values(), call.person)):
        raise Refusal("in_the_cast_already", name=name)
    chronicle.rules.enrol(name, *chronicle.rules.sort_ratings(ratings))
    requests.open_request(chronicle, call.person, RequestKind.NPC, write_numbers(ratings), npc=name)
    yield say("requested")


def _said(text: str) -> str:
    if not text:
        raise Refusal("nothing_said")
    return text
