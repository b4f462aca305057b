"""Finding a character by a typed name, without betraying one that is hidden."""

import re
from collections.abc import Iterable

from engine import Figure, Mistake
from engine.names import fold, listed, nearest
from mailbot.store.game import Character, Person
from mailbot.table.table import Table

SOMEONE = "someone"


def among(typed: str, characters: Iterable[Character]) -> Character | None:
    wanted = fold(typed)
    for character in characters:
        if fold(character.name) == wanted or wanted in map(fold, character.aliases):
            return character
    return None


def nearest_among(typed: str, characters: Iterable[Character]) -> Character | None:
    names = {name: character for character in characters for name in (character.name, *character.aliases)}
    return names.get(nearest(typed, names) or "")


def character_for(table: Table, person: Person, typed: str | None) -> Character:
    """A character that this person may act for. To a player, anyone else's reads exactly as an unknown name."""
    own = table.controlled_by(person)
    if typed is None:
        return only_character(table, person)
    if character := among(typed, own):
        return character
    raise Mistake(not_theirs(person, typed, nearest_among(typed, own)))


def not_theirs(person: Person, typed: str, meant: Character | None) -> str:
    whose = "in the cast" if person.storyteller else "one of your characters"
    return f'"{typed}" is not {whose}.' + (f" Did you mean {meant.name}?" if meant else "")


def main_characters(played: list[Character]) -> list[Character]:
    """Those that a player may mean when they name none: their NPCs only if they have no others."""
    return [character for character in played if not character.npc] or played


def only_character(table: Table, person: Person) -> Character:
    own = main_characters(table.played_by(person))
    if len(own) != 1:
        raise Mistake(
            f"Say which character: {listed((each.name for each in own), 'or')}." if own else "Name a character."
        )
    return own[0]


def hidden_from(table: Table, reader: int | None) -> list[Character]:
    cast = [*table.game.cast.values(), *table.game.unmet]
    return [each for each in cast if each.hidden and (reader is None or each.player != reader)]


def hidden_names_in(table: Table, text: str) -> list[str]:
    hidden = hidden_from(table, None)
    return list(dict.fromkeys(mentions(hidden).findall(text))) if hidden else []


def mentions(characters: Iterable[Character | Figure]) -> re.Pattern[str]:
    names = sorted((name for each in characters for name in (each.name, *each.aliases)), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)", re.IGNORECASE)


def masked(table: Table, reader: int | None, text: str) -> str:
    """A storyteller's words as a player may read them. Never mask a player's own: that would confirm a guess."""
    hidden = hidden_from(table, reader)
    return mentions(hidden).sub(SOMEONE, text) if hidden else text
