"""Reading a backup that `pg_dump` wrote into an SQLite database. It needs no server, and none of its SQL is run."""

import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import sqlalchemy as sa

from engine import Mistake
from mailbot.store import upkeep
from mailbot.store.database import Database

MAGIC = b"PGDMP"
_COPY = re.compile(r'COPY \S+\."?(\w+)"? \((.*)\) FROM stdin;\n')
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_READERS: dict[type, Callable[[str], object]] = {
    bool: lambda text: text == "t",
    bytes: lambda text: bytes.fromhex(text.removeprefix("\\x")),
    datetime: datetime.fromisoformat,
}


def load(dump: Path, database: Database) -> None:
    """The database is empty, and is left so if the dump is in no format that this release knows."""
    revisions = [row["version_num"] for _, row in _rows(dump, "--table=alembic_version")]
    with database.transaction() as connection:
        for revision in upkeep.known_revisions().intersection(revisions):
            upkeep.upgrade(connection, revision)
            (made := sa.MetaData()).reflect(connection, only=lambda name, _: name != "alembic_version")
            for name, row in _rows(dump):
                if (table := made.tables.get(name)) is not None:
                    connection.execute(table.insert(), {key: _value(table.c[key], text) for key, text in row.items()})


def _rows(dump: Path, *options: str) -> Iterator[tuple[str, dict[str, str]]]:
    with TemporaryFile("w+", encoding="utf-8", newline="\n", dir=dump.parent) as script:
        try:
            command = ["pg_restore", "--data-only", "--file=-", *options, str(dump)]
            done = subprocess.run(command, stdout=script, stderr=subprocess.PIPE, text=True, check=False)
        except FileNotFoundError:
            raise Mistake("It is from PostgreSQL, and reading it needs pg_restore on the PATH.") from None
        if done.returncode:
            raise Mistake(f"It cannot be read ({done.stderr.strip()}).")
        script.seek(0)
        yield from _copied(script)


def _copied(script: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
    for head in filter(None, map(_COPY.fullmatch, lines := iter(script))):
        columns = head[2].replace('"', "").split(", ")
        for line in takewhile(lambda line: line != "\\.\n", lines):
            yield head[1], dict(zip(columns, line[:-1].split("\t"), strict=True))


def _value(column: sa.Column[Any], text: str) -> object:
    if text == "\\N":
        return None
    kind = column.type.python_type
    return _READERS.get(kind, kind)(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text))
