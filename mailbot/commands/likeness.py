"""How much a line that stands meant prose looks like a command."""

import re
from enum import Enum, auto

from engine import Mistake
from engine.decoration import undecorated
from engine.gametime import STAMP, read_duration
from engine.lines import wrapped
from engine.names import nearest
from mailbot.commands.arguments import VERDICTS
from mailbot.commands.command import Command, Trait
from mailbot.commands.steps import fitting, starts_like_command
from mailbot.play.cast import Character, meant, nearest_among

_END_OF_SENTENCE = tuple(".!?…\"'”’)")
# Commands are very short, or have a colon or a number early on. Sentences have neither.
_TERSE = re.compile(r"\S+(?: \S+){0,3}?(?::|\s[-+]?\d)|\S+(?: \S+){0,2}(?<=\w)$")
_LONGEST_LINE, _LONGEST_NAME = 2000, 3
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
    typed = undecorated(line)
    if typed[:1] in "\"'":
        return Likeness.PROSE
    fits = _fitting(typed)
    if any(_is_certain(command, found, before, typed, cast) for command, found in fits):
        return Likeness.CERTAIN
    if (addressed := _ADDRESSED.match(typed)) and meant(addressed["name"], cast):
        return Likeness.DOUBTFUL
    if mid_sentence(before, typed) and not re.search(r"[:\d]", typed):
        return Likeness.PROSE
    is_sentence = typed[:1].isupper() and typed.endswith(_END_OF_SENTENCE) and typed.count(" ") > 1
    mistyped = _TERSE.match(typed[:200]) and starts_like_command(typed)
    return Likeness.DOUBTFUL if mistyped or (fits and not is_sentence) else Likeness.PROSE


def command_in_story(text: str, cast: list[Character]) -> int | None:
    """Where the first line that may be a command begins. A story's questions and pleas for help are its own."""
    at, lines = 0, text.split("\n")
    for before, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        typed = undecorated(line[:_LONGEST_LINE])
        for command, found in _fitting(typed) if typed[:1] not in "\"'" else ():
            if Trait.PROSE in command.traits or (Trait.LOOSE in command.traits and wrapped(line, following)):
                continue
            in_sentence = mid_sentence(before, line) or wrapped(line, following)
            if _is_certain(command, found, "", typed, cast) or (not in_sentence and _is_likely(found, typed, cast)):
                return at
        at += len(line) + 1
    return None


def _fitting(typed: str) -> list[tuple[Command, re.Match[str]]]:
    """`In the dark,` and `Search the docks` have the form of commands, and are far likelier to be story."""

    def is_story(found: re.Match[str]) -> bool:
        arguments = found.groupdict()
        if place := arguments.get("place"):
            return len(arguments) == 1 and (typed[-1] in ".,;!?" or len(place.split()) > 4 or place.islower())
        return "words" in arguments and (typed[0].isupper() or not typed[-1].isalnum())

    return [(command, found) for command, found in fitting(typed) if not is_story(found)]


def _is_likely(found: re.Match[str], typed: str, cast: list[Character]) -> bool:
    """Whether it has a command's form, with a name that is misspelt, or new and typed as commands are."""
    arguments = found.groupdict()
    name = arguments.get("name") or arguments.get("actor") or arguments.get("order") or ""
    if not name or len(name.split()) > _LONGEST_NAME or arguments.get("verdict"):
        return False
    nearly = nearest(name, (each for character in cast for each in character.names), cutoff=0.75) is not None
    return (nearly and (len(name.split()) == 1 or meant(name, cast) is not None)) or typed[0].islower()


def _is_certain(command: Command, found: re.Match[str], before: str, typed: str, cast: list[Character]) -> bool:
    """Whether a line that has a command's form also has a real name, stamp or length where the form wants one."""
    arguments = {name: text for name, text in found.groupdict().items() if text is not None}
    stopped = typed.endswith((*_END_OF_SENTENCE, ",", ";"))
    if Trait.LOOSE in command.traits:
        return not wrapped(before, typed) and not stopped
    if not _are_times(arguments.get("stamp"), arguments.get("span") or arguments.get("length")):
        return False
    if (names_someone := _names_someone(arguments, cast)) is not None and Trait.JARGON not in command.traits:
        return names_someone
    # Fiction has lines such as `Back.` and `Show Ann.`, and a sentence may be wrapped before `pause`.
    if stopped and not re.search(r"[:\d]", typed):
        return False
    if "name" in arguments:
        first = re.split(r"/ ?\d+|,", arguments["name"])[0]
        return meant(first, cast) is not None or (first == "all" and command.verb in ("rest", "heal"))
    return ":" in typed or Trait.JARGON in command.traits or not mid_sentence(before, typed)


def _names_someone(arguments: dict[str, str], cast: list[Character]) -> bool | None:
    """For the commands whose names need not be exact to give them away."""
    match arguments:
        case {"addressee": name}:  # Whatever the name, unless it is "Tell me: ...", this must not reach the list.
            return name.lower() not in _PRONOUNS and (" " not in name or nearest_among(name, cast) is not None)
        case {"names": names}:
            return nearest_among(re.split(r",| and ", names)[0], cast) is not None
        case {"order": label}:
            known = nearest_among(re.sub(r"/ ?\d+", "", label), cast) is not None
            return known and arguments.get("verdict", "draw").lower() in VERDICTS
        case {"actor": name, "text": text}:
            return bool(meant(name, cast) or re.match(r"\w+: .*\w ?\+ ?\w", text))
        case {"newcomer": _, "text": _}:
            return True
        case {"ratings": ratings}:
            return re.search(r"\w \d+$", ratings) is not None
        case {"name_and_rest": text}:
            words = re.sub(r"/ ?\d+|'s\b", "", text).split()
            return words[0].lower() == "all" or any(
                meant(" ".join(words[:count]).rstrip(","), cast) for count in range(1, min(len(words), 8))
            )
    return None


def _are_times(stamp: str | None, span: str | None) -> bool:
    try:
        if span and span.lower() != "free":
            read_duration(span)
    except Mistake:
        return False
    return stamp is None or STAMP.fullmatch(stamp) is not None
