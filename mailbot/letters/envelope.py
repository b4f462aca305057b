"""The finished bytes of a letter. This is the one place where headers are written."""

import binascii
import re
from collections.abc import Sequence
from email.header import Header
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

from mailbot.letters.enclosures import BASE64_GROWTH, enclosure, in_base64, pictures_in
from mailbot.letters.pictures import PictureLoader
from mailbot.letters.rendering import Letterhead, mailto, render, tagged
from mailbot.letters.views import PROMPTED, PUBLIC, Letter
from mailbot.reading import KEY, MESSAGE_ID, read_mail
from mailbot.reading.message import head_of
from mailbot.reading.notation import as_typed

# A public letter has this in its Message-ID in the place of a key, so that its bounce can be recognised.
# Where the bot is the list, each member's copy has an ending of its own.
POST_ID = re.compile(rb"post\.[0-9a-f]{24}(?:\.[0-9a-f]{8})?")
# Outside base64's alphabet, and quoted-printable never writes "=_", so no body can hold them.
_BETWEEN_TEXTS, _BETWEEN_PICTURES, _BETWEEN_FILES = "=_chronicle", "=_pictures", "=_files"
# The headers that follow this one describe the body.
_LAST_HEADER = b"\r\nMIME-Version: 1.0\r\n"
_PLAIN_PART = re.compile(
    rb"text/plain; charset=utf-8\r\nContent-Transfer-Encoding: (\S+)\r\n\r\n(.*?)\r\n--" + _BETWEEN_TEXTS.encode(),
    re.DOTALL,
)


class Thread(NamedTuple):
    """Message-IDs: that of the mail which a letter answers, and all that it belongs with."""

    answers: str = ""
    references: Sequence[str] = ()


NO_THREAD = Thread()


def seal(
    letter: Letter,
    head: Letterhead,
    recipient: str,
    token: str,
    now: float,
    folder: Path | None,
    thread: Thread = NO_THREAD,
    load_picture: PictureLoader | None = None,
) -> bytes:
    """`token` is the key of a private letter, or the id of a public one.

    Without `load_picture`, no picture is attached.
    """
    public = letter.kind in PUBLIC
    headers = {
        "From": f"{_display_name(letter.speaker, head.title)} <{head.bot}>",
        "To": recipient,
        "Subject": _header_text(head.subject),
        "Date": formatdate(now),
        "Message-ID": f"<{token}@{head.bot.rpartition('@')[2]}>",
        "X-Mailbot-Letter": letter.kind,
    }
    if public:
        # A person approved this, and Sympa silently drops posts that are marked automatic.
        headers["Reply-To"] = head.own_list or recipient
        headers |= _list_headers(head) if head.own_list else {}
    else:
        # Some providers put the login's address in From.
        headers["Reply-To"] = head.bot
        headers["Auto-Submitted"] = "auto-replied" if letter.kind in PROMPTED else "auto-generated"
        headers["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    for name, ids in (("In-Reply-To", [thread.answers]), ("References", thread.references)):
        if safe := "\r\n ".join(filter(MESSAGE_ID.fullmatch, ids)):
            headers[name] = safe
    headers["MIME-Version"] = "1.0"
    parts = []
    for form, subtype in (("txt", "plain"), ("html", "html")):
        text = render(letter, head, form, folder)
        parts.append(_text_part(subtype, KEY.sub("", text) if public else text))
    body = _multipart("alternative", _BETWEEN_TEXTS, parts)
    if load_picture and (pictures := pictures_in(letter)):
        # Beside both texts, so that they outlast a list that keeps only the plain one.
        parts = [body, *(enclosure(picture, load_picture(picture.id)) for picture in pictures)]
        body = _multipart('related; type="multipart/alternative"', _BETWEEN_PICTURES, parts)
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items()).encode() + body


def _list_headers(head: Letterhead) -> dict[str, str]:
    return {
        "List-Id": f"<{head.own_list.replace('@', '.')}>",
        "List-Post": f"<{mailto(head.own_list)}>",
        "List-Unsubscribe": f"<{mailto(head.bot, f'[{head.title}] leave', 'leave')}>",
        "Precedence": "list",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
    }


def with_attachments(raw: bytes, attachments: list[bytes]) -> bytes:
    """A sealed letter, with files after it."""
    if not attachments:
        return raw
    head, _, body = raw.partition(_LAST_HEADER)
    return head + _LAST_HEADER + _multipart("mixed", _BETWEEN_FILES, [body, *attachments])


def only_words(raw: bytes) -> bytes:
    """A sealed letter with nothing but its plain text, decoded. It is for reading, and cannot be sent."""
    head, _, body = raw.partition(_LAST_HEADER)
    if not body.startswith(b"Content-Type: multipart/") or not (plain := _PLAIN_PART.search(body)):
        return raw
    text = binascii.a2b_base64(plain[2]) if plain[1] == b"base64" else binascii.a2b_qp(plain[2])
    return head + _LAST_HEADER + b"Content-Type: text/plain; charset=utf-8\r\n\r\n" + text


def size_without_pictures(raw: bytes) -> int:
    """The bytes of a sealed letter, up to its first picture."""
    start = raw.find(f"\r\n--{_BETWEEN_PICTURES}\r\nContent-Type: image/".encode())
    return len(raw) if start < 0 else start


def estimated_size(letter: Letter, title: str, folder: Path | None) -> int:
    """The bytes that a public letter would take without its pictures. Only its addresses are guessed."""
    address = "an.address.of.some.length@lists.example.org"
    head = Letterhead(title, address, "", tagged(title, letter))
    try:
        return len(seal(letter, head, address, "post." + "0" * 24, 0, folder))
    except Exception:
        if not folder:
            raise
        # As the letter itself will, when a chronicle's own template fails.
        return estimated_size(letter, title, None)


def _multipart(subtype: str, boundary: str, parts: list[bytes]) -> bytes:
    """Joined here because the standard library's generator takes longer than all else that a post costs."""
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n'.encode()
    return f"\r\n--{boundary}\r\n".encode().join([head, *parts]) + f"\r\n--{boundary}--\r\n".encode()


def _text_part(subtype: str, text: str) -> bytes:
    """In the smaller encoding: quoted-printable triples each byte outside ASCII, and base64 adds a third to all.

    mlmmj's footer spoils a mail that is base64 as a whole, but here it falls after the last boundary. 8bit would be
    smaller yet, but a relay that cannot carry it recodes it, which breaks the letter's signature.
    """
    data = b"\r\n".join(text.encode(errors="replace").splitlines()) + b"\r\n"
    encoding, body = "quoted-printable", binascii.b2a_qp(data)
    if len(body) > len(data) * BASE64_GROWTH:
        encoding, body = "base64", in_base64(data)
    head = f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: {encoding}\r\n\r\n"
    return head.encode() + body


def _header_text(text: str) -> str:
    """One line of text. What looks like an encoded word is itself encoded, so that it stays text."""
    line = " ".join(as_typed(text).split())
    if line.isascii() and line.isprintable() and "=?" not in line and len(line) < 900:
        return line
    return Header(line, "utf-8", header_name="Subject").encode(linesep="\r\n")


def _display_name(speaker: str, title: str) -> str:
    name = _header_text(re.sub(r'["\\]', "", f"{speaker} via {title}" if speaker else f"{title} chronicler"))
    return name if name.startswith("=?") else f'"{name}"'


def subject_of(raw: bytes) -> str:
    """That of a sealed letter, however large."""
    return read_mail(head_of(raw)).subject.line
