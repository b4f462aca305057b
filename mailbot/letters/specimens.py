"""Trying a chronicle's own templates on a specimen of each letter and book, before a real one depends on them."""

from pathlib import Path

from msgspec.structs import replace

from engine import Mistake
from engine.names import suggest
from mailbot.letters import rendering
from mailbot.letters.book import Book, typeset
from mailbot.letters.epub import epub
from mailbot.letters.pictures import PictureFile
from mailbot.letters.views import (
    Button,
    Card,
    Chapter,
    Copy,
    Deed,
    Draft,
    Invitation,
    Kind,
    Letter,
    Page,
    Passage,
    Picture,
    Portrait,
    Report,
)

_ENDINGS = ("txt", "html", "css", "md", "xhtml", "xml", "opf")
_PICTURES = (Picture(1, "map.png", 800),)
_PASSAGES = (Passage("Name", "Words.", (Deed("Acts", "success", "1 + 1 = 2", ("A line.",)),), pictures=_PICTURES),)
_PAGE = Page("turn", "A stamp", "A date", "A scene", "A story.", _PASSAGES, pictures=_PICTURES)


def template_names() -> list[str]:
    return rendering.templates(None).list_templates(extensions=_ENDINGS)


def check_templates(folder: Path) -> int:
    """Returns how many files the folder overrides."""
    known = template_names()
    found = [*folder.iterdir(), *folder.glob("epub/*")]
    files = sorted(file.relative_to(folder).as_posix() for file in found if file.suffix[1:] in _ENDINGS)
    for name in files:
        if name not in known and (meant := suggest(name, known)):
            raise Mistake(f"{folder / name} is the name of no template, so it is never used.{meant}")
    head = rendering.Letterhead("Title", "bot@example.org", "key", "Subject")
    try:
        for name in set(files).intersection(known):
            rendering.templates(folder).get_template(name)
        for letter in [*map(specimen, Kind), specimen(Kind.DRAFT, Kind.ANNOUNCEMENT)]:
            for form in ("txt", "html"):
                rendering.render(letter, head, form, folder)
        _try_books(folder)
    except Exception as error:
        raise Mistake(f"{folder}: {rendering.fault_in_template(error)} {error}") from None
    return len(files)


def _try_books(folder: Path) -> None:
    def load_picture(_: int) -> PictureFile:
        return "png", b""

    cast, chapters = [Portrait("Name", "A role", {"A": "fact"})], [Chapter("A scene", "A date")]
    book = Book("Title", "Rules", "A reader", cast, chapters, lambda: [(1, _PAGE)])
    for form in ("html", "md"):
        "".join(typeset(book, form, folder, load_picture))
    try:
        epub(book, folder, load_picture, 0)
    except rendering.MalformedXml:
        # Macros that were written for letters need not be XML: the EPUB then does without them.
        if (folder / "epub").is_dir():
            raise


def specimen(kind: Kind, drafted: Kind = Kind.RESOLUTION) -> Letter:
    """`drafted` is what a draft would post."""
    lines, copies = ("A line.",), (Copy("A label:", "a line"),)
    if kind is Kind.DRAFT:
        draft = Draft("A date", True, copies, lines, _PASSAGES, _PASSAGES, lines, lines, lines, specimen(drafted))
        return Letter(kind, "Subject", draft=draft)
    if kind in (Kind.RESOLUTION, Kind.ANNOUNCEMENT):
        return Letter(kind, "Subject", page=_PAGE, invitation=Invitation("A date", lines, "A deadline."))
    card = Card("Title", lines, (Report("line", "Done."),), "A story.", _PASSAGES, lines, {"A": "fact"}, lines, copies)
    return Letter(kind, "Subject", (replace(card, pictures=_PICTURES),), (Button("Label"),))
