"""How much a line that stands among prose looks like a command."""

import re
from enum import Enum, auto

from engine.lines import wrapped
from mailbot.commands.command import Command, Trait
from mailbot.commands.steps import fitting, starts_like_command, tidy
from mailbot.store.game import Character
from mailbot.table.names import among, nearest_among

_END_OF_SENTENCE = tuple(".!?…\"'”’)")
# Commands are very short, or have a colon or a number early on. Sentences have neither.
_TERSE = re.compile(r"\S+(?: \S+){0,3}?(?::|\s[-+]?\d)|\S+(?: \S+){0,2}(?<=\w)$")
_ADDRESSED = re.compile(r"\w+ (?P<name>[^:]{1,60}):")


class Likeness(Enum):
    PROSE = auto()
    # It may be a command, or a mistyped one. It is not taken for the end of another command.
    DOUBTFUL = auto()
    # It is a valid command, and is never taken for story.
    CERTAIN = auto()


def mid_sentence(before: str, line: str) -> bool:
    """Whether a mail app seems to have wrapped the line off the sentence before it."""
    return wrapped(before, line) and not before.endswith(_END_OF_SENTENCE)


def likeness(before: str, line: str, cast: list[Character]) -> Likeness:
    """Quotation marks make any line prose."""
    typed = tidy(line)
    if typed[:1] in "\"'":
        return Likeness.PROSE
    fits = fitting(typed)
    if any(_is_certain(command, found, before, typed, cast) for command, found in fits):
        return Likeness.CERTAIN
    if (addressed := _ADDRESSED.match(typed)) and among(addressed["name"], cast):
        return Likeness.DOUBTFUL
    if mid_sentence(before, typed) and not re.search(r"[:\d]", typed):
        return Likeness.PROSE
    is_sentence = typed[:1].isupper() and typed.endswith(_END_OF_SENTENCE) and typed.count(" ") > 1
    mistyped = _TERSE.match(typed[:200]) and starts_like_command(typed)
    return Likeness.DOUBTFUL if mistyped or (fits and not is_sentence) else Likeness.PROSE


def _is_certain(command: Command, found: re.Match[str], before: str, typed: str, cast: list[Character]) -> bool:
    name = re.sub(r"/ ?\d+", "", found.groupdict().get("name") or "")
    # Fiction has lines such as `Help!`, `Back.` and `Show Ann.`; it has no `dc Ann 7.`
    exclaimed = typed.endswith((*_END_OF_SENTENCE, ",", ";")) and not re.search(r"[:\d]", typed)
    if Trait.LOOSE in command.traits:
        return not wrapped(before, typed) and not typed.endswith((*_END_OF_SENTENCE, ",", ";"))
    if command.verb in ("dc", "tell") or (command.verb == "approve" and not exclaimed):
        return True
    if command.verb in ("add", "as"):
        return bool(among(name, cast) or re.search(r"\w \d|\w ?\+ ?\w", found["text"]))
    if command.verb in ("set", "bonus"):
        words = name.split()
        return any(among(" ".join(words[:count]), cast) for count in range(1, min(len(words), 8)))
    if command.verb == "result":
        return nearest_among(name, cast) is not None
    return not exclaimed and (
        among(name, cast) is not None if name else ":" in typed or not mid_sentence(before, typed)
    )
