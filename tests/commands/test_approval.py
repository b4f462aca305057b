"""Approval is of a text, and lines run from top to bottom."""

import pytest

from tests.club import CLIMB, LIST, ODA, PIM, TELLER, stamp

SECOND = "second@example.org"


@pytest.fixture
def fight(club):
    club.say(TELLER, "add Thug: Strength 5, Stamina 1\nas Thug: Attack: Pim with Strength")
    club.say(TELLER, "add Spy: Wits 3\nhide Spy\nas Spy: He pours the vellum poison.")
    club.play(oda="Attack: Thug with Dexterity + Athletics, 2 AP", ruling=None)
    return club


def test_what_stands_below_approve_happens_after_the_turn(fight):
    fight.rule("approve\nremove Thug\nshow Spy\nset Oda ap 4")
    assert "Attacks Thug" in fight.resolutions[0]
    assert "vellum" not in fight.resolutions[0]
    assert (fight.sheet("Pim")["wounds"], fight.sheet("Oda")["ap"]) == (2, 4)


@pytest.mark.parametrize("line", ["as Thug: He grins.", "withdraw Pim", "show Spy", "remove Thug"])
def test_a_change_above_approve_brings_a_new_draft(fight, line):
    assert fight.reply(fight.draft, f"{line}\napprove")[-1].kind == "draft"
    assert fight.resolutions == []


@pytest.mark.parametrize(("line", "posts"), [("as Thug: He grins.", 1), ("show Spy", 0), ("remove Thug", 0)])
def test_anyway_excuses_only_rulings(fight, line, posts):
    fight.rule(f"{line}\napprove anyway")
    assert len(fight.resolutions) == posts


def test_anyway_excuses_nobody_elses_change(open_club):
    club = open_club(storytellers=[TELLER, SECOND])
    club.play(ruling=None)
    seen = club.draft
    club.reply(club.last(SECOND), "dc Oda 12")
    club.reply(seen, "approve anyway")
    assert club.resolutions == []


def test_a_draft_is_good_for_as_long_as_it_shows_what_would_happen(club):
    club.play(ruling=None)
    first = club.draft
    club.rule("dc Oda 4\ndeadline 1d")
    club.post("Oda", "For later.", turn=2)
    club.reply(first, "approve")
    assert len(club.resolutions) == 1


def test_lines_below_an_approval_that_brings_a_draft_wait_for_it(fight):
    fight.rule("approve\ndamage Oda 3\nremove Thug\ntell Pim: It stings.\nstatus\nnarration:\nDown he goes.")
    assert (fight.resolutions, fight.letters(PIM, "notice")) == ([], [])
    assert "1. remove Thug 2. tell Pim: It stings." in fight.draft
    fight.rule("approve\nremove Thug")
    assert "Down he goes." in fight.resolutions[0]
    assert ("Thug" in fight.state["characters"], sum("It stings." in x for x in fight.letters(PIM))) == (False, 1)


def test_a_waiting_line_is_tried_at_once(fight):
    answer = fight.rule("approve\ndamage Oda 3\nremove Thugg")
    assert "NOT DONE 3." in answer
    assert len(fight.letters(TELLER, "draft")) == 1


def test_a_waiting_line_can_be_dropped_or_mended(fight):
    fight.rule("approve\ndamage Oda 3\nremove Thug\nset Oda ap 1")
    fight.rule("approve\nfix 1: none\nfix 2: set Oda ap 2")
    assert ("Thug" in fight.state["characters"], fight.sheet("Oda")["ap"]) == (True, 2)


def test_a_waiting_line_that_has_gone_wrong_is_mended_like_any_other(fight):
    fight.rule("approve\ndamage Oda 3\nremove Spy")
    fight.rule("remove Spy")
    fight.reply(fight.rule("approve"), "fix 2: none")
    assert len(fight.resolutions) == 1


def test_discard_says_which_waiting_lines_it_drops(fight):
    fight.rule("approve\ndamage Oda 3\nremove Thug")
    assert 'the waiting line "remove Thug"' in fight.rule("discard")
    fight.rule("approve")
    assert "Thug" in fight.state["characters"]


@pytest.mark.parametrize("order", ["approve\n{}", "{}\napprove"])
def test_a_new_scene_follows_the_approval_and_takes_the_actions_below_it(club, order):
    club.play(ruling=order.format("scene The Roof\nadd Crow: Wits 3\nas Crow: Action: Wits\ndc Crow 1"))
    assert [("Roof" in post.subject, "Crow" in post) for post in club.letters(LIST)] == [(False, False), (True, False)]
    assert club.actions == [("Crow", "Action: Wits")]


def test_public_text_is_composed_once_the_whole_mail_has_run(club):
    club.say(TELLER, "add Watcher: Wits 3\nscene The Docks: Oda, Watcher\nhide Watcher")
    assert "In it: Oda." in club.last(LIST)


@pytest.mark.parametrize("ruling", ["as Oda: Pass", "withdraw Pim", "narration:\nLate.", "discard", "reveal Oda"])
def test_a_reply_to_a_decided_draft_touches_no_newer_turn(club, ruling):
    club.play()
    old = club.draft
    club.play(1, ruling=None)
    (answer,) = club.reply(old, ruling)
    assert f"{stamp()}, which is over" in answer
    assert club.actions == [("Oda", CLIMB), ("Pim", "Pass")]


def test_a_secret_attack_and_a_standing_order_leave_a_draft_that_can_be_approved(open_club):
    club = open_club("five-elements")
    club.post("Oda", "Pass")
    club.whisper("Pim", "Attack: Oda with Fire")
    club.say(ODA, "standing: Defend: Water")
    club.rule("approve")
    assert len(club.resolutions) == 1


def test_orders_given_for_a_player_keep_their_words(club):
    answer = club.play(oda=f"Oda looms.\n{CLIMB}", ruling="as Oda: Defend: Dexterity\napprove anyway")
    assert "Dropped: the orders of Oda's action" in answer
    assert "Oda looms." in club.resolutions[0]
    assert "Defends" in club.resolutions[0]
    assert "post it yourself" not in club.last(ODA, "notice")


def test_a_draft_says_what_the_victim_of_a_secret_will_read(open_club):
    club = open_club("five-elements")
    club.whisper("Oda", "Attack: Pim with Water\nConsequence: Robbed")
    club.post("Pim", "Pim looms.")
    assert "its player will read: Consequences none → Robbed" in club.draft
    assert "as Pim: Defend" not in club.draft


def test_a_draft_says_why_an_exchange_does_not_wait_for_everyone(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Bao: Fire 2")
    club.say(TELLER, "as Bao: Attack: Oda with Fire")
    club.post("Oda", "Defend: Air")
    assert "After approval, a post for Pim is for the next turn" in club.draft
