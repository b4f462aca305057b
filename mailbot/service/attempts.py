"""Counting deaths while letters are written, so that one piece of work cannot kill the bot for ever."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mailbot.store.database import Database
from mailbot.store.trouble import StoreTrouble


class Attempts:
    """A mark is committed before the work and cleared with it, so only a death leaves one behind."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # What the mark was before work that failed through no fault of its own, if it could not be put back.
        self._before: tuple[str, int] | None = None

    def unfinished(self) -> tuple[str, int]:
        """The work that was last begun, and how many times in a row the bot has died of it."""
        if self._before:
            return self._before
        with self._database.reading() as records:
            return records.installation.own.attempt, records.installation.own.tries

    @contextmanager
    def of(self, work: str) -> Iterator[None]:
        """The block's last transaction must call `records.installation.finish()`."""
        self._before = before = self.unfinished()
        self._mark(work, before[1] + 1 if before[0] == work else 1)
        try:
            yield
        except StoreTrouble:
            with suppress(StoreTrouble):
                self._mark(*before)
            raise
        except Exception:
            self._before = None
            raise
        self._before = None

    def _mark(self, work: str, tries: int) -> None:
        with self._database.writing() as records:
            records.installation.change(records.installation.own, attempt=work, tries=tries)
