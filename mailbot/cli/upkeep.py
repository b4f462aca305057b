"""`mailbot log`, `retry` and `backup`: looking after the mail and the database."""

import time
from pathlib import Path

import click

from mailbot.cli.shell import config_option, database_of, reading


@click.command()
@click.option("--parked", is_flag=True, help="Only what was set aside.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the newest N mails.")
@config_option
def log(config_path: Path, parked: bool, last: int | None) -> None:
    """Show what became of each mail, and why."""
    from mailbot.store.rows import LetterState, MailState

    def line(number: str, moment: float | None, state: str, address: str | None, fate: str) -> None:
        when = "-" if moment is None else time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
        words = f"{number:>7}  {when:<16}  {state:<7}  {address or '-'}  {fate}"
        click.echo("".join(filter(str.isprintable, words)))  # An address may hold a terminal's escape codes.

    with reading(config_path) as games:
        for mail in games.records.inbox.log(parked, last):
            line(str(mail.id), mail.arrived, mail.state, mail.author, mail.fate)
        for state in [MailState.PARKED] if parked else [MailState.PARKED, MailState.NEW]:
            for withheld in games.records.unfetched.in_state(state):
                line("imap", None, state, f"UID {withheld.uid} in {withheld.folder}", withheld.fate)
        for letter in games.records.outbox.in_state(LetterState.PARKED):
            line("letter", letter.written, letter.state, f"to {letter.recipient}", letter.fate)
        for letter in [] if parked else games.records.outbox.in_state(LetterState.UNSENT):
            line("letter", letter.written, letter.state, f"to {letter.recipient}", letter.fate)


@click.command()
@config_option
def retry(config_path: Path) -> None:
    """Try parked mail and refused letters again."""
    with database_of(config_path) as (_, database), database.writing() as records:
        mails = records.inbox.unpark() + records.unfetched.unpark()
        letters = records.outbox.unpark() + records.slips.unpark()
    if mails or letters:
        click.echo(f"To be tried again, by the running bot or the next `mailbot run`: {mails} in, {letters} out.")
    else:
        click.echo("Nothing is parked.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@config_option
def backup(config_path: Path, file: Path) -> None:
    """Write a consistent copy of the database. Works while the bot runs."""
    from mailbot.store.upkeep import back_up

    with database_of(config_path, any_format=True) as (_, database):
        back_up(database, file)
    click.echo(f"Backed up to {file}. It holds every secret and key, and only you can read it.")
