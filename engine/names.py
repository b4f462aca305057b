"""Matching names and words as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from engine.mistakes import Mistake

_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\u2063\ufeff", "")
)
# Letters whose stroke or ligature Unicode does not decompose.
_UNSTROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_IGNORED = re.compile(r"""[\s\u0300-\u036f'"._-]+""")
# What may follow the stem that two forms of a word share, as Drive and Driving do. A letter may be doubled first.
_ENDING = re.compile(r"|e|s|.?(?:ing|ed|er|y|ism|ness|ship|manship|ion|al|ic|ics|ery|ry|ance)")
LONGEST_NAME = 60
# Words that many names have, and that name nobody by themselves.
_TITLES = re.compile(r"the|an?|of|and|with|d[aeiu]|l[ae]|v[ao]n|mrs?|ms|miss|dr|st|sir|lady|lord|old|young|\d+")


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
    for name in names:
        if fold(name) == wanted:
            return name
    return None


def find_by_word(typed: str, names: Iterable[str]) -> str | None:
    """The only name that has these words in it, as Margo Voss has `Voss`. A name typed in full is always found."""
    names = list(dict.fromkeys(names))
    found = with_words(typed, names)
    return find(typed, names) or (found[0] if len(found) == 1 else None)


def with_words(typed: str, names: Iterable[str]) -> list[str]:
    """Every name of which `typed` is a whole word, or a run of words."""
    if len(typed) > LONGEST_NAME or all(map(_TITLES.fullmatch, words_of(typed))):
        return []
    return [name for name in names if fold(typed) in _runs(name)]


def words_of(text: str) -> list[str]:
    return [word for word in map(fold, re.split(r"[^\w'\u0300-\u036f]+", plain(text))) if word]


@lru_cache(maxsize=4096)
def _runs(name: str) -> frozenset[str]:
    words = words_of(name)
    return frozenset("".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))


def misspelling_of(typed: str, names: Iterable[str]) -> str | None:
    """The name that a slip of the thumb has spoilt. A phrase that merely has the name in it is no slip."""
    names = list(names)
    alike = [name for name in names if abs(len(fold(name)) - len(fold(typed))) <= 2]
    # Slips seldom touch the first letter: Celerity is no misspelt Dexterity.
    same_start = [name for name in alike if fold(name)[:1] == fold(typed)[:1]]
    return nearest(typed, same_start, cutoff=0.7) or nearest(typed, alike, cutoff=0.85) or find_by_word(typed, names)


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that was probably meant."""
    folded = {fold(name): name for name in names}
    close = get_close_matches(fold(typed[:LONGEST_NAME]), folded, n=1, cutoff=cutoff)
    if close:
        return folded[close[0]]
    # A first name or a surname is unlike the whole, letter for letter.
    return next((name for name in folded.values() if fold(typed[:LONGEST_NAME]) in map(fold, name.split())), None)


def suggest(typed: str, names: Iterable[str]) -> str:
    """A question to append to an error, or nothing if no name is near."""
    meant = nearest(typed, names)
    return f" Did you mean {meant}?" if meant else ""


def listed(names: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(names) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"


def check_name(name: str) -> str:
    """Refuse a name that could not be told from the punctuation of a subject, an order or a command."""
    if not any(letter.isalnum() for letter in name) or len(name) > LONGEST_NAME:
        raise Mistake(f"A name needs a letter or digit, and at most {LONGEST_NAME} characters.")
    if re.search(r"[\x00-\x1f\[\]:,/@+]|\s-|-\s", plain(name)):
        raise Mistake(f'"{name}" cannot be a name: leave out [ ] : , / @ + and any dash beside a space.')
    return " ".join(name.split())


@lru_cache(maxsize=4096)
def complete(typed: str, names: tuple[str, ...]) -> str | None:
    """The name typed in full, by a unique prefix (Dex) or in another form (Brawling)."""
    wanted, folded = fold(typed), {fold(name): name for name in names}
    if wanted in folded:
        return folded[wanted]
    found = [name for key, name in folded.items() if len(wanted) > 1 and key.startswith(wanted)]
    if not found and " " not in typed:
        found = [name for key, name in folded.items() if _share_a_stem(wanted, key)]
    if len(found) > 1:
        raise Mistake(f'"{typed}" could be {listed(found, "or")}.')
    return found[0] if found else None


def _share_a_stem(word: str, name: str) -> bool:
    stems = [length for length in range(3, len(name) + 1) if word.startswith(name[:length])]
    # Three letters are a stem only if they are the whole name: Law and Lawyer, but not Fire and Firs.
    return any(
        _ENDING.fullmatch(word, length) and _ENDING.fullmatch(name, length)
        for length in stems
        if length > 3 or length == len(name)
    )
