"""What a command is: a row of the catalogue."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cached_property

from mailbot.store.game import Person


class Who(Enum):
    ANYONE = auto()
    PLAYERS = auto()
    STORYTELLERS = auto()


class Trait(Flag):
    CHANGES = 0
    # Changes nothing, and so needs no proof of its sender.
    READS = auto()
    # Means nothing but in reply to a letter, and so is never held for confirming.
    REPLIES = auto()
    # Is about one slot, and lapses with it.
    SLOTTED = auto()
    # Posts to the list, and so is not done if any line is wrong.
    PUBLISHES = auto()
    # Opens another slot, which the lines below it are about.
    MOVES = auto()
    # Its text runs on to the end of the paragraph, to the next command, or to the end of the mail.
    PARAGRAPH = auto()
    PROSE = auto()
    STORY = auto()
    # Its text is an action, which may hold order lines and will be read on the list.
    ORDERS = auto()
    # Any sentence that starts with its first word would fit it.
    LOOSE = auto()


@dataclass(frozen=True)
class Command:
    usage: str
    # Matched against a whole line in any case. Its named groups are the arguments of `run`.
    form: str
    who: Who
    help: str
    run: Callable[..., str]
    traits: Trait = Trait.CHANGES

    @property
    def verb(self) -> str:
        return self.usage.split()[0].rstrip(":")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.form, re.IGNORECASE)

    def is_for(self, person: Person) -> bool:
        return self.who is Who.ANYONE or (self.who is Who.STORYTELLERS) == person.storyteller
