"""What a player asks of the storytellers."""

from engine import apply, check_name
from engine.pasted import read_sheet
from engine.sheets import write_numbers
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters import pages
from mailbot.letters.slips import ItemKind
from mailbot.letters.wording import word
from mailbot.play import requests, visibility
from mailbot.play.actions import RequestKind
from mailbot.play.cast import among
from mailbot.play.events import Asked
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import PageKind
from mailbot.reading.notation import without_pictures
from mailbot.store.rows import PostKind


def ask(call: Call, text: str) -> Said:
    chronicle, asker, posts = call.chronicle, call.person, call.game.records.held_posts
    if not text:  # In reply to "Who is that for?", it is the words that were held.
        held = [
            x for x in posts.each(call.origin.context.ids(ItemKind.HELD_POST)) if x.open and x.kind == PostKind.RELAY
        ]
        text = "\n\n".join(without_pictures(each.text) for each in held)
        posts.close(*held)
    chronicle.emit(Asked(chronicle.cast.storytellers(), asker, _said(text)))
    who = word(chronicle.cast.title_of(asker))
    chronicle.add_page(PageKind.ASKED, chronicle.scene_for(asker), visibility.only(asker), text, who)
    yield say("asked")


def request(call: Call, text: str) -> Said:
    requests.open_request(call.chronicle, call.person, RequestKind.FACT, _said(text))
    # Its number is not told, since it would count other people's secret requests.
    yield say("requested")


def request_npc(call: Call, newcomer: str, ratings: dict[str, int]) -> Said:
    chronicle, name = call.chronicle, _unknown(call, newcomer)
    chronicle.rules.enrol(name, *chronicle.rules.sort_ratings(ratings))
    requests.open_request(chronicle, call.person, RequestKind.NPC, write_numbers(ratings), npc=name)
    yield say("requested")


def request_sheet(call: Call, text: str, name: str = "", newcomer: str = "") -> Said:
    """For a character of their own, or for a new NPC."""
    chronicle, own = call.chronicle, call.character(name) if name else None
    name, sheet = (own.name, chronicle.sheets[own.id]) if own else (_unknown(call, newcomer), None)
    if not text:
        raise Refusal("no_sheet_below")
    read = apply({name: sheet} if sheet else {}, chronicle.rules.paste(name, sheet, read_sheet(text)))[name]
    call.answer.cards.append(pages.sheet_card(chronicle.rules, name, read))
    requests.open_request(chronicle, call.person, RequestKind.SHEET, text, npc=name)
    yield say("requested")


def _unknown(call: Call, newcomer: str) -> str:
    # A clash with a hidden NPC is for the storyteller to find: to say so here would betray it.
    if among(name := check_name(newcomer), visibility.known(call.chronicle.cast.characters.values(), call.person)):
        raise Refusal("in_the_cast_already", name=name)
    return name


def _said(text: str) -> str:
    if not text:
        raise Refusal("nothing_said")
    return text
