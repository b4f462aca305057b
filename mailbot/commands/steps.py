"""Recognising one line as a command, as a mistyped one, or as neither."""

import re
from dataclasses import dataclass, field

from engine.lines import wrapped
from engine.names import nearest, plain
from mailbot.commands.catalogue import COMMANDS
from mailbot.commands.command import Command, Trait
from mailbot.store.game import Character, Person
from mailbot.table.names import among

_VERBS = {command.verb for command in COMMANDS}
_BY_START = {verb[:2]: [command for command in COMMANDS if command.verb[:2] == verb[:2]] for verb in _VERBS}
# Mail apps wrap a typed address in these.
_LINK = re.compile(r" ?<mailto:[^<>\s]{1,300}>|<(?=[^<>\s@]{1,64}@[^<>\s]{1,255}>)|(?<=\w)>(?=:| |$)")
_TERSE = re.compile(r"\S+(?: \S+){0,3}?(?::|\s[-+]?\d)|\S+(?: \S+)?(?<=\w)$")
_END_OF_SENTENCE = tuple(".!?…\"'”’)")


@dataclass(eq=False)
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

    @property
    def text(self) -> str:
        return self.arguments.get("text") or ""


def recognise(line: str, person: Person) -> Step:
    """Bullets, emphasis and a closing stop are forgiven."""
    typed = _tidy(line)
    fitting = _fitting(typed.strip("*_`\"'").rstrip(".!,;").lstrip("-•* "))
    for command, found in fitting:
        if command.is_for(person):
            arguments = found.groupdict()
            if "text" in arguments:  # It keeps the dashes, quotes and stops that it was typed with.
                colon = ":" in found.string[: found.start("text")]
                arguments["text"] = "".join(
                    re.split(r"[:：]\**" if colon else r"(?<=\w)\s", line, maxsplit=1)[1:]
                ).strip()
            return Step(typed, command, arguments)
    return Step(typed, fault="Only a storyteller can do that." if fitting else _why_not(typed, person))


def _tidy(line: str) -> str:
    return " ".join(_LINK.sub("", plain(line)).split())


def _fitting(typed: str) -> list[tuple[Command, re.Match[str]]]:
    candidates = _BY_START.get(typed[:2].lower(), [])
    return [(command, found) for command in candidates if (found := command.pattern.fullmatch(typed))]


def _why_not(typed: str, person: Person) -> str:
    usable, word = [command for command in COMMANDS if command.is_for(person)], _first_word(typed)
    verbs = {command.verb for command in usable}
    if word in _VERBS - verbs:
        return "Only a storyteller can do that."
    verb = nearest(word, verbs, cutoff=0.5 if len(word) < 3 else 0.65)
    forms = " or: ".join(command.usage for command in usable if command.verb == verb)
    if verb == word:
        return f"This does not fit the command. Write: {forms}"
    return (
        f"This is not a command. Did you mean: {forms}" if verb else "This is not a command. For the list, reply: help"
    )


def _first_word(line: str) -> str:
    found = re.search(r"[^\W\d_]+", line[:40])
    return found[0].lower() if found else ""


def starts_like_command(line: str) -> bool:
    return nearest(_first_word(line), _VERBS, cutoff=0.74) is not None


def looks_mistyped(line: str) -> bool:
    """Commands are very short, or have a colon or a number early on. Sentences have neither."""
    return _TERSE.match(_tidy(line[:200])) is not None and starts_like_command(line)


def ends_sentence_of(before: str, line: str) -> bool:
    """Whether a mail app seems to have wrapped the line off the sentence before it."""
    return wrapped(before, line) and not before.endswith(_END_OF_SENTENCE)


def is_certain(before: str, line: str, cast: list[Character]) -> bool:
    """Whether a line in the midst of prose is a command all the same. `Help!` and `Show Ann the door` are not."""
    return any(_is_no_prose(command, found, before, cast) for command, found in _fitting(_tidy(line)))


def _is_no_prose(command: Command, found: re.Match[str], before: str, cast: list[Character]) -> bool:
    line, name = found.string, re.sub(r"/ ?\d+", "", found.groupdict().get("name") or "")
    if Trait.LOOSE in command.traits:
        return not wrapped(before, line) and not line.endswith((*_END_OF_SENTENCE, ",", ";"))
    # These are never story, even with a misspelt name.
    if command.verb in ("approve", "dc", "tell"):
        return True
    if command.verb in ("add", "as") and re.search(r"\w \d|\w ?\+ ?\w", found["text"]):
        return True
    if command.verb in ("set", "bonus"):
        words = name.split()
        return any(among(" ".join(words[:count]), cast) for count in range(1, min(len(words), 8)))
    return among(name, cast) is not None if name else ":" in line or not ends_sentence_of(before, line)
