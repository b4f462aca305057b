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
from mailbot.store.claim import FileClaim, ServerClaim
from mailbot.store.records import Records
from mailbot.store.trouble import StoreTrouble

Connection = sa.Connection
PATIENCE = 15  # seconds to wait for another writer
_WRITER = 0x6D61696C01  # PostgreSQL's advisory lock for the turn to write
_UNAVAILABLE = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError, sa.exc.TimeoutError)


class Database:
    """Use in a `with` block. Any thread or process may write, and writers take turns."""

    def __init__(self, url: str) -> None:
        self.url = sa.make_url(url)
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or self.url.difference_update_query(["password"]).render_as_string())
        self._turn = threading.Lock()
        self._claim: FileClaim | ServerClaim | None = None
        options = {"timeout": PATIENCE, "isolation_level": None} if self.path else {"connect_timeout": PATIENCE}
        try:
            self.engine = sa.create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=not self.path)
        except ModuleNotFoundError:
            raise Mistake(
                'database: PostgreSQL needs the extra. In the clone, run: pip install ".[postgresql]"'
            ) from None
        sa.event.listen(self.engine, "connect", _prepare_sqlite if self.path else _prepare_postgresql)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        with self._outages():
            if self._claim and not self._claim.hold():
                raise StoreTrouble(f"Another bot is running on {self.name}. Two would send every letter twice.")
            with self.engine.connect() as connection:
                yield connection

    @contextmanager
    def _outages(self) -> Iterator[None]:
        """What is no fault of the work in hand, such as a full disk, becomes `StoreTrouble`."""
        try:
            yield
        except sa.exc.SQLAlchemyError as error:
            if not _is_outage(error):
                raise
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0].rstrip(".")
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
        records.chronicles.hand_on()

    @contextmanager
    def reading(self) -> Iterator[Records]:
        """One consistent view, which holds up no writer."""
        with self.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield Records(connection)

    @contextmanager
    def without_bot(self) -> Iterator[None]:
        """For work that no bot may run beside. None can start meanwhile."""
        with self.sole_bot():
            with self._outages():
                if self._claim and not self._claim.hold():
                    raise StoreTrouble(f"A bot is running on {self.name}. Stop it first. Nothing has been changed.")
            yield

    @contextmanager
    def sole_bot(self) -> Iterator[None]:
        """Be the only bot on this database. For as long as another is, every use of it is `StoreTrouble`."""
        self._claim = claim = FileClaim(_lock_beside(self.path)) if self.path else ServerClaim(self.engine)
        try:
            yield
        finally:
            self._claim = None
            claim.release()

    def has_bot(self) -> bool:
        """Whether one is running on it now. Asking takes no claim."""
        if self.path:
            return FileClaim.is_held(Path(f"{self.path.resolve()}.lock"))
        with self.connect() as connection:
            return ServerClaim.is_held(connection)


def _lock_beside(path: Path) -> Path:
    try:
        return keep_private(Path(f"{keep_private(path).resolve()}.lock"))
    except OSError as error:
        raise Mistake(f"database: {path} cannot be written: {error.strerror}.") from None


def _is_outage(error: sa.exc.SQLAlchemyError) -> bool:
    """Whether the database as a whole is locked, full, damaged or out of reach."""
    # PostgreSQL files a value that is too long for an index with these, but that is one mail's fault.
    if str(getattr(getattr(error, "orig", None), "sqlstate", "")).startswith("54"):
        return False
    return isinstance(error, _UNAVAILABLE) or type(error) is sa.exc.DatabaseError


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


def _prepare_postgresql(connection: sa.engine.interfaces.DBAPIConnection, _: object) -> None:
    connection.cursor().execute(f"SET lock_timeout = '{PATIENCE}s'")
    connection.commit()
