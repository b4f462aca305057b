"""Fitting new order lines among a post's old ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from engine.keywords import PASS
from engine.lines import Line
from engine.names import fold

_COMPARED = 200


@dataclass(eq=False)
class Entry:
    """An order line, and the place of the old one where it is to stand. Without a place, it goes at the end."""

    line: Line
    place: int | None
    new: bool = True


def merged(old: Sequence[Line], new: Sequence[Line]) -> list[Entry]:
    """Each new line replaces the likest old one of its kind, or is added."""
    entries = [Entry(line, place, new=False) for place, line in enumerate(old)]
    if any(line.keyword is not PASS for line in new):
        entries = [each for each in entries if each.line.keyword is not PASS or each.line.body.strip(".")]
    mount: Entry | None = None
    # A rider written first is for the order below it.
    first = next((at for at, line in enumerate(new) if not line.keyword.rides), 0)
    for line in [*new[first : first + 1], *new[:first], *new[first + 1 :]]:
        if line.keyword.rides:
            _add_rider(entries, line, mount if mount and mount.line.keyword.name in line.keyword.rides else None)
        elif not (mount := _replace(entries, line)):
            entries.append(mount := Entry(line, None))
    return entries


def _add_rider(entries: list[Entry], line: Line, mount: Entry | None) -> None:
    mounts = [each for each in entries if each.line.keyword.name in line.keyword.rides]
    if _replace(_riders(entries, mount) if mount and len(mounts) > 1 else entries, line):
        return
    if mount := mount or next(iter(mounts), None):
        last = [mount, *_riders(entries, mount)][-1]
        entries.insert(entries.index(last) + 1, Entry(line, last.place))
    else:
        entries.append(Entry(line, None))


def _riders(entries: list[Entry], mount: Entry) -> list[Entry]:
    below = entries[entries.index(mount) + 1 :]
    return below[: next((at for at, each in enumerate(below) if not each.line.keyword.rides), len(below))]


def _replace(entries: list[Entry], line: Line) -> Entry | None:
    old = [each for each in entries if not each.new]
    kin = [each for each in old if each.line.keyword is line.keyword]
    if not (kin := kin or [each for each in old if _was_meant_as(each.line, line)]):
        return None
    likest = max(kin, key=lambda each: SequenceMatcher(None, _gist(each.line), _gist(line)).ratio())
    likest.line, likest.new = line, True
    return likest


def _was_meant_as(old: Line, new: Line) -> bool:
    """`Slash: Dex + Melee` may be any order with a pool, and `Defend: Ben` is put right by `Guard: Ben with Wits`."""
    if old.misspelt is not None:
        return new.keyword.numbered
    return old.keyword.for_another == new.keyword.name and old.body.lower().split()[:1] == new.body.lower().split()[:1]


def _gist(line: Line) -> str:
    return fold(line.body[:_COMPARED])
