"""What play needs of the store: everything that grows with the story. `chronicle` is always a chronicle's id."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct

from engine import Effect
from mailbot.play.actions import Action, Request
from mailbot.play.cast import CharacterId
from mailbot.play.story import PageKind, StoryPage

Row = TypeVar("Row")


class Entry(Struct):
    """One line of the ledger, which is only ever added to."""

    id: int
    chronicle: str
    # Its place in the story: its own id, that of the entry that a retcon replaces, or 0 for a new sheet.
    place: int
    supersedes: int | None
    cause: str
    effects: list[Effect]
    at: float


class Rewind(Struct):
    """A cache: the effects that take the sheets back over one place in the ledger. The id is that place."""

    id: int
    chronicle: str
    entry: int
    effects: list[Effect]


class Rows(Protocol[Row]):
    """A row that is read twice is one object. It is given its id when it is added, and altered only by `change`."""

    def add(self, row: Row) -> Row: ...
    def change(self, row: Row, **values: object) -> None: ...
    def get(self, id: int) -> Row: ...
    def each(self, ids: Iterable[int]) -> list[Row]: ...
    def last_id(self) -> int: ...
    def release(self) -> None: ...


class Actions(Rows[Action], Protocol):
    def between(
        self, chronicle: str, start: datetime, end: datetime, by: CharacterId | None = None
    ) -> list[Action]: ...
    def upcoming(self, chronicle: str, start: datetime, character: CharacterId | None = None) -> Iterator[Action]: ...
    def furthest(self, chronicle: str) -> Action | None: ...


class Entries(Rows[Entry], Protocol):
    def in_force(self, chronicle: str) -> Iterator[Entry]: ...


class Rewinds(Rows[Rewind], Protocol):
    def back_to(self, chronicle: str, place: int) -> Iterator[Rewind]: ...
    def after(self, chronicle: str, place: int) -> list[Rewind]: ...


class Pages(Rows[StoryPage], Protocol):
    def turns_before(self, chronicle: str, moment: datetime) -> Iterator[StoryPage]: ...
    def turns_at(self, chronicle: str, moment: datetime) -> list[StoryPage]: ...
    def imported_at(self, chronicle: str, moment: datetime) -> StoryPage | None: ...
    def at_places(self, places: list[int]) -> dict[int | None, StoryPage]: ...
    def latest(self, chronicle: str, most: int, kinds: Sequence[PageKind], after: int = 0) -> list[StoryPage]: ...
    def since(self, chronicle: str, moment: datetime) -> list[StoryPage]: ...
    def of_kind(self, chronicle: str, kind: PageKind) -> list[StoryPage]: ...
    def story(self, chronicle: str) -> Iterator[StoryPage]: ...
    def with_words(self, chronicle: str, words: Sequence[str]) -> Iterator[StoryPage]: ...


class Requests(Rows[Request], Protocol):
    def waiting(self, chronicle: str) -> list[Request]: ...
    def newest(self, chronicle: str, most: int) -> list[Request]: ...
    def without_action(self, chronicle: str) -> list[Request]: ...
    def count_from(self, chronicle: str, asker: int) -> int: ...


class Archive(NamedTuple):
    actions: Actions
    entries: Entries
    rewinds: Rewinds
    pages: Pages
    requests: Requests
