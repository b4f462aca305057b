"""Finding the mails in what people keep: an mbox, gzipped or not, a Maildir, or a folder of any of these."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from engine import Mistake
from mailbot.reading import LARGEST_MAIL
from mailbot.store.database import Database

_BOM, _GZIP = b"\xef\xbb\xbf", b"\x1f\x8b"
_HEADER = re.compile(rb"[A-Za-z][\w-]{0,70}:")
# Pipermail does not escape a "From " in a story, so that alone parts no mails. But to miss a parting would join a
# secret to the post above it, so either a date beside it or a mail's own header below it is enough.
_DATED = re.compile(rb"From .{0,300} (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w{1,3} +\w{1,3} .{0,6}\d:\d\d")
_MAIL_HEADER = re.compile(
    rb"(?i)(?:from|to|cc|bcc|date|subject|received|status|(?:return|delivered|message|mime|content|dkim|x)-[\w-]+):"
)
_LONGEST_LINE = 1 << 20


class Found(NamedTuple):
    """One mail, or the `trouble` with a file. `place` tells the owner where to look."""

    place: str
    raw: bytes = b""
    trouble: str = ""
    draft: bool = False
    in_mbox: bool = False


def mail_in(path: Path) -> Iterator[Found]:
    if not path.exists():
        raise Mistake(f"There is no file or folder {path}.")
    if not path.is_dir():
        yield from _in_file(path)
        return
    # A Maildir names its files by the time of delivery, and has half-written ones in tmp.
    for file in sorted((each for each in path.rglob("*") if each.is_file()), key=lambda each: (each.name, each)):
        in_maildir = file.parent.with_name("cur").is_dir() if file.parent.name in ("cur", "new", "tmp") else False
        if in_maildir and file.parent.name == "tmp":
            continue
        folders = re.split(r"[./]", str(file.relative_to(path)).lower())
        draft = "drafts" in folders or (in_maildir and "D" in file.name.partition(":2,")[2])
        yield from (each._replace(draft=draft) for each in _in_file(file))


def set_aside(database: Database) -> Iterator[Found]:
    """What the mailbox held when the bot first ran."""
    last = 0
    while True:
        with database.reading() as records:
            batch = records.inbox.older_than(records.installation.own.born, after=last)
            contents = records.inbox.contents(batch)
        if not batch:
            return
        for arrival, raw in zip(batch, contents, strict=True):
            yield Found(f"mail {arrival.id}", raw, "It was too large to fetch." if arrival.oversize else "")
        last = batch[-1].id


def _in_file(path: Path) -> Iterator[Found]:
    try:
        with ExitStack() as opened:
            file = opened.enter_context(path.open("rb"))
            for _ in range(2):  # A browser may gzip pipermail's .txt.gz a second time.
                if file.peek(2).startswith(_GZIP):
                    file = opened.enter_context(BufferedReader(gzip.GzipFile(fileobj=file, mode="rb")))
            head = file.peek(1000)
            opening = head.removeprefix(_BOM).lstrip()
            file.read(len(head) - len(opening))
            if opening.startswith(b"From "):
                yield from (Found(f"{path}, mail {at}", raw, in_mbox=True) for at, raw in enumerate(_parted(file), 1))
            elif _HEADER.match(opening):
                yield Found(str(path), file.read(LARGEST_MAIL + 1))
            elif opening:
                yield Found(str(path), trouble=_what_else(opening))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        yield Found(str(path), trouble="Its gzip packing is damaged or cut short, so not all of it was read.")
    except OSError as error:
        yield Found(str(path), trouble=f"{error.strerror}.")


def _parted(file: BufferedReader) -> Iterator[bytes]:
    """Of a mail that is too large, only enough is kept for it to be refused."""
    mail, above = bytearray(), b""
    file.readline(_LONGEST_LINE)
    for line in iter(partial(file.readline, _LONGEST_LINE), b""):
        if above and _HEADER.match(line) and (_DATED.match(above) or _MAIL_HEADER.match(line)):
            yield bytes(mail)
            mail.clear()
        elif above and len(mail) <= LARGEST_MAIL:
            mail += above
        # Files that were joined into one may each have begun with a BOM.
        above = line.removeprefix(_BOM) if line.startswith((b"From ", _BOM + b"From ")) else b""
        if not above and len(mail) <= LARGEST_MAIL:
            mail += line
    yield bytes(mail + above)


def _what_else(opening: bytes) -> str:
    if opening.startswith((b"PK\3\4", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf")) or opening[257:262] == b"ustar":
        return "It is a zip, tar or similar file. Unpack it, and import the folder."
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "It is saved as UTF-16. Save it as UTF-8."
    return "It is not an mbox or a mail."
