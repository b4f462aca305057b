"""Telling whether one line means to be an order. Nothing here knows a sheet, or the lines around it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.decoration import undecorated
from engine.keywords import Keyword, Takes
from engine.names import fold

MOST_ORDERS = 50
LONGEST_LINE = 1000
# Mail apps wrap between about 68 and 78 columns.
_NARROWEST, _WIDEST = 66, 80
_LONGEST_KEYWORD = 12

# Bullets, numbering and labels. Quotation marks and dots are not among them, since they open fiction.
_LEAD = re.compile(
    r"""[^\w"'>.(\[]* (?: (?:\d\d?[.):]|[a-d]\)) \ ? )? (?: (?:OOC\b|[(\[]+OOC[)\]]+|(?:orders?|mechanics):) [-:,\ ]* )?
    (?: (?:my|secret|first|second|third|1st|2nd|3rd) \ (?=\w+\ ?:) )?""",
    re.VERBOSE | re.IGNORECASE,
)
_HEAD = re.compile(
    r"([^\W\d_]+(?:[ -]?down\b| (?:the )?stakes\b|(?<=counter)[ -]attack\b)?)(?: ?[#/(]?\d\)?(?= ?:))? ?(:?)",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(r"[\w).] ?\+ ?\w|\d ?AP\b", re.IGNORECASE)
# The only trait of a pool, as in `Wu with Fire, exploit Proud`.
_LONE_TRAIT = re.compile(r"(?:- |.{1,60}?(?: with|:) )?(\w+)(?:$|, | - | \(| and )", re.IGNORECASE)
_BARE_ENDING = re.compile(r"\.?|\([^()]*\)|until [^.!?\"]*")
_ADDED_TO = re.compile(r"\b([a-z]+)[ \d]*\+")
_TWO_TRAITS = re.compile(r"([a-z]+)[ \d]*\+ ?([a-z]+)[ \d]*(?:$|[-+,])")
# A dash that opens speech or breaks a thought, or a thought in italics.
_FICTION = re.compile(r"^\s*—|\w—|\.[*_]+\s*$")


class Line(NamedTuple):
    """A line that means to be an order."""

    keyword: Keyword
    text: str
    # What follows the keyword.
    body: str
    colon: bool = True
    # It holds arithmetic or a trait, so it is not fiction wherever it stands.
    certain: bool = False
    # What was typed in the keyword's place, which may be nothing.
    misspelt: str | None = None
    # The next line of the post, if that may be the wrapped end of this one.
    overflow: str = ""
    # The same, if it stays in the story although it does not look like a sentence of one.
    loose_end: str = ""


def wrapped(line: str, following: str, narrowest: int = _NARROWEST) -> bool:
    """Whether a mail app seems to have broken one line into these two."""
    words = following.split(maxsplit=1)
    return bool(words) and len(line) <= _WIDEST and len(line) + 1 + len(words[0]) > narrowest


class LineReader:
    """Knows the keywords of one rule set, and the traits that any of its sheets may have."""

    def __init__(self, keywords: Sequence[Keyword], traits: Iterable[str]) -> None:
        self._spelt = {fold(word): each for each in keywords for word in (each.name, *each.spellings)}
        pooled = {word: each for word, each in self._spelt.items() if each.takes is Takes.POOL}
        self._slips = {slip: each for word, each in pooled.items() for slip in _slips(word)}
        self._slips |= {fold(word): each for each in keywords for word in each.mistaken}
        self._plainest = keywords[0]
        self._traits = {name[:length] for name in map(fold, traits) for length in (3, 4, len(name))}
        self._remembered = lru_cache(maxsize=1024)(self._read)
        # A pattern for the first letters of any keyword.
        self.stems = "|".join(sorted({word[:4] for word in self._spelt}))
        names = "|".join(self._spelt)
        self._joint = re.compile(rf"[;|] ?|[,./] ?(?=(?i:{names}) ?:)|(?<! the) (?=[A-Z])(?=(?i:{names}):)")

    def read(self, typed: str) -> Line | None:
        return self._remembered(typed[: 2 * LONGEST_LINE])

    def bare_pool(self, typed: str) -> Line | None:
        """A line such as `Dexterity + Athletics` was meant as an order, and its writer must hear that it is none."""
        text = _tidy(typed[:LONGEST_LINE])
        if (pool := _TWO_TRAITS.match(text.lower())) and self._traits.issuperset(pool.groups()):
            return Line(self._plainest, text, text, certain=True, misspelt="")
        return None

    def several(self, line: Line) -> list[Line]:
        """Part orders that share a line, as in `Attack: Ogre with Brawl; Damage: Strength`."""
        if ":" not in line.body and ";" not in line.body and "|" not in line.body:
            return [line]
        text, starts, ends = line.text, [0], []
        for joint in self._joint.finditer(text, len(text) - len(line.body)):
            if self.read(text[joint.end() :].partition(";")[0]):
                ends.append(joint.start())
                starts.append(joint.end())
        pieces = [self.read(text[start:end].rstrip(" ,/")) for start, end in zip(starts, [*ends, None], strict=True)]
        return [piece for piece in pieces if piece] if pieces[0] else [line]

    def _read(self, typed: str) -> Line | None:
        text = _tidy(typed)
        if not (head := _HEAD.match(text)):
            return None
        word, colon, body = head[1], bool(head[2]), text[head.end() :].lstrip(" :")
        keyword = self._spelt.get(fold(word))
        if keyword is None:
            meant = self._meant(word, body) if colon and "+" in body else None
            return Line(meant, text, body, certain=True, misspelt=word) if meant else None
        certain = self._is_certain(keyword, body)
        if keyword.speaks and not certain and (body.endswith((".", "!", "?", '"')) or body.startswith('"')):
            return None
        if colon or certain or (_needs_no_colon(keyword, body) and not _FICTION.search(typed)):
            return Line(keyword, text, body, colon, certain)
        return None

    def _is_certain(self, keyword: Keyword, body: str) -> bool:
        """`Attack Wu with Fire` is an order even without its colon; `Attack him with fire!` is not."""
        if keyword.takes is not Takes.POOL:
            return bool(keyword.unmistakable and re.fullmatch(keyword.unmistakable, body, re.IGNORECASE))
        if _ARITHMETIC.search(body):
            return True
        lone = _LONE_TRAIT.match(body)
        return lone is not None and fold(lone[1]) in self._traits and not body.endswith((".", "!", "?", '"'))

    def _meant(self, word: str, body: str) -> Keyword | None:
        """The keyword that `Atack:` or `Roll:` stands for, when a pool of traits follows."""
        if len(word) > _LONGEST_KEYWORD or self._traits.isdisjoint(_ADDED_TO.findall(body.lower())):
            return None
        return next((self._slips[slip] for slip in _slips(fold(word)) if slip in self._slips), self._plainest)


def _tidy(typed: str) -> str:
    """The line without its decoration: typography, emphasis, bullets, and the end of a bracket opened above."""
    text = _LEAD.sub("", undecorated(typed.replace("—", " - ")), count=1)
    return text if "(" in text or "[" in text or text.endswith(":)") else text.rstrip(")]}> ")


def _needs_no_colon(keyword: Keyword, body: str) -> bool:
    """`Pass` and `Stakes - the gate` are orders; `Pass the salt` and `Hold!` are prose."""
    if body.startswith("- "):
        return keyword.takes in (Takes.WORDS, Takes.NOTHING) and not body.endswith(("!", "?", '"'))
    return keyword.bare and _BARE_ENDING.fullmatch(body) is not None


def _slips(word: str) -> list[str]:
    """Two words that are one slip of the thumb apart have one of these forms in common."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]
