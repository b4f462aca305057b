"""Which of the lines on the author's side an app or an employer surely added."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mailbot.reading.app_lines import is_app_line
from mailbot.reading.contacts import contact_start
from mailbot.reading.footers import SIGNATURE_DIVIDERS
from mailbot.reading.notices import banner_end, disclaimer_start
from mailbot.reading.orders import is_instruction
from mailbot.reading.quotes import QUOTE

Signatures = Sequence[list[str]]

_MOST_SIGNATURES = 5
_MOST_LAYERS = 10


class Added(NamedTuple):
    """The numbers of those lines."""

    lines: set[int]
    # Those among them that only their wording gave away.
    disclaimers: set[int]


def added_lines(lines: list[str], signatures: Signatures, *, whole_mail: bool = True) -> Added:
    """What stands below a typed `-- ` is left to the caller."""
    marked = _marked(lines, signatures) if signatures else set()
    added = _with_notices(lines, marked)
    others = (line.strip() for at, line in enumerate(lines) if at not in added.lines and line != QUOTE)
    if marked and whole_mail and not any(others):
        dividers = {at for at in marked if lines[at] in SIGNATURE_DIVIDERS}
        # Some people write their whole mail inside the signature.
        has_sentence = any(lines[at].rstrip("*").endswith((".", "!", "?", '"', "”")) for at in marked)
        if has_sentence or not (dividers or contact_start(lines, min(marked), max(marked) + 1) == min(marked)):
            return _with_notices(lines, dividers)
    return added


def typed_divider(lines: list[str], added: set[int]) -> int:
    """The line of the first `-- ` that no app has claimed, or else the number of lines."""
    if SIGNATURE_DIVIDERS.isdisjoint(lines):
        return len(lines)
    return next((at for at, line in enumerate(lines) if line in SIGNATURE_DIVIDERS and at not in added), len(lines))


def stretches(lines: list[str], end: int) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines between quotes."""
    start = 0
    quotes = [at for at in range(end) if lines[at] == QUOTE] if QUOTE in lines else []
    for at in [*quotes, end]:
        yield start, at
        start = at + 1


def own_end(lines: list[str], start: int, end: int, added: set[int]) -> int:
    """The line after the last one in a stretch that is neither blank nor added."""
    while end > start and (end - 1 in added or not lines[end - 1].strip()):
        end -= 1
    return end


def _marked(lines: list[str], signatures: Signatures) -> set[int]:
    """Where the app's signatures stand. One that holds orders was typed into, and is cut only below them."""
    filled = [at for at, line in enumerate(lines) if line.strip() and line != QUOTE]
    words, marked = [lines[at] for at in filled], set()
    for signature in signatures[:_MOST_SIGNATURES]:
        starts = [at for at, line in enumerate(words) if line == signature[0]][::-1][:_MOST_SIGNATURES]
        # The old mail or the list's footer may have cut it short.
        start = next((at for at in starts if words[at : at + len(signature)] == signature[: len(words) - at]), None)
        if start is not None:
            block = filled[start : start + len(signature)]
            typed = next((at for at in reversed(block) if is_instruction(lines[at])), -1)
            marked |= {at for at in range(block[0], block[-1] + 1) if at > typed or lines[at] in SIGNATURE_DIVIDERS}
    return {at for at in marked if lines[at] != QUOTE}


def _with_notices(lines: list[str], marked: set[int]) -> Added:
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    added = marked | set(range(first, banner_end(lines, first)))
    disclaimers: set[int] = set()
    for start, end in stretches(lines, typed_divider(lines, added)):
        # The app, the employer and a virus scanner may each have added something.
        for _ in range(_MOST_LAYERS):
            if (end := own_end(lines, start, end, added)) == start:
                break
            by_app = is_app_line(lines[end - 1])
            top = end - 1 if by_app else disclaimer_start(lines, start, end)
            if top == end:
                break
            # Several apps put a divider above their line.
            layer = set(range(top - (top > start and lines[top - 1] == "--"), end)) - added
            added |= layer
            if not by_app:
                disclaimers |= layer
    return Added(added, disclaimers)
