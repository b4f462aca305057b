"""Serving until told to stop. Fetching and sending have threads of their own, so a slow server stalls nothing else."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from engine import Mistake
from mailbot.clerk.inbox import describe_fault
from mailbot.config import Imap, load_config
from mailbot.reading import LARGEST_MAIL
from mailbot.service.bot import Bot
from mailbot.service.fetching import fetch
from mailbot.service.once import Progress
from mailbot.service.sending import send_letters
from mailbot.store.trouble import StoreTrouble
from mailbot.transport.imap import Mailbox
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)

# How often to look for what another process has done: `mailbot retry`, `mailbot command`, an edit of the config.
GLANCE = 1.0
# IDLE does not watch the Junk folder, and a dead connection is found only by using it.
REREAD = 60.0
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300.0
_GRACE_FOR_A_LETTER = 10.0


class Service:
    def __init__(self, bot: Bot, config_path: Path, stopping: threading.Event, progress: Progress) -> None:
        self.bot, self.config_path, self.progress = bot, config_path, progress
        self._edited = self._config_stamp()
        self._stopping, self._work, self._letters = stopping, threading.Event(), threading.Event()
        # When the mailbox was last read to its end, and how much of a backlog is still on the server.
        self._read_at, self._reading, self._left = 0.0, False, 0
        self._outbox = (0, 0)

    def run(self) -> None:
        config = self.bot.config
        with ExitStack() as running:
            if config.listen:
                from mailbot.transport.door import Door

                running.enter_context(Door(config.listen, config.address, self._accept, LARGEST_MAIL))
            if imap := config.imap:
                self._start(lambda: self._watch(imap))
            sender = self._start(self._send)
            log.info("Serving %d chronicle%s.", len(config.chronicles), "s" * (len(config.chronicles) != 1))
            self._persist(self._step)
        self._letters.set()
        sender.join(_GRACE_FOR_A_LETTER)
        log.info("Stopped.")

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=self._persist, args=(work,), daemon=True)
        thread.start()
        return thread

    def _persist(self, work: Callable[[], None]) -> None:
        """Do the work again and again. Each failure in a row doubles the pause before the next try."""
        pause = FIRST_PAUSE
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                work()
                pause = FIRST_PAUSE
            except Exception as error:
                if self._stopping.is_set():
                    return
                if time.monotonic() - began > LONGEST_PAUSE:
                    pause = FIRST_PAUSE
                words = str(error) if isinstance(error, ServerTrouble | StoreTrouble) else describe_fault(error)
                log.warning("%s Trying again in %.0f s.", words, pause)
                self._stopping.wait(pause)
                pause = min(pause * 2, LONGEST_PAUSE)

    def _accept(self, raw: bytes) -> None:
        self.bot.receive(raw)
        self._work.set()

    def _watch(self, settings: Imap) -> None:
        try:
            with Mailbox(settings) as mailbox:
                while not self._stopping.is_set():
                    for batch in fetch(self.bot.database, settings, mailbox):
                        self._reading, self._left = True, batch.left
                        if batch.left:
                            self._work.set()
                    self._read_at, self._reading = self.bot.clock(), False
                    self._work.set()
                    mailbox.wait(REREAD)
        finally:
            self._read_at, self._reading = 0.0, False

    def _step(self) -> None:
        self._work.clear()
        self._reload()
        # Taken before the inbox is counted, so that all mail up to the horizon is handled before it is judged.
        horizon, reading = self._horizon(), self._reading
        waiting, wake = self.bot.waiting(), None
        while waiting > 0 and not self._stopping.is_set() and (handled := self.bot.clerk.handle_batch()):
            waiting -= handled
            self.progress(handled, max(waiting, 0) + self._left)
        # Half way through a backlog, receipts wait to be merged and nobody is yet known to be missing.
        if not reading and not self._stopping.is_set():
            wake = self.bot.keep_time(horizon)
            if (outbox := self.bot.outbox_state()) != self._outbox:
                self._outbox = outbox
                self._letters.set()
        now = self.bot.clock()
        self._work.wait(min(wake - now, GLANCE) if wake and wake > now else GLANCE)

    def _horizon(self) -> float:
        """The time up to which all mail has been read. While the mailbox is out of reach, no deadline passes."""
        now = self.bot.clock()
        return now if self.bot.config.imap is None or now - self._read_at < 2 * REREAD else 0.0

    def _send(self) -> None:
        self._letters.clear()
        retry = send_letters(self.bot, self._stopping.is_set)
        if not self._stopping.is_set():
            self._letters.wait(max(retry - self.bot.clock(), GLANCE) if retry else None)

    def _config_stamp(self) -> int | None:
        return self.config_path.stat().st_mtime_ns if self.config_path.exists() else None

    def _reload(self) -> None:
        if (edited := self._config_stamp()) == self._edited:
            return
        old = self.bot.config
        try:
            new = load_config(self.config_path)
            self.bot.configure(new)
            self._letters.set()  # The daily limit may have risen.
        except Mistake as mistake:
            log.error("The changed config is not applied. %s", mistake)
            with self.bot.hall() as hall:
                hall.tell_owner("The config has a mistake", str(mistake), "The bot goes on with the config as it was.")
        else:
            restart = (old.address, old.database, old.imap, old.listen) != (
                new.address,
                new.database,
                new.imap,
                new.listen,
            )
            log.info("The changed config is applied.%s", " Restart for the new servers or database." * restart)
        self._edited = edited
