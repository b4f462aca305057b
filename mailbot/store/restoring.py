"""Putting a backup into a database of either kind. It is first unpacked, upgraded and checked on the side."""

import gzip
import os
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from engine import Mistake
from mailbot.store import dumps, schema, upkeep
from mailbot.store.database import Database, keep_private
from mailbot.store.trouble import Damaged

_SQLITE, _GZIP = b"SQLite format 3\0", b"\x1f\x8b"
# Those of format 0001 too. Any other table is somebody else's.
_OWN_TABLES = ("alembic_version", "games", "held", *schema.metadata.tables)
_FOREIGN = "It is no backup of mailbot's, or is from a newer release."


def restore(database: Database, file: Path, folder: Path) -> Path | None:
    """All or nothing. Returns the copy of what the database held, if it held anything."""
    # On the same disk as the database, so that it can take its place in one step.
    beside = database.path.resolve().parent if database.path else folder
    with TemporaryDirectory(prefix="restoring-", dir=beside) as scratch:
        try:
            ready = _prepare(file, Path(scratch))
        except Mistake as mistake:
            raise Mistake(f"{file} cannot be restored. {mistake} Nothing has been changed.") from None
        with database.without_bot():
            copy = upkeep.name_for_copy(database, folder, "replaced")
            if database.path:
                _replace_file(database.path.resolve(), ready, copy)
            else:
                _replace_tables(database, ready, copy)
    return copy if copy.exists() else None


def _prepare(file: Path, scratch: Path) -> Path:
    """Returns an SQLite database in today's format."""
    unpacked, ready = scratch / "unpacked", keep_private(scratch / "ready")
    try:
        with (gzip.open if _begins(file, _GZIP) else open)(file, "rb") as source, unpacked.open("wb") as target:
            shutil.copyfileobj(source, target)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Mistake(f"It is damaged ({error}).") from None
    with _opened(ready) as database:
        try:
            if _begins(unpacked, dumps.MAGIC):
                dumps.load(unpacked, database)
            elif _begins(unpacked, _SQLITE):
                shutil.copymode(ready, unpacked)
                unpacked.replace(ready)
                # A database that was copied by hand may have its last changes beside it.
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{file}-wal", f"{ready}-wal")
            _upgrade_and_check(database)
        except (Mistake, OSError):
            raise
        except Exception as error:  # A migration that meets a damaged record may raise anything.
            cause = str(error).partition("\n")[0].replace(database.name, file.name).removesuffix(" Restore a backup.")
            raise Mistake(f"It is damaged ({cause.rstrip('.')}).") from None
    return ready


def _upgrade_and_check(database: Database) -> None:
    try:
        revision = upkeep.revision_of(database)
    except Mistake:
        revision = None
    with database.transaction() as connection:
        if not (revision and sa.inspect(connection).has_table(schema.inbox_bytes.name)):
            raise Mistake(_FOREIGN)
        if (verdict := connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()) != "ok":
            raise Damaged(" ".join(str(verdict).split()))
        upkeep.upgrade(connection)
        for table in schema.metadata.sorted_tables:
            connection.execute(table.select().limit(1)).all()
    upkeep.read_everything(database)


def _replace_file(path: Path, ready: Path, copy: Path) -> None:
    """The old one is copied byte for byte, since it may be too damaged to open."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for ending in ("", "-wal"):
        if (old := Path(f"{path}{ending}")).exists() and old.stat().st_size:
            _sync(shutil.copyfile(old, keep_private(Path(f"{copy}{ending}"))))
    # If root does this, the bot's user must still be able to open it.
    with suppress(PermissionError):
        os.chown(ready, path.stat().st_uid, path.stat().st_gid)
    _sync(ready)
    for ending in ("-wal", "-shm", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
    ready.replace(path)


def _replace_tables(database: Database, ready: Path, copy: Path) -> None:
    try:
        revision = upkeep.revision_of(database)
    except Mistake:
        raise Mistake(f"{database.name} is a newer release's. Make an empty database, and restore into that.") from None
    if revision:
        upkeep.back_up(database, copy)
    try:
        with _opened(ready) as backup, backup.connect() as source, database.transaction() as target:
            for name in _OWN_TABLES if revision else ():
                target.exec_driver_sql(f'DROP TABLE IF EXISTS "{name}"')
            upkeep.upgrade(target)
            for table in schema.metadata.sorted_tables:
                for rows in source.execute(table.select()).mappings().partitions(100):
                    target.execute(table.insert(), list(map(dict, rows)))
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Mistake(f"{database.name} will not take the backup ({cause}). Nothing has been changed.") from None


def _opened(file: Path) -> Database:
    return Database(sa.URL.create("sqlite", database=str(file)).render_as_string())


def _begins(file: Path, magic: bytes) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(magic)) == magic


def _sync(file: Path) -> None:
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())
