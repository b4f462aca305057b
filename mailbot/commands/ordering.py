"""The order in which a mail's commands run: top to bottom, but for what must count before `approve`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from engine.names import fold
from mailbot.commands import approval, pacing, past, playing
from mailbot.commands.command import Trait
from mailbot.commands.steps import Step
from mailbot.play.cast import Character, meant
from mailbot.store.rows import Line


def in_running_order(
    steps: list[Step], cast: list[Character], is_home: Callable[[str], bool]
) -> tuple[list[Step], dict[int, int]]:
    """Also returns the numbers of the lines that are run as part of another, each with that other's.

    `is_home` says whether a title is that of the scene whose letter the mail answers.
    """
    own, waited = [each for each in steps if not each.line.waited], [each for each in steps if each.line.waited]
    ordered: list[Step] = []
    part_of: dict[int, int] = {}
    for section in _sections(_without_repeated_questions(_story_at_home(own, is_home), part_of)):
        ordered += _join_acts(_around_approval(section, part_of), cast, part_of)
    after = next((at + 1 for at, step in enumerate(ordered) if step.approves), len(ordered))
    return [*ordered[:after], *waited, *ordered[after:]], part_of


def _story_at_home(steps: list[Step], is_home: Callable[[str], bool]) -> list[Step]:
    """A story has to stand last. It is the approved turn's after an `in` for its scene, or for a new one."""
    turns = [step for step in steps if step.calls(past.retcon, pacing.turn_to)]
    approved = next((at for at, step in enumerate(steps) if step.approves), None)
    if approved is None or not turns or any(step.approves for step in steps[steps.index(turns[0]) :]):
        return steps
    place = str(turns[-1].arguments["place"]) if turns[-1].calls(pacing.turn_to) else ""
    begun = (fold(step.line.text.partition(":")[0]) for step in steps if step.calls(pacing.scene, pacing.split))
    if not place or not (is_home(place) or any(fold(place).removeprefix("the") in title for title in begun)):
        return steps
    stories = [step for step in steps[approved:] if step.calls(approval.narrate)]
    return [*steps[:approved], *stories, *(step for step in steps[approved:] if step not in stories)]


def _without_repeated_questions(steps: list[Step], part_of: dict[int, int]) -> list[Step]:
    """Each is answered once, where it was last asked."""
    questions = {
        step.number: (step.command, fold(str(step.arguments)))
        for step in steps
        if step.has(Trait.READS) and not step.fault
    }
    last = {question: number for number, question in questions.items()}
    part_of |= {number: last[question] for number, question in questions.items() if last[question] != number}
    return [step for step in steps if step.number not in part_of]


def _sections(steps: list[Step]) -> Iterator[list[Step]]:
    """Each `retcon` or `in` turns to another turn, and an approval is of the one that it stands under."""
    starts = [at for at, step in enumerate(steps) if step.calls(past.retcon, pacing.turn_to)]
    return (steps[start:end] for start, end in zip([0, *starts], [*starts, len(steps)], strict=True))


def _around_approval(steps: list[Step], part_of: dict[int, int]) -> list[Step]:
    if not (approvals := [step for step in steps if step.approves]):
        return steps
    chosen = next((step for step in approvals if step.calls(approval.approve_anyway)), approvals[0])
    part_of |= {step.number: chosen.number for step in approvals if step is not chosen}
    # A new scene or clock would end the turn unplayed, so it follows the approval wherever it is written.
    first = next(at for at, step in enumerate(steps) if step.approves or step.has(Trait.MOVES))
    before, after = steps[:first], list[Step]()
    moved = acted_since = False
    for step in steps[first:]:
        moved = moved or step.has(Trait.MOVES)
        # An action below a new scene belongs to that scene, and so do the rulings on it.
        acted_since = acted_since or (moved and step.calls(playing.act_as))
        if not step.approves:
            for_turn = step.calls(approval.narrate) or (step.has(Trait.FOR_TURN) and not acted_since)
            (before if for_turn else after).append(step)
    return [*before, chosen, *after]


def _join_acts(steps: list[Step], cast: list[Character], part_of: dict[int, int]) -> list[Step]:
    """One mail's `as` lines for a character make one action in each turn."""
    joined: list[Step] = []
    firsts: dict[str, int] = {}
    for step in steps:
        if step.approves or step.has(Trait.MOVES):
            firsts = {}
        if step.calls(playing.act_as):
            typed = str(step.arguments["actor"])
            character = meant(typed, cast)
            if (at := firsts.setdefault(fold(character.name if character else typed), len(joined))) < len(joined):
                first, part_of[step.number] = joined[at], joined[at].number
                line, text = Line(f"{first.line.text}\n{step.text}"), f"{first.text}\n{step.text}"
                joined[at] = replace(first, line=line, arguments={**first.arguments, "text": text})
                continue
        joined.append(step)
    return joined
