"""All that a stored mail holds, in any header, part or attachment; and the same mail with some of that cut out.

`reading` will not do: it looks only for a mail's new words, and refuses some mail.
"""

import email
import gzip
import html
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.header import Header
from email.message import Message
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from mailbot.reading import LARGEST_MAIL
from mailbot.reading.headers import decode_words

_TAG = re.compile(r"<[^<>]*>")
_MOST_PACKED = 50


class Unpacked(NamedTuple):
    text: str
    # The ids that its pictures would be kept under.
    pictures: set[int]


def unpack(raw: bytes) -> Unpacked:
    texts, pictures = [], set()
    try:
        for part in _parts(email.message_from_bytes(raw)):
            texts += [_header(value) for _, value in part.raw_items()]
            texts += [part.preamble or "", part.epilogue or ""]
            if part.get_content_maintype() == "image" or part.get_filename():
                pictures.add(int.from_bytes(sha256(_content(part)).digest()[:7]))
            if part.get_content_maintype() != "image":
                texts += _texts(part)
    except Exception:  # Parked mail may be past any parser.
        texts.append(raw.decode(errors="replace"))
    return Unpacked("\n".join(texts), pictures)


def rewritten(raw: bytes, cut: Callable[[str], str]) -> bytes:
    """Only the headers and the parts of text that `cut` changes are written anew."""
    mail = email.message_from_bytes(raw)
    for part in mail.walk():
        for name, value in list(part.raw_items()):
            if cut(decoded := _header(value)) != decoded:
                del part[name]
                line = " ".join(cut(decoded).split())
                part[name] = line if line.isascii() else Header(line, "utf-8").encode()
        if part.get_content_maintype() == "text" and cut(text := _decoded(part)) != text:
            del part["Content-Transfer-Encoding"]
            part.del_param("charset")
            part.set_payload(cut(text), "utf-8")
    return mail.as_bytes(policy=mail.policy.clone(linesep="\r\n", max_line_length=998))


def _parts(mail: Message) -> Iterator[Message]:
    for part in mail.walk():
        yield part
        if (part.get_filename() or "").lower().endswith(".eml") and not part.is_multipart():
            yield from email.message_from_bytes(_content(part)).walk()


def _header(value: str) -> str:
    return decode_words(value.encode(errors="surrogateescape").decode(errors="replace"))


def _content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _decoded(part: Message) -> str:
    try:
        return _content(part).decode(part.get_content_charset() or "utf-8", "replace")
    except LookupError:
        return _content(part).decode(errors="replace")


def _texts(part: Message) -> Iterator[str]:
    """Markup is read twice: its tags part words, and hold addresses."""
    for text in (_decoded(part), *_packed_in(_content(part))):
        yield text
        if "</" in text or "html" in part.get_content_subtype():
            yield html.unescape(_TAG.sub(" ", text))


def _packed_in(data: bytes) -> Iterator[str]:
    """An EPUB is a zip file, and so is a word processor's."""
    with suppress(Exception):
        if data.startswith(b"\x1f\x8b"):
            yield gzip.GzipFile(fileobj=BytesIO(data)).read(LARGEST_MAIL).decode(errors="replace")
        elif data.startswith(b"PK"):
            archive = zipfile.ZipFile(BytesIO(data))
            for name in archive.namelist()[:_MOST_PACKED]:
                yield archive.open(name).read(LARGEST_MAIL // _MOST_PACKED).decode(errors="replace")
