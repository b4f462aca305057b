"""Reading a command's arguments into values. Names stay text, since a line above may be about to add that character."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from engine import Verdict
from engine.gametime import STAMP, read_duration, read_stamp, read_turn
from engine.names import find, nearest, plain
from mailbot.play.phrases import Refusal, say

_RATING = re.compile(r"\s*(?:and )?(?P<name>[^\W\d_][^,;\d:=()]{0,80}?)\s*[:=(]?\s*(?P<dots>\d{1,6})\)?[\s,;.]*")
_LONGEST_TITLE = 120
VERDICTS = {verdict.value: verdict for verdict in Verdict} | {
    "succeeds": Verdict.SUCCESS,
    "partial success": Verdict.PARTIAL,
    "tie": Verdict.DRAW,
    "fail": Verdict.FAILURE,
    "fails": Verdict.FAILURE,
    "canceled": Verdict.CANCELLED,
    "cancel": Verdict.CANCELLED,
}


class Heading(NamedTuple):
    """What follows `scene`."""

    title: str
    stamp: datetime | None
    names: str


def read_arguments(typed: Mapping[str, str | None], clock: datetime) -> dict[str, object]:
    """By the name of each group of the command's form."""
    readers: dict[str, Callable[[str], object]] = {
        **dict.fromkeys(("number", "difficulty", "threshold", "dc", "most"), int),
        **dict.fromkeys(("span", "usual", "rushed"), read_duration),
        "by": lambda text: int(text.replace(" ", "")),
        "numbers": lambda text: list(dict.fromkeys(map(int, re.findall(r"\d+", text)))),
        "length": read_turn,
        "ratings": read_ratings,
        "verdict": _read_verdict,
        "stamp": lambda text: read_stamp(text, clock),
        "title": _read_title,
        "heading": lambda text: _read_heading(text, clock),
    }
    return {name: text if text is None else readers.get(name, str)(text) for name, text in typed.items()}


def read_ratings(text: str) -> dict[str, int]:
    """Read `Strength 3, Brawl 2`."""
    ratings: dict[str, int] = {}
    text, at = plain(text).strip(), 0
    while at < len(text):
        found = _RATING.match(text, at)
        if not found:
            raise Refusal("not_a_rating", typed=re.split("[,;]", text[at:])[0][:60])
        if find(found["name"], ratings):
            raise Refusal("given_twice", name=found["name"])
        ratings[found["name"]], at = int(found["dots"]), found.end()
    return ratings


def _read_verdict(typed: str) -> Verdict:
    if typed.lower() not in VERDICTS:
        meant = nearest(typed, Verdict)
        raise Refusal("not_a_verdict", typed=typed, guess=meant and say("did_you_mean", name=meant), all=list(Verdict))
    return VERDICTS[typed.lower()]


def _read_heading(line: str, clock: datetime) -> Heading:
    """A stamp has colons of its own, so it is taken out before the names are."""
    at = re.search(r"(?i) at (?=\d+[-/.]\d+[-/.]\d)", line)
    if at and ":" not in line[: at.start()]:
        found = STAMP.match(line, at.end())
        end = found.end() if found else len(line)
        title, stamp, names = line[: at.start()], read_stamp(line[at.end() : end], clock), line[end:].lstrip(": ")
    else:
        (title, _, names), stamp = line.partition(":"), None
    if names[:1].isdigit() and title[-1:].isdigit():
        raise Refusal("scene_needs_date")
    return Heading(_read_title(title), stamp, names.strip())


def _read_title(typed: str) -> str:
    if not typed.strip(' "') or len(typed) > _LONGEST_TITLE:
        raise Refusal("scene_needs_title", most=_LONGEST_TITLE)
    return typed.strip(' "')
