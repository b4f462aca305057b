"""Joining the lines that an app broke at its margin. In doubt, a line break is the author's."""

import re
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
_TABULAR = lazy(r"\| | \t | \ (?: \ \ | \d+[,;/]\ ?[A-Za-z]+:?\ \d )", re.VERBOSE)
_SENTENCE_ENDS = (".", "!", "?", '"', "”", "»", "…", ":", ")", "*")
_SPEECH = ('"', "“", "«", "„", "—")


def flow(text: str) -> str:
    """Hard-wrapped paragraphs as one line each. Verse, lists, sheets, orders and commands keep their lines."""
    lines = text.split("\n")
    longest_first = sorted(map(str.rstrip, lines), key=len, reverse=True)
    width = next((len(line) for line in longest_first if " " in line.lstrip() and "://" not in line), 0)
    # An app that wraps leaves no long line.
    if width > _MARGIN:
        return text
    full = [at for at, is_full in enumerate(map(wrapped, lines, lines[1:])) if is_full]
    if not any(len(lines[at]) > 40 for at in full):
        return text
    flowed, done = [], 0
    for start, end in _chains(lines, full):
        below = lines[end] if end < len(lines) else ""
        flowed += [*lines[done:start], _flowed(lines[start:end], below, width)]
        done = end
    return "\n".join(flowed + lines[done:])


def _chains(lines: list[str], full: list[int]) -> list[tuple[int, int]]:
    """The start and end of each run of lines that reach the margin, as those in `full` do, and its last line."""
    chains: list[tuple[int, int]] = []
    for at in full:
        line = lines[at].rstrip()
        if line and not (line.endswith(_SENTENCE_ENDS) and _LABELLED().match(lines[at + 1])):
            start = chains.pop()[0] if chains and chains[-1][1] == at + 1 else at
            chains.append((start, at + 2))
    return chains


def _flowed(chain: list[str], below: str, width: int) -> str:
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
