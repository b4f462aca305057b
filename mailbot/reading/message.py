"""A mail's MIME structure: its headers, its parts and their bytes. The only importer of the parser."""

import binascii
import re

from fast_mail_parser import DecodeError, MimeStructureError, ParseError, PyLazyMimePart, parse_email_tree

from mailbot.reading import limits
from mailbot.reading.headers import Headers, decode_base64, decode_words
from mailbot.reading.keys import keys_in
from mailbot.reading.limits import Refused

Part = PyLazyMimePart

# The parser decodes encoded words before we can tell a display name from an address, and takes quadratic time over
# broken ones. So their opening is disguised on the way in and restored on the way out.
_OPENING, _DISGUISE = b"=?", b"=\0?"
_BLANK_LINE = re.compile(rb"\n\r?\n")
_BASE64_LINES = re.compile(rb"\s*+(?:[A-Za-z0-9+/]++[ \t]*+(?:\r?\n|\Z))*+(?:[A-Za-z0-9+/]*+=)?")
_PART_HEADERS = re.compile(rb"content-(?<![^\n]content-)(?:type|disposition)[^\n]*+(?:\n(?!\r?\n|--)[^\n]*+)*+")
# Below this size, no structure can keep the parser busy.
_SMALL = 100_000


class Message:
    """One mail, parsed but not yet decoded. `broken` is set when only its headers could be made out."""

    def __init__(self, raw: bytes) -> None:
        limits.SIZE.check(len(raw))
        self.raw = raw = _tidy(raw)
        self.head = head_of(raw)
        limits.HEADERS.check(len(self.head))
        if len(raw) > _SMALL:
            _check_before_parsing(raw)
        try:
            self.root = _parse(raw)
        except ParseError as error:
            if isinstance(error, MimeStructureError):
                limits.DEPTH.check(limits.DEPTH.most + 1)
            self.root, self.broken = _parse(self.head), True
        else:
            self.broken = False
        self.headers = headers_of(self.root)
        self.parts = _parts(self.root)

    def content(self, part: Part) -> bytes | None:
        """A part's bytes, or None if its transfer encoding is damaged."""
        if part is self.root and not part.children:
            return self._sole_content()
        try:
            return (part.content or b"").replace(_DISGUISE, _OPENING)
        except DecodeError:
            return None

    def _sole_content(self) -> bytes:
        """The body of a mail with no parts, to which mlmmj appends its footer unencoded, even after base64."""
        body = self.raw[len(self.head) :]
        encoding = self.headers.first("content-transfer-encoding").strip().lower()
        if encoding == "base64" and (encoded := _BASE64_LINES.match(body)):
            return decode_base64(encoded[0])
        return binascii.a2b_qp(body) if encoding == "quoted-printable" else body

    def keys(self) -> list[str]:
        """Every key in any header or any part that holds text, attached mail included."""
        places = [self.head, _decoded_subject(self.headers)]
        for part in self.parts:
            if part.is_message:
                attached = headers_of(part.children[0])
                places += [_decoded_subject(attached), *(" ".join(values).encode() for values in attached.values())]
            elif part.content_type.startswith(("text/", "message/")) or part.filename.endswith((".eml", ".txt")):
                places.append(self.content(part) or b"")
            elif part.content_type.startswith("multipart/") and not part.children:
                places.append(self.raw)
                break
        return keys_in(b"\n".join(places))


def headers_of(part: Part) -> Headers:
    headers = Headers()
    for name, values in part.headers.items():
        name = name.lower().rstrip()
        if "\0" in "".join(values):
            values = [value.replace("\0", "") for value in values]
        headers[name] = headers[name] + values if name in headers else values
    return headers


def disposition_of(part: Part) -> str:
    return (part.disposition or "").lower()


def _decoded_subject(headers: Headers) -> bytes:
    return decode_words(headers.first("subject")[: limits.SUBJECT.most]).encode()


def head_of(raw: bytes) -> bytes:
    """The headers and the blank line after them."""
    blank = _BLANK_LINE.search(raw)
    return raw[: blank.end()] if blank else raw


def _tidy(raw: bytes) -> bytes:
    """Undo what an editor does to a saved mail."""
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip()
    return raw if b"\n" in raw else raw.replace(b"\r", b"\n")


def _parse(raw: bytes) -> Part:
    try:
        return parse_email_tree(raw.replace(_OPENING, _DISGUISE) if b"?" in raw else raw, mode="lazy")
    except ParseError:
        if raw == head_of(raw):
            raise Refused("The mail's headers cannot be read.") from None
        raise


def _check_before_parsing(raw: bytes) -> None:
    """The parser builds the whole tree at once, so rule out a huge one by counting."""
    limits.LINES.check(lines := raw.count(b"\n"))
    if lines > limits.DIVIDERS.most:
        limits.DIVIDERS.check(raw.count(b"\n--"))
    lowered, size, levels = raw.lower(), 0, 0
    for found in _PART_HEADERS.finditer(lowered):
        limits.PART_HEADERS.check(size := size + len(found[0]))
        levels += found[0].count(b"multipart/") + found[0].count(b"message/rfc822")
        limits.NESTED_BYTES.check(len(raw) * levels)
        headers = lowered[max(found.start() - 200, 0) : found.end()].rpartition(b"\n--")[2]
        if b"message/rfc822" in found[0] and (b"base64" in headers or b"quoted-printable" in headers):
            limits.ENCODED_MAIL.check(len(raw))  # Its structure is hidden from these counts.


def _parts(root: Part) -> list[Part]:
    """Every part, level by level."""
    parts, level, depth = [], [root], 0
    while level:
        parts += level
        limits.DEPTH.check(depth)
        limits.PARTS.check(len(parts))
        level, depth = [child for part in level for child in part.children], depth + 1
    return parts
