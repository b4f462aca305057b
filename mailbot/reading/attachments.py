"""The files and pictures that the author meant to send: not logos, quoted pictures, or what programs attach."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import unquote

from mailbot.reading import limits
from mailbot.reading.app_lines import is_app_line
from mailbot.reading.body import Body, is_text
from mailbot.reading.footers import is_list_footer
from mailbot.reading.headers import decode_base64, decode_words
from mailbot.reading.html import Picture
from mailbot.reading.keys import KEY, find_marker
from mailbot.reading.message import Message, Part, disposition_of
from mailbot.reading.words import Post

GMAIL_REACTION = "text/vnd.google.email-reaction+json"

_MACHINERY = frozenset(
    {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
    | {"application/pgp-keys", "application/applefile", "text/watch-html", "text/x-amp-html", GMAIL_REACTION}
)
_FOOTER_NAMES = ("message-footer.txt", "message_footer", "message.footer")
_PASTED = re.compile(r"data:(image/[\w.+-]{1,30});base64,")
_UNNAMED = "attachment"
_LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content_type: str
    is_picture: bool
    data: bytes = field(repr=False)


def read_attachments(message: Message, body: Body, post: Post) -> tuple[Attachment, ...]:
    shown = dict.fromkeys(each.source for each in _in_story(body, post))
    unwanted = {_content_id(each.source) for each in body.pictures} - set(map(_content_id, shown))
    files = [
        (_name_of(part), part.content_type, message.content(part) or b"")
        for part in leaves(message.root)
        if _is_file(part) and _id_of(part) not in unwanted
    ]
    for source in list(shown)[: limits.PARTS.most]:
        if pasted := _PASTED.match(source):
            files.append(("", pasted[1], decode_base64(source[pasted.end() :].encode("ascii", "ignore"))))
    wanted = [each for each in files if not _is_footer(*each)]
    return tuple(_attachment(number, *each) for number, each in enumerate(wanted, 1))


def first_document(attachments: tuple[Attachment, ...]) -> str:
    """The name of the first file that is no picture, or its type if the name is a made-up one."""
    document = next((each for each in attachments if not each.is_picture), None)
    if document is None:
        return ""
    return document.content_type if document.name.startswith(f"{_UNNAMED}-") else document.name


def leaves(part: Part) -> Iterator[Part]:
    """The parts that hold something. An attached mail is one thing, whatever is in it."""
    if part.content_type.startswith("multipart/"):
        for child in part.children:
            yield from leaves(child)
    else:
        yield part


def _is_file(part: Part) -> bool:
    return not is_text(part) and part.content_type not in _MACHINERY and disposition_of(part) != "reaction"


def _is_footer(name: str, kind: str, data: bytes) -> bool:
    """Exchange turns a list's footer, and the blank text after an iPhone's picture, into files such as ATT00001.txt."""
    if kind.startswith("text/") and (not name or name.startswith("ATT0")):
        return not data.strip() or is_list_footer(data[:4000].decode(errors="replace"))
    return name in _FOOTER_NAMES


def _in_story(body: Body, post: Post) -> Iterator[Picture]:
    """A picture belongs with the nearest words above it, an app's own line aside."""
    if not body.pictures:
        return
    marker = find_marker(body.text)
    lines = body.text[:marker].split("\n")
    story = {line for at, line in enumerate(post.lines) if at not in post.cut and line.strip()}
    signed = {line for signature in body.signatures for line in signature}
    # A picture just outside the signature, or just below a gateway's banner, is the author's.
    beside = signed.union(post.lines[: next((at for at in range(len(post.lines)) if at not in post.cut), 0)])
    by_app = cache(is_app_line)  # Thousands of pictures may share one line.
    for picture in body.pictures:
        if picture.ignored or picture.line >= len(lines) - (marker is not None):
            continue
        nearest = reversed(lines[max(picture.line - 5, 0) : picture.line + 1])
        above = next((line for line in nearest if line and not by_app(line)), "")
        if picture.in_signature:
            wanted = above in story and above in signed
        else:
            wanted = above[:1] in ("", ">") or above in story or above in beside
        if wanted:
            yield picture


def _content_id(source: str) -> str | None:
    return unquote(source[4:]).lower() if source[:4].lower() == "cid:" else None


def _id_of(part: Part) -> str:
    return (part.content_id or "").strip("<> \t").lower()


def _name_of(part: Part) -> str:
    """The name may be published, so a key is taken out of it as out of the text."""
    name = decode_words(part.filename[:1000].replace("\0", "")).replace("\\", "/").rpartition("/")[2]
    return KEY.sub("", "".join(filter(str.isprintable, name))).strip(" .")[-_LONGEST_NAME:]


def _attachment(number: int, name: str, kind: str, data: bytes) -> Attachment:
    import mimetypes  # Most runs meet no attachment.

    if kind == "application/octet-stream":
        kind = mimetypes.guess_type(f"/{name}", strict=False)[0] or kind
    # A drawing in SVG is markup, which is never passed on.
    is_picture = kind.startswith("image/") and "svg" not in kind
    ending = "" if name else mimetypes.guess_extension(kind, strict=False) or ""
    return Attachment(name or f"{'picture' if is_picture else _UNNAMED}-{number}{ending}", kind, is_picture, data)
