"""The story so far as a book, for the public or for one reader."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from mailbot.letters import pages, recall, rendering
from mailbot.letters.pictures import PictureLoader, data_uri
from mailbot.letters.views import Chapter, Page, Passage
from mailbot.letters.wording import word
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import PageKind, StoryPage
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
        return _in_chapters(visibility.readable(chronicle.archive.pages.story(chronicle.id), reader), reader)

    chapters = [Chapter(_title(page, number), page.date) for number, page in story() if number]
    known_to = word(chronicle.cast.title_of(reader)) if reader else ""
    view = {
        "title": title,
        "rules": chronicle.rules.title,
        "reader": known_to,
        "cast": list(recall.whos_who(chronicle, reader)),
    }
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


def _in_chapters(story: Iterable[StoryPage], reader: Person | None) -> Iterator[tuple[int, Page]]:
    """Each page, with the number of the chapter that it opens, or 0."""
    number, length, scene, day = 0, 0, 0, date.min
    for page in story:
        opens = not number or page.scene != scene or (length >= _LONG_CHAPTER and page.start.date() != day)
        number, length, scene, day = number + opens, 1 if opens else length + 1, page.scene, page.start.date()
        yield number * opens, pages.page_view(page.kind, page.start, page.record, reader)


def _title(page: Page, number: int) -> str:
    title = page.scene or "The beginning"
    return title if page.kind == PageKind.SCENE or number == 1 else f"{page.scene or 'The story'}, continued"
