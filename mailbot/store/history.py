"""What has been approved: the ledger of effects, and the pages of the story."""

from collections.abc import Iterator
from datetime import datetime

import sqlalchemy as sa

from mailbot.play.archive import Entry, Rewind
from mailbot.play.story import PageKind, StoryPage
from mailbot.store.repository import CHUNK, Repository
from mailbot.store.schema import ledger, pages, rewinds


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

    def turn_before(self, chronicle: str, moment: datetime) -> StoryPage | None:
        """The last resolved turn that began at or before the moment."""
        query = self._where(chronicle=chronicle, current=True, kind=PageKind.TURN).where(pages.c.start <= moment)
        return self._first(query.order_by(pages.c.start.desc()))

    def turn_at(self, chronicle: str, moment: datetime) -> StoryPage | None:
        page = self.turn_before(chronicle, moment)
        return page if page and moment < page.end else None

    def at_places(self, places: list[int]) -> dict[int | None, StoryPage]:
        return {page.place: page for page in self._find(self._where().where(pages.c.place.in_(places))) if page.current}

    def latest(self, chronicle: str, most: int) -> list[StoryPage]:
        query = self._where(chronicle=chronicle, current=True)
        return self._find(query.order_by(pages.c.start.desc(), pages.c.sequence.desc()).limit(most))[::-1]

    def since(self, chronicle: str, moment: datetime) -> list[StoryPage]:
        return self._find(self._where(chronicle=chronicle, current=True).where(pages.c.start >= moment))

    def story(self, chronicle: str) -> Iterator[StoryPage]:
        return self._stream(self._where(chronicle=chronicle, current=True).order_by(pages.c.start, pages.c.sequence))
