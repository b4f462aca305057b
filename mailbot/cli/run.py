"""`mailbot run`: serve, or make one pass."""

import gc
import logging
import signal
import sys
import threading
from contextlib import ExitStack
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
    gc.enable()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # Below this level, libraries log what they send, passwords included.
    for library in ("alembic", "imapclient"):
        logging.getLogger(library).setLevel(logging.WARNING)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with opened(config) as bot:
        if once:
            run_once(bot, CatchUpBar(), stopping.is_set)
        else:
            Service(bot, config_path, stopping, CatchUpBar()).run()
