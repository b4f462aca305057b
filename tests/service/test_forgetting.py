"""`mailbot forget`. What should be gone is looked for in every table, unpacked, and in the database's own files."""

import email
import email.policy
import gzip
import io
import json
import re
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from html import unescape
from urllib.parse import unquote

import pytest
import sqlalchemy as sa
import zstandard
from click.testing import CliRunner

from mailbot.cli import main
from mailbot.config import load_config
from mailbot.store import schema
from mailbot.store.database import Database
from tests.club import BOT, CLIMB, HOUR, LIST, ODA, PIM, TELLER, as_toml, chronicle, compose, post_by, reply_to, stamp
from tests.commands.test_pictures import png

HOME = "o.lindqvist@home.example"


def unpacked(data):
    """Some bytes, and all that they hold when they are read as a mail or as compressed data."""
    yield data.decode(errors="replace")
    for expand in (gzip.decompress, zlib.decompress, zstandard.decompress):
        with suppress(Exception):
            yield from unpacked(expand(data))
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield from (text for name in archive.namelist() for text in unpacked(archive.read(name)))
    if re.match(rb"[\w-]+: ", data):
        for part in email.message_from_bytes(data, policy=email.policy.default).walk():
            yield from map(str, part.values())
            if (content := part.get_payload(decode=True)) and content != data:
                yield from unpacked(content)


def leftovers(file):
    """Its bytes, and each compressed value that begins anywhere in them, a freed page too."""
    data = file.read_bytes()
    yield data.decode(errors="replace")
    for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), data):
        with suppress(zstandard.ZstdError):
            yield from unpacked(zstandard.ZstdDecompressor().decompressobj().decompress(data[frame.start() :][:65536]))


def rows(club, table):
    with Database(load_config(club.path).database) as database, database.connect() as connection:
        return connection.exec_driver_sql(f'SELECT * FROM "{table}"').mappings().all()


def traces(club, *words):
    """Where each of the words is still to be found."""
    found = {}
    for table in schema.metadata.tables:
        for column, value in (item for row in rows(club, table) for item in row.items()):
            texts = list(unpacked(value)) if isinstance(value, bytes) else [str(value)]
            with suppress(ValueError, TypeError):
                texts.append(json.dumps(json.loads(texts[-1]), ensure_ascii=False))
            found[f"{table}.{column}"] = found.get(f"{table}.{column}", "") + unescape(unquote(" ".join(texts)))
    found |= {
        file.name: " ".join(leftovers(file))
        for file in club.path.parent.glob("mailbot.db*")
        if file.suffix != ".backup"
    }
    places = {word: [place for place, text in found.items() if word.lower() in text.lower()] for word in words}
    return {word: where for word, where in places.items() if where}


def stop(club):
    """And save the settings, which the bot has not seen."""
    club.__exit__()
    club.path.write_text("".join(f"{key} = {as_toml(value)}\n" for key, value in club.settings.items()), "utf-8")


def unlist(club, character=0):
    del club.settings["chronicle"][0]["character"][character]["player"]


def forget(club, address=ODA):
    stop(club)
    return club.shell("forget", address, "--yes")


def with_picture(mail, shade):
    mail.add_attachment(png(shade), "image", "png", filename=f"sketch{shade}.png")
    return mail


def a_life_at_the_table(club):
    """Returns all that is to be forgotten."""
    club.say(TELLER, f"address Oda {HOME}")
    club.say(ODA, "signature: Odalys Lindqvist, Harbourmaster")
    club.say(ODA, "note plans: Sell the amethyst to the ferryman.\n")
    club.say(ODA, "ask Is the smörgåsbord poisoned?")
    club.say(ODA, "ask Zugzwang?")
    club.say(ODA, "request Oda bought a grapnel last week")
    club.say(TELLER, "allow 1")
    club.say(ODA, "request Oda has a cousin in the mint")
    club.say(ODA, "standing: Defend: Dexterity - behind the tapestry")
    club.say(ODA, "note debts: Owes the bellfounder.\n\nfrobnicate\nwithdraw Nobody")
    club.say(TELLER, "tell Oda: The abbot is your grandfather, and he knows it.")
    club.say(TELLER, "tell Oda: Quicksilver.\n\ngive Nobody to me")
    club.say(TELLER, "tell Oda: Quicksilver.")
    club.say(TELLER, "tell Pim: The cellar floods at midnight.")
    key = club.last(ODA).key
    secret = "She pockets the quartz ledger while nobody is looking.\n\nAction: Dexterity - palm the signet"
    club.deliver(with_picture(compose(ODA, BOT, f"[Rust] Oda - {stamp()} - {key}", secret), 1))
    club.post("Oda", "Oda hums a madrigal, then thinks better of it.")
    club.deliver(with_picture(post_by("Oda", f"Oda climbs the zinc fence.\n\n{CLIMB}"), 2))
    club.post("Pim", "Pim keeps watch.", Cc=f"Odalys Lindqvist <{ODA}>")
    club.say(TELLER, "note thefts: She pockets the quartz ledger while nobody is looking. Pim suspects.")
    club.rule("approve")
    club.say(TELLER, "history\nbook")
    club.say(TELLER, f"announce: Write to {ODA.upper()} for the rota.")
    club.write(HOME, "She bribes the nightwatchman.", f"[Rust] Oda - {stamp(1)}")
    club.post("Oda", "Has anyone seen my barometer?", subject="Re: [Rust] chat", sender=HOME)
    club.whisper("Oda", "Ransack", 1)
    club.play(1, oda="Oda whistles a sarabande.", pim="Pim yawns.", ruling=None)
    club.post("Oda", "A flood of marzipan.\n" + "Action: Dexterity\n" * 200, 2)
    club.write(ODA, "This is about the heliotrope.", hold=True)
    secrets = "amethyst smörgåsbord zugzwang grapnel cousin tapestry bellfounder grandfather quartz signet madrigal"
    others = "quicksilver nightwatchman barometer ransack sarabande marzipan heliotrope harbourmaster odalys sketch1"
    return [ODA, HOME, *secrets.split(), *others.split(), *(letter.key for letter in club.letters(ODA))]


@pytest.mark.parametrize("has_left", [False, True])
def test_nothing_of_theirs_is_left_in_any_table_and_the_game_goes_on(club, has_left):
    gone = a_life_at_the_table(club)
    unlist(club)
    if has_left:
        club.restart()
    assert list(traces(club, *gone)) == gone
    sheets, book, ledger = club.state["characters"], club.shell("export", "Rust"), rows(club, "ledger")

    assert "The mailbox and backups are untouched" in forget(club, HOME)
    assert traces(club, *gone) == {}
    assert len(rows(club, "pictures")) == 1
    assert (club.state["characters"], rows(club, "ledger")) == (sheets, ledger)
    after = club.shell("export", "Rust")
    assert after == book.replace(ODA.upper(), "[forgotten]").replace(
        "A player&#39;s character", "An NPC", int(not has_left)
    )
    assert "zinc fence" in after
    assert "cellar floods" in club.shell("export", "Rust", "--reader", PIM)
    assert json.loads(club.shell("export", "Rust", "--format", "json"))["title"] == "Rust"
    assert "Forgotten." in club.shell("log")

    sent = len(club.sent)
    club.restart()
    assert any("has been forgotten" in letter for letter in club.sent[sent:])
    club.rule("approve")
    assert "Pim yawns" in club.resolutions[-1]
    club.say(TELLER, f"retcon {stamp()}\ndc Oda 9")
    club.rule("approve")
    assert "zinc fence" in club.resolutions[-1]
    assert "Pim suspects" in club.say(TELLER, "notes\nsearch zinc\nstatus\nhistory\nbook")
    assert [letter for letter in club.sent[sent:] if letter.to in (ODA, HOME)] == []
    assert (traces(club, *gone), club.status["mail"]["parked"]) == ({}, 0)


def test_reading_the_mailbox_again_brings_nothing_back_and_they_can_be_invited_again(club):
    gone, welcome = a_life_at_the_table(club), club.last(ODA, "welcome")
    unlist(club)
    forget(club)
    club.restart()
    with club.bot.database.writing() as records:
        records.inbox.receive(club.mailbox)
    assert (club.run(), traces(club, *gone)) == ([], {})

    club.wait(HOUR)
    assert "NOT DONE" not in club.say(TELLER, f"give Oda to {ODA}")
    assert "amethyst" not in club.say(ODA, "notes\nhistory")
    club.post("Oda", "Oda is back.", 1)
    assert ("Oda", "Oda is back.") in club.actions
    assert [letter.kind for letter in club.reply(welcome, "away")] == ["confirm"]


def test_it_shows_what_would_go_and_asks(club):
    club.say(TELLER, "add Vex for vex@example.org: Wits 2")
    club.whisper("Vex", "Vex pockets the quartz ledger.")
    stop(club)
    before, words = {name: rows(club, name) for name in schema.metadata.tables}, ["forget", "Vex@Example.org"]
    for answer in ("n\n", ""):
        asked = CliRunner().invoke(main, [*words, "--config", str(club.path)], input=answer)
        assert asked.exit_code == 1
        assert all(each in asked.output for each in ("1  secret actions", "1  mails from them", "NPC: Vex"))
        assert "quartz" not in asked.output
        assert {name: rows(club, name) for name in schema.metadata.tables} == before
    assert CliRunner().invoke(main, [*words, "--config", str(club.path)], input="y\n").exit_code == 0
    assert traces(club, "vex@", "quartz") == {}
    assert "holds nothing of vex@example.org" in club.shell(*words, "--yes", status=1)


def test_it_says_what_to_do_first(club):
    assert "Stop it first" in club.shell("forget", ODA, "--yes", status=1)
    club.say(TELLER, f"address Oda {HOME}")
    stop(club)
    for address, advice in [
        (HOME, "delete the `player` line of Oda"),
        (TELLER, "out of `storytellers`"),
        ("owner@example.org", "Name another `owner`"),
        (LIST, "not a person's"),
        ("Oda", "not a mail address"),
    ]:
        assert advice in club.shell("forget", address, "--yes", status=1)
    assert traces(club, HOME)


def test_other_peoples_waiting_mail_is_still_played_and_a_like_address_is_left_alone(club):
    club.say(TELLER, f"add Yoda for y{ODA}: Wits 2\nadd Jo for jo.{ODA}: Wits 2")
    club.post("Pim", f"Pim asks {ODA} about the café.", Cc=ODA, hold=True)
    unlist(club)
    forget(club)
    club.restart()
    assert club.actions == [("Pim", "Pim asks [forgotten] about the café.")]
    assert set(club.state["routes"]) == {TELLER, PIM, f"y{ODA}", f"jo.{ODA}"}


def test_letters_that_had_not_left_go_too_but_for_the_resolution(club):
    club.whisper("Oda", "She pockets the quartz ledger.")
    club.play(oda=f"Oda chalks {ODA} on the wall.", ruling=None)
    club.deliver(reply_to(club.draft, "approve"), hold=True)
    club.deliver(reply_to(club.last(ODA, "welcome"), "ask Where is the amethyst kept?"), hold=True)
    club.bot.intake.handle_batch()
    club.bot.keep_time(club.now)
    club.deliver(reply_to(club.last(ODA, "welcome"), "ask Who guards the tapestry?"), hold=True)
    club.bot.intake.handle_batch()
    unlist(club)
    assert "will now not be sent" in forget(club)
    assert traces(club, ODA, "quartz", "amethyst", "tapestry") == {}
    club.restart()
    assert "Oda chalks [forgotten] on the wall." in club.resolutions[-1]


def test_a_draft_that_had_not_left_is_written_anew(club):
    club.say(TELLER, "add Vex for vex@example.org: Wits 2\nremove Vex")
    club.post("Oda", CLIMB, hold=True)
    club.post("Pim", "Pim writes to vex@example.org.", hold=True)
    club.bot.intake.handle_batch()
    club.bot.keep_time(club.now)
    forget(club, "vex@example.org")
    club.restart()
    assert ["Pim writes to [forgotten]." in each for each in club.letters(TELLER, "draft")] == [True]


def test_a_secret_task_loses_its_name_and_keeps_its_numbers(club):
    club.whisper("Oda", "Task: Dexterity + Athletics - tunnel to the mausoleum")
    club.play(oda="Pass", ruling="task Oda 10s")
    club.rule("approve")
    assert "ledger.effects" in traces(club, "mausoleum")["mausoleum"]
    unlist(club)
    forget(club)
    assert traces(club, "mausoleum") == {}
    club.restart()
    for turn in (1, 2, 3):
        club.post("Pim", "Pim waits.", turn)
        club.rule("approve")
    assert len(club.resolutions) == 4
    with club.bot.games() as games:
        assert games.named("Rust").chronicle.ledger.unexplained(["Oda", "Pim"]) == []


def test_a_storyteller_a_stranger_and_a_chronicle_that_has_left_the_config(open_club):
    club = open_club(others=[chronicle(title="Salt", list="salt@lists.example.org")])
    club.post("Zed", "Zed juggles a pomegranate.")
    club.post("Oda", CLIMB, hold=True)
    club.post("Pim", "Pass")
    club.rule("approve\nnarration:\nThe roof holds.")
    salt = club.settings["chronicle"].pop()
    club.settings["chronicle"][0]["storytellers"] = salt["storytellers"] = ["heir@example.org"]
    forget(club, TELLER)
    forget(club, "zed@example.org")
    assert traces(club, TELLER, "zed@", "pomegranate") == {}
    club.settings["chronicle"].append(salt)
    club.restart()
    assert len(club.letters("heir@example.org", "welcome")) == 2
    assert "The roof holds." in club.shell("export", "Rust")


def test_a_table_that_nobody_thought_of_is_swept(club):
    novelty = sa.Table(
        "novelty", schema.metadata, sa.Column("id", sa.Integer, primary_key=True), sa.Column("x", sa.Text)
    )
    try:
        with club.bot.database.transaction() as connection:
            novelty.create(connection)
            connection.execute(novelty.insert(), {"id": 1, "x": f"Refused by <{ODA}>."})
        unlist(club)
        forget(club)
        assert [row["x"] for row in rows(club, "novelty")] == ["Refused by <[forgotten]>."]
    finally:
        schema.metadata.remove(novelty)


def test_the_log_keeps_no_bytes_though_another_program_has_the_database_open(sqlite_site):
    site = sqlite_site
    with closing(sqlite3.connect(site.folder / "mailbot.db")) as other:
        other.execute("SELECT * FROM inbox").fetchall()
        site.whisper("Oda", "She pockets the quartz ledger.")
        site.run()
        assert b"quartz" in (site.folder / "mailbot.db-wal").read_bytes()
        unlist(site)
        site.save()
        site.shell("forget", ODA, "--yes")
        assert traces(site, ODA, "quartz") == {}
    with site.opened() as bot, bot.database.transaction() as connection:
        connection.execute(schema.bookmarks.delete())
    site.run()
    assert traces(site, ODA, "quartz") == {}


@pytest.mark.parametrize("has_left", [False, True])
def test_a_row_that_is_marked_secret_goes_from_their_sheet(club, has_left):
    club.say(ODA, "set Oda:\nClan: Toreador\nSecret: the egg was laid in her husband's grave")
    club.say(TELLER, "allow 1")
    club.play()
    club.say(TELLER, "sheet Oda")
    if has_left:
        club.say(ODA, "leave")
    unlist(club)
    forget(club)
    assert traces(club, "husband") == {}
    club.restart()
    assert "Clan: Toreador; Secret: [forgotten]" in club.say(TELLER, "sheet Oda")
    club.shell("check")
