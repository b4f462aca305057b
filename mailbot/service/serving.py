"""Serving until told to stop. Fetching and sending have threads of their own, so a slow server stalls nothing else."""

import logging
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from mailbot.reading import LARGEST_MAIL
from mailbot.service.bot import Bot
from mailbot.service.health import Work
from mailbot.service.once import Progress
from mailbot.service.persisting import persist, persist_aside
from mailbot.service.reloading import ConfigFile
from mailbot.service.sending import Sender
from mailbot.service.watching import Watcher

log = logging.getLogger(__name__)

# How often to look for what another process has done: `mailbot retry`, `mailbot command`, an edit of the config.
GLANCE = 1.0
# How often to look again at what waits for a time: the clock may have been set since.
SECOND_LOOK = 30.0
_GRACE_FOR_A_LETTER = 10.0


class Service:
    def __init__(self, bot: Bot, config_path: Path, stopping: threading.Event, progress: Progress) -> None:
        self._bot, self._stopping, self._progress = bot, stopping, progress
        self._mail_came, self._letters_wait = threading.Event(), threading.Event()
        self._config_file = ConfigFile(bot, config_path)
        self._watcher = Watcher(bot, stopping.is_set, self._mail_came.set)
        self._sender = Sender(bot, stopping.is_set)
        bot.run_errands_aside(self._mail_came.set)
        self._outbox = (0, 0)
        self._next_look = 0.0  # for full turns, in monotonic time

    def run(self) -> None:
        config, watching = self._bot.config, self._bot.health.watching
        with ExitStack() as running:
            if config.listen:
                from mailbot.transport.door import Door

                running.enter_context(
                    Door(
                        config.listen,
                        config.address,
                        self._accept,
                        LARGEST_MAIL,
                        lambda: self._bot.intake.directory.relays,
                    )
                )
            if imap := config.imap:
                persist_aside(watching(Work.FETCHING)(lambda: self._watcher.watch(imap)), self._stopping)
            sending = persist_aside(watching(Work.SENDING)(self._send), self._stopping)
            log.info("Serving %d chronicle%s.", len(config.chronicles), "s" * (len(config.chronicles) != 1))
            persist(watching(Work.PLAYING)(self._step), self._stopping)
        self._letters_wait.set()
        sending.join(_GRACE_FOR_A_LETTER)
        log.info("Stopped.")

    def _accept(self, raw: bytes) -> None:
        self._bot.receive(raw)
        if not self._bot.config.imap:
            self._bot.health.fetched()
        self._mail_came.set()

    def _step(self) -> None:
        self._mail_came.clear()
        if self._config_file.reload():
            self._letters_wait.set()  # The daily limit may have risen.
        # Taken before the inbox is counted, so that all mail up to the horizon is handled before it is judged.
        horizon, in_backlog = self._watcher.horizon(), self._watcher.reading
        self._handle_mail()
        # Half way through a backlog, receipts wait to be merged and nobody is yet known to be missing.
        wake = None if in_backlog or self._stopping.is_set() else self._keep_time(horizon)
        self._bot.health.worked(Work.PLAYING)
        now = self._bot.clock()
        self._mail_came.wait(min(wake - now, GLANCE) if wake and wake > now else GLANCE)

    def _handle_mail(self) -> None:
        """Only as much as waits now, so that a steady stream cannot keep the letters from being written."""
        waiting = self._bot.waiting()
        while waiting > 0 and not self._stopping.is_set() and (handled := self._bot.intake.handle_batch()):
            waiting -= handled
            self._next_look = 0.0
            self._progress(handled, self._bot.waiting() + self._watcher.left)

    def _keep_time(self, horizon: float) -> float | None:
        if unread := not horizon and self._watcher.silent and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + SECOND_LOOK
        wake = self._bot.keep_time(horizon, unread)
        if (outbox := self._bot.outbox_state()) != self._outbox:
            self._outbox = outbox
            self._letters_wait.set()
        return wake

    def _send(self) -> None:
        self._letters_wait.clear()
        if (retry := self._sender.send_all()) is None:
            self._bot.health.worked(Work.SENDING)
        if not self._stopping.is_set():
            self._letters_wait.wait(min(max(retry - self._bot.clock(), GLANCE), SECOND_LOOK) if retry else None)
