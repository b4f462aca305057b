"""Extended actions: timed by the storyteller, perhaps rushed, and announced when they end."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta

from engine.gametime import from_seconds, spell_duration, to_seconds, write_stamp
from engine.hands import Move
from engine.names import find, fold
from engine.outcomes import Note, Outcome, Question, Resolution, Undertaking, Verdict, compare
from engine.rpbpr.pools import Purse
from engine.sheets import Change, Effect, Sheet, fill
from engine.slots import Slot, Timing

_SECTION, _FINISHED = "task: ", "last task"


@dataclass(slots=True)
class Task:
    """A section of the sheet. Times are in seconds, and `ends` is 0 until the storyteller has timed it."""

    declaration: int = 0
    secret: int = 0
    dots: int = 0
    began: int = 0
    ends: int = 0
    rushed: int = 0
    dc: int = 0

    def time(self, timing: Timing, start: int) -> None:
        self.ends, self.dc = start + int(timing.usual.total_seconds()), timing.dc
        self.rushed = int(timing.rushed.total_seconds()) if timing.rushed else 0


def tasks_of(sheet: Sheet) -> dict[str, Task]:
    sections: Mapping[str, Mapping[str, int]] = sheet.sections
    return {name.removeprefix(_SECTION): Task(**sections[name]) for name in sections if name.startswith(_SECTION)}


def describe_tasks(sheet: Sheet) -> str:
    """Secret tasks are left off, since a sheet may pass to a new player."""
    return "; ".join(
        name + (f", until {write_stamp(from_seconds(task.ends))}" if task.ends else "")
        for name, task in tasks_of(sheet).items()
        if not task.secret
    )


class Workshop:
    """One character's tasks during one slot."""

    def __init__(self, slot: Slot, purse: Purse, penalty: int, out: bool, resolution: Resolution) -> None:
        self.slot, self.purse, self.penalty, self.out, self.resolution = slot, purse, penalty, out, resolution
        self.hand, self.name = purse.hand, purse.hand.name
        self.tasks = tasks_of(self.hand.sheet)
        self.timing = slot.timings.get(self.name)

    def work(self) -> list[Move]:
        """Play the Task orders and end the tasks that are due. Returns the orders whose AP is spent."""
        moves = self.hand.all("Task")
        for number, move in enumerate(moves, self.hand.numbered + 1):
            move.number = number
        used = [move for move in moves if self._undertake(move)]
        before = tasks_of(self.hand.sheet)
        for name, task in self.tasks.items():
            if not task.ends:
                self._time(name, task, task.began, f'How long does {self.name} need for "{name}"?')
            if task.ends and task.ends <= to_seconds(self.slot.end) and not self.out:
                self._finish(name, task)
            elif task != before.get(name):
                self.resolution.effects += fill(self.name, _SECTION + name, asdict(task))
        return used

    def _undertake(self, move: Move) -> bool:
        order, takes = move.order, ("bonus", "result")
        if self.out or move.ruling.verdict is Verdict.CANCELLED:
            self.resolution.outcomes.append(move.outcome("sets to work", takes, verdict=Verdict.CANCELLED))
            return False
        name, now = self._name_of(move), to_seconds(move.declaration.stamp or self.slot.start)
        pool, rush = self.purse.pool(move), "rush" in order.options
        fresh = Task(move.declaration.id, move.declaration.private, pool.size - self.purse.granted[move], now)
        task = self.tasks.setdefault(name, fresh)
        if find(name, self.hand.sheet[_FINISHED]) or (task.ends and not rush):
            question = f'{self.name} asks to spend more time on "{name}", for a better result. How much more?'
            self._time(name, task, max(task.ends, now), question, ask=bool(task.ends))
        elif self.timing and (rush or fold(self.timing.task) == fold(name)):
            self._time(name, task, task.began, "", timing=self.timing)
        if rush and task.rushed:
            self.resolution.outcomes.append(self._rush(move, task, now))
            return True
        if rush:
            question = f'{self.name} wants to rush "{name}". Until you allow it, the AP is kept:'
            self._offer(name, task)
            self.resolution.questions.append(Question(question, f"task {self.name} 4h rush 1h dc 7"))
        found = {"score": task.dots, "working": pool.working, "verdict": move.ruling.verdict}
        self.resolution.outcomes.append(move.outcome("sets to work", takes, **found, story=_how_long(task, now)))
        return False

    def _name_of(self, move: Move) -> str:
        """A task is known by its description; `rush` with none means the task in hand."""
        order = move.order
        typed = order.words or " + ".join(order.traits)
        # A public order never takes the name of a secret task, which its resolution would then tell.
        open_tasks = [name for name, task in self.tasks.items() if task.secret == move.declaration.private]
        in_hand = open_tasks[-1] if open_tasks and "rush" in order.options and not order.words else None
        return find(typed, self.tasks) or in_hand or typed

    def _time(
        self, name: str, task: Task, start: int, question: str, ask: bool = True, timing: Timing | None = None
    ) -> None:
        self._offer(name, task)
        timing = timing or (self.timing if self.timing and fold(self.timing.task) == fold(name) else None)
        if timing:
            task.time(timing, start)
        elif ask:
            self.resolution.questions.append(Question(question, f"task {self.name} 1h"))
        else:
            self.resolution.warnings.append(question)

    def _offer(self, name: str, task: Task) -> None:
        self.resolution.undertakings.setdefault(self.name, Undertaking(name, task.declaration, task.dots, self.penalty))

    def _rush(self, move: Move, task: Task, now: int) -> Outcome:
        score, working = self.purse.pool(move)
        dc = (task.dc if move.ruling.dc is None else move.ruling.dc) + self.penalty
        verdict = move.ruling.verdict or compare(score, dc)
        if verdict is Verdict.SUCCESS:
            task.ends = min(task.ends, max(now, task.began + task.rushed))
        found = {"score": score, "working": working, "against": dc, "opposition": f"against DC {dc}"}
        told = {"verdict": verdict, "story": _how_long(task, now), "details": move.ruling.remarks}
        return move.outcome(
            "rushes the work", ("dc", "bonus", "result"), **found, **told, cost=self.purse.granted[move]
        )

    def _finish(self, name: str, task: Task) -> None:
        self.resolution.notes.append(
            Note(self.name, task.declaration, f"{self.name} finishes: {name}.", bool(task.secret))
        )
        self.resolution.effects += [
            Effect(Change.CLEAR, self.name, _SECTION + name),
            Effect(Change.CLEAR, self.name, _FINISHED),
            Effect(Change.SET, self.name, _FINISHED, name, task.ends),
        ]


def _how_long(task: Task, now: int) -> tuple[str, ...]:
    return (f"It will take {spell_duration(timedelta(seconds=task.ends - now))}.",) if task.ends > now else ()
