"""Playing a tale: each beat is one mail from the table, and then whatever the running bot sends back."""

import email
import email.policy
import os
import tempfile
import textwrap
import threading
import time
import tomllib
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from importlib.resources import files
from pathlib import Path

import click

from engine import Mistake
from mailbot.config import load_config
from mailbot.demo.servers import ImapServer, PostOffice
from mailbot.letters.book import book
from mailbot.service.bot import Bot
from mailbot.service.once import opened
from mailbot.service.serving import Service

BOT = "bot@example.org"
_SERVERS = """\
address = "{bot}"
owner = "owner@example.org"
imap = {{ host = "127.0.0.1", port = {imap}, security = "none", user = "{bot}", password_env = "MAILBOT_DEMO" }}
smtp = {{ host = "127.0.0.1", port = {smtp}, security = "none" }}
"""
_PATIENCE = 30


def play(rules: str, output: Path) -> None:
    tale = tomllib.loads(files("mailbot.demo").joinpath(f"{rules}.toml").read_text("utf-8"))
    address = tomllib.loads(tale["config"])["chronicle"][0]["list"]
    output = output / rules
    output.mkdir(parents=True, exist_ok=True)
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, ImapServer(BOT) as imap, PostOffice(imap, [address]) as office:
        os.environ["MAILBOT_DEMO"] = imap.password
        path = Path(folder, "config.toml")
        path.write_text(_SERVERS.format(bot=BOT, imap=imap.port, smtp=office.port) + tale["config"], "utf-8")
        with opened(load_config(path)) as bot:
            stopping = threading.Event()
            service = threading.Thread(target=Service(bot, path, stopping, lambda handled, left: None).run)
            service.start()
            try:
                stage = Stage(bot, office, address, output)
                stage.show_letters()
                for beat in tale["beat"]:
                    stage.send(beat)
                    stage.show_letters()
            finally:
                stopping.set()
                service.join()
            with bot.games() as games:
                (game,) = games
                pieces = book(game.chronicle, game.settings.title, "html", None, None, game.records.pictures.load)
                (output / "book.html").write_text("".join(pieces), "utf-8")
    click.secho(f"\nThe letters are in {output}, as .html to look at and .eml for a mail app.", bold=True)
    click.secho(f"The book of the chronicle: {(output / 'book.html').absolute().as_uri()}", bold=True)


class Stage:
    def __init__(self, bot: Bot, office: PostOffice, list_address: str, output: Path) -> None:
        self.bot, self.office, self.list, self.output = bot, office, list_address, output
        self.shown: list[EmailMessage] = []
        self._seen = 0

    def send(self, beat: dict[str, str]) -> None:
        """A beat is a post with a `subject`, or a `reply` to its writer's newest letter of that kind."""
        mail = EmailMessage(email.policy.SMTP.clone(max_line_length=998))
        to, subject, body = BOT if beat.get("secret") else self.list, beat.get("subject"), beat["text"].strip()
        if kind := beat.get("reply"):
            letter = [each for each in self.shown if (each["To"], each["X-Mailbot-Letter"]) == (beat["by"], kind)][-1]
            to, subject, mail["In-Reply-To"] = BOT, f"Re: {letter['Subject']}", letter["Message-ID"]
            body += f"\n\nOn {letter['Date']}, {BOT} wrote:\n{textwrap.indent(_part(letter, 'plain'), '> ')}"
        mail["From"], mail["To"], mail["Subject"], mail["Date"] = beat["by"], to, subject, formatdate()
        mail["Message-ID"] = make_msgid(domain="example.org")
        mail.set_content(body)
        click.secho(f"\n\n━━ {beat['why']}", fg="yellow", bold=True)
        _show(f"{beat['by']} writes to {to}", str(subject), beat["text"].strip(), "cyan")
        self.office.deliver(to, bytes(mail))

    def show_letters(self) -> None:
        self._wait_for_the_bot()
        for recipient, raw in self.office.delivered[self._seen :]:
            letter = email.message_from_bytes(raw, EmailMessage, policy=email.policy.default)
            if kind := letter["X-Mailbot-Letter"]:
                self.shown.append(letter)
                name = f"{len(self.shown):02}-{kind}-{recipient.partition('@')[0]}"
                (self.output / f"{name}.eml").write_bytes(raw)
                (self.output / f"{name}.html").write_text(_part(letter, "html"), "utf-8")
                _show(f"{kind} for {recipient}", letter["Subject"], _part(letter, "plain"), "green")
        self._seen = len(self.office.delivered)

    def _wait_for_the_bot(self) -> None:
        give_up = time.monotonic() + _PATIENCE
        while time.monotonic() < give_up:
            with self.bot.games() as games:
                mail, due = games.records.tally(), games.records.chronicles.due(games.now)
            received = len(self.office.letters[BOT]) + len(self.office.letters[self.list])
            if mail["handled"] + mail["parked"] == received and not mail["unsent"] and not due:
                return
            time.sleep(0.01)
        raise Mistake(f"The bot did not answer within {_PATIENCE} seconds.")


def _part(letter: EmailMessage, subtype: str) -> str:
    body = letter.get_body((subtype,))
    return str(body.get_content()).replace("\r\n", "\n") if body else ""


def _show(heading: str, subject: str, text: str, colour: str) -> None:
    click.secho(f"\n┌─ {heading}\n│ Subject: {subject}\n│", fg=colour)
    for line in text.strip().splitlines():
        indent = " " * (len(line) - len(line.lstrip()))
        for piece in textwrap.wrap(line, 100, subsequent_indent=indent) or [""]:
            click.echo(f"{click.style('│', fg=colour)} {piece}")
    click.secho("└─", fg=colour)
