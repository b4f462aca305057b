"""The story so far as a book, for the public or for one reader."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from mailbot.letters import pages, rendering
from mailbot.letters.pictures import PictureLoader, data_uri
from mailbot.letters.views import Chapter, Page, Passage, Portrait
from mailbot.letters.wording import word
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import PageKind
from mailbot.reading.notation import without_pictures

# A long scene is parted at the next new day, so that the contents stay of use.
_LONG_CHAPTER = 50


def book(
    chronicle: Chronicle,
    title: str,
    form: str,
    reader: Person | None,
    templates: Path | None,
    load_picture: PictureLoader,
) -> Iterator[str]:
    """`form` is `html` or `md`. The pages are walked twice, for the contents and for the text, and never held."""

    def story() -> Iterator[tuple[int, Page]]:
        return _in_chapters(pages.readable(chronicle.archive.pages.story(chronicle.id), reader))

    chapters = [Chapter(_title(page, number), page.date) for number, page in story() if number]
    known_to = word(chronicle.cast.title_of(reader)) if reader else ""
    view = {"title": title, "rules": chronicle.rules.title, "reader": known_to, "cast": list(_cast(chronicle, reader))}
    shown = ((number, replace(page, passages=tuple(map(_illustrated, page.passages)))) for number, page in story())
    return rendering.stream(
        f"book.{form}",
        templates,
        **view,
        chapters=chapters,
        pages=shown,
        picture_uri=lambda each: data_uri(load_picture(each.id)),
    )


def _illustrated(passage: Passage) -> Passage:
    return replace(passage, words=without_pictures(passage.words), pictures=pages.pictures_in(passage.words))


def _in_chapters(story: Iterable[Page]) -> Iterator[tuple[int, Page]]:
    """Each page, with the number of the chapter that it opens, or 0."""
    number, length, day = 0, 0, ""
    for page in story:
        opens = not number or page.kind == PageKind.SCENE or (length >= _LONG_CHAPTER and page.stamp[:8] != day)
        number, length, day = number + opens, 1 if opens else length + 1, page.stamp[:8]
        yield number * opens, page


def _title(page: Page, number: int) -> str:
    title = page.scene or "The beginning"
    return title if page.kind == PageKind.SCENE or number == 1 else f"{page.scene or 'The story'}, continued"


def _cast(chronicle: Chronicle, reader: Person | None) -> Iterator[Portrait]:
    for character in visibility.known(chronicle.cast.characters.values(), reader):
        role = ("A hidden NPC" if character.hidden else "An NPC") if character.npc else "A player's character"
        if character.aliases:
            role += f", also known as {', '.join(character.aliases)}"
        own = visibility.sees_sheet(reader, character)
        yield Portrait(character.name, role, chronicle.rules.describe(chronicle.sheets[character.id]) if own else {})
