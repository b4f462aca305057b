"""From one TOML table to one struct, with a message that names the key when it does not fit."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import msgspec

from engine.mistakes import Mistake
from engine.names import listed, suggest

Table = dict[str, Any]
Readers = Mapping[str, Callable[[Any], object]]
S = TypeVar("S", bound=msgspec.Struct)

# Shown when a key is missing or holds the wrong kind of value.
EXAMPLES = {
    "address": 'address = "bot@example.org"',
    "owner": 'owner = "you@example.org"',
    "resolver": 'resolver = "127.0.0.1:53"',
    "smtp": "a section headed [smtp]",
    "chronicle": "a section headed [[chronicle]], in double brackets",
    "character": "a section headed [[chronicle.character]], in double brackets",
    "host": 'host = "mail.example.org"',
    "port": "a number from 1 to 65535, without quotes",
    "security": '"tls", "starttls" or "none"',
    "user": 'user = "bot@example.org"',
    "password_env": 'password_env = "MAILBOT_PASSWORD"',
    "password_command": 'a list of words, such as ["pass", "show", "mailbot"]',
    "auth": '"password" or "xoauth2"',
    "folder": 'folder = "INBOX"',
    "junk_folder": 'junk_folder = "Spam"',
    "daily_limit": "a number above 0, without quotes",
    "protocol": '"lmtp" or "smtp"',
    "title": 'title = "Rust"',
    "list": 'list = "rust@lists.example.org"',
    "relay": "true or false, without quotes",
    "rules": 'rules = "rpbpr"',
    "storytellers": 'storytellers = ["teller@example.org"]',
    "start": 'start = "01/27/2008-19:00"',
    "verify_posts": "true or false, without quotes",
    "house": "a table of whole numbers, lists, or true or false",
    "name": 'name = "Jimmy"',
    "traits": "whole numbers without quotes, such as { Strength = 3, Brawl = 2 }",
    "aspects": "whole numbers without quotes, such as { Duelist = 3 }",
    "hidden": "true or false, without quotes",
}
# Unknown keys for which the nearest spelling would be poor advice.
_ADVICE = {
    "password": "Passwords stay out of this file: use password_env or password_command.",
    "ssl": 'Write security = "tls", "starttls" or "none".',
    "tls": 'Write security = "tls", "starttls" or "none".',
    "username": "Did you mean user?",
} | dict.fromkeys(
    ("address", "owner", "database", "resolver"), "It belongs at the top of the file, above every [section]."
)


@contextmanager
def under(key: str) -> Iterator[None]:
    """Put the key in front of any mistake found inside."""
    try:
        yield
    except Mistake as mistake:
        raise Mistake(f"{key}: {mistake}") from None


def as_table(value: object) -> Table:
    if not isinstance(value, dict):
        raise Mistake("This must be one section of keys, with its heading in single brackets.")
    return value


def build(kind: type[S], table: object, readers: Readers, **given: object) -> S:
    """Read the keys that have a reader, and leave the types of all to msgspec.

    `given` holds the fields that are no keys of the file.
    """
    values = dict(as_table(table))
    keys = _keys(kind)
    for key in values:
        if key not in keys or key in given:
            known = [name for name in keys if name not in given]
            advice = _ADVICE.get(key) or suggest(key, known).strip() or f"The keys here are {listed(known)}."
            raise Mistake(f"{key}: There is no such key here. {advice}")
    for key, required in keys.items():
        if required and key not in values and key not in given:
            raise Mistake(f"{key}: This is missing. Add {EXAMPLES[key]}.")
    for key, read in readers.items():
        if key in values:
            with under(key):
                values[key] = read(values[key])
    try:
        return msgspec.convert(values | given, kind)
    except msgspec.ValidationError as error:
        key = re.findall(r"at `\$\.(\w+)", str(error))[-1]
        raise Mistake(f"{key}: {_complaint(key, values[key])} Write {EXAMPLES[key]}.") from None


@cache
def _keys(kind: type[msgspec.Struct]) -> dict[str, bool]:
    """Each key, and whether it is required."""
    return {field.encode_name: field.required for field in msgspec.structs.fields(kind)}


def _complaint(key: str, value: object) -> str:
    if key.startswith("password"):  # It may be the password itself.
        return "This cannot be used."
    if isinstance(value, dict):
        value = {name: number for name, number in value.items() if type(number) is not int} or value
    return f"{msgspec.json.format(msgspec.json.encode(value), indent=0).decode()} cannot be used."
