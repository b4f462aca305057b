"""Judging a line by its neighbours: does it finish an order, or go on with a story?"""

import re

from engine.keywords import Takes
from engine.lines import Line, wrapped

_POINTS = r"(?:AP|action points?)\b"
_UNFINISHED = re.compile(r"(?:[+&]|\s-|\bwith|\bexploit)$", re.IGNORECASE)
_MORE_POOL = re.compile(
    rf",|\+ ?\w+(?:[ -]\w+)? ?(?:$|[+,-])|\+? ?\d+ ?{_POINTS} ?(?:$|[.,-])|{_POINTS}(?:$|,| -)|(?:magic|rush)(?:$|,)"
    r"|exploit [^.!?]*$",
    re.IGNORECASE,
)
_MECHANICAL = re.compile(rf"\w ?\+ ?\w|\d ?{_POINTS}|, exploit ", re.IGNORECASE)
_LINKING_WORD = re.compile(r"\b(?:a|an|and|at|by|for|from|in|of|on|the|to|his|her|their|until)$")
_END_OF_NAME = re.compile(r"[\w'-]+(?: [\w'-]+)?(?:$|,| - )")
_LEFT_OPEN = re.compile(r"(?:,|\band)$")
_LAST_TERMS = re.compile(r"(?:and|&) [^.!?\"]*$|[\w'-]+$|[\w'-]+(?: [\w'-]+)?(?:, exploit | - )")
# A line that speaks to the storyteller or the bot. `Ask the guard` may open a sentence of the story.
ASIDE = re.compile(r'(?m)^(?:(?i:ask|request|standing(?: order)?) ?:|ask [A-Z]|[Aa]sk [^"“\n]*\?|note [^:\n]{1,60}:).*')
# Some apps wrap as early as this, which is believed only of a line that goes on in lower case.
_NARROW = 59
# A break this early is only asked about.
_PHONE_WIDTH = 39
_END_OF_SENTENCE = (".", "!", "?", '"', "”", "…", ":", ")", "]", "*")


def finishes(line: Line, last: str, following: str) -> bool:
    """Whether `following` is the rest of an order, of which `last` is the latest line so far."""
    broken, pooled = wrapped(last, following), line.keyword.takes is Takes.POOL
    if ASIDE.match(following):
        return False
    if not line.body:
        return line.colon and (following[0].islower() or not line.keyword.bare)
    if pooled and (_MORE_POOL.match(following) or _UNFINISHED.search(line.body)):
        return True
    if line.keyword.takes is not Takes.NOTHING and _LEFT_OPEN.search(line.body) and not _is_sentence(following):
        return True
    broken = broken or (
        following[0].islower() and bool(wrapped(last, following, _NARROW) or _LINKING_WORD.search(last))
    )
    if pooled and " - " not in line.body:
        if following.lower().startswith("with "):
            return line.keyword.aimed and not line.certain
        if wrapped(last, following, _NARROW) and following.startswith(("- ", "– ", "— ")):
            return True
        if broken and not following[0].isupper() and _LAST_TERMS.match(following):
            return True
        return (broken or line.body.endswith(",")) and _MECHANICAL.search(following) is not None
    if not broken or line.body.endswith(_END_OF_SENTENCE):
        return False
    return not following[0].isupper() or bool(_LINKING_WORD.search(last) or _MECHANICAL.search(following))


def _is_sentence(line: str) -> bool:
    return not line[0].islower() and (line.endswith(_END_OF_SENTENCE) or len(line.split()) > 5)


def is_loose_end(line: Line, last: str, following: str) -> bool:
    """Whether `following`, which was not joined to an order, may have been its end all the same."""
    if not following or not line.body or line.body.endswith(_END_OF_SENTENCE):
        return False
    broken = wrapped(last, following, _PHONE_WIDTH if following[0].islower() else _NARROW)
    return bool(_LEFT_OPEN.search(line.body)) or (broken and not _is_sentence(following))


def is_story(line: Line, typed: str, above: str, below: str) -> bool:
    """Whether a keyword opens its line only because a paragraph was wrapped there. The neighbours are prose."""
    typed = typed.lstrip()
    if line.certain or not above or not typed.startswith(line.text[:4]):
        return False
    broken, mid_sentence = wrapped(above, typed), not above.rstrip().endswith(_END_OF_SENTENCE)
    if line.colon:
        return broken and mid_sentence and typed[0].islower()
    if line.body == ".":
        return broken or bool(below) or (mid_sentence and typed[0].islower())
    return broken and mid_sentence and (typed[0].islower() or bool(line.body))


def may_overflow(line: Line, last: str, following: str) -> bool:
    """Whether `following` may be the end of a name, as in `Animal` and `Ken, magic`. Only the sheet can tell."""
    if line.keyword.takes is not Takes.POOL or " - " in line.body or not wrapped(last, following):
        return False
    return _END_OF_NAME.match(following) is not None
