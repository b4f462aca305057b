"""Parting the top of a mail into commands. A line in doubt is asked about, and none is passed over without a word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.lines import wrapped
from engine.names import fold, plain
from mailbot.commands import approval, confirming, courtesy
from mailbot.commands.asides import aside_in
from mailbot.commands.command import Command, Trait
from mailbot.commands.likeness import Likeness, likeness, mid_sentence
from mailbot.commands.steps import recognise, starts_like_command
from mailbot.play.cast import Character, CharacterId, Person, Role, Troupe, meant
from mailbot.play.chronicle import Chronicle
from mailbot.reading import closing_block
from mailbot.reading.limits import Limit
from mailbot.store.rows import Line, Query
from mailbot.trust.contents import sign_off_in

MOST_COMMANDS = Limit(200, "commands")
_LONGEST_COMMAND = 2000
_APPROVALS = approval.approve, approval.approve_anyway
_LABELLED = re.compile(r"[^\s:]+(?: [^\s:]+)?:")
_SIGNATURE = re.compile(r"(?im)^\W{0,3}signature\b")
_LEADS_ON = re.compile(
    r"(?i)(?:,|n't|'ll|'d|\b(?:to|and|or|but|then|not|never|just|also|please|i|we|you|they|who|an?|the|my|his|her|your"
    r"|their|this|that|can|could|will|would|shall|should|may|might|must|do|did|does))$"
)
_FIX = re.compile(r"(?i)\W{0,3}fix:? ?(?:line )?#?\d{1,3} ?[:：]\s*")


class Script(NamedTuple):
    lines: list[Line]
    # Those that were taken for a greeting or a signature.
    skipped: list[str]
    has_commands: bool
    approves: bool
    takes_pictures: bool


def read_script(chronicle: Chronicle, person: Person, text: str, below: str = "", inline: Sequence[str] = ()) -> Script:
    """`below` and `inline` are the words below a quote, and inside a quoted letter. May raise `Refused`."""
    found = sign_off_in(chronicle, person, text)
    end = found.start if found and found.sure and not _SIGNATURE.search(text) else len(text)
    reader = _Reader(chronicle, person, [line.strip() for line in text[:end].splitlines()])
    reader.read()
    reader.skipped += filter(None, text[end:].splitlines())
    reader.read_below(below, inline)
    lines = [Line(each.text, each.query) for each in reader.commands]
    handlers = {each.command.run for each in reader.commands if each.command}
    takes_pictures = any(each.has(Trait.PICTURES) for each in reader.commands)
    return Script(lines, reader.skipped, bool(handlers), not handlers.isdisjoint(_APPROVALS), takes_pictures)


def _is_more_prose(before: str, line: str) -> bool:
    return wrapped(before, line) or (line[0].isupper() and line.count(" ") > 2 and not starts_like_command(line))


@dataclass
class _Typed:
    """A command while its lines are being gathered. For `fix 3: LINE`, `command` and `arguments` are that line's."""

    text: str
    command: Command | None = None
    arguments: dict[str, str | None] | None = None
    query: Query = Query.NONE
    # Whether it has nothing after its colon, and whether it has no text even now.
    block: bool = False
    empty: bool = False

    def has(self, traits: Trait) -> bool:
        return self.command is not None and bool(self.command.traits & traits)

    def argument(self, name: str) -> str | None:
        return (self.arguments or {}).get(name)


class _Reader:
    def __init__(self, chronicle: Chronicle, person: Person, lines: list[str]) -> None:
        self.grammar, self.person, self.lines = chronicle.rules.grammar, person, lines
        past = [each for turn in chronicle.retcons.values() for each in turn.past.cast] if person.storyteller else []
        self.cast = Troupe([*chronicle.cast.controlled_by(person), *past])
        self.commands: list[_Typed] = []
        self.skipped: list[str] = []
        # The line that has ended a sheet by looking like a command.
        self._asked_about = -1

    def read(self) -> None:
        closed, closing, sheet_ends = False, self._closing_block(), 0
        for at, (before, line) in enumerate(pairwise(["", *self.lines])):
            if at < sheet_ends:
                continue
            if at == closing and self.commands:
                self.skipped += filter(None, self.lines[at:])
                break
            if not line or (self.commands and not closed and self._continues(self.commands[-1], before, at)):
                continue
            typed = self._recognise(line)
            if typed.command and not (closed and typed.has(Trait.PROSE)):
                closed = False
                if mid_sentence(before, line) and not (self.commands and self.commands[-1].command):
                    typed = _Typed(line, query=Query.END_OF_SENTENCE)
            elif self._is_courtesy(before, at, closed):
                self.skipped.append(line)
                closed = bool(self.commands)
                continue
            elif closed:
                typed = _Typed(line, query=Query.BELOW_CLOSING)
            self._add(typed, before)
            typed.query = Query.IN_SHEET if at == self._asked_about else typed.query
            if typed.has(Trait.SHEET):
                sheet_ends = self._read_sheet(typed, at + 1, closing)
            if typed.has(Trait.STORY):
                self._read_story(typed, self.lines[at:])
                break
        self.commands = [piece for typed in self.commands for piece in self._without_asides(typed)]

    def _closing_block(self) -> int | None:
        """The line at which contact details begin, unless they hold a command or are the text of one."""
        text = "\n".join(self.lines)
        if (start := closing_block(text)) is None:
            return None
        at = text.count("\n", 0, start)
        doubtful = (each for each in self.lines[at:] if each and likeness("", each, self.cast) is Likeness.CERTAIN)
        sets_it = any(self._recognise(each).has(Trait.VERBATIM) for each in self.lines[:at] if each)
        return None if sets_it or any(doubtful) else at

    def read_below(self, below: str, inline: Sequence[str]) -> None:
        """Below a story, a line that begins with `>` may be a sign on a door, and one after `-- ` may be its end."""
        in_story = any(each.has(Trait.STORY) for each in self.commands)
        text, _, signature = f"\n{below}\n".partition("\n-- \n")
        lines = [line.strip() for line in text.strip().splitlines() if in_story or not line.lstrip().startswith(">")]
        if in_story and courtesy.goes_on_after(signature):
            lines += ["--", *signature.strip().splitlines()]
        elif all(not line or (line[0] != ">" and courtesy.signs(line, self.cast)) for line in lines):
            self.skipped, lines = [*self.skipped, *filter(None, lines)], []
        lines += [line for line in inline if likeness("", line[:_LONGEST_COMMAND], self.cast) is Likeness.CERTAIN]
        if lines:
            self.commands.append(_Typed("\n".join(lines).strip(), query=Query.BELOW_QUOTE))

    def _recognise(self, line: str) -> _Typed:
        fix = _FIX.match(line)
        command, arguments = recognise(line[fix.end() :] if fix else line, self.person)
        if fix and not command:
            command, arguments = recognise(line, self.person)
        empty = not (arguments.get("text") or arguments.get("ratings"))
        return _Typed(line, command, arguments, block=empty, empty=empty)

    def _add(self, typed: _Typed, before: str) -> None:
        last = self.commands[-1] if self.commands else None
        # Unread lines that belong together are one thing to mend.
        alike = last and not (last.command or typed.command) and last.query == typed.query
        if (
            last
            and alike
            and (typed.query == Query.BELOW_CLOSING or (not typed.query and _is_more_prose(before, typed.text)))
        ):
            last.text += ("\n" if before else "\n\n") + typed.text
            return
        self.commands.append(typed)
        MOST_COMMANDS.check(len(self.commands))
        if name := typed.argument("newcomer"):
            self.cast = Troupe([*self.cast, Character(CharacterId(name), name, 0)])

    def _is_courtesy(self, before: str, at: int, closed: bool) -> bool:
        line = self.lines[at]
        if closed:
            return courtesy.signs(line, self.cast)
        if not self.commands and self.person.role == Role.GUEST and "?" not in line:  # A yes, in their own words.
            return any(self._recognise(each).command for each in self.lines[at + 1 : at + 20] if each)
        if not self.commands:
            return len(self.skipped) < courtesy.LONGEST_GREETING and courtesy.greets(line, self.cast)
        return (courtesy.closes(line) and not mid_sentence(before, line)) or courtesy.is_signature(self.lines, at)

    def _continues(self, last: _Typed, before: str, at: int) -> bool:
        """Add the line to the last command, if it belongs there or may do."""
        line = self.lines[at]
        broken = wrapped(before, line)
        if last.command is None or last.has(Trait.SHEET):
            return False
        if not last.has(Trait.TEXT) and " " in line and likeness("", line, self.cast) is Likeness.CERTAIN:
            return False  # `turn free` is no more of a list of names.
        if mid_sentence(before, line) and self._may_be_either(last, before, line):
            self._add(_Typed(line, query=Query.COMMAND_OR_TEXT), before)
            return True
        if not last.has(Trait.TEXT):
            unfinished = (broken or before.endswith((",", ":"))) and len(last.text) < _LONGEST_COMMAND
            joined = self._recognise(f"{last.text} {line}") if unfinished else _Typed("")
            if joined.command is not last.command or likeness(before, line, self.cast) is not Likeness.PROSE:
                return False
            last.text = joined.text
            return True
        is_order = last.has(Trait.ORDERS) and bool(self.grammar.split(line).lines)
        if not (before or last.empty or last.has(Trait.PROSE)) or not (
            is_order or self._is_more_text(last, before, at)
        ):
            return False
        last.text += (
            " " if broken and not is_order and not _LABELLED.match(line) else "\n" if before else "\n\n"
        ) + line
        last.empty = False
        return True

    def _may_be_either(self, last: _Typed, before: str, line: str) -> bool:
        """A bare command that a long line above it would swallow. `... never go` above `back.` is only a sentence."""
        if last.argument("addresses") is not None:
            return False
        takes_more = last.has(Trait.TEXT) or self._recognise(f"{last.text} {line}").command is last.command
        typed, ends_sentence = self._recognise(line), line[0].islower() and not line[-1].isalnum()
        if not takes_more or not typed.command or likeness(before, line, self.cast) is not Likeness.PROSE:
            return False
        if typed.has(Trait.PROSE):  # `ask` and `leave` begin many a wrapped line, but after a word such as `to`.
            return not last.has(Trait.ORDERS) and not _LEADS_ON.search(before)
        return not ends_sentence and likeness("", line.rstrip(".!"), self.cast) is Likeness.CERTAIN

    def _is_more_text(self, last: _Typed, before: str, at: int) -> bool:
        """The wider the audience of a command's text, the surer it must be that a line is more of it."""
        line = self.lines[at]
        if last.has(Trait.VERBATIM):
            signs_off = not last.block and courtesy.signs_off(self.lines, at)
            return not signs_off and likeness("", line, self.cast) is not Likeness.CERTAIN
        if last.argument("addresses") is not None:
            return "@" in line and not self._recognise(line).command
        if likeness(before, line, self.cast) is not Likeness.PROSE:
            return False
        if not (last.empty or mid_sentence(before, line)) and courtesy.signs_off(self.lines, at):
            return False
        if last.has(Trait.ORDERS):  # for the list
            return (last.block or wrapped(before, line)) and not self._recognise(line).has(Trait.LOOSE)
        if last.argument("ratings") is not None:
            return bool(re.search(r"\d", line))
        is_sentence = (not line[0].islower() or before[-1:].isalnum() or before.endswith(",")) and not line[
            -1
        ].isalnum()
        return last.has(Trait.PROSE) or last.block or wrapped(before, line) or is_sentence

    def _without_asides(self, typed: _Typed) -> list[_Typed]:
        """A private word, an action or some lore may turn aside to someone for whom it is not meant."""
        addressee = typed.argument("addressee")
        if not self.person.storyteller or not (addressee or typed.has(Trait.ORDERS) or typed.argument("entry")):
            return [typed]
        colons = [found.end() for found in re.finditer("[:：]", typed.text[:400])]
        start = colons[1 if _FIX.match(typed.text) else 0]
        names = re.split(r"(?i),| and | ?& ?", plain(addressee or ""))
        addressed = [each for name in (addressee or "", *names) if (each := meant(name, self.cast))]
        at = aside_in(typed.text[start:], self.cast, addressed if addressee else None)
        if at is None or not typed.text[start : start + at].strip():
            return [typed]
        aside, typed.text = typed.text[start + at :].strip(), typed.text[: start + at].rstrip()
        return [typed, _Typed(aside, query=Query.FOR_SOMEONE_ELSE)]

    def _read_sheet(self, typed: _Typed, start: int, closing: int | None) -> int:
        """Sheets have rows called Status, Notes and Lore, so nothing in one is run. Returns the line after it."""
        end = start
        while end < len(self.lines) and end != closing:
            line = self.lines[end]
            inner = self._recognise(line[:_LONGEST_COMMAND]) if line else _Typed("")
            if inner.has(Trait.SHEET) or (inner.command and inner.command.run is confirming.end_sheet):
                break
            if line and not self.lines[end - 1] and courtesy.closes(line) and courtesy.signs_off(self.lines, end):
                break
            if inner.command and self._is_no_row(inner, line):
                self._asked_about = end
                break
            end += 1
        typed.text = "\n".join([typed.text, *self.lines[start:end]]).strip()
        ended = end < len(self.lines) and fold(self.lines[end]).strip("*-=") in ("endsheet", "endofsheet")
        return end + ended

    def _is_no_row(self, inner: _Typed, line: str) -> bool:
        """Whether a line in a sheet would be a costly thing to take for a row of it."""
        if inner.has(Trait.STORY | Trait.REPLIES):
            return True
        arguments = inner.arguments or {}
        names = [arguments.get(each) for each in ("name", "actor", "addressee", "order", "name_and_rest", "names")]
        about_someone = any(names) or bool(arguments.get("ratings")) or line[0].islower()
        return about_someone and not inner.has(Trait.PROSE) and likeness("", line, self.cast) is Likeness.CERTAIN

    def _read_story(self, typed: _Typed, lines: list[str]) -> None:
        """`lines` begins with the command's own. It takes all the rest, but for a last line `approve`."""
        for at in [at for at, line in enumerate(lines) if line and at][-3:]:
            last = self._recognise(lines[at])
            approves = last.command is not None and last.command.run in _APPROVALS
            alone = lines[at][0].isalpha() and not mid_sentence(lines[at - 1], lines[at])
            if approves and alone and courtesy.is_signature(lines, at + 1):
                self._add(last, "")
                self.skipped += filter(None, lines[at + 1 :])
                lines = lines[:at]
                break
        typed.text = "\n".join(lines).strip()
