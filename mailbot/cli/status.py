"""`mailbot status`: the owner's view."""

import json
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from engine.names import listed
from mailbot.cli.shell import config_option, database_of


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Everything, for programs. It holds the secret actions too.")
@click.option("--health", "only_health", is_flag=True, help="Only the bot. Exit with 1 unless it is running and well.")
@config_option
def status(config_path: Path, as_json: bool, only_health: bool) -> None:
    """Show how the bot and each chronicle stand. Works while the bot runs."""
    from mailbot.cli.overview import health, overview
    from mailbot.games import Directory, Games

    with database_of(config_path) as (config, database):
        state = {"bot": health(config, database, time.time())}
        if not only_health:
            with database.reading() as records:
                state |= overview(Games(Directory(config, records), records, time.time()), with_actions=as_json)
    if as_json:
        click.echo(json.dumps(state))
    else:
        if not only_health:
            _show_games(state)
        _show_bot(state["bot"])
    if only_health and not state["bot"]["healthy"]:
        sys.exit(1)


def _show_bot(bot: dict[str, Any]) -> None:
    def local(moment: str) -> str:
        return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S %Z}"

    trouble = f", but fails at {listed(bot['failing'])}" if bot["failing"] else ""
    click.echo(f"The bot is running{trouble}." if bot["running"] else "The bot is not running.")
    click.echo(f"  Last fetched: {local(bot['last_fetch']) if bot['last_fetch'] else 'never'}.")
    error = f"{local(bot['last_error_at'])}. {bot['last_error']}" if bot["last_error"] else "none."
    click.echo(f"  Last error: {''.join(filter(str.isprintable, error))}")  # It may quote a server.


def _show_games(state: dict[str, Any]) -> None:
    # Owners often play, so the plain form shows no more of a game than its list does.
    for title, chronicle in state["chronicles"].items():
        click.echo(f"{click.style(title, bold=True)}  {chronicle['clock']}  {chronicle['scene']}".rstrip())
        if chronicle["awaited"]:  # A draft all the same may come of a secret action.
            click.echo(f"  Waiting for {', '.join(chronicle['awaited'])}.")
        elif chronicle["drafts"]:
            click.echo("  A draft awaits approval.")
        else:
            click.echo("  Nobody is awaited.")
        if chronicle["paused"] or chronicle["deadline"]:
            click.echo("  Paused." if chronicle["paused"] else f"  Deadline: {chronicle['deadline']}.")
        for scene in chronicle["scenes"][1:]:
            awaited = ", ".join(scene["awaited"]) or "no player"
            click.echo(f"  Meanwhile, {scene['title']} at {scene['clock']} waits for {awaited}.")
        for way, words in (("list", "Posts"), ("direct", "Private mail")):
            proven = [address for address, ways in chronicle["routes"].items() if ways[way]]
            click.echo(f"  {words} proven by signature: {', '.join(proven) or 'from nobody'}.")
    click.echo("Mail: " + ", ".join(f"{count} {state}" for state, count in state["mail"].items()) + ".")
