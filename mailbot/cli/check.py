"""`mailbot check`: try the config and everything that it names. No mail is read or sent."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.mistakes import Mistake
from engine.names import listed
from mailbot.cli.shell import config_option
from mailbot.store.trouble import Damaged, StoreTrouble
from mailbot.transport.trouble import ServerTrouble

if TYPE_CHECKING:
    from mailbot.config import Config
    from mailbot.games import Game


def _imap(config: Config) -> str | None:
    from mailbot.transport.imap import Mailbox

    if not config.imap:
        return None
    with Mailbox(config.imap) as mailbox:
        folders = [f"{folder} ({_counted(mailbox.count(folder), 'mail')})" for folder in mailbox.folders()]
    return f"Logged in at {config.imap.host} as {config.imap.user}. The bot reads {' and '.join(folders)}."


def _smtp(config: Config) -> str:
    from mailbot.transport.smtp import Courier

    with Courier(config.smtp, config.address) as courier:
        courier.try_sender()
    login = f"Logged in at {config.smtp.host} as {config.smtp.user}" if config.smtp.user else "No login is set"
    return f"{login}. The server accepts {config.address} as a sender."


def _listen(config: Config) -> str | None:
    from mailbot.transport.door import Door

    def turn_away(_: bytes) -> None:
        raise ServerTrouble("This is only a check.")  # The sender keeps the mail, and tries again.

    if not (listen := config.listen):
        return None
    with Door(listen, config.address, turn_away, largest=sys.maxsize):
        return f"{listen.host}:{listen.port} is free for {listen.protocol.upper()}."


def _lists(config: Config) -> str | None:
    from mailbot.config.values import lacks_plus_addresses

    own = {chronicle.list: chronicle.title for chronicle in config.chronicles if chronicle.relay}
    if dead := [address for address in own if lacks_plus_addresses(address)]:
        raise Mistake(no_plus_addresses(dead[0]))
    if not own:
        return None
    lists = listed(f"{title} at {address}" for address, title in own.items())
    return f"The bot is the list of {lists}. Only a real mail can show that your provider delivers there."


def no_plus_addresses(address: str) -> str:
    return (
        f"{address.partition('@')[2]} has no plus addresses, so mail to {address} would not arrive. "
        'Give the mailbox an alias, and add list = "THE ALIAS" and relay = true under [[chronicle]].'
    )


def _database(config: Config) -> str:
    from mailbot.games import Directory, Games
    from mailbot.service.configuring import apply_config
    from mailbot.store import schema, upkeep
    from mailbot.store.database import Database

    with Database(config.database) as database:
        if database.path and not os.access(database.path if database.path.exists() else database.path.parent, os.W_OK):
            raise Mistake(f"{database.path} cannot be written. Make its folder, and give it to the bot's user.")
        revision = upkeep.revision_of(database)
        if revision == schema.REVISION:
            upkeep.read_everything(database)
            with database.reading() as records:
                for game in Games(Directory(config, records), records, 0):
                    _audit(game)
            # A rehearsal, which raises whatever the bot would refuse or ask about.
            with database.writing() as records, records.trial() as undo:
                apply_config(config, records, time.time())
                undo()
            return f"{database.name} is up to date, and every sheet agrees with its ledger."
    return f"{database.name} will be {'backed up and upgraded' if revision else 'made'} at the next run."


def _audit(game: Game) -> None:
    characters = game.chronicle.cast.characters
    if wrong := game.chronicle.ledger.unexplained(characters):
        names = listed(each.name for each in characters.values() if each.id in wrong)
        raise Mistake(
            f"In {game.settings.title}, the ledger does not add up to the sheet of {names}. Restore a backup."
        )


def _templates(config: Config) -> str | None:
    from mailbot.letters.specimens import check_templates

    folders = {chronicle.templates for chronicle in config.chronicles if chronicle.templates}
    files = sum(check_templates(folder) for folder in sorted(folders))
    return f"{_counted(files, 'file')} of your own, and every letter can be made." if folders else None


# A probe says what it found, or None if the config has no such part. It fails by raising, with the cure.
PROBES: list[tuple[str, Callable[[Config], str | None]]] = [
    ("database", _database),
    ("list", _lists),
    ("templates", _templates),
    ("imap", _imap),
    ("smtp", _smtp),
    ("listen", _listen),
]


@click.command()
@config_option
def check(config_path: Path) -> None:
    """Test the config and each login, and say how to fix what fails."""
    from mailbot.config import load_config

    config = load_config(config_path)
    chronicles = _counted(len(config.chronicles), "chronicle")
    characters = _counted(sum(len(chronicle.characters) for chronicle in config.chronicles), "character")
    _report("config", f"{config_path} has {chronicles} and {characters}.")
    failed = []
    for name, probe in PROBES:
        try:
            if finding := probe(config):
                _report(name, finding)
        except (Mistake, ServerTrouble, StoreTrouble, Damaged) as failure:
            _report(name, str(failure), passed=False)
            failed.append(name)
    if failed:
        raise Mistake(f"Mend {' and '.join(failed)}, then check again.")


def _report(name: str, words: str, passed: bool = True) -> None:
    mark = click.style("ok    ", fg="green") if passed else click.style("FAILED", fg="red")
    click.echo(f"{mark} {name:<9} {words}")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
