"""`From` is a claim, and a key is the proof."""

import pytest

from tests.club import BOT, CLIMB, LIST, MINUTE, ODA, PIM, TELLER, compose, stamp


def test_every_private_letter_has_its_own_key_in_three_places(club):
    club.play()
    private = [letter for letter in club.sent if letter.to != LIST]
    assert len({letter.key for letter in private}) == len(private)
    for letter in private:
        assert letter.key in letter.text.splitlines()[0]
        assert letter.key in letter.mail["Message-ID"]
        assert letter.mail["Auto-Submitted"]
    assert b"mbk" not in club.resolutions[0].raw
    assert club.resolutions[0].mail["Reply-To"] == LIST


@pytest.mark.parametrize("place", ["subject", "in-reply-to", "body"])
def test_a_key_in_any_one_place_is_proof(club, place):
    club.play(ruling=None)
    key, headers = club.draft.key, {"In_Reply_To": club.draft.mail["Message-ID"]} if place == "in-reply-to" else {}
    club.write(TELLER, "approve\n\n" + f"> {key}" * (place == "body"), "Re: " + key * (place == "subject"), **headers)
    assert len(club.resolutions) == 1


def test_without_a_key_one_may_read_but_changes_are_held(club):
    (confirm,) = club.write(TELLER, "sheet Oda\nset Oda ap 1", Reply_To=PIM)
    assert (confirm.to, "Oda's sheet" in confirm.text, club.sheet("Oda")["ap"]) == (TELLER, True, 5)
    assert "ap is 1" in confirm
    club.reply(confirm, "confirm")
    club.say(TELLER, "set Oda ap 4")
    assert "Nothing in that letter is waiting" in club.answer(club.reply(confirm, "confirm"))
    assert club.sheet("Oda")["ap"] == 4


def test_a_held_announcement_is_shown_and_posted_only_when_confirmed(club):
    (confirm,) = club.write(TELLER, "announce:\nThe mill is on fire.")
    assert "The mill is on fire." in confirm
    assert club.letters(LIST) == []
    club.reply(confirm, "confirm")
    assert "The mill is on fire." in club.last(LIST)


def test_a_held_ruling_lapses_with_its_turn(club):
    club.play(ruling=None)
    (confirm,) = club.write(TELLER, "dc Oda 12")
    club.rule("approve")
    club.play(1, ruling=None)
    club.reply(confirm, "confirm")
    assert club.outcome("Oda") == [6, 5, "success"]


def test_not_me_voids_held_mail(club):
    (confirm,) = club.write(ODA, "away")
    club.reply(confirm, "not me")
    club.reply(confirm, "confirm")
    assert club.state["awaited"] == ["Oda", "Pim"]


def test_approve_without_the_drafts_key_sends_the_draft_again(club):
    club.play(ruling=None)
    assert [letter.kind for letter in club.write(TELLER, "approve")] == ["draft"]
    assert [letter.kind for letter in club.reply(club.last(TELLER, "welcome"), "approve anyway")] == ["draft"]
    assert not club.resolutions
    club.rule("approve")
    assert len(club.resolutions) == 1


@pytest.mark.parametrize("seen_by", [LIST, PIM])
def test_a_key_that_others_saw_is_revoked_and_its_commands_not_run(club, seen_by):
    club.play(ruling=None)
    draft = club.draft
    club.reply(draft, "set Oda ap 0\napprove", Cc=seen_by)
    assert "cancelled" in club.last(TELLER, "notice")
    club.reply(draft, "approve")
    assert (club.resolutions, club.sheet("Oda")["ap"]) == ([], 5)
    club.rule("approve")
    assert len(club.resolutions) == 1


def test_a_co_storyteller_may_be_copied(open_club):
    club = open_club(storytellers=[TELLER, "second@example.org"])
    club.play(ruling=None)
    club.reply(club.draft, "approve", Cc="second@example.org")
    assert len(club.resolutions) == 1


def test_an_action_beside_an_exposed_key_counts_and_the_key_goes_no_further(club):
    key = club.last(ODA).key
    club.post("Oda", f"Up she goes {key}\n{CLIMB}", subject=f"[Rust] Oda - {stamp()} - {key}")
    club.post("Pim", "Pass")
    club.rule("approve")
    assert "Up she goes" in club.resolutions[0]
    assert key not in club.resolutions[0]
    assert club.reply(club.last(ODA, "welcome"), "away")[0].kind == "confirm"


def test_not_me_restores_the_version_before_with_its_rulings(club):
    club.play(ruling="dc Oda 3")
    club.post("Oda", f"{CLIMB}, 5 AP", hold=True)
    club.post("Oda", f"{CLIMB}, 4 AP")
    answer = club.answer(club.reply(club.last(ODA, "receipt"), "not me"))
    club.reply(answer, "not me")
    assert club.outcome("Oda") == [6, 3, "success"]


def test_a_list_post_replaces_nothing_proven_without_confirm(club):
    club.say(TELLER, "as Oda: Pass\nnarration:\nThe true story.")
    (confirm,) = club.post("Oda", CLIMB)
    (other,) = club.post("Teller", "A false story.", subject=f"[Rust] {stamp()}")
    assert (confirm.kind, other.kind, club.actions) == ("confirm", "confirm", [("Oda", "Pass")])
    club.reply(confirm, "confirm")
    assert club.actions == [("Oda", CLIMB)]


def test_with_verify_posts_all_are_held_and_the_newest_still_wins(open_club):
    club = open_club(verify_posts=True)
    (first,), (second,) = club.post("Oda", "First."), club.post("Oda", "Second.")
    assert club.actions == []
    club.reply(second, "confirm")
    club.reply(first, "confirm")
    assert club.actions == [("Oda", "Second.")]


@pytest.mark.parametrize(
    "headers", [{"Auto_Submitted": "auto-replied"}, {"Return_Path": "<>"}, {"X_Mailbot_Letter": "answer"}]
)
def test_robots_are_neither_obeyed_nor_answered(club, headers):
    club.play(ruling=None)
    assert club.reply(club.draft, "approve", **headers) == []


def test_answers_past_the_rate_limit_are_delayed_and_merged_but_drafts_are_not(club):
    for _ in range(25):
        club.write(TELLER, "status", hold=True)
    assert len(club.run()) == 20
    club.play(ruling=None)
    assert club.last(TELLER).kind == "draft"
    (merged,) = club.wait(10 * MINUTE)
    assert merged.text.count("The open turn is") == 5


def test_what_people_type_stays_text(club):
    club.post("Oda", "{{ 7 * 7 }} <img src=x onerror=alert(1)> [a](http://example.org)")
    club.post("Pim", "Pass")
    club.rule("approve\nscene =?utf-8?q?x=0D=0ABcc=3A_spy@example.org?=")
    assert "{{ 7 * 7 }}" in club.resolutions[0]
    for page in (club.resolutions[0].html, club.shell("export", "Rust"), club.shell("export", "Rust", "--format=md")):
        assert "<img" not in page
    assert "[a](" not in club.shell("export", "Rust", "--format=md")
    assert club.last(LIST).mail["Bcc"] is None
    assert "=0D=0A" in club.last(LIST).subject


def quoted(draft, how):
    lines = draft.text.splitlines()
    return {
        "a header block": f"De : {BOT}\nEnvoyé : lundi\nÀ : {TELLER}\nObjet : {draft.subject}\n\n{draft.text}",
        "no attribution": draft.text,
        "no marker": "\n".join(lines[1:]),
        "rewrapped": " ".join(lines[1:]),
    }[how]


@pytest.mark.parametrize("command", ["approve\nnarration:", "announce:", "approve anyway\nas Pim:"])
@pytest.mark.parametrize("how", ["a header block", "no attribution", "no marker", "rewrapped"])
def test_no_part_of_a_quoted_draft_reaches_the_list(club, command, how):
    club.whisper("Oda", "She palms the vellum map.")
    club.play(ruling=None)
    club.reply(club.draft, f"{command}\nDusk.\n{quoted(club.draft, how)}", quote=False)
    assert len(club.letters(LIST)) == (how in ("a header block", "no attribution"))
    club.rule("approve")
    for post in club.letters(LIST):
        assert not any(words in post for words in ("vellum", "Envoyé", "assumed", "above this line"))


def test_narration_may_repeat_what_is_public(club):
    words = "Oda goes up the drainpipe hand over hand in the rain."
    club.play(oda=words, ruling=f"approve\nnarration:\n{words} It holds.")
    assert "It holds." in club.resolutions[0]


def test_a_stranger_gets_silence(club):
    assert club.deliver(compose("stranger@example.org", BOT, "[Rust] hello", "help")) == []


def test_an_old_confirmation_does_not_undo_a_newer_post(club):
    (hint,) = club.post("Oda", f"{CLIMB}, 2 AP", subject=f"Re: [Rust] {stamp()}")
    club.play()
    club.post("Oda", "First.", turn=1)
    (confirm,) = club.write(ODA, "withdraw")
    club.post("Oda", "Second.", turn=1)
    for letter in (hint, confirm):
        club.reply(letter, "confirm")
    assert club.actions == [("Oda", "Second.")]


def test_a_robot_that_passes_for_a_person_is_not_answered_for_ever(club):
    letters = [club.last(ODA)]
    for _ in range(3):
        letters = club.reply(letters[0], "I am out of the office until Monday 4 January.")
    assert club.reply(letters[0], "I am out of the office until Monday 4 January.") == []
    assert "The open turn is" in club.answer(club.reply(letters[0], "status"))


def test_not_me_can_pick_one_action_of_a_merged_receipt(club):
    club.post("Oda", "Mine.", hold=True)
    (receipt,) = club.post("Oda", "Forged.", turn=1)
    club.reply(receipt, "not me 2")
    assert club.actions == [("Oda", "Mine.")]
