"""What comes out of a resolution. Each text says who may read it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.sheets import Effect


class Verdict(StrEnum):
    SUCCESS = "success"
    PARTIAL = "partial"
    DRAW = "draw"
    FAILURE = "failure"
    CANCELLED = "cancelled"


def compare(score: int, against: int) -> Verdict:
    return Verdict.SUCCESS if score > against else Verdict.DRAW if score == against else Verdict.FAILURE


class Sum(NamedTuple):
    """A number, and how to check it by hand."""

    total: int
    working: str


@dataclass(slots=True)
class Findings:
    """What is gathered about an order while it is settled, on the way to its `Outcome`."""

    verdict: Verdict | None = None
    score: Sum | None = None
    against: Sum | None = None
    cost: int = 0
    story: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one numbered order."""

    character: str
    number: int
    # Where the order stands: the declaration's id, and the place among its order lines.
    declaration: int
    place: int
    secret: bool
    target: str | None
    # The rulings that have a meaning for this order.
    takes: tuple[str, ...]
    # For everyone who may see the order: no numbers.
    deed: str
    verdict: Verdict | None = None
    story: tuple[str, ...] = ()
    # For the character's player too.
    score: int | None = None
    working: str = ""
    cost: int = 0
    # For the storyteller alone.
    against: int | None = None
    opposition: str = ""
    details: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.character}/{self.number}"

    @property
    def arithmetic(self) -> str:
        """The whole sum in one line, to be checked by hand."""
        sums = " ".join(filter(None, (self.working, self.opposition)))
        return ": ".join(filter(None, (sums, self.verdict)))


@dataclass(frozen=True, slots=True)
class Note:
    """Something that happened apart from a numbered order. A secret one is for whoever wrote the declaration."""

    character: str
    declaration: int
    text: str
    secret: bool


@dataclass(frozen=True, slots=True)
class Question:
    """Something for the storyteller to decide, with a command that would decide it."""

    text: str
    command: str = ""


@dataclass(frozen=True, slots=True)
class Undertaking:
    """An extended action that can be timed, and what its character would bring to rushing it."""

    task: str
    declaration: int
    pool: int
    penalty: int


@dataclass(slots=True)
class Resolution:
    outcomes: list[Outcome] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    undertakings: dict[str, Undertaking] = field(default_factory=dict)
    # The ids of the declarations that were played, in the order in which they are told. A standing order may not be.
    played: list[int] = field(default_factory=list)
    # The declaration and place of each line that looks like an order, and could not be read as one.
    unread: set[tuple[int, int]] = field(default_factory=set)
    # Those whom the slot did not wait for, and whose actions may follow in the next.
    bystanders: list[str] = field(default_factory=list)
    # For the storyteller alone.
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def ask(self, text: str, command: str = "") -> None:
        self.questions.append(Question(text, command))

    def warn(self, character: str, warnings: Iterable[str]) -> None:
        self.warnings += [f"{character}: {warning}" for warning in warnings]


@dataclass(frozen=True, slots=True)
class Preview:
    """How one character's posts were read. It is made from that character's sheet alone."""

    readings: list[tuple[int, str]]
    warnings: list[str]
    cost: str


@dataclass(frozen=True, slots=True)
class Challenge:
    """An attack that its target is told of before the slot resolves."""

    declaration: int
    attacker: str
    defender: str
    score: int
    attribute: str
    stakes: str
    # Order lines that would answer it.
    answers: tuple[str, ...]
    # Once it is answered, the attack can no longer be changed.
    answered: bool
