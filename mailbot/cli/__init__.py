"""The `mailbot` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import click

from mailbot.cli.check import check
from mailbot.cli.command import command
from mailbot.cli.demo import demo
from mailbot.cli.export import export
from mailbot.cli.importing import import_
from mailbot.cli.init import init
from mailbot.cli.inspect import inspect
from mailbot.cli.run import run
from mailbot.cli.shell import Shell
from mailbot.cli.status import status
from mailbot.cli.templates import templates
from mailbot.cli.upkeep import backup, forget, log, restore, retry

_PLAYING = demo, init, run, command
_LOOKING = check, status, log, inspect, export
_UPKEEP = retry, backup, restore, import_, forget, templates


@click.group(cls=Shell, commands=[*_PLAYING, *_LOOKING, *_UPKEEP])
@click.version_option(package_name="chronicle-mailbot")
def main() -> None:
    """Run a diceless tabletop RPG over a mailing list."""
