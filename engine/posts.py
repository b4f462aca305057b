"""Parting a post into the player's story and the order lines."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine import flow
from engine.brackets import BRACKET, find_brackets
from engine.footers import Footers
from engine.keywords import BLOW, Keyword
from engine.lines import LONGEST_LINE, MOST_ORDERS, Line, LineReader
from engine.mending import merged
from engine.names import fold, words_of
from engine.orders import free_texts

_DEEPEST_ASIDE = 3
_TALLEST_ASIDE = 8
_BLANK_LINES = re.compile(r"\n\n\n+")
# As in `((Action: Dexterity)), 2 AP`.
_STRAY_AP = re.compile(r"[ ,+]{1,4}\d\d? ?AP\b", re.IGNORECASE)
# Any other character may be a mark or a keyword in disguise, as a full-width colon is.
_UNUSUAL = re.compile("[^\x00-\x7fÀ-ſ‘’“”…–—]")
# What may be left of a line once its orders are lifted out.
_LEFTOVERS = re.compile(r"[\W\d_]*(?:OOC[\W_]*)?", re.IGNORECASE)


class Post(NamedTuple):
    prose: str
    lines: tuple[Line, ...]


class _Piece(NamedTuple):
    """A stretch of a post that is not plain story: a sheet footer, or lines with orders in them."""

    typed: str
    # What is left of it without its orders.
    words: str
    # The places of those orders. A footer has none.
    places: range


class Grammar:
    """The keywords of one rule set, the plainest first, and the traits by which a pool can be told from prose."""

    def __init__(
        self, keywords: Iterable[Keyword], traits: Iterable[str] = (), footers: Mapping[str, str] | None = None
    ) -> None:
        self.keywords = tuple(keywords)
        self.footers = Footers(footers or {})
        self._reader = LineReader(self.keywords, traits)
        stems = self._reader.stems
        self._opens = re.compile(rf"[\W\d_]{{0,8}}+(?:ooc|{stems})", re.IGNORECASE).match
        self._mentions = re.compile(rf"{stems}|\+").search
        self._inline = re.compile(rf"(?:(?P<ooc>\bOOC\b[-:：–— ]*)|[.!?\"”…] )(?=[*_]*(?:{stems}))", re.IGNORECASE)
        # A post is read for its receipt, and again at each draft.
        self._read = lru_cache(maxsize=256)(self._read_afresh)

    def could_be_too_many(self, text: str) -> bool:
        """Quicker than splitting: each order needs a line, a colon, a bracket or a separator of its own."""
        return sum(map(text.count, "\n:;|([{：；（")) >= MOST_ORDERS

    def split(self, text: str) -> Post:
        """The order lines, and the prose that is story on any sheet."""
        return self._read(text)[0]

    def story(self, text: str, unread: Container[int], is_own_footer: Callable[[str], bool]) -> str:
        """All of a post but its writer's sheet footers and the orders that were read. `unread` holds places."""
        post, pieces = self._read(text)
        told = []
        for piece in pieces:
            if isinstance(piece, str):
                told.append(piece)
            elif not piece.places:
                told += [] if is_own_footer(piece.typed) else [piece.typed]
            elif len(left := [post.lines[place].text for place in piece.places if place in unread]) == len(
                piece.places
            ):
                told.append(piece.typed)
            else:
                told += filter(None, (piece.words, *left))
        return _joined(told)

    def mended(self, text: str, orders: str) -> str:
        """A post with new order lines, each in the place of the one of its kind, or added. Its prose stays."""
        post, pieces = self._read(text)
        entries = merged(post.lines, self.split(orders).lines)
        written = []
        for piece in pieces:
            if isinstance(piece, str):
                written.append(piece)
                continue
            here = [each for each in entries if each.place in piece.places]
            as_it_was = len(here) == len(piece.places) and not any(each.new for each in here)
            written += [piece.typed] if as_it_was else filter(None, (piece.words, *(x.line.text for x in here)))
        mended = _joined([*written, "", *(each.line.text for each in entries if each.place is None)])
        lines, again = [each.line.text for each in entries], self.split(mended)
        if again.prose == post.prose and [line.text for line in again.lines] == lines:
            return mended
        # A new line has run into its neighbour, as if wrapped. Apart from the story, none can.
        return "\n\n".join([post.prose, *lines]).strip()

    def words_and_targets(self, text: str) -> set[str]:
        """Each word of a post's orders that may be told with its outcome, folded."""
        return {word for line in self.split(text).lines for free in free_texts(line) for word in words_of(free)}

    def attacks(self, text: str) -> list[str]:
        """A post's attacks with their riders, folded. A new post with the same ones has left them as they were."""
        found, attacking = [], True
        for line in self.split(text).lines:
            attacking = attacking if line.keyword.rides else line.keyword.once == BLOW
            found += [fold(f"{line.keyword.name}: {line.body}")] if attacking else []
        return found

    def _read_afresh(self, text: str) -> tuple[Post, list[str | _Piece]]:
        """Reading stops at one order more than a post may have."""
        pieces: list[str | _Piece] = []
        prose: list[str] = []
        lines: list[Line] = []
        every = text.splitlines()
        # The lines still to read, the next one last.
        waiting, above, opens = every[::-1], "", self._opens
        while waiting and len(lines) <= MOST_ORDERS:
            typed = waiting.pop()
            # Most lines of a story have none of these marks, and are let through unread.
            marked = ":" in typed or "(" in typed or "[" in typed or "/" in typed or "+" in typed
            if marked or opens(typed) or "OOC" in typed or "{" in typed or _UNUSUAL.search(typed):
                if self.footers.is_footer(typed):
                    pieces.append(_Piece(typed, "", range(0)))
                    continue
                first = len(every) - len(waiting) - 1
                words, found = self._sift(typed, above, waiting)
                if found:
                    whole = "\n".join(every[first : len(every) - len(waiting)])
                    pieces.append(_Piece(whole, words, range(len(lines), len(lines) + len(found))))
                    lines += found
                    prose += [words] if words else []
                    above = ""
                    continue
            pieces.append(typed)
            prose.append(typed)
            above = typed
        return Post(_joined(prose), tuple(lines)), pieces

    def _sift(self, typed: str, above: str, waiting: list[str]) -> tuple[str, list[Line]]:
        """The story and the orders of one line. An order's wrapped end is taken from `waiting`."""
        if typed.lstrip().startswith(">"):
            return typed, []
        if BRACKET.search(typed) and (height := self._aside_height(typed, waiting)):
            return self._lift(self._in_one_line(typed, [waiting.pop() for _ in range(height)]))
        if not self._mentions(typed.lower()):
            return typed, []
        start, line = self._last_order(typed)
        if line is None:
            pool = self._reader.bare_pool(typed) if "+" in typed else None
            return ("", [pool]) if pool else self._lift(typed)
        return self._sift_order(typed, start, line, above, waiting)

    def _sift_order(self, typed: str, start: int, line: Line, above: str, waiting: list[str]) -> tuple[str, list[Line]]:
        """The same, for a line that seems to end in an order which begins at `start`."""
        below = self._prose_below(waiting)
        if not start and flow.is_story(line, typed, above, below):
            return typed, []
        last = typed
        while below and len(typed) < LONGEST_LINE and flow.finishes(line, last, below):
            typed, last = f"{typed} {below}", waiting.pop()
            line, below = self._reader.read(typed[start:]) or line, self._prose_below(waiting)
        words, found = self._lift(typed)
        if found and flow.may_overflow(found[-1], last, below):
            found[-1] = found[-1]._replace(overflow=below[:LONGEST_LINE])
        if found and flow.is_loose_end(found[-1], last, below):
            found[-1] = found[-1]._replace(loose_end=below[:LONGEST_LINE])
        return words, found

    def _prose_below(self, waiting: list[str]) -> str:
        """The next line, unless it is blank, quoted, a footer or an order."""
        below = waiting[-1].strip() if waiting else ""
        if not below or below[0] == ">" or self.footers.is_footer(below) or self._reader.read(below.strip("([])")):
            return ""
        return below

    def _aside_height(self, typed: str, waiting: list[str]) -> int:
        """How many more lines it takes to close a bracket that this line opens on an order."""
        unclosed = find_brackets(typed).unclosed if waiting else []
        if not unclosed:
            return 0
        aside = typed[unclosed[-1] :]
        if not (self._reader.read(aside) or self._reader.read(f"{aside} {waiting[-1].rstrip(')] ')}")):
            return 0
        ahead = waiting[-_TALLEST_ASIDE:][::-1]
        for height, following in enumerate(ahead, 1):
            if not following.strip() or following.lstrip().startswith(">"):
                break
            aside += following
            if not find_brackets(f"({aside}").unclosed:
                return height if self._lift(self._in_one_line(typed, ahead[:height]))[1] else 0
        return 0

    def _in_one_line(self, typed: str, rest: list[str]) -> str:
        """Join the lines of an aside, keeping its orders apart."""
        for following in rest:
            typed += f"; {following}" if self._reader.read(following) and typed[-1] not in "([" else f" {following}"
        return typed

    def _last_order(self, text: str) -> tuple[int, Line | None]:
        """The order that runs to the end of the text: from its start, an unclosed bracket, `OOC:` or a full stop."""
        if line := self._reader.read(text):
            return 0, line
        for start in find_brackets(text).unclosed[-1:]:
            if line := self._reader.read(text[start:]):
                return start, line
        for mark in self._inline.finditer(text, max(0, len(text) - LONGEST_LINE)):
            line = self._reader.read(text[mark.end() :])
            if line and (mark["ooc"] or (line.certain and line.colon)):
                return mark.start() if mark["ooc"] else mark.end(), line
        return 0, None

    def _lift(self, text: str, depth: int = 0) -> tuple[str, list[Line]]:
        """Take the orders out of a whole line or an aside, and return what is left of it."""
        asides: list[Line] = []
        if depth < _DEEPEST_ASIDE and BRACKET.search(text):
            text, asides = self._lift_asides(text, depth)
        start, line = self._last_order(text)
        if line is None or (asides and not line.colon and not line.certain):
            return _story(text) if asides else text, asides
        found = self._reader.several(line)
        if start:
            return _story(text[:start].rstrip("([{ ")), asides + found
        return "", found + asides

    def _lift_asides(self, text: str, depth: int) -> tuple[str, list[Line]]:
        kept: list[str] = []
        lines: list[Line] = []
        done = 0
        for start, end in find_brackets(text).pairs:
            inner = text[start + 1 : end - 1]
            if len(lines) > MOST_ORDERS or not self._mentions(inner.lower()):
                continue
            # In `she needs a break (rest)`, the bracket is part of the sentence.
            if (
                text[start] == "("
                and inner.isalpha()
                and inner.islower()
                and text[max(0, start - 2) : start].strip().isalpha()
            ):
                continue
            stray = _STRAY_AP.match(text, end)
            words, found = self._lift(inner.strip("()[]") + stray[0] if stray else inner, depth + 1)
            if found:
                kept += [text[done:start], f"{text[start]}{words}{text[end - 1]}" if words else ""]
                lines += found
                done = stray.end() if stray else end
        return "".join(kept) + text[done:], lines


def _joined(lines: list[str]) -> str:
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()


def _story(left: str) -> str:
    return "" if _LEFTOVERS.fullmatch(left) else " ".join(left.split())
