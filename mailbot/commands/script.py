"""Reading the top of a mail as a list of commands. Where a line is in doubt, it is reported and not guessed at."""

import re
from itertools import pairwise

from engine.lines import wrapped
from engine.names import fold, plain
from mailbot.commands.command import Trait
from mailbot.commands.likeness import Likeness, likeness, mid_sentence
from mailbot.commands.steps import Step, recognise, starts_like_command
from mailbot.reading.limits import Limit
from mailbot.store.game import Character, Person
from mailbot.table.names import among, mentions
from mailbot.table.table import Table

MOST_COMMANDS = Limit(200, "commands")
_LONGEST_GREETING = 5  # lines
_LONGEST_COMMAND = 2000
_GREETING = re.compile(
    r"(?i)(?:hi|hey|hello|hiya|dear|yo|ok|okay|(?:good )?(?:morning|afternoon|evening)|hallo|hola|salut|bonjour|ciao)\b"
)
_CLOSING = re.compile(
    r"(?i)(?:end|(?:many )?thanks?(?: you| a lot| again)?(?: for [^\d:?,]{1,50})?|thx|cheers|(?:all the )?best"
    r"|(?:best |kind )?(?:regards|wishes))(?:(?:[,!.]| [-–—]) ?[^\W\d]{0,20})?[.!]*"
)
_SIGNED = re.compile(r"(?:[-~–—] ?)?[^\W\d_][\w.'-]{0,24}(?: [^\W\d_][\w.'-]{0,24}){0,2}(?<!\w\w\.)")
_HEDGE = re.compile(
    r"(?i)\b(?:but|not?|never|wait|unless|if|except|until|before|first|maybe|stop|cancel|approve|confirm)\b|n't"
)
_IN_THE_STORY = (
    "This is a command in the middle of the story, so it was left out and not done. "
    "Put commands above the story. To keep the line as story, put it in quotation marks."
)


def read_script(table: Table, person: Person, text: str) -> list[Step]:
    """Raises `Refused` past the limit on commands."""
    return _Script(table, person, [line.strip() for line in text.splitlines()]).read()


def _closes(line: str) -> bool:
    return _CLOSING.fullmatch(line) is not None and not _HEDGE.search(line)


class _Script:
    def __init__(self, table: Table, person: Person, lines: list[str]) -> None:
        self.grammar, self.person, self.lines = table.rules.grammar, person, lines
        self.cast = table.controlled_by(person)
        self.steps: list[Step] = []
        # The last command had nothing after its colon, so the lines below it are its text.
        self.block = False

    def read(self) -> list[Step]:
        for at, (before, line) in enumerate(pairwise(["", *self.lines])):
            # "Thanks!" above the commands is a greeting.
            if _closes(line) and not mid_sentence(before, line) and (self.steps or line.isalpha()):
                break
            if not line or (self.steps and self._continues(self.steps[-1], before, line)):
                continue
            step = recognise(line, self.person)
            if step.command and mid_sentence(before, line) and not (self.steps and self.steps[-1].command):
                step = Step(step.line, fault="This looks like the end of the sentence above it, so it was not done.")
            if step.command or not (self._is_signature(self.lines[at:]) if self.steps else self._is_greeting(at)):
                self._add(step)
            if step.has(Trait.STORY):
                self._read_story(step, self.lines[at:])
                break
        return self._merge_acts()

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        MOST_COMMANDS.check(len(self.steps))
        self.block = not step.text
        if step.verb == "add":
            self.cast.append(Character(step.arguments["name"] or ""))

    def _is_greeting(self, at: int) -> bool:
        """A hedge, a mistyped command or a ruling in plain words is no greeting."""
        line = plain(self.lines[at][:200])
        if (
            _HEDGE.search(line)
            or mentions(self.cast).search(line)
            or sum(map(bool, self.lines[:at])) >= _LONGEST_GREETING
        ):
            return False
        words = len(line.split())
        leads_in = line.endswith(":") and words > 2
        remark = line[:1].isupper() and (words > 1 or line[-1] in ",.!") and not re.search(r"\w:|[?\d]", line)
        return words <= 12 and bool(_GREETING.match(line) or ((remark or leads_in) and not starts_like_command(line)))

    def _is_signature(self, lines: list[str]) -> bool:
        """Whether these last lines are no more than a closing and a name."""
        filled = [line for line in lines if line]
        if filled and _closes(filled[0]):
            filled.pop(0)
        if len(filled) != 1:
            return not filled
        name = filled[0]
        return bool(_SIGNED.fullmatch(name)) and not (
            name[0].islower() or _HEDGE.search(name) or starts_like_command(name)
        )

    def _continues(self, last: Step, before: str, line: str) -> bool:
        """Add the line to the last command, if it belongs there."""
        broken = wrapped(before, line)
        if not last.has(Trait.PROSE | Trait.PARAGRAPH):
            unfinished = last.command and (broken or before.endswith((",", ":"))) and len(last.line) < _LONGEST_COMMAND
            joined = recognise(f"{last.line} {line}", self.person) if unfinished else None
            if (
                not joined
                or joined.command is not last.command
                or likeness(before, line, self.cast) is not Likeness.PROSE
            ):
                return False
            self.steps[-1] = joined
            return True
        if not (before or last.has(Trait.PROSE) or not last.text):
            return False
        is_order = last.has(Trait.ORDERS) and bool(self.grammar.split(line).lines)
        if not is_order and not self._is_more_text(last, before, line):
            return False
        joiner = " " if broken and not is_order else "\n" if before else "\n\n"
        last.arguments["text"] = f"{last.text}{joiner}{line}".lstrip()
        return True

    def _is_more_text(self, last: Step, before: str, line: str) -> bool:
        """The wider the audience of a command's text, the surer it must be that a line is more of it."""
        if likeness(before, line, self.cast) is not Likeness.PROSE:
            return False
        if last.has(Trait.ORDERS):  # for the list
            return (self.block or wrapped(before, line)) and not recognise(line, self.person).has(Trait.LOOSE)
        if last.verb == "add":
            return bool(re.search(r"\d", line))
        is_sentence = not line[0].islower() and not line[-1].isalnum()
        return last.has(Trait.PROSE) or self.block or wrapped(before, line) or is_sentence

    def _read_story(self, step: Step, lines: list[str]) -> None:
        """`lines` begins with the command's own. A last line `approve` is the command; any other one is queried."""
        for at in [at for at, line in enumerate(lines) if line and at][-3:]:
            last, stands_alone = recognise(lines[at], self.person), not mid_sentence(lines[at - 1], lines[at])
            if (
                last.verb == "approve"
                and lines[at][0].isalpha()
                and stands_alone
                and self._is_signature(lines[at + 1 :])
            ):
                self._add(last)
                lines = lines[:at]
                break
        story, runs_on = [step.text], False
        for before, line in pairwise(lines):
            if line and likeness(before, line, self.cast) is Likeness.CERTAIN:
                self._add(Step(line, fault=_IN_THE_STORY))
                runs_on = recognise(line, self.person).has(Trait.PARAGRAPH | Trait.PROSE)
            elif runs_on and (line or self.steps[-1].line.endswith(":")):
                # The rest of a private word is no more for the list than its first line.
                self.steps[-1].line = f"{self.steps[-1].line[:_LONGEST_COMMAND]} {line}".strip()
            else:
                story.append(line)
                runs_on = False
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
