"""Matching names and words as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
# Letters whose stroke or ligature Unicode does not decompose.
_UNSTROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_IGNORED = re.compile(r"""[\s\u0300-\u036f'"._-]+""")
LONGEST_NAME = 60


def plain(text: str) -> str:
    """Undo what a phone or word processor does to dashes, quotes, colons and spaces."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two names are compared: no case, accents, spacing or joining marks."""
    return _IGNORED.sub("", unicodedata.normalize("NFD", plain(name).casefold())).translate(_UNSTROKED)


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that was typed, in its proper spelling."""
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that was probably meant."""
    folded = {fold(name): name for name in names}
    close = get_close_matches(fold(typed[:LONGEST_NAME]), folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None


def suggest(typed: str, names: Iterable[str]) -> str:
    """A question to append to an error, or nothing if no name is near."""
    meant = nearest(typed, names)
    return f" Did you mean {meant}?" if meant else ""


def listed(names: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(names) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last
