"""What is peculiar to PostgreSQL. `make test-servers` also runs the whole default suite on it."""

import gzip
import os
import secrets
import stat
import subprocess
from pathlib import Path

import pytest
import sqlalchemy

from mailbot.config import load_config, values
from mailbot.demo.servers import ImapServer, PostOffice
from mailbot.intake.faults import fault_in
from mailbot.service.once import run_once
from mailbot.store import schema, upkeep
from mailbot.store.database import Database
from mailbot.store.trouble import StoreTrouble
from tests.club import CLIMB, ODA, TELLER
from tests.formats.play_0001 import CHRONICLES
from tests.service.premises import Site
from tests.service.test_backups import FORMAT_0001

pytestmark = pytest.mark.servers


def test_a_plain_url_connects(postgres_url):
    url = values.database(Path(), postgres_url.replace("+psycopg", ""))
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as connection:
        assert sqlalchemy.inspect(connection).get_table_names() == []


@pytest.fixture
def site(tmp_path, postgres_url):
    with ImapServer() as mailbox, PostOffice(mailbox) as office:
        site = Site(tmp_path, mailbox, office, postgres_url.replace("mailbot@", "mailbot:hunter2@"))
        site.run()
        yield site


def test_a_running_bot_survives_a_restart_and_is_still_the_only_one(site, postgres):
    with site.process("run"):
        site.logged("Serving")
        postgres.stop()
        try:
            site.post("Oda", CLIMB)
            site.logged("cannot be used")
        finally:
            postgres.start()
        site.expect(ODA, "receipt")
        with pytest.raises(StoreTrouble, match="Another bot is running"):
            site.run()
    assert site.actions == [("Oda", CLIMB)]
    assert "hunter2" not in site.log


def test_a_bot_whose_place_was_taken_during_a_restart_waits_until_it_is_free(site, postgres):
    site.post("Oda", CLIMB)
    with site.opened() as first:
        postgres.stop()
        postgres.start()
        with site.opened(), pytest.raises(StoreTrouble, match="Another bot is running"):
            run_once(first)
        run_once(first)
    assert [letter.kind for letter in site.collect()] == ["receipt"]


def test_a_backup_restores_into_an_empty_database(site, postgres, monkeypatch):
    monkeypatch.setenv("PATH", str(postgres.programs), prepend=os.pathsep)
    site.post("Oda", CLIMB)
    site.run()
    backup, empty = site.folder / "copy", postgres.new_database().replace("+psycopg", "")
    with site.opened():
        site.shell("backup", str(backup))
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    subprocess.run(["pg_restore", "--no-owner", f"--dbname={empty}", backup], check=True)
    site.settings["database"] = empty
    site.save()
    assert site.run() == []
    assert site.actions == [("Oda", CLIMB)]


def everything_in(site):
    with Database(load_config(site.path).database) as database, database.connect() as connection:
        tables = schema.metadata.sorted_tables
        return {each.name: connection.execute(each.select().order_by(*each.primary_key)).all() for each in tables}


def move(site, database):
    before = everything_in(site)
    site.shell("backup", str(backup := site.folder / "moving"))
    site.settings["database"] = database
    site.save()
    site.shell("restore", str(backup))
    backup.unlink()
    assert everything_in(site) == before


def test_a_game_moves_to_sqlite_and_back_in_the_middle_of_a_turn(site):
    first = site.settings["database"]
    site.post("Oda", f"Zoë's\ttab, a \\N, a \\n and 🎲.\n\\.\n\n{CLIMB}")
    site.run()
    move(site, "sqlite:///mailbot.db")
    site.post("Pim", "Pass")
    assert [letter.kind for letter in site.run()] == ["receipt", "draft"]
    move(site, first)
    site.reply(site.last(TELLER, "draft"), "approve")
    site.run()
    assert "Zoë" in site.resolutions[0]
    (kept,) = site.folder.glob("*.replaced.*")
    site.shell("restore", str(kept))
    assert len(site.actions) == 1


def test_a_dump_of_the_first_format_is_restored_and_a_damaged_one_is_not(site, postgres):
    (saved := site.folder / "saved").write_bytes(gzip.decompress(FORMAT_0001.read_bytes()))
    with Database(f"sqlite:///{saved}") as source, Database(postgres.new_database()) as old:
        with source.connect() as rows, old.transaction() as connection:
            upkeep.upgrade(connection, "0001")
            (tables := sqlalchemy.MetaData()).reflect(rows, only=lambda name, _: name != "alembic_version")
            for table in tables.sorted_tables:
                if found := rows.execute(table.select()).mappings().all():
                    connection.execute(table.insert(), found)
        upkeep.back_up(old, dump := site.folder / "dump")
    (half := site.folder / "half").write_bytes(dump.read_bytes()[:-2000])
    before = everything_in(site)
    assert "Nothing has been changed" in site.shell("restore", str(half), status=1)
    assert everything_in(site) == before

    site.shell("restore", str(saved))
    from_sqlite = everything_in(site)
    site.shell("restore", str(dump))
    assert everything_in(site) == from_sqlite
    site.settings["chronicle"] = CHRONICLES
    site.save()
    site.run()
    assert ("Vex", "She will steer.") in site.actions


def test_a_value_that_postgresql_cannot_index_is_a_mails_fault_and_no_outage(site):
    def store_it():
        with site.opened() as bot, bot.database.writing() as records:
            records.inbox.bookmark("account", secrets.token_hex(4000), 1, 1)

    assert "index row" in str(fault_in(store_it))
