"""Carrying out one mail's commands, and writing the answer.

Good rulings are kept even if another line is wrong, but then nothing is published. As a line may turn out wrong
only after one above it has published, such a mail is first run on trial, and if need be undone and run again.
"""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from engine import Mistake
from mailbot.commands.call import Call, Origin
from mailbot.commands.command import Trait
from mailbot.commands.steps import Step
from mailbot.letters.views import Button, Card, Kind, Letter, Report
from mailbot.store.rows import About
from mailbot.table import receipts, welcome
from mailbot.table.table import Table


@dataclass
class Answer:
    call: Call
    reports: list[Report]

    @property
    def wrong(self) -> bool:
        return not self.reports or any(report.wrong for report in self.reports)

    @property
    def cards(self) -> list[Card]:
        return [Card(reports=tuple(self.reports)) if self.reports else _NO_COMMANDS, *self.call.cards]

    def letter(self) -> Letter:
        verbs = dict.fromkeys(
            re.sub(r"(?i)(?! me$)\W.*", "", report.line.lstrip("-•* ")).lower() for report in self.reports
        )
        subject = "Not all of that was done" if self.wrong else f"Answer: {', '.join(list(verbs)[:4])}"
        return Letter(Kind.ANSWER, subject, tuple(self.cards), tuple(dict.fromkeys(self.call.buttons)) or _USUAL)

    def about(self) -> About:
        """A reply to the answer carries on with the same retcon."""
        call = self.call
        retcon = call.retcon and not call.decided
        about = About(call.slot if retcon else None, retcon, actions=tuple(call.actions), revealing=bool(call.cards))
        # Whoever mistyped `confirm` can say it again in reply to this.
        first = call.origin.about
        return replace(about, actions=about.actions or first.actions, held=first.held) if self.wrong else about


_NO_COMMANDS = Card(text=("I found no commands. They go at the very top of a reply, above the quoted text.",))
_USUAL = (Button("Status", "status"), Button("Help", "help"))


def run(table: Table, origin: Origin, steps: list[Step]) -> Answer:
    steps = _in_running_order(steps)
    faults = {at: step.fault for at, step in enumerate(steps) if step.fault}
    if any(step.verb == "approve" for step in steps) and not any(step.verb == "retcon" for step in steps):
        faults |= _if_decided(Call(table, origin), steps)
    if not faults and any(step.has(Trait.PUBLISHES) for step in steps):
        with table.records.trial() as undo:
            answer = _attempt(Call(table, origin), steps, faults, publish=True)
            if answer.wrong:
                undo()
        faults = {at: report.result for at, report in enumerate(answer.reports) if report.wrong}
        # The other lines are run again, right or wrong, since all that they did was undone.
        faults = {at: fault for at, fault in faults.items() if _waits_on_publishing(steps, at)}
        if not answer.wrong:
            return answer
    return _attempt(Call(table, origin), steps, faults, publish=False)


def rehearse(table: Table, origin: Origin, steps: list[Step]) -> Answer:
    """What the commands would do."""
    with table.records.trial() as undo:
        answer = run(table, origin, steps)
        undo()
    return answer


def _in_running_order(steps: list[Step]) -> list[Step]:
    """`approve` ends the turn wherever it is written: after the rulings and the story, before a change of pace."""
    approvals = [step for step in steps if step.verb == "approve"]
    if not approvals:
        return steps
    moves = next((at for at, step in enumerate(steps) if step.has(Trait.MOVES)), len(steps))
    story = [step for step in steps if step.verb == "narration"]
    others = [(at, step) for at, step in enumerate(steps) if step.verb not in ("approve", "narration")]
    before = [step for at, step in others if at < moves and not step.has(Trait.PUBLISHES)]
    after = [step for at, step in others if at >= moves or step.has(Trait.PUBLISHES)]
    return [*before, *story, approvals[-1], *after]


def _if_decided(call: Call, steps: list[Step]) -> dict[int, str]:
    """A second approval, perhaps a co-storyteller's, changes nothing: nor do the rulings that came with it."""
    try:
        call.bench  # noqa: B018 - asked only for its refusal
    except Mistake as decided:
        return {at: str(decided) for at, step in enumerate(steps) if step.command and not step.has(Trait.READS)}
    return {}


def _waits_on_publishing(steps: list[Step], at: int) -> bool:
    """The lines below a new scene are meant for that scene."""
    return steps[at].has(Trait.PUBLISHES) or any(step.has(Trait.MOVES) for step in steps[:at])


def _attempt(call: Call, steps: list[Step], faults: dict[int, str], publish: bool) -> Answer:
    reports = []
    for at, step in enumerate(steps):
        line = receipts.excerpt(step.line, 200)
        if at in faults or not step.command:
            reports.append(Report(line, faults[at], wrong=True))
        elif not publish and _waits_on_publishing(steps, at):
            reports.append(Report(line, "Not done: nothing is published while another line is wrong.", wrong=True))
        else:
            try:
                reports.append(Report(line, step.command.run(call, **step.arguments)))
            except Mistake as mistake:
                reports.append(Report(line, str(mistake), wrong=True))
    call.bulletin.send()
    welcome.greet_newcomers(call.table)
    return Answer(call, reports)
