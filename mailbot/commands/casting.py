"""The storytellers' commands for the cast and its sheets."""

import re

from engine import Mistake
from engine.names import find, plain
from engine.sheets import Change
from mailbot.commands.call import Call
from mailbot.letters.views import Card, Kind
from mailbot.table import cast, holding, ledger, pages

_RATING = re.compile(r"\s*(?:and )?(?P<name>[^\W\d_][^,;\d:=()]{0,80}?)\s*[:=(]?\s*(?P<dots>\d{1,6})\)?[\s,;.]*")


def read_ratings(text: str) -> dict[str, int]:
    """Read `Strength 3, Brawl 2`."""
    ratings: dict[str, int] = {}
    text, at = plain(text).strip(), 0
    while at < len(text):
        found = _RATING.match(text, at)
        if not found:
            raise Mistake(
                f'"{re.split("[,;]", text[at:])[0][:60]}" needs a name and a number, as in: Strength 3, Brawl 2'
            )
        if find(found["name"], ratings):
            raise Mistake(f"{found['name']} is given twice.")
        ratings[found["name"]], at = int(found["dots"]), found.end()
    return ratings


def set_sheet(call: Call, name: str, number: str) -> str:
    table = call.table
    typed, what = call.split_name(name)
    character, before = call.character(typed), table.game.sheets
    if not what:
        raise Mistake(f"Say what to set, as in: set {character.name} ap {number}")
    effect = table.rules.amend(character.name, before[character.name], what.rstrip(":"), int(number))
    ledger.enter(table, "set", [effect])
    table.redraft()
    if effect.change is Change.DROP:
        return f"{character.name} no longer has {effect.name}."
    was = before[character.name][effect.section].get(effect.name)
    was_words = f"new among the {effect.section}" if was is None else f"was {was}"
    return f"{character.name}: {effect.name} is {effect.amount} ({was_words})."


def add(call: Call, name: str, address: str | None, text: str) -> str:
    table = call.table
    player = cast.check_address(table, address) if address else None
    character = cast.add(table, name, *table.rules.sort_ratings(read_ratings(text)), player)
    call.cards.append(pages.sheet_card(table, character.name))
    return f"{character.name} joins the scene, " + (f"played by {player}." if player else "as an NPC.")


def remove(call: Call, name: str) -> str:
    character = call.character(name)
    cast.remove(call.table, character)
    return f"{character.name} leaves the cast."


def give(call: Call, name: str, address: str) -> str:
    table, character = call.table, call.character(name)
    player = (
        call.person if address.lower() == "me" else cast.seat(table, cast.check_address(table, address.rstrip(".")))
    )
    if character.npc and player.storyteller:
        cast.hand_over(table, character, None)
        return f"{character.name} is the storytellers' NPC now."
    # An NPC that was nobody's becomes a player's own character, unless it has to stay hidden.
    character.npc = character.npc and (character.hidden or character.player is not None)
    cast.hand_over(table, character, player)
    return f"{character.name} is played by {player.address} now."


def hide(call: Call, name: str) -> str:
    character = call.character(name)
    if not character.npc:
        raise Mistake(f"Only an NPC can be hidden, and {character.name} is a player's character.")
    character.hidden = True
    call.table.redraft()
    return f"{character.name} is hidden: its actions are secret, and to players its name is unknown."


def show(call: Call, name: str) -> str:
    character = call.character(name)
    character.hidden = False
    call.table.redraft()
    return f"{character.name} is no longer hidden."


def address(call: Call, name: str, address: str) -> str:
    table, address = call.table, cast.check_address(call.table, address.rstrip("."))
    person = call.person if name.lower() == "me" else table.player_of(call.character(name))
    if person is None:
        raise Mistake(f"That character has no player. To give it one, write: give {name} to {address}")
    if other := table.person_at(address):
        raise Mistake(f"{address} is at the table already, as {table.name_of(other)}.")
    person.addresses.append(address)
    text = f"Mail from {address} now counts as yours. Letters still come here."
    if person != call.person:
        table.write(person, Kind.NOTICE, "Another address of yours", Card(text=(text,)))
    taken = holding.take_in_posts(table, person, address)
    return f"{address} now counts as {person.address}." + (" What it had posted counts too." if taken else "")
