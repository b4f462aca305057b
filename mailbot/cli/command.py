"""`mailbot command`: mail commands from the shell."""

import sys
import time
from pathlib import Path

import click

from mailbot.cli.shell import config_option, database_of


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--as", "address", required=True, metavar="ADDRESS", help="Whose commands these are.")
@click.option("--chronicle", metavar="TITLE", help="Needed if that person is in several.")
@click.argument("text", nargs=-1, required=True)
@config_option
def command(config_path: Path, address: str, chronicle: str | None, text: tuple[str, ...]) -> None:
    """Run mail commands as someone, and print the answer. TEXT may be - for standard input.

    They count as a reply to the newest draft. Any other letters leave with the running bot, or the next `mailbot run`.
    """
    from mailbot.games import Directory, Games
    from mailbot.intake.shell import take_commands

    script = sys.stdin.read() if text == ("-",) else " ".join(text)
    with database_of(config_path) as (config, database), database.writing() as records:
        answer, wrong = take_commands(
            Games(Directory(config, records), records, time.time()), address, chronicle, script
        )
    click.echo(answer)
    sys.exit(wrong)
