"""Offering a line in the place of one that cannot be read. It is offered only if it reads, and adds no guess."""

import re
from collections.abc import Callable

from engine.lines import LONGEST_LINE, Line
from engine.mistakes import Incomplete, Misplaced, Misspelt, Mistake
from engine.orders import Fault, Order
from engine.posts import Grammar
from engine.terms import AP, take_ap

_MOST_MENDS = 4
_LONGEST_MENDED = 300


def read_or_correct(line: Line, grammar: Grammar, read: Callable[[Line], Order]) -> Order | Fault:
    try:
        return read(line)
    except Mistake as mistake:
        typed = line.text[:LONGEST_LINE]
        if len(typed) <= _LONGEST_MENDED and (corrected := _corrected(line, mistake, grammar, read)):
            return Fault(typed, str(mistake), corrected)
        form = _mended(line, mistake) if isinstance(mistake, Incomplete) else ""
        # A cause that ends in a line to write needs no second one.
        advice = "" if str(mistake).endswith('".') and not form else f' The form is "{form or line.keyword.example}".'
        return Fault(typed, f"{mistake}{advice}", typed)


def _corrected(line: Line, mistake: Mistake, grammar: Grammar, read: Callable[[Line], Order]) -> str:
    """Mend one mistake after another until the line reads. Empty if it never does."""
    orders, typed = [], line.text
    for _ in range(_MOST_MENDS):
        text = "" if isinstance(mistake, Incomplete) else _mended(line, mistake)
        orders += [mistake.order] if isinstance(mistake, Misplaced) else []
        if len(lines := grammar.split(text).lines) != 1:
            break
        try:
            order = read(line := lines[0])
        except Mistake as another:
            mistake = another
        else:
            # A dash put in the middle of a pool would turn the rest of it into description.
            swallowed = "+" in order.words and f"- {order.words}" not in typed
            return "" if swallowed else "; ".join([*orders, text])
    return ""


def _mended(line: Line, mistake: Mistake) -> str:
    if line.misspelt is not None:
        # In `Ilse: Action: Wits`, the keyword is there, but comes too late.
        late = ":" in line.body and line.body.partition(":")[0].isalpha()
        return line.body if late else f"{line.keyword.name}: {line.body}"
    lead = line.text.removesuffix(line.body)
    if isinstance(mistake, Misplaced):
        return lead + _without(line.body, mistake)
    if not isinstance(mistake, Misspelt) or not mistake.meant:
        return ""
    if not (found := re.search(rf"(?<!\w){re.escape(mistake.typed)}(?!\w)", line.body)):
        return ""
    return lead + re.sub(r" ?[,+] - ", " - ", line.body[: found.start()] + mistake.meant + line.body[found.end() :])


def _without(body: str, mistake: Misplaced) -> str:
    """Take out what belongs in another order. The AP which that order buys joins any that this one names."""
    named = AP.search(body)
    joined = rf"(?:[ ,+&]|\band\b|\bplus\b)*(?<!\w){re.escape(mistake.typed)}(?!\w)"
    body = re.sub(joined, f", {mistake.ap} AP" if mistake.ap and not named else "", body, count=1).lstrip(" ,+")
    return AP.sub(f"{take_ap(named[0])[0] + mistake.ap} AP", body, count=1) if named and mistake.ap else body
