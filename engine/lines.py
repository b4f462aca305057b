"""Telling the order lines of a post from its prose. Nothing here knows a sheet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from engine.names import fold, nearest, plain

MOST_ORDERS = 50
LONGEST_LINE = 1000
# Mail apps wrap between about 68 and 78 columns.
_NARROWEST, _WIDEST = 66, 80
_ASIDE = re.compile(r"\(\((?:[^()]|\([^()]*\))*\)\)|\((?:[^()]|\([^()]*\))*\)|\[\[?[^\[\]]*\]\]?")
_LEAD = re.compile(r"(?:[-*•·]\s+|\d\d?[.)]\s+)?(?P<ooc>OOC\b\s*[:-]?\s*)?", re.IGNORECASE)
_INLINE_OOC = re.compile(r"\bOOC\s*:", re.IGNORECASE)
_HEAD = re.compile(r"[*_]*(?P<word>[^\W\d_]+(?:[ -]?down)?)(?: ?\d(?= ?:))?[*_]*\s*(?P<colon>:[*_]*)?", re.IGNORECASE)
_SHEET_FOOTER = re.compile(r"(?:[^\W\d_][\w ]{0,24}?(?:: ?| )\d+ ?/ ?\d+[\s,|;.]*)+")
_POOL = re.compile(r"\w\)? ?\+ ?\w")
_DANGLING = re.compile(r"(?:[+,]|\s-|\bwith|\bexploit)$", re.IGNORECASE)
_CONTINUING = re.compile(r"[+,]|with\b|exploit\b|\d* ?AP\b", re.IGNORECASE)


class Takes(Enum):
    """What follows a keyword."""

    POOL = auto()
    COUNT = auto()
    WORDS = auto()
    NOTHING = auto()


class Target(Enum):
    NEVER = auto()
    MAY = auto()
    MUST = auto()


@dataclass(frozen=True, slots=True)
class Keyword:
    name: str
    takes: Takes
    example: str
    target: Target = Target.NEVER
    numbered: bool = False
    # May stand alone on its line.
    bare: bool = False
    # The keywords of the orders that this one adds to, as Damage does to Attack.
    rides: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()

    @property
    def aimed(self) -> bool:
        return self.target is not Target.NEVER


PASS = Keyword("Pass", Takes.NOTHING, "Pass", bare=True)


class Line(NamedTuple):
    """A line that means to be an order. `overflow` is what may be its wrapped end."""

    keyword: Keyword
    text: str
    body: str
    misspelt: str = ""
    overflow: str = ""


class Post(NamedTuple):
    prose: str
    lines: tuple[Line, ...]


def wrapped(line: str, following: str) -> bool:
    """Whether a mail app seems to have broken one line into these two."""
    words = following.split()
    return bool(words) and len(line) <= _WIDEST and len(line) + 1 + len(words[0]) > _NARROWEST


class Grammar:
    """The keywords of one rule set."""

    def __init__(self, keywords: Iterable[Keyword]) -> None:
        self.keywords = tuple(keywords)
        self._spelt = {fold(word): each for each in self.keywords for word in (each.name, *each.spellings)}
        starts = "|".join(sorted({word[:4] for word in self._spelt}))
        # A post is split to count its orders, again for its receipt, and again at each draft.
        self.split = lru_cache(maxsize=64)(self._split)
        self._opens = re.compile(rf"[\W\d_]{{0,8}}(?:ooc|{starts})", re.IGNORECASE)

    def _split(self, text: str) -> Post:
        """Part a post into the player's words and the order lines. Sheet footers are neither."""
        prose: list[str] = []
        lines: list[Line] = []
        waiting = text.splitlines()[::-1]
        while waiting and len(lines) <= MOST_ORDERS:
            typed = waiting.pop()
            if not self._may_hold_orders(typed):
                prose.append(typed)
            elif found := self._whole_line(typed, waiting):
                lines += found
            elif not _SHEET_FOOTER.fullmatch(_unwrap(plain(typed).strip())[:200]):
                words, found = self._asides(typed)
                lines += found
                prose += [words] * bool(words)
        return Post(re.sub(r"\n{3,}", "\n\n", "\n".join(prose)).strip(), tuple(lines))

    def _may_hold_orders(self, typed: str) -> bool:
        """A quick test that most lines of prose fail."""
        marked = ":" in typed or "(" in typed or "[" in typed or "+" in typed or "/" in typed
        return (marked or self._opens.match(typed) is not None) and not typed.lstrip().startswith(">")

    def _whole_line(self, typed: str, waiting: list[str]) -> list[Line]:
        """Read a line that is all orders, taking its wrapped remainder from `waiting`."""
        if not self._line(typed.lstrip("([ \t")) and not self._line(typed):
            return []
        whole, last, overflow = typed.strip(), typed, ""
        while waiting and len(whole) < LONGEST_LINE and self._may_continue(following := waiting[-1].strip()):
            unclosed = whole[0] in "([" and not _ASIDE.match(whole)
            if not (unclosed or _DANGLING.search(whole) or _CONTINUING.match(following)):
                if not wrapped(last, following):
                    break
                if not self._ends_in_words(whole):
                    overflow = following
                    break
            last = waiting.pop()
            whole += " " + following
        if whole[0] in "([" and len(_ASIDE.sub("", whole, count=1).strip(" .")) not in (0, len(whole.strip(" ."))):
            words, found = self._asides(whole)
            waiting += [words] * bool(found and words)
            return found
        return [line._replace(overflow=overflow) for line in self._several(whole)]

    def _may_continue(self, following: str) -> bool:
        return bool(following) and following[0] != ">" and not self._line(following.lstrip("(["))

    def _ends_in_words(self, text: str) -> bool:
        line = self._line(text)
        return line is not None and (line.keyword.takes is Takes.WORDS or " - " in line.body)

    def _asides(self, typed: str) -> tuple[str, list[Line]]:
        """Lift the orders that stand in brackets, or after `OOC:`, out of a line of prose."""
        lines: list[Line] = []

        def lift(aside: re.Match[str]) -> str:
            found = self._several(aside[0]) if len(lines) <= MOST_ORDERS else []
            lines.extend(found)
            return "" if found else aside[0]

        words = _ASIDE.sub(lift, typed)
        if (ooc := _INLINE_OOC.search(words)) and (found := self._several(words[ooc.start() :])):
            words, lines = words[: ooc.start()], lines + found
        return (" ".join(words.split()) if lines else typed), lines

    def _several(self, text: str) -> list[Line]:
        """One line may hold several orders, parted by semicolons."""
        pieces = _unwrap(text.strip()).split(";") if len(text) <= LONGEST_LINE else [text]
        joined = pieces[:1]
        for piece in pieces[1:]:
            if self._line(piece):
                joined.append(piece)
            else:
                joined[-1] += ";" + piece
        return [line for piece in joined if (line := self._line(piece))]

    def _line(self, typed: str) -> Line | None:
        text = _unwrap(plain(typed.replace("—", " - ")).strip())
        text = " ".join(_unwrap(_LEAD.sub("", text, count=1)).split())
        head = _HEAD.match(text)
        if not head:
            return None
        body = text[head.end() :].strip(" *_")
        keyword = self._spelt.get(fold(head["word"]))
        if keyword is None:
            meant = head["colon"] and _POOL.search(body) and nearest(head["word"], self._spelt, cutoff=0.65)
            return Line(self._spelt[meant], text, body, misspelt=head["word"]) if meant else None
        return Line(keyword, text, body) if head["colon"] or _reads_without_colon(keyword, body) else None


def _reads_without_colon(keyword: Keyword, body: str) -> bool:
    """`Pass` and `Attack Ogre with Dex + Melee` are orders; `Pass the salt` is prose."""
    if keyword.takes is Takes.POOL:
        return _POOL.search(body) is not None
    if keyword.takes is Takes.COUNT:
        return body[:1].isdigit() and re.search(r"(?i)\d ?(?:willpower|wp)\b", body) is not None
    return keyword.bare and (body in ("", ".") or body.startswith("- "))


def _unwrap(text: str) -> str:
    """Take off the brackets around a whole line, or the opening ones that were never closed."""
    if text[:1] not in ("(", "["):
        return text
    aside = _ASIDE.match(text)
    if aside is None:
        return text.lstrip("([ ")
    depth = 2 if text[:2] in ("((", "[[") and aside[0][-2:] in ("))", "]]") else 1
    return aside[0][depth:-depth].strip() if text[aside.end() :] in ("", ".") else text
