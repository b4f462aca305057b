"""Reading one line into a value: a command with its arguments, or the reason why it is none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from engine import Mistake
from engine.decoration import undecorated, unlinked
from engine.names import nearest
from mailbot.commands import approval
from mailbot.commands.arguments import read_arguments
from mailbot.commands.catalogue import COMMANDS
from mailbot.commands.command import Command, Handler, Trait
from mailbot.play.cast import Person
from mailbot.play.phrases import Refusal, say
from mailbot.store.rows import Line, Query

_VERBS = {command.verb for command in COMMANDS}
# A slip in one of the others is likelier to be a name, such as Lin or Brook, or a word such as Love.
_MISTYPED = _VERBS - {
    "in",
    "book",
    "cast",
    "lore",
    "move",
    "note",
    "notes",
    "keep",
    "loud",
    "rest",
    "heal",
    "gear",
    "end",
    "join",
    "watch",
    "leave",
    "storyteller",
}
_BY_START = {verb[:2]: [command for command in COMMANDS if command.verb[:2] == verb[:2]] for verb in _VERBS}
_POLITE = re.compile(
    r"(?i)(?:(?:ok|okay|yes|please|(?:that|it) was me)[,.!]? )*"
    r"(approved?|confirm(?:ed)?|quiet|loud|watch|status|recap|book|draft)(?:,? (?:thanks|thank you|please|pl[sz]))?"
)
_HELLO = re.compile(r"(?i)^(?:hi|hello|hey|sure|yes|ok|thanks)\b[^:]{0,40}?[!,.] (?=join )")
_QUERIES = {
    Query.END_OF_SENTENCE: "end_of_sentence",
    Query.COMMAND_OR_TEXT: "command_or_text",
    Query.FOR_SOMEONE_ELSE: "for_someone_else",
    Query.BELOW_CLOSING: "below_closing",
    Query.BELOW_QUOTE: "below_quote",
    Query.IN_SHEET: "in_sheet",
    Query.PICTURE: "whose_picture",
}


@dataclass(frozen=True)
class Step:
    # Its place in the mail, from 1.
    number: int
    line: Line
    command: Command | None = None
    arguments: Mapping[str, object] = field(default_factory=dict)
    fault: Mistake | None = None

    def has(self, traits: Trait) -> bool:
        return self.command is not None and bool(self.command.traits & traits)

    def calls(self, *handlers: Handler) -> bool:
        return self.command is not None and self.command.run in handlers

    @property
    def approves(self) -> bool:
        return self.calls(approval.approve, approval.approve_anyway)

    @property
    def text(self) -> str:
        return str(self.arguments.get("text") or "")


def read_step(number: int, line: Line, person: Person, clock: datetime) -> Step:
    if line.query in _QUERIES:
        return Step(number, line, fault=Refusal(_QUERIES[line.query], number=number))
    command, typed = recognise(line.text, person)
    if command is None:
        return Step(number, line, fault=_why_not(undecorated(line.text.partition("\n")[0]), person))
    try:
        story = {"line": line} if Trait.STORY in command.traits else {}
        return Step(number, line, command, read_arguments(typed, clock) | story)
    except Mistake as mistake:
        return Step(number, line, command, fault=mistake)


def recognise(text: str, person: Person) -> tuple[Command | None, dict[str, str | None]]:
    """The command that this person would mean by the first line, and its arguments as typed. Any more is its text."""
    line, _, more = text.partition("\n")
    for command, found in fitting(undecorated(line)):
        if command.is_for(person):
            typed = found.groupdict()
            for name in {"text", "ratings"}.intersection(name for name in typed if typed[name] is not None):
                first = _after(r"[:：]" if ":" in found.string[: found.start(name)] else r"(?<=[^\W\d_])[*_]*\s", line)
                first = first if typed[name] or found.string.endswith((":", ": ")) else ""
                typed[name] = f"{first}\n{more}".strip()
            return command, typed
    return None, {}


def _after(parting: str, line: str) -> str:
    """A command's text keeps the dashes, quotes and emphasis that it had, but for any that began on the command."""
    head, *text = re.split(f"({parting}[*_]*)", unlinked(line), maxsplit=1)
    if not text:
        return ""
    marks = re.findall(r"(?<!\S)[*_]+(?=\w)|(?<=[\w:：])[*_]+(?!\w)", head + text[0])
    return (text[1].strip().removesuffix(marks[-1]) if len(marks) % 2 else text[1]).strip()


def fitting(typed: str) -> list[tuple[Command, re.Match[str]]]:
    """The commands whose form an undecorated line has. Quotation marks, courtesy and a closing stop are forgiven."""
    bare = typed.strip("\"'").rstrip(".!,;").lstrip("- ")
    bare = polite[1] if (polite := _POLITE.fullmatch(bare[:200])) else bare
    bare = _HELLO.sub("", bare)
    candidates = _BY_START.get(bare[:2].lower(), [])
    return [(command, found) for command in candidates if (found := command.pattern.fullmatch(bare))]


def _why_not(typed: str, person: Person) -> Refusal:
    usable, word = [command for command in COMMANDS if command.is_for(person)], _first_word(typed)
    verbs = {command.verb for command in usable}
    if word in _VERBS - verbs:
        return Refusal("storytellers_only")
    if word == "set" and not person.storyteller and fitting(typed):
        return Refusal("request_a_change", line=typed)
    if (
        len(typed.split()) > 3
        and (typed[0].isupper() or not starts_like_command(typed))
        and word not in verbs
        and ":" not in typed
    ):
        return Refusal("not_a_command", guess=say("story_needs_narration") if person.storyteller else say("see_help"))
    verb = nearest(word, verbs, cutoff=0.5 if len(word) < 3 else 0.65)
    forms = [command.usage for command in usable if command.verb == verb]
    if verb == word:
        # Those that share the most words with the line.
        shared = {each: len({*re.findall("[a-z]+", each)} & {*re.findall("[a-z]+", typed.lower())}) for each in forms}
        forms = [each for each in forms if shared[each] == max(shared.values())]
        return Refusal("does_not_fit", forms=forms)
    return Refusal("not_a_command", guess=say("meant_command", forms=forms) if verb else say("see_help"))


def _first_word(line: str) -> str:
    found = re.search(r"[^\W\d_]+", line[:40])
    return found[0].lower() if found else ""


def starts_like_command(line: str) -> bool:
    word = _first_word(line)
    return (word in _VERBS and word not in ("in", "storyteller")) or nearest(word, _MISTYPED, cutoff=0.74) is not None
