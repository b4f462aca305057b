"""Reading one order line against a sheet: `Keyword: [TARGET with] Trait + Trait [, option]... [- free text]`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.keywords import Keyword, Takes
from engine.lines import LONGEST_LINE, Line
from engine.mistakes import Misspelt, Mistake
from engine.sheets import ASPECTS, TRAITS, Sheet
from engine.targets import Others, split_target
from engine.terms import AP, COUNT, Term, read_count, read_terms, take_ap, take_options

_DASH = re.compile(r" -+ ?|-+ ")
# Other marks that people put before their free text. A dash with no spaces may be in a name, as in Jean-Luc.
_WEAK_DASH = re.compile(r"-+|[.:] (?!\d+\b(?! ?AP))| \((?!\d+\)|\d+ ?AP)| \"")
# As in `leap the fence (Dexterity + Athletics)`.
_WORDS_FIRST = re.compile(r"(?P<words>[^+(]+?) (?:- |\()(?P<pool>[^+]+\+.+)")
_CASH = re.compile(
    rf"(?:in )?(?P<count>{COUNT})? ?(?:points? (?:of )?)?(?P<what>will ?power|will|wp)?(?: points?)?"
    r"(?: x?(?P<after>\d\d?))?(?: for \d+ (?:bonus )?AP)?\.?(?: ?- .*)?",
    re.IGNORECASE,
)
# A larger number with no unit, as in `Cash: 40`, is money on a sheet.
_MOST_UNNAMED_POINTS = 10
# More words than this after `Back down:` are a description, unless they say that it is not meant.
_LONGEST_BARE_NAME, _REFUSES = 2, re.compile(r"(?i)^(?:no|not|never)\b")


class Aspect(NamedTuple):
    name: str
    exploited: bool = False


class Pool(NamedTuple):
    """What the terms of an order mean. Names are spelt as on the sheet, but for exploited aspects."""

    traits: tuple[str, ...] = ()
    aspects: tuple[Aspect, ...] = ()
    amount: int = 0
    options: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()


class Order(NamedTuple):
    """An order that was read."""

    keyword: Keyword
    target: str | None = None
    pool: Pool = Pool()
    ap: int = 0
    words: str = ""
    warnings: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.keyword.name} on {self.target}" if self.target else self.keyword.name

    def spell(self, working: str) -> str:
        """The order as a receipt repeats it."""
        text = f"{self.title}: {working}" if working else self.title
        return f"{text} - {self.words}" if self.words else text


class Fault(NamedTuple):
    """An order that was not read."""

    line: str
    cause: str
    corrected: str


# A rule set's part in reading.
ReadPool = Callable[[Keyword, Sequence[Term], Sheet], Pool]


def read_order(line: Line, sheet: Sheet, others: Others, read_pool: ReadPool) -> Order | Fault:
    try:
        if len(line.text) > LONGEST_LINE:
            raise Mistake(f"An order is at most {LONGEST_LINE} characters long.")
        if line.misspelt is not None:
            return _without_keyword(line)
        if line.keyword.takes is Takes.POOL:
            return _first_reading(line, sheet, others, read_pool)
        return _read_cash(line) if line.keyword.takes is Takes.COUNT else _read_words(line, others)
    except Mistake as mistake:
        return Fault(line.text[:LONGEST_LINE], str(mistake), _corrected(line, mistake))


def _without_keyword(line: Line) -> Fault:
    cause = f'"{line.misspelt}" is not a keyword.' if line.misspelt else "An order begins with a keyword."
    # In `Ilse: Action: Wits`, the keyword is there, but comes too late.
    late = line.body.partition(":")[0].isalpha()
    return Fault(line.text, cause, line.body if late else f"{line.keyword.name}: {line.body}")


def _corrected(line: Line, mistake: Mistake) -> str:
    """The player's own line, mended if a likely mend is known; else the keyword's example."""
    if isinstance(mistake, Misspelt) and mistake.meant:
        start = len(line.text) - len(line.body)
        if found := re.compile(rf"(?<!\w){re.escape(mistake.typed)}(?!\w)").search(line.text, start):
            return (line.text[: found.start()] + mistake.meant + line.text[found.end() :]).replace(", - ", " - ")
    return line.keyword.example


def _read_words(line: Line, others: Others) -> Order:
    words = line.body.strip("-. ")
    if words.startswith("(") and words.endswith(")"):
        words = words[1:-1]
    if not words and not line.keyword.bare:
        raise Mistake(f"{line.keyword.name} needs some words after its colon.")
    if line.keyword.may_name and line.colon and words and not others.find(words):
        if _REFUSES.search(words):
            raise Mistake(f'"{words}" sounds like a refusal, and {line.keyword.name} gives way.')
        if len(words.split()) <= _LONGEST_BARE_NAME:
            raise Misspelt(f'There is nobody else here called "{words}".', words, others.nearest(words) or "NAME")
    return Order(line.keyword, words=words)


def _read_cash(line: Line) -> Order:
    found = _CASH.fullmatch(line.body)
    if found and (found["what"] or found["count"]) and not (found["count"] and found["after"]):
        amount = read_count(found["count"] or found["after"] or "1")
        if found["what"] or amount <= _MOST_UNNAMED_POINTS:
            return Order(line.keyword, pool=Pool(amount=amount))
    raise Mistake(f"{line.keyword.name} needs a number of Willpower points.")


def _first_reading(line: Line, sheet: Sheet, others: Others, read_pool: ReadPool) -> Order:
    """Try each way to cut the line, the likeliest first. If none reads, the likeliest one's mistake is told."""
    mistakes = []
    for head, words in _cuts(line):
        try:
            return _read_pooled(line.keyword, head, words, sheet, others, read_pool)
        except Mistake as mistake:
            mistakes.append(mistake)
    raise mistakes[1 if line.overflow else 0]


def _cuts(line: Line) -> Iterator[tuple[str, str]]:
    """Ways to part the pool from the free text."""
    body = line.body.lstrip("-;=. ")
    if line.overflow:
        yield _cut_at_dash(f"{body} {line.overflow}")
    head, words = _cut_at_dash(body)
    yield head, words
    if line.keyword.aimed and words:
        yield _cut_at_dash(f"{head} with {words}")
    for dash in list(_WEAK_DASH.finditer(head))[:4]:
        words = body[dash.end() :].strip(')"')
        # In `Dexterity (Quick) + Athletics`, the pool goes on behind the mark.
        if "+" not in take_options(words)[1]:
            yield body[: dash.start()], words
    if not line.keyword.aimed and (backwards := _WORDS_FIRST.fullmatch(body)):
        yield backwards["pool"].removesuffix(")"), backwards["words"]


def _cut_at_dash(body: str) -> tuple[str, str]:
    dash = _DASH.search(body)
    return (body[: dash.start()], body[dash.end() :]) if dash else (body, "")


def _read_pooled(keyword: Keyword, head: str, words: str, sheet: Sheet, others: Others, read_pool: ReadPool) -> Order:
    options, words = take_options(words)
    ap, head = take_ap(", ".join([head, *options]))
    target, terms = split_target(keyword, head, others)
    pool = read_pool(keyword, read_terms(terms), sheet)
    return Order(keyword, target, pool, ap, words.strip(), pool.warnings + _doubts(words, sheet))


def _doubts(words: str, sheet: Sheet) -> tuple[str, ...]:
    """Free text that its writer may have meant to count."""
    if words.isdigit():
        return (f'"- {words}" is only description: nothing is taken off the pool.',)
    if words.title() in sheet[TRAITS] or words.capitalize() in sheet[ASPECTS]:
        return (f'"- {words}" is only description. To add it, write "+ {words}".',)
    if ", exploit " in words:
        return ('"exploit" after the dash is only description. To use it, put it before the dash.',)
    if ("ap" in words.lower() or "point" in words) and AP.search(words):
        return ("AP named after the dash is only description. To spend it, put it before the dash.",)
    return ()
