"""Reading one order line against a sheet: `Keyword: [TARGET with] Trait + Trait [, option]... [- free text]`."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from engine.lines import LONGEST_LINE, Keyword, Line, Takes, Target
from engine.mistakes import Misspelt, Mistake
from engine.names import LONGEST_NAME, fold, nearest
from engine.sheets import Sheet

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"(?<![\w.])(?:\d{{1,4}}|{'|'.join(_NUMBERS)})"
_POINTS = r"(?:a\.?p\.?s?|action ?(?:points?|pts?))(?!\w)"
_AP = (
    rf"(?:\b(?:with|using|spend(?:ing)?|and|plus) )?\(?(?:({_COUNT}) ?{_POINTS}|\b{_POINTS} ?[:=x]? ?(\d{{1,4}})\b)\)?"
)
_AP_ANYWHERE = re.compile(_AP, re.IGNORECASE)
_AP_AT_THE_END = re.compile(rf"(?:^|[,+] ?| (?=\()){_AP}\.?$", re.IGNORECASE)
_DOTS = re.compile(r"(?P<name>.*?[^\d\s(:=]) ?[(:=]? ?(?P<dots>\d{1,3})\)?")
_BEFORE_POOL = re.compile(r" (?:with|using|w/) ?|, ?", re.IGNORECASE)
_AFTER_POOL = re.compile(r",? (?:against|vs\.?|versus|on|at) ", re.IGNORECASE)
_MOST_TERMS = 24


class Aspect(NamedTuple):
    name: str
    exploited: bool = False


class Order(NamedTuple):
    """An order that was read. Names are spelt as on the sheet, but for exploited aspects, which are on another."""

    keyword: Keyword
    target: str | None = None
    traits: tuple[str, ...] = ()
    aspects: tuple[Aspect, ...] = ()
    amount: int = 0
    ap: int = 0
    options: frozenset[str] = frozenset()
    words: str = ""
    warnings: tuple[str, ...] = ()


class Fault(NamedTuple):
    """An order that was not read."""

    line: str
    cause: str
    corrected: str


class Term(NamedTuple):
    """One item of a pool, with the dots that the player quoted for it."""

    text: str
    name: str
    dots: int | None

    @classmethod
    def read(cls, text: str) -> "Term":
        quoted = _DOTS.fullmatch(text) if text[-1] in "0123456789)" and len(text) <= LONGEST_NAME else None
        return cls(text, quoted["name"], int(quoted["dots"])) if quoted else cls(text, text, None)

    def doubts(self, name: str, rating: int) -> tuple[str, ...]:
        if self.dots in (None, rating):
            return ()
        return (f"{name} was quoted as {self.dots}, but the sheet has {rating}, and the sheet wins.",)


# A rule set's part: what the items of a pool mean.
ReadPool = Callable[[Order, list[Term], Sheet], Order]


def read_order(line: Line, sheet: Sheet, others: Mapping[str, str], read_pool: ReadPool) -> Order | Fault:
    """`others` maps each name or alias that the writer may know of to its character."""
    try:
        if len(line.text) > LONGEST_LINE:
            raise Mistake(f"An order is at most {LONGEST_LINE} characters long.")
        if line.misspelt:
            raise Misspelt(f'"{line.misspelt}" is not a keyword.', line.misspelt, line.keyword.name)
        if line.keyword.takes is Takes.POOL:
            return _first_reading(line, sheet, others, read_pool)
        return _read_count(line) if line.keyword.takes is Takes.COUNT else _read_words(line)
    except Mistake as mistake:
        corrected = line.keyword.example
        if isinstance(mistake, Misspelt) and mistake.meant:
            whole_word = rf"(?<!\w){re.escape(mistake.typed)}(?!\w)"
            corrected = re.sub(whole_word, mistake.meant.replace("\\", r"\\"), line.text, count=1)
        return Fault(line.text[:LONGEST_LINE], str(mistake), corrected)


def _read_words(line: Line) -> Order:
    words = line.body.strip("-. ")
    if not words and not line.keyword.bare:
        raise Mistake(f"{line.keyword.name} needs some words after its colon.")
    return Order(line.keyword, words=words)


def _read_count(line: Line) -> Order:
    found = re.fullmatch(
        rf"(?i)({_COUNT})? ?(?:points? of )?(?:will ?power|will|wp)?(?: points?)?\.?(?: ?- .*)?", line.body
    )
    if not found or not line.body:
        raise Mistake(f"{line.keyword.name} needs a number of points.")
    return Order(line.keyword, amount=_number(found[1] or "1"))


def _number(text: str) -> int:
    return _NUMBERS.index(text.lower()) if text.lower() in _NUMBERS else int(text)


def _first_reading(line: Line, sheet: Sheet, others: Mapping[str, str], read_pool: ReadPool) -> Order:
    """Try each way to cut the line, the likeliest first. If none reads, the likeliest one's mistake is told."""
    mistakes = []
    for head, words in _cuts(line):
        try:
            return _read_pooled(line.keyword, head, words, sheet, others, read_pool)
        except Mistake as mistake:
            mistakes.append(mistake)
    raise mistakes[bool(line.overflow)]


def _cuts(line: Line) -> Iterator[tuple[str, str]]:
    """Ways to part the pool from the free text. A dash with no spaces may be in a name, as in Jean-Luc."""
    body = line.body.lstrip("- ")
    for text in [f"{body} {line.overflow}"] * bool(line.overflow) + [body]:
        head, *words = re.split(r" -+ ?|-+ ", text, maxsplit=1)
        yield head, "".join(words)
    for dash in list(re.finditer(r"-+|\. | \((?!\d)", body))[:4]:
        yield body[: dash.start()], body[dash.end() :].removesuffix(")")


def _read_pooled(
    keyword: Keyword, head: str, words: str, sheet: Sheet, others: Mapping[str, str], read_pool: ReadPool
) -> Order:
    amounts = [_number(found[1] or found[2]) for found in _AP_ANYWHERE.finditer(head)]
    warnings: tuple[str, ...] = ()
    if words and not amounts and (found := _AP_AT_THE_END.search(words)):
        amounts, words = [_number(found[1] or found[2])], words[: found.start()]
    elif words and not amounts and _AP_ANYWHERE.search(words):
        warnings = ("AP named after the dash is only description. To spend it, put it before the dash.",)
    elif words.isdigit():
        warnings = (f'"- {words}" is only description: nothing is taken off the pool.',)
    if len(amounts) > 1:
        raise Mistake("The order names its AP twice.")
    target, pool = _split_target(keyword, _AP_ANYWHERE.sub(",", head).strip(" ,."), others)
    terms = [Term.read(item) for piece in re.split(r"[+,;]", pool) if (item := piece.strip(" ."))]
    if len(terms) > _MOST_TERMS:
        raise Mistake(f"An order names at most {_MOST_TERMS} things.")
    order = Order(keyword, target, ap=sum(amounts), words=words.strip(), warnings=warnings)
    return read_pool(order, terms, sheet)


def _split_target(keyword: Keyword, head: str, others: Mapping[str, str]) -> tuple[str | None, str]:
    if not keyword.aimed:
        return None, head
    splits = [(head[: at.start()], head[at.end() :]) for at in _BEFORE_POOL.finditer(head)]
    for at in _AFTER_POOL.finditer(head):
        name, comma, options = head[at.end() :].partition(",")
        splits.append((name, head[: at.start()] + comma + options))
    known = {fold(name): character for name, character in others.items()}
    for typed, pool in splits:
        if target := known.get(fold(typed)) or known.get(fold(re.sub(r"(?i)^(?:the|against|vs\.?) ", "", typed))):
            return target, pool
    typed, *pool_typed = re.split(r"(?i) with ", head, maxsplit=1)
    if pool_typed:
        raise Misspelt(f'There is nobody else here called "{typed}".', typed, nearest(typed, others))
    if keyword.target is Target.MUST:
        raise Mistake(f'{keyword.name} needs a target, then "with", then the pool.')
    return None, head


def split_conjunctions(terms: list[Term], is_known: Callable[[str], object]) -> Iterator[Term]:
    """Read `Dex and Melee` as two terms, but leave a known name such as `Salt and Iron` whole."""
    for term in terms:
        pieces = re.split(r"(?i) (?:and|plus) | ?[&/] ?", term.text)
        if len(pieces) == 1 or is_known(term.name):
            yield term
        else:
            yield from (Term.read(piece) for piece in pieces if piece)
