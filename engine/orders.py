"""Reading one order line against a sheet: `Keyword: [TARGET with] Trait + Trait [, option]... [- free text]`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from engine.keywords import Keyword, Takes
from engine.lines import LONGEST_LINE, Line
from engine.margins import SPECIALITIES, labels_of
from engine.mistakes import Mistake
from engine.names import find
from engine.sheets import ASPECTS, BLANK, TRAITS, Sheet
from engine.targets import Others, split_target, typed_targets
from engine.terms import AP, COUNT, Term, read_count, read_terms, take_ap, take_options

_DASH = re.compile(r" -+ ?|-+ ")
# Other marks that people put before their free text. A dash with no spaces may be in a name, as in Jean-Luc.
_WEAK_DASH = re.compile(r"-+|[.:] (?!\d+\b(?! ?AP))| \((?!\d+\)|\d+ ?AP)| \"")
# As in `leap the fence (Dexterity + Athletics)`.
_WORDS_FIRST = re.compile(r"(?P<words>[^+(]+?) (?:- |\()(?P<pool>[^+]+\+.+)")
# As in `Etiquette (Elysium)`. A bracket with a number or a sum in it is part of the pool.
_ASIDE = re.compile(r"(?<=[\w.•●]) ?[(\[]([^\W\d][^()\[\]+\d]{0,60})[)\]]")
_LONGEST_SPECIALITY = 2
_AMOUNT = re.compile(
    rf"(?:in )?(?:(?P<count>{COUNT})(?:(?<=\d)|\b))? ?(?:points?\b ?(?:of )?)?(?P<what>[^\W\d][\w' -]*?)??(?: points?)?"
    r"(?: x?(?P<after>\d\d?))?(?: for \d+ (?:bonus )?AP|,? (?P<why>(?:to|for|on) .*)| \((?P<aside>.*)\))?\.?",
    re.IGNORECASE,
)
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
    # What a count is taken from, such as Blood.
    source: str = ""


class Order(NamedTuple):
    """An order that was read."""

    keyword: Keyword
    target: str | None = None
    pool: Pool = Pool()
    ap: int = 0
    words: str = ""
    warnings: tuple[str, ...] = ()
    # The line as it was typed.
    text: str = ""

    @property
    def title(self) -> str:
        return f"{self.keyword.name} on {self.target}" if self.target else self.keyword.name

    def spell(self, working: str) -> str:
        """The order as a receipt repeats it."""
        if self.pool.source:
            working = f"{self.pool.amount} {self.pool.source}"
        text = f"{self.title}: {working}" if working else self.title
        return f"{text} - {self.words}" if self.words else text


class Fault(NamedTuple):
    """An order that was not read."""

    line: str
    cause: str
    # The same as `line` if no correction is known.
    corrected: str


class Reader(Protocol):
    """A rule set's part in reading."""

    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool: ...

    def read_amount(self, keyword: Keyword, count: int | None, what: str, sheet: Sheet) -> Pool: ...


def read_order(line: Line, sheet: Sheet, others: Others, reader: Reader) -> Order:
    if len(line.text) > LONGEST_LINE:
        raise Mistake(f"An order is at most {LONGEST_LINE} characters long.")
    if line.misspelt is not None:
        raise Mistake(f'"{line.misspelt}" is not a keyword.' if line.misspelt else "An order begins with a keyword.")
    if line.keyword.takes is Takes.POOL:
        return _first_reading(line, sheet, others, reader)._replace(text=line.text)
    if line.keyword.takes is Takes.COUNT:
        count, what, words = _cut_amount(line)
        return Order(line.keyword, pool=reader.read_amount(line.keyword, count, what, sheet), words=words)
    return _read_words(line, others)


def free_texts(line: Line) -> Iterator[str]:
    """All that may be read as an order's description or its target, on any sheet."""
    if line.keyword.takes is Takes.POOL:
        for head, words in _cuts(line, BLANK):
            yield take_options(words)[1]
            yield from typed_targets(line.keyword, head)
    elif line.keyword.takes is Takes.COUNT:
        try:
            yield _cut_amount(line)[2]
        except Mistake:
            yield line.body
    else:
        yield line.body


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
            raise others.unknown(words)
    return Order(line.keyword, words=words)


def _cut_amount(line: Line) -> tuple[int | None, str, str]:
    """Part `2 Blood - to heal` into the count, what is counted, and the free text."""
    head, words = _cut_at_dash(line.body)
    found = _AMOUNT.fullmatch(head)
    if not found or (found["count"] and found["after"]):
        raise Mistake(f"{line.keyword.name} needs one number, and then what it counts.")
    count = found["count"] or found["after"]
    return read_count(count) if count else None, found["what"] or "", words or found["why"] or found["aside"] or ""


def _first_reading(line: Line, sheet: Sheet, others: Others, reader: Reader) -> Order:
    """Try each way to cut the line, the likeliest first. If none reads, the likeliest one's mistake is told."""
    mistakes = []
    for head, words in _cuts(line, sheet):
        try:
            order = _read_pooled(line.keyword, head, words, sheet, others, reader)
        except Mistake as mistake:
            mistakes.append(mistake)
        else:
            return order._replace(warnings=order.warnings + _bracketed(line, order, sheet))
    _refuse_for_another(line, others)
    # The line with its overflow, or with its specialities still in, is a poor guide to what is wrong with it.
    poor = bool(line.overflow) + bool(_ASIDE.search(_cut_at_dash(_pool_and_words(line))[0]))
    raise mistakes[poor]


def _refuse_for_another(line: Line, others: Others) -> None:
    """`Defend: Ben` names a friend, and no pool."""
    typed = _cut_at_dash(line.body)[0].partition(",")[0].strip(". ")
    if line.keyword.for_another and (friend := others.find(typed)):
        other = f"{line.keyword.for_another}: {friend} with Trait + Trait"
        raise Mistake(f'{line.keyword.name} protects only you. To protect {friend}, write "{other}".')


def _pool_and_words(line: Line) -> str:
    return line.body.lstrip("-;=. ")


def _cuts(line: Line, sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Ways to part the pool from the free text."""
    body = _pool_and_words(line)
    if line.overflow:
        yield _cut_at_dash(f"{body} {line.overflow}")
    head, words = _cut_at_dash(body)
    yield head, words
    if _ASIDE.search(head):
        yield _without_asides(head, words, sheet)
    if line.keyword.aimed and words:
        yield _cut_at_dash(f"{head} with {words}")
    for dash in list(_WEAK_DASH.finditer(head))[:4]:
        words = body[dash.end() :].strip(')"')
        if dash[0] == " (":
            words = words.replace(") - ", ", ", 1)
        # In `Dexterity (Quick) + Athletics`, the pool goes on behind the mark.
        if "+" not in take_options(words)[1] and not _is_within_a_term(body, dash.start(), sheet):
            yield body[: dash.start()], words
    if not line.keyword.aimed and (backwards := _WORDS_FIRST.fullmatch(body)):
        yield backwards["pool"].removesuffix(")"), backwards["words"]


def _is_within_a_term(body: str, at: int, sheet: Sheet) -> bool:
    """The bracket of a speciality opens no free text, and nor does the hyphen of Self-Control."""
    joined = body[max(0, at - 3) : at + 1].lower()
    hyphenated = body[at] == "-" and any(joined in name.lower() for name in (*sheet[TRAITS], *sheet[ASPECTS]))
    return hyphenated or _ASIDE.match(body, at) is not None


def _without_asides(head: str, words: str, sheet: Sheet) -> tuple[str, str]:
    """A speciality adds nothing. Any other bracket at the pool's end describes an order that has no other words."""
    last = list(_ASIDE.finditer(head))[-1]
    aside = take_options(last[1])[1]
    named = aside[:1].isupper() and len(aside.split()) <= _LONGEST_SPECIALITY
    if not (words or named or "+" in head[last.end() :] or find(aside, labels_of(sheet, SPECIALITIES).values())):
        words = aside
    return _ASIDE.sub(lambda found: "".join(f", {each}," for each in take_options(found[1])[0]), head), words


def _bracketed(line: Line, order: Order, sheet: Sheet) -> tuple[str, ...]:
    """A trait or an aspect in brackets may have been meant to count."""
    counted = [*order.pool.traits, *(aspect.name for aspect in order.pool.aspects), order.words]
    names = [find(aside, [*sheet[TRAITS], *sheet[ASPECTS]]) for aside in _ASIDE.findall(_cut_at_dash(line.body)[0])]
    return tuple(f'"({x})" adds nothing. To add it, write "+ {x}".' for x in names if x and not find(x, counted))


def _cut_at_dash(body: str) -> tuple[str, str]:
    dash = _DASH.search(body)
    return (body[: dash.start()], body[dash.end() :]) if dash else (body, "")


def _read_pooled(keyword: Keyword, head: str, words: str, sheet: Sheet, others: Others, reader: Reader) -> Order:
    options, words = take_options(words)
    ap, head = take_ap(", ".join([head, *options]))
    target, terms = split_target(keyword, head, others)
    pool = reader.read_pool(keyword, read_terms(terms), sheet)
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
