"""Bringing the config file to a running game. A value that changed is applied once, and no other is touched."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import msgspec

from engine import Mistake, apply
from engine.gametime import spell_duration, write_stamp
from engine.names import find, fold
from engine.sheets import ASPECTS, TRAITS, Change, Effect, fill
from mailbot import config
from mailbot.letters.views import Card, Kind
from mailbot.store.game import Character, Game, Person
from mailbot.table import cast, ledger, publishing, welcome
from mailbot.table.table import Hall, Table


class Filed(msgspec.Struct):
    """A chronicle's part of the file, as it was last applied."""

    rules: str
    start: datetime
    turn: timedelta | None
    deadline: timedelta
    storytellers: tuple[str, ...] = ()
    characters: tuple[config.Character, ...] = ()
    # What is read from the file as it is needed, and so is only reported.
    others: dict[str, str] = {}


def apply_config(hall: Hall) -> None:
    applied = hall.records.games.filed()
    for name, chronicle in hall.directory.chronicles.items():
        new = _filed(chronicle)
        text = msgspec.json.encode(new).decode()
        if text == applied.get(name):
            continue
        if name in applied:
            old = msgspec.json.decode(applied[name], type=Filed)
        else:
            old = Filed(new.rules, new.start, new.turn, new.deadline, others=new.others)
            hall.records.games.found(name, Game(new.rules, new.start, new.turn, new.deadline))
        table = hall.table(name)
        changes = [*_settings(table, old, new), *_storytellers(table, old, new), *_characters(table, old, new)]
        for person in list(table.game.people.values()):
            cast.dismiss_if_idle(table, person)
        welcome.greet_newcomers(table)
        if name in applied and changes:
            table.tell_storytellers(
                "The config has changed", Card(text=("The owner has changed the config:",), lines=tuple(changes))
            )
            table.redraft()
        hall.records.games.file(name, text)


def _filed(chronicle: config.Chronicle) -> Filed:
    others = {
        "list": chronicle.list,
        "settle": spell_duration(chronicle.settle),
        "verify_posts": str(chronicle.verify_posts).lower(),
        "house": ", ".join(f"{key} = {value}" for key, value in sorted(chronicle.house.items())) or "the defaults",
    }
    return Filed(
        chronicle.rules,
        chronicle.start,
        chronicle.turn,
        chronicle.deadline,
        chronicle.storytellers,
        chronicle.characters,
        others,
    )


def _settings(table: Table, old: Filed, new: Filed) -> Iterator[str]:
    game = table.game
    if new.rules != game.rules:
        raise Mistake(
            f'chronicle "{table.title}": rules: Its sheets were made for "{game.rules}". '
            "Put that back, or begin a new chronicle under another title."
        )
    if new.start != old.start:
        if table.records.pages.turn_before(table.name, datetime.max) or table.records.actions.furthest(table.name):
            yield f"start has changed, but play has begun. To move the clock, write: next {write_stamp(new.start)}"
        else:
            publishing.move_clock(table, new.start)
            yield f"The clock starts at {write_stamp(new.start)}."
    if new.turn != old.turn:
        game.turn = new.turn
        yield f"A turn is now {spell_duration(new.turn) if new.turn else 'free'}."
    if new.deadline != old.deadline:
        game.deadline = new.deadline
        yield f"The deadline is now {spell_duration(new.deadline)}."
    yield from (f"{key} is now {value}." for key, value in new.others.items() if value != old.others.get(key))


def _storytellers(table: Table, old: Filed, new: Filed) -> Iterator[str]:
    for address in new.storytellers:
        if address not in old.storytellers:
            cast.seat(table, address).storyteller = True
            yield f"{address} is now a storyteller."
    for address in old.storytellers:
        person = table.person_at(address)
        if address not in new.storytellers and person:
            if set(person.addresses) & set(new.storytellers):
                person.addresses.remove(address)
            else:
                person.storyteller = False
            cast.cancel_letters(table, address, Kind.DRAFT, Kind.NOTICE, Kind.ANSWER, Kind.RECEIPT, Kind.CONFIRM)
            yield f"{address} is no longer a storyteller."


def _characters(table: Table, old: Filed, new: Filed) -> Iterator[str]:
    before = {fold(character.name): character for character in old.characters}
    for filed in new.characters:
        was = before.pop(fold(filed.name), None)
        character = _in_cast(table, filed)
        if not was and not character:
            character = _enrol(table, filed)
            yield f"{filed.name} joins the cast."
        if character:
            yield from _amend(table, character, was or config.Character(name=filed.name), filed)
        elif was != filed:
            yield f"{filed.name} has changed in the file, but was removed from the cast in play, and stays out."
    for gone in before.values():
        if character := _in_cast(table, gone):
            cast.remove(table, character)
            yield f"{gone.name} leaves the cast."


def _in_cast(table: Table, filed: config.Character) -> Character | None:
    return table.game.cast.get(find(filed.name, table.game.cast) or "")


def _enrol(table: Table, filed: config.Character) -> Character:
    """A character who is put back in the file returns with the points and wounds that it left with."""
    if filed.name not in table.game.sheets:
        ledger.open_sheet(table, filed.name, table.rules.enrol(filed.name, filed.traits, filed.aspects))
    return cast.bring_in(table, Character(filed.name, npc=True))


def _amend(table: Table, character: Character, old: config.Character, new: config.Character) -> Iterator[str]:
    name = character.name
    if effects := _rating_changes(table, name, old, new):
        ledger.enter(table, "config", effects)
        yield from (f"{name}: {each.name} is now {each.amount}." for each in effects)
    if new.aliases != old.aliases:
        character.aliases = new.aliases
        yield f"{name}'s aliases are now: {', '.join(new.aliases) or 'none'}."
    if new.hidden != old.hidden:
        character.hidden = new.hidden
        yield f"{name} is now {'hidden' if new.hidden else 'shown'}."
    if new.players != old.players:
        character.npc = not new.players
        cast.hand_over(table, character, _player(table, old.players, new.players))
        yield f"{name} is now played by {', '.join(new.players) or 'the storytellers'}."


def _rating_changes(table: Table, name: str, old: config.Character, new: config.Character) -> list[Effect]:
    was, now = (apply({}, table.rules.enrol(name, each.traits, each.aspects))[name] for each in (old, new))
    sheet, effects = table.game.sheets[name], []
    for section in (TRAITS, ASPECTS):
        changed = {
            key: n for key, n in now[section].items() if n not in (was[section].get(key), sheet[section].get(key))
        }
        effects += fill(name, section, changed)
        effects += [Effect(Change.DROP, name, section, key) for key in was[section] if key not in now[section]]
    return effects


def _player(table: Table, old: tuple[str, ...], new: tuple[str, ...]) -> Person | None:
    """A list of addresses that shares one with a person at the table is that person."""
    if not new:
        return None
    person = next(filter(None, map(table.person_at, new)), None) or cast.seat(table, new[0])
    own = [address for address in new if table.person_at(address) in (None, person)]
    dropped = set(old) - set(new) - set(table.settings.storytellers)
    dropped -= {address for character in table.settings.characters for address in character.players}
    for address in dropped.intersection(person.addresses):
        cast.cancel_letters(table, address, *Kind)
    person.addresses = list(dict.fromkeys([*own, *(each for each in person.addresses if each not in dropped)]))
    return person
