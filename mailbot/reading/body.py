"""The text that a mail program would show: which parts those are, decoded and with plain line ends."""

import re
from itertools import groupby
from typing import NamedTuple

from mailbot.reading import limits
from mailbot.reading.headers import decode
from mailbot.reading.html import html_to_text
from mailbot.reading.limits import Refused
from mailbot.reading.message import Message, Part, headers_of
from mailbot.reading.signatures import is_list_footer

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ARMOUR = "-----BEGIN PGP "
_SEALED = "The mail is encrypted, or sealed inside its signature. Send it as ordinary text."
# Clients that quote without a space also produce ">From ", but then so are the lines around it.
_ESCAPED_FROM = re.compile(r"^(>(?!From )[^ >\n].*\n(?:>.*\n?)*+)|^>(?=From )(?!.*\n>(?!From )[^ >\n])", re.MULTILINE)


class _Source(NamedTuple):
    text: str
    is_html: bool
    parameters: dict[str, str]


def read_body(message: Message, *, threaded: bool, via_list: bool) -> str:
    """`threaded` says that the mail answers another, so that an unlabelled <blockquote> is a quote."""
    if message.broken:
        raise Refused("The mail's MIME structure is damaged.")
    root = message.root
    # A multipart mail whose boundary never comes is shown as it stands.
    parts = [root] if not root.children and root.content_type.startswith("multipart/") else _shown(root)
    limits.TEXT_BYTES.check(sum(part.encoded_size or 0 for part in parts))
    sources = [_decoded(message, part) for part in parts]
    _check_sizes(sources)
    texts = [_as_text(source, threaded) for source in sources]
    if via_list and len(texts) > 1 and "\n>" not in texts[-1] and is_list_footer(texts[-1]):
        texts.pop()
    text = "\n".join(texts)
    limits.BODY.check(len(text))
    return _unsigned(text) if text.startswith(_ARMOUR) else text


def _shown(part: Part) -> list[Part]:
    """The text parts, in order. Apple Mail starts a new one after each picture."""
    kind = part.content_type
    if kind in _ENCRYPTED and part.filename in ("", "smime.p7m"):
        raise Refused(_SEALED)
    if kind == "multipart/alternative":
        choices = [shown for child in part.children if (shown := _shown(child))]
        return min(choices, key=_preference, default=[])
    if kind.startswith("multipart/"):
        return [shown for child in part.children for shown in _shown(child)]
    is_text = kind in ("text/plain", "text/html", "text", "")
    return [part] if is_text and (part.disposition or "").lower() != "attachment" else []


def _preference(parts: list[Part]) -> tuple[bool, bool]:
    """Plain text first, unless the client left it empty."""
    return len(parts) == 1 and (parts[0].encoded_size or 0) <= len("\r\n"), parts[0].content_type == "text/html"


def _decoded(message: Message, part: Part) -> _Source:
    content = message.content(part)
    if content is None:
        raise Refused("The mail's text is damaged: its transfer encoding cannot be undone.")
    parameters = (message.headers if part is message.root else headers_of(part)).parameters()
    text = decode(content, parameters.get("charset", ""))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").replace("\ufeff", "")
    return _Source(text, part.content_type == "text/html", parameters)


def _check_sizes(sources: list[_Source]) -> None:
    """The limits are on all the parts together."""
    characters = lines = tags = 0
    for text, is_html, _ in sources:
        limits.BODY_LINES.check(lines := lines + text.count("\n"))
        if is_html:
            limits.TAGS.check(tags := tags + text.count("<") + text.count("&"))
        else:
            limits.BODY.check(characters := characters + len(text))


def _as_text(source: _Source, threaded: bool) -> str:
    text, is_html, parameters = source
    if is_html:
        return html_to_text(text, threaded)
    if ">From " in text:
        text = _ESCAPED_FROM.sub(lambda found: found[1] or "", text)
    return _unflow(text, parameters.get("delsp") == "yes") if parameters.get("format") == "flowed" else text


def _unflow(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if both are quoted as deeply."""
    pieces = []
    for depth, lines in groupby(text.split("\n"), key=lambda line: len(line) - len(line.lstrip(">"))):
        flowing = False
        for line in lines:
            words = line[depth:].removeprefix(" ")
            if not flowing or words in ("", "-- "):
                pieces.append("\n" + ">" * depth + " " * bool(depth))
            flowing = words.endswith(" ") and words != "-- "
            pieces.append(words[:-1] if flowing and delete_space else words)
    return "".join(pieces)[1:]


def _unsigned(text: str) -> str:
    """The words inside an inline PGP signature."""
    if text.startswith(_ARMOUR + "MESSAGE"):
        raise Refused(_SEALED)
    signed = text.partition("\n\n")[2].partition("\n" + _ARMOUR + "SIGNATURE")[0]
    return ("\n" + signed).replace("\n- ", "\n")[1:]
