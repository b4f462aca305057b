"""From a post to its resolution."""

import pytest

from tests.club import CLIMB, LIST, MINUTE, ODA, PIM, TELLER, stamp


def test_everyone_is_welcomed_once_with_what_they_need(club):
    club.restart()
    assert [(letter.to, letter.kind) for letter in club.sent] == [(who, "welcome") for who in (TELLER, ODA, PIM)]
    assert f"[Rust] Oda - {stamp()}" in club.last(ODA)
    assert "Dexterity 4" in club.last(ODA)
    assert "Brawl" not in club.last(ODA)
    assert "announce:" in club.last(TELLER)


def test_a_whole_turn(club):
    (receipt,) = club.post("Oda", f"Up the drainpipe.\n{CLIMB}, 2 AP - reach the roof")
    assert "Saturday 14 March 2015" in receipt
    assert "Dexterity 4 + Athletics 2 + 2 AP = 8" in receipt
    assert "2 of 5 AP" in receipt
    assert "DC" not in receipt.text

    club.post("Pim", "Pass")
    assert "against DC 5 (assumed): success" in club.draft
    assert "dc Oda 5" in club.draft
    assert club.sheet("Oda")["ap"] == 5

    club.rule("approve\nnarration:\nSlates slide.")
    (resolution,) = club.resolutions
    assert resolution.subject == f"[Rust] {stamp()}"
    for words in (
        "Slates slide.",
        "Up the drainpipe.",
        "Reach the roof: success",
        f"[Rust] Pim - {stamp(1)}",
        "3 days",
    ):
        assert words in resolution
    for number in ("Dexterity", "AP", "DC"):
        assert number not in resolution.text
    assert "(cost 2 AP)" in club.last(ODA, "result")
    assert "DC" not in club.last(ODA, "result").text
    assert club.sheet("Oda")["ap"] == 3


def test_the_draft_shows_the_very_text_that_is_posted(club):
    club.play(ruling="narration:\nThe gutter groans.")
    draft = club.draft
    club.rule("approve")
    assert club.resolutions[0].text in draft.text


def test_the_last_post_to_arrive_wins_whatever_its_date(club):
    club.post("Oda", f"{CLIMB}, 4 AP", Date="Mon, 01 Jan 2035 00:00:00 +0000")
    (receipt,) = club.post("Oda", f"{CLIMB}, 1 AP", subject="[rust] ODA – 3/14/2015 9:00:03 am – no, gently")
    assert "It replaces" in receipt
    assert club.actions == [("Oda", f"{CLIMB}, 1 AP")]


def test_receipts_from_one_pass_are_merged(club):
    club.post("Oda", "First.", hold=True)
    club.post("Oda", "Second.", hold=True)
    (receipt,) = club.post("Oda", "Later.", turn=1)
    assert "Second." in receipt
    assert "This waits for its turn" in receipt


def test_the_draft_waits_until_things_have_settled(open_club):
    club = open_club(settle="10m")
    club.play(ruling=None)
    club.wait(9 * MINUTE)
    club.post("Oda", f"{CLIMB}, 1 AP")
    assert club.wait(9 * MINUTE) == []
    (draft,) = club.wait(MINUTE)
    club.post("Oda", CLIMB)
    assert club.state["drafts"] == []
    (newer,) = club.reply(draft, "approve")
    assert ("has changed since that draft" in newer, newer.kind) == (True, "draft")
    assert not club.resolutions


def test_a_second_approval_changes_nothing(open_club):
    club = open_club(storytellers=[TELLER, "second@example.org"])
    club.play(oda=f"{CLIMB}, 2 AP")
    assert "has approved" in club.last("second@example.org", "notice")
    answer = club.answer(club.reply(club.last("second@example.org", "draft"), "set Oda ap 0\napprove"))
    assert "is over" in answer
    assert (len(club.resolutions), club.sheet("Oda")["ap"]) == (1, 3)


@pytest.mark.parametrize(
    ("ruling", "published"),
    [("dc Oda 4\napprove", 1), ("dc Oda 9\napprove", 0), ("set Pim ap 1\napprove", 0), ("dc Oda 9\napprove anyway", 1)],
)
def test_a_ruling_that_changes_a_verdict_or_a_sheet_is_shown_first(club, ruling, published):
    club.play(ruling=ruling)
    assert len(club.resolutions) == published
    assert len(club.letters(TELLER, "draft")) == 2 - published


def test_replacing_an_action_drops_its_rulings_and_says_so(club):
    club.play(pim="Action: Strength + Brawl", ruling="dc Oda 9\nnarration:\nKept.")
    old = club.draft
    club.post("Oda", f"{CLIMB}, 1 AP")
    assert "your rulings on it are dropped" in club.draft
    assert "Kept." in club.draft
    answer = club.answer(club.reply(old, "dc Oda 12\ndc Pim 8"))
    assert "Oda's action has changed since that draft" in answer
    club.reply(answer, "fix 1: none")
    assert (club.outcome("Oda"), club.outcome("Pim")) == ([7, 5, "success"], [7, 8, "failure"])


def test_a_reply_to_a_decided_draft_does_not_rule_on_the_next_turn(club):
    club.play()
    old = club.draft
    club.play(1, ruling=None)
    club.reply(old, "dc Oda 12\nnarration:\nMeant for the last turn.")
    assert club.outcome("Oda") == [6, 5, "success"]
    assert "Meant for" not in club.draft


def test_discard_brings_a_clean_draft(club):
    club.play(ruling="dc Oda 9\nnarration:\nNo good.")
    ruled = club.draft
    club.rule("discard")
    assert club.outcome("Oda") == [6, 5, "success"]
    assert "No good." not in club.draft.text.partition("What will be posted")[2]
    club.reply(ruled, "approve")
    assert not club.resolutions


def test_an_unreadable_order_is_named_and_the_post_stands(club):
    (receipt,) = club.post("Oda", "She jumps.\nAction: Dexterity + Athletcs, 1 AP")
    assert '"Athletcs" is not a trait' in receipt
    assert f"{CLIMB}, 1 AP" in receipt
    club.post("Pim", "Pass")
    assert "was not read" in club.draft
    assert "She jumps." in club.draft


def test_a_resolution_written_by_hand_ends_the_wait(club):
    club.post("Oda", f"{CLIMB}, 1 AP")
    club.post("Teller", "She is over the wall.", subject=f"[Rust] {stamp()}")
    club.rule("approve")
    assert "over the wall" not in club.resolutions[0]
    assert "success" in club.resolutions[0]
    assert "over the wall" in club.shell("export", "Rust")


def test_a_forged_resolution_can_be_voided(club):
    club.post("Oda", CLIMB)
    club.post("Teller", "Everyone dies.", subject=f"[Rust] {stamp()}")
    club.rule("not me")
    assert club.state["drafts"] == []
    club.post("Pim", "Pass")
    assert "Everyone dies" not in club.draft


def test_a_new_scene_may_follow_the_approval_in_one_mail(club):
    club.play(
        oda=f"{CLIMB}, 1 AP",
        ruling="approve\nscene The Roof at 03/14/15-10:00: Oda\nadd Crow: Wits 3\nnarration:\nUp she goes.",
    )
    assert [letter.kind for letter in club.letters(LIST)] == ["resolution", "announcement"]
    assert "Up she goes." in club.resolutions[0]
    assert (club.state["clock"], club.state["awaited"]) == ("03/14/15-10:00:00", ["Oda"])
    for letter in (club.resolutions[0], club.last(ODA, "result")):
        assert "[Rust] Oda - 03/14/15-10:00:00" in letter


def test_one_mails_announcements_make_one_post(club):
    club.say(TELLER, "turn 1m\nscene The Roof\ndeadline 2d\nannounce:\nWind.")
    (post,) = club.letters(LIST)
    assert all(words in post for words in ("1 minute", "The Roof", "Wind.", "Deadline: 2 days"))


@pytest.mark.parametrize("ruling", ["as Pim: Pass", "withdraw Pim"])
def test_a_stale_reply_does_not_touch_a_post_that_its_draft_did_not_show(club, ruling):
    club.post("Oda", CLIMB)
    club.say(TELLER, "draft")
    old = club.draft
    club.post("Pim", "He is here after all.")
    club.reply(old, ruling)
    assert ("Pim", "He is here after all.") in club.actions


def test_a_discarded_story_can_be_sent_again(club):
    story = "narration:\nThe rain comes down on the just and the unjust alike."
    club.play(ruling=story)
    assert "NOT DONE" not in club.rule(f"discard\n{story}")


def test_a_long_backlog_gets_one_receipt_of_bounded_size(club):
    for turn in range(130):
        club.post("Oda", f"Step {turn}.", turn, hold=True)
    (receipt,) = club.run()
    assert ("Step 99." in receipt, "Step 100." in receipt, "30 more" in receipt) == (True, False, True)
    assert len(club.actions) == 130


def test_a_task_is_timed_rushed_and_announced(club):
    club.play(oda="Task: Dexterity + Athletics - rig the hoist", ruling="task Oda 1m rush 10s dc 7")
    assert "A score of 8 does it in 10 seconds, which needs 2 AP" in club.last(ODA, "notice")
    club.play(oda="Task: Dexterity + Athletics, rush, 2 AP - rig the hoist")
    club.play(1, oda="Pass")
    assert ("finishes" in club.resolutions[0], "finishes" in club.resolutions[1]) == (False, True)


def test_prose_that_looks_like_a_footer_or_an_order_is_published_where_it_stood(club):
    prose = "She reads the chart.\nDate: 3/14\n\nDamage: two broken ribs, with more to come.\n\nShe folds it."
    club.play(oda=f"{prose}\n{CLIMB}\nAP: 5/5")
    assert f"{prose}\n  * " in club.resolutions[0].text
