"""What every subcommand shares: the --config option, the way to the database, and errors as one plain message."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.mistakes import Mistake
from mailbot.store.trouble import Damaged, StoreTrouble
from mailbot.transport.trouble import ServerTrouble

if TYPE_CHECKING:
    from mailbot.config import Config
    from mailbot.games import Games
    from mailbot.store.database import Database

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    default="config.toml",
    show_default=True,
    metavar="FILE",
    help="The bot's settings.",
)


class Shell(click.Group):
    """Shows what the user can mend without a traceback, and exits with status 1."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                if sys.stdout:  # Left until the exit, a closed pipe would be past catching.
                    sys.stdout.flush()
        except (Mistake, ServerTrouble, StoreTrouble, Damaged) as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror}.") from None


@contextmanager
def database_of(config_path: Path, any_format: bool = False) -> Iterator[tuple[Config, Database]]:
    """The database of a bot that has run before, and may be running now."""
    from mailbot.config import load_config
    from mailbot.store import upkeep
    from mailbot.store.database import Database

    config = load_config(config_path)
    with Database(config.database) as database:
        if not (any_format and upkeep.revision_of(database)):
            upkeep.require_current(database)
        yield config, database


@contextmanager
def reading(config_path: Path) -> Iterator[Games]:
    from mailbot.games import Directory, Games

    with database_of(config_path) as (config, database), database.reading() as records:
        yield Games(Directory(config, records), records, time.time())
