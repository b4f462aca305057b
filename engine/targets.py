"""Finding whom an order is aimed at, among those its writer may know of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from engine.keywords import Keyword, Target
from engine.mistakes import Misspelt
from engine.names import fold, nearest
from engine.slots import Figure

_BEFORE_POOL = re.compile(r" (?:with|using|w/) ?|[,:] ?", re.IGNORECASE)
_AFTER_POOL = re.compile(r",? (?:against|vs\.?|versus|on|at) ", re.IGNORECASE)
_BEFORE_NAME = re.compile(r"^(?:(?:against|vs\.?|on|at) )?(?:the |@)?", re.IGNORECASE)
_WITH = re.compile(r" with ", re.IGNORECASE)
_MOST_GUESSES = 8

# Every name and alias of the cast, folded, and whose it is.
Roster = Mapping[str, str]


def roster_of(cast: Iterable[Figure]) -> Roster:
    return {fold(name): figure.name for figure in cast for name in (*figure.aliases, figure.name)}


class Others(NamedTuple):
    """The cast as one writer knows it: without their own character, or any that is hidden from them."""

    roster: Roster
    writer: str
    unseen: frozenset[str]

    def find(self, typed: str) -> str | None:
        name = self.roster.get(fold(typed)) or self.roster.get(fold(_BEFORE_NAME.sub("", typed)))
        return None if name == self.writer or name in self.unseen else name

    def nearest(self, typed: str) -> str | None:
        known = [name for name in self.roster if self.find(name)]
        meant = nearest(typed, known) or next((name for name in known if typed and fold(typed) in name), None)
        return self.roster[meant] if meant else None


def split_target(keyword: Keyword, head: str, others: Others) -> tuple[str | None, str]:
    """Part `Ogre with Dexterity + Melee` into the target and the pool."""
    if not keyword.aimed:
        return None, head
    for typed, pool in _guesses(head):
        if target := others.find(typed):
            return target, pool
    typed, *pool_typed = _WITH.split(head, maxsplit=1)
    if pool_typed:
        raise Misspelt(f'There is nobody else here called "{typed}".', typed, others.nearest(typed) or "NAME")
    if keyword.target is Target.MAY:
        return None, head
    cause = f'{keyword.name} needs a target, then "with", then the pool.'
    first, _, rest = head.partition(" ")
    if target := others.find(head):
        raise Misspelt(cause, head, keyword.example.partition(": ")[2].partition(" - ")[0].replace("NAME", target))
    if others.find(first):
        raise Misspelt(cause, head, f"{first} with {rest}")
    raise Misspelt(cause, first, f"NAME with {first}" if "+" in head or (head and not rest) else None)


def _guesses(head: str) -> Iterator[tuple[str, str]]:
    """Where the name may end, since a name may itself hold `with` or `of`."""
    for joint in list(_BEFORE_POOL.finditer(head))[:_MOST_GUESSES]:
        yield head[: joint.start()], head[joint.end() :]
    for joint in list(_AFTER_POOL.finditer(head))[:_MOST_GUESSES]:
        name, comma, options = head[joint.end() :].partition(",")
        yield name, head[: joint.start()] + comma + options
