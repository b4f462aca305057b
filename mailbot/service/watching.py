"""Fetching mail as it comes, and telling other threads how far that has got."""

import logging
import math
import time
from collections.abc import Callable, Iterator

from mailbot.config import Imap
from mailbot.service.bot import Bot
from mailbot.service.fetching import Fetcher, JunkTrouble
from mailbot.transport.imap import Mailbox

log = logging.getLogger(__name__)

# IDLE does not watch the Junk folder, and a dead connection is found only by using it.
REREAD = 60.0
# How long other work waits for the server's next batch.
PATIENCE = 5.0
# How long Junk is left alone after trouble, which may have cost the inbox a whole timeout.
JUNK_REST = 600.0


class Watcher:
    def __init__(self, bot: Bot, stopping: Callable[[], bool], announce: Callable[[], None]) -> None:
        self._bot, self._stopping, self._announce = bot, stopping, announce
        # How much new mail is still on the server.
        self.left = 0
        self._in_backlog, self._inbox_read = False, -math.inf
        # These two are monotonic times.
        self._last_heard, self._junk_rests_until = time.monotonic(), -math.inf

    def watch(self, settings: Imap) -> None:
        """For the life of one connection."""
        try:
            with Mailbox(settings) as mailbox:
                fetcher = Fetcher(self._bot, settings, mailbox)
                while not self._stopping():
                    self._catch_up(fetcher)
                    mailbox.wait(REREAD)
        except JunkTrouble as trouble:
            log.warning("%s", trouble)
            self._junk_rests_until = time.monotonic() + JUNK_REST
        finally:
            self._inbox_read, self._in_backlog, self.left = -math.inf, False, 0

    def horizon(self) -> float:
        """The time up to which the inbox has been read. While it is out of reach, no deadline passes."""
        read, now = self._inbox_read, self._bot.clock()
        # A reading that lies in the future was timed by a clock that has since come back.
        return now if self._bot.config.imap is None or 0 <= now - read < 2 * REREAD else 0.0

    @property
    def silent(self) -> bool:
        return time.monotonic() - self._last_heard > PATIENCE

    @property
    def reading(self) -> bool:
        """Whether it is part of the way through new mail, and getting on."""
        return self._in_backlog and not self.silent

    def _catch_up(self, fetcher: Fetcher) -> None:
        self._follow(fetcher.inbox())
        if self._stopping():
            return
        self._inbox_read = self._bot.clock()
        self._rest()
        if time.monotonic() >= self._junk_rests_until:
            self._follow(fetcher.junk())
            self._rest()

    def _follow(self, batches: Iterator[int]) -> None:
        for left in batches:
            self._last_heard, self._in_backlog, self.left = time.monotonic(), True, left
            if self._stopping():
                return
            if left:
                self._announce()

    def _rest(self) -> None:
        self._last_heard, self._in_backlog = time.monotonic(), False
        self._announce()
