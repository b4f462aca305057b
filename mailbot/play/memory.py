"""Notes, lore, and finding things again. Each reader gets only what they may see."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.names import fold
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import PageKind, Part, StoryPage

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


class Find(NamedTuple):
    """A passage. `who` is its character, if it is a post."""

    page: StoryPage
    who: str
    text: str

    @property
    def words(self) -> str:
        return words_in(self.who or self.page.record.topic, self.text)


def notes_of(chronicle: Chronicle, reader: Person) -> list[StoryPage]:
    return list(visibility.readable(chronicle.archive.pages.of_kind(chronicle.id, PageKind.NOTE), reader))


def lore(chronicle: Chronicle) -> list[StoryPage]:
    return chronicle.archive.pages.of_kind(chronicle.id, PageKind.LORE)


def on_topic(pages: Iterable[StoryPage], topic: str) -> list[StoryPage]:
    return [page for page in pages if fold(page.record.topic) == fold(topic)]


def forget(chronicle: Chronicle, pages: Iterable[StoryPage]) -> None:
    for page in pages:
        chronicle.archive.pages.change(page, current=False)


def words_in(*texts: str) -> str:
    """Each word once, without case or accents, and each after a space."""
    return " " + " ".join(sorted(set(map(fold, set(WORD.findall(" ".join(texts)))))))


def _passages(page: StoryPage, parts: Iterable[Part]) -> list[Find]:
    story = page.record.title if page.kind == PageKind.SCENE else page.record.narration
    named = ((part.name if visibility.is_public(part) else f"{part.name} (secret)", part) for part in parts)
    posts = (Find(page, name, "\n".join(filter(None, visibility.told_in(part)[1:]))) for name, part in named)
    return [*posts, Find(page, "", story)]


def words_of(page: StoryPage) -> str:
    """A line for each passage."""
    return "\n".join(each.words for each in _passages(page, page.record.parts))


def has_all(held: str, words: Sequence[str]) -> bool:
    """In any one line."""
    return any(all(word in line for word in words) for line in held.split("\n"))


def sought(typed: str) -> list[str]:
    """Each is the beginning of a word, or any part of one in a script that puts no spaces between them."""
    return [word if max(word) >= "\u0e00" else f" {word}" for word in words_in(typed).split()]


def search(chronicle: Chronicle, reader: Person, words: Sequence[str]) -> Iterator[Find]:
    """The passages that have all of the words, newest first."""
    for page in visibility.readable(chronicle.archive.pages.with_words(chronicle.id, words), reader):
        seen = [part for part in page.record.parts if visibility.sight(part.audience, reader)]
        yield from (find for find in reversed(_passages(page, seen)) if has_all(find.words, words))
