"""The finished bytes of a letter. This is the one place where headers are written."""

import binascii
import re
from email.header import Header
from email.utils import formatdate
from pathlib import Path

from mailbot.letters.rendering import Letterhead, render
from mailbot.letters.views import PROMPTED, PUBLIC, Letter
from mailbot.reading import KEY, read_mail
from mailbot.reading.message import head_of

# A public letter has this in its Message-ID in the place of a key, so that its bounce can be recognised.
POST_ID = re.compile(rb"post\.[0-9a-f]{24}")
_MESSAGE_ID = re.compile(r"(?!.*=\?)<[!-;=?-~]{1,900}>")
# Outside base64's alphabet, and quoted-printable never writes "=_", so no body can hold it.
_BOUNDARY = "=_chronicle"


def seal(
    letter: Letter, head: Letterhead, recipient: str, token: str, now: float, folder: Path | None, thread: str = ""
) -> bytes:
    """`token` is the key of a private letter, or the id of a public one. `thread` is the Message-ID that it answers."""
    public = letter.kind in PUBLIC
    headers = {
        "From": f"{_display_name(head.title)} <{head.bot}>",
        "To": recipient,
        "Subject": _header_text(head.subject),
        "Date": formatdate(now),
        "Message-ID": f"<{token}@{head.bot.rpartition('@')[2]}>",
        "X-Mailbot-Letter": letter.kind,
    }
    if public:
        # A person approved this, and Sympa silently drops posts that are marked automatic.
        headers["Reply-To"] = recipient
    else:
        # Some providers put the login's address in From.
        headers["Reply-To"] = head.bot
        headers["Auto-Submitted"] = "auto-replied" if letter.kind in PROMPTED else "auto-generated"
        headers["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    if _MESSAGE_ID.fullmatch(thread):
        headers |= {"In-Reply-To": thread, "References": thread}
    headers |= {"MIME-Version": "1.0", "Content-Type": f'multipart/alternative; boundary="{_BOUNDARY}"'}
    # Joined here because the standard library's generator takes longer than all else that a post costs.
    parts = ["".join(f"{name}: {value}\r\n" for name, value in headers.items()).encode()]
    for form, subtype in (("txt", "plain"), ("html", "html")):
        text = render(letter, head, form, folder)
        parts.append(_part(subtype, KEY.sub("", text) if public else text))
    return f"\r\n--{_BOUNDARY}\r\n".encode().join(parts) + f"\r\n--{_BOUNDARY}--\r\n".encode()


def _part(subtype: str, text: str) -> bytes:
    head = f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    return head.encode() + binascii.b2a_qp(b"\r\n".join(text.encode(errors="replace").splitlines()) + b"\r\n")


def _header_text(text: str) -> str:
    """One line of text. What looks like an encoded word is itself encoded, so that it stays text."""
    line = " ".join(text.split())
    if line.isascii() and line.isprintable() and "=?" not in line and len(line) < 900:
        return line
    return Header(line, "utf-8", header_name="Subject").encode(linesep="\r\n")


def _display_name(title: str) -> str:
    name = _header_text(re.sub(r'["\\]', "", f"{title} chronicler"))
    return name if name.startswith("=?") else f'"{name}"'


def subject_of(raw: bytes) -> str:
    """That of a sealed letter, however large."""
    return read_mail(head_of(raw)).subject.line
