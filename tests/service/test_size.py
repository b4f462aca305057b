"""The database stays small, and still has all that may be asked of it."""

import random
import sqlite3
import string
from contextlib import closing

import pytest
import sqlalchemy as sa

from mailbot.store import schema, thinning
from tests.club import CLIMB, HOUR, LIST, ODA, Club, chronicle, compose, post_by, stamp
from tests.hosting.conftest import OWN_LIST, hosted
from tests.servers.processes import free_port
from tests.service.test_lost_posts import HEADERS, bounced

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli"]
CAST = [{"name": name, "player": f"{name.lower()}@example.org", "traits": {"Dexterity": 3}} for name in NAMES]


def stories():
    """Posts of 1.5 KB that compress to half, as English does."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase[:16], k=chance.randint(2, 7))) for _ in range(600)]
    while True:
        yield " ".join(chance.choices(words, [1 / rank for rank in range(8, 608)], k=272)) + "."


def used(folder):
    with closing(sqlite3.connect(folder / "mailbot.db")) as file:
        pages, free, size = (
            file.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size


def play(club, turn, prose, own_list):
    club.now += HOUR
    for name in NAMES:
        text, subject = next(prose), f"[Rust] {name} - {stamp(turn)}"
        body = f"{text}\n\nAction: Dexterity"
        mail = (
            compose(f"{name.lower()}@example.org", OWN_LIST, subject, body) if own_list else post_by(name, body, turn)
        )
        mail.add_alternative(f"<div>{text}</div><div>Action: Dexterity</div>", subtype="html")
        club.deliver(mail, hold=name != NAMES[-1])
    club.rule("approve")
    if not own_list:
        club.deliver(HEADERS + club.resolutions[-1].raw, hold=True)


@pytest.mark.parametrize("own_list", [False, True])
def test_a_post_takes_under_8_kb_and_all_mail_is_kept_whole(tmp_path, office, own_list):
    settings, prose, turns = (hosted if own_list else chronicle)(character=CAST), stories(), 20
    with Club(tmp_path, office, f"sqlite:///{tmp_path}/mailbot.db", [settings]) as club:
        play(club, 0, prose, own_list)
        before = used(tmp_path)
        for turn in range(1, turns + 1):
            play(club, turn, prose, own_list)
        assert (used(tmp_path) - before) / (turns * len(NAMES)) < 8000
        with club.bot.database.reading() as records:
            kept = records.inbox.contents(list(records.inbox.log(parked=False, most=None)))
    assert kept == [raw for raw, _, _ in club.mailbox]


def test_a_secret_in_a_draft_of_long_ago_is_still_recognised(club):
    secret = "She slips the vellum fragment into her boot while the ferryman is counting his coins."
    club.whisper("Oda", secret)
    club.play(ruling=None)
    old = club.draft
    club.rule("approve")
    for turn in range(1, 4):
        club.play(turn)
    club.reply(old, f"announce:\n{secret}", quote=False)
    assert not any("vellum" in letter for letter in club.letters(LIST))
    with club.bot.database.reading() as records:
        assert secret.encode() in records.outbox.contents(records.outbox.with_tokens([old.key])[0])


def test_the_one_post_that_the_list_lost_can_be_sent_again_many_turns_later(club):
    for turn in range(5):
        club.play(turn, oda=f"She takes step {turn}.\n{CLIMB}")
        if turn != 1:
            club.deliver(HEADERS + club.resolutions[-1].raw)
    club.reply(club.wait(2 * HOUR)[0], "repost")
    assert club.resolutions[-1].text == club.resolutions[1].text


def test_a_list_that_sends_nothing_back_may_refuse_any_recent_post(club, monkeypatch):
    monkeypatch.setattr(thinning, "POSTS_IN_DOUBT", 2)
    for turn in range(4):
        club.play(turn)
    too_old, oldest_kept = club.resolutions[:2]
    club.reply(club.deliver(bounced(oldest_kept))[0], "repost")
    assert club.resolutions[-1].text == oldest_kept.text
    assert "no such post" in club.answer(club.reply(club.deliver(bounced(too_old))[0], "repost"))


def test_check_finds_a_damaged_mail(open_club):
    club = open_club(top={"listen": {"port": free_port()}})
    club.say(ODA, "status")
    stored = sa.table(schema.inbox_bytes.name, sa.column("raw", sa.LargeBinary))
    with club.bot.database.transaction() as connection:
        connection.execute(stored.update().values(raw=connection.scalar(stored.select())[:-4] + b"oops"))
    assert "inbox_bytes.raw" in club.shell("check", status=1)
