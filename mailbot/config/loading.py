"""Reading config.toml, section by section."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from engine.mistakes import Mistake
from mailbot.config import values
from mailbot.config.consistency import check_config, check_server
from mailbot.config.sections import EXAMPLES, Readers, S, Table, as_table, build, under
from mailbot.config.settings import Character, Chronicle, Config, Imap, Listen, Smtp

AnyServer = TypeVar("AnyServer", Imap, Smtp)

USUAL_PORTS = {Imap: {"tls": 993, "starttls": 143, "none": 143}, Smtp: {"tls": 465, "starttls": 587, "none": 25}}
# What a line that TOML refuses most often holds, and the cure.
_SLIPS = {
    "[“”„‘’«»]": 'It has curly quotes. Retype them as straight ones ("), in a plain text editor.',
    "[\u00a0\u2000-\u200f\u202f\u3000\ufeff]": "It has a no-break or invisible space. Retype the line.",
    r'"[^"]*\\': "It has a backslash between double quotes. Use forward slashes, or single quotes.",
    r"^\s*(;|//)": "A comment starts with #.",
    r"^\s*\w+\s*:": "Write key = value, with an equals sign.",
    r"=\s*(True|False|TRUE|FALSE|yes|no)\b": "Write true or false, in lower case.",
    r"[{,]\s*\w+ \w[\w ]*=": 'A name with a space goes in quotes: { "Animal Ken" = 2 }.',
    r"""^\s*\w+\s*=\s*[^\s"'\[{]""": 'Text goes in quotes: deadline = "72h".',
}


def load_config(path: Path) -> Config:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise Mistake(f"There is no {path}. Write one with `mailbot init`, or name yours with --config.") from None
    except OSError as error:
        raise Mistake(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Mistake(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    return parse_config(text, path)


def parse_config(text: str, path: Path) -> Config:
    """Read what is, or is about to be, the file at `path`."""
    table, folder = _parse_toml(text, path), path.absolute().parent
    verify_posts = table.pop("verify_posts", False)
    if not isinstance(verify_posts, bool):
        raise Mistake(f"verify_posts: Write {EXAMPLES['verify_posts']}.")
    readers: Readers = {
        "address": values.address,
        "owner": values.address,
        "database": partial(values.database, folder),
        "resolver": values.resolver,
        "imap": partial(_server, Imap, folder),
        "smtp": partial(_server, Smtp, folder),
        "listen": partial(build, Listen, readers={"host": values.host}),
    }
    _read_sections(table, "chronicle", "title", partial(_chronicle, folder, verify_posts, table.get("address")))
    config = build(Config, {"database": "sqlite:///mailbot.db"} | table, readers, folder=folder)
    check_config(config)
    return config


def _parse_toml(text: str, path: Path) -> Table:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The line itself is not shown: it may hold a password.
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        cure = next((cure for slip, cure in _SLIPS.items() if re.search(slip, line)), "")
        raise Mistake(f"{path} is not valid TOML: {error}. {cure}".strip()) from None


def _read_sections(table: Table, key: str, name_key: str, read: Callable[[Table], S]) -> None:
    """Replace the [[sections]] under `key` by their structs. A mistake names its section, or else numbers it."""
    if key not in table:
        return
    sections = table[key]
    if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
        raise Mistake(f"{key}: Write each as {EXAMPLES[key]}.")
    for index, section in enumerate(sections):
        name = section.get(name_key)
        with under(f'{key} "{name}"' if isinstance(name, str) and name.isprintable() else f"{key} {index + 1}"):
            sections[index] = read(section)


def _server(kind: type[AnyServer], folder: Path, section: object) -> AnyServer:
    table, ports = as_table(section), USUAL_PORTS[kind]
    port = ports.get(str(table.get("security")), ports["tls"])
    readers: Readers = {
        "host": values.host,
        "password_env": values.variable,
        "ca_file": partial(values.existing_file, folder),
    }
    server = build(kind, {"port": port} | table, readers)
    check_server(server)
    return server


def _chronicle(folder: Path, verify_posts: bool, bot: object, table: Table) -> Chronicle:
    readers: Readers = {
        "title": values.title,
        "formerly": values.titles,
        "replaces": values.titles,
        "list": values.address,
        "storytellers": values.addresses,
        "start": values.stamp,
        "turn": values.turn,
        "deadline": values.duration,
        "settle": values.duration,
        "templates": partial(values.existing_folder, folder),
    }
    _read_sections(table, "character", "name", _character)
    if "list" in table:
        return build(Chronicle, {"verify_posts": verify_posts} | table, readers)
    chronicle = build(
        Chronicle, {"verify_posts": verify_posts, "list": "", "relay": True} | table, {**readers, "list": str}
    )
    if not chronicle.relay:
        raise Mistake(f"list: This is missing. Add {EXAMPLES['list']}, or drop `relay` and the bot will be the list.")
    # Whatever is wrong with the bot's address is reported under its own key.
    return replace(chronicle, list=values.own_list(str(bot).strip().lower(), chronicle.title))


def _character(table: Table) -> Character:
    names: Readers = dict.fromkeys(("formerly", "replaces", "aliases"), values.texts)
    return build(Character, table, {"name": values.text, **names, "player": values.addresses})
