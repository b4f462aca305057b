"""The two commands with which an owner begins. `check` is only ever run against servers on loopback."""

import re
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner

from mailbot.cli import main
from mailbot.config import load_config
from mailbot.demo.servers import HOST, ImapServer, PostOffice

CONFIG = Path("config.toml")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mailbot(*words, typed=None):
    return CliRunner().invoke(main, words, input=typed, catch_exceptions=False)


def test_init_needs_no_answers_and_lists_its_stand_ins():
    result = mailbot("init")
    assert "stand-ins for address, imap host, smtp host, title, storyteller in" in result.output
    assert "mailbot check" in result.output
    assert load_config(CONFIG).imap.security == "tls"


@pytest.mark.parametrize(
    ("options", "imap", "smtp"),
    [
        ("--address=bot@gmail.com", "imap.gmail.com 993 tls", "smtp.gmail.com 465 tls"),
        ("--provider=Fastmail", "imap.fastmail.com 993 tls", "smtp.fastmail.com 465 tls"),
        ("--provider=icloud", "imap.mail.me.com 993 tls", "smtp.mail.me.com 587 starttls"),
        ("--provider=own --imap-host=in.test --smtp-host=out.test:587", "in.test 993 tls", "out.test 587 starttls"),
    ],
)
def test_presets(options, imap, smtp):
    mailbot("init", *options.split())
    config = load_config(CONFIG)
    assert [f"{server.host} {server.port} {server.security}" for server in (config.imap, config.smtp)] == [imap, smtp]


@pytest.mark.parametrize("rules", ["rpbpr", "five-elements"])
def test_the_commented_sections_load_when_switched_on(rules):
    mailbot("init", "--rules", rules, "--title", 'The "Café" \\ 🐉')
    CONFIG.write_text(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", CONFIG.read_text("utf-8")), "utf-8")
    config = load_config(CONFIG)
    assert config.listen
    assert (config.chronicles[0].title, config.chronicles[0].characters[0].name) == ('The "Café" \\ 🐉', "Jimmy")


def test_on_a_terminal_init_asks_until_it_has_a_good_answer(monkeypatch):
    monkeypatch.setattr(import_module("mailbot.cli.init"), "_on_a_terminal", lambda: True)
    answers = ["bot", "bot@example.net", "", "", "", "", "bot@example.net", "me@example.net"]
    result = mailbot("init", "--title", "Rust", typed="\n".join(answers) + "\n")
    config = load_config(CONFIG)
    assert "not a mail address" in result.output
    assert "stand-ins" not in result.output
    assert (config.imap.host, config.chronicles[0].storytellers) == ("mail.example.net", ("me@example.net",))


def test_four_answers_make_a_chronicle_whose_list_is_the_bot(monkeypatch):
    monkeypatch.setattr(import_module("mailbot.cli.init"), "_on_a_terminal", lambda: True)
    result = mailbot("init", typed="bot@gmail.com\nJade Gate\nfive-elements\nme@example.net\n")
    config = load_config(CONFIG)
    (chronicle,) = config.chronicles
    assert (config.owner, chronicle.characters) == ("me@example.net", ())
    assert (chronicle.list, chronicle.relay) == ("bot+jade-gate@gmail.com", True)
    assert not re.search(r"(?m)^list", CONFIG.read_text())
    assert re.search(r"(?s)mailbot check.*mailbot run.*welcome.*invite ADDRESS, ", result.output)
    assert "no plus addresses" not in result.output


@pytest.mark.parametrize("relay", [[], ["--relay"]])
def test_init_takes_a_list_or_an_alias(relay):
    result = mailbot("init", "--address=bot@gmx.de", "--list=rust@gmx.de", "--owner=me@example.net", *relay)
    (chronicle,) = load_config(CONFIG).chronicles
    assert (chronicle.list, chronicle.relay, chronicle.storytellers) == (
        "rust@gmx.de",
        bool(relay),
        ("me@example.net",),
    )
    assert ("Subscribe" in result.output, "no plus addresses" in result.output) == (not relay, False)


@pytest.mark.parametrize("domain", ["yahoo.co.uk", "gmx.net", "aol.com", "web.de"])
def test_init_says_when_a_provider_has_no_plus_addresses(domain):
    assert f"{domain} has no plus addresses" in mailbot("init", f"--address=bot@{domain}").output


def test_a_title_without_letters_has_a_list_too():
    mailbot("init", "--title=🐉")
    assert load_config(CONFIG).chronicles[0].list == "bot+f09f9089@example.org"


def test_init_never_overwrites():
    CONFIG.write_text("mine")
    result = mailbot("init")
    assert (result.exit_code, CONFIG.read_text()) == (1, "mine")
    assert "exists already" in result.stderr


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--list=rust", "--list: "),
        ("--smtp-host=out.test:smtp", "--smtp-host: "),
        ("--owner=bot@example.org", "the bot's own address"),
    ],
)
def test_init_writes_nothing_that_would_not_load(option, words):
    result = mailbot("init", option)
    assert (result.exit_code, CONFIG.exists()) == (1, False)
    assert words in result.stderr


@pytest.fixture
def listen_port(monkeypatch):
    """Writes a config for working servers, and holds its [listen] port until it is closed."""
    with ImapServer() as server, PostOffice(server) as office, socket.create_server((HOST, 0)) as taken:
        server.append(b"Subject: Hello\r\n\r\n", folder="Junk")
        monkeypatch.setenv("MAILBOT_PASSWORD", server.password)
        CONFIG.write_text(f"""
            address = "{server.user}"
            owner = "owner@example.org"
            smtp = {{ host = "{HOST}", port = {office.port}, security = "none" }}
            listen = {{ port = {taken.getsockname()[1]} }}
            [imap]
            host = "{HOST}"
            port = {server.port}
            security = "none"
            user = "{server.user}"
            password_env = "MAILBOT_PASSWORD"
            [[chronicle]]
            title = "Rust"
            list = "rust@lists.example.org"
            rules = "rpbpr"
            storytellers = ["teller@example.org"]
            start = "01/27/2008-19:00"
        """)
        yield taken
        assert not office.letters


def verdicts(result):
    return {name: verdict for verdict, name in re.findall(r"(?m)^(ok|FAILED) +(\w+)", result.stdout)}


def test_check_passes_a_working_set_up(listen_port):
    listen_port.close()
    result = mailbot("check")
    assert result.exit_code == 0
    assert verdicts(result).items() >= dict.fromkeys(["config", "imap", "smtp", "listen"], "ok").items()
    assert "INBOX (0 mails) and Junk (1 mail)" in result.output


def test_check_names_the_built_in_list_and_knows_where_it_cannot_work(listen_port):
    listen_port.close()
    CONFIG.write_text(CONFIG.read_text().replace('list = "rust@lists.example.org"', ""))
    result = mailbot("check")
    assert (result.exit_code, "Rust at bot+rust@example.org" in result.output) == (0, True)
    CONFIG.write_text(CONFIG.read_text().replace('address = "bot@example.org"', 'address = "bot@yahoo.com"'))
    result = mailbot("check")
    assert (verdicts(result)["list"], "relay = true" in result.output) == ("FAILED", True)


def test_check_goes_on_past_a_failure(listen_port, monkeypatch):
    monkeypatch.setenv("MAILBOT_PASSWORD", "hunter2")
    result = mailbot("check")
    assert result.exit_code == 1
    assert verdicts(result).items() >= {"imap": "FAILED", "smtp": "ok", "listen": "FAILED"}.items()
    assert "app password" in result.output
    assert "hunter2" not in result.output


def test_a_mistake_is_one_plain_line():
    CONFIG.write_text('adress = "bot@example.org"')
    result = mailbot("check")
    assert (result.exit_code, result.output) == (1, "Error: adress: There is no such key here. Did you mean address?\n")


def test_help_loads_nothing_heavy():
    code = "import sys, mailbot.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"asyncio", "imapclient", "jinja2", "msgspec", "sqlalchemy"}.intersection(loaded)
