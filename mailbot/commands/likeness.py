"""How much a line that stands among prose looks like a command."""

import re
from enum import Enum, auto

from engine import Mistake
from engine.gametime import STAMP, read_duration
from engine.lines import wrapped
from mailbot.commands.command import Command, Trait
from mailbot.commands.steps import fitting, starts_like_command, tidy
from mailbot.store.game import Character
from mailbot.table.names import among, nearest_among

_END_OF_SENTENCE = tuple(".!?…\"'”’)")
# Commands are very short, or have a colon or a number early on. Sentences have neither.
_TERSE = re.compile(r"\S+(?: \S+){0,3}?(?::|\s[-+]?\d)|\S+(?: \S+){0,2}(?<=\w)$")
_PRONOUNS = ("me", "us", "him", "her", "them")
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
    """Whether a line that has a command's form also has a real name, stamp or length where the form wants one."""
    arguments = found.groupdict()
    name = re.sub(r"/ ?\d+", "", arguments.get("name") or "")
    stopped = typed.endswith((*_END_OF_SENTENCE, ",", ";"))
    if Trait.LOOSE in command.traits:
        return not wrapped(before, typed) and not stopped
    if not _are_times(arguments.get("stamp"), arguments.get("span")):
        return False
    match command.verb:
        case "dc":
            return True
        case "tell":  # Whatever the name, unless it is "Tell me: ...", this must not reach the list.
            return name.lower() not in _PRONOUNS and (" " not in name or nearest_among(name, cast) is not None)
        case "result":
            return nearest_among(name, cast) is not None
        case "as":
            return bool(among(name, cast) or re.match(r"\w+: .*\w ?\+ ?\w", found["text"]))
        case "add":
            return re.search(r"\w \d+$", found["text"]) is not None
        case "set" | "bonus":
            words = name.split()
            return any(among(" ".join(words[:count]), cast) for count in range(1, min(len(words), 8)))
    # Fiction has lines such as `Back.` and `Show Ann.`, and a sentence may be wrapped before `pause`.
    if stopped and not re.search(r"[:\d]", typed):
        return False
    if name:
        return among(name, cast) is not None
    return ":" in typed or command.verb == "approve" or not mid_sentence(before, typed)


def _are_times(stamp: str | None, span: str | None) -> bool:
    try:
        if span and span.lower() != "free":
            read_duration(span)
    except Mistake:
        return False
    return stamp is None or STAMP.fullmatch(stamp) is not None
