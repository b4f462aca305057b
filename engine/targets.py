"""Finding whom an order is aimed at, among those its writer may know of."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from engine.keywords import Keyword, Target
from engine.mistakes import Incomplete, Misspelt, Mistake
from engine.names import fold, listed, nearest, with_words
from engine.slots import Figure

_BEFORE_POOL = re.compile(r" (?:with|using|w/) ?|[,:] ?", re.IGNORECASE)
_AFTER_POOL = re.compile(r",? (?:against|vs\.?|versus|on|at) ", re.IGNORECASE)
_BEFORE_NAME = re.compile(r"^(?:(?:against|vs\.?|on|at) )?(?:the |@)?", re.IGNORECASE)
_WITH = re.compile(r" with ", re.IGNORECASE)
_MOST_GUESSES = 8

_IF_THEY_COME = "If they turn up before this turn is over, the order counts after all."


class Roster(tuple[Figure, ...]):
    """A cast whose names are indexed once, for all who aim at it."""

    @cached_property
    def names(self) -> dict[str, str]:
        """Every name and alias, and whose it is."""
        return {name: figure.name for figure in self for name in (*figure.aliases, figure.name)}

    @cached_property
    def folded(self) -> dict[str, list[str]]:
        folded: dict[str, list[str]] = {}
        for name, who in self.names.items():
            folded.setdefault(fold(name), []).append(who)
        return folded


def roster_of(cast: Iterable[Figure]) -> Roster:
    return cast if isinstance(cast, Roster) else Roster(cast)


class Others:
    """The cast as one writer knows it: without their own character, or any that is hidden from them."""

    def __init__(self, roster: Roster, writer: str, unseen: frozenset[str]) -> None:
        self._roster, self._writer, self._unseen = roster, writer, unseen

    def _knows(self, who: str) -> bool:
        return who != self._writer and who not in self._unseen

    @cached_property
    def _known(self) -> dict[str, str]:
        return {name: who for name, who in self._roster.names.items() if self._knows(who)}

    def _called(self, name: str) -> str | None:
        return next(filter(self._knows, reversed(self._roster.folded.get(fold(name), ()))), None)

    def named(self, typed: str) -> str | None:
        """By a whole name or alias."""
        return self._called(typed) or self._called(_BEFORE_NAME.sub("", typed))

    def find(self, typed: str) -> str | None:
        """By any word that only one of them has."""
        if whole := self.named(typed):
            return whole
        return found[0] if len(found := self._with_words(typed)) == 1 else None

    def unknown(self, typed: str) -> Mistake:
        if len(found := self._with_words(typed)) > 1:
            return Mistake(f'"{typed}" could be {listed(found, "or")}.')
        cause = f'There is nobody else here called "{typed}".'
        meant = nearest(typed, self._known) or next((x for x in self._known if typed and fold(typed) in fold(x)), None)
        return (
            Misspelt(cause, typed, self._known[meant])
            if meant
            else Incomplete(f"{cause} {_IF_THEY_COME}", typed, "NAME")
        )

    def _with_words(self, typed: str) -> list[str]:
        return sorted({self._known[name] for name in with_words(_BEFORE_NAME.sub("", typed), self._known)})


def split_target(keyword: Keyword, head: str, others: Others) -> tuple[str | None, str]:
    """Part `Ogre with Dexterity + Melee` into the target and the pool."""
    if not keyword.aimed:
        return None, head
    for find, by_comma in ((others.named, True), (others.find, keyword.target is Target.MUST)):
        # `Defend: Fire, exploit Proud` is not aimed at the Fire Drake.
        for typed, pool in _guesses(head, by_comma):
            if target := find(typed):
                return target, pool
    typed, *pool_typed = _WITH.split(head, maxsplit=1)
    if pool_typed:
        raise others.unknown(typed)
    if keyword.target is Target.MAY:
        return None, head
    cause = f'{keyword.name} needs a target, then "with", then the pool.'
    if target := others.find(head):
        raise Incomplete(cause, head, keyword.example.partition(": ")[2].partition(" - ")[0].replace("NAME", target))
    words = head.split()
    for length in range(min(len(words), _MOST_GUESSES), 0, -1):
        if others.find(name := " ".join(words[:length])):
            raise Misspelt(cause, name, f"{name} with")
    raise Incomplete(cause, words[0], f"NAME with {words[0]}") if "+" in head or len(words) == 1 else Mistake(cause)


def typed_targets(keyword: Keyword, head: str) -> list[str]:
    """What may be meant for a name, whoever is in the cast."""
    if not keyword.aimed:
        return []
    must = keyword.target is Target.MUST
    before = [typed for typed, _ in _guesses(head, must) if "+" not in typed][:1]
    after = [typed for typed, _ in _named_last(head)]
    return before + after or ([head] if must else [])


def _guesses(head: str, by_comma: bool) -> Iterator[tuple[str, str]]:
    """Where the name may end, since a name may itself hold `with` or `of`."""
    for joint in list(_BEFORE_POOL.finditer(head))[:_MOST_GUESSES]:
        if by_comma or joint[0][0] != ",":
            yield head[: joint.start()], head[joint.end() :]
    yield from _named_last(head)


def _named_last(head: str) -> Iterator[tuple[str, str]]:
    for joint in list(_AFTER_POOL.finditer(head))[:_MOST_GUESSES]:
        name, comma, options = head[joint.end() :].partition(",")
        yield name, head[: joint.start()] + comma + options
