"""One mail a turn, and no letter back that is not worth opening."""

from tests.club import CLIMB, LIST, ODA, PIM, TELLER
from tests.play.talk import in_order


def test_orders_in_reply_to_a_receipt_mend_the_action(club):
    (receipt,) = club.post("Oda", "She leaps the fence.\nAction: Dexterity + Flying\nDefend: Dexterity")
    (receipt,) = club.reply(receipt, f"{CLIMB}, 1 AP\n\nThanks,\nOda")
    assert club.actions == [("Oda", f"She leaps the fence.\n{CLIMB}, 1 AP\nDefend: Dexterity")]
    assert [letter.kind for letter in club.post("Oda", "She walks round.")] == ["receipt"]


def test_a_mend_that_would_publish_a_new_target_or_new_words_is_asked_about(club):
    (receipt,) = club.post("Oda", "She smiles.")
    (hint,) = club.reply(receipt, "Attack: Pim with Dexterity - in the back")
    assert club.actions == [("Oda", "She smiles.")]
    (letter,) = club.reply(hint, "confirm public")
    assert letter.kind == "receipt"
    assert in_order(club.actions[0][1], "She smiles.", "Attack: Pim")


def test_an_answer_rides_on_the_draft_that_follows_and_the_draft_prints_each_post_once(club):
    club.play(oda=f"She leaps the zinc fence.\n{CLIMB}", ruling=None)
    (draft,) = club.reply(club.draft, "dc Oda 9")
    assert (draft.kind, draft.text.count("zinc")) == ("draft", 1)
    assert in_order(draft.text, "base difficulty of 9", "What will be posted")


def test_an_owners_older_frame_still_shows_the_answer(open_club, tmp_path):
    (tmp_path / "own").mkdir()
    for form in ("txt", "html"):
        (tmp_path / f"own/draft.{form}").write_text("{{ marker }} A draft.")
    club = open_club(templates="own")
    draft = club.play(ruling="dc Oda 9")
    assert "base difficulty of 9" in draft.text
    assert "base difficulty of 9" in draft.html


def test_a_storyteller_who_plays_gets_their_result_with_their_answer(club):
    club.say(TELLER, f"give Oda to {TELLER}")
    club.post("Oda", f"{CLIMB}, 1 AP", sender=TELLER)
    club.post("Pim", "He watches.")
    letters = club.reply(club.draft, "approve")
    assert [letter.to for letter in letters] == [LIST, TELLER]
    assert "Dexterity 4" in letters[1]


def test_quiet_stops_only_the_letters_that_say_ok(club):
    club.say(TELLER, "quiet")
    club.say(ODA, "quiet")
    assert club.whisper("Oda", "She lifts the key.") == []
    assert len(club.whisper("Oda", "Action: Dexterity + Athletics, 9 AP")) == 1
    assert len(club.post("Oda", "She waits.")) == 1
    club.post("Pim", "Pass")
    assert TELLER not in [letter.to for letter in club.reply(club.draft, "approve")]
    assert "You have no notes" in club.say(TELLER, "notes")
    assert "not in the cast" in club.say(TELLER, "remove Nobody")
    assert "gets an answer again" in club.say(TELLER, "loud")


def test_the_list_reads_nothing_of_an_order_that_never_happened(club):
    club.play(oda=f"She means to climb.\n{CLIMB} - reach the roof", ruling="result Oda cancelled\napprove anyway")
    assert ("She means to climb." in club.resolutions[0], "roof" in club.resolutions[0]) == (True, False)
    assert "cancelled" in club.last(ODA, "result")


def test_help_opens_with_what_is_needed_now_and_offers_only_what_these_rules_have(open_club):
    club = open_club("five-elements")
    before = club.say(TELLER, "help")
    assert in_order(before.text, "announce:", "Looking around", "scene aspect")
    assert not any(words in before for words in ("damage NAME", "undivided", "gear NAME"))
    club.play(oda="Pass", ruling=None)
    assert in_order(club.say(TELLER, "help").text, "publish the draft", "Looking around")
    assert "recap" not in club.say(PIM, "help withdraw").text


def test_a_mistake_is_answered_with_the_form_that_it_is_nearest(club):
    answer = club.say(TELLER, "scene ap lots")
    assert ("scene ap 3" in answer, "scene aspect" in answer) == (True, False)


def test_an_attacker_who_is_hit_back_may_add_a_defence_but_not_change_the_attack(open_club):
    club, attack = open_club("five-elements"), "Attack: Pim with Water\nStakes: he lets us aboard"
    club.post("Oda", attack)
    club.post("Pim", "Defend: Earth\nAttack: Oda with Fire")
    assert club.state["awaited"] == ["Oda"]
    assert PIM not in [letter.to for letter in club.post("Oda", f"{attack}\nDefend: Water")]
    assert club.outcome("Pim", 2)[:2] == [4, 4]
    club.post("Oda", "Attack: Pim with Water + Quick\nDefend: Water")
    assert "has been answered" in club.last(ODA, "receipt")


def test_one_mail_of_the_storytellers_brings_a_player_one_notice(club):
    club.say(ODA, "request She has a rope.\n\nadd Crow: Wits 3")
    assert len(club.letters(TELLER, "notice")) == 1
    (notice,) = [
        each for each in club.reply(club.last(TELLER), "allow 1 and 2\ntell Oda: Well done.") if each.to == ODA
    ]
    assert all(words in notice.text for words in ("has a rope", "You now play Crow", "Well done"))


def test_quiet_is_not_broken_by_a_phones_own_line_or_by_several_names(club):
    club.say(ODA, "quiet")
    club.say(TELLER, "quiet\nadd Rat x2: Wits 1")
    assert club.whisper("Oda", "She lifts the key.\n\nSent from my iPhone") == []
    assert club.reply(club.last(TELLER), "remove Rat 1, Rat 2") == []


def test_a_name_that_is_nobodys_is_taken_for_the_players_own_once_confirmed(club):
    (hint,) = club.post("Oda", "She waits.", subject="[Rust] Dao - 03/14/15-09:00:00")
    club.reply(hint, "confirm")
    assert club.actions == [("Oda", "She waits.")]
