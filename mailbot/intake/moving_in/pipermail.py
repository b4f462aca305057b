"""Mailman 2's text archives, which keep a post's words and only a few of its headers."""

import re

from mailbot.reading.headers import Headers
from mailbot.reading.message import head_of

# The word between the two halves is in the list's language.
_OBSCURED = re.compile(rb"(?im)^(From: *[^\s@<>\"]+) [^\s@]{1,12} ([\w-]+(?:\.[\w-]+)+(?: \([^@]*?\))?\r?)$")
_SCRUBBED = re.compile(
    rb"(?m)^(?:-{14} [^\n-]{1,40} -{14}\r?$|An? [\w -]{1,60} (?:was )?scrubbed\.\.\.\r?$)",
)
_KEPT = frozenset({"from", "date", "subject", "message-id", "in-reply-to", "references"})
_OF_A_MAILBOX = frozenset({"to", "cc", "bcc", "received", "delivered-to", "return-path"})


def restored(raw: bytes, headers: Headers) -> bytes | None:
    """The post as an ordinary mail, or None if it is from no such archive. A secret sent by Bcc has no To either."""
    if not _OF_A_MAILBOX.isdisjoint(headers):
        return None
    old_head = head_of(raw)
    head, obscured = _OBSCURED.subn(rb"\1@\2", old_head, count=1)
    if not (obscured or _KEPT.issuperset(headers)):
        return None
    post = head + _SCRUBBED.split(raw[len(old_head) :], maxsplit=1)[0]
    if "content-type" in headers:
        return post
    try:
        return post.decode().encode()
    except UnicodeDecodeError:  # The archive names no charset. This one is the likeliest after UTF-8.
        return post.decode("cp1252", "replace").encode()
