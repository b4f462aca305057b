"""The people of a chronicle and its characters, and finding them by address or by a typed name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import ClassVar, NewType

from msgspec import Struct

from engine.names import fold, listed, nearest, with_words
from mailbot.play.phrases import Phrase, Refusal, say

# It never changes and is never reused. It is the name that the character joined under, numbered if that was taken.
CharacterId = NewType("CharacterId", str)


class Role(StrEnum):
    # A storyteller, or a player for as long as they have a character.
    PLAYING = ""
    # Invited, and sent nothing more until they ask for it.
    GUEST = "guest"
    READER = "reader"
    # They go once the mail in hand has run.
    LEAVING = "leaving"


class Person(Struct):
    id: int
    # The first receives the letters.
    addresses: list[str]
    storyteller: bool = False
    away_until: float = 0
    welcomed: bool = False
    # How many of their mails have changed something. A mail that is kept for mending lapses when this rises.
    changes: int = 0
    # Their keys are derived from this, so raising it cancels them all.
    generation: int = 0
    # Lines that end their mails, and are no part of what they say.
    signature: tuple[str, ...] = ()
    # The id of the last page of the story when they last posted.
    posted_after: int = 0
    # They want no letter that says only that all is well.
    quiet: bool = False
    role: Role = Role.PLAYING
    # When each deadline that they have missed in a row began to run.
    missed: tuple[float, ...] = ()
    # When letters to them have bounced, since they last wrote. After a few, the list's mail stops.
    bounced: tuple[float, ...] = ()
    suspended: bool = False

    @property
    def address(self) -> str:
        return self.addresses[0]


class Character(Struct):
    id: CharacterId
    name: str
    # The scene that its actions go to, and whether it takes part in that scene or is offstage.
    scene: int
    present: bool = True
    aliases: tuple[str, ...] = ()
    # Who may post for it besides the storytellers. An NPC has a player only if that player brought it in.
    player: int | None = None
    npc: bool = False
    hidden: bool = False
    # The last action to have come before it was hidden. Those may still aim at it.
    hidden_after: int = 0
    # The id of its standing order.
    standing: int | None = None

    # Another whenever any character is changed, so that no code has to remember to renew a `Troupe`.
    edition: ClassVar[object] = None

    def __setattr__(self, field: str, value: object) -> None:
        super().__setattr__(field, value)
        Character.edition = object()

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class Troupe(list[Character]):
    """Some characters as they are just now, with indexes. It is never changed, so it can be the key of a cache."""

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)

    @classmethod
    def of(cls, characters: Iterable[Character]) -> "Troupe":
        return characters if isinstance(characters, Troupe) else cls(characters)

    @cached_property
    def by_name(self) -> dict[str, Character]:
        """Folded, aliases too. Of two namesakes it has the first."""
        return {fold(name): each for each in reversed(self) for name in (each.name, *each.aliases)}

    @cached_property
    def by_scene(self) -> dict[int, "Troupe"]:
        return self._by(lambda each: each.scene)

    @cached_property
    def by_player(self) -> dict[int, "Troupe"]:
        return self._by(lambda each: each.player or 0)

    def _by(self, key: Callable[[Character], int]) -> dict[int, "Troupe"]:
        groups = defaultdict[int, Troupe](Troupe)
        for each in self:
            groups[key(each)].append(each)
        return groups


class Cast(Struct, dict=True):
    people: dict[int, Person] = {}
    characters: dict[CharacterId, Character] = {}
    # Those who were removed. The story still names them, and a hidden one's name stays secret.
    departed: dict[CharacterId, Character] = {}
    last_person: int = 0
    # When the last day's invitations were sent.
    invitations: tuple[float, ...] = ()

    def __getitem__(self, id: CharacterId) -> Character:
        return self.characters.get(id) or self.departed[id]

    @property
    def troupe(self) -> Troupe:
        """It is kept until a character changes, leaves or joins. Whoever joins is the last."""
        now = Character.edition, len(self.characters), id(next(reversed(self.characters.values()), None))
        if (kept := vars(self)).get("as_of") != now:
            kept.update(as_of=now, called=Troupe(self.characters.values()))
        troupe: Troupe = kept["called"]
        return troupe

    def person_at(self, address: str | None) -> Person | None:
        return next((person for person in self.people.values() if address in person.addresses), None)

    def player_of(self, character: Character) -> Person | None:
        return self.people.get(character.player or 0)

    def storytellers(self) -> tuple[Person, ...]:
        return tuple(person for person in self.people.values() if person.storyteller)

    def if_here(self, id: int) -> tuple[Person, ...]:
        """An action may outstay its author."""
        return (self.people[id],) if id in self.people else ()

    def members(self) -> list[Person]:
        """Those who get the list's mail."""
        return [
            each for each in self.people.values() if each.role in (Role.PLAYING, Role.READER) and not each.suspended
        ]

    def played_by(self, person: Person) -> list[Character]:
        return list(self.troupe.by_player[person.id])

    def controlled_by(self, person: Person) -> list[Character]:
        return self.troupe if person.storyteller else self.played_by(person)

    def in_scene(self, scene: int) -> Troupe:
        return self.troupe.by_scene[scene]

    def main_characters(self, person: Person) -> list[Character]:
        """Those that a player may mean when they name none: their NPCs only if they have no others."""
        played = self.played_by(person)
        return [character for character in played if not character.npc] or played

    def only_character(self, person: Person) -> Character:
        own = self.main_characters(person)
        if len(own) > 1:
            raise Refusal("which_character", names=listed((each.name for each in own), "or"))
        if not own:
            raise Refusal("name_a_character")
        return own[0]

    def title_of(self, person: Person) -> Phrase | str:
        """What other people are told to call them."""
        own = [character.name for character in self.played_by(person) if not character.npc]
        return person.address if person.storyteller or not own else say("player_of", name=own[0])

    def seat(self, address: str) -> Person:
        """The person at an address, who joins the chronicle if they are new to it."""
        if person := self.person_at(address):
            return person
        self.last_person += 1
        return self.people.setdefault(self.last_person, Person(self.last_person, [address]))

    def unused_id(self, name: str) -> CharacterId:
        # No name has a slash in it.
        ids = (CharacterId(f"{name}/{number}" if number > 1 else name) for number in count(1))
        return next(id for id in ids if id not in self.characters and id not in self.departed)


def among(typed: str, characters: Iterable[Character]) -> Character | None:
    return Troupe.of(characters).by_name.get(fold(typed))


def with_word(typed: str, characters: Iterable[Character]) -> list[Character]:
    """The one of that name, or else all who have those words in theirs."""
    characters = Troupe.of(characters)
    if exact := among(typed, characters):
        return [exact]
    names = set(with_words(typed, (name for each in characters for name in each.names)))
    return [each for each in characters if not names.isdisjoint(each.names)] if names else []


def meant(typed: str, characters: Iterable[Character]) -> Character | None:
    """One word of a name is enough, if it is nobody else's."""
    found = with_word(typed, characters)
    return found[0] if len(found) == 1 else None


def is_named_in(text: str, character: Character) -> bool:
    return any(mentions(text, name) for name in character.names)


def mentions(text: str, name: str) -> bool:
    """As whole words, whatever their case or accents."""
    said, wanted = (" ".join(map(fold, re.findall(r"[^\W_]+", each))) for each in (text, name))
    return bool(wanted) and f" {wanted} " in f" {said} "


def nearest_among(typed: str, characters: Iterable[Character]) -> Character | None:
    names = {name: character for character in characters for name in character.names}
    words = {word: each for name, each in names.items() for word in name.split() if len(word) > 3}
    return names.get(nearest(typed, names) or "") or words.get(nearest(typed, words, cutoff=0.8) or "")


def named(typed: str, own: list[Character], person: Person) -> Character:
    """One of a person's own. To a player, anyone else's character reads exactly as an unknown name."""
    if len(found := with_word(typed, own)) > 1:
        raise Refusal("which_character", names=listed((each.name for each in found[:12]), "or"))
    if found:
        return found[0]
    raise not_theirs(typed, nearest_among(typed, own), person)


def not_theirs(typed: str, nearly: Character | None, person: Person) -> Refusal:
    guess = nearly and say("did_you_mean", name=nearly.name)
    if person.storyteller:
        return Refusal("not_in_cast", typed=typed, guess=guess)
    return Refusal("not_your_character", typed=typed, guess=guess)
