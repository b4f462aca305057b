"""One mail's commands under way: who sent them, and which slot they are about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from engine import Mistake
from engine.gametime import write_stamp
from engine.names import LONGEST_NAME
from mailbot.letters.views import Button, Card
from mailbot.store.game import Bench, Character, Person
from mailbot.store.rows import About, Action, ActionState, Held
from mailbot.table import calendar, retcons, slots
from mailbot.table.bulletin import Bulletin
from mailbot.table.names import among, character_for
from mailbot.table.table import Table


@dataclass(frozen=True)
class Origin:
    """Where some commands came from."""

    person: int
    # The letter that they answer.
    about: About
    mail: int = 0
    # Every key in the mail, each of which may come with a quoted letter.
    keys: tuple[str, ...] = ()


@dataclass
class Call:
    table: Table
    origin: Origin
    # The slot that rulings are about. None is whichever is open.
    slot: datetime | None = None
    retcon: bool = False
    # Whether the mail answers that slot's newest draft, as things stood before the mail.
    fresh: bool = False
    # Whether the slot was reopened by this very mail.
    reopened: bool = False
    # The actions that this mail has put in.
    entered: set[int] = field(default_factory=set)
    # Held commands that this mail has confirmed, which run after it.
    confirmed: list[Held] = field(default_factory=list)
    # Whether the current draft should be sent again.
    resend: bool = False
    # For the answer, after its reports.
    cards: list[Card] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)

    bulletin: Bulletin = field(init=False)

    def __post_init__(self) -> None:
        self.bulletin = Bulletin(self.table)
        about = self.origin.about
        # A storyteller who has since been made a player still has the old drafts.
        if self.person.storyteller:
            self.slot, self.retcon = about.slot, about.retcon
        draft = None if self.decided else self.bench.draft
        self.fresh = draft is not None and not draft.stale and draft.revision == about.revision

    @property
    def person(self) -> Person:
        if person := self.table.game.people.get(self.origin.person):
            return person
        raise Mistake("You are no longer at this table.")

    @property
    def decided(self) -> bool:
        game = self.table.game
        return self.slot not in game.retcons if self.retcon else self.slot not in (None, game.clock)

    @property
    def why_decided(self) -> str:
        stamp = write_stamp(self.slot or self.table.game.clock)
        what = f"retcon of {stamp} is approved or discarded" if self.retcon else f"turn at {stamp} is over"
        return f"The {what}, so this changes nothing. To reopen it, begin with: retcon {stamp}"

    @property
    def bench(self) -> Bench:
        game = self.table.game
        if self.decided:
            raise Mistake(self.why_decided)
        return game.retcons[self.slot] if self.retcon and self.slot else game.bench

    def reopen(self, stamp: datetime) -> datetime:
        """Turn to a past slot, which the rulings that follow are about."""
        start = retcons.reopen(self.table, stamp)
        if not self.retcon or self.slot != start:
            self.slot, self.retcon, self.fresh, self.reopened = start, True, False, True
        return start

    def actions_of(self, character: Character) -> list[Action]:
        table = self.table
        found = (
            table.records.actions.each(self.bench.actions)
            if self.retcon
            else slots.versions_in(table, table.game.clock)
        )
        return [each for each in found if each.character == character.name and each.state != ActionState.STANDING_ORDER]

    def turn_to_open_slot(self) -> None:
        self.slot, self.retcon, self.fresh = None, False, False

    def check_unchanged(self, actions: Iterable[Action]) -> None:
        """A ruling sent against a stale draft does not touch a player's action that the draft did not show."""
        about = self.origin.about
        if about.orders is None or self.reopened or about.slot != (self.slot if self.retcon else self.table.game.clock):
            return
        for action in actions:
            if action.id not in about.played and action.id not in self.entered and not action.by_storyteller:
                raise Mistake(f"{action.character}'s action has changed since then, so this was not applied.")

    def announce(self, subject: str, text: str) -> None:
        calendar.restart_deadline(self.table)
        self.bulletin.announce(subject, text)

    def character(self, typed: str | None) -> Character:
        return character_for(self.table, self.person, typed)

    def split_name(self, typed: str) -> tuple[str, str]:
        """Part `Guard 2 wounds` into the longest name that it begins with, `/2` and all, and the rest."""
        cast = self.table.controlled_by(self.person)
        for gap in reversed(list(re.finditer(r" |$", re.split(r" [-+]", typed[: 2 * LONGEST_NAME])[0]))):
            name = typed[: gap.start()]
            if among(re.sub(r"(?:/\d+|'s)$", "", name), cast):
                return name.removesuffix("'s"), typed[gap.end() :].lstrip()
        name, _, rest = typed.partition(" ")
        return name, rest
