"""A plain sign-off, such as `Thanks, / Ann` or `-ben`. No app marks it, and a character's letter ends the same way."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.lines import wrapped
from engine.names import fold, words_of
from mailbot.reading.patterns import lazy

_CLOSING = r"""(?i: (?: (?:many\ )?thanks(?:\ again)? | thank\ you | thx | cheers | (?:all\ the\ )?best
    | (?:best\ |kind\ |warm\ )?regards | best\ wishes ) (?:,?\ (?:all|everyone|everybody|folks|guys))? )"""
_NAME = r"(?P<name> [^\W\d_][\w'-]{1,24} (?:\ [^\W\d_][\w'-]{0,24})? )"
# The longest first.
_FORMS = (
    lazy(rf"^ {_CLOSING} [,.!]? \ *\n\s{{0,4}} (?:[-~–—]{{1,2}}\ ?)? {_NAME} \Z", re.VERBOSE | re.MULTILINE),
    lazy(rf"^ {_CLOSING} (?:,|\ [-–—])\ {_NAME} \Z", re.VERBOSE | re.MULTILINE),
    lazy(rf"^ {_CLOSING} ,? \Z", re.VERBOSE | re.MULTILINE),
)
# These count only with the writer's own name: `-ben`, `God bless, Dot`.
_BARE = lazy(rf"^ (?:[-~–—]{{1,2}}\ ? | [\w\ ]{{1,20}},\ | {_CLOSING}\ )? {_NAME} \Z", re.VERBOSE | re.MULTILINE)
_A_LETTER = lazy(r"(?im)^\W{0,3}(?:my )?dear(?:est)? |\b(?:reads?|writes?|wrote|says|note|letter|card):\s", 0)
_LONGEST = 120


class SignOff(NamedTuple):
    start: int
    # It has the name that is in its writer's address.
    sure: bool


def find_sign_off(text: str, address: str, characters: Iterable[str]) -> SignOff | None:
    """One that has a character's name is fiction."""
    text = text.rstrip()
    tail = max(1, len(text) - _LONGEST)
    if ":" in text.rpartition("\n")[2]:  # Most posts end in an order.
        return None
    if not (found := next(filter(None, (form().search(text, tail) for form in (*_FORMS, _BARE))), None)):
        return None
    above, name = text[: found.start()], found.groupdict().get("name", "")
    if not above.strip() or above.rstrip().endswith(":"):
        return None
    words = set(words_of(name)) - {"x", "xx", "xxx", "xo", "xoxo"}
    if any(words & set(words_of(each)) for each in characters):
        return None
    own = {fold(word) for word in re.split(r"[\W\d_]+", address.partition("@")[0])}
    is_own, last = bool(words) and words <= own, above[:-1].rpartition("\n")[2]
    if is_own:
        return SignOff(found.start(), sure=not (wrapped(last, found[0]) and last[-1].isalpha()))
    if found.re is _BARE() or name[:1].islower() or _A_LETTER().search(above):
        return None
    return SignOff(found.start(), sure=False)
