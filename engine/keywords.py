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
    # In free time, an order gives way to one with the same word here, and the same victim, at a later minute.
    once: str = ""

    @property
    def aimed(self) -> bool:
        return self.target is not Target.NEVER


BLOW, ANSWER = "blow", "answer"
PASS = Keyword("Pass", Takes.NOTHING, "Pass", bare=True)
