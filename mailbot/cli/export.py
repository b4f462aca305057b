"""`mailbot export`: the story as a book, or the data as JSON."""

from pathlib import Path

import click

from engine.mistakes import Mistake
from mailbot.cli.shell import config_option, reading

_FORMS = {"html": "html", "htm": "html", "markdown": "md", "md": "md", "json": "json"}


@click.command()
@click.argument("chronicle")
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "markdown", "md", "json"]),
    help="By default the ending of the output file, else html. json is all data, secrets too.",
)
@click.option("--reader", "--as", metavar="ADDRESS", help="Add what this person may see. By default it is public.")
@click.option("--output", "-o", type=click.Path(path_type=Path), default="-", metavar="FILE", help="Where to write.")
@config_option
def export(config_path: Path, chronicle: str, form: str | None, reader: str | None, output: Path) -> None:
    """Write a chronicle's story so far."""
    from mailbot.cli.overview import data
    from mailbot.letters.book import book
    from mailbot.store.database import keep_private

    form = _FORMS.get(form or output.suffix[1:].lower(), "html")
    if form == "json" and reader:
        raise Mistake("The JSON export is all data, and cannot be narrowed to one reader. Choose html or markdown.")
    with reading(config_path) as games:
        game = games.named(chronicle)
        title, person = game.settings.title, game.chronicle.cast.person_at(reader.lower()) if reader else None
        if reader and not person:
            raise Mistake(f"{reader} is not at the table of {title}.")
        pieces = (
            data(game)
            if form == "json"
            else book(game.chronicle, title, form, person, game.settings.templates, game.records.pictures.load)
        )
        if (person or form == "json") and str(output) != "-" and not output.is_char_device():
            keep_private(output)
        with click.open_file(output, "w", encoding="utf-8") as file:
            file.writelines(pieces)
