"""Work for a letter that reads a whole story. It is done beside the bot's other work, and holds up no writer."""

import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from mailbot.games import Game, Games
from mailbot.store.database import Database

T = TypeVar("T")
# A book is held in memory, so only a few chronicles have an errand out at once, and each has one.
_MOST_OUT = 3
# Python's own 5 ms would be lost to an errand at each of a mail's many queries.
_SWITCH_INTERVAL = 0.0002


class StillOut(Exception):
    """The letter must wait for its errand."""


class Errands:
    """These are run on the spot, for a bot that has nothing else to answer."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Future[Any]] = {}
        self._awaited: set[Hashable] = set()
        self.are_back = False

    @property
    def are_out(self) -> bool:
        return bool(self._awaited)

    @contextmanager
    def round(self) -> Iterator[None]:
        """One look at all the slips. An errand is forgotten as soon as no letter waits for it."""
        self._awaited, self.are_back = set(), False
        try:
            yield
        finally:
            self._results = {key: each for key, each in self._results.items() if key in self._awaited}

    def result(self, game: Game, what: Hashable, work: Callable[[Game], T]) -> T:
        """The work must only read. May raise `StillOut`."""
        key = game.id, what
        if key not in self._results and (started := self._start(game, work)):
            self._results[key] = started
        future: Future[T] | None = self._results.get(key)
        if not (future and future.done()):
            self._awaited.add(key)
            raise StillOut
        return future.result()

    def _start(self, game: Game, work: Callable[[Game], T]) -> Future[T] | None:
        future = Future[T]()
        future.set_result(work(game))
        return future


class ErrandsAside(Errands):
    """Each has a thread and a view of the database to itself. `wake` is called when one is back."""

    def __init__(self, database: Database, wake: Callable[[], None]) -> None:
        super().__init__()
        self._database, self._wake = database, wake
        self._busy: set[str] = set()

    def _start(self, game: Game, work: Callable[[Game], T]) -> Future[T] | None:
        if game.id in self._busy or len(self._busy) >= _MOST_OUT:
            return None
        id, directory, now, future = game.id, game.directory, game.now, Future[T]()

        def run() -> None:
            try:
                with self._database.reading() as records:
                    result = work(Games(directory, records, now)[id])
                future.set_result(result)
            except Exception as error:
                future.set_exception(error)
            self._busy.discard(id)
            self.are_back = True
            self._wake()

        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._busy.add(id)
        # Its slip is still stored, so the bot need not wait for it to stop.
        threading.Thread(target=run, daemon=True).start()
        return future
