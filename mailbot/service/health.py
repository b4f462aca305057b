"""What the bot notes of itself for `mailbot status`. It is a file, since the database may be what has failed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

import msgspec

from engine import Mistake
from mailbot.config import Config
from mailbot.intake.faults import describe_fault
from mailbot.letters.wording import word
from mailbot.store.database import Database, keep_private
from mailbot.store.trouble import StoreTrouble
from mailbot.transport.trouble import ServerTrouble

# A stream of mail is noted this often, and no more.
_BETWEEN_NOTES = 5.0
# The inbox is read every minute, even if nothing comes.
LONGEST_SILENCE = 600.0


class Work(StrEnum):
    FETCHING = "fetching"
    PLAYING = "playing"
    SENDING = "sending"
    CONFIGURING = "applying the config"


class Notes(msgspec.Struct):
    started: float = 0
    fetched: float | None = None
    error: str | None = None
    error_at: float | None = None
    # What has failed, and has not worked since.
    failing: set[Work] = set()


def in_words(error: Exception) -> str:
    if isinstance(error, Mistake):
        return word(error)
    return str(error) if isinstance(error, ServerTrouble | StoreTrouble) else describe_fault(error)


def _path(config: Config, database: Database) -> Path:
    return Path(f"{database.path or config.folder / (database.url.database or 'mailbot')}.health")


def read_notes(config: Config, database: Database) -> Notes:
    try:
        return msgspec.json.decode(_path(config, database).read_bytes(), type=Notes)
    except (FileNotFoundError, msgspec.DecodeError):
        return Notes()


class Health:
    """Any thread may use it. Nothing is written while nothing changes, and nothing waits for the disk."""

    def __init__(self, config: Config, database: Database, clock: Callable[[], float]) -> None:
        self._path, self._clock, self._turn = _path(config, database), clock, threading.Lock()
        self._notes, self._closed = Notes(), False
        with suppress(OSError):
            self._notes = read_notes(config, database)
        self._notes.started, self._notes.failing = clock(), set()
        self._save()

    def fetched(self) -> None:
        self.worked(Work.FETCHING)
        with self._turn:
            now, last = self._clock(), self._notes.fetched or 0
            if last < self._notes.started or abs(now - last) >= _BETWEEN_NOTES:
                self._notes.fetched = now
                self._save()

    def worked(self, work: Work) -> None:
        with self._turn:
            if work in self._notes.failing:
                self._notes.failing.remove(work)
                self._save()

    @contextmanager
    def watching(self, work: Work) -> Iterator[None]:
        """Notes what the block raises. It works as a decorator too."""
        try:
            yield
        except Exception as error:
            with self._turn:
                self._notes.error, self._notes.error_at = in_words(error), self._clock()
                self._notes.failing.add(work)
                self._save()
            raise

    def close(self) -> None:
        """A thread that waits on the network may outlive the bot. What it meets then is no error of the bot's."""
        with self._turn:
            self._closed = True

    def _save(self) -> None:
        if self._closed:
            return
        with suppress(OSError):  # A full disk is no reason to stop sending.
            partial = keep_private(Path(f"{self._path}.partial"))
            partial.write_bytes(msgspec.json.encode(self._notes))
            partial.replace(self._path)
