"""Text set as HTML or as Markdown. The only markup that comes out is that of the model in `prose.py`."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import SplitResult, quote, unquote, urlsplit, urlunsplit

from markupsafe import Markup, escape

from mailbot.letters.prose import Emphasis, Link, Piece, Style, parse

_TAGS = {Style.ITALIC: "em", Style.BOLD: "strong"}
_MARKS = {Style.ITALIC: "*", Style.BOLD: "**"}
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]|^[-+=]|^:(?=-)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^\d{1,9}(?=[.)](?!\S))", re.MULTILINE)
_HOST = re.compile(r"(?:(?!-)[a-z\d-]++(?<!-)\.)*(?![-\d])[a-z\d-]++(?<!-)\.?")
_OUT_OF_PLACE = re.compile(r"[\[\]#]|%(?![\da-fA-F]{2})")


def literal_html(text: str) -> Markup:
    """For a line to copy, in which an asterisk is an asterisk."""
    return Markup(str(escape(text)).replace("\n", "<br/>\n"))


def literal_markdown(text: str) -> str:
    """What users typed stays text: no link, image, heading, list or HTML comes of it."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKDOWN_SIGN.sub(r"\\\g<0>", html.escape(text, quote=False)))


@lru_cache(maxsize=128)  # A post is set for each member's copy.
def as_html(text: str) -> Markup:
    """It is well-formed XML too. Each paragraph runs the way that its first word does."""
    return _paragraphs(parse(text))


def as_xhtml(text: str) -> Markup:
    """For an EPUB, which one malformed address makes invalid, though any browser would forgive it."""
    return _paragraphs([list(_with_strict_links(paragraph)) for paragraph in parse(text)])


def as_markdown(text: str) -> str:
    return "\n\n".join(map(_markdown, parse(text)))


def _paragraphs(paragraphs: list[list[Piece]]) -> Markup:
    return Markup("\n".join(f'<p dir="auto">{_html(paragraph)}</p>' for paragraph in paragraphs))


def _with_strict_links(pieces: list[Piece]) -> Iterator[Piece]:
    """A link that cannot be mended is shown as text."""
    for piece in pieces:
        if not isinstance(piece, Link):
            yield piece
        elif address := _strict(piece.address):
            yield piece._replace(address=address)
        else:
            yield from piece.words if piece.bare else [*piece.words, f" <{piece.address}>"]


def _strict(address: str) -> str | None:
    """As RFC 3986 would have it."""
    try:
        url = urlsplit(address)
        host = _server(url) if url.scheme != "mailto" else ""
    except ValueError:
        return None
    path, query, fragment = (_OUT_OF_PLACE.sub(lambda sign: quote(sign[0]), part) for part in url[2:])
    if url.scheme == "mailto" and (url.netloc or not (path or query)):
        return None
    return urlunsplit((url.scheme, host, path, query, fragment))


def _server(url: SplitResult) -> str:
    """Its host, in ASCII, and its port. Raises `ValueError` if they are malformed, or come with a login."""
    host = unquote(url.hostname or "").encode("idna").decode().lower()
    if "@" in url.netloc:
        raise ValueError(url.netloc)
    if not _HOST.fullmatch(host) and ip_address(host).version == 6:
        host = f"[{host}]"
    return f"{host}:{url.port}" if url.port else host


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
