"""Text set as HTML or as Markdown. The only markup that comes out is that of the model in `prose.py`."""

import html
import re

from markupsafe import Markup, escape

from mailbot.letters.prose import Emphasis, Link, Piece, Style, parse

_TAGS = {Style.ITALIC: "em", Style.BOLD: "strong"}
_MARKS = {Style.ITALIC: "*", Style.BOLD: "**"}
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]|^[-+=]|^:(?=-)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^\d{1,9}(?=[.)](?!\S))", re.MULTILINE)


def literal_html(text: str) -> Markup:
    """For a line to copy, in which an asterisk is an asterisk."""
    return Markup(str(escape(text)).replace("\n", "<br/>\n"))


def literal_markdown(text: str) -> str:
    """What users typed stays text: no link, image, heading, list or HTML comes of it."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKDOWN_SIGN.sub(r"\\\g<0>", html.escape(text, quote=False)))


def as_html(text: str) -> Markup:
    """It is well-formed XML too. Each paragraph runs the way that its first word does."""
    return Markup("\n".join(f'<p dir="auto">{_html(paragraph)}</p>' for paragraph in parse(text)))


def as_markdown(text: str) -> str:
    return "\n\n".join(map(_markdown, parse(text)))


def _html(pieces: list[Piece]) -> str:
    written: list[str] = []
    for piece in pieces:
        match piece:
            case str():
                written.append(literal_html(piece))
            case Emphasis(style, begins):
                written.append(f"<{'' if begins else '/'}{_TAGS[style]}>")
            case Link(address, words, bare):
                # Or a right-to-left paragraph would move an address's last slash to its front.
                direction = ' dir="ltr"' if bare else ""
                written.append(f'<a{direction} href="{escape(address)}">{_html(words)}</a>')
    return "".join(written)


def _markdown(pieces: list[Piece]) -> str:
    written = ""
    for piece in pieces:
        match piece:
            case str():
                written += literal_markdown(piece).replace("\n", "  \n")
            case Emphasis(style):
                written += _MARKS[style]
            case Link(address, words):
                written += f"[{_markdown(words)}](<{html.escape(address, quote=False)}>)"
    # The sender's own brackets are escaped by now, so this is a link that would be taken for an image.
    return written.replace("![", "\\![")
