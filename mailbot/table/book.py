"""The story so far as a book, for the public or for one reader; or all of a chronicle's data."""

from collections.abc import Iterable, Iterator

import msgspec

from mailbot.letters import press
from mailbot.letters.views import Chapter, Page, Portrait
from mailbot.store.game import Person
from mailbot.store.rows import PageKind
from mailbot.table import pages
from mailbot.table.table import Table

# A long scene is parted at the next new day, so that the contents stay of use.
_LONG_CHAPTER = 50


def book(table: Table, form: str, reader: Person | None) -> Iterator[str]:
    """`form` is `html` or `md`. The pages are walked twice, for the contents and for the text, and never held."""

    def story() -> Iterator[tuple[int, Page]]:
        return _in_chapters(pages.readable(table.records.pages.story(table.name), reader))

    chapters = [Chapter(_title(page, number), page.date) for number, page in story() if number]
    view = {"title": table.title, "rules": table.rules.title, "reader": table.name_of(reader) if reader else ""}
    cast = list(_cast(table, reader))
    return press.stream(f"book.{form}", table.settings.templates, **view, chapters=chapters, cast=cast, pages=story())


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


def _cast(table: Table, reader: Person | None) -> Iterator[Portrait]:
    own = table.controlled_by(reader) if reader else []
    for character in table.game.cast.values():
        if character in own or not character.hidden:
            role = ("A hidden NPC" if character.hidden else "An NPC") if character.npc else "A player's character"
            if character.aliases:
                role += f", also known as {', '.join(character.aliases)}"
            sheet = table.rules.describe(table.game.sheets[character.name]) if character in own else {}
            yield Portrait(character.name, role, sheet)


def data(table: Table) -> Iterator[str]:
    """Everything, secrets too, as one JSON object. Keys are left out: they are passwords."""
    records = table.records
    yield f'{{"title": {_json(table.title)}, "game": {_json(table.game)}'
    for shelf in (records.actions, records.ledger, records.pages, records.held):
        yield f',\n"{shelf.table.name}": ['
        for at, row in enumerate(shelf.whole(table.name)):
            yield f"{',' if at else ''}\n{_json(row)}"
        yield "]"
    yield "}\n"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
