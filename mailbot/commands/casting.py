"""The storytellers' commands for the cast and its sheets."""

import re
from collections.abc import Callable
from itertools import count, islice

from engine import Effect, Sheet
from engine.pasted import read_sheet
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.config.values import address as read_address
from mailbot.letters import pages
from mailbot.play import casting
from mailbot.play.cast import Character, among
from mailbot.play.events import Notice
from mailbot.play.phrases import Refusal, say
from mailbot.play.scene import Scene
from mailbot.reading import is_list_made
from mailbot.trust import holding

MOST_ALIKE = 50
# With a capital, as in Secret Agent, it is part of the name.
_AS_HIDDEN = re.compile(r"^(?:an? )?(?:hidden|secret) (?:(?i:npc) )?| ?\((?i:hidden|secret)(?i: npc)?\)$")
_SEVERAL = re.compile(r"(?i)(.+?) [x×*] ?(\d{1,4})")
# Makes a new sheet, given its character's name and the scene's sheet.
Writer = Callable[[str, Sheet], list[Effect]]


def add(call: Call, newcomer: str, address: str | None, ratings: dict[str, int]) -> Said:
    return _add(call, newcomer, address, from_ratings(call, ratings))


def add_pasted(call: Call, newcomer: str, address: str | None, text: str) -> Said:
    return _add(call, newcomer, address, from_paste(call, text))


def from_ratings(call: Call, ratings: dict[str, int]) -> Writer:
    rules = call.chronicle.rules
    return lambda name, scene: rules.enrol(name, *rules.sort_ratings(ratings), scene)


def from_paste(call: Call, text: str) -> Writer:
    pasted = read_sheet(text)
    return lambda name, scene: call.chronicle.rules.paste(name, None, pasted, scene)


def _add(call: Call, newcomer: str, address: str | None, write: Writer) -> Said:
    chronicle, player = call.chronicle, address and personal(call, address)
    newcomer, hidden = (newcomer, 0) if player else _AS_HIDDEN.subn("", newcomer)
    first, *alike = (enrol(call, call.scene, name, write) for name in _numbered(call, newcomer, bool(player)))
    call.answer.cards.append(pages.sheet_card(chronicle.rules, first.name, chronicle.sheets[first.id]))
    if player:
        first.npc = False
        casting.hand_over(chronicle, first, chronicle.cast.seat(player))
        yield say("player_added", name=first.name, address=player)
    else:
        yield say("npcs_added", names=[x.name for x in (first, *alike)]) if alike else say("npc_added", name=first.name)
    for character in (first, *alike) if hidden else ():
        _set_hidden(call, character, True)
        yield say("hidden", name=character.name)


def _numbered(call: Call, typed: str, for_a_player: bool) -> list[str]:
    """`Ghoul x3` is the first three of Ghoul 1, Ghoul 2 and so on that are not taken."""
    if for_a_player or not (several := _SEVERAL.fullmatch(typed)):
        return [typed]
    if not 1 <= int(several[2]) <= MOST_ALIKE:
        raise Refusal("too_many_alike", most=MOST_ALIKE)
    names, living = (f"{several[1]} {number}" for number in count(1)), call.cast
    return list(islice((name for name in names if not among(name, living)), int(several[2])))


def enrol(call: Call, scene: Scene, name: str, write: Writer) -> Character:
    """One who is added during a retcon was there at the time."""
    character = casting.add(call.chronicle, scene, name, write)
    call.added.append(character.id)
    if (turn := call.live_turn) and turn.retcon and character in call.turn_cast:
        turn.bring_in(character)
    return character


def remove(call: Call, name: str) -> Said:
    for character in (leaving := call.characters(name)):
        casting.remove(call.chronicle, character)
    yield from (say("removed", name=each.name) for each in leaving)


def alias(call: Call, name: str, other: str) -> Said:
    character = call.character(name)
    others = [casting.check_unused(call.chronicle, each, but=character) for each in other.split(",")]
    character.aliases = tuple(dict.fromkeys([*character.aliases, *(x for x in others if x != character.name)]))
    yield say("aliases_are", name=character.name, aliases=character.aliases)


def rename(call: Call, name: str, other: str) -> Said:
    character = call.character(name)
    old = casting.rename(call.chronicle, character, other, call.person)
    yield say("renamed", old=old, name=character.name)


def give(call: Call, name: str, address: str) -> Said:
    chronicle, character = call.chronicle, call.character(name)
    player = call.person if address.lower() == "me" else chronicle.cast.seat(personal(call, address))
    if character.npc and player.storyteller:
        casting.hand_over(chronicle, character, None)
        yield say("taken_over", name=character.name)
        return
    # An NPC that was nobody's becomes a player's own character, unless it has to stay hidden.
    character.npc = character.npc and (character.hidden or character.player is not None)
    casting.hand_over(chronicle, character, player)
    yield say("given", name=character.name, address=player.address)


def hide(call: Call, name: str) -> Said:
    for character in call.characters(name):
        if not character.npc:
            raise Refusal("only_npcs_hide", name=character.name)
        _set_hidden(call, character, True)
        yield say("hidden", name=character.name)


def show(call: Call, name: str) -> Said:
    for character in call.characters(name):
        _set_hidden(call, character, False)
        yield say("shown", name=character.name)


def _set_hidden(call: Call, character: Character, hidden: bool) -> None:
    """A retcon keeps the visibility of its turn, but for someone who is only now being written into it."""
    casting.set_hidden(call.chronicle, character, hidden)
    for turn in call.chronicle.retcons.values():
        if all(each.id != character.id for each in call.chronicle.archive.pages.get(turn.past.page).setup.cast):
            turn.recast(character)


def address(call: Call, name: str, address: str) -> Said:
    cast, address = call.chronicle.cast, personal(call, address)
    person = call.person if name.lower() == "me" else cast.player_of(call.character(name))
    if person is None:
        raise Refusal("has_no_player", name=name, address=address)
    if other := cast.person_at(address):
        raise Refusal("address_is_taken", address=address, who=cast.title_of(other))
    person.addresses.append(address)
    if person != call.person:
        call.chronicle.emit(Notice((person,), say("new_address_subject"), say("new_address", address=address)))
    yield say("address_added", address=address, first=person.address)
    if holding.take_in_posts(call.game, person, address):
        yield say("its_posts_count")


def personal(call: Call, typed: str) -> str:
    address = read_address(typed.rstrip("."))
    if address in call.game.directory.own or address in call.game.directory.lists:
        raise Refusal("not_a_persons_address", address=address)
    if is_list_made(address):
        raise Refusal("shared_address", address=address)
    return address
