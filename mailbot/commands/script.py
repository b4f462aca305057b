"""Reading the top of a mail as a list of commands. Where a line is in doubt, it is reported and not guessed at."""

import re
from dataclasses import dataclass, field

from engine.lines import wrapped
from engine.names import nearest, plain
from mailbot.commands.catalogue import COMMANDS
from mailbot.commands.command import Command, Trait
from mailbot.reading.limits import Limit
from mailbot.store.game import Person
from mailbot.table.names import among
from mailbot.table.table import Table

MOST_COMMANDS = Limit(200, "commands")
_VERBS = {command.verb for command in COMMANDS}
_BY_START = {start: [each for each in COMMANDS if each.verb[:2] == start] for start in {verb[:2] for verb in _VERBS}}
_THANKS = r"end|(?:many )?thanks?(?: you| a lot| again)?|thx"
_CLOSING = re.compile(
    rf"(?:{_THANKS}|cheers|best|(?:best |kind )?(?:regards|wishes))(?:[,!.] ?[^\W\d]{{0,20}})?[.!]*", re.I
)
_HEDGE = re.compile(
    r"\b(?:but|not?|never|wait|unless|if|except|until|before|first|maybe|hold|stop|cancel)\b|n't|\?", re.I
)
# Mail apps add these to a typed address.
_LINK = re.compile(r" ?<mailto:[^<>\s]*>|<(?=[^<>\s]+@[^<>\s]+>)|(?<=\w)>(?=:| |$)")


@dataclass
class Step:
    """A command with its arguments, or a line that is none, with the reason."""

    line: str
    command: Command | None = None
    arguments: dict[str, str | None] = field(default_factory=dict)
    fault: str = ""

    def has(self, traits: Trait) -> bool:
        return self.command is not None and bool(self.command.traits & traits)

    @property
    def verb(self) -> str:
        return self.command.verb if self.command else ""

    def run_on(self, joiner: str, more: str) -> None:
        self.arguments["text"] = f"{self.arguments['text']}{joiner}{more}".lstrip()


def read_script(table: Table, person: Person, text: str) -> list[Step]:
    """Raises `Refused` past the limit on commands."""
    return _Script(table, person, [line.rstrip() for line in text.splitlines()]).read()


class _Script:
    def __init__(self, table: Table, person: Person, lines: list[str]) -> None:
        self.table, self.person, self.lines = table, person, lines
        self.steps: list[Step] = []

    def read(self) -> list[Step]:
        for at, line in enumerate(self.lines):
            if not line.strip():
                continue
            before = self.lines[at - 1] if at else ""
            if _CLOSING.fullmatch(line.strip()) and not wrapped(before, line):
                if self.steps or re.fullmatch(r"(?i)(?:thanks|end)\.?", line.strip()):
                    break
            elif not self._continues(before, line):
                step = self._step(line)
                if step.command or not self._is_small_talk(at):
                    self._add(step, before, line)
                if step.has(Trait.STORY):
                    self._read_story(step, self.lines[at + 1 :])
                    break
        return self._merge_acts()

    def _add(self, step: Step, before: str, line: str) -> None:
        if step.command and wrapped(before, line) and not self._is_command(before):
            step = Step(step.line, fault="This looks like the end of the sentence above it, so it was not done.")
        self.steps.append(step)
        MOST_COMMANDS.check(len(self.steps))

    def _is_command(self, line: str) -> bool:
        """Whether a line began or continued the last command."""
        return bool(self.steps and self.steps[-1].command)

    def _step(self, line: str) -> Step:
        typed = " ".join(_LINK.sub("", plain(line)).split())
        fitting = self._fitting(typed) or self._fitting(typed.strip("*_`\"'").rstrip(".!,;").lstrip("-•* "))
        for command, found in fitting:
            if command.is_for(self.person):
                arguments = found.groupdict()
                # What will be read as story keeps the dashes and quotes that it was typed with.
                if arguments.get("text") and typed[: found.start("text")].rstrip().endswith(":") and ":" in line:
                    arguments["text"] = _LINK.sub("", line).partition(":")[2].strip()
                return Step(typed, command, arguments)
        return Step(typed, fault="Only a storyteller can do that." if fitting else self._why_not(typed))

    def _fitting(self, typed: str) -> list[tuple[Command, re.Match[str]]]:
        candidates = _BY_START.get(typed[:2].lower(), [])
        return [(command, found) for command in candidates if (found := command.pattern.fullmatch(typed))]

    def _why_not(self, typed: str) -> str:
        usable = [command for command in COMMANDS if command.is_for(self.person)]
        word = _first_word(typed)
        if word in _VERBS and word not in {command.verb for command in usable}:
            return "Only a storyteller can do that."
        verb = nearest(word, {command.verb for command in usable}, cutoff=0.5 if len(word) < 3 else 0.65)
        forms = " or: ".join(command.usage for command in usable if command.verb == verb)
        if not verb:
            return "This is not a command. For the list, reply: help"
        return (
            f"This does not fit the command. Write: {forms}"
            if verb == word
            else f"Not a command. Did you mean: {forms}"
        )

    def _is_small_talk(self, at: int) -> bool:
        """A greeting above the commands, or a name below them. A hedge or a mistyped command is neither."""
        line = plain(self.lines[at]).strip()
        words = line.split()
        if _HEDGE.search(line) or re.search(r"[\d:]", line) or _resembles_command(line):
            return False
        if not self.steps:
            return len(words) <= 8 and not any(
                among(word.strip(",.!"), self.table.controlled_by(self.person)) for word in words[2:]
            )
        return len(words) <= 3 and not line[0].islower() and not any(map(str.strip, self.lines[at + 1 :]))

    def _continues(self, before: str, line: str) -> bool:
        """Add the line to the last command, if it belongs there."""
        last = self.steps[-1] if self.steps else None
        if not last or not last.command:
            return False
        broken = wrapped(before, line)
        if self._stands_as_command(line, broken) or (
            not broken and self._step(line).command and not last.has(Trait.PROSE | Trait.PARAGRAPH)
        ):
            return False
        if last.has(Trait.PROSE) or (last.has(Trait.PARAGRAPH) and (before or not last.arguments["text"])):
            is_order = bool(self.table.rules.grammar.split(line).lines)
            if not is_order and _resembles_command(line) and (":" in line or not broken) and _is_terse(line):
                return False
            last.run_on(" " if broken and not is_order else "\n" if before else "\n\n", line.strip())
            return True
        if before and (broken or before.endswith((",", ":"))) and not self._step(line).command:
            joined = self._step(f"{last.line} {line}")
            if joined.command is last.command and not (
                _resembles_command(line) and _is_terse(line) and before[-1] not in ",:"
            ):
                self.steps[-1] = joined
                return True
        return False

    def _stands_as_command(self, line: str, broken: bool) -> bool:
        """Whether a line among story text is a valid command. `Help!` and `Show yourself` are story."""
        typed = " ".join(plain(line).split())
        for command, found in self._fitting(typed):
            if Trait.LOOSE in command.traits:
                return not broken and typed[-1] not in ".!?,;\"'"
            name = found.groupdict().get("name")
            if name is None or command.verb in ("tell", "retcon") or self._begins_with_name(name):
                return True
            if command.verb in ("add", "as") and re.search(r"\d|\w ?\+ ?\w", found["text"]):
                return True
        return False

    def _begins_with_name(self, typed: str) -> bool:
        words, cast = re.sub(r"/\d+", "", typed).split(), self.table.controlled_by(self.person)
        whole = re.search(r"\d", typed) is None and not typed.lower().endswith(("ap", "wounds", "willpower"))
        return any(
            among(" ".join(words[:count]), cast)
            for count in range(len(words) if whole and len(words) > 3 else 1, len(words) + 1)
        )

    def _read_story(self, step: Step, lines: list[str]) -> None:
        """A last line `approve` is the command. Any other command is neither story nor done, but queried."""
        filled = [at for at, line in enumerate(lines) if line.strip()]
        for at in filled[-2:]:
            last = self._step(lines[at])
            if last.verb == "approve" and all(
                _CLOSING.fullmatch(line.strip()) for line in lines[at + 1 :] if line.strip()
            ):
                if wrapped(lines[at - 1] if at else step.line, lines[at]) and not re.search(
                    r"[.!?…\"'”’]$", lines[at - 1] if at else step.line
                ):
                    break
                self.steps.append(last)
                lines = lines[:at]
                break
        story, before = [step.arguments["text"] or ""], step.line
        for line in lines:
            if line.strip() and self._stands_as_command(line, wrapped(before, line)):
                fault = (
                    "This is a command in the middle of the story, so it was left out and not done. "
                    "Put commands above the story; to keep the line as story, put it in quotation marks."
                )
                self.steps.append(Step(line.strip(), fault=fault))
                MOST_COMMANDS.check(len(self.steps))
            else:
                story.append(line)
            before = line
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
                character = among(typed, self.table.game.cast.values())
                first = acts.setdefault(character.name if character else typed.casefold(), step)
                if first is not step:
                    first.run_on("\n", step.arguments["text"] or "")
                    continue
            merged.append(step)
        return merged


def _first_word(line: str) -> str:
    found = re.search(r"[^\W\d_]+", line[:40])
    return found[0].lower() if found else ""


def _resembles_command(line: str) -> bool:
    word = _first_word(line)
    return word in _VERBS or (word not in ("hello", "hey", "hi", "dear") and bool(nearest(word, _VERBS, cutoff=0.75)))


def _is_terse(line: str) -> bool:
    """Commands are short, or have a colon or a number early on. Sentences are not, and end in a stop."""
    return bool(re.search(r"^\S+(?: \S+){0,3}?(?::|\s[-+]?\d)", line.strip())) or (
        len(line.split()) <= 2 and line.rstrip()[-1].isalnum()
    )
