"""Being the only bot on a database. A claim ends with its process, however that ends."""

import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import sqlalchemy as sa

_ADVISORY_LOCK = 0x6D61696C02
# Long enough to outwait one who only looks whether the claim is held.
_PATIENCE = 1.0
_HOLDERS = sa.text(
    "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database"
    " WHERE locktype = 'advisory' AND granted AND datname = current_database()"
    f" AND (classid::bigint << 32 | objid::bigint) = {_ADVISORY_LOCK}"
)


class FileClaim:
    """SQLite's own lock on a file beside the database, which works wherever the database does."""

    def __init__(self, lock: Path) -> None:
        self._holder = sqlite3.connect(lock, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)

    @staticmethod
    def is_held(lock: Path) -> bool:
        try:
            with closing(sqlite3.connect(f"{lock.as_uri()}?mode=ro", timeout=0, uri=True)) as onlooker:
                onlooker.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    def hold(self) -> bool:
        if not self._holder.in_transaction:
            with suppress(sqlite3.OperationalError):
                self._holder.execute("PRAGMA journal_mode = OFF")
                self._holder.execute("BEGIN EXCLUSIVE")
        return self._holder.in_transaction

    def release(self) -> None:
        self._holder.close()


class ServerClaim:
    """A PostgreSQL advisory lock. It is lost with its connection, as when the server restarts, and is then retaken."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._asking = engine, threading.Lock()
        self._holder: sa.Connection | None = None

    @staticmethod
    def is_held(connection: sa.Connection) -> bool:
        return bool(connection.scalar(_HOLDERS))

    def hold(self) -> bool:
        with self._asking:
            if self._holder:
                with suppress(sa.exc.DBAPIError):
                    return bool(self._holder.scalar(sa.select(1)))
                self._let_go()
            self._holder = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            try:
                taken = self._holder.exec_driver_sql(f"SELECT pg_try_advisory_lock({_ADVISORY_LOCK})").scalar()
            except sa.exc.DBAPIError:
                self._let_go()
                raise
            if not taken:
                self._let_go()
            return bool(taken)

    def release(self) -> None:
        with self._asking:
            if self._holder:
                # The server would free the lock a moment after the connection ended, too late for a quick restart.
                with suppress(sa.exc.DBAPIError):
                    self._holder.exec_driver_sql("SELECT pg_advisory_unlock_all()")
                self._let_go()

    def _let_go(self) -> None:
        if self._holder:
            self._holder.invalidate()
            self._holder.close()
        self._holder = None
