"""What has been approved: the ledger of effects, and the pages of the story."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count

import sqlalchemy as sa

from mailbot.play.archive import Entry, Rewind
from mailbot.play.memory import has_all, words_of
from mailbot.play.story import RECORD, PageKind, StoryPage
from mailbot.store.repository import CHUNK, Repository, Select
from mailbot.store.schema import ledger, page_words, pages, rewinds

_AT_ONCE = 20
_WORDS = sa.select(page_words).where(page_words.c.id.in_(sa.bindparam("ids", expanding=True)))
# Only a turn ends later than it starts.
_HOLDING = sa.select(pages).where(
    pages.c.chronicle == sa.bindparam("chronicle"),
    pages.c.current == sa.true(),
    pages.c.end > sa.bindparam("moment"),
    # Not the bare column, or SQLite might walk the index of starts through the whole story.
    sa.func.coalesce(pages.c.start, pages.c.start) <= sa.bindparam("moment"),
)


class Entries(Repository[Entry]):
    table, row = ledger, Entry

    def in_force(self, chronicle: str) -> Iterator[Entry]:
        """Every entry that no retcon has superseded, in the order of the story."""
        superseded = sa.select(ledger.c.supersedes).filter_by(chronicle=chronicle).where(ledger.c.supersedes > 0)
        query = self._where(chronicle=chronicle).where(ledger.c.id.not_in(superseded))
        return self._stream(query.order_by(ledger.c.place, ledger.c.id))


class Rewinds(Repository[Rewind]):
    table, row = rewinds, Rewind

    def back_to(self, chronicle: str, place: int) -> Iterator[Rewind]:
        return self._stream(self._where(chronicle=chronicle).where(rewinds.c.id >= place).order_by(rewinds.c.id.desc()))

    def after(self, chronicle: str, place: int) -> list[Rewind]:
        """The next few."""
        query = self._where(chronicle=chronicle).where(rewinds.c.id > place)
        return self._find(query.order_by(rewinds.c.id).limit(CHUNK))


class Pages(Repository[StoryPage]):
    table, row = pages, StoryPage

    def flush(self) -> None:
        added = list(self._added.values())
        super().flush()
        self._index(added)

    def index_older(self) -> None:
        """Those that were written before pages could be searched."""
        last = self.connection.scalar(sa.select(sa.func.max(page_words.c.id))) or 0
        while older := self._find(self._where().where(pages.c.id > last).order_by(pages.c.id).limit(CHUNK)):
            self._index(older)
            self.release()
            last = older[-1].id

    def _index(self, added: list[StoryPage]) -> None:
        if added:
            rows = [{"id": page.id, "chronicle": page.chronicle, "words": words_of(page)} for page in added]
            self.connection.execute(page_words.insert(), rows)

    def turns_before(self, chronicle: str, moment: datetime) -> Iterator[StoryPage]:
        """The resolved turns that began at or before the moment, the last first."""
        query = self._where(chronicle=chronicle, current=True, kind=PageKind.TURN).where(pages.c.start <= moment)
        for offset in count(0, _AT_ONCE):
            if not (
                found := self._find(query.order_by(pages.c.start.desc(), pages.c.id).offset(offset).limit(_AT_ONCE))
            ):
                return
            yield from found

    def turns_at(self, chronicle: str, moment: datetime) -> list[StoryPage]:
        return sorted(self._find(_HOLDING, chronicle=chronicle, moment=moment), key=lambda page: page.sequence)

    def at_places(self, places: list[int]) -> dict[int | None, StoryPage]:
        return {page.place: page for page in self._find(self._where().where(pages.c.place.in_(places))) if page.current}

    def latest(self, chronicle: str, most: int, kinds: Sequence[PageKind], after: int = 0) -> list[StoryPage]:
        """In the order of their writing, since each scene has its own clock. A retcon is `after` by its own id."""
        query = self._where(chronicle=chronicle, current=True).where(pages.c.kind.in_(kinds))
        order = pages.c.id if after else pages.c.sequence
        # However late it was imported, the past is no news.
        found = self._find(
            query.where(order > after, pages.c.kind != PageKind.IMPORTED).order_by(order.desc()).limit(most)
        )
        if len(found) < most and not after and PageKind.IMPORTED in kinds:
            found += self._find(self._imported(chronicle).limit(most - len(found)))
        return found[::-1]

    def first_turn(self, chronicle: str) -> StoryPage | None:
        return self._first(self._where(chronicle=chronicle, current=True, kind=PageKind.TURN).order_by(pages.c.start))

    def imported(self, chronicle: str, first: datetime, last: datetime) -> list[StoryPage]:
        return self._find(self._imported(chronicle).where(pages.c.start.between(first, last)))

    def imported_at(self, chronicle: str, moment: datetime) -> StoryPage | None:
        """If the moment is within the imported past, the last page up to it."""
        past = self._imported(chronicle)
        return self._first(past.where(pages.c.start >= moment)) and self._first(past.where(pages.c.start <= moment))

    def _imported(self, chronicle: str) -> Select:
        """The last first."""
        return self._where(chronicle=chronicle, current=True, kind=PageKind.IMPORTED).order_by(pages.c.start.desc())

    def of_kind(self, chronicle: str, kind: PageKind) -> list[StoryPage]:
        return self._with(chronicle=chronicle, current=True, kind=kind)

    def since(self, chronicle: str, moment: datetime) -> list[StoryPage]:
        played = self._where(chronicle=chronicle, current=True).where(pages.c.kind != PageKind.IMPORTED)
        return self._find(played.where(pages.c.start >= moment))

    def story(self, chronicle: str) -> Iterator[StoryPage]:
        """Scene by scene."""
        query = self._where(chronicle=chronicle, current=True).where(pages.c.kind.in_(RECORD))
        return self._stream(query.order_by(pages.c.scene, pages.c.start, pages.c.sequence))

    def with_words(self, chronicle: str, words: Sequence[str]) -> Iterator[StoryPage]:
        """Those that have them all in one passage, newest first."""
        self.flush()
        query = sa.select(page_words.c.id, page_words.c.words).filter_by(chronicle=chronicle)
        found = self.connection.execute(query.order_by(page_words.c.id.desc()), execution_options={"yield_per": CHUNK})
        ids = [id for id, has in found if all(map(has.__contains__, words))]
        past = self.connection.scalars(self._imported(chronicle).with_only_columns(pages.c.id))
        ages = {id: age for age, id in enumerate(past, 1)}
        ids.sort(key=lambda id: ages.get(id, 0))
        for at in range(0, len(ids), _AT_ONCE):
            some = ids[at : at + _AT_ONCE]
            held = {row.id: row.words for row in self.connection.execute(_WORDS, {"ids": some})}
            yield from (page for page in self.each(id for id in some if has_all(held[id], words)) if page.current)
            self.trim()
