"""What is peculiar to PostgreSQL. `make test-servers` also runs the whole default suite on it."""

import os
import secrets
import stat
import subprocess
from pathlib import Path

import pytest
import sqlalchemy

from mailbot.config import values
from mailbot.demo.servers import ImapServer, PostOffice
from mailbot.intake.faults import fault_in
from mailbot.service.once import run_once
from mailbot.store.trouble import StoreTrouble
from tests.club import CLIMB, ODA
from tests.service.premises import Site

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


def test_a_value_that_postgresql_cannot_index_is_a_mails_fault_and_no_outage(site):
    def store_it():
        with site.opened() as bot, bot.database.writing() as records:
            records.inbox.bookmark("account", secrets.token_hex(4000), 1, 1)

    assert "index row" in str(fault_in(store_it))
