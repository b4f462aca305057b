"""What goes with a letter, as MIME parts: its pictures inline, and files to save."""

import base64
import re

from mailbot.letters.pictures import PictureFile
from mailbot.letters.views import Letter, Picture
from mailbot.reading import KEY

_LONGEST_NAME = 60
# Each line of 78 bytes holds 57.
BASE64_GROWTH = 78 / 57


def pictures_in(letter: Letter) -> list[Picture]:
    """Each of them once."""
    found: list[Picture] = []
    for section in (*letter.answer, *letter.cards, letter.page):
        if section:
            found += section.pictures
            found += [picture for passage in section.passages for picture in passage.pictures]
    if draft := letter.draft:
        found += [picture for passage in draft.public + draft.secret for picture in passage.pictures]
        found += pictures_in(draft.post)
    return list({picture.id: picture for picture in found}.values())


def cid_uri(picture: Picture) -> str:
    """How a letter's HTML names the part."""
    return f"cid:{_content_id(picture)}"


def enclosure(picture: Picture, file: PictureFile) -> bytes:
    subtype, data = file
    stem = re.sub(r"\.\w{1,5}$", "", re.split(r"[/\\]", picture.name)[-1])
    name = f"{safe_stem(stem) or 'picture'}.{ending_for(subtype)}"
    return _part(f"image/{subtype}", "inline", name, data, f"<{_content_id(picture)}>")


def attachment(media_type: str, name: str, data: bytes) -> bytes:
    return _part(media_type, "attachment", name, data)


def safe_stem(text: str) -> str:
    """As much of it as is safe to save a file under, which may be nothing."""
    stem = "".join(sign for sign in text if sign.isprintable() and sign not in '/\\:*?"<>|')
    return KEY.sub("", stem)[:_LONGEST_NAME].strip(". ")


def ending_for(subtype: str) -> str:
    return "jpg" if subtype == "jpeg" else subtype


def in_base64(data: bytes) -> bytes:
    return base64.encodebytes(data).replace(b"\n", b"\r\n")


def _part(media_type: str, disposition: str, name: str, data: bytes, content_id: str = "") -> bytes:
    # Imported here because they add 3 ms to every start, and most runs meet no file.
    from email.message import MIMEPart
    from email.policy import SMTP

    head = MIMEPart(SMTP)
    head["Content-Type"], head["Content-Transfer-Encoding"] = media_type, "base64"
    head.add_header("Content-Disposition", disposition, filename=name)
    if content_id:
        head["Content-ID"] = content_id
    return head.as_bytes() + in_base64(data)


def _content_id(picture: Picture) -> str:
    return f"picture.{picture.id}@mailbot.invalid"
