"""Changing the past."""

import pytest

from tests.club import CLIMB, ODA, TELLER, stamp
from tests.servers.processes import free_port


def test_a_retcon_shows_what_differs_and_undoes_the_old_wounds(club):
    club.play(oda="Pass", pim="Attack: Oda with Strength + Brawl, 2 AP", ruling="approve\nnarration:\nOuch.")
    assert (club.sheet("Oda")["wounds"], club.sheet("Pim")["ap"]) == (2, 3)
    club.say(TELLER, f"retcon {stamp()}\nresult Pim cancelled")
    assert "Now: cancelled" in club.draft
    assert club.sheet("Oda")["wounds"] == 2
    club.rule("approve")
    assert (club.sheet("Oda")["wounds"], club.sheet("Pim")["ap"]) == (0, 5)
    assert "takes the place of the earlier" in club.resolutions[1]
    assert club.shell("export", "Rust").count("Ouch.") == 1
    assert club.state["clock"] == stamp(1)


def test_later_turns_are_tried_again_and_stand(club):
    club.play(0, oda=CLIMB)
    club.play(1, oda=f"{CLIMB}, 3 AP", ruling="dc Oda 8\napprove anyway")
    club.post("Oda", f"{CLIMB}, 4 AP", turn=0)
    club.reply(club.last(TELLER), "allow 1")
    assert f"{stamp(1)}: Oda/1 would be failure, not success; Oda spent 3 AP, and would have had 1." in club.draft
    club.rule("approve")
    assert club.sheet("Oda")["ap"] == 0
    assert "success" in club.say(ODA, f"history {stamp(1)}")
    assert "No request 1" in club.say(TELLER, "deny 1")


def test_a_later_refill_or_set_outlasts_a_retcon(club):
    club.play(0, oda=f"{CLIMB}, 1 AP")
    club.play(1, oda="Rest")
    club.say(TELLER, "set Pim wounds 1")
    club.rule(f"retcon {stamp()}\nas Oda: Attack: Pim with Dexterity, 5 AP\ndamage Oda 4\napprove anyway")
    assert (len(club.resolutions), club.sheet("Oda")["ap"], club.sheet("Pim")["wounds"]) == (3, 5, 1)


def test_a_retcon_can_be_retconned_and_may_bring_in_a_forgotten_npc(club):
    club.play(oda=f"{CLIMB}, 1 AP")
    club.say(TELLER, f"retcon {stamp()}\nadd Dog: Strength 5\nas Dog: Attack: Oda with Strength")
    club.rule("approve")
    assert club.sheet("Oda")["wounds"] == 3
    club.say(TELLER, f"retcon {stamp()}\ndamage Dog 1")
    club.rule("approve")
    assert (club.sheet("Oda")["wounds"], club.sheet("Oda")["ap"]) == (1, 4)


def test_a_retcon_and_the_open_turn_have_drafts_of_their_own(club):
    club.play(0, oda=f"{CLIMB}, 4 AP")
    club.play(1, oda=f"{CLIMB}, 3 AP", ruling=None)
    open_draft = club.draft
    club.say(TELLER, f"retcon {stamp()}\nresult Oda cancelled")
    club.rule("approve")
    club.reply(open_draft, "approve")
    assert len(club.resolutions) == 2
    assert club.outcome("Oda")[0] == 9


def test_a_retcon_is_not_published_unseen_and_can_be_discarded(club):
    club.play(oda=f"{CLIMB}, 2 AP")
    club.rule(f"retcon {stamp()}\nresult Oda cancelled\napprove")
    draft = club.draft
    club.rule("discard")
    club.reply(draft, "approve")
    assert (len(club.resolutions), club.sheet("Oda")["ap"], club.state["drafts"]) == (1, 3, [])


def test_a_hand_written_resolution_for_a_past_turn_is_a_retcon(club):
    club.play(ruling="approve\nnarration:\nIt was raining.")
    club.post("Teller", "It was snowing.", subject=f"[Rust] {stamp()}")
    assert "The narration is new." in club.draft
    club.rule("approve")
    assert "snowing" not in club.resolutions[1]
    assert "It was snowing." in club.say(ODA, "history")


def test_only_a_resolved_turn_can_be_reopened(club):
    assert "No resolved turn holds" in club.say(TELLER, f"retcon {stamp()}")


def test_not_me_takes_a_forgery_out_of_an_open_retcon(club):
    club.play(oda=f"{CLIMB}, 1 AP")
    club.post("Oda", f"{CLIMB}, 5 AP")
    club.say(TELLER, "admit Oda")
    club.reply(club.last(ODA, "receipt"), "not me")
    club.rule("approve")
    assert (len(club.resolutions), club.sheet("Oda")["ap"]) == (2, 4)


def test_the_check_finds_a_sheet_that_its_ledger_does_not_explain(club):
    club.play(oda=f"{CLIMB}, 2 AP")
    club.settings["listen"] = {"port": free_port()}
    club.restart()
    assert "every sheet agrees" in club.shell("check")
    with club.bot.games() as games:
        games["rust"].chronicle.sheets["Oda"].sections["points"]["ap"] = 5
    assert "does not add up to the sheet of Oda" in club.shell("check", status=1)


@pytest.mark.parametrize("ruling", ["approve\nallow 1", f"approve anyway\nretcon {stamp()}\ndc Oda 12"])
def test_an_approval_is_of_the_draft_replied_to_whatever_is_reopened_below_it(club, ruling):
    club.play()
    club.post("Oda", "Too late.")
    club.play(1, ruling=ruling)
    assert [post.subject for post in club.resolutions] == [f"[Rust] {stamp(turn)}" for turn in (0, 1)]
    assert club.state["drafts"][0]["retcon"]
