"""`mailbot restore`, on whichever database the tests run on. Moves between the two are in `tests/servers`."""

import gzip
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from tests.club import CLIMB, ODA, TELLER
from tests.formats.play_0001 import CHRONICLES

FORMAT_0001 = Path(__file__).parents[1] / "formats/0001.db.gz"


def copies(site):
    return sorted(site.folder.glob("*.replaced.*"))


def changed(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)


def test_a_backup_is_restored_and_catches_up_and_what_it_replaced_is_kept(site):
    site.post("Oda", CLIMB)
    site.run()
    site.shell("backup", backup := str(site.folder / "copy"))
    site.post("Pim", "Pass")
    site.run()
    with site.opened():
        assert "Stop it first" in site.shell("restore", backup, status=1)
    assert copies(site) == []

    said = site.shell("restore", backup)
    (kept,) = copies(site)
    assert (str(kept) in said, stat.S_IMODE(kept.stat().st_mode)) == (True, 0o600)
    assert site.actions == [("Oda", CLIMB)]
    site.shell("restore", str(kept))
    assert (site.actions, len(copies(site))) == ([("Oda", CLIMB), ("Pim", "Pass")], 2)

    site.shell("restore", backup)
    site.run()
    site.reply(site.last(TELLER, "draft"), "approve")
    site.run()
    assert len(site.resolutions) == 1
    assert list(site.folder.glob("restoring-*")) == []


def test_a_compressed_backup_of_the_first_format_goes_into_a_new_database(new_site):
    new_site.settings["chronicle"] = CHRONICLES
    new_site.save()
    assert "kept" not in new_site.shell("restore", str(FORMAT_0001))
    new_site.run()
    assert ("Vex", "She will steer.") in new_site.actions
    assert ODA in new_site.state["routes"]


SPOILERS = {
    "empty": lambda file: file.write_bytes(b""),
    "text": lambda file: file.write_text("address = 'bot@example.org'\n"),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-9000]),
    "overwritten": lambda file: file.write_bytes((data := file.read_bytes())[:20_000] + b"?" * 9000 + data[29_000:]),
    "half an archive": lambda file: file.write_bytes(FORMAT_0001.read_bytes()[:5000]),
    "half a dump": lambda file: file.write_bytes(b"PGDMP\x01\x0e"),
    "another program's": lambda file: changed(file, "DROP TABLE alembic_version"),
    "a newer release's": lambda file: changed(file, "UPDATE alembic_version SET version_num = '9999'"),
    "a table is missing": lambda file: changed(file, "DROP TABLE ledger"),
    "a record is wrong": lambda file: changed(file, "UPDATE pages SET record = '[]'"),
    "missing": Path.unlink,
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
def test_a_damaged_or_foreign_file_changes_nothing(club, spoil):
    club.post("Oda", CLIMB)
    club.__exit__()
    (file := club.path.with_name("copy")).write_bytes(gzip.decompress(FORMAT_0001.read_bytes()))
    spoil(file)
    before = sorted(club.path.parent.iterdir())
    said = club.shell("restore", str(file), status=1)
    assert (str(file) in said, "Nothing has been changed" in said) == (True, file.exists())
    assert (sorted(club.path.parent.iterdir()), club.actions) == (before, [("Oda", CLIMB)])


def test_a_database_too_damaged_to_open_is_kept_as_it_is(sqlite_site):
    site = sqlite_site
    site.shell("backup", backup := str(site.folder / "copy"))
    (file := site.folder / "mailbot.db").write_bytes(wreck := b"Not a database. " * 100)
    site.shell("restore", backup)
    assert ([each.read_bytes() for each in copies(site)], stat.S_IMODE(file.stat().st_mode)) == ([wreck], 0o600)
    assert site.run() == []
