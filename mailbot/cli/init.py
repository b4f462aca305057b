"""`mailbot init`: write a first config."""

import json
import shlex
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from engine.mistakes import Mistake
from mailbot.cli.check import no_plus_addresses
from mailbot.cli.shell import config_option

if TYPE_CHECKING:
    from mailbot.config import Config

PASSWORD_ENV = "MAILBOT_PASSWORD"


class Endpoint(NamedTuple):
    host: str
    port: int
    security: str = "tls"


class Provider(NamedTuple):
    domains: tuple[str, ...]
    imap: Endpoint
    smtp: Endpoint
    password: str  # how to get one


PROVIDERS = {
    "gmail": Provider(
        ("gmail.com", "googlemail.com"),
        Endpoint("imap.gmail.com", 993),
        Endpoint("smtp.gmail.com", 465),
        "Turn on 2-Step Verification for the bot's Google account, and make an app password.",
    ),
    "fastmail": Provider(
        ("fastmail.com", "fastmail.fm"),
        Endpoint("imap.fastmail.com", 993),
        Endpoint("smtp.fastmail.com", 465),
        "In Fastmail's settings, make an app password that allows IMAP and SMTP.",
    ),
    "icloud": Provider(
        ("icloud.com", "me.com", "mac.com"),
        Endpoint("imap.mail.me.com", 993),
        Endpoint("smtp.mail.me.com", 587, "starttls"),
        "In the bot's Apple account, make an app-specific password. IMAP's user may have to stop before the @.",
    ),
}
PROVIDER_NAMES = click.Choice([*PROVIDERS, "own"], case_sensitive=False)


@click.command()
@config_option
@click.option("--address", help="The bot's own mail address.")
@click.option("--provider", type=PROVIDER_NAMES, help="Who hosts its mailbox; own is any other server.")
@click.option("--imap-host", metavar="HOST[:PORT]", help="The server to read from, if it is not the provider's.")
@click.option("--smtp-host", metavar="HOST[:PORT]", help="The server to send through, if it is not the provider's.")
@click.option("--user", help="The login, if it is not the address.")
@click.option("--owner", help="Your address, for notices, if it is not the storyteller's.")
@click.option("--title", help="The chronicle's title.")
@click.option("--list", "list_address", help="An outside mailing list. Without one, the bot is the list.")
@click.option("--relay", is_flag=True, help="--list is an alias of the bot's mailbox, and the bot is the list.")
@click.option("--storyteller", help="The storyteller's address.")
@click.option("--rules", help="rpbpr or five-elements.")
@click.option("--start", help="When the story starts, such as 01/27/2008-19:00. By default, today.")
def init(config_path: Path, relay: bool, **given: str | None) -> None:
    """Write a config. On a terminal, it asks for the mailbox, the title, the rules and the storyteller."""
    from mailbot.config.values import lacks_plus_addresses

    if config_path.exists():
        raise Mistake(f"{config_path} exists already, and is left as it is. Edit it, or name a new file with --config.")
    interview = Interview(given)
    answers, password_advice = _answers(interview)
    config = _write(config_path, answers | {"relay": relay})
    (chronicle,) = config.chronicles

    option = "" if config_path == Path("config.toml") else f" --config {shlex.quote(str(config_path))}"
    steps = [
        f"Replace the stand-ins for {', '.join(interview.stand_ins)} in it." if interview.stand_ins else "",
        no_plus_addresses(chronicle.list) if chronicle.relay and lacks_plus_addresses(chronicle.list) else "",
        "" if chronicle.relay else f"Subscribe {config.address} and the players to {chronicle.list}.",
        password_advice,
        f"export {PASSWORD_ENV}='the password'",
        f"mailbot check{option}",
        f"mailbot run{option}",
        f"{chronicle.storytellers[0]} gets a welcome. Reply to it with: invite ADDRESS, ADDRESS, ...",
    ]
    as_list = f" The bot is the list, at {chronicle.list}." if chronicle.relay else ""
    click.echo(f"Wrote {config_path}.{as_list} Next:")
    for number, step in enumerate(filter(None, steps), start=1):
        click.echo(f"  {number}. {step}")


class Interview:
    """Takes each answer from its option, else from the person at the terminal, else from a default."""

    def __init__(self, given: dict[str, str | None]) -> None:
        self.given = given
        self.stand_ins: list[str] = []

    def option(self, name: str, read: Callable[[str], object]) -> str | None:
        if (typed := self.given[name]) is None:
            return None
        try:
            read(typed)
        except Mistake as mistake:
            raise Mistake(f"--{name.removesuffix('_address').replace('_', '-')}: {mistake}") from None
        return typed.strip()

    def ask(self, name: str, question: str, read: Callable[[str], object], default: str, guess: bool = False) -> str:
        """`guess` marks a default that only stands in for the real value."""
        if typed := self.option(name, read):
            return typed
        if not _on_a_terminal():
            self.stand_ins += [name.replace("_", " ")] if guess else []
            return default
        while True:
            answer: str = click.prompt(question, default=None if guess and "@" in default else default)
            try:
                read(answer)
                return answer.strip()
            except Mistake as mistake:
                click.echo(mistake)


def _on_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _answers(interview: Interview) -> tuple[dict[str, object], str]:
    """What the template needs, and how to get a password."""
    from engine import rule_set
    from mailbot.config import values

    ask, option = interview.ask, interview.option
    # Read first, so that a wrong option costs nobody their answers.
    owner, outside_list = option("owner", values.address), option("list_address", values.address)
    start = option("start", values.stamp) or f"{date.today():%m/%d/%Y}-19:00"
    address = ask("address", "The bot's own mail address", values.address, "bot@example.org", guess=True)
    provider = _provider(interview, address.lower().rpartition("@")[2])
    title = ask("title", "The chronicle's title", values.title, "Chronicle", guess=True)
    rules = ask("rules", "Rules: rpbpr or five-elements", lambda name: rule_set(name.lower(), {}), "rpbpr").lower()

    def person(typed: str) -> None:
        if values.address(typed) == address.lower():
            raise Mistake("This is the bot's own address. Private letters go here, so write a person's.")

    storyteller = ask("storyteller", "The storyteller's address", person, owner or "teller@example.org", not owner)
    return {
        "address": address,
        "owner": owner or storyteller,
        "user": interview.given["user"] or address,
        "password_env": PASSWORD_ENV,
        "servers": {"imap": provider.imap, "smtp": provider.smtp},
        "title": title,
        "list_address": outside_list,
        "storyteller": storyteller,
        "rules": rules,
        "start": start,
    }, provider.password


def _provider(interview: Interview, domain: str) -> Provider:
    name = interview.given["provider"] or next((name for name in PROVIDERS if domain in PROVIDERS[name].domains), None)
    if not name and _on_a_terminal():
        name = click.prompt("Who hosts that mailbox", type=PROVIDER_NAMES, default="own")
    preset = PROVIDERS.get(name or "own")

    def server(kind: str, port: int) -> Endpoint:
        if preset and not interview.given[f"{kind}_host"]:
            return preset.imap if kind == "imap" else preset.smtp
        question, usual = f"The {kind.upper()} server", f"mail.{domain}:{port}"
        typed = interview.ask(f"{kind}_host", question, lambda typed: _endpoint(typed, port), usual, guess=True)
        return _endpoint(typed, port)

    return Provider((domain,), server("imap", 993), server("smtp", 465), preset.password if preset else "")


def _endpoint(typed: str, usual_port: int) -> Endpoint:
    from mailbot.config import values

    host, _, digits = typed.strip().partition(":")
    if digits and not (digits.isdecimal() and 0 < int(digits[:6]) < 65536):
        raise Mistake("Write a host, or a host and a port, such as mail.example.org:587.")
    port = int(digits or usual_port)
    return Endpoint(values.host(host), port, "starttls" if port in (25, 143, 587) else "tls")


def _write(path: Path, answers: dict[str, object]) -> "Config":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from mailbot.config.loading import parse_config

    jinja = Environment(loader=PackageLoader("mailbot.templates", ""), undefined=StrictUndefined, trim_blocks=True)
    jinja.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    text = jinja.get_template("config.toml").render(answers)
    config = parse_config(text, path)  # Answers that are each good may still disagree.
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Mistake(f"{path} cannot be written: {error.strerror}.") from None
    return config
