"""The text that a mail program would show: which parts those are, decoded and with plain line ends."""

from io import IncrementalNewlineDecoder
from typing import NamedTuple

from mailbot.reading import limits
from mailbot.reading.footers import List, is_footer_part, is_header_part, without_raw_footer
from mailbot.reading.headers import decode
from mailbot.reading.html import Page, Picture, read_html
from mailbot.reading.keys import find_marker
from mailbot.reading.limits import Refused
from mailbot.reading.message import Message, Part, disposition_of, headers_of
from mailbot.reading.plain import read_plain

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ARMOUR = "-----BEGIN PGP "
_SEALED = "The mail is encrypted, or sealed inside its signature. Send it as ordinary text."
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


class Body(NamedTuple):
    text: str = ""
    signatures: tuple[list[str], ...] = ()
    pictures: tuple[Picture, ...] = ()
    # A key may also be in the plain twin of the HTML, or in words that were struck or hidden.
    twin: str = ""
    all_words: str = ""
    # Its line breaks may be an app's, and not the author's.
    hard_wrapped: bool = False
    undecodable: bool = False


class _Source(NamedTuple):
    text: str
    is_html: bool
    parameters: dict[str, str]
    undecodable: bool


def read_body(message: Message, via: List | None, *, threaded: bool, by_robot: bool) -> Body:
    """A person saw the HTML. What a program wrote is best read in its plain part."""
    if message.broken:
        raise Refused("The mail's MIME structure is damaged.")
    root = message.root
    # A multipart mail whose boundary never comes is shown as it stands.
    if not root.children and root.content_type.startswith("multipart/"):
        return _joined(_sources(message, [root], via), threaded)
    first = _shown(root, html=not by_robot)
    body = _joined(_sources(message, first, via), threaded)
    second = _shown(root, html=by_robot) if root.children else first
    if list(map(id, first)) == list(map(id, second)):
        return body
    if not body.all_words.replace("\u200b", "").strip():
        pictures = tuple(each._replace(line=-1) for each in body.pictures)
        return _joined(_sources(message, second, via), threaded)._replace(pictures=pictures)
    return body if by_robot else _beside_plain(body, message, second, via)


def _beside_plain(body: Body, message: Message, parts: list[Part], via: List | None) -> Body:
    """If only the plain part has the marker, only there can a quoted letter be told from its reader's words."""
    if not any(_may_quote_letter(message.content(part) or b"") for part in parts):
        return body
    try:
        sources = _sources(message, parts, via)
    except Refused:  # The author never saw that part, so its faults are not theirs.
        return body
    twin = "\n".join(source.text for source in sources)
    if find_marker(twin) is not None and find_marker(body.text) is None:
        pictures = tuple(each._replace(ignored=True) for each in body.pictures)
        return _joined(sources, threaded=True)._replace(pictures=pictures, all_words=body.all_words)
    return body._replace(twin=twin)


def _may_quote_letter(content: bytes) -> bool:
    lowered = content.lower()
    # In UTF-16, NULs part the letters.
    return b"above" in lowered or b"mbk" in lowered or b"\0" in lowered


def is_text(part: Part) -> bool:
    """Whether a part is shown in the body, and not as a file."""
    shown = disposition_of(part) not in ("attachment", "reaction")
    return shown and part.content_type in ("text/plain", "text/html", "text", "")


def _shown(part: Part, html: bool) -> list[Part]:
    """The text parts, in order. Apple Mail starts a new one after each picture."""
    kind = part.content_type
    if kind in _ENCRYPTED and part.filename in ("", "smime.p7m"):
        raise Refused(_SEALED)
    if kind == "multipart/alternative":
        choices = [shown for child in part.children if (shown := _shown(child, html))]
        return min(choices, key=lambda parts: any(p.content_type == "text/html" for p in parts) != html, default=[])
    if kind.startswith("multipart/"):
        return [shown for child in part.children for shown in _shown(child, html)]
    return [part] if is_text(part) else []


def _sources(message: Message, parts: list[Part], via: List | None) -> list[_Source]:
    limits.TEXT_BYTES.check(sum(part.encoded_size or 0 for part in parts))
    sources = [_decoded(message, part) for part in parts]
    _check_sizes(sources)
    if via and len(sources) > 1 and is_header_part(sources[0].text, message.root, via):
        del sources[0]
    if via and len(sources) > 1:
        *above, last = [source.text for source in sources]
        if is_footer_part(last, above, message.root, via):
            sources.pop()
    if sources and sources[-1].is_html:
        sources[-1] = sources[-1]._replace(text=without_raw_footer(sources[-1].text, via))
    return sources


def _decoded(message: Message, part: Part) -> _Source:
    content = message.content(part)
    if content is None:
        raise Refused("The mail's text is damaged: its transfer encoding cannot be undone.")
    parameters = (message.headers if part is message.root else headers_of(part)).parameters()
    text = decode(content, parameters.get("charset", ""))
    undecodable = _REPLACEMENT in text and text.count(_REPLACEMENT) > content.count(_REPLACEMENT.encode())
    text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    text = text.replace("\0", "").replace("\ufeff", "")
    return _Source(text, part.content_type == "text/html", parameters, undecodable)


def _check_sizes(sources: list[_Source]) -> None:
    """The limits are on all the parts together."""
    characters = lines = tags = 0
    for text, is_html, _, _ in sources:
        limits.BODY_LINES.check(lines := lines + text.count("\n"))
        if is_html:
            limits.TAGS.check(tags := tags + text.count("<") + text.count("&"))
        else:
            limits.BODY.check(characters := characters + len(text))


def _joined(sources: list[_Source], threaded: bool) -> Body:
    pages = [_page(source, threaded) for source in sources]
    text = "\n".join([page.text for page in pages])
    limits.BODY.check(len(text))
    signatures, pictures, lines = [], [], 0
    for page in pages:
        signatures += page.signatures
        pictures += [each._replace(line=each.line + lines) for each in page.pictures]
        lines += page.text.count("\n") + 1
    return Body(
        text=_unsigned(text) if text.startswith(_ARMOUR) else text,
        signatures=tuple(signatures),
        pictures=tuple(pictures),
        all_words="\n".join([page.all_words for page in pages]),
        hard_wrapped=not any(each.is_html or each.parameters.get("format") == "flowed" for each in sources),
        undecodable=any(each.undecodable for each in sources),
    )


def _page(source: _Source, threaded: bool) -> Page:
    if source.is_html:
        return read_html(source.text, threaded)
    return Page(read_plain(source.text, source.parameters), [], [], source.text)


def _unsigned(text: str) -> str:
    """The words inside an inline PGP signature."""
    if text.startswith(_ARMOUR + "MESSAGE"):
        raise Refused(_SEALED)
    signed = text.partition("\n\n")[2].partition("\n" + _ARMOUR + "SIGNATURE")[0]
    return ("\n" + signed).replace("\n- ", "\n")[1:]
