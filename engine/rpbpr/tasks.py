"""Extended actions as a sheet keeps them from slot to slot: a section for each."""

from dataclasses import dataclass

from engine.gametime import from_seconds, write_stamp
from engine.names import find
from engine.sheets import Change, Effect, Sheet, fill
from engine.slots import Timing

_PUBLIC, _SECRET, _FINISHED = "task: ", "secret task: ", "last task"


@dataclass(slots=True)
class Task:
    """Moments and lengths are in seconds, since a sheet holds only whole numbers."""

    name: str
    secret: bool
    # The post that began it, whose readers are told of its end.
    declaration: int = 0
    # The pool without AP, from which the cost of a rush is worked out.
    dots: int = 0
    began: int = 0
    # Both are 0 until the storyteller has timed the task; `rushed` stays so if it cannot be rushed.
    ends: int = 0
    rushed: int = 0
    dc: int = 0

    @property
    def section(self) -> str:
        return (_SECRET if self.secret else _PUBLIC) + self.name

    def schedule(self, timing: Timing, start: int) -> None:
        self.began, self.ends, self.dc = start, start + int(timing.usual.total_seconds()), timing.dc
        self.rushed = int(timing.rushed.total_seconds()) if timing.rushed else 0

    def write(self, character: str) -> list[Effect]:
        numbers = ("declaration", "dots", "began", "ends", "rushed", "dc")
        return fill(character, self.section, {number: getattr(self, number) for number in numbers})

    def strike_out(self, character: str) -> list[Effect]:
        """Only its name is kept, so that posting it again is known for a wish to improve on it."""
        return [
            Effect(Change.CLEAR, character, self.section),
            Effect(Change.CLEAR, character, _FINISHED),
            Effect(Change.SET, character, _FINISHED, self.name, self.ends),
        ]


def tasks_of(sheet: Sheet) -> list[Task]:
    return [
        Task(section.partition(": ")[2], section.startswith(_SECRET), **numbers)
        for section, numbers in sheet.sections.items()
        if section.startswith((_PUBLIC, _SECRET))
    ]


def just_finished(sheet: Sheet, name: str) -> bool:
    return find(name, sheet[_FINISHED]) is not None


def describe_tasks(sheet: Sheet) -> str:
    """Secret tasks are left off, since a sheet may pass to a new player."""
    return "; ".join(
        f"{task.name}, until {write_stamp(from_seconds(task.ends))}" if task.ends else task.name
        for task in tasks_of(sheet)
        if not task.secret
    )
