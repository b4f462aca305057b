"""Connections and transactions, on SQLite or PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import sqlalchemy as sa

from engine import Mistake
from mailbot.store.records import Records
from mailbot.store.trouble import StoreTrouble

PATIENCE = 15  # seconds to wait for another writer
# PostgreSQL's advisory locks, by number: one for the turn to write, one for being the bot.
_WRITER, _BOT = 0x6D61696C01, 0x6D61696C02
_UNAVAILABLE = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError)


class Database:
    """Use in a `with` block. Any thread or process may write, and writers take turns."""

    def __init__(self, url: str) -> None:
        self.url = sa.make_url(url)
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or self.url.render_as_string(hide_password=True))
        self._turn = threading.Lock()
        options = {"timeout": PATIENCE, "isolation_level": None} if self.path else {"connect_timeout": PATIENCE}
        try:
            self.engine = sa.create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=not self.path)
        except ModuleNotFoundError:
            raise Mistake(
                'database: PostgreSQL needs the extra. In the clone, run: pip install ".[postgresql]"'
            ) from None
        if self.path:
            sa.event.listen(self.engine, "connect", _prepare_sqlite)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """What is no fault of the work in hand, such as a full disk, becomes `StoreTrouble`."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.SQLAlchemyError as error:
            if not is_outage(error):
                raise
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise StoreTrouble(f"The database {self.name} cannot be used: {cause}.") from None

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self._turn, self.connect() as connection:
            # SQLite's driver would begin no transaction before a read or a change of schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.path else f"SELECT pg_advisory_xact_lock({_WRITER})")
            yield connection
            connection.commit()

    @contextmanager
    def writing(self) -> Iterator[Records]:
        with self.transaction() as connection:
            records = Records(connection)
            yield records
            records.flush()

    @contextmanager
    def reading(self) -> Iterator[Records]:
        """One consistent view, which holds up no writer."""
        with self.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield Records(connection)

    @contextmanager
    def sole_bot(self) -> Iterator[None]:
        """Be the only bot on this database. The lock ends with the process, however that ends."""
        taken = Mistake(f"Another bot is running on {self.name}. Stop it first: two would send every letter twice.")
        if self.path:
            with self._locked_file(self.path, taken):
                yield
            return
        with self.connect() as connection:
            if not connection.exec_driver_sql(f"SELECT pg_try_advisory_lock({_BOT})").scalar():
                raise taken
            connection.commit()
            try:
                yield
            finally:
                connection.invalidate()

    @contextmanager
    def _locked_file(self, path: Path, taken: Mistake) -> Iterator[None]:
        try:
            keep_private(path)
            lock = keep_private(Path(f"{path.resolve()}.lock"))
        except OSError as error:
            raise Mistake(f"database: {path} cannot be written: {error.strerror}.") from None
        # SQLite's own file lock works on every system that the database does.
        holder = sqlite3.connect(lock, timeout=0, isolation_level=None)
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            holder.close()
            raise taken from None
        try:
            yield
        finally:
            holder.close()


def is_outage(error: Exception) -> bool:
    """Whether the database as a whole is locked, full, damaged or out of reach."""
    return isinstance(error, _UNAVAILABLE) or type(error) is sa.exc.DatabaseError


def is_refusal(error: Exception) -> bool:
    """Whether the database would not take one statement."""
    return isinstance(error, sa.exc.StatementError)


def keep_private(path: Path) -> Path:
    """Make a file that only its owner can read. SQLite gives its journal files the same mode."""
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    elif path.stat().st_mode & 0o077:
        path.chmod(0o600)
    return path


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    # A long catch-up would otherwise leave a log of its own size behind.
    connection.execute("PRAGMA journal_size_limit = 16000000")
