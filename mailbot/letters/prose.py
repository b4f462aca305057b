"""Story text, parsed from its notation (see `reading/notation.py`) into paragraphs, line breaks, emphasis and links.

The model is flat, so no depth of nesting can exhaust the stack. Whatever is not plainly notation stays as it was typed.
"""

import re
import unicodedata
from collections import Counter
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from mailbot.reading.notation import LINK, as_typed
from mailbot.reading.patterns import lazy

# Mail apps fail on a `mailto:` link of about 2,000 characters, once it is encoded.
MAILTO_LIMIT = 1600

_SCHEME = r"(?ai: https?:// | mailto: )"
_MARK = r"(?P<mark> \*++ | _++ )"
_MARKS = lazy(_MARK)
_MARKS_AND_LINKS = lazy(
    rf"""{_MARK}
       | {LINK} (?P<words> [^{LINK}]*? ) [ \n] < (?P<address> {_SCHEME} [^\s<>{LINK}]++ ) >
       | (?<! [A-Za-z0-9] ) (?P<bare> {_SCHEME} [^\s<>"“”«»—…、。，！？（）「」{LINK}]++ )""",
    re.VERBOSE,
)
# XML has no way to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1b\x1f\ud800-\udfff\ufffe\uffff]")
# It begins no words, and would keep the spaces after it from being stripped.
_STRAY_LINK = re.compile(rf"(?<!{LINK}){LINK}++(?!\S)")
_CLOSING_PUNCTUATION = ".,;:!?'’*"
_BRACKETS = {")": "(", "]": "[", "}": "{"}


class Style(Enum):
    ITALIC = auto()
    BOLD = auto()


class Emphasis(NamedTuple):
    """Where a style begins or ends. These pair off like brackets, and no style is begun inside itself."""

    style: Style
    begins: bool


class Link(NamedTuple):
    """`address` is ASCII, with no space, double quote or angle bracket. A `bare` link's words are its address."""

    address: str
    words: "list[Piece]"
    bare: bool = False


# A newline in a string is a line break.
Piece = str | Emphasis | Link


def parse(text: str) -> list[list[Piece]]:
    """The paragraphs, in time that grows with the text's length alone."""
    text = _UNWRITABLE.sub("", text)
    lines = (line.strip() for line in (_STRAY_LINK.sub("", text) if LINK in text else text).splitlines())
    return [_pieces("\n".join(run)) for filled, run in groupby(lines, bool) if filled]


def _pieces(paragraph: str) -> list[Piece]:
    # Most paragraphs have no notation, and this finds that out many times sooner than the pattern does.
    has_notation = any(sign in paragraph for sign in ("*", "_", ":", LINK))
    return _Paragraph(paragraph).read(_MARKS_AND_LINKS()) if has_notation else [paragraph]


class _Paragraph:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[Piece] = []
        # The places, among the pieces, of the marks that may yet be closed.
        self.unclosed: dict[str, list[int]] = {"*": [], "_": []}

    def read(self, notation: re.Pattern[str]) -> list[Piece]:
        at = 0
        while found := notation.search(self.text, at):
            if found.start() > at:
                self.pieces.append(self.text[at : found.start()])
            at = found.end()
            if found["mark"]:
                self._mark(found["mark"], self.text[found.start() - 1 : found.start()], self.text[at : at + 1])
            elif found["bare"]:
                address = _without_punctuation(found["bare"], "_" if self.unclosed["_"] else "")
                self._link(address, [address], address, bare=True)
                at = found.start() + len(address)
            else:
                words = _Paragraph(found["words"].strip()).read(_MARKS()) or [found["address"]]
                self._link(found["address"], words, found[0])
        return _tidied([*self.pieces, self.text[at:]])

    def _link(self, address: str, words: list[Piece], typed: str, bare: bool = False) -> None:
        encoded = quote(address, safe="%/:?#[]@!$&'()*+,;=")
        scheme, _, rest = encoded.partition(":")
        works = rest.strip("/") and (scheme.lower() != "mailto" or len(encoded) < MAILTO_LIMIT)
        self.pieces.append(Link(encoded, words, bare) if works else typed)

    def _mark(self, run: str, before: str, after: str) -> None:
        unclosed = self.unclosed[run[0]]
        # Between twins it is a face or a quoted sign: ^_^ or "*".
        if len(run) > (3 if run[0] == "*" else 1) or (before == after and before in "^-;\"'*"):
            self.pieces.append(run)
        elif len(unclosed) >= len(run) and _at_edge(inside=before, outside=after) and before not in "([{":
            self._close(unclosed, len(run))
        elif _at_edge(inside=after, outside=before) and after not in ")]}":
            unclosed += range(len(self.pieces), len(self.pieces) + len(run))
            self.pieces += run
        else:
            self.pieces.append(run)

    def _close(self, unclosed: list[int], marks: int) -> None:
        while marks:
            place, style, marks = unclosed.pop(), Style.ITALIC, marks - 1
            if marks and unclosed[-1] == place - 1:
                self.pieces[unclosed.pop()], style, marks = "", Style.BOLD, marks - 1
            self.pieces[place] = Emphasis(style, begins=True)
            self.pieces.append(Emphasis(style, begins=False))
        # A mark that is still open inside can no longer be closed: the two would overlap.
        for places in self.unclosed.values():
            while places and places[-1] > place:
                places.pop()


def _at_edge(inside: str, outside: str) -> bool:
    """Whether a mark touches the words on one side and no word on the other. Chinese and Japanese have no spaces."""
    in_word = outside.isalnum() and unicodedata.east_asian_width(outside) != "W"
    return bool(inside.strip()) and not in_word


def _without_punctuation(address: str, more: str) -> str:
    """A closing bracket belongs to the address only if the address opened it."""
    spare = {closing: address.count(closing) - address.count(opening) for closing, opening in _BRACKETS.items()}
    end = len(address)
    while (last := address[end - 1]) in _CLOSING_PUNCTUATION + more or spare.get(last, 0) > 0:
        spare[last] = spare.get(last, 0) - 1
        end -= 1
    return address[:end]


def _tidied(pieces: list[Piece]) -> list[Piece]:
    """Without the emphasis that changes nothing, which Markdown would read as another style."""
    kept: list[Piece] = []
    depth: Counter[Style] = Counter()
    for piece in pieces:
        if isinstance(piece, Emphasis):
            depth[piece.style] += 1 if piece.begins else -1
            if depth[piece.style] > piece.begins:
                continue
            if kept and kept[-1] == Emphasis(piece.style, not piece.begins):
                kept.pop()
                continue
        if piece := as_typed(piece) if isinstance(piece, str) else piece:
            kept.append(piece)
    return kept
