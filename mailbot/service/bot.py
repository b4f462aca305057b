"""The bot's work, one step at a time. No transaction waits on the network."""

import time
from collections.abc import Callable

from mailbot.config import Config
from mailbot.games import Directory
from mailbot.intake.inbox import Intake
from mailbot.outbox.errands import ErrandsAside
from mailbot.play.alarm import Horizon
from mailbot.service.configuring import apply_config
from mailbot.service.health import Health, Work
from mailbot.service.writing import Writer
from mailbot.store.database import Database
from mailbot.store.rows import LetterState, MailState
from mailbot.transport.dns import KeyFinder


class Bot:
    def __init__(self, config: Config, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database, self.clock = database, clock
        self.health = Health(config, database, clock)
        with self.health.watching(Work.CONFIGURING):
            self.intake = Intake(database, self._apply(config), clock, KeyFinder(config.resolver))
        self._writer = Writer(self.intake)
        self.games = self.intake.games

    @property
    def config(self) -> Config:
        return self.intake.directory.config

    def configure(self, config: Config) -> None:
        """Bring the file's changes to the games. If one is refused, none is made."""
        former, self.intake.directory = self.config, self._apply(config)
        if config.resolver != former.resolver:
            self.intake.find_key = KeyFinder(config.resolver)

    def _apply(self, config: Config) -> Directory:
        with self.database.writing() as records:
            return apply_config(config, records, self.clock())

    def receive(self, raw: bytes) -> None:
        with self.database.writing() as records:
            records.inbox.receive([(raw, self.clock(), False)])

    def keep_time(self, horizon: float, unread: bool = False) -> float | None:
        """Do what is due by `horizon`, up to which the mail has been read. Returns when something else will be.

        While the inbox is `unread`, no deadline passes, but a turn that lacks nobody is drafted.
        """
        return self._writer.keep_time(Horizon(horizon, self.clock() if unread else horizon))

    def run_errands_aside(self, wake: Callable[[], None]) -> None:
        """From now on, a book or a deep retcon holds up no other mail. `wake` asks for a call of `keep_time`."""
        self._writer.errands = ErrandsAside(self.database, wake)

    def waiting(self) -> int:
        with self.database.reading() as records:
            return records.inbox.count(MailState.NEW)

    def outbox_state(self) -> tuple[int, int]:
        """Changes whenever there is something new to send, whichever process wrote it."""
        with self.database.reading() as records:
            return records.outbox.last_id(), records.outbox.count(LetterState.UNSENT)

    def has_slips(self) -> bool:
        with self.database.reading() as records:
            return records.slips.count() != self._writer.delayed
