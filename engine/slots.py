"""What goes into a resolution: who is there, what each declared, and what the storyteller ruled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from engine.outcomes import Verdict


@dataclass(frozen=True, slots=True)
class Figure:
    """A character as the rules need to know it, apart from its sheet."""

    name: str
    aliases: tuple[str, ...] = ()
    npc: bool = False
    hidden: bool = False
    # In the scene, with a player who is not away.
    awaited: bool = True
    # Its player is here, whether it is an NPC or not.
    played: bool = False


@dataclass(frozen=True, slots=True)
class Stance:
    """The storyteller's word on one character, for one turn."""

    # A pool such as `Wits + Alertness`, which resists without an order.
    resist: str = ""
    # Its pools stay whole, however many orders it gives.
    undivided: bool = False


@dataclass(frozen=True, slots=True)
class Ruling:
    """The storyteller's word on one order."""

    dc: int | None = None
    bonus: int = 0
    reason: str = ""
    verdict: Verdict | None = None
    damage: int | None = None
    carry: bool = False

    @property
    def bonus_in_words(self) -> str:
        """The bonus as a term of a sum. Its reason is left out, since players read their own sums."""
        return f" {'+' if self.bonus > 0 else '-'} {abs(self.bonus)} by ruling" if self.bonus else ""

    @property
    def remarks(self) -> tuple[str, ...]:
        """For the storyteller's own eyes."""
        reason = (f"{self.bonus:+} for {self.reason}",) if self.bonus and self.reason else ()
        return (*reason, "The verdict is the storyteller's.") if self.verdict else reason

    @property
    def cancels(self) -> bool:
        return self.verdict is Verdict.CANCELLED


@dataclass(frozen=True, slots=True)
class Timing:
    """The storyteller's terms for an extended action."""

    task: str
    usual: timedelta
    rushed: timedelta | None = None
    dc: int = 0


@dataclass(frozen=True, slots=True)
class Declaration:
    """One post for one character. Ids are unique, and rise in the order of arrival."""

    id: int
    character: str
    text: str
    stamp: datetime | None = None
    secret: bool = False
    # A revealed secret is told to all, but keeps its place after the public post.
    revealed: bool = False
    # A standing order, played when nobody posts for the character.
    standing: bool = False
    # The characters whose names its writer must not be able to tell from unknown ones.
    unseen: frozenset[str] = frozenset()
    # By the order's place among the post's order lines, which later changes to the cast cannot shift.
    rulings: Mapping[int, Ruling] = field(default_factory=dict)
    # In free time its stamp gives its place. In a fixed turn, all posts are of one moment.
    free: bool = False

    @property
    def private(self) -> bool:
        return self.secret and not self.revealed

    @property
    def moment(self) -> datetime:
        return self.stamp if self.free and self.stamp else datetime.min

    @property
    def minute(self) -> datetime:
        return self.moment.replace(second=0)

    @property
    def position(self) -> tuple[datetime, bool, int]:
        """Among one character's posts. In one minute, the public one is first."""
        return self.minute, self.secret, self.id


@dataclass(frozen=True, slots=True)
class Slot:
    """One turn, from `start` up to `end`."""

    start: datetime
    end: datetime
    cast: Sequence[Figure]
    declarations: Sequence[Declaration]
    timings: Mapping[str, Timing] = field(default_factory=dict)
    stances: Mapping[str, Stance] = field(default_factory=dict)
