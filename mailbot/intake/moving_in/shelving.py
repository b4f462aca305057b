"""Writing the posts as pages, one to a stamp. They have no actions and no place in the ledger, so nothing is played."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from engine import Mistake
from mailbot.intake.moving_in.sifting import Post, Sieve
from mailbot.letters.pictures import Scaled, scaled
from mailbot.play.cast import CharacterId
from mailbot.play.story import PageKind, Part, Record, StoryPage, Version
from mailbot.play.visibility import EVERYONE
from mailbot.reading.notation import Mention, mentions_in, with_pictures
from mailbot.store.database import Database
from mailbot.store.records import Records
from mailbot.trust.contents import MOST_PICTURES, picture_id

# One transaction's worth, in characters. A page weighs as much as some text, and a picture far less than its bytes.
_BATCH, _PAGE, _PICTURE = 1_000_000, 1000, 50_000
# SQLite has no queue: a waiting writer tries again at intervals, which grow with its wait.
_SHORTEST_PAUSE = 0.03


class Change(Enum):
    NEW_POST = auto()
    NEW_RESOLUTION = auto()
    NEWER = auto()
    THERE_ALREADY = auto()
    FILE_LEFT_OUT = auto()


class Entry(NamedTuple):
    """A post as the book has it. A resolution has no name."""

    version: Version
    part: Part


class Shelf:
    def __init__(self, database: Database, chronicle: str, sieve: Sieve) -> None:
        self.database, self.chronicle, self.sieve = database, chronicle, sieve
        self.changes = Counter[Change]()
        self._pictures: dict[int, Scaled] = {}

    def fill(self, dry_run: bool) -> Iterator[int]:
        """Yields the number of stamps in each transaction. If it is stopped, another run does the rest."""
        for batch in self._batches():
            began = time.monotonic()
            with self.database.reading() if dry_run else self.database.writing() as records:
                pages = {page.start: page for page in records.pages.imported(self.chronicle, min(batch), max(batch))}
                for stamp, entries in batch.items():
                    old = pages.get(stamp)
                    if (record := self._merged(old, entries)) and not dry_run:
                        self._write(records, stamp, old, record)
            self._pictures.clear()
            time.sleep(0 if dry_run else max(_SHORTEST_PAUSE, (time.monotonic() - began) / 2))
            yield len(batch)

    def _batches(self) -> Iterator[dict[datetime, list[Entry]]]:
        """Pictures are scaled here, between transactions."""
        batch, weight = dict[datetime, list[Entry]](), 0
        for stamp, posts in sorted(self.sieve.posts.items()):
            batch[stamp] = list(map(self._entry, posts.values()))
            weight += _PAGE + sum(len(post.text) for post in posts.values())
            if weight + _PICTURE * len(self._pictures) >= _BATCH:
                yield batch
                batch, weight = {}, 0
        if batch:
            yield batch

    def _entry(self, post: Post) -> Entry:
        """Its orders stay among its words, as they have no outcomes to stand for them."""
        words = with_pictures(post.text, self._pictures_in(post))
        return Entry(post.version, Part(0, CharacterId(""), post.name, words, EVERYONE))

    def _pictures_in(self, post: Post) -> list[Mention]:
        mentions = []
        for file in [each for each in post.attachments if each.is_picture][:MOST_PICTURES]:
            try:
                picture = self._pictures.get(id := picture_id(file)) or scaled(file.data)
            except Mistake:
                continue
            self._pictures[id] = picture
            mentions.append(Mention(file.name, id, picture.width, len(picture.data)))
        self.changes[Change.FILE_LEFT_OUT] += len(post.attachments) - len(mentions)
        return mentions

    def _merged(self, page: StoryPage | None, entries: list[Entry]) -> Record | None:
        """What the page should hold, if that is not what it does."""
        kept = {self.sieve.who(each.part.name): each for each in _entries(page.record)} if page else {}
        changed = False
        for entry in entries:
            old = kept.get(who := self.sieve.who(entry.part.name))
            if old and not _improves(entry, old):
                self.changes[Change.THERE_ALREADY] += 1
                continue
            kept[who], changed = entry, True
            self.changes[Change.NEWER if old else Change.NEW_POST if who else Change.NEW_RESOLUTION] += 1
        return _record(sorted(kept.values(), key=lambda each: each.version[1])) if changed else None

    def _write(self, records: Records, stamp: datetime, old: StoryPage | None, record: Record) -> None:
        if old:
            records.pages.change(old, current=False)
        records.pages.add(StoryPage(0, self.chronicle, PageKind.IMPORTED, stamp, stamp, 0, record))
        for text in (record.narration, *(part.words for part in record.parts)):
            for id in (each.id for each in mentions_in(text) if not records.pictures.measure(each.id)):
                picture = self._pictures[id]
                records.pictures.keep(id, picture.subtype, picture.width, picture.data)


def _improves(new: Entry, old: Entry) -> bool:
    """With the same Date it is another archive's copy of the same mail, which may have lost its pictures."""
    if new.version[1] == old.version[1]:
        return len(mentions_in(new.part.words)) > len(mentions_in(old.part.words))
    return new.version > old.version


def _entries(record: Record) -> list[Entry]:
    parts = [*record.parts, Part(0, CharacterId(""), "", record.narration, EVERYONE)]
    return [Entry(record.versions[part.name], part) for part in parts if part.name in record.versions]


def _record(entries: list[Entry]) -> Record:
    narration = next((each.part.words for each in entries if not each.part.name), "")
    parts = [each.part for each in entries if each.part.name]
    return Record(0, "", EVERYONE, narration, parts, versions={each.part.name: each.version for each in entries})
