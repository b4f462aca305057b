"""People and characters joining, changing hands and leaving."""

from collections.abc import Mapping

from engine import Mistake, check_name
from engine.sheets import BLANK, SCENE
from mailbot.config.values import address as read_address
from mailbot.letters.views import Card, Kind
from mailbot.store.game import Character, Person
from mailbot.table import actions, calendar, ledger, pages
from mailbot.table.names import among
from mailbot.table.table import Table


def check_address(table: Table, typed: str) -> str:
    address = read_address(typed)
    if address == table.hall.config.address or address in table.hall.directory.lists:
        raise Mistake(f"{address} is the bot or a list. Private letters go to this address, so it must be a person's.")
    return address


def seat(table: Table, address: str) -> Person:
    """The person at an address, who joins the table if they are new to it."""
    game = table.game
    if person := table.person_at(address):
        return person
    game.persons += 1
    person = game.people[game.persons] = Person(game.persons, [address])
    return person


def add(
    table: Table, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], player: str | None = None
) -> Character:
    game, name = table.game, check_name(name)
    if taken := among(name, game.cast.values()):
        raise Mistake(f"{taken.name} is in the cast already. Change a sheet with: set {taken.name} TRAIT NUMBER")
    ledger.open_sheet(table, name, table.rules.enrol(name, traits, aspects, game.sheets.get(SCENE, BLANK)))
    character = bring_in(table, Character(name, npc=player is None))
    if player:
        hand_over(table, character, seat(table, player))
    table.redraft(game.bench)
    return character


def bring_in(table: Table, character: Character) -> Character:
    game = table.game
    game.cast[character.name] = character
    game.unmet = [each for each in game.unmet if not among(character.name, [each])]
    return character


def hand_over(table: Table, character: Character, player: Person | None) -> None:
    """The new player inherits the sheet, and nothing that the old one kept secret."""
    former = table.player_of(character)
    if former == player:
        return
    character.player, character.standing = player.id if player else None, None
    if player:
        # What a storyteller has entered for an NPC is a secret too, until it is resolved.
        actions.withdraw_all(table, lambda each: each.character == character.name and (each.secret or not former))
    if player and player.welcomed:
        card = Card(text=(f"You now play {character.name}.",), copies=calendar.subject_lines(table, player))
        table.write(
            player, Kind.NOTICE, f"You now play {character.name}", card, pages.sheet_card(table, character.name)
        )
    if former:
        _part_with(table, former, character.name)
    table.redraft(table.game.bench)


def remove(table: Table, character: Character) -> None:
    actions.withdraw_all(table, lambda action: action.character == character.name)
    del table.game.cast[character.name]
    if character.hidden:
        table.game.unmet.append(character)
    held = table.records.held
    held.close(*(each for each in held.waiting(table.name) if each.matter.character == character.name))
    if player := table.player_of(character):
        _part_with(table, player, character.name)
    table.redraft()


def _part_with(table: Table, player: Person, name: str) -> None:
    held = table.records.held
    held.close(*(each for each in held.waiting(table.name, sender=str(player.id)) if each.matter.character == name))
    if not dismiss_if_idle(table, player):
        table.write(player, Kind.NOTICE, f"You no longer play {name}", Card(text=(f"You no longer play {name}.",)))


def dismiss_if_idle(table: Table, person: Person) -> bool:
    """Whoever has no part left goes, with all that is theirs. Their keys die with their id, which is never reused."""
    if person.storyteller or table.played_by(person):
        return False
    actions.withdraw_all(table, lambda action: action.author == person.id)
    table.records.held.close(*table.records.held.waiting(table.name, sender=str(person.id)))
    for address in person.addresses:
        cancel_letters(table, address, *Kind)
    del table.game.people[person.id]
    return True


def cancel_letters(table: Table, address: str, *kinds: Kind) -> None:
    table.records.slips.cancel(table.name, address, kinds)
    table.records.outbox.cancel(table.name, address, kinds)
