"""The hall, which is every chronicle during one transaction, and a table, which is one of them."""

import logging
from collections.abc import Iterable
from functools import cached_property

from engine import Mistake, RuleSet, rule_set
from engine.names import fold, suggest
from mailbot.config import Chronicle, Config
from mailbot.letters.views import Button, Card, Kind, Letter
from mailbot.store.game import Bench, Character, Game, Person
from mailbot.store.records import Records
from mailbot.store.rows import About, Outgoing, Slip

log = logging.getLogger(__name__)

NOTHING = About()


class Directory:
    """The config's chronicles, by the name that each is stored under and by list."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.chronicles = {fold(chronicle.title): chronicle for chronicle in config.chronicles}
        self.lists: dict[str, list[str]] = {}
        for name, chronicle in self.chronicles.items():
            self.lists.setdefault(chronicle.list, []).append(name)

    def tagged(self, tags: Iterable[str]) -> str | None:
        return next((name for name in map(fold, tags) if name in self.chronicles), None)


class Hall:
    def __init__(self, directory: Directory, records: Records, now: float) -> None:
        self.directory, self.config, self.records, self.now = directory, directory.config, records, now
        self._tables: dict[str, Table] = {}

    def table(self, name: str) -> "Table":
        if name not in self._tables:
            self._tables[name] = Table(self, name)
        return self._tables[name]

    def named(self, title: str) -> "Table":
        if fold(title) not in self.directory.chronicles:
            titles = [chronicle.title for chronicle in self.config.chronicles]
            raise Mistake(f'There is no chronicle "{title}" in the config.{suggest(title, titles)}')
        return self.table(fold(title))

    def begun(self) -> list["Table"]:
        """The config's chronicles, less any that the bot has not run with yet."""
        filed = self.records.games.filed()
        return [self.table(name) for name in self.directory.chronicles if name in filed]

    def tables_of(self, address: str) -> list["Table"]:
        """A chronicle that has left the config keeps its data, and is not played."""
        return [self.table(name) for name in self.records.games.seats_of(address) if name in self.directory.chronicles]

    def write(self, recipient: str, kind: Kind, subject: str, *text: str) -> None:
        """A letter that belongs to no chronicle."""
        self.records.slips.add(Slip(0, "", None, recipient, kind, Letter(kind, subject, (Card(text=text),)), NOTHING))

    def tell_owner(self, subject: str, *text: str) -> None:
        """Owners often play, so this must hold no subject or text of private mail."""
        self.write(self.config.owner, Kind.NOTICE, subject, *text)

    def tell_owner_of_letter(self, letter: Outgoing, subject: str, *text: str) -> None:
        """Trouble with the owner's own letters is only logged: a notice of it would meet the same, for ever."""
        log.warning("%s", text[0])
        if letter.chronicle or letter.recipient != self.config.owner:
            self.tell_owner(subject, *text)


class Table:
    def __init__(self, hall: Hall, name: str) -> None:
        self.hall, self.name, self.records, self.now = hall, name, hall.records, hall.now
        self.settings: Chronicle = hall.directory.chronicles[name]
        self.title = self.settings.title

    @cached_property
    def rules(self) -> RuleSet:
        return rule_set(self.settings.rules, self.settings.house)

    @property
    def game(self) -> Game:
        game = self.records.games.open(self.name)
        if game is None:
            raise Mistake(f"{self.title} has not begun yet. Run `mailbot run --once` first.")
        return game

    # People and characters

    def person_at(self, address: str | None) -> Person | None:
        return next((person for person in self.game.people.values() if address in person.addresses), None)

    def player_of(self, character: Character) -> Person | None:
        return self.game.people.get(character.player or 0)

    def storytellers(self) -> list[Person]:
        return [person for person in self.game.people.values() if person.storyteller]

    def played_by(self, person: Person) -> list[Character]:
        return [character for character in self.game.cast.values() if character.player == person.id]

    def controlled_by(self, person: Person) -> list[Character]:
        return list(self.game.cast.values()) if person.storyteller else self.played_by(person)

    def name_of(self, person: Person) -> str:
        """What other people are told to call them."""
        own = [character.name for character in self.played_by(person) if not character.npc]
        return person.address if person.storyteller or not own else f"{own[0]}'s player"

    # Letters

    def write(
        self,
        person: Person,
        kind: Kind,
        subject: str,
        *cards: Card,
        about: About = NOTHING,
        buttons: Iterable[Button] = (),
        topic: str = "",
    ) -> None:
        self.send(person, Letter(kind, subject, cards, tuple(buttons)), about, topic)

    def send(self, person: Person, letter: Letter, about: About, topic: str = "") -> None:
        self.records.slips.add(Slip(0, self.name, person.id, person.address, letter.kind, letter, about, topic))

    def tell_storytellers(
        self, subject: str, *cards: Card, buttons: Iterable[Button] = (), but: Person | None = None
    ) -> None:
        for storyteller in self.storytellers():
            if storyteller != but:
                self.write(storyteller, Kind.NOTICE, subject, *cards, buttons=buttons)

    def post(self, letter: Letter) -> None:
        self.records.slips.add(Slip(0, self.name, None, self.settings.list, letter.kind, letter, NOTHING))

    # Drafts going stale

    def stir(self) -> None:
        """A player changed the open slot: its draft is stale, and the next one waits for things to settle."""
        game = self.game
        game.wait.changed = self.now
        if game.bench.draft:
            game.bench.draft.stale = True

    def redraft(self, *benches: Bench) -> None:
        """A storyteller changed these slots, or with none named, something that bears on every slot."""
        for bench in benches or (self.game.bench, *self.game.retcons.values()):
            bench.wanted = True
            if bench.draft:
                bench.draft.stale = True
