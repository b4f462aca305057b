"""The story so far as a book, for the public or for one reader."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mailbot.letters import pages, recall, rendering
from mailbot.letters.pictures import PictureLoader, data_uri
from mailbot.letters.views import Chapter, Page, Passage, Picture, Portrait
from mailbot.letters.wording import word
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import PageKind, StoryPage
from mailbot.reading.notation import without_pictures

# A long scene is parted at the next new day, so that the contents stay of use.
_LONG_CHAPTER = 50


class Book(NamedTuple):
    """All that one reader may see, in no form yet."""

    title: str
    rules: str
    # Empty for the public.
    reader: str
    cast: list[Portrait]
    chapters: list[Chapter]
    # Each page, with the number of the chapter that it opens, or 0. It is walked anew, so that it need not be held.
    story: Callable[[], Iterable[tuple[int, Page]]]

    @property
    def front_matter(self) -> dict[str, object]:
        """What every template of a book is given."""
        return {name: value for name, value in self._asdict().items() if name != "story"}

    def held(self) -> "Book":
        """For one that will be set several times."""
        story = list(self.story())
        return self._replace(story=lambda: story)

    def pictures(self) -> Iterator[Picture]:
        """As often as each is shown."""
        for _, page in self.story():
            yield from (picture for passage in page.passages for picture in passage.pictures)
            yield from page.pictures

    def with_pictures_only_named(self) -> "Book":
        return self._replace(story=lambda: ((number, _unillustrated(page)) for number, page in self.story()))


def gather(chronicle: Chronicle, title: str, reader: Person | None) -> Book:
    def story() -> Iterator[tuple[int, Page]]:
        readable = visibility.readable(chronicle.archive.pages.story(chronicle.id), reader)
        for number, page in _in_chapters(readable):
            view = pages.page_view(page.kind, page.start, page.record, reader)
            yield number, replace(view, passages=tuple(map(_illustrated, view.passages)))

    chapters = [Chapter(_title(page, number), page.date) for number, page in story() if number]
    known_to = word(chronicle.cast.title_of(reader)) if reader else ""
    return Book(title, chronicle.rules.title, known_to, list(recall.whos_who(chronicle, reader)), chapters, story)


def typeset(book: Book, form: str, templates: Path | None, load_picture: PictureLoader) -> Iterator[str]:
    """As one file of `html` or `md`, with its pictures inside it."""
    return rendering.stream(
        f"book.{form}",
        templates,
        **book.front_matter,
        pages=book.story(),
        picture_uri=lambda each: data_uri(load_picture(each.id)),
    )


def book(
    chronicle: Chronicle,
    title: str,
    form: str,
    reader: Person | None,
    templates: Path | None,
    load_picture: PictureLoader,
) -> Iterator[str]:
    """Gathered and typeset in one step."""
    return typeset(gather(chronicle, title, reader), form, templates, load_picture)


def _illustrated(passage: Passage) -> Passage:
    return replace(passage, words=without_pictures(passage.words), pictures=pages.pictures_in(passage.words))


def _unillustrated(page: Page) -> Page:
    def named(text: str, pictures: tuple[Picture, ...]) -> str:
        return "\n\n".join([text, *(f"[picture: {each.name}]" for each in pictures)]).strip()

    passages = tuple(replace(each, words=named(each.words, each.pictures), pictures=()) for each in page.passages)
    return replace(page, narration=named(page.narration, page.pictures), passages=passages, pictures=())


def _in_chapters(story: Iterable[StoryPage]) -> Iterator[tuple[int, StoryPage]]:
    number, length, scene, day = 0, 0, 0, date.min
    for page in story:
        opens = not number or page.scene != scene or (length >= _LONG_CHAPTER and page.start.date() != day)
        number, length, scene, day = number + opens, 1 if opens else length + 1, page.scene, page.start.date()
        yield number * opens, page


def _title(page: Page, number: int) -> str:
    title = page.scene or "The beginning"
    return title if page.kind == PageKind.SCENE or number == 1 else f"{page.scene or 'The story'}, continued"
