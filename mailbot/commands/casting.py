"""The storytellers' commands for the cast and its sheets."""

from engine.sheets import Change
from mailbot.commands.call import Call, split_name
from mailbot.commands.command import Said
from mailbot.config.values import address as read_address
from mailbot.letters import pages
from mailbot.play import casting
from mailbot.play.cast import Character
from mailbot.play.events import Notice
from mailbot.play.phrases import Refusal, say
from mailbot.play.scene import Scene
from mailbot.play.slots import Lineup
from mailbot.reading import is_list_made
from mailbot.trust import holding


def set_sheet(call: Call, name_and_rest: str, number: int) -> Said:
    chronicle = call.chronicle
    typed, what = split_name(name_and_rest, call.cast)
    character = call.character(typed)
    if not what:
        raise Refusal("set_what", name=character.name, number=number)
    sheet = chronicle.sheets[character.id]
    effect = chronicle.rules.amend(character.name, sheet, what.rstrip(":"), number)
    chronicle.ledger.enter("set", Lineup([character], chronicle.scene_of(character).surroundings).for_ledger([effect]))
    if effect.change is Change.DROP:
        yield say("rating_dropped", name=character.name, what=effect.name)
    elif (was := sheet[effect.section].get(effect.name)) is None:
        yield say("rating_added", name=character.name, what=effect.name, number=effect.amount, section=effect.section)
    else:
        yield say("rating_set", name=character.name, what=effect.name, number=effect.amount, was=was)
    if call.focus and call.focus.retcon:
        yield say("not_part_of_the_retcon")


def add(call: Call, newcomer: str, address: str | None, ratings: dict[str, int]) -> Said:
    chronicle, player = call.chronicle, address and _personal(call, address)
    character = enrol(call, call.scene, newcomer, ratings)
    call.answer.cards.append(pages.sheet_card(chronicle.rules, character.name, chronicle.sheets[character.id]))
    if player:
        character.npc = False
        casting.hand_over(chronicle, character, chronicle.cast.seat(player))
        yield say("player_added", name=character.name, address=player)
    else:
        yield say("npc_added", name=character.name)


def enrol(call: Call, scene: Scene, name: str, ratings: dict[str, int]) -> Character:
    """One who is added during a retcon was there at the time."""
    character = casting.add(call.chronicle, scene, name, *call.chronicle.rules.sort_ratings(ratings))
    call.added.append(character.id)
    if (turn := call.live_turn) and turn.retcon and character in call.turn_cast:
        turn.bring_in(character)
    return character


def remove(call: Call, name: str) -> Said:
    character = call.character(name)
    casting.remove(call.chronicle, character)
    yield say("removed", name=character.name)


def give(call: Call, name: str, address: str) -> Said:
    chronicle, character = call.chronicle, call.character(name)
    player = call.person if address.lower() == "me" else chronicle.cast.seat(_personal(call, address))
    if character.npc and player.storyteller:
        casting.hand_over(chronicle, character, None)
        yield say("taken_over", name=character.name)
        return
    # An NPC that was nobody's becomes a player's own character, unless it has to stay hidden.
    character.npc = character.npc and (character.hidden or character.player is not None)
    casting.hand_over(chronicle, character, player)
    yield say("given", name=character.name, address=player.address)


def hide(call: Call, name: str) -> Said:
    character = call.character(name)
    if not character.npc:
        raise Refusal("only_npcs_hide", name=character.name)
    _set_hidden(call, character, True)
    yield say("hidden", name=character.name)


def show(call: Call, name: str) -> Said:
    character = call.character(name)
    _set_hidden(call, character, False)
    yield say("shown", name=character.name)


def _set_hidden(call: Call, character: Character, hidden: bool) -> None:
    """A retcon keeps the visibility of its turn, but for someone who is only now being written into it."""
    casting.set_hidden(call.chronicle, character, hidden)
    for turn in call.chronicle.retcons.values():
        if all(each.id != character.id for each in call.chronicle.archive.pages.get(turn.past.page).setup.cast):
            turn.recast(character)


def address(call: Call, name: str, address: str) -> Said:
    cast, address = call.chronicle.cast, _personal(call, address)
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


def _personal(call: Call, typed: str) -> str:
    address = read_address(typed.rstrip("."))
    if address in call.game.directory.own or address in call.game.directory.lists:
        raise Refusal("not_a_persons_address", address=address)
    if is_list_made(address):
        raise Refusal("shared_address", address=address)
    return address
