"""What a command is: a row of the catalogue."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cached_property

from engine import RuleSet
from mailbot.play.cast import Person
from mailbot.play.phrases import Phrase

# A handler takes the `Call` and its command's arguments, yields what it has to say, and raises `Mistake`.
Said = Iterable[Phrase]
Handler = Callable[..., Said]


class Who(Enum):
    ANYONE = auto()
    PLAYERS = auto()
    STORYTELLERS = auto()


class Trait(Flag):
    NONE = 0

    # When it runs.
    # Changes nothing, so it needs no proof of its sender and is answered whatever else is wrong.
    READS = auto()
    # Does nothing but in reply to a letter, and so is never held for confirming.
    REPLIES = auto()
    # Protects its sender, and so is done even if another line is wrong.
    PROTECTS = auto()
    # `approve anyway` excuses what it changes.
    RULING = auto()
    # Counts for the turn that is being approved, even from below `approve`.
    FOR_TURN = auto()
    # Opens another turn, which the lines below it are about.
    MOVES = auto()

    # How it is read.
    # Its text runs on to the end of the paragraph, to the next command, or to the end of the mail.
    PARAGRAPH = auto()
    PROSE = auto()
    STORY = auto()
    TEXT = PARAGRAPH | PROSE | STORY
    # Its text is an action, which may hold order lines and will be read on the list.
    ORDERS = auto()
    # Its text is a pasted sheet.
    SHEET = auto()
    # Not every rule set has it.
    SOME_RULES = auto()
    # Its text may be anything at all, a sign-off too.
    VERBATIM = auto()
    # The mail's pictures may go with its text.
    PICTURES = auto()
    # Any sentence that starts with its first word would fit it.
    LOOSE = auto()
    # No sentence would.
    JARGON = auto()


@dataclass(frozen=True)
class Command:
    usage: str
    # Matched against a whole line in any case. Its named groups are read by `arguments`, and given to `run`.
    form: str
    who: Who
    run: Handler
    traits: Trait = Trait.NONE

    @cached_property
    def name(self) -> str:
        """The words that it always begins with."""
        return re.split(r"[^a-z ]", self.usage)[0].strip()

    @property
    def verb(self) -> str:
        return self.name.split()[0]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.form, re.IGNORECASE)

    def is_in(self, rules: RuleSet) -> bool:
        return (
            Trait.SOME_RULES not in self.traits
            or f"{self.name}{' difficulty' * ('difficulty' in self.usage)}" in rules.commands
        )

    def is_for(self, person: Person) -> bool:
        return self.who is Who.ANYONE or (self.who is Who.STORYTELLERS) == person.storyteller
