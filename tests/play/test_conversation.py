"""Free time: each minute is a slot, and the turn holds them all."""

from itertools import pairwise
from urllib.parse import unquote

import pytest

from tests.club import CLIMB, HOUR, MINUTE, ODA, PIM, TELLER
from tests.play.talk import in_order, speak

PUNCH = "Attack: Oda with Strength + Brawl"


@pytest.fixture
def club(open_club):
    return open_club(turn="free")


def test_talk_is_told_by_its_stamps(club):
    speak(club, "Pim", "09:00", "Knock knock.")
    speak(club, "Pim", "09:02", "Lettuce.")
    speak(club, "Oda", "09:01", "Who is there?")
    club.rule("approve")
    assert in_order(club.resolutions[0].text, "Knock knock", "Who is there", "Lettuce")


def test_a_receipt_says_that_a_post_was_added_and_how_to_replace_instead(club):
    (first,) = speak(club, "Oda", "09:00", "She knocks.")
    assert "Oda - 03/14/15-09:01:00" in unquote(first.links["Say more"])
    (receipt,) = speak(club, "Oda", "09:05", "She rings.")
    assert "withdraw 03/14/15-09:00:00" in receipt
    club.reply(receipt, "withdraw 03/14/15-09:00:00")
    assert club.actions == [("Oda", "She rings.")]


@pytest.mark.parametrize(("line", "left"), [("withdraw", "She knocks."), ("withdraw 9:00", "She rings.")])
def test_withdraw_takes_one_post_of_several(club, line, left):
    speak(club, "Oda", "09:00", "She knocks.")
    club.reply(*speak(club, "Oda", "09:05", "She rings."), line)
    assert club.actions == [("Oda", left)]


def test_a_post_in_the_same_minute_replaces_unless_both_are_kept(club):
    speak(club, "Oda", "09:00", "Knock knock.")
    speak(club, "Pim", "09:00", "Who is there?")
    speak(club, "Oda", "09:00:30", "Lettuce.")
    assert "Knock knock" not in club.draft
    club.reply(club.last(ODA, "receipt"), "keep both")
    club.rule("approve")
    assert in_order(club.resolutions[0].text, "Knock knock", "Who is there", "Lettuce")


def test_a_ruling_follows_its_order_when_an_earlier_one_takes_its_number(club):
    speak(club, "Oda", "09:05", CLIMB)
    speak(club, "Pim", "09:05", "Pass")
    club.rule("dc Oda 9")
    speak(club, "Oda", "09:01", CLIMB)
    club.say(TELLER, "draft")
    assert [club.outcome("Oda", order)[:2] for order in (1, 2)] == [[6, club.outcome("Oda")[1]], [6, 9]]
    assert club.outcome("Oda")[1] != 9


def test_stamps_buy_no_extra_blows_and_an_attack_comes_before_its_answer(club):
    speak(club, "Pim", "09:01", f"He swings.\n{PUNCH}")
    (receipt,) = speak(club, "Pim", "09:02", f"He swings again.\n{PUNCH}, 1 AP")
    assert "is replaced by the one at 09:02" in receipt
    speak(club, "Oda", "09:00", "She ducks.\nDefend: Dexterity + Athletics")
    assert len(club.state["drafts"][0]["outcomes"]) == 2
    club.rule("approve")
    assert in_order(club.resolutions[0].text, "He swings.", "He swings again.", "She ducks.")


def test_an_answered_attack_cannot_be_changed_by_a_later_stamp(open_club):
    club = open_club("five-elements", turn="free")
    speak(club, "Pim", "09:05", "Attack: Oda with Fire")
    assert "Oda - 03/14/15-09:06:00" in club.last(ODA, "notice")
    speak(club, "Oda", "09:06", "Defend: Water")
    speak(club, "Pim", "09:07", "Attack: Oda with Fire + Stubborn")
    assert "has been answered" in club.last(PIM, "receipt")


def test_an_npc_answers_where_the_talk_has_got_to_and_keeps_its_earlier_lines(club):
    club.say(TELLER, "add Tilda: Wits 3")
    speak(club, "Oda", "09:00", "Is it far?")
    speak(club, "Pim", "09:03", "And is it safe?")
    club.rule('as Tilda: "Neither."')
    speak(club, "Oda", "09:07", "Then why go?")
    club.rule('as Tilda: "For the view."\napprove anyway')
    assert in_order(club.resolutions[0].text, "Is it far", "safe", "Neither", "why go", "For the view")
    assert club.state["clock"] == "03/14/15-09:08:00"


def test_talk_after_the_draft_opens_the_next_turn(club):
    speak(club, "Oda", "09:00", "She pours.")
    speak(club, "Pim", "09:05", "He declines.")
    seen = club.draft
    speak(club, "Pim", "09:04", "He sniffs the pot.")
    speak(club, "Oda", "09:03", "She adds sugar.")
    assert "open the next turn: 2" in club.answer(club.reply(seen, "approve\nnarration:\nIt cools."))
    assert "sugar" not in club.resolutions[0]
    assert len(club.letters(ODA, "receipt")) == 2

    speak(club, "Oda", "09:06", "She drinks.")
    speak(club, "Oda", "09:03", "She adds honey.")
    club.rule("approve")
    assert in_order(club.resolutions[1].text, "She adds honey", "He sniffs", "She drinks")
    assert "sugar" not in club.resolutions[1]


@pytest.mark.parametrize("later", [("09:00", "She pours two cups."), ("09:06", "Defend: Dexterity + Athletics, 3 AP")])
def test_a_post_that_changes_what_the_draft_showed_brings_a_new_one(club, later):
    speak(club, "Oda", "09:00", "She pours.")
    speak(club, "Pim", "09:05", PUNCH)
    seen = club.draft
    speak(club, "Oda", *later)
    club.reply(seen, "approve")
    assert not club.resolutions


def test_a_new_post_inside_the_closed_turn_moves_on_but_a_correction_is_late(club):
    speak(club, "Oda", "09:00", "She pours.")
    speak(club, "Pim", "09:05", "He declines.")
    club.rule("approve")
    assert "has moved to the open one" in speak(club, "Oda", "09:03", "She adds sugar.")[0]
    speak(club, "Oda", "09:00", "She pours gin.")
    assert "That turn is past" in club.last(ODA, "receipt")
    assert club.actions == [("Oda", "She adds sugar.")]


def test_while_talk_goes_on_drafts_come_less_and_less_often(open_club):
    club, times = open_club(turn="free", settle="10m"), []
    for minute in range(40):
        speak(club, ("Oda", "Pim")[minute % 2], f"09:{minute:02}", f"Line {minute}.")
        times += [club.now for letter in club.wait(11 * MINUTE) if letter.kind == "draft"]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert 3 <= len(times) <= 6
    assert gaps == sorted(set(gaps))
    club.wait(12 * HOUR)
    assert "Line 39." in club.draft


def test_talk_is_not_lost_when_turns_become_fixed(club):
    speak(club, "Oda", "09:00", f"First she looks.\n{CLIMB}, 1 AP")
    speak(club, "Oda", "09:02", f"Then she leaps.\n{CLIMB}, 2 AP")
    club.say(TELLER, "turn 10m")
    assert club.actions == [("Oda", f"First she looks.\n{CLIMB}, 1 AP\n\nThen she leaps.\n{CLIMB}, 2 AP")]


def test_keep_both_cannot_change_an_attack_that_has_been_answered(open_club):
    club = open_club("five-elements", turn="free")
    speak(club, "Oda", "09:00", "Attack: Pim with Fire")
    speak(club, "Oda", "09:01", "Attack: Pim with Water + Quick")
    speak(club, "Oda", "09:01", "Never mind.")
    receipt = club.last(ODA, "receipt")
    speak(club, "Pim", "09:02", "Defend: Earth")
    assert "has been answered" in club.answer(club.reply(receipt, "keep both"))
    assert club.outcome("Oda")[0] == 1
