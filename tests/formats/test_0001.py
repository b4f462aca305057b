"""A database that release 0.1.0 played is upgraded, and everything that it left unfinished is finished."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.command import upgrade
from alembic.config import Config

from mailbot.store import upkeep
from mailbot.store.database import Database
from tests.club import LIST, ODA, PIM, TELLER, Club, stamp
from tests.formats.play_0001 import CHRONICLES, SALT, SECOND, VEX
from tests.servers.processes import free_port
from tests.service.test_forgetting import forget, traces

HERE = Path(__file__).parent
SALTER = "salter@example.org"


@pytest.fixture
def saved(tmp_path):
    (file := tmp_path / "saved").write_bytes(gzip.decompress((HERE / "0001.db.gz").read_bytes()))
    return file


@pytest.fixture
def old(tmp_path, office, database, saved):
    """The rows are copied, so that this runs on PostgreSQL too."""
    source, tables = sa.create_engine(f"sqlite:///{saved}"), sa.MetaData()
    with Database(database) as opened, opened.transaction() as connection, source.connect() as rows:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", upkeep.MIGRATIONS)
        upgrade(config, "0001")
        tables.reflect(rows)
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (found := rows.execute(table.select()).mappings().all()):
                connection.execute(table.insert(), found)
    source.dispose()
    with Club(tmp_path, office, database, CHRONICLES, listen={"port": free_port()}) as club:
        club.now += 3600
        yield club


@pytest.fixture
def reply(old, saved):
    """Answers the last letter of a kind that someone was sent before the upgrade, whose context held some words."""

    def send(address, kind, text, holding="", title="rust"):
        query = """SELECT key FROM keys JOIN outbox ON token = key
            WHERE recipient = ? AND keys.kind = ? AND keys.chronicle = ? AND about LIKE ? ORDER BY keys.id DESC"""
        with closing(sqlite3.connect(saved)) as connection:
            (key,) = connection.execute(query, (address, kind, title, f"%{holding}%")).fetchone()
        return old.write(address, text, f"Re: ({key})")

    return send


def test_a_person_from_before_the_upgrade_can_be_forgotten(old):
    old.settings["chronicle"] = json.loads(json.dumps(CHRONICLES))
    for character in (each for chronicle in old.settings["chronicle"] for each in chronicle["character"]):
        if ODA in character.get("player", ""):
            del character["player"]
    said = forget(old)
    assert ("secret actions" in said, "made this backup earlier" in said) == (True, True)
    assert traces(old, ODA) == {}
    old.restart()
    assert ODA not in old.state["routes"]


def test_it_opens_whole(old):
    before, now = json.loads((HERE / "0001.status.json").read_text())["chronicles"], old.status["chronicles"]
    before["Rust"]["actions"].append({"character": "Vex", "slot": stamp(6), "secret": False, "text": "She will steer."})
    before["Rust"]["awaited"] = ["Vex"]  # That post was still unread, and it ends an absence.
    for draft in (draft for state in now.values() for draft in state["drafts"]):
        del draft["scene"]  # Format 0001 had only one.
    for sheet in (sheet for state in now.values() for sheet in state["characters"].values()):
        assert sheet.pop("traits")
        assert sheet.pop("pools") == {}
    assert {title: {key: now[title][key] for key in state} for title, state in before.items()} == before
    assert "every sheet agrees" in old.shell("check")
    assert old.status["mail"]["parked"] == 1
    book = old.shell("export", "Rust", "--format", "md")
    assert all(words in book for words in ("The tide is out", "A gull screams", "Thug is Injured"))
    assert not any(words in book for words in ("vellum", "bought rope", "Wraith"))
    assert all(words in old.shell("export", "Rust", "--reader", ODA) for words in ("vellum", "bought rope"))


def test_what_was_unsent_or_unread_is_dealt_with_and_no_draft_is_repeated(old):
    expected = [(SALTER, "notice"), (ODA, "receipt"), (PIM, "answer"), (PIM, "receipt"), (VEX, "receipt")]
    assert [(letter.to, letter.kind) for letter in old.sent] == expected


@pytest.mark.parametrize("teller", [TELLER, SECOND])
def test_its_draft_is_approved_at_once(old, reply, teller):
    reply(teller, "draft", "approve")
    assert all(words in old.resolutions[0] for words in ("The mast sways", "She climbs the mast"))
    assert old.sheet("Oda")["ap"] == 3
    assert "drifts" not in old.resolutions[0]


@pytest.mark.parametrize(
    ("holding", "before", "text"),
    [('"revision":4', "", "approve"), ("", "show Wraith", "approve"), ("", "", "show Wraith\napprove")],
)
def test_a_draft_that_shows_something_else_is_not(old, reply, holding, before, text):
    if before:
        reply(TELLER, "welcome", before)
    assert reply(TELLER, "draft", text, holding)[-1].kind == "draft"
    assert old.resolutions == []


def test_a_ruling_on_a_turn_that_was_over_is_refused(old, reply):
    assert "which is over" in old.answer(reply(TELLER, "draft", "dc Oda 1", '"revision":1'))


def test_its_retcon_is_approved_at_once(old, reply):
    reply(TELLER, "draft", "approve", '"retcon":true')
    assert all(words in old.resolutions[0] for words in ("takes the place", "A gull screams", "failure"))
    assert "vellum" not in old.resolutions[0]


def test_its_requests_are_answered(old, reply):
    reply(TELLER, "welcome", "allow 2\nallow 3")
    reply(TELLER, "welcome", "allow 4\ndamage Pim 1")
    old.rule("approve")
    assert "quicker than that" in old.resolutions[0]
    assert "attacks thug" in old.resolutions[0].text.lower()
    assert all(words in old.answer(reply(PIM, "welcome", "history\nsheet Ferret")) for words in ("mill", "Dexterity 5"))


def test_its_held_mail_is_confirmed(old, reply):
    for address, kind in ((PIM, "confirm"), (VEX, "hint"), (TELLER, "confirm")):
        reply(address, kind, "confirm")
    reply(TELLER, "welcome", "address Pim pim@work.example.org")
    posts = {("Pim", "He hides the garnet."), ("Vex", "Action: Wits - listen"), ("Pim", "From the office.")}
    assert posts <= set(old.actions)
    assert (old.sheet("Vex")["ap"], "oars" in old.last(VEX)) == (2, True)


def test_its_receipts_still_void_and_its_revoked_key_stays_dead(old, reply):
    reply(ODA, "receipt", "not me")
    assert ("Oda", "First thoughts.") in old.actions
    assert [letter.kind for letter in reply(SECOND, "welcome", "pause")] == ["confirm"]


def test_a_hidden_npc_that_had_left_is_still_a_secret(old, reply):
    reply(TELLER, "welcome", "announce:\nA Ghost walks.")
    assert old.letters(LIST) == []


def test_its_story_by_hand_is_approved(old, reply):
    reply(SALTER, "draft", "approve", title="salt")
    assert "circle" not in old.last(SALT)
    assert "They circle in the fog." in old.shell("export", "Salt")
    assert old.status["chronicles"]["Salt"]["characters"]["Oda"]["ap"] == 2


def test_its_story_by_hand_can_be_voided(old, reply):
    reply(SALTER, "receipt", "not me", title="salt")
    assert old.status["chronicles"]["Salt"]["drafts"] == []
