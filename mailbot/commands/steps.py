"""Recognising one line as a command, as a mistyped one, or as neither."""

import re
from dataclasses import dataclass, field

from engine.names import nearest, plain
from mailbot.commands.catalogue import COMMANDS
from mailbot.commands.command import Command, Trait
from mailbot.store.game import Person

_VERBS = {command.verb for command in COMMANDS}
_BY_START = {verb[:2]: [command for command in COMMANDS if command.verb[:2] == verb[:2]] for verb in _VERBS}
# Mail apps wrap a typed address in these.
_LINK = re.compile(r" ?<mailto:[^<>\s]{1,300}>|<(?=[^<>\s@]{1,64}@[^<>\s]{1,255}>)|(?<=\w)>(?=:| |$)")
_POLITE = re.compile(
    r"(?i)(?:(?:ok|okay|yes|please)[,.!]? )*(approved?|confirm(?:ed)?)(?:,? (?:thanks|thank you|please))?"
)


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
    typed = tidy(line)
    fits = fitting(typed)
    for command, found in fits:
        if command.is_for(person):
            arguments = found.groupdict()
            if "text" in arguments:  # It keeps the dashes, quotes and stops that it was typed with.
                parting = r"[:：]\**" if ":" in found.string[: found.start("text")] else r"(?<=\w)\s"
                arguments["text"] = "".join(re.split(parting, line, maxsplit=1)[1:]).strip()
            return Step(typed, command, arguments)
    return Step(typed, fault="Only a storyteller can do that." if fits else _why_not(typed, person))


def tidy(line: str) -> str:
    return " ".join(_LINK.sub("", plain(line)).split())


def fitting(typed: str) -> list[tuple[Command, re.Match[str]]]:
    """The commands whose form a tidy line has. Bullets, emphasis, courtesy and a closing stop are forgiven."""
    bare = typed.strip("*_`\"'").rstrip(".!,;").lstrip("-•* ")
    bare = polite[1] if (polite := _POLITE.fullmatch(bare[:200])) else bare
    candidates = _BY_START.get(bare[:2].lower(), [])
    return [(command, found) for command in candidates if (found := command.pattern.fullmatch(bare))]


def _why_not(typed: str, person: Person) -> str:
    usable, word = [command for command in COMMANDS if command.is_for(person)], _first_word(typed)
    verbs = {command.verb for command in usable}
    if word in _VERBS - verbs:
        return "Only a storyteller can do that."
    verb = nearest(word, verbs, cutoff=0.5 if len(word) < 3 else 0.65)
    forms = " or: ".join(command.usage for command in usable if command.verb == verb)
    if verb == word:
        return f"This does not fit the command. Write: {forms}"
    if verb:
        return f"This is not a command. Did you mean: {forms}"
    return "This is not a command. Each goes alone on its line; for the list, reply: help"


def _first_word(line: str) -> str:
    found = re.search(r"[^\W\d_]+", line[:40])
    return found[0].lower() if found else ""


def starts_like_command(line: str) -> bool:
    return nearest(_first_word(line), _VERBS, cutoff=0.74) is not None
