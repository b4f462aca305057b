"""`mailbot templates`: copies of the built-in templates, to edit."""

import json
from importlib.resources import files
from pathlib import Path

import click

from engine.names import counted


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--config", metavar="FILE", expose_value=False, help="Ignored: this command needs no settings.")
def templates(folder: Path) -> None:
    """Copy the templates of the letters and the book into FOLDER. Nothing is overwritten."""
    from mailbot.letters.specimens import template_names

    names, kept = template_names(), 0
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("xb") as copy:
                copy.write(files("mailbot.templates").joinpath(name).read_bytes())
        except FileExistsError:
            kept += 1
    left = f", and left {kept} that it had already" if kept else ""
    click.echo(f"Copied {counted(len(names) - kept, 'template')} to {folder}{left}.")
    click.echo("Delete those that you do not edit, so that they follow each upgrade. Under [[chronicle]], write:")
    click.echo(f"  templates = {json.dumps(str(folder.absolute()), ensure_ascii=False)}")
