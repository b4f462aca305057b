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
    assert "Request 1 is settled" in club.say(TELLER, "deny 1")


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
    assert "No finished turn includes" in club.say(TELLER, f"retcon {stamp()}")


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


@pytest.mark.parametrize("since", ["hide Thug", "remove Thug", "remove Thug\nadd Thug: Stamina 9"])
def test_the_past_keeps_its_own_cast(club, since):
    club.say(TELLER, "add Thug: Stamina 1\nas Thug: Attack: Oda with Strength")
    club.play(pim="He swings the bar.\nAttack: Thug with Strength + Brawl")
    club.say(TELLER, f"{since}\nretcon {stamp()}\nresult Thug success\ndamage Thug 1")
    club.rule("approve")
    assert all(words in club.resolutions[1] for words in ("He swings the bar.", "Thug is Injured."))
    assert club.sheet("Oda")["wounds"] == 1
    assert club.state["characters"].get("Thug", {}).get("wounds", 0) == (3 if since == "hide Thug" else 0)


def test_a_retcon_shows_nobody_who_was_hidden_then_unless_it_reveals_them(club):
    club.say(TELLER, "add Spy: Wits 1\nhide Spy\nas Spy: He takes the vellum.")
    club.play(ruling="approve\nshow Spy")
    club.rule(f"retcon {stamp()}\ndc Oda 9\napprove anyway")
    club.say(TELLER, f"retcon {stamp()}\nreveal Spy")
    club.rule("approve")
    assert ["vellum" in post for post in club.resolutions] == [False, False, True]


def test_a_character_who_joined_later_is_no_target_of_the_past(club):
    club.play(pim="Attack: Ogre with Strength + Brawl, 2 AP")
    club.say(TELLER, f"add Ogre: Stamina 1\nretcon {stamp()}\ndc Oda 9")
    club.rule("approve")
    assert (club.sheet("Pim")["ap"], club.sheet("Ogre")["wounds"]) == (5, 0)


def test_a_mistyped_year_is_asked_about_and_a_retcon_works_the_clock_out_again(open_club):
    club = open_club(turn="free")
    (request,) = club.post("Oda", CLIMB, subject="[Rust] Oda - 03/14/16-09:00")
    assert (request.kind, "366 days ahead" in request, club.actions) == ("confirm", True, [])
    club.reply(request, "confirm")
    club.post("Pim", "Pass")
    club.rule("approve\nannounce:\nThe bell rings.")
    club.post("Pim", "He goes on.", subject="[Rust] Pim - 03/14/16-09:11")
    club.say(TELLER, f"retcon {stamp()}\nwithdraw Oda")
    club.rule("approve")
    assert club.state["clock"] == "03/14/15-09:01:00"
    assert "[Rust] Oda - 03/14/15-09:01:00" in club.resolutions[1]
    club.post("Oda", "She follows.", subject="[Rust] Oda - 03/14/15-09:02")
    club.rule("approve")
    book = club.shell("export", "Rust")
    assert club.state["clock"] == "03/14/15-09:12:00"
    assert book.index("The bell rings.") < book.index("He goes on.")


def test_a_player_hears_that_a_retcon_took_their_action_out(club):
    club.play(ruling="approve")
    club.rule(f"retcon {stamp()}\nwithdraw Oda\napprove anyway")
    assert "Oda no longer acts in that turn" in club.last(ODA, "result")


def test_a_hidden_npc_that_has_left_can_be_revealed(club):
    club.say(TELLER, "add Spy: Wits 1\nhide Spy\nas Spy: He takes it.")
    club.play(ruling="approve\nremove Spy")
    club.say(TELLER, f"retcon {stamp()}\nreveal Spy")
    club.rule("approve")
    assert "He takes it." in club.resolutions[1]
