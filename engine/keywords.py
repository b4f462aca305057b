"""The words that open an order, and what each expects after it. A rule set lists its own."""

from dataclasses import dataclass
from enum import Enum, auto


class Takes(Enum):
    """What follows a keyword."""

    POOL = auto()
    COUNT = auto()
    WORDS = auto()
    NOTHING = auto()


class Target(Enum):
    NEVER = auto()
    MAY = auto()
    MUST = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Keyword:
    name: str
    takes: Takes
    example: str
    target: Target = Target.NEVER
    numbered: bool = False
    # May stand alone on its line.
    bare: bool = False
    # What follows its colon may be a character's name, and changes its meaning if so.
    may_name: bool = False
    # The keywords of the orders that this one adds to, as Damage does to Attack.
    rides: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    # In free time, an order gives way to one with the same word here, at a later minute. Blows need one victim too.
    once: str = ""
    # A pattern for what makes a count an order even without its colon.
    unmistakable: str = ""
    # Words that people write for it, which are corrected but not read.
    mistaken: tuple[str, ...] = ()
    # The keyword that does the same for someone else, as Guard is to Defend.
    for_another: str = ""
    # It also names a speaker, as in `Guard: Halt!`.
    speaks: bool = False

    @property
    def aimed(self) -> bool:
        return self.target is not Target.NEVER


BLOW, ANSWER = "blow", "answer"
PASS = Keyword("Pass", Takes.NOTHING, "Pass", bare=True)
SPEND = Keyword(
    "Spend", Takes.COUNT, "Spend: 1 POOL", unmistakable=r"\d\d? (?:\w+|(?-i:[A-Z])\w+(?: \w+)?\.?(?: - .*)?)"
)
