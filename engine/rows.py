"""Telling the ratings on one line of a pasted sheet from its headings, facts and prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from engine.brackets import find_brackets
from engine.cells import Cell, Kind, Piece, Value, cut, has_marks, is_listed
from engine.names import LONGEST_NAME
from engine.upkeep import is_experience

# The shapes of an entry, in the letters of `Kind`: `Talents: Brawl (Boxing) 2`, and `2 Brawl (Boxing)`.
_NAME_FIRST = re.compile(r"(?:(?P<label>n[bv]?):(?=n))?(?P<name>n)b?:?b?v+(?:bv*)?")
_VALUE_FIRST = re.compile(r"(?:(?P<label>n):)?v:?(?P<name>n)b?")
_RUNG = re.compile(r"[^+:,|]{0,20}\+\d")
# The labels of numbers that rate nothing.
_FACT = re.compile(
    r"(?:\w+ )?(?:age|aged|born|died|embraced?|height|weight|date|year|phone|number|name)|date of \w+|dob|birth\w*"
    r"|total|earned|spent|cash|money|dollars|euros|pounds|salary|rent|page|chapter|session|room|apartment|version|player"
    r"|siblings|children|brothers|sisters"
    r"|address|january|february|march|april|may|june|july|august|september|october|november|december",
    re.IGNORECASE,
)
# The labels and headings under which a word and a number, such as `Glock 17`, are only text.
_STORY = re.compile(
    r"notes?|history|bio(?:graphy)?|backstory|description|concept|equipment|gear|inventory|possessions|weapons?"
    r"|clan|haven|home|sire|nature|demeanou?r|chronicle|quote",
    re.IGNORECASE,
)
# Those under which a name may be any phrase, such as `Afraid of deep water 2`.
_PHRASES = re.compile(r"(?:\w+ )?(?:aspects?|consequences?|merits?|flaws?|stunts?)", re.IGNORECASE)
_PURCHASE = re.compile(
    r"\b(?:(?:xp|exp|experience|freebies?)(?: points)? (?:spent|log|spends?|history|expenditures?)|purchases?"
    r"|spent (?:xp|exp|experience)|(?:raised|increased|bought)(?= |$)|^freebies$"
    r"|\d+ ?(?:xp|exp|freebies?)\b(?![ :=]*\d))",
    re.IGNORECASE,
)
_XP = re.compile(r"\b(?:xp|exp|experience)\b", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:total|earned|spent|used|gained|awarded|lifetime)\b", re.IGNORECASE)
_JOINING = re.compile("of|the|an?|and|&|or|in|on|at|as|to|for|from|with|by|since|about|than|until|de|du|la")
_SPOKEN = re.compile("i|he|she|we|they|you|it|his|her|my|their|is|are|was|were|has|have|had")
_MOST_WORDS, _MOST_SMALL_WORDS = 5, 2
_MOST_DOTS = 5
_MOST_COLUMNS = 100
_MOST_WRAPS = 3


@dataclass(slots=True)
class Entry:
    """A trait as one line gives it."""

    name: str
    values: list[Value]
    start: int = 0
    speciality: str = ""
    label: str = ""

    @property
    def is_experience(self) -> bool:
        return is_experience(self.name)


@dataclass(slots=True)
class Row:
    """A line holds headings, or values with no names, or else entries and what is left unread."""

    headings: list[tuple[str, int]] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def is_purchase(text: str) -> bool:
    return bool(_PURCHASE.search(text))


def opens_text(heading: str) -> bool:
    """Whether what follows is a story or a purchase log."""
    return bool(_STORY.fullmatch(heading)) or is_purchase(heading)


def unwrap(lines: list[str]) -> Iterator[str]:
    """The lines, with each row that a mail app has wrapped made whole again."""
    at = 0
    while at < len(lines):
        row, at = lines[at], at + 1
        for _ in range(_MOST_WRAPS):
            if not (rest := _rest_of(row, lines[at : at + _MOST_WRAPS])):
                break
            row, at = " ".join([row.rstrip(), *map(str.strip, rest)]), at + len(rest)
        yield row


def _rest_of(row: str, below: list[str]) -> list[str]:
    """The lines that finish a row, if it is unfinished."""
    below = list(takewhile(lambda line: line.strip() and not is_listed(line), below))
    if not below:
        return []
    if unclosed := find_brackets(row).unclosed:
        # A bracket that is never closed is a slip, and must not swallow the rows under it.
        runs = (below[:count] for count in range(1, len(below) + 1))
        return next((run for run in runs if unclosed[-1] not in find_brackets(" ".join([row, *run])).unclosed), [])
    shape = ",".join(cell.shape for cell in cut(row)[-2:])
    if below[0].lstrip().startswith("(") and shape.endswith(("nv", ":v")):
        return below[:1] if [cell.shape for cell in cut(below[0])[:1]] in (["b"], ["?n"]) else []
    # A list may also break between a name and its value.
    if re.search(r"n:?vb?,nb?$", shape) and "," in row:
        return below[:1] if [cell.shape for cell in cut(below[0])[:1]] in (["v"], ["vb"]) else []
    return []


def read_row(line: str, heading: str = "") -> Row:
    cells = cut(line)
    if cells and all(set(cell.shape) == {Kind.VALUE} for cell in cells):
        return Row(values=[piece.value for cell in cells for piece in cell.pieces])
    if headings := _headings(line, cells):
        return Row(headings=headings)
    if entries := _rung(line, cells):
        return Row(entries=entries)
    row = Row()
    readings = [reading for clause in _clauses(cells) for reading in _read_clause(line, clause, heading)]
    _spread_labels(readings)
    for is_read, run in groupby(readings, key=lambda reading: bool(reading[1])):
        neighbours = list(run)
        if is_read:
            row.entries += [entry for _, entries in neighbours for entry in entries]
        else:
            row.unread.append(_as_typed(line, neighbours[0][0].start, neighbours[-1][0].end))
    return row


def _spread_labels(readings: list[tuple[Cell, list[Entry]]]) -> None:
    """A label such as `Talents:` stands over the rest of its line, or up to the next."""
    label = ""
    for cell, entries in readings:
        if not entries and cell.shape.startswith("n:"):
            label = ""
        for entry in entries:
            label = entry.label = entry.label or label


def _as_typed(line: str, start: int, end: int) -> str:
    """A stretch of the line, with the emphasis and full stops that cling to it."""
    while start and line[start - 1] in "*_`":
        start -= 1
    while end < len(line) and line[end] in "*_`.":
        end += 1
    return line[start:end].strip()


def _headings(line: str, cells: list[Cell]) -> list[tuple[str, int]]:
    if len(cells) > _MOST_COLUMNS:
        return []
    if is_listed(line) and not line.rstrip("*_ ").endswith((":", "-")):
        return []
    headings = []
    for cell in cells:
        # Stars on both sides of a heading are ornament, and brackets after one tell how many dots it was given.
        shape = re.fullmatch(r"v(n)v|(nb?):?|(b)", cell.shape)
        if not shape or cell.after_comma or (shape[1] and not cell.pieces[0].value.drawn):
            return []
        first, beyond = shape.span(shape.lastindex or 0)
        name = cell.pieces[first].words(line)
        if not _is_name(name) and not opens_text(name):
            return []
        title = _title(line, cell.pieces[first:beyond])
        if has_marks(title) or (shape[1] and cell.pieces[0].value != cell.pieces[-1].value):
            return []
        headings.append((title, cell.start))
    return [] if line.rstrip().endswith(".") else headings


def _title(line: str, pieces: list[Piece]) -> str:
    name, *aside = (piece.words(line) for piece in pieces)
    return f"{name} ({aside[0]})" if aside else name


def _rung(line: str, cells: list[Cell]) -> list[Entry]:
    """The skills on one rung of a ladder: `Good (+3): Fight, Shoot`."""
    if not _RUNG.match(line) or not re.fullmatch(r"n?v:?n(,n)*", ",".join(cell.shape for cell in cells)):
        return []
    value = next(piece.value for piece in cells[0].pieces if piece.kind is Kind.VALUE)
    adjective = cells[0].pieces[0].words(line) if cells[0].shape.startswith(Kind.NAME) else ""
    entries = [Entry(cell.pieces[-1].words(line), [value], cell.start, label=adjective) for cell in cells]
    return entries if all(_is_rating(entry) and entry.name[0].isupper() for entry in entries) else []


def _clauses(cells: list[Cell]) -> list[list[Cell]]:
    """The runs of cells that only commas part: each is a list or a sentence."""
    clauses: list[list[Cell]] = []
    for cell in cells:
        if not clauses or not cell.after_comma:
            clauses.append([])
        clauses[-1].append(cell)
    return clauses


def _read_clause(line: str, cells: list[Cell], heading: str) -> Iterator[tuple[Cell, list[Entry]]]:
    in_text = False
    for cell in cells:
        first = cell.pieces[0].words(line)
        if cell.shape.startswith("n:"):
            in_text = opens_text(first) and cell.shape != "n:v"
            heading = heading if cell.shape == "n:v" else first
        entries = [] if in_text else _entries(line, cell, any_phrase=bool(_PHRASES.fullmatch(heading)))
        # After the start of a sentence, what follows a comma is more of the sentence.
        in_text = in_text or (not entries and cell.shape.startswith(Kind.NAME) and not _is_name(first))
        yield cell, entries


def _entries(line: str, cell: Cell, any_phrase: bool) -> list[Entry]:
    """The ratings in a cell, or none unless all of it is ratings."""
    shape = cell.shape
    if is_purchase(line[cell.start : cell.end]):
        return []
    for pattern in (_NAME_FIRST, _VALUE_FIRST):
        matches = list(pattern.finditer(shape))
        if sum(len(found[0]) for found in matches) < len(shape):
            continue
        entries = [_entry(line, cell, found) for found in matches]
        # `3 Strength` is a rating, but `3 children` is not.
        if all(_is_rating(x, any_phrase) and (pattern is _NAME_FIRST or x.name[0].isupper()) for x in entries):
            return entries
    return []


def _entry(line: str, cell: Cell, found: re.Match[str]) -> Entry:
    label = cell.pieces[slice(*found.span("label"))]
    pieces = cell.pieces[found.end("label") + 1 if label else found.start() : found.end()]
    asides = [piece.words(line) for piece in pieces if piece.kind is Kind.BRACKETS]
    return Entry(
        name=cell.pieces[found.start("name")].words(line),
        values=[piece.value for piece in pieces if piece.kind is Kind.VALUE],
        start=pieces[0].start,
        speciality=", ".join(filter(None, asides)),
        label=_title(line, label) if label else "",
    )


def _is_rating(entry: Entry, any_phrase: bool = False) -> bool:
    value, *others = entry.values
    is_phrase = any_phrase and value.amount <= _MOST_DOTS and len(entry.name) <= LONGEST_NAME
    # A value may be repeated in digits or followed by boxes. Other numbers are a table of something else.
    if any(other.amount != value.amount and not other.boxes for other in others):
        return False
    if not (is_phrase or _is_name(entry.name)):
        return False
    if entry.label and (not _is_name(entry.label) or _FACT.fullmatch(entry.label) or opens_text(entry.label)):
        return False
    return not _is_experience_total(entry) and (value.drawn or not is_fact(entry.name, value))


def _is_experience_total(entry: Entry) -> bool:
    """`Total XP 12`, `XP (spent) 8` and `XP 4/12` do not say plainly what is left to spend."""
    # In `XP 4 (12 earned)` the brackets have a number of their own.
    aside = "" if any(map(str.isdigit, entry.speciality)) else entry.speciality
    words = f"{entry.label} {entry.name} {aside}"
    return bool(_XP.search(words) and _TOTAL.search(words)) or (entry.is_experience and bool(entry.values[0].most))


def is_fact(name: str, value: Value) -> bool:
    """Whether a number is an age, a date, an address or the like."""
    # `Generation 3` and `Sleight of Hand 3` are ratings, but `Generation 11` and `Lives at Pier 39` are not.
    doubtful = name.lower() == "generation" or any(map(_JOINING.fullmatch, name.split()))
    return bool(_FACT.fullmatch(name)) or (doubtful and value.most is None and value.amount > _MOST_DOTS)


def _is_name(text: str) -> bool:
    """Whether these words could name a trait, and are not the start of a sentence."""
    words = text.split()
    if not words or len(text) > LONGEST_NAME or not text[0].isalpha():
        return False
    # A capital inside a name is Title Case, as in `Light on Her Feet`, and no part of a sentence.
    spoken = [words[0].lower() if words[0] != "IT" else "", *words[1:]]
    if _JOINING.fullmatch(words[-1]) or any(map(_SPOKEN.fullmatch, spoken)):
        return False
    capitals = [not word[0].islower() for word in words if not _JOINING.fullmatch(word.lower())]
    # A name is in Title Case or is very short: `Animal ken`, but not `Marcus owes Tony`.
    return len(capitals) <= (_MOST_WORDS if all(capitals) else _MOST_SMALL_WORDS)
