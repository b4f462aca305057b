"""The `mailbot` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import click

from mailbot.cli.inspect import inspect

from mailbot.cli.check import check
from mailbot.cli.init import init
from mailbot.cli.shell import Shell


@click.group(cls=Shell)
def main() -> None:
    """Run a diceless tabletop RPG over a mailing list."""


main.add_command(init)
main.add_command(check)


main.add_command(inspect)
