"""Asking whether a moment has come also sets the alarm for it, so no timer can be judged and then forgotten."""


class Alarm:
    """Judges times against how far the mail has been read, and remembers the first that is still to come."""

    def __init__(self, horizon: float) -> None:
        self.horizon = horizon
        self.next: float | None = None

    def passed(self, moment: float | None) -> bool:
        if moment is not None and moment > self.horizon:
            self.next = min(moment, self.next or moment)
        return moment is not None and moment <= self.horizon
