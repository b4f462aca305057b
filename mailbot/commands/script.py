"""Reading the top of a mail as a list of commands. Where a line is in doubt, it is reported and not guessed at."""

import re
from itertools import pairwise

from engine.lines import wrapped
from engine.names import fold, plain
from mailbot.commands.command import Trait
from mailbot.commands.steps import Step, ends_sentence_of, is_certain, looks_mistyped, recognise, starts_like_command
from mailbot.reading.limits import Limit
from mailbot.store.game import Person
from mailbot.table.names import among, mentions
from mailbot.table.table import Table

MOST_COMMANDS = Limit(200, "commands")
_LONGEST_GREETING = 5  # lines
_GREETING = re.compile(
    r"(?i)(?:hi|hey|hello|hiya|dear|yo|ok|okay|(?:good )?(?:morning|afternoon|evening)|hallo|hola|salut|bonjour|ciao)\b"
)
_CLOSING = re.compile(
    r"(?i)(?:end|(?:many )?thanks?(?: you| a lot| again)?|thx|cheers|best|(?:best |kind )?(?:regards|wishes))"
    r"(?:[,!.] ?[^\W\d]{0,20})?[.!]*"
)
_HEDGE = re.compile(r"(?i)\b(?:but|not?|never|wait|unless|if|except|until|before|first|maybe|stop|cancel)\b|n't|[?\d]")
_IN_THE_STORY = (
    "This is a command in the middle of the story, so it was left out and not done. "
    "Put commands above the story. To keep the line as story, put it in quotation marks."
)


def read_script(table: Table, person: Person, text: str) -> list[Step]:
    """Raises `Refused` past the limit on commands."""
    return _Script(table, person, [line.strip() for line in text.splitlines()]).read()


class _Script:
    def __init__(self, table: Table, person: Person, lines: list[str]) -> None:
        self.table, self.person, self.lines = table, person, lines
        self.cast = table.controlled_by(person)
        self.steps: list[Step] = []

    def read(self) -> list[Step]:
        for at, (before, line) in enumerate(zip(["", *self.lines], self.lines, strict=False)):
            if not line:
                continue
            # "Thanks!" above the commands is a greeting.
            if _CLOSING.fullmatch(line) and not ends_sentence_of(before, line) and (self.steps or line.isalpha()):
                break
            if self._continues(before, line):
                continue
            step = recognise(line, self.person)
            if step.command and ends_sentence_of(before, line) and not (self.steps and self.steps[-1].command):
                step = Step(step.line, fault="This looks like the end of the sentence above it, so it was not done.")
            if step.command or not self._is_small_talk(at):
                self._add(step)
            if step.has(Trait.STORY):
                self._read_story(step, self.lines[at:])
                break
        return self._merge_acts()

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        MOST_COMMANDS.check(len(self.steps))

    def _is_small_talk(self, at: int) -> bool:
        """A greeting above the commands, or a name below them. A hedge or a mistyped command is neither."""
        line = plain(self.lines[at][:200])
        greets, words = _GREETING.match(line), line.split()
        if _HEDGE.search(line) or (not greets and starts_like_command(line)) or not words:
            return False
        if self.steps:
            return len(words) <= 3 and not line[0].islower() and ":" not in line and not any(self.lines[at + 1 :])
        remark = line[0].isupper() and (len(words) > 1 or line[-1] in ",.!") and not re.search(r"\w:", line)
        brief = len(words) <= 8 and sum(map(bool, self.lines[:at])) < _LONGEST_GREETING
        return brief and bool(greets or remark) and not mentions(self.cast).search(line)

    def _continues(self, before: str, line: str) -> bool:
        """Add the line to the last command, if it belongs there."""
        last = self.steps[-1] if self.steps else Step("")
        broken = wrapped(before, line)
        if last.has(Trait.PROSE) or (last.has(Trait.PARAGRAPH) and (before or not last.text)):
            is_order = bool(self.table.rules.grammar.split(line).lines)
            if not is_order and self._begins_another(before, line):
                return False
            joiner = " " if broken and not is_order else "\n" if before else "\n\n"
            last.arguments["text"] = f"{last.text}{joiner}{line}".lstrip()
            return True
        if last.command and (broken or before.endswith((",", ":"))) and not self._begins_another(before, line):
            joined = recognise(f"{last.line} {line}", self.person)
            if joined.command is last.command and len(joined.line) < 2000:
                self.steps[-1] = joined
                return True
        return False

    def _begins_another(self, before: str, line: str) -> bool:
        """A mistyped `tell` must not become the end of the one above it, nor an `ask` the end of a public order."""
        step, for_the_list = recognise(line, self.person), self.steps[-1].verb in ("as", "standing")
        if is_certain(before, line, self.cast) or (step.has(Trait.LOOSE) and for_the_list):
            return True
        if ends_sentence_of(before, line) and not re.search(r"[:\d]", line):
            return False
        return looks_mistyped(line) or step.has(Trait.LOOSE) or (step.command is not None and len(line.split()) <= 2)

    def _read_story(self, step: Step, lines: list[str]) -> None:
        """`lines` begins with the command's own. A last line `approve` is the command; any other one is queried."""
        filled = [at for at, line in enumerate(lines) if line][1:]
        if len(filled) > 1 and _CLOSING.fullmatch(lines[filled[-1]]):
            filled.pop()
        if filled and not ends_sentence_of(lines[filled[-1] - 1], lines[filled[-1]]):
            last = recognise(lines[filled[-1]].strip(".!"), self.person)
            if last.verb == "approve" and lines[filled[-1]][0].isalpha():
                self._add(last)
                lines = lines[: filled[-1]]
        story = [step.text]
        for before, line in pairwise(lines):
            if line and is_certain(before, line, self.cast):
                self._add(Step(line, fault=_IN_THE_STORY))
            else:
                story.append(line)
        step.line, step.arguments["text"] = f"{step.verb}:", "\n".join(story).strip()

    def _merge_acts(self) -> list[Step]:
        """One mail's `as` lines for a character make one action."""
        merged: list[Step] = []
        acts: dict[str, Step] = {}
        for step in self.steps:
            if step.has(Trait.MOVES) or step.verb == "retcon":
                acts = {}
            if step.verb == "as":
                typed = step.arguments["name"] or ""
                character = among(typed, self.cast)
                first = acts.setdefault(fold(character.name if character else typed), step)
                if first is not step:
                    first.arguments["text"] = f"{first.text}\n{step.text}"
                    continue
            merged.append(step)
        return merged
