"""Finding the asides of a line: `(...)`, `((...))`, `[...]`, and their full-width forms."""

import re
from typing import NamedTuple

_OPENERS = "([{（［【"
BRACKET = re.compile(r"[()\[\]{}（）［］【】]")


class Brackets(NamedTuple):
    # The outermost pairs, as slices of the line.
    pairs: list[tuple[int, int]]
    # Where the text begins after each bracket that is never closed.
    unclosed: list[int]


def find_brackets(text: str) -> Brackets:
    """Any closer ends any opener, since thumbs mix them up. One with nothing to close is a smiley."""
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for bracket in BRACKET.finditer(text):
        if bracket[0] in _OPENERS:
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, bracket.end()))
    return Brackets(pairs, [start + 1 for start in opened])
