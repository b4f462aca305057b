"""Cutting one line of a pasted sheet into cells, and each cell into names, values and brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from engine.names import plain

# Decoration is overwritten with this, not removed, so that what is not read can be quoted as it was typed.
_HIDDEN = "\0"
_AN_ADULT = 15
_STARRED = re.compile(r"(?<![^\s|(,;_=])(\*{1,3})(?![oO0]+\b)([^\s*,;|](?:[^*]{0,200}[^\s*,;|])?)\1")
_UNDERLINED = re.compile(r"`|(?<!\w)_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?!\w)")
_MARKUP = re.compile(r"[*_`\0()\[\]]")
# A spreadsheet may put each cell in quotes.
_QUOTED = re.compile(r'(?<![^,;\t])(")([^"]*+)"(?![^,;\t])')
# One bullet before a name marks a list; among other dots, it is a rating.
_LIST_MARK = re.compile(r"[\s\0]*+(?:[-•◦▪■·‣●○§]|[*+o](?=\s)|\d\d?[.)])[\s\0]*+(?![xXoO]+\b)(?=[^\W\d])")
_FULL, _EMPTY = "●•⬤⚫◉∙·◆♦★*", "○◯◦⚪◇☆"
_TICKED, _UNTICKED = "☒☑■▣◼⊠✓✔", "☐□▢◻"
_MARKED = re.compile(f"[{_FULL}{_TICKED}xX/]")
_BOX = rf"(?:\[[xX/{_FULL}✓✔]\]|\[[\s_oO]?\]|[{_TICKED}{_UNTICKED}])"
_DOT = rf"(?:[{_FULL}{_EMPTY}]\ufe0f?)"
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_ALONE = r"(?![^\W_]|['/-]\w|[.,:]\d)"
# Crosses and noughts are letters too, so a name must be told to stop before them.
_CROSSES = rf"(?:[xX]{{2,20}}+[oO0]*+|[xX][oO0]++|[oO]{{3,20}}+){_ALONE}"
_NAME_ENDS = rf"(?:[.-][ ]?{_CROSSES}|(?<=[a-z])(?=[XO]{{3}}){_CROSSES})"
_RUN = re.compile(rf"{_DOT}{{2}}|{_BOX}|[xX]{{3}}|[xX]{{2}}[oO0]|[xX][oO0]{{3}}|[oO]{{4}}")
_NOW, _MOST = "current(?:ly)?|temporary|temp|now|left|remaining", "permanent|perm|maximum|max"
_STATED = re.compile(
    rf"(?=\D*(?P<amount>\d+)\D*$)(?:\d{{1,3}} )?(?:(?P<now>{_NOW})|{_MOST})\.?(?:[ :=]+\d{{1,3}})?", re.IGNORECASE
)
_PIECE = re.compile(
    rf"""(?P<arrow>[ \t|]{{0,20}}(?:[→⇒⟶➔➜]|[-=]{{0,2}}>)[ \t|]*)
    |(?P<wall>[|│┃║\t]|[ ]{{2,}}|(?<=\d)[ ][•·/][ ](?={_LETTER}))
    |(?P<comma>[,;])
    |(?P<boxes>{_BOX}(?:[ ]?{_BOX})*+)
    |(?P<open>[(\[][ ]?)?
     (?:(?P<pool>(?P<now>\d{{1,3}})[ ]?(?:/|(?:out[ ])?of)[ ]?(?P<most>\d{{1,3}})){_ALONE}
       |(?P<dots>{_DOT}(?:[ ]?{_DOT}|[ ]?[oO]++{_ALONE}|0++{_ALONE})*+
          |(?:[xX]++[oO0]*+|[oO]++|000++){_ALONE}(?:[ ](?:[xX]++[oO0]*+|[oO]++){_ALONE})*+)
       |\+?(?P<number>\d{{1,3}})(?:[ ]?(?:dots?|pts?|points?)|\.0)?{_ALONE})
     (?(open)[ ]?[)\]])
    |[(\[](?P<brackets>[^()\[\]]{{1,200}})[)\]]
    |(?P<word>{_LETTER}(?:(?!{_NAME_ENDS})(?:{_LETTER}|\0|['/.-](?={_LETTER})|'|\.(?=[ ]{_LETTER})))*+|&)
    |(?P<colon>:)
    |(?P<leader>[.…]{{2,}}|…|[-=_~#─═━]++(?!\d)|[=_]++|--++|(?<={_LETTER})[.-](?=\d\b)|\.(?![\w])|\.(?={_CROSSES})|\\$)
    |(?P<space>[\s\0])
    |(?P<other>[^\W_]+|.)""",
    re.VERBOSE,
)


class Kind(StrEnum):
    """Each is one character, so that the shape of a cell is a string that a pattern can match."""

    NAME = "n"
    VALUE = "v"
    BRACKETS = "b"
    COLON = ":"
    OTHER = "?"


@dataclass(frozen=True, slots=True)
class Value:
    amount: int
    most: int | None = None
    drawn: bool = False
    boxes: bool = False
    # How many dots or boxes are drawn, full or empty.
    places: int = 0


_NO_VALUE = Value(0)


@dataclass(slots=True)
class Piece:
    kind: Kind
    start: int
    end: int
    value: Value = _NO_VALUE

    def words(self, line: str) -> str:
        """What a name or a pair of brackets says."""
        text = " ".join(_MARKUP.sub("", plain(line[self.start : self.end])).split())
        return text.rstrip('"') if self.kind is Kind.NAME else text


@dataclass(slots=True)
class Cell:
    """What stands between two commas or walls. A wall is a bar, a tab or a run of spaces."""

    after_comma: bool = False
    pieces: list[Piece] = field(default_factory=list)

    @property
    def shape(self) -> str:
        return "".join(piece.kind for piece in self.pieces)

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


def is_listed(line: str) -> bool:
    return bool(_LIST_MARK.match(line))


def has_marks(text: str) -> bool:
    """Whether there is a run of dots, crosses or boxes anywhere in a text."""
    return bool(_RUN.search(text))


@dataclass(frozen=True, slots=True)
class Aside:
    """What the brackets beside a value say: `(current 5)`, `(5 left)` or `(max 10)`, and any other words."""

    now: int | None
    most: int | None
    words: str


def read_aside(text: str) -> Aside:
    amounts: dict[bool, int] = {}
    words = []
    for part in re.split(r"[,;] ", text):
        if (stated := _STATED.fullmatch(part)) and bool(stated["now"]) not in amounts:
            amounts[bool(stated["now"])] = int(stated["amount"])
        else:
            words.append(part)
    return Aside(amounts.get(True), amounts.get(False), ", ".join(words) if amounts else text)


def cut(line: str) -> list[Cell]:
    """The cells of a line, with each name in the same cell as its value."""
    cells: list[Cell] = []
    for cell in _cells(_bare(line)):
        if cells and _continues(cells[-1], cell):
            cells[-1].pieces += cell.pieces
        else:
            cells.append(cell)
    return cells


def _bare(line: str) -> str:
    """Without typography, emphasis or a list's mark, and with every character still in its place."""
    text = "".join(map(_plain_character, line))
    for wrapped in (_QUOTED, _STARRED):
        text = wrapped.sub(lambda found: found[2].center(len(found[0]), _HIDDEN), text)
    text = _UNDERLINED.sub(lambda found: _HIDDEN * len(found[0]), text)
    mark = _LIST_MARK.match(text)
    return _HIDDEN * mark.end() + text[mark.end() :] if mark else text


def _plain_character(typed: str) -> str:
    character = plain(typed) or _HIDDEN
    return character if len(character) == 1 else typed


def _cells(text: str) -> Iterator[Cell]:
    cell, previous = Cell(), ""
    for found in _PIECE.finditer(text):
        if found.lastgroup == "space":
            continue
        if found.lastgroup in ("wall", "comma"):
            if cell.pieces:
                yield cell
            cell = Cell(after_comma=bool(found["comma"]) or (cell.after_comma and not cell.pieces))
        elif found["word"] and previous == "word":
            cell.pieces[-1].end = found.end()
        elif not found["leader"]:
            cell.pieces.append(_piece(found))
        previous = found.lastgroup or ""
    if cell.pieces:
        yield cell


def _piece(found: re.Match[str]) -> Piece:
    start, end = found.span()
    if found["pool"] and int(found["now"]) <= int(found["most"]):
        return Piece(Kind.VALUE, start, end, Value(int(found["now"]), int(found["most"])))
    if found["number"]:
        return Piece(Kind.VALUE, start, end, Value(int(found["number"])))
    if marks := found["dots"] or found["boxes"]:
        places = len(re.findall(rf"{_BOX}|{_DOT}|\w", marks))
        value = Value(len(_MARKED.findall(marks)), drawn=True, boxes=bool(found["boxes"]), places=places)
        return Piece(Kind.VALUE, start, end, value)
    kinds = {"word": Kind.NAME, "brackets": Kind.BRACKETS, "colon": Kind.COLON}
    return Piece(kinds.get(found.lastgroup or "", Kind.OTHER), start, end)


def _continues(before: Cell, cell: Cell) -> bool:
    """Whether the gap between two cells only lines things up, as it does in `Strength | 3`."""
    ending, shape = "".join(piece.kind for piece in before.pieces[-2:]), cell.shape
    if before.pieces[0].kind is Kind.VALUE:
        return ending == "v" and shape in ("n", "nb")
    if Kind.NAME not in shape:  # `Strength,3` is from a spreadsheet, but `Eel catcher, 24` is an age.
        value = cell.pieces[0].value
        return not (cell.after_comma and ending == "n" and shape == "v" and not value.most and value.amount > _AN_ADULT)
    if ending.endswith(":"):
        return not shape.startswith("n:")
    return ending.endswith(("n", "nb")) and shape.startswith("v") and not cell.after_comma
