"""How the words of a mail are written down, whichever part they were read from. It is plain text, as people type it.

- A blank line parts paragraphs, and any other line break is its author's.
- `*this*` or `_this_` is in italics, `**this**` is bold, and `***this***` is both.
- An `http:`, `https:` or `mailto:` address is a link. One with words of its own is `LINK`, the words, and ` <address>`.
"""

# Invisible, and removed from whatever people type.
LINK = "\N{INVISIBLE SEPARATOR}"


def as_typed(text: str) -> str:
    """For wherever links cannot have words of their own."""
    return text.replace(LINK, "")
