"""How the words of a mail are written down, whichever part they were read from. It is plain text, as people type it.

- A blank line parts paragraphs, and any other line break is its author's.
- `*this*` or `_this_` is in italics, `**this**` is bold, and `***this***` is both.
- An `http:`, `https:` or `mailto:` address is a link. One with words of its own is `LINK`, the words, and ` <address>`.
- A picture is a paragraph of its own, `[picture: NAME]`, with its numbers out of sight. It goes where its text does.
"""

import re
from typing import NamedTuple

# Both are invisible, and removed from whatever people type.
LINK, NUMBERS = "\N{INVISIBLE SEPARATOR}", "\N{INVISIBLE PLUS}"
_OUT_OF_SIGHT = re.compile(rf"{NUMBERS}(?:[\d.]+{NUMBERS})?")
_PICTURE = re.compile(rf"\n{{0,2}}\[picture: ([^\]\n]+)\]{NUMBERS}(\d+)\.(\d+)\.(\d+){NUMBERS}")
_NOT_IN_A_NAME = re.compile(r"[^\w .,'-]+")


class Mention(NamedTuple):
    """Of a picture. Its width is in pixels, and its size in bytes."""

    name: str
    id: int
    width: int
    size: int

    def __str__(self) -> str:
        name = _NOT_IN_A_NAME.sub("-", self.name)[-60:].strip() or "picture"
        return f"[picture: {name}]{NUMBERS}{self.id}.{self.width}.{self.size}{NUMBERS}"


def mentions_in(text: str) -> list[Mention]:
    return [Mention(name, *map(int, numbers)) for name, *numbers in _PICTURE.findall(text)] if NUMBERS in text else []


def with_pictures(text: str, pictures: list[Mention]) -> str:
    return "\n\n".join([text, *map(str, pictures)]).strip() if pictures else text


def without_pictures(text: str) -> str:
    return _PICTURE.sub("", text).strip() if NUMBERS in text else text


def as_typed(text: str) -> str:
    """Without what is out of sight."""
    return (_OUT_OF_SIGHT.sub("", text) if NUMBERS in text else text).replace(LINK, "")
