"""The bot's work, one step at a time. Each step is one transaction, and none touches the network."""

import logging
import time
from collections.abc import Callable

from mailbot.config import Config
from mailbot.games import Directory
from mailbot.intake.faults import describe_fault, fault_in
from mailbot.intake.inbox import Intake
from mailbot.letters.wording import word
from mailbot.outbox.sealing import seal_slips
from mailbot.play import pace
from mailbot.play.phrases import say
from mailbot.service.configuring import apply_config
from mailbot.store.database import Database
from mailbot.store.repository import chunks
from mailbot.store.rows import LetterState, MailState

log = logging.getLogger(__name__)

# How long a chronicle that the clock cannot attend to is left alone.
_AFTER_A_FAULT = 3600.0


class Bot:
    def __init__(self, config: Config, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database, self.clock = database, clock
        self.intake = Intake(database, self._apply(config), clock)
        self.games = self.intake.games
        # Faults that the owner has been told of, in templates or in chronicles.
        self._reported: set[str] = set()
        # How many slips wait for the limit on answers, and until when.
        self._delayed: tuple[int, float | None] = (0, None)

    @property
    def config(self) -> Config:
        return self.intake.directory.config

    def configure(self, config: Config) -> None:
        """Bring the file's changes to the games. If one is refused, none is made."""
        self.intake.directory = self._apply(config)

    def _apply(self, config: Config) -> Directory:
        with self.database.writing() as records:
            return apply_config(config, records, self.clock())

    def receive(self, raw: bytes) -> None:
        with self.database.writing() as records:
            records.inbox.receive([(raw, self.clock(), False)])

    def keep_time(self, horizon: float) -> float | None:
        """Attend to each chronicle that is due, judging by `horizon`: how far the mail has been read. Then seal the
        letters. Returns when there will next be something to do.
        """
        with self.database.reading() as records:
            due, slips, wake = records.chronicles.due(horizon), records.slips.count(), records.chronicles.next_wake()
        waiting, retry = self._delayed
        if due or slips != waiting or (retry and retry <= self.clock()):
            for ids in chunks(due):
                self._attend(ids, horizon)
            with self.games() as games:
                retry = seal_slips(games, self._reported)
                waiting, wake = games.records.slips.count(), games.records.chronicles.next_wake()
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

    def _attend(self, ids: list[str], horizon: float) -> None:
        """A fault at one chronicle must not stop the clock at the others."""
        if not (fault := fault_in(lambda: self._attend_together(ids, horizon))):
            return
        if len(ids) == 1:
            self._rest(ids[0], fault)
            return
        for id in ids:
            self._attend([id], horizon)

    def _attend_together(self, ids: list[str], horizon: float) -> None:
        with self.games() as games:
            for id in ids:
                wake = None
                if id in games:
                    game = games[id]
                    wake = pace.attend(game.chronicle, game.settings.settle.total_seconds(), horizon)
                    game.write_letters()
                games.records.chronicles.sleep(id, wake)

    def _rest(self, id: str, fault: Exception) -> None:
        with self.games() as games:
            text = word(say("stuck", title=games[id].settings.title, reason=describe_fault(fault)))
            log.error("%s", text)
            if text not in self._reported:
                games.tell_owner(say("stuck_subject"), text, say("stuck_is_retried"))
            games.records.chronicles.sleep(id, games.now + _AFTER_A_FAULT)
        self._reported.add(text)
