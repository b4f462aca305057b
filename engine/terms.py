"""The small parts of a pool: counts, action points, options, and names with their quoted dots."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.mistakes import Mistake
from engine.names import LONGEST_NAME

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNT = rf"(?<![\w./])(?:\d{{1,4}}|an?(?= )|{'|'.join(_NUMBERS)})"
_POINTS = r"(?:a\.?p\.?s?|action ?(?:points?|pts?))(?!\w)"
_AP = (
    r"(?:[(\[]\+?)?(?:\b(?:with|using|use|spend(?:s|ing)?|and|plus) )?(?:[(\[]\+?)?"
    rf"(?:({COUNT}) ?(?:x ?|bonus )?{_POINTS}|\b{_POINTS} ?[:=x]? ?(\d{{1,4}})\b(?! ?/))[)\]]?"
)
AP = re.compile(_AP, re.IGNORECASE)
_OPTION = rf"(?:{_AP}|\(?(?:magic|rush|rushed)\)?|exploit (?-i:[A-Z])[^,.!?]*)"
_LAST_OPTION = re.compile(rf"(?:^|[,;+] ?|[-.] \+?| (?=[(\[]))(?P<option>{_OPTION})\.?$", re.IGNORECASE)
_FIRST_OPTION = re.compile(rf"(?P<option>{_AP}) ?[-,] ", re.IGNORECASE)
_MAY_HOLD_OPTIONS = re.compile(r"\ba\.?p|\dap|action ?p|magic|rush|exploit").search
_DOTS = re.compile(r"(?P<name>.*?[^\d\s(\[:=•●]) ?[(\[:=]? ?(?:(?P<dots>\d{1,3})(?: dots?)?|(?P<pips>[•●]+))[)\]]?")
# A sum that the player worked out, as in `Dexterity 4 + Athletics 3 = 7`.
_TOTAL = re.compile(r"(?: =|(?<=[\d),])=) ?\d{1,3}(?= ?(?:,|$))")
_BRACKETED_SUM = re.compile(r" ?[(\[]([^()\[\]+]+\+[^()\[\]]+)[)\]]")
_CONJUNCTION = re.compile(r" (?:and|plus) | ?[&/](?!\d) ?", re.IGNORECASE)
_MOST_TERMS, _MOST_STRAYS = 24, 5
# Only the end of the free text is searched, or a long line would be scanned once for each option.
_LONGEST_OPTION = LONGEST_NAME + len(", exploit .")


class Term(NamedTuple):
    """One item of a pool, with the dots that the player quoted for it."""

    text: str
    name: str
    dots: int | None = None

    @classmethod
    def read(cls, text: str) -> "Term":
        quoted = _DOTS.fullmatch(text) if len(text) <= LONGEST_NAME else None
        if not quoted:
            return cls(text, text)
        return cls(text, quoted["name"], int(quoted["dots"] or len(quoted["pips"])))

    def doubts(self, name: str, rating: int) -> tuple[str, ...]:
        if self.dots is None or self.dots == rating:
            return ()
        return (f"{name} was quoted as {self.dots}, but the sheet has {rating}, and the sheet wins.",)


def read_count(text: str) -> int:
    word = text.casefold()
    return int(word) if word.isdecimal() else _NUMBERS.index(word) if word in _NUMBERS else 1


@lru_cache(maxsize=1024)
def take_ap(head: str) -> tuple[int, str]:
    """The AP that an order asks for, and the order without it."""
    amounts = [read_count(found[1] or found[2]) for found in AP.finditer(head)]
    if len(amounts) > 1:
        raise Mistake("The order names its AP twice.")
    rest = _TOTAL.sub("", _BRACKETED_SUM.sub(r", \1", AP.sub(",", head))).strip(" ,.;")
    return sum(amounts), re.sub(r"(?i)^(?:with|using) ", "", rest)


def take_options(words: str) -> tuple[list[str], str]:
    """Options that strayed behind the dash, as in `- mend the roof, rush, 3 AP`, and the words without them."""
    options: list[str] = []
    if not _MAY_HOLD_OPTIONS(words.lower()):
        return options, words
    while len(options) < _MOST_STRAYS and (found := _LAST_OPTION.search(words, max(0, len(words) - _LONGEST_OPTION))):
        options.insert(0, found["option"].strip("()"))
        words = words[: found.start()].rstrip()
    if found := _FIRST_OPTION.match(words):
        return [found["option"], *options], words[found.end() :]
    return options, words


@lru_cache(maxsize=1024)
def read_terms(pool: str) -> tuple[Term, ...]:
    items = [item for piece in re.split(r"[+,;]", pool) if (item := piece.strip(' ."'))]
    if len(items) > _MOST_TERMS:
        raise Mistake(f"An order names at most {_MOST_TERMS} things.")
    return tuple(map(Term.read, items))


def split_conjunctions(terms: Iterable[Term], is_known: Callable[[str], object]) -> Iterator[Term]:
    """Read `Dex and Melee` as two terms, but leave a known name such as `Salt and Iron` whole."""
    for term in terms:
        if term.text.isalpha() or not _CONJUNCTION.search(term.text) or is_known(term.name):
            yield term
        else:
            yield from (Term.read(piece) for piece in _CONJUNCTION.split(term.text) if piece)
