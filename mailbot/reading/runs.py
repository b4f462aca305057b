"""Writing one line of styled words in the notation: marks around its emphasis, and an address after each link."""

import re
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, unquote

from mailbot.reading.notation import LINK

_SCHEME = re.compile(r"https?://|mailto:", re.IGNORECASE)
_LONGEST_ADDRESS = 2000


class Run(NamedTuple):
    """Words that all look alike."""

    words: str
    # From none to three asterisks.
    marks: str = ""
    address: str = ""


def link_address(href: str) -> str:
    """The address as it may be written down, or nothing if it is not one to pass on."""
    href = href.strip()
    if len(href) > _LONGEST_ADDRESS or not _SCHEME.match(href):
        return ""
    return "".join(quote(c, errors="replace") if c in ' <>"*' or not c.isprintable() else c for c in href)


def write_line(runs: list[Run]) -> str:
    runs = _with_links(runs)
    # A space between two italic words is italic, whichever element holds it.
    for at in range(1, len(runs) - 1):
        if runs[at].words.isspace() and runs[at - 1].marks == runs[at + 1].marks:
            runs[at] = Run(runs[at].words, runs[at - 1].marks)
    spans = [("".join(run.words for run in alike), marks) for marks, alike in groupby(runs, lambda run: run.marks)]
    written = [" "]
    for (words, marks), (following, _) in zip(spans, [*spans[1:], (" ", "")], strict=True):
        written.append(_emphasised(words, marks, written[-1][-1], following[0]) if marks else words)
    return "".join(written)[1:]


def _with_links(runs: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for address, group in groupby(runs, lambda run: run.address):
        alike = list(group)
        whole = "".join(run.words for run in alike)
        if address and (words := whole.strip()):
            joined.append(Run(whole.replace(words, _link(words, address), 1), alike[0].marks))
        else:
            joined += alike
    return joined


def _link(words: str, address: str) -> str:
    if _bare(words) != _bare(address):
        return f"{LINK}{words} <{address}>"
    # Apps make a link of whatever has a dot or an @ in it. The author typed only the words.
    return address if "/" in words or words.startswith("www.") else words


def _bare(address: str) -> str:
    return unquote(_SCHEME.sub("", address, count=1)).rstrip("/").lower()


def _emphasised(words: str, marks: str, before: str, after: str) -> str:
    """Marks cannot stand inside a word, so a word that is only partly emphasised goes without."""
    start, end = 0, len(words)
    if before.isalnum() or before == "*":
        start = len(words.partition(" ")[0])
    if after.isalnum() or after == "*":
        end = len(words.rpartition(" ")[0])
    inside = words[start:end].strip()
    if not any(map(str.isalnum, inside)) or "*" in inside:
        return words
    return words[:start] + words[start:].replace(inside, marks + inside + marks, 1)
