"""Joining the lines that an app broke at its margin. In doubt, a line break is the author's."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.lines import wrapped
from mailbot.reading.orders import has_orders, is_command
from mailbot.reading.patterns import lazy

_MARGIN = 80
_LABEL = r"[*_(\[]* [^\W\d_][\w'-]* (?:\ [\w'-]+){0,2} [*_]* [:：] (?!//)"
_LABELLED = lazy(_LABEL)
# An indent, a list's mark, a quote, a rule or a label.
_OWN_LINE = lazy(rf"\s | [-–—*•+]\s | [>|\#] | (?:\d\d?[.)]|[a-z]\))\s | \W+$ | {_LABEL}")
# Columns, or ratings as on a sheet.
_TABULAR = lazy(r"\| | \t | \ {3} | \ \d+[,;/]\ ?[A-Za-z]+:?\ \d", re.VERBOSE)
_SENTENCE_ENDS = (".", "!", "?", '"', "”", "»", "…", ":", ")", "*")
_SPEECH = ('"', "“", "«", "„", "—")


def flow(text: str) -> str:
    """Hard-wrapped paragraphs as one line each. Verse, lists, sheets, orders and commands keep their lines."""
    lines = text.split("\n")
    if not any(len(line) > 40 and wrapped(line, following) for line, following in pairwise(lines)):
        return text
    width = max((len(line.rstrip()) for line in lines if " " in line.strip() and "://" not in line), default=0)
    # An app that wraps leaves no long line.
    return text if width > _MARGIN else "\n".join(_flowed(chain, below, width) for chain, below in _chains(lines))


def _chains(lines: list[str]) -> Iterator[tuple[list[str], str]]:
    """Runs of lines that each reach the margin, but for the last, each with the line below it."""
    chain = [lines[0]]
    for line, following in pairwise(lines):
        starts_anew = line.rstrip().endswith(_SENTENCE_ENDS) and _LABELLED().match(following)
        if not line.strip() or not wrapped(line, following) or starts_anew:
            yield chain, following
            chain = []
        chain.append(following)
    yield chain, ""


def _flowed(chain: list[str], below: str, width: int) -> str:
    if len(chain) == 1:
        return chain[0]
    typed = "\n".join(chain)
    is_verse = len(chain) > 2 and all(line.lstrip("\"“'*_")[:1].isupper() for line in chain)
    pairs = [(line.rstrip(), following) for line, following in pairwise(chain)]
    if is_verse or all(line.endswith(_SENTENCE_ENDS) and not following[0].islower() for line, following in pairs):
        return typed
    # The rules have their own care for an order near a margin, and need its lines as they came.
    if has_orders(typed) or _TABULAR().search(typed):
        return typed
    ends = [" " if _goes_on(line, following, width) else "\n" for line, following in pairs]
    joined = "".join(line + end for (line, _), end in zip(pairs, ends, strict=True)) + chain[-1]
    # Joining must neither make an order, nor make the line below look like the wrapped end of this one.
    if wrapped(joined.rpartition("\n")[2], below) or ((":" in joined or "\n" in joined) and has_orders(joined)):
        return typed
    return joined


def _goes_on(line: str, following: str, width: int) -> bool:
    if _OWN_LINE().match(following) or is_command(following) or not any(map(str.isalpha, line)):
        return False
    if not line.endswith(_SENTENCE_ENDS):
        return True
    if following[0].islower():
        # After a full stop, it is more likely a command than the rest of a paragraph.
        return not line.endswith(".") or line.endswith("..")
    # Between sentences, the break is the app's only if the next word would not have fitted.
    return not following.startswith(_SPEECH) and len(line) + 1 + len(following.split()[0]) > width
