"""Taking off a line what an editor has put on it, so that an order or a command can be read."""

import re

from engine.names import plain

_EMPHASIS = re.compile(r"[*`]+|(?<![\w.@])_+|_(?<!__)_*(?![\w@.]\w|\w)")
_LIST_MARK = re.compile(r"(?:[-+•◦▪■·‣●○§] ?|o (?=\w)|(?:\d\d?[.)]|[a-d]\)) ?)(?=[^\W\d])")
# Mail apps make a link of a typed address.
_LINK = re.compile(r" ?<mailto:[^<>\s]{1,300}>|<([^<>\s@/]{1,64}@[^<>\s/]{1,255})>")


def unlinked(line: str) -> str:
    return _LINK.sub(r"\1", line) if "@" in line and "<" in line else line


def undecorated(line: str) -> str:
    """Without typography, emphasis, a list's mark, or the link around an address."""
    text = unlinked(plain(line))
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub("", text)
    text = " ".join(text.split())
    mark = _LIST_MARK.match(text)
    return text[mark.end() :] if mark else text
