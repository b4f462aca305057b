"""A backup is put back, and the mailbox is played again."""

import pytest

from tests.club import CLIMB, DAY, LIST, ODA, OWNER, PIM, TELLER, post_by, reply_to, stamp


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path}/mailbot.db"


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "copy.db"


def game_of(club):
    return club.state | {"deadline": None}, club.shell("export", "Rust", "--format", "markdown", "--reader", TELLER)


def ids(letters):
    return {letter.mail["Message-ID"] for letter in letters if letter.to == LIST}


@pytest.mark.parametrize("turn", ["5s", "free"])
def test_the_mailbox_replays_into_the_same_game(open_club, backup, turn):
    club = open_club(turn=turn, settle="10m", deadline="2d")
    club.shell("backup", str(backup))
    club.say(TELLER, "add Rat: Dexterity 2\nannounce:\nRain.")
    for number in range(4):
        subject = f"[Rust] Oda - {club.state['clock']}"
        club.post("Oda", f"Fence {number}.\n{CLIMB}, 1 AP", subject=subject)
        club.reply(*club.write(ODA, f"Pocket {number}.", subject), "confirm")
        if number % 2:
            club.post("Pim", "Pass", subject=subject.replace("Oda", "Pim"))
        club.wait(3 * DAY)
        club.rule("dc Oda 3\nas Rat: It squeaks.")
        club.rule("dc Odda 4\napprove anyway\ntell Pim: Psst.\nnarration:\nSo it went.")
        club.reply(club.last(TELLER, "answer"), "fix 1: dc Oda 9")
    assert len(club.resolutions) == 4
    before, posted, sent = game_of(club), ids(club.sent), len(club.sent)

    repeated = club.restore(backup)
    assert game_of(club) == before
    assert ids(repeated) <= posted
    assert len(repeated) < sent / 8


def test_keys_sent_since_the_backup_still_work_and_revoked_ones_do_not(club, backup):
    club.shell("backup", str(backup))
    old = club.say(PIM, "status")
    club.say(PIM, "revoke")
    club.play(ruling=None)
    draft = club.draft
    club.restore(backup)
    club.reply(old, "withdraw")
    club.reply(draft, "approve")
    assert len(club.resolutions) == 1
    assert "Pim:" in club.resolutions[0]


def test_a_late_reply_to_an_old_draft_lands_on_no_other_turn(club, backup):
    club.shell("backup", str(backup))
    club.play()
    first = club.draft
    club.play(1, ruling=None)
    club.restore(backup)
    club.reply(first, "approve\nnarration:\nThe first turn again.")
    assert club.state["clock"] == stamp(1)
    assert not any("first turn again" in letter for letter in club.letters(LIST))


@pytest.mark.parametrize("reply", ["set Oda Athletics 0\napprove anyway", "resume"])
def test_an_approval_that_cannot_be_reproduced_holds_later_mail_and_asks(club, backup, reply):
    club.shell("backup", str(backup))
    club.shell("command", "--as", TELLER, "set Oda Athletics 0")
    club.play(ruling="approve\nnarration:\nShe slips.")
    club.play(1, oda="Second turn.")
    posted = len(club.resolutions)
    club.restore(backup)
    assert "She slips." in club.last(TELLER, "notice")
    assert (club.state["clock"], club.status["mail"]["waiting"], len(club.resolutions)) == (stamp(), 3, posted)
    assert "Second turn." not in str(club.actions)

    assert any("held after the restore" in letter for letter in club.reply(club.draft, reply))
    assert club.status["mail"]["waiting"] == 0
    assert club.state["clock"] == (stamp() if reply == "resume" else stamp(2))


def test_a_first_run_stores_old_mail_and_plays_only_the_last_week(club):
    with club.bot.database.writing() as records:
        days = {"Long ago.": 400, "Last month.": 8, "Last night.": 1}
        posts = [(post_by("Oda", text, turn), days[text]) for turn, text in enumerate(days)]
        records.inbox.receive((bytes(post), club.now - age * DAY, False) for post, age in posts)
    club.run()
    assert club.actions == [("Oda", "Last night.")]
    (notice,) = club.letters(OWNER)
    assert "mailbot import" in notice
    assert club.status["mail"]["handled"] == 3


def receive_in_junk(club, mail, age=0):
    with club.bot.database.writing() as records:
        records.inbox.receive([(bytes(mail), club.now - age, False)], junk=True)
    return club.run()


def test_older_mail_in_junk_replaces_nothing_newer(club):
    club.post("Oda", "The new plan.")
    command = reply_to(club.last(ODA, "welcome"), "withdraw")
    for letter in [*receive_in_junk(club, post_by("Oda", "The old plan."), 600), *receive_in_junk(club, command, 600)]:
        assert letter.kind == "confirm"
    assert club.actions == [("Oda", "The new plan.")]


def test_moving_a_post_out_of_junk_releases_it(club):
    post = post_by("Oda", "Mine.")
    assert [letter.kind for letter in receive_in_junk(club, post)] == ["confirm"]
    assert [letter.kind for letter in club.deliver(post)] == ["receipt"]
    assert club.actions == [("Oda", "Mine.")]


def test_an_address_that_was_confirmed_since_the_backup_is_confirmed_again(club, backup):
    club.shell("backup", str(backup))
    phone = "oda@phone.example.net"
    club.reply(*club.reply(club.say(ODA, "status"), "away", sender=phone), "confirm")
    club.post("Oda", "From the train.", sender=phone)
    club.play(oda="Pass", ruling=None)
    club.post("Oda", "From the station.", sender=phone)
    club.rule("approve")
    before = game_of(club)
    club.restore(backup)
    assert game_of(club) == before


def test_a_turn_that_had_a_preview_is_asked_about_once(club, backup):
    club.shell("backup", str(backup))
    club.shell("command", "--as", TELLER, "set Oda Athletics 0")
    club.play(ruling="approve\nnarration:\nShe slips.\n(tell Pim: psst)")
    club.rule("approve")
    club.restore(backup)
    club.reply(club.draft, "set Oda Athletics 0\napprove anyway\nnarration:\nShe slips.")
    assert sum("needs you" in letter for letter in club.letters(TELLER)) == 1
    assert (club.state["clock"], club.status["mail"]["waiting"]) == (stamp(1), 0)


def test_an_approval_of_a_later_turn_waits_until_the_one_that_differs_is_approved(club, backup):
    club.play(ruling=None)
    club.shell("backup", str(backup))
    club.rule("approve\nnarration:\nThe roof is wet.")
    club.settings["chronicle"][0]["character"][0]["traits"]["Dexterity"] = 0
    club.restart()
    club.play(1, ruling="approve\nnarration:\nThe door gives.")
    club.restore(backup)
    assert "The door gives." not in club.last(TELLER, "notice")
    club.reply(club.draft, "approve")
    story = club.shell("export", "Rust", "--format", "markdown")
    assert (club.state["clock"], story.index("roof is wet") < story.index("door gives")) == (stamp(2), True)


def test_an_export_replaces_neither_the_database_nor_a_backup(club, backup):
    club.shell("backup", str(backup))
    for file in (backup, backup.with_name("mailbot.db"), club.path):
        assert "left as it is" in club.shell("export", "Rust", "-o", str(file), status=1)
