"""The `mailbot` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import click


@click.group()
def main() -> None:
    """Run a diceless tabletop RPG over a mailing list."""
