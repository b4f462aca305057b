"""The bot's work, one step at a time. Each step is one transaction, and none touches the network."""

import logging
import time
from collections.abc import Callable

from mailbot.clerk.faults import describe_fault, fault_in
from mailbot.clerk.inbox import Clerk
from mailbot.config import Config
from mailbot.store.database import Database
from mailbot.store.rows import LetterState, MailState
from mailbot.store.shelf import chunks
from mailbot.table import filing, pace, postroom
from mailbot.table.table import Directory

log = logging.getLogger(__name__)

# How long a table that the clock cannot attend to is left alone.
_AFTER_A_FAULT = 3600.0


class Bot:
    def __init__(self, config: Config, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database, self.clock = database, clock
        self.clerk = Clerk(database, Directory(config), clock)
        self.hall = self.clerk.hall
        # Faults that the owner has been told of, in templates or at tables.
        self._reported: set[str] = set()
        # How many slips wait for the limit on answers, and until when.
        self._delayed: tuple[int, float | None] = (0, None)

    @property
    def config(self) -> Config:
        return self.clerk.directory.config

    def configure(self, config: Config) -> None:
        """Bring the file's changes to the games. If one is refused, none is made."""
        directory = Directory(config)
        with self.hall(directory) as hall:
            filing.apply_config(hall)
        self.clerk.directory = directory

    def receive(self, raw: bytes) -> None:
        with self.database.writing() as records:
            records.inbox.receive([(raw, self.clock(), False)])

    def keep_time(self, horizon: float) -> float | None:
        """Attend to each table that is due, judging by `horizon`: how far the mail has been read. Then seal the
        letters. Returns when there will next be something to do.
        """
        with self.database.reading() as records:
            due, slips, wake = records.games.due(horizon), records.slips.count(), records.games.next_wake()
        waiting, retry = self._delayed
        if due or slips != waiting or (retry and retry <= self.clock()):
            for names in chunks(due):
                self._attend(names, horizon)
            with self.hall() as hall:
                retry = postroom.seal_slips(hall, self._reported)
                waiting, wake = hall.records.slips.count(), hall.records.games.next_wake()
            self._delayed = waiting, retry
        return min((moment for moment in (wake, retry) if moment is not None), default=None)

    def waiting(self) -> int:
        with self.database.reading() as records:
            return records.inbox.count(MailState.NEW)

    def outbox_state(self) -> tuple[int, int]:
        """Changes whenever there is something new to send, whichever process wrote it."""
        with self.database.reading() as records:
            return records.outbox.last_id(), records.outbox.count(LetterState.UNSENT)

    def has_slips(self) -> bool:
        with self.database.reading() as records:
            return records.slips.count() != self._delayed[0]

    def _attend(self, names: list[str], horizon: float) -> None:
        """A fault at one table must not stop the clock at the others."""
        if not (fault := fault_in(lambda: self._attend_together(names, horizon))):
            return
        if len(names) == 1:
            self._rest(names[0], fault)
            return
        for name in names:
            self._attend([name], horizon)

    def _attend_together(self, names: list[str], horizon: float) -> None:
        with self.hall() as hall:
            for name in names:
                if name in hall.directory.chronicles:
                    pace.attend(hall.table(name), horizon)
                else:
                    hall.records.games.sleep(name, None)

    def _rest(self, name: str, fault: Exception) -> None:
        with self.hall() as hall:
            text = f"The turn of {hall.table(name).title} could not be drafted. {describe_fault(fault)}"
            log.error("%s", text)
            if text not in self._reported:
                hall.tell_owner("A chronicle is stuck", text, "It is tried again with its next mail, and every hour.")
            hall.records.games.sleep(name, hall.now + _AFTER_A_FAULT)
        self._reported.add(text)
