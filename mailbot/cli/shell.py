"""What every subcommand shares: the --config option, and errors as one plain message."""

from pathlib import Path

import click

from engine.mistakes import Mistake
from mailbot.transport.trouble import ServerTrouble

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
            return super().invoke(ctx)
        except (Mistake, ServerTrouble) as error:
            raise click.ClickException(str(error)) from None
