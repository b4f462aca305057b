"""The pictures that go with a letter, as inline MIME parts."""

import re

from mailbot.letters.pictures import PictureFile
from mailbot.letters.views import Letter, Picture
from mailbot.reading import KEY

_LONGEST_NAME = 60


def pictures_in(letter: Letter) -> list[Picture]:
    """Each of them once."""
    found: list[Picture] = []
    for section in (*letter.cards, letter.page):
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
    # Imported here because they add 3 ms to every start, and most runs meet no picture.
    from email.message import MIMEPart
    from email.policy import SMTP

    subtype, data = file
    part, name = MIMEPart(SMTP), _file_name(picture.name, subtype)
    part.set_content(data, "image", subtype, disposition="inline", filename=name, cid=f"<{_content_id(picture)}>")
    return part.as_bytes()


def _content_id(picture: Picture) -> str:
    return f"picture.{picture.id}@mailbot.invalid"


def _file_name(name: str, subtype: str) -> str:
    """One that is safe to save under, and that ends as the scaled file should."""
    stem = re.sub(r"\.\w{1,5}$", "", re.split(r"[/\\]", name)[-1])
    stem = "".join(sign for sign in stem if sign.isprintable() and sign not in ':*?"<>|')
    return f"{KEY.sub('', stem)[:_LONGEST_NAME].strip('. ') or 'picture'}.{'jpg' if subtype == 'jpeg' else subtype}"
