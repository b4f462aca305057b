"""Looking after the database as a whole: its version, its migrations and its backups."""

import glob
import os
import sqlite3
import subprocess
import time
from collections import deque
from contextlib import closing, suppress
from importlib.resources import files
from itertools import count
from pathlib import Path

import sqlalchemy as sa

from engine import Mistake
from mailbot.store import schema
from mailbot.store.database import Database, keep_private
from mailbot.store.squeezing import Squeezed
from mailbot.store.trouble import Damaged, StoreTrouble

MIGRATIONS = str(files("mailbot.migrations"))


def revision_of(database: Database) -> str | None:
    """The format that the database is in, or None if it is empty. One from a newer release is refused."""
    if database.path and not database.path.exists():
        return None
    with database.connect() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision and revision != schema.REVISION and revision not in known_revisions():
        raise Mistake(
            f"{database.name} was written by a newer release (format {revision}; this one knows up to "
            f"{schema.REVISION}). It has not been touched. Upgrade mailbot, or restore a backup."
        )
    return revision


def require_current(database: Database) -> None:
    if (revision := revision_of(database)) != schema.REVISION:
        state = "is in an older format" if revision else "has not been set up yet"
        raise Mistake(f"The database {database.name} {state}. Run `mailbot run --once` first.")


def read_everything(database: Database) -> None:
    """Raises `Damaged` at the first record that is not in the format."""
    with database.connect() as connection:
        for column in (each for table in schema.metadata.sorted_tables for each in table.c):
            if not isinstance(column.type, sa.TypeDecorator):
                continue
            # A mail may take megabytes.
            options = {"yield_per": 1 if isinstance(column.type, Squeezed) else 500}
            try:
                deque(connection.scalars(sa.select(column), execution_options=options), maxlen=0)
            except Damaged as damage:
                raise Damaged(f"{damage} It is in {column}. Restore a backup.") from None


def migrate(database: Database, folder: Path) -> Path | None:
    """Bring the database up to date, all or nothing. Returns the backup that was made first, if it held anything."""
    revision, backup = revision_of(database), None
    if database.path:
        with database.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    if revision == schema.REVISION:
        return None
    if revision:
        back_up(database, backup := name_for_copy(database, folder, revision))
    with database.transaction() as connection:
        try:
            upgrade(connection)
        except Exception:
            # Nothing is committed, and a service that is restarted for ever must not fill the disk with copies.
            if backup:
                backup.unlink()
            raise
    if backup:
        # This only gives back the room that the old format took, so the bot can start without it.
        with suppress(StoreTrouble):
            compact(database)
    return backup


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    command.upgrade(config, revision)


def name_for_copy(database: Database, folder: Path, label: str) -> Path:
    """An unused one, for a backup that the bot makes by itself."""
    stem = f"{_stem(database, folder)}.{label}.{time.strftime('%Y%m%d-%H%M%S')}"
    return next(name for number in count() if not (name := Path(f"{stem}{'+' * number}.backup")).exists())


def own_copies(database: Database, folder: Path) -> list[Path]:
    stem = _stem(database, folder)
    return sorted(stem.parent.glob(f"{glob.escape(stem.name)}.*.backup*"))


def _stem(database: Database, folder: Path) -> Path:
    return database.path or folder / f"{database.url.database}.dump"


def compact(database: Database) -> None:
    """Rewrite the database, so that no freed page, log or statistic keeps what was erased."""
    with database.connect() as connection:
        if database.path:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreTrouble(f"Another program is reading {database.name}.")
        else:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            for table in schema.metadata.sorted_tables:
                connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table.name}"')


def known_revisions() -> set[str]:
    from alembic.script import ScriptDirectory

    return {script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()}


def back_up(database: Database, target: Path) -> None:
    """A consistent copy, while the bot runs. It gets its name only once it is whole."""
    if target.exists():
        raise Mistake(f"{target} exists already, and is left as it is. Choose another name.")
    partial = Path(f"{target}.partial")
    try:
        partial.unlink(missing_ok=True)
        (_copy_sqlite if database.path else _dump_postgresql)(database, keep_private(partial))
        partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreTrouble(f"The backup {target} could not be written: {error}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def _copy_sqlite(database: Database, target: Path) -> None:
    with closing(sqlite3.connect(database.name)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def _dump_postgresql(database: Database, target: Path) -> None:
    url = database.url.difference_update_query(["password"])
    address = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    # The password goes by the environment, where other users cannot read it.
    password = url.password or database.url.query.get("password")
    environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    command = [
        "pg_dump",
        "--no-password",
        "--format=custom",
        f"--file={target}",
        f"--dbname={address.render_as_string()}",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise OSError(done.stderr.strip())
