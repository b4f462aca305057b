"""Carrying out one mail's commands, and writing the answer.

Good rulings are kept even if another line is wrong, but then nothing is published. As a line may turn out wrong
only after one above it has published, such a mail is first run on trial, and if need be undone and run again.
"""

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

_NO_COMMANDS = Card(text=("I found no commands. They go at the very top of a reply, above the quoted text.",))
_USUAL = (Button("Status", "status"), Button("Help", "help"))
_HELD_BACK = "Not done: nothing is published while another line is wrong."


@dataclass
class Answer:
    call: Call
    reports: list[Report]
    verbs: list[str]

    @property
    def wrong(self) -> bool:
        return not self.reports or any(report.wrong for report in self.reports)

    @property
    def cards(self) -> list[Card]:
        return [Card(reports=tuple(self.reports)) if self.reports else _NO_COMMANDS, *self.call.cards]

    def letter(self) -> Letter:
        verbs = dict.fromkeys(self.verbs)
        subject = "Not all of that was done" if self.wrong else f"Answer: {', '.join(list(verbs)[:4])}"
        return Letter(Kind.ANSWER, subject, tuple(self.cards), tuple(dict.fromkeys(self.call.buttons)) or _USUAL)

    def about(self) -> About:
        """A reply to the answer carries on with the same retcon."""
        call = self.call
        retcon = call.retcon and not call.decided
        about = About(call.slot if retcon else None, retcon, actions=tuple(call.actions), revealing=bool(call.cards))
        # Whoever mistyped `confirm` can say it again in reply to this.
        first = call.origin.about
        if not self.wrong:
            return about
        misses = 0 if any(self.verbs) else first.misses + 1
        return replace(about, actions=about.actions or first.actions, held=first.held, misses=misses)


def run(table: Table, origin: Origin, steps: list[Step]) -> Answer:
    steps = _in_running_order(steps)
    refused = {step: step.fault for step in steps if step.fault} | _refused_as_decided(Call(table, origin), steps)
    if not (publishing := _publishing(steps)):
        return _attempt(Call(table, origin), steps, refused)
    if not refused:
        with table.records.trial() as undo:
            answer = _attempt(Call(table, origin), steps, refused)
            if not answer.wrong:
                return answer
            undo()
        reports = dict(zip(steps, answer.reports, strict=True))
        refused = {step: reports[step].result for step in publishing if reports[step].wrong}
    return _attempt(Call(table, origin), steps, dict.fromkeys(publishing, _HELD_BACK) | refused)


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
    # An approval above a retcon is of the draft replied to.
    retcon = next((at for at, step in enumerate(steps) if step.verb == "retcon"), 0)
    if steps.index(approvals[0]) < retcon:
        return _in_running_order(steps[:retcon]) + _in_running_order(steps[retcon:])
    story = [step for step in steps if step.verb == "narration"]
    others = [step for step in steps if step not in approvals and step not in story]
    after = _publishing(others)
    before = [step for step in others if step not in after]
    return [*before, *story, approvals[-1], *after]


def _refused_as_decided(call: Call, steps: list[Step]) -> dict[Step, str]:
    """A second approval, perhaps a co-storyteller's, changes nothing: nor do the rulings that came with it."""
    verbs = {step.verb for step in steps}
    if "approve" not in verbs or "retcon" in verbs or not call.decided:
        return {}
    return {step: call.why_decided for step in steps if step.command and not step.has(Trait.READS)}


def _publishing(steps: list[Step]) -> list[Step]:
    """The steps that post to the list, and those below a new scene, which are meant for that scene."""
    moves = next((at for at, step in enumerate(steps) if step.has(Trait.MOVES)), len(steps))
    return [step for at, step in enumerate(steps) if step.has(Trait.PUBLISHES) or at > moves]


def _attempt(call: Call, steps: list[Step], refused: dict[Step, str]) -> Answer:
    reports = []
    for step in steps:
        line = receipts.excerpt(step.line, 200)
        try:
            if step in refused or not step.command:
                raise Mistake(refused[step])
            reports.append(Report(line, step.command.run(call, **step.arguments)))
        except Mistake as mistake:
            reports.append(Report(line, str(mistake), wrong=True))
    call.bulletin.send()
    welcome.greet_newcomers(call.table)
    return Answer(call, reports, ["not me" if step.verb == "not" else step.verb for step in steps])
