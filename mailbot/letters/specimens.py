"""Trying a chronicle's own templates on a specimen of each letter, before a real one depends on them."""

from pathlib import Path

from msgspec.structs import replace

from engine import Mistake
from engine.names import suggest
from mailbot.letters import rendering
from mailbot.letters.views import (
    Button,
    Card,
    Copy,
    Deed,
    Draft,
    Invitation,
    Kind,
    Letter,
    Page,
    Passage,
    Picture,
    Report,
)


def check_templates(folder: Path) -> int:
    """Returns how many files the folder overrides."""
    known = rendering.templates(None).list_templates(extensions=["txt", "html", "css", "md"])
    files = sorted(file.name for file in folder.iterdir() if file.suffix in (".txt", ".html", ".css", ".md"))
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
    except Exception as error:
        raise Mistake(f"{folder}: {rendering.fault_in_template(error)} {error}") from None
    return len(files)


def specimen(kind: Kind, drafted: Kind = Kind.RESOLUTION) -> Letter:
    """`drafted` is what a draft would post."""
    pictures = (Picture(1, "map.png", 800),)
    lines, copies = ("A line.",), (Copy("A label:", "a line"),)
    passages = (Passage("Name", "Words.", (Deed("Acts", "success", "1 + 1 = 2", lines),), pictures=pictures),)
    if kind is Kind.DRAFT:
        draft = Draft("A date", True, copies, lines, passages, passages, lines, lines, lines, specimen(drafted))
        return Letter(kind, "Subject", draft=draft)
    if kind in (Kind.RESOLUTION, Kind.ANNOUNCEMENT):
        page = Page("turn", "A stamp", "A date", "A scene", "A story.", passages, pictures=pictures)
        return Letter(kind, "Subject", page=page, invitation=Invitation("A date", lines, "A deadline."))
    card = Card("Title", lines, (Report("line", "Done."),), "A story.", passages, lines, {"A": "fact"}, lines, copies)
    return Letter(kind, "Subject", (replace(card, pictures=pictures),), (Button("Label"),))
