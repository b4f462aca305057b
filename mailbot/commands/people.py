"""Coming to the table, going from it, and moving to another address."""

import re

from engine import apply, check_name
from engine.decoration import unlinked
from engine.pasted import read_sheet
from mailbot.commands.call import Call
from mailbot.commands.casting import personal
from mailbot.commands.command import Said
from mailbot.letters import pages, queries
from mailbot.letters.slips import ItemKind, Slip, about
from mailbot.letters.views import Kind
from mailbot.play import casting, membership, requests, visibility
from mailbot.play.actions import RequestKind
from mailbot.play.cast import Role, among
from mailbot.play.phrases import Refusal, say
from mailbot.store.rows import HeldPost, PostKind

# An address book puts a name before an address.
_NAMED = re.compile(r"(?<![^\s,;])(?:[^\s,;@.]{1,40}\.? ){1,5}(?=[^\s,;]+@)")


def invite(call: Call, addresses: str, text: str) -> Said:
    chronicle, listed = call.chronicle, " ".join(f"{addresses} {unlinked(text)}".split())
    if not (typed := re.findall(r"[^\s,;]+", _NAMED.sub("", listed))):
        raise Refusal("nothing_said")
    for address in dict.fromkeys(personal(call, each) for each in typed):
        if person := chronicle.cast.person_at(address):
            yield say("invited_already" if person.role == Role.GUEST else "is_here_already", address=address)
        else:
            membership.invite(chronicle, address, call.person)
            yield say("invited", address=address)


def join(call: Call, newcomer: str, text: str) -> Said:
    chronicle, name = call.chronicle, check_name(newcomer)
    # A clash with a hidden NPC is for the storyteller to find: to say so here would betray it.
    if taken := among(name, visibility.known(chronicle.cast.characters.values(), call.person)):
        if taken.player or not taken.npc:
            raise Refusal("in_the_cast_already", name=taken.name)
        name = taken.name
    read = apply({}, chronicle.rules.paste(name, None, read_sheet(text)))[name] if text else None
    call.answer.cards += [pages.sheet_card(chronicle.rules, name, read)] if read else []
    # A second try takes the place of the first.
    requests.close(
        chronicle, lambda each: (each.asker, each.kind, each.npc) == (call.person.id, RequestKind.JOIN, name)
    )
    requests.open_request(chronicle, call.person, RequestKind.JOIN, text, npc=name)
    yield say("asked_to_join", name=name)


def watch(call: Call) -> Said:
    chronicle, person = call.chronicle, call.person
    if own := chronicle.cast.played_by(person):
        raise Refusal("players_do_not_watch", names=[each.name for each in own])
    if person.role != Role.READER:
        membership.tell_storytellers(chronicle, say("watches_subject"), say("watches", address=person.address))
    person.role = Role.READER
    yield say("you_watch")


def leave(call: Call, text: str) -> Said:
    chronicle, person = call.chronicle, call.person
    declines, who = person.role == Role.GUEST, chronicle.cast.title_of(person)
    names = [each.name for each in membership.leave(chronicle, person)]
    npcs = say("stay_as_npcs", names=names) if names else None
    news = say("declines", address=person.address) if declines else say("has_left", who=who, npcs=npcs)
    news = say("with_parting_words", news=news, text=text) if text else news
    membership.tell_storytellers(chronicle, say("has_left_subject", who=who), news)
    yield say("you_have_left")
    yield from [say("parting_words_sent")] * bool(text)
    if not (declines or call.game.settings.relay):
        yield say("leave_the_list_too", list=call.game.mail.list)


def remove(call: Call, address: str) -> Said:
    chronicle = call.chronicle
    if not (person := chronicle.cast.person_at(address := personal(call, address))):
        raise Refusal("is_not_here", address=address)
    if person is call.person:
        raise Refusal("leave_instead")
    names = [each.name for each in membership.leave(chronicle, person)]
    casting.dismiss_if_idle(chronicle, person)
    yield say("has_left", who=address, npcs=say("stay_as_npcs", names=names) if names else None)


def share_the_chair(call: Call, address: str) -> Said:
    chronicle = call.chronicle
    if (person := chronicle.cast.seat(address := personal(call, address))).storyteller:
        raise Refusal("tells_already", address=address)
    text = say("now_storyteller", address=address)
    membership.tell_storytellers(chronicle, say("new_storyteller_subject"), text, but=call.person)
    membership.make_storyteller(person)
    yield from (text, say("has_a_briefing", address=address))


def move(call: Call, address: str) -> Said:
    game, person, address = call.game, call.person, personal(call, address)
    if address == person.address:
        raise Refusal("is_your_address", address=address)
    if call.chronicle.cast.person_at(address) not in (None, person):
        raise Refusal("is_here_already", address=address)
    held = game.records.held_posts
    held.close(*held.waiting(game.id, PostKind.MOVE, sender=str(person.id)))
    wish = held.add(HeldPost(0, game.id, PostKind.MOVE, str(person.id), call.origin.mail, address))
    letter, context = queries.new_address(game.settings.title, address), about(ItemKind.NEW_ADDRESS, wish.id)
    # It goes to someone who may never have heard of the game, and so is rationed as a stranger's mail is.
    game.games.add(Slip(0, game.id, person.id, address, Kind.CONFIRM, letter, context, unproven=True))
    yield say("confirm_it_there", address=address)
