"""A scene has a clock, a pace, a deadline and one open turn. Only its own methods set its fields."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from engine.gametime import LAST_MOMENT, shifted
from engine.sheets import SCENE
from mailbot.play.events import Dropped, PaceChanged, Paused, Resumed
from mailbot.play.phrases import Refusal
from mailbot.play.turn import Turn

# A stamp further ahead than this is likelier a slip of the thumb, such as pm for am, than a plan.
_FAR_WHEN_FREE, _FAR_IN_TURNS = timedelta(hours=12), 12
# And one this far is not taken from a player unasked, since approving it would drag the clock there.
TOO_FAR = timedelta(days=30)
UNTITLED = "Main"


def end_of_free_turn(start: datetime, stamps: Iterable[datetime]) -> datetime:
    return shifted(max([start, *stamps]).replace(second=0), timedelta(minutes=1))


class Scene(Struct):
    id: int
    turn: Turn
    # How long a turn lasts in the game. None is free time.
    length: timedelta | None
    # How long the players have, and the moment from which that runs.
    deadline: timedelta
    since: float | None = None
    overdue: bool = False
    paused: float | None = None
    title: str = ""
    # The key of its own sheet, which holds its aspects.
    surroundings: str = SCENE
    # The latest time that any of its characters has lived through. The clock never goes back past it.
    earliest: datetime | None = None
    # The `sequence` of the turn that it last resolved, unless anyone has come or gone since.
    last_turn: int = 0

    @property
    def name(self) -> str:
        return self.title or UNTITLED

    @property
    def clock(self) -> datetime:
        return self.turn.start

    @property
    def due(self) -> float | None:
        """When the deadline falls, if it is running."""
        return None if self.since is None or self.paused is not None else self.since + self.deadline.total_seconds()

    def slot_of(self, stamp: datetime) -> datetime:
        """The start of the turn that holds a stamp at or after the clock."""
        return self.clock + (stamp - self.clock) // self.length * self.length if self.length else self.clock

    def bound_of(self, start: datetime) -> datetime:
        """The first stamp that is not in that turn. A free turn takes them all."""
        return start + self.length if self.length and self.length <= LAST_MOMENT - start else datetime.max

    def is_far(self, stamp: datetime) -> bool:
        return stamp - self.clock >= (self.length * _FAR_IN_TURNS if self.length else _FAR_WHEN_FREE)

    def is_too_far(self, stamp: datetime) -> bool:
        return not self.length and stamp - self.clock > TOO_FAR

    # The clock

    def close_turn(self, following: int, clock: datetime, page: int) -> list[Dropped]:
        dropped = self.turn.approve()
        self.turn, self.earliest, self.last_turn = Turn(following, self.id, clock), clock, page
        return dropped

    def skip_to(self, following: int, clock: datetime) -> list[Dropped]:
        """The deadline runs on."""
        self.turn, dropped = self.turn.skip(following, clock)
        self.overdue = False
        return dropped

    def correct_clock(self, clock: datetime) -> None:
        """The turn before this one has been retconned, and ends at another time."""
        self.turn.place(self.id, clock)
        self.earliest = clock

    def change_pace(self, length: timedelta | None) -> PaceChanged:
        self.length = length
        return PaceChanged(self.id, length)

    def give_way(self, id: int, title: str) -> "Scene":
        """The next scene takes over the clock, the pace and the open turn."""
        self.turn.place(id, self.clock)
        return replace(self, id=id, title=title)

    def branch(self, id: int, turn: int, title: str) -> "Scene":
        """A scene beside this one, at the same time and pace."""
        return Scene(
            id, Turn(turn, id, self.clock), self.length, self.deadline, title=title, surroundings=f"{SCENE}{id}"
        )

    def recast(self, arrivals_clock: datetime | None = None) -> None:
        """Someone has left, or has come from a scene with that clock."""
        self.earliest, self.last_turn = max(filter(None, (self.earliest, arrivals_clock)), default=None), 0

    # The deadline

    def restart_deadline(self, now: float) -> None:
        self.since, self.overdue = now if self.paused is None else self.paused, False

    def trust_clock(self, now: float) -> None:
        if self.since is not None and self.since > now:
            self.since, self.overdue = now, False
        self.paused = self.paused and min(self.paused, now)

    def set_deadline(self, deadline: timedelta) -> None:
        self.deadline, self.overdue = deadline, False

    def pass_deadline(self) -> bool:
        """Returns whether that is news."""
        news, self.overdue = not self.overdue, True
        return news

    def pause(self, now: float) -> Paused:
        if self.paused is not None:
            raise Refusal("paused_already")
        self.paused = now
        return Paused(self.id)

    def resume(self, now: float) -> Resumed:
        if self.paused is None:
            raise Refusal("not_paused")
        self.since, self.paused = now if self.since is None else self.since + now - self.paused, None
        return Resumed(self.id)
