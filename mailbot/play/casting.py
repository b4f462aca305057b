"""People and characters joining, changing hands and leaving."""

from collections.abc import Callable
from datetime import datetime

from engine import Effect, Sheet, check_name
from engine.names import fold
from engine.sheets import BLANK
from mailbot.play import drafting, posting, requests, visibility
from mailbot.play.actions import Request
from mailbot.play.cast import Character, Person, Role, among
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import (
    ActionEntered,
    CharacterGiven,
    Drafted,
    Dropped,
    Notice,
    PersonLeft,
    SheetChanged,
    Welcomed,
)
from mailbot.play.phrases import Refusal, say
from mailbot.play.scene import Scene
from mailbot.play.slots import Lineup


def add(chronicle: Chronicle, scene: Scene, name: str, write: Callable[[str, Sheet], list[Effect]]) -> Character:
    """As an NPC, until it is handed over. `write` makes its sheet, given its name and the scene's."""
    cast, name = chronicle.cast, check_unused(chronicle, name)
    character = Character(cast.unused_id(name), name, scene.id, npc=True)
    sheet = write(name, chronicle.sheets.get(scene.surroundings, BLANK))
    chronicle.ledger.open_sheet(f"{name} joins", Lineup([character], scene.surroundings).for_ledger(sheet))
    return cast.characters.setdefault(character.id, character)


def check_unused(chronicle: Chronicle, name: str, but: Character | None = None) -> str:
    if (taken := among(name := check_name(name), chronicle.cast.troupe)) and taken is not but:
        raise Refusal("name_is_taken", name=taken.name)
    return name


def rename(chronicle: Chronicle, character: Character, name: str, by: Person | None = None) -> str:
    """Returns the old name, which stays as an alias."""
    old, character.name = character.name, check_unused(chronicle, name, but=character)
    character.aliases = tuple(each for each in dict.fromkeys([*character.aliases, old]) if each != character.name)
    if (player := chronicle.cast.player_of(character)) and player != by:
        chronicle.emit(Notice((player,), say("renamed_subject"), say("renamed", old=old, name=character.name)))
    return old


def change_sheet(chronicle: Chronicle, character: Character, effects: list[Effect], by: Person) -> Sheet:
    """At once, and outside any turn. Its player hears of it. Returns the sheet as it was."""
    before = chronicle.sheets[character.id]
    chronicle.ledger.enter("set", Lineup([character], chronicle.scene_of(character).surroundings).for_ledger(effects))
    if (player := chronicle.cast.player_of(character)) and player.welcomed and player.id != by.id:
        chronicle.emit(SheetChanged((player,), character, before, chronicle.sheets[character.id]))
    return before


def bring_back(chronicle: Chronicle, scene: Scene, name: str) -> Character | None:
    """The last to have left under this name returns as an NPC, with its points and wounds."""
    cast = chronicle.cast
    gone = next((each for each in reversed(cast.departed.values()) if each.name == name), None)
    if gone is None:
        return None
    del cast.departed[gone.id]
    return cast.characters.setdefault(gone.id, Character(gone.id, name, scene.id, npc=True))


def hand_over(chronicle: Chronicle, character: Character, player: Person | None) -> None:
    """The new player inherits the sheet, and nothing that the old one kept secret."""
    former = chronicle.cast.player_of(character)
    if former == player:
        return
    character.player, character.standing = player.id if player else None, None
    if player:
        # What a storyteller has entered for an NPC is a secret too, until it is resolved.
        posting.withdraw_all(
            chronicle, lambda x: x.character == character.id and (x.secret or (x.by_storyteller and not former))
        )
        player.role = Role.PLAYING
    if player and player.welcomed:
        chronicle.emit(CharacterGiven((player,), character))
    if former:
        _part_with(chronicle, former, character)


def set_hidden(chronicle: Chronicle, character: Character, hidden: bool) -> None:
    if hidden and not character.hidden:
        character.hidden_after = chronicle.archive.actions.last_id()
    elif character.hidden and not hidden:
        _read_again(chronicle, character)
    character.hidden = hidden


def _read_again(chronicle: Chronicle, shown: Character) -> None:
    """Whoever had aimed at it was told that there is nobody of that name, and now gets a true receipt."""
    scene = chronicle.scene_of(shown)
    for action in chronicle.actions_in(scene, scene.clock, datetime.max):
        orders = fold(" ".join(line.body for line in chronicle.rules.grammar.split(action.text).lines))
        if visibility.unseen_by_author(action, [shown]) and any(fold(name) in orders for name in shown.names):
            chronicle.emit(ActionEntered(chronicle.cast.if_here(action.author), action))


def remove(chronicle: Chronicle, character: Character) -> None:
    posting.withdraw_all(chronicle, lambda action: action.character == character.id)
    chronicle.cast.departed[character.id] = chronicle.cast.characters.pop(character.id)
    _drop_requests(chronicle, character)
    if player := chronicle.cast.player_of(character):
        _part_with(chronicle, player, character)


def _part_with(chronicle: Chronicle, player: Person, character: Character) -> None:
    _drop_requests(chronicle, character)
    if not dismiss_if_idle(chronicle, player):
        name = character.name
        chronicle.emit(Notice((player,), say("taken_subject", name=name), say("taken", name=name)))


def _drop_requests(chronicle: Chronicle, character: Character) -> None:
    get = chronicle.archive.actions.get
    _report(
        chronicle,
        requests.close(chronicle, lambda each: bool(each.action and get(each.action).character == character.id)),
    )


def _report(chronicle: Chronicle, closed: list[Request]) -> None:
    chronicle.emit(*(Dropped(say("dropped_request", number=request.number)) for request in closed))


def dismiss_if_idle(chronicle: Chronicle, person: Person) -> bool:
    """Whoever has no part left goes, and their keys die with their id. What they have posted is still played."""
    if person.storyteller or person.role in (Role.GUEST, Role.READER) or chronicle.cast.played_by(person):
        return False
    _report(chronicle, requests.close(chronicle, lambda request: request.asker == person.id))
    del chronicle.cast.people[person.id]
    chronicle.emit(PersonLeft(person))
    return True


def welcome_newcomers(chronicle: Chronicle) -> None:
    for person in chronicle.cast.people.values():
        if not person.welcomed and person.role in (Role.PLAYING, Role.READER):
            person.welcomed = True
            chronicle.emit(Welcomed((person,)))
            for turn in chronicle.turns() if person.storyteller else ():
                if proposal := drafting.shown(chronicle, turn):
                    chronicle.emit(Drafted((person,), proposal, again=True))
