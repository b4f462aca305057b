"""Keeping a piece of work going through failures, without ever spinning."""

import logging
import threading
import time
from collections.abc import Callable

from mailbot.service.health import in_words
from mailbot.transport.trouble import LoginRefused

log = logging.getLogger(__name__)

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300.0
FIRST_LOGIN_PAUSE, LONGEST_LOGIN_PAUSE = 300.0, 3600.0
# Work that lasted longer than any timeout was going well, so its failure is the first in a row.
_STEADY = 90.0


def persist(work: Callable[[], None], stopping: threading.Event) -> None:
    """Do the work again and again. Each failure in a row doubles the pause before the next try."""
    pause = 0.0
    while not stopping.is_set():
        began = time.monotonic()
        try:
            work()
            pause = 0.0
        except Exception as error:
            if stopping.is_set():
                return
            pause = _next_pause(0.0 if time.monotonic() - began > _STEADY else pause, error)
            log.warning("%s Trying again in %.0f s.", in_words(error), pause)
            stopping.wait(pause)


def _next_pause(last: float, error: Exception) -> float:
    if isinstance(error, LoginRefused):
        return min(max(2 * last, FIRST_LOGIN_PAUSE), LONGEST_LOGIN_PAUSE)
    return min(max(2 * last, FIRST_PAUSE), LONGEST_PAUSE)


def persist_aside(work: Callable[[], None], stopping: threading.Event) -> threading.Thread:
    """In a thread that does not outlive the process, since a wait on the network cannot be cut short."""
    thread = threading.Thread(target=persist, args=(work, stopping), daemon=True)
    thread.start()
    return thread
