"""`mailbot demo`: a sample chronicle, played by the real bot on loopback."""

from pathlib import Path

import click

from mailbot.cli.shell import config_option


@click.command()
@click.option("--rules", type=click.Choice(["rpbpr", "five-elements"]), default="rpbpr", show_default=True)
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default="mailbot-demo",
    show_default=True,
    metavar="FOLDER",
    help="Where to leave the letters and the book.",
)
@config_option
def demo(config_path: Path, rules: str, output: Path) -> None:
    """Play a sample chronicle, with no set-up, and show each letter."""
    from mailbot.demo.play import play

    play(rules, output)
