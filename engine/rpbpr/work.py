"""One character's extended actions during one slot: begun, timed, rushed, prolonged and finished."""

from datetime import timedelta

from engine.gametime import spell_duration, to_seconds
from engine.hands import Move
from engine.names import fold, words_of
from engine.outcomes import Findings, Note, Outcome, Resolution, Sum, Undertaking, Verdict, compare
from engine.rpbpr.pools import Purse
from engine.rpbpr.tasks import Task, just_finished, tasks_of
from engine.slots import Slot, Timing

_TAKES = ("bonus", "result")


class Work:
    def __init__(self, slot: Slot, purse: Purse, penalty: int, resolution: Resolution) -> None:
        self.slot, self.purse, self.penalty, self.resolution = slot, purse, penalty, resolution
        self.hand, self.character = purse.hand, purse.hand.name
        self.tasks = tasks_of(self.hand.sheet)
        self.used: list[Move] = []

    def play(self, out: bool) -> list[Move]:
        """Play the Task orders and end the tasks that are due. Returns the orders whose AP is spent."""
        for number, move in enumerate(self.hand.all("Task"), self.hand.numbered + 1):
            move.number = number
            if out or move.ruling.cancels:
                self.resolution.outcomes.append(move.outcome("sets to work", _TAKES, Findings(Verdict.CANCELLED)))
            else:
                self.resolution.outcomes.append(self._undertake(move))
        for task in self.tasks:
            if not task.ends and not self._time(task, task.began):
                question = f'How long does {self.character} need for "{task.name}"?'
                self.resolution.ask(question, f"task {self.character} 1h")
            if 0 < task.ends <= to_seconds(self.slot.end) and not out:
                self._finish(task)
            elif task not in tasks_of(self.hand.sheet):
                self.resolution.effects += task.write(self.character)
        return self.used

    def _undertake(self, move: Move) -> Outcome:
        now, rush = to_seconds(move.declaration.stamp or self.slot.start), "rush" in move.order.pool.options
        task = self._task_meant(move, rush) or self._begin(move, now)
        if task.ends and not rush:
            self._prolong(task, now)
        else:
            self._time(task, task.began)
        if rush and task.rushed:
            return self._rush(move, task, now)
        if rush:
            question = f'{self.character} wants to rush "{task.name}". Until you allow it, the AP is kept:'
            self.resolution.ask(question, f"task {self.character} 4h rush 1h dc 7")
        score = Sum(task.dots, self.purse.pool(move).working)
        return move.outcome("sets to work", _TAKES, Findings(move.ruling.verdict, score, story=_how_long(task, now)))

    def _task_meant(self, move: Move, rush: bool) -> Task | None:
        """A task is known by its description; a rush may give less of that, or more, or none."""
        # A public order never touches a secret task, whose name or length the resolution would then tell.
        known = [task for task in self.tasks if move.declaration.private or not task.secret]
        named = [task for task in known if fold(task.name) == fold(_name_of(move))]
        if rush and not named:
            typed = set(words_of(move.order.words))
            named = [task for task in known if typed <= (words := set(words_of(task.name))) or words < typed]
        return named[-1] if named else None

    def _begin(self, move: Move, now: int) -> Task:
        dots = self.purse.pool(move).total - self.purse.granted[move]
        task = Task(_name_of(move), move.declaration.private, move.declaration.id, dots, began=now)
        self.tasks.append(task)
        if just_finished(self.hand.sheet, task.name):
            self.resolution.warnings.append(self._wish_for_more(task))
        return task

    def _prolong(self, task: Task, now: int) -> None:
        if not self._time(task, max(task.ends, now)):
            self.resolution.ask(f"{self._wish_for_more(task)} How much more?", f"task {self.character} 1h")

    def _wish_for_more(self, task: Task) -> str:
        return f'{self.character} asks to spend more time on "{task.name}", for a better result.'

    def _time(self, task: Task, start: int) -> Timing | None:
        """Put the task before the storyteller, and apply their terms if they have given any."""
        timing = self.slot.timings.get(self.character)
        offer = Undertaking(task.name, task.declaration, task.dots, self.penalty)
        self.resolution.undertakings.setdefault(self.character, offer)
        if timing is None or fold(timing.task) != fold(task.name):
            return None
        task.schedule(timing, start)
        return timing

    def _rush(self, move: Move, task: Task, now: int) -> Outcome:
        score = self.purse.pool(move)
        dc = (task.dc if move.ruling.dc is None else move.ruling.dc) + self.penalty
        verdict = move.ruling.verdict or compare(score.total, dc)
        if verdict is Verdict.SUCCESS:
            task.ends = min(task.ends, max(now, task.began + task.rushed))
        self.used.append(move)
        found = Findings(verdict, score, Sum(dc, f"against DC {dc}"), self.purse.granted[move], _how_long(task, now))
        return move.outcome("rushes the work", ("dc", *_TAKES), found)

    def _finish(self, task: Task) -> None:
        text = f"{self.character} finishes: {task.name}."
        self.resolution.notes.append(Note(self.character, task.declaration, text, task.secret))
        self.resolution.effects += task.strike_out(self.character)


def _name_of(move: Move) -> str:
    return move.order.words or " + ".join(move.order.pool.traits)


def _how_long(task: Task, now: int) -> list[str]:
    return [f"It will take {spell_duration(timedelta(seconds=task.ends - now))}."] if task.ends > now else []
