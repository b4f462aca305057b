"""Reading the owner's file, and what is said of each mistake in it."""

import re
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
import pytest
import sqlalchemy

from engine.mistakes import Mistake
from mailbot.config import Character, Chronicle, Config, Imap, Listen, Smtp, load_config

ROOT = Path(__file__).parents[1]
SMALL = """\
address = "Bot@Example.org"
owner = "owner@example.org"

[imap]
host = "imap.example.org"
user = "bot"
password_env = "MAILBOT_PASSWORD"

[smtp]
host = "smtp.example.org"

[[chronicle]]
title = "Rust"
list = "Rust@lists.example.org"
rules = "rpbpr"
storytellers = ["teller@example.org"]
start = "01/27/08-19:00"

[[chronicle.character]]
name = "Zoë"
player = "Zoe@example.org"
traits = { Strength = 3 }
"""
RUST = SMALL[SMALL.index("[[chronicle]]") :]
IMAP = SMALL[SMALL.index("[imap]") : SMALL.index("[smtp]")]
ZOE = 'chronicle "Rust": character "Zoë": '


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.toml")

    return load


def changed(old, new):
    assert old in SMALL
    return SMALL.replace(old, new)


def added(heading, line):
    return changed(f"{heading}\n", f"{heading}\n{line}\n") if heading else f"{line}\n{SMALL}"


def test_defaults(load, tmp_path):
    config = load(SMALL)
    assert (config.address, config.folder, config.listen) == ("bot@example.org", tmp_path, None)
    assert config.database == f"sqlite:///{tmp_path}/mailbot.db"
    assert (config.imap.port, config.imap.security, config.imap.folder) == (993, "tls", "INBOX")
    assert (config.smtp.port, config.smtp.user, config.smtp.daily_limit) == (465, None, 400)
    assert config.chronicles == (
        Chronicle(
            title="Rust",
            list="rust@lists.example.org",
            rules="rpbpr",
            storytellers=("teller@example.org",),
            start=datetime(2008, 1, 27, 19),
            turn=None,
            deadline=timedelta(hours=72),
            settle=timedelta(minutes=10),
            characters=(Character(name="Zoë", players=("zoe@example.org",), traits={"Strength": 3}),),
        ),
    )


def test_the_example_loads():
    rust, jade_gate = load_config(ROOT / "config.example.toml").chronicles
    assert [len(character.players) for character in rust.characters] == [1, 2, 0]
    assert jade_gate.characters[0].aspects == {"Duelist": 3, "Light-footed": 2}


@pytest.mark.parametrize("kind", [Config, Imap, Smtp, Listen, Chronicle, Character])
def test_the_example_and_the_manual_show_every_key(kind):
    example, manual = ((ROOT / name).read_text("utf-8") for name in ("config.example.toml", "docs/configuration.md"))
    for field in msgspec.structs.fields(kind):
        assert re.search(rf"\b{field.encode_name}( =|\])", example)
        assert re.search(rf"\b{field.encode_name}\]*`", manual)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        changed('"01/27/08-19:00"', "2008-01-27T19:00:00"),
        changed('["teller@example.org"]', '" Teller@example.org "'),
        changed('"Zoe@example.org"', '["zoe@example.org", "ZOE@example.org"]'),
    ],
)
def test_other_spellings_read_the_same(load, text):
    assert load(text) == load(SMALL)


def test_the_port_follows_security(load):
    assert load(added("[smtp]", 'security = "starttls"')).smtp.port == 587


def test_listen_alone_is_enough(load):
    assert load(changed(IMAP, "[listen]\n")).listen == Listen(protocol="lmtp", host="127.0.0.1", port=8024)


def test_chronicles_share_a_list_and_inherit_verify_posts(load):
    second = RUST.replace('title = "Rust"', 'title = "Dust"\nverify_posts = false')
    chronicles = load(added("", "verify_posts = true") + second).chronicles
    assert [chronicle.verify_posts for chronicle in chronicles] == [True, False]


def test_paths_start_from_the_file(tmp_path, monkeypatch):
    folder = tmp_path / "what? 100%25"
    (folder / "letters").mkdir(parents=True)
    (folder / "config.toml").write_text(added("[[chronicle]]", 'templates = "letters"'), "utf-8")
    monkeypatch.chdir(tmp_path)
    config = load_config(Path(folder.name, "config.toml"))
    assert config.chronicles[0].templates == folder / "letters"
    assert sqlalchemy.make_url(config.database).database == str(folder / "mailbot.db")


@pytest.mark.parametrize(
    ("typed", "url"),
    [("postgresql://u:p@db/game", "postgresql+psycopg://u:p@db/game"), ("sqlite:////srv/a.db", "sqlite:////srv/a.db")],
)
def test_database_urls(load, typed, url):
    assert load(added("", f'database = "{typed}"')).database == url


MISTAKES = [
    (changed("owner =", "onwer ="), "onwer: ", "Did you mean owner?"),
    (added("", 'folder = "/srv"'), "folder: ", "no such key"),
    (changed('owner = "owner@example.org"', ""), "owner: ", "missing"),
    (added("[smtp]", 'database = "x"'), "smtp: database: ", "top of the file"),
    (changed("owner@", "bot@"), "owner: ", "bot's own"),
    (changed("owner@example.org", r"o@example.org\nBcc: x@example.org"), "owner: ", "not a mail address"),
    (changed("owner@", "=?utf-8?q?=0A?=@"), "owner: ", "not a mail address"),
    (added("", 'database = "mysql://u:hunter2@db/game"'), "database: ", "postgresql://"),
    (added("", 'database = "sqlite:///:memory:"'), "database: ", "for a file"),
    (added("", 'verify_posts = "yes"'), "verify_posts: ", "true or false"),
    (changed(IMAP, ""), "imap: ", "[listen]"),
    (changed("[imap]", "[[imap]]"), "imap: ", "single brackets"),
    (added("[imap]", 'port = "993"'), "imap: port: ", "without quotes"),
    (added("[imap]", "port = 99999"), "imap: port: ", "65535"),
    (added("[imap]", 'security = "ssl"'), "imap: security: ", '"starttls"'),
    (added("[imap]", 'security = "none"'), "imap: security: ", "loopback"),
    (added("[imap]", 'password = "hunter2"'), "imap: password: ", "password_env"),
    (changed("MAILBOT_PASSWORD", "hunter2!"), "imap: password_env: ", "not the password itself"),
    (added("[imap]", 'password_command = "echo hunter2"'), "imap: password_command: ", "a list of words"),
    (added("[imap]", 'password_command = ["pass"]'), "imap: password_command: ", "Keep one"),
    (added("[imap]", 'ca_file = "ca.pem"'), "imap: ca_file: ", "no file"),
    (changed("imap.example.org", "imap.example.org:993"), "imap: host: ", "port"),
    (changed('user = "bot"', ""), "imap: user: ", "missing"),
    (added("[smtp]", 'user = "bot"'), "smtp: password_env: ", "missing"),
    (changed(RUST, ""), "chronicle: ", "[[chronicle]]"),
    (changed("[[chronicle]]", "[chronicle]"), "chronicle: ", "double brackets"),
    (changed('title = "Rust"', ""), "chronicle 1: title: ", "missing"),
    (changed('"Rust"', '"[Rust]"'), 'chronicle "[Rust]": title: ', "brackets"),
    (changed('"Rust"', r'"Ru\nst"'), "chronicle 1: title: ", "line breaks"),
    (SMALL + RUST.replace('"Rust"', '"RÚST"'), 'chronicle "RÚST": title: ', '"Rust"'),
    (changed("Rust@lists.", "bot@"), 'chronicle "Rust": list: ', "bot's own"),
    (changed("rpbpr", "rpbr"), 'chronicle "Rust": rules: ', "Did you mean rpbpr?"),
    (changed('["teller@example.org"]', "[]"), 'chronicle "Rust": storytellers: ', "teller@"),
    (changed("01/27", "27/01"), 'chronicle "Rust": start: ', "month first"),
    (added("[[chronicle]]", "deadline = 72"), 'chronicle "Rust": deadline: ', "24h"),
    (added("[[chronicle]]", 'turn = "0s"'), 'chronicle "Rust": turn: ', "free"),
    (added("[[chronicle]]", 'templates = "letters"'), 'chronicle "Rust": templates: ', "no folder"),
    (added("[[chronicle]]", "house = { dice = 2 }"), 'chronicle "Rust": house: ', "dice"),
    (changed("player =", "players ="), ZOE + "players: ", "Did you mean player?"),
    (changed("Zoe@", "rust@lists."), ZOE + "player: ", "mailing list"),
    (changed("Zoe@example.org", "Zoe <zoe@example.org>"), ZOE + "player: ", "bare address"),
    (changed("Strength = 3", 'Wits = 2, Strength = "3"'), ZOE + "traits: ", '{"Strength": "3"} cannot'),
    (changed("Strength = 3", "Strength = -3"), ZOE + "traits: ", "Strength"),
    (SMALL + "aspects = { Duelist = 3 }", ZOE + "aspects: ", "aspects"),
    (SMALL + 'aliases = ["Z: the First"]', ZOE + "aliases: ", "Z: the First"),
    (SMALL + '[[chronicle.character]]\nname = "zoe"', 'chronicle "Rust": character "zoe": name: ', '"Zoë"'),
]


@pytest.mark.parametrize(("text", "key", "advice"), MISTAKES, ids=[key + advice for _, key, advice in MISTAKES])
def test_a_mistake_names_its_key_and_a_cure(load, text, key, advice):
    with pytest.raises(Mistake) as caught:
        load(text)
    message = str(caught.value)
    assert message.startswith(key)
    assert advice in message
    assert "\n" not in message
    assert "hunter2" not in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("database = “hunter2”", "curly quotes"),
        ('database\u00a0= "x"', "no-break"),
        (r'database = "sqlite:///C:\games"', "backslash"),
        ("verify_posts = True", "lower case"),
        ('database: "x"', "equals sign"),
        ("deadline = 72h", "in quotes"),
        ("traits = { Animal Ken = 2 }", "name with a space"),
    ],
)
def test_broken_toml_gets_its_line_and_cause(load, line, cause):
    with pytest.raises(Mistake, match=f"line 1.*{cause}") as caught:
        load(added("", line))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(load, encoding):
    with pytest.raises(Mistake, match="UTF-8"):
        load(SMALL, encoding)


def test_a_missing_file_points_to_init(tmp_path):
    with pytest.raises(Mistake, match="mailbot init"):
        load_config(tmp_path / "config.toml")
