"""Migrations, backups, and the owner's view from the shell."""

import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from engine import Mistake
from mailbot.store import schema, upkeep
from mailbot.store.database import Database
from tests.club import CLIMB, ODA, TELLER

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{current}"

def upgrade():
    op.create_table("novelty", sa.Column("id", sa.Integer))
    {ending}
"""


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def tables_in(file):
    with closing(sqlite3.connect(file)) as connection:
        return {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Gives the bot one more migration, which ends with the given line."""

    def install(ending=""):
        folder = tmp_path / "migrations"
        shutil.copytree(upkeep.MIGRATIONS, folder)
        (folder / "versions/next.py").write_text(NEXT_MIGRATION.format(current=schema.REVISION, ending=ending))
        monkeypatch.setattr(upkeep, "MIGRATIONS", str(folder))
        monkeypatch.setattr(schema, "REVISION", "next")

    return install


def test_the_migrations_make_the_tables_that_the_code_uses(database, tmp_path):
    assert ScriptDirectory(upkeep.MIGRATIONS).get_heads() == [schema.REVISION]
    with Database(database) as opened:
        assert upkeep.migrate(opened, tmp_path) is None
        with opened.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_migration_is_preceded_by_a_backup(sqlite_site, next_release):
    next_release()
    assert "older format" in sqlite_site.shell("status", status=1)
    assert "backed up and upgraded" in sqlite_site.shell("check")
    assert sqlite_site.run() == []
    (backup,) = sqlite_site.folder.glob("*.backup*")
    assert mode(backup) == 0o600
    assert tables_in(sqlite_site.folder / "mailbot.db") - tables_in(backup) == {"novelty"}


def test_a_migration_that_fails_changes_nothing_and_leaves_no_pile_of_backups(site, next_release, monkeypatch):
    next_release("op.drop_table('chronicles'); 1 / 0")
    with pytest.raises(ZeroDivisionError):
        site.run()
    monkeypatch.undo()
    assert list(site.state["characters"]) == ["Oda", "Pim"]
    assert list(site.folder.glob("*.backup*")) == []


def test_a_database_from_a_newer_release_is_refused_untouched(sqlite_site):
    file = sqlite_site.folder / "mailbot.db"
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
        connection.execute("PRAGMA journal_mode = DELETE")
    before = file.read_bytes()
    with pytest.raises(Mistake, match="newer release"):
        sqlite_site.run()
    for command in ("status", "retry", "log", "check"):
        assert "newer release" in sqlite_site.shell(command, status=1)
    assert file.read_bytes() == before


def test_the_database_and_its_journals_are_private_even_if_it_was_not(sqlite_site):
    (sqlite_site.folder / "mailbot.db").chmod(0o644)
    with sqlite_site.opened():
        modes = {file.name: mode(file) for file in sqlite_site.folder.glob("mailbot.db*")}
    assert modes == {f"mailbot.db{ending}": 0o600 for ending in ("", "-wal", "-shm", ".lock", ".health")}


def test_a_backup_of_a_running_bot_restores_and_catches_up(sqlite_site):
    site, backup = sqlite_site, sqlite_site.folder / "copy"
    with site.serving():
        site.post("Oda", CLIMB)
        site.expect(ODA, "receipt")
        site.shell("backup", str(backup))
        site.post("Pim", "Pass")
        site.expect(TELLER, "draft")
    assert mode(backup) == 0o600
    assert "exists already" in site.shell("backup", str(backup), status=1)
    assert "could not be written" in site.shell("backup", str(site.folder / "nowhere/copy"), status=1)

    backup.replace(site.folder / "mailbot.db")
    assert site.actions == [("Oda", CLIMB)]
    site.run()
    assert site.actions == [("Oda", CLIMB), ("Pim", "Pass")]


@pytest.mark.parametrize("words", [["status"], ["log"], ["retry"], ["backup", "copy"]])
def test_before_the_first_run_the_shell_says_so(new_site, words):
    assert "mailbot run --once" in new_site.shell(*words, status=1)
    assert list(new_site.folder.glob("mailbot.db*")) == []


def test_a_file_that_is_no_database_is_one_plain_error(sqlite_site):
    (sqlite_site.folder / "mailbot.db").write_bytes(b"Not a database. " * 100)
    assert "cannot be used: file is not a database" in sqlite_site.shell("status", status=1)


def test_status_and_log_tell_an_owner_who_plays_no_secret(club):
    club.whisper("Oda", "Oda steals the seal.")
    club.post("Pim", "Pass")
    status, log = club.shell("status"), club.shell("log")
    assert "Mail: 2 handled, 0 parked" in status
    assert [line.split(maxsplit=3)[3] for line in log.splitlines()] == [
        "handled  oda@example.org  Private mail, handled.",
        "handled  pim@example.org  An action.",
    ]
    assert "steals" not in status
    assert club.shell("log", "--last", "1").splitlines() == log.splitlines()[1:]
