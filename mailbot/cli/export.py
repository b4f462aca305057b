"""`mailbot export`: the story as a book, or the data as JSON."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.mistakes import Mistake
from mailbot.cli.shell import config_option, reading

if TYPE_CHECKING:
    from mailbot.games import Game
    from mailbot.letters.book import Book

_FORMS = {"html": "html", "htm": "html", "markdown": "md", "md": "md", "epub": "epub", "json": "json"}


@click.command()
@click.argument("chronicle")
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "markdown", "md", "epub", "json"]),
    help="By default the ending of the output file, else html. json is all data, secrets too.",
)
@click.option("--reader", "--as", metavar="ADDRESS", help="Add what this person may see. By default it is public.")
@click.option("--output", "-o", type=click.Path(path_type=Path), default="-", metavar="FILE", help="Where to write.")
@config_option
def export(config_path: Path, chronicle: str, form: str | None, reader: str | None, output: Path) -> None:
    """Write a chronicle's story so far."""
    from mailbot.cli.overview import data
    from mailbot.letters.book import gather, typeset
    from mailbot.store.database import keep_private

    form = _FORMS.get(form or output.suffix[1:].lower(), "html")
    if form == "json" and reader:
        raise Mistake(
            "The JSON export is all data, and cannot be narrowed to one reader. Choose html, markdown or epub."
        )
    if form == "epub" and str(output) == "-" and sys.stdout.isatty():
        raise Mistake("An EPUB is not text. Say where to write it, as in: -o book.epub")
    _check_replaceable(output)
    with reading(config_path) as games:
        game = games.named(chronicle)
        title, person = game.settings.title, game.chronicle.cast.person_at(reader.lower()) if reader else None
        if reader and not person:
            raise Mistake(f"{reader} is not at the table of {title}.")
        if (person or form == "json") and str(output) != "-" and not output.is_char_device():
            keep_private(output)
        if form == "json":
            _write(output, data(game))
        elif form == "epub":
            bound = _epub(game, gather(game.chronicle, title, person))
            with click.open_file(output, "wb") as file:
                file.write(bound)
        else:
            book = gather(game.chronicle, title, person)
            _write(output, typeset(book, form, game.settings.templates, game.records.pictures.load))


def _check_replaceable(output: Path) -> None:
    """An older export may be replaced. The database, a backup or the config must not be."""
    if str(output) != "-" and output.is_file():
        with output.open("rb") as file:
            is_database = file.read(6).startswith((b"SQLite", b"PGDMP", b"\x1f\x8b"))
        if is_database or output.suffix.lower().startswith((".db", ".sqlite", ".toml", ".backup")):
            raise Mistake(f"{output} exists, and is no export. It is left as it is: name another file.")


def _write(output: Path, pieces: Iterable[str]) -> None:
    with click.open_file(output, "w", encoding="utf-8") as file:
        file.writelines(pieces)
        file.flush()  # Standard output is not closed here, and may be a wrapper of click's own.


def _epub(game: "Game", book: "Book") -> bytes:
    """A chronicle's own templates may be good HTML, and yet no XML."""
    from mailbot.letters.epub import epub
    from mailbot.letters.rendering import MalformedXml

    try:
        return epub(book, game.settings.templates, game.records.pictures.load, game.now)
    except MalformedXml as fault:
        click.echo(f"{fault} The built-in templates are used instead.", err=True)
        return epub(book, None, game.records.pictures.load, game.now)
