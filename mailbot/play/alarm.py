"""Asking whether a moment has come also sets the alarm for it, so no timer can be judged and then forgotten."""

from typing import NamedTuple


class Horizon(NamedTuple):
    """How far time has got. A deadline passes only once the mail has been read up to it."""

    read: float
    # Later than that while the mailbox is out of reach, when posts that are in still settle by the clock.
    settled: float


# Nothing that waits for a time comes about.
STANDSTILL = Horizon(0, 0)


class Alarm:
    """Judges times against the horizon, and remembers the first that is still to come."""

    def __init__(self, horizon: Horizon) -> None:
        self.horizon = horizon
        self.next: float | None = None

    def passed(self, moment: float | None) -> bool:
        if moment is not None and moment > self.horizon.read:
            self.next = min(moment, self.next or moment)
        return moment is not None and moment <= self.horizon.read

    def settled(self, moment: float) -> bool:
        return self.passed(moment) or moment <= self.horizon.settled
