"""`mailbot log`, `retry`, `backup`, `restore` and `forget`: looking after the mail and the database."""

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


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@config_option
def restore(config_path: Path, file: Path) -> None:
    """Put a backup into the configured database, of either kind. What was there is kept as a copy."""
    from mailbot.config import load_config
    from mailbot.store import restoring
    from mailbot.store.database import Database

    config = load_config(config_path)
    with Database(config.database) as database:
        kept = restoring.restore(database, file, config.folder)
    click.echo(f"Restored {file} into {database.name}.")
    if kept:
        click.echo(f"What was there before is kept in {kept}.")
    click.echo("Start the bot. It will read again the IMAP mail that came after the backup.")


@click.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@config_option
def forget(config_path: Path, address: str, yes: bool) -> None:
    """Erase a person's addresses, mail and secrets. The published story stays."""
    from mailbot.config import values
    from mailbot.service import forgetting
    from mailbot.store.upkeep import own_copies

    def agreed(report: forgetting.Report) -> None:
        lines = [f"To be forgotten: {', '.join(report.addresses)}"]
        lines += [f"{number:>7}  {what}" for what, number in report.counts.items() if number]
        lines += [f"To stay as an NPC: {name}" for name in report.characters]
        for line in lines:
            click.echo("".join(filter(str.isprintable, line)))
        click.echo("The published story and the ledger's numbers stay.")
        if not yes:
            click.confirm("This cannot be undone. Erase all this?", abort=True)

    with database_of(config_path) as (config, database):
        forgetting.forget(config, database, values.address(address), agreed)
    click.echo("Forgotten. The mailbox and backups are untouched, and so are logs and the list's archive.")
    for copy in own_copies(database, config.folder):
        click.echo(f"The bot made this backup earlier: {copy}")
    if not database.path:
        click.echo("PostgreSQL's write-ahead log keeps old rows until the server reuses it.")
