"""Nobody can make the bot write without end, nor make it fall silent."""

from mailbot.outbox.sealing import LARGEST
from tests.club import DAY, HOUR, ODA, OWNER, PIM, TELLER, stamp

RAIN = "Дождь идёт и идёт. " * 400


def test_a_repeated_question_is_answered_once(club):
    club.play(oda="She counts the rivets.")
    assert club.say(ODA, "history\n" * 200).text.count("rivets") == 1


def test_a_long_answer_is_cut_and_says_how_to_get_the_rest(club):
    for turn in range(6):
        club.play(turn, oda=RAIN, pim=RAIN)
    answer = club.say(ODA, "\n".join(f"history {stamp(turn)}" for turn in range(6)) + "\naway")
    assert len(answer.raw) <= LARGEST
    assert "Ask for less at a time" in answer
    assert club.state["awaited"] == ["Pim"]


def test_private_words_that_are_merged_are_parted_and_never_cut(club):
    for number in range(32):
        club.reply(club.last(ODA, "welcome"), f"ask {RAIN} number {number}.", hold=True)
    club.run()
    club.wait(HOUR)
    notices = club.letters(TELLER, "notice")
    assert max(len(letter.raw) for letter in notices) <= LARGEST
    assert all(any(f"number {number}." in letter for letter in notices) for number in range(32))


def test_strangers_and_forgers_cannot_hold_up_a_turn(open_club):
    club = open_club()
    club.settings["smtp"]["daily_limit"] = 60
    club.restart()
    for number in range(70):
        club.post("Oda", "Pass", sender=f"stranger{number}@example.net", hold=True)
        club.write(PIM, "status", hold=True)
    club.run()
    club.play(oda="Action: Dexterity + Athletics, 1 AP")
    assert len(club.resolutions) == 1
    assert club.letters(ODA, "result")
    assert "daily limit" in club.last(OWNER)


def test_a_clock_that_jumps_ahead_and_comes_back_mutes_nobody(club):
    club.wait(400 * DAY)
    club.post("Oda", "Pass")
    for _ in range(25):
        club.reply(club.last(ODA, "welcome"), "status")
    club.wait(-400 * DAY)
    assert "The open turn is" in club.reply(club.last(ODA, "welcome"), "status")[-1]
    club.wait(4 * DAY)
    assert "Nobody posted for Pim" in club.draft


def test_strangers_cannot_keep_a_player_from_confirming(open_club):
    club = open_club()
    club.settings["smtp"]["daily_limit"] = 20
    club.restart()
    for number in range(8):
        club.post("Oda", "Pass", sender=f"stranger{number}@example.net")
    assert [letter.kind for letter in club.write(PIM, "He lifts the key.", f"[Rust] Pim - {stamp()}")] == ["confirm"]
