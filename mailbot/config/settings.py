"""What a config holds once it is read. Addresses are in lower case, and paths are absolute."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Port = Annotated[int, Meta(ge=1, le=65535)]
Word = Annotated[str, Meta(min_length=1)]
House = dict[str, int | bool | list[int | str]]


class Server(Struct, frozen=True, kw_only=True):
    """How to reach a mail server and log in to it."""

    host: str
    port: Port
    security: Literal["tls", "starttls", "none"] = "tls"
    user: Word | None = None
    password_env: Word | None = None
    password_command: tuple[str, ...] | None = None
    auth: Literal["password", "xoauth2"] = "password"
    ca_file: Path | None = None


class Imap(Server, frozen=True, kw_only=True):
    folder: Word = "INBOX"
    junk_folder: str | None = None  # None: find it. Empty: read none.


class Smtp(Server, frozen=True, kw_only=True):
    daily_limit: Annotated[int, Meta(ge=1)] = 400


class Listen(Struct, frozen=True, kw_only=True):
    protocol: Literal["lmtp", "smtp"] = "lmtp"
    host: str = "127.0.0.1"
    port: Port = 8024


class Character(Struct, frozen=True, kw_only=True):
    name: str
    formerly: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # Those that it is not, however alike they look.
    aliases: tuple[str, ...] = ()
    players: tuple[str, ...] = field(default=(), name="player")  # The first gets the letters. An NPC has none.
    traits: dict[str, int] = field(default_factory=dict)
    aspects: dict[str, int] = field(default_factory=dict)
    hidden: bool = False


class Chronicle(Struct, frozen=True, kw_only=True):
    title: str
    formerly: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # Those that it is not, however alike they look.
    list: str
    relay: bool = False  # The bot is the list.
    rules: str
    storytellers: Annotated[tuple[str, ...], Meta(min_length=1)]
    start: datetime
    turn: timedelta | None = None  # None: free
    deadline: timedelta = timedelta(hours=72)
    settle: timedelta = timedelta(minutes=10)
    verify_posts: bool = False
    templates: Path | None = None
    house: House = field(default_factory=dict)
    characters: tuple[Character, ...] = field(default=(), name="character")


class Config(Struct, frozen=True, kw_only=True):
    address: str
    owner: str
    database: str  # an SQLAlchemy URL
    resolver: str | None = None  # HOST:PORT
    imap: Imap | None = None
    smtp: Smtp
    listen: Listen | None = None
    chronicles: tuple[Chronicle, ...] = field(name="chronicle")
    folder: Path  # where the file is
