"""Readers for single values of the config. Each takes what TOML gave, and raises Mistake if it will not do."""

import ipaddress
import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from engine import gametime
from engine.mistakes import Mistake
from engine.names import LONGEST_NAME, fold

# Narrower than the standard: no quotes, spaces or encoded words, so that an address is safe in any header.
_ADDRESS = re.compile(r"(?!.*=\?)[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*")
_NOT_IN_TITLES = re.compile(r"[\[\]\x00-\x1f\x7f-\x9f\u2028\u2029]|=\?")
_NO_PLUS = re.compile(r".*\+.*@((yahoo|ymail|aol|gmx)(\.com?)?\.[a-z]{2,3}|web\.de)")


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Mistake("This must be one piece of text, in quotes.")
    return value.strip()


def texts(value: object) -> tuple[str, ...]:
    """A list, or its only item without the brackets."""
    return tuple(map(text, value if isinstance(value, list) else [value]))


def address(value: object) -> str:
    typed = text(value)
    if len(typed) > 254 or not _ADDRESS.fullmatch(typed):
        raise Mistake(f"{typed!r} is not a mail address. Write one bare address in ASCII, such as ann@example.org.")
    return typed.lower()


def addresses(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(address, texts(value))))


def title(value: object) -> str:
    typed = text(value)
    if _NOT_IN_TITLES.search(typed):
        raise Mistake('A title becomes the [tag] of subjects, so write it without brackets, "=?" or line breaks.')
    if not fold(typed) or len(typed) > LONGEST_NAME:
        raise Mistake(f"A title becomes the [tag] of subjects, so give it 1 to {LONGEST_NAME} letters.")
    return " ".join(typed.split())


def titles(value: object) -> tuple[str, ...]:
    return tuple(map(title, texts(value)))


def own_list(bot: str, title: str) -> str:
    """The bot's address with `+title`, in the letters that any provider takes."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", title.casefold()) if not unicodedata.combining(each))
    words = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", bare))) or fold(title).encode().hex()
    local, _, domain = bot.partition("@")
    # The part before the @ may have 64 characters.
    return f"{local}+{words.encode('punycode').decode().lower()}"[:64].rstrip("-") + f"@{domain}"


def lacks_plus_addresses(address: str) -> bool:
    """Whether this is a plus address at a provider that is known to deliver none."""
    return bool(_NO_PLUS.fullmatch(address))


def host(value: object) -> str:
    if not _HOST.fullmatch(typed := text(value)):
        raise Mistake("Write the bare name or IP address, such as mail.example.org. The port has a key of its own.")
    return typed


def resolver(value: object) -> str:
    name, _, port = (typed := text(value)).rpartition(":")
    with suppress(ValueError):
        if ipaddress.ip_address(name.strip("[]")) and 0 < int(port) < 65536:
            return typed
    raise Mistake('Write the IP address of a DNS server and its port, such as "127.0.0.1:53" or "[::1]:53".')


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"


def variable(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", typed := text(value), re.ASCII):
        raise Mistake("Write the name of an environment variable, such as MAILBOT_PASSWORD, not the password itself.")
    return typed


# These three take str() of anything, so that a bare 72 or a TOML date gets the reader's own advice.
def stamp(value: object) -> datetime:
    return gametime.read_stamp(str(value), near=None)


def duration(value: object) -> timedelta:
    return gametime.read_duration(str(value))


def turn(value: object) -> timedelta | None:
    return gametime.read_turn(str(value))


def existing_file(folder: Path, value: object) -> Path:
    if not (path := _path(folder, text(value))).is_file():
        raise Mistake(f"There is no file {path}. A relative path starts from the config's folder.")
    return path


def existing_folder(folder: Path, value: object) -> Path:
    if not (path := _path(folder, text(value))).is_dir():
        raise Mistake(f"There is no folder {path}. A relative path starts from the config's folder.")
    return path


def database(folder: Path, value: object) -> str:
    """The URL as SQLAlchemy wants it. It may hold a password, so no message repeats it."""
    scheme, _, rest = text(value).partition("://")
    if scheme in ("postgresql", "postgresql+psycopg") and rest:
        return f"postgresql+psycopg://{rest}"
    if scheme == "sqlite" and rest.startswith("/") and rest[1:] not in ("", ":memory:"):
        return "sqlite:///" + str(_path(folder, rest[1:])).replace("%", "%25").replace("?", "%3F")
    raise Mistake('Write "sqlite:///mailbot.db" for a file, or "postgresql://user@host/name".')


def _path(folder: Path, typed: str) -> Path:
    return Path.home() / typed[2:] if typed.startswith("~/") else folder / typed
