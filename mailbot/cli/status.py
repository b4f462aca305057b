"""`mailbot status`: the owner's view."""

import json
from pathlib import Path

import click

from mailbot.cli.shell import config_option, reading


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Everything, for programs. It holds the secret actions too.")
@config_option
def status(config_path: Path, as_json: bool) -> None:
    """Show how each chronicle stands. Works while the bot runs."""
    from mailbot.cli.overview import overview

    with reading(config_path) as games:
        state = overview(games, with_actions=as_json)
    if as_json:
        click.echo(json.dumps(state))
        return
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
