"""Bringing the config file to a running game. A value that changed is applied once, and no other is touched."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import msgspec

from engine import Mistake, Sheet, apply
from engine.gametime import spell_duration
from engine.names import find, fold
from engine.sheets import ASPECTS, TRAITS, Change, Effect, fill
from mailbot import config
from mailbot.games import Directory, Game, Games
from mailbot.letters import notices
from mailbot.letters.views import Kind
from mailbot.letters.wording import word
from mailbot.play import casting, parting, staging
from mailbot.play.cast import Character, Person, Role, among
from mailbot.play.chronicle import Chronicle, Present
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.service.renaming import ask_if_renamed, follow_titles
from mailbot.store.records import Records
from mailbot.store.shapes import Configured, ConfiguredCharacter


def apply_config(settings: config.Config, records: Records, now: float) -> Directory:
    follow_titles(settings, records.chronicles)
    founded, ids = set(), records.chronicles.ids()
    # A database from before this was recorded has had its first run.
    records.installation.found(born=0 if ids else now)
    records.pages.index_older()
    for each in settings.chronicles:
        if fold(each.title) not in ids:
            bare = Configured(each.rules, each.start, each.turn, each.deadline, others=_configured(each).others)
            present = Present.at_start(each.rules, each.start, each.turn, each.deadline)
            founded.add(records.chronicles.found(fold(each.title), bare, present))
    applied, directory = records.chronicles.configs(), Directory(settings, records)
    for game in Games(directory, records, now):
        if (new := _configured(game.settings)) != (old := applied[game.id]):
            try:
                changes = [*_settings(game, old, new), *_storytellers(game, old, new), *_characters(game, old, new)]
            except Refusal as refusal:
                raise Mistake(f'chronicle "{new.title}": {word(refusal)}') from None
            for person in list(game.chronicle.cast.people.values()):
                casting.dismiss_if_idle(game.chronicle, person)
            casting.welcome_newcomers(game.chronicle)
            game.write_letters()
            if changes and game.id not in founded:
                game.tell_storytellers(notices.config_changed(changes))
            records.chronicles.configure(game.id, new)
    return directory


def _configured(settings: config.Chronicle) -> Configured:
    others = {
        "list": settings.list,
        "settle": spell_duration(settings.settle),
        "verify_posts": str(settings.verify_posts).lower(),
        "house": ", ".join(f"{key} = {value}" for key, value in sorted(settings.house.items())) or "the defaults",
    }
    return msgspec.structs.replace(msgspec.convert(settings, Configured, from_attributes=True), others=others)


def _settings(game: Game, old: Configured, new: Configured) -> Iterator[Phrase]:
    chronicle, scene = game.chronicle, game.chronicle.first_scene
    if new.rules != chronicle.present.rules:
        raise Mistake(
            f'chronicle "{game.settings.title}": rules: Its sheets were made for "{chronicle.present.rules}". '
            "Put that back, or begin a new chronicle under another title."
        )
    if old.title and fold(new.title) != fold(old.title):
        yield say("retitled", old=old.title, title=new.title)
    if new.start != old.start:
        if scene.earliest or chronicle.archive.actions.furthest(chronicle.id):
            yield say("start_too_late", start=chronicle.stamp_to_copy(new.start))
        else:
            staging.move_clock(chronicle, scene, new.start)
            yield say("clock_starts", start=new.start)
    if new.turn != old.turn:
        for each in chronicle.scenes.values():
            parting.change_pace(chronicle, each, new.turn)
        yield say("turns_last", length=new.turn) if new.turn else say("turns_are_free")
    if new.deadline != old.deadline:
        for each in chronicle.scenes.values():
            each.set_deadline(new.deadline)
        yield say("deadline_set", span=new.deadline)
    yield from (
        say("setting_is", key=key, value=value) for key, value in new.others.items() if value != old.others.get(key)
    )


def _storytellers(game: Game, old: Configured, new: Configured) -> Iterator[Phrase]:
    cast = game.chronicle.cast
    for address in new.storytellers:
        if address not in old.storytellers:
            newcomer = cast.seat(address)
            newcomer.storyteller, newcomer.role = True, Role.PLAYING
            yield say("now_storyteller", address=address)
    for address in old.storytellers:
        person = cast.person_at(address)
        if address not in new.storytellers and person:
            if set(person.addresses) & set(new.storytellers):
                person.addresses.remove(address)
            else:
                person.storyteller = False
            game.cancel_letters(address, Kind.DRAFT, Kind.NOTICE, Kind.ANSWER, Kind.RECEIPT, Kind.CONFIRM)
            yield say("no_longer_storyteller", address=address)


def _characters(game: Game, old: Configured, new: Configured) -> Iterator[Phrase]:
    chronicle = game.chronicle
    matches, leaving = _match(game, old)
    for now, (was, character) in zip(new.characters, matches, strict=True):
        if not was and not character:
            scene = chronicle.first_scene
            character = casting.bring_back(chronicle, scene, now.name)
            character = character or casting.add(chronicle, scene, now.name, partial(_enrol, chronicle, now))
            formerly = next(each.formerly for each in game.settings.characters if each.name == now.name)
            character.aliases = tuple(dict.fromkeys([*character.aliases, *formerly]))
            yield say("joins_the_cast", name=now.name)
        if character and fold(now.name) not in (fold(character.name), was and fold(was.name)):
            yield say("renamed", old=casting.rename(chronicle, character, now.name), name=character.name)
        if character:
            yield from _amend(game, character, was or ConfiguredCharacter(now.name), now)
        elif was != now:
            yield say("stays_out", name=now.name)
    for gone, character in leaving:
        casting.remove(chronicle, character)
        yield say("removed", name=gone.name)


class _Match(NamedTuple):
    """What a character of the file was in the file before, and who it is in the game."""

    was: ConfiguredCharacter | None
    character: Character | None


def _match(game: Game, old: Configured) -> tuple[list[_Match], list[tuple[ConfiguredCharacter, Character]]]:
    """One for each character of the file, and then those that have left it."""
    chronicle, entries = game.chronicle, game.settings.characters
    before = {fold(was.name): _Match(was, _in_cast(chronicle, was.name)) for was in old.characters}
    matches = {now.name: before.pop(fold(now.name)) for now in entries if fold(now.name) in before}
    for now in (each for each in entries if each.name not in matches):
        # Any of these may have been given by mail.
        known = [*(_in_cast(chronicle, name) for name in now.formerly), _called(chronicle, now.name)]
        taken = [each.character for each in matches.values()]
        character = next((each for each in known if each and each not in taken), None)
        former = [key for key, each in before.items() if character and each.character is character]
        former += [key for key in map(fold, now.formerly) if key in before]
        matches[now.name] = _Match(before.pop(former[0]).was if former else None, character)
    leaving = [(was, character) for was, character in before.values() if was and character]
    departed = [each.name for each in chronicle.cast.departed.values()]
    for now in entries:
        if not any(matches[now.name]) and now.name not in departed:
            ask_if_renamed(game.settings.title, now, [was for was, _ in leaving])
    return [matches[now.name] for now in entries], leaving


def _enrol(chronicle: Chronicle, configured: ConfiguredCharacter, name: str, scene: Sheet) -> list[Effect]:
    return chronicle.rules.enrol(name, configured.traits, configured.aspects, scene)


def _called(chronicle: Chronicle, name: str) -> Character | None:
    """By its name, or by the one that it joined under and has been renamed from."""
    cast = chronicle.cast.characters.values()
    characters = {each.id.partition("/")[0]: each for each in cast} | {each.name: each for each in cast}
    return characters.get(find(name, characters) or "")


def _in_cast(chronicle: Chronicle, name: str) -> Character | None:
    """A name that it has had since it joined is among its aliases."""
    departed = find(name, (each.name for each in chronicle.cast.departed.values()))
    return _called(chronicle, name) or (None if departed else among(name, chronicle.cast.characters.values()))


def _amend(game: Game, character: Character, old: ConfiguredCharacter, new: ConfiguredCharacter) -> Iterator[Phrase]:
    chronicle, name = game.chronicle, character.name
    if effects := _rating_changes(chronicle, character, old, new):
        chronicle.ledger.enter("config", effects)
        yield from (say("rating_is_now", name=name, what=each.name, number=each.amount) for each in effects)
    if new.aliases != old.aliases:
        character.aliases = tuple(
            dict.fromkeys([*new.aliases, *(x for x in character.aliases if x not in old.aliases)])
        )
        yield say("aliases_are", name=name, aliases=new.aliases) if new.aliases else say("no_aliases", name=name)
    if new.hidden != old.hidden:
        casting.set_hidden(chronicle, character, new.hidden)
        yield say("hidden", name=name) if new.hidden else say("shown", name=name)
    if new.players != old.players:
        character.npc = not new.players
        casting.hand_over(chronicle, character, _player(game, old.players, new.players))
        yield say("given", name=name, address=new.players) if new.players else say("taken_over", name=name)


def _rating_changes(
    chronicle: Chronicle, character: Character, old: ConfiguredCharacter, new: ConfiguredCharacter
) -> list[Effect]:
    id, effects = character.id, []
    was, now = (apply({}, chronicle.rules.enrol(id, each.traits, each.aspects))[id] for each in (old, new))
    for section in (TRAITS, ASPECTS):
        sheet = chronicle.sheets[id][section]
        changed = {key: n for key, n in now[section].items() if n not in (was[section].get(key), sheet.get(key))}
        effects += fill(id, section, changed)
        effects += [Effect(Change.DROP, id, section, key) for key in was[section] if key not in now[section]]
    return effects


def _player(game: Game, old: tuple[str, ...], new: tuple[str, ...]) -> Person | None:
    """A list of addresses that shares one with a person at the table is that person."""
    if not new:
        return None
    cast = game.chronicle.cast
    person = next(filter(None, map(cast.person_at, new)), None) or cast.seat(new[0])
    own = [address for address in new if cast.person_at(address) in (None, person)]
    dropped = set(old) - set(new) - set(game.settings.storytellers)
    dropped -= {address for character in game.settings.characters for address in character.players}
    for address in dropped.intersection(person.addresses):
        game.cancel_letters(address, *Kind)
    person.addresses = list(dict.fromkeys([*own, *(each for each in person.addresses if each not in dropped)]))
    return person
