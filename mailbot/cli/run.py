"""`mailbot run`: serve, or make one pass."""

import gc
import logging
import signal
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from mailbot.cli.shell import config_option

_LONG_CATCH_UP = 1000


class CatchUpBar:
    """A progress bar that appears only for a long backlog, and only in a terminal."""

    def __init__(self) -> None:
        self._shown = ExitStack()
        self._bar: Any = None

    def __call__(self, handled: int, left: int) -> None:
        if self._bar is None and handled + left >= _LONG_CATCH_UP and sys.stderr.isatty():
            bar = click.progressbar(length=handled + left, label="Catching up", show_pos=True, file=sys.stderr)
            self._bar = self._shown.enter_context(bar)
        if self._bar is None:
            logging.info("Handled %d mail%s.", handled, "s" * (handled != 1))
            return
        self._bar.length = self._bar.pos + handled + left
        self._bar.update(handled)
        if not left:
            self.close()

    def close(self) -> None:
        """Gives the terminal its cursor back."""
        self._shown.close()
        self._bar = None


@click.command()
@click.option("--once", is_flag=True, help="Fetch, handle and send all that is due, then exit.")
@config_option
def run(config_path: Path, once: bool) -> None:
    """Serve the chronicles in the config."""
    # Loading makes many objects and no garbage. Frozen, they are never searched for any.
    gc.disable()
    from mailbot.config import load_config
    from mailbot.service.once import opened, run_once
    from mailbot.service.serving import Service

    config = load_config(config_path)
    gc.freeze()
    # A batch of mail is many objects too, and few cycles. At the usual 700, each would be searched again and again.
    gc.set_threshold(50_000)
    gc.enable()
    _start_logging()
    stopping = _stop_on_signals()
    with opened(config) as bot, closing(CatchUpBar()) as progress:
        if once:
            run_once(bot, progress, stopping.is_set)
        else:
            Service(bot, config_path, stopping, progress).run()


def _start_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # Below this level, libraries log what they send, passwords included.
    for library in ("alembic", "imapclient"):
        logging.getLogger(library).setLevel(logging.WARNING)


def _stop_on_signals() -> threading.Event:
    """The first signal lets the step in hand finish. A second does not wait for that, which loses nothing."""
    stopping = threading.Event()

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # The thread that a signal interrupts may be holding the event's own lock.
        threading.Thread(target=stopping.set).start()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    return stopping
