"""`mailbot inspect`: how the bot would read saved mail."""

import json
from pathlib import Path

import click

_FIELDS = ("subject", "author", "automatic", "reply", "chronicle", "character", "stamp", "text")

Reading = dict[str, str | bool | list[str] | None]


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per file, each on one line.")
@click.option("--config", metavar="FILE", expose_value=False, help="Ignored: this command needs no settings.")
def inspect(files: tuple[Path, ...], as_json: bool) -> None:
    """Show how each .eml file would be read."""
    for path in files:
        reading = _read(path)
        click.echo(json.dumps(reading) if as_json else _describe(path, reading))


def _read(path: Path) -> Reading:
    from engine.gametime import read_stamp, write_stamp
    from engine.mistakes import Mistake
    from mailbot.reading import LARGEST_MAIL, Refused, read_mail
    from mailbot.reading.notation import as_typed

    try:
        with path.open("rb") as file:
            mail = read_mail(file.read(LARGEST_MAIL + 1))
    except OSError as error:
        raise click.FileError(str(path), error.strerror) from None
    except Refused as refusal:
        return {**dict.fromkeys(_FIELDS), "refused": refusal.reason}
    subject, stamp, mistake = mail.subject, None, None
    try:
        # With no chronicle to give the century, today's will do.
        stamp = subject.stamp and write_stamp(read_stamp(subject.stamp, None))
    except Mistake as error:
        mistake = str(error)
    return {
        "subject": subject.line or None,
        "author": mail.author,
        "doubt": mail.doubt,
        "automatic": mail.automatic,
        "reply": subject.reply,
        "chronicle": subject.chronicle,
        "character": subject.character,
        "stamp": stamp,
        "mistake": mistake,
        "reaction": mail.reaction,
        "recall": mail.recall,
        "unreadable": mail.unreadable or None,
        "undecodable": mail.undecodable,
        "attachments": [f"{each.name} ({each.content_type}, {len(each.data):,} bytes)" for each in mail.attachments],
        "text": as_typed(mail.text) or None,
        "left_out": as_typed(mail.left_out) or None,
    }


def _describe(path: Path, reading: Reading) -> str:
    lines = [click.format_filename(path)]
    for name, value in reading.items():
        if isinstance(value, list):
            value = "\n".join(value) or None
        if value is not None:
            shown = ("yes" if value else "no") if isinstance(value, bool) else value
            # A stranger's mail must not send escape codes to the owner's terminal.
            shown = "".join(c if c.isprintable() or c.isspace() else "\ufffd" for c in shown)
            lines.append(f"  {name + ':':<13}" + shown.replace("\n", "\n" + " " * 15))
    return "\n".join(lines) + "\n"
