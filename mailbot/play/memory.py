"""Notes, lore, and finding things again. Each reader gets only what they may see."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.names import fold
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import PageKind, StoryPage

WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


class Find(NamedTuple):
    """A passage. `who` is its character, if it is a post."""

    page: StoryPage
    who: str
    text: str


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


def words_of(page: StoryPage) -> str:
    record = page.record
    return words_in(
        record.title, record.topic, record.narration, *(x for part in record.parts for x in visibility.told_in(part))
    )


def sought(typed: str) -> list[str]:
    """Each is the beginning of a word, or any part of one in a script that puts no spaces between them."""
    return [word if max(word) >= "\u0e00" else f" {word}" for word in words_in(typed).split()]


def search(chronicle: Chronicle, reader: Person, words: Sequence[str]) -> Iterator[Find]:
    """The passages that have all of the words, newest first."""
    for page in visibility.readable(chronicle.archive.pages.with_words(chronicle.id, words), reader):
        record = page.record
        seen = [part for part in record.parts if visibility.sight(part.audience, reader)]
        finds = [Find(page, part.name, "\n".join(filter(None, visibility.told_in(part)[1:]))) for part in seen]
        for find in reversed(
            [*finds, Find(page, "", record.title if page.kind == PageKind.SCENE else record.narration)]
        ):
            held = words_in(find.who or record.topic, find.text)
            if all(word in held for word in words):
                yield find
