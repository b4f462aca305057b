"""A mail of commands is done whole or not at all, and no line of it is passed over in silence."""

import pytest

from tests.club import CLIMB, LIST, ODA, PIM, TELLER, stamp

WRONG = "set Oda ap 1\ntell Pim: You smell vellum.\n\nset Nobody ap 2\nsheet Oda\nannounce:\nThe bell tolls."


def ap(club):
    return club.sheet("Oda")["ap"], club.sheet("Pim")["ap"]


def test_a_wrong_line_changes_nothing_and_nobody_else_is_written_to(club):
    (answer,) = club.reply(club.last(TELLER), WRONG)
    assert ap(club) == (5, 5)
    assert "NOT DONE 3. set Nobody ap 2" in answer
    assert "AP: 5" in answer  # The question is answered, and as things stand.


@pytest.mark.parametrize(("mend", "points"), [("fix 3: set Pim ap 2", (1, 2)), ("Fix 3: None.", (1, 5))])
def test_fix_mends_one_line_and_runs_them_all_once(club, mend, points):
    answer = club.say(TELLER, WRONG)
    club.reply(answer, mend)
    assert "has been run already" in club.answer(club.reply(answer, mend))
    assert (ap(club), len(club.letters(LIST)), len(club.letters(PIM, "notice"))) == (points, 1, 1)


def test_the_numbers_hold_through_a_second_round(club):
    first = club.say(TELLER, "set Odda ap 1\nset Pmi ap 2\ntell Odda: Psst.")
    second = club.answer(club.reply(first, "fix 1: none\nfix 2: set Pmi ap 3"))
    club.reply(second, "fix 2: set Pim ap 3\nfix 3: tell Oda: Psst.\nOver here, by the door.")
    assert ap(club) == (5, 3)
    assert "Psst. Over here, by the door." in club.last(ODA)


def test_sending_it_again_works_and_ends_the_kept_one(club):
    first, again = club.say(TELLER, WRONG), club.say(TELLER, WRONG)
    club.reply(again, WRONG.replace("Nobody", "Pim"))
    for answer in (first, again):
        club.reply(answer, "fix 3: none")
    assert len(club.letters(LIST)) == 1


def test_a_kept_mail_lapses_at_the_next_change_which_says_so_but_not_at_a_question(club):
    answer = club.say(TELLER, WRONG)
    club.say(TELLER, "status")
    assert 'never run: "announce: The bell tolls."' in club.say(TELLER, "set Pim ap 4")
    assert "lapsed" in club.answer(club.reply(answer, "fix 3: none"))
    assert (ap(club), club.letters(LIST)) == ((5, 4), [])


def test_a_kept_mail_lapses_with_its_turn(club):
    club.play(ruling=None)
    answer = club.say(ODA, "ask Is it high?\nstanding: Defend: Flying")
    club.rule("approve")
    assert "lapsed" in club.answer(club.reply(answer, "fix 2: none"))


def test_an_approval_can_be_mended_or_sent_again_in_reply_to_its_answer(club):
    club.reply(club.play(0, ruling="approve\ndc Odda 3\nnarration:\nFog."), "fix 2: dc Oda 3")
    club.reply(club.play(1, ruling="aprove"), "approve")
    assert ["Fog." in post for post in club.resolutions] == [True, False]


def test_approve_alone_in_reply_to_a_refusal_does_not_lose_the_story(club):
    club.reply(club.play(ruling="approve\ndc Odda 3\nnarration:\nFog."), "dc Oda 3\napprove")
    club.rule("approve")
    assert "Fog." in club.resolutions[0]


def test_a_mail_with_no_key_is_shown_whole_before_fix_can_own_it(club):
    story = "The bell tolls. " * 30 + "Vellum burns."
    answer = club.answer(club.write(TELLER, f"set Nobody ap 1\nannounce:\n{story}"))
    assert "Vellum burns." in answer
    club.write(TELLER, "fix 1: none")
    assert club.letters(LIST) == []
    club.reply(answer, "fix 1: none")
    assert "Vellum burns." in club.last(LIST)


@pytest.mark.parametrize("command", ["not me", "withdraw"])
def test_what_protects_a_player_works_despite_unread_lines(club, command):
    (receipt,) = club.post("Oda", CLIMB)
    answer = club.answer(club.reply(receipt, f"{command}\naway\nI never wrote that, somebody is having a laugh."))
    assert (club.actions, club.state["awaited"]) == ([], ["Oda", "Pim"])
    assert "NOT DONE 3." in answer


def test_confirm_works_despite_unread_lines(club):
    (request,) = club.write(TELLER, "set Oda ap 1")
    club.reply(request, "confirm\nThat was me on the train, sorry about that.")
    assert ap(club) == (1, 5)


def test_a_command_below_thanks_is_run_and_what_is_skipped_is_named(club):
    answer = club.say(TELLER, "Hi bot,\nset Oda ap 1\nThanks!\nset Pim ap 2\n\nCheers,\nSam Smith\nAcme Ltd")
    assert ap(club) == (1, 2)
    assert '"Hi bot," / "Thanks!" / "Cheers," / "Sam Smith" / "Acme Ltd"' in answer


def test_thanks_inside_a_private_word_is_part_of_it(club):
    words = "He leaves a note.\nThanks for saving my daughter.\nThe key is under the mat."
    club.say(TELLER, f"tell Oda: {words}\nset Pim ap 2\n\nThanks,\nSam")
    assert words in club.last(ODA).text
    assert ("Sam" in club.last(ODA).text, ap(club)) == (False, (5, 2))


LONG = "tell Oda: The notebook says the north station, locker 1147, and then a"


@pytest.mark.parametrize(
    ("reply", "paused", "told"), [("fix 2: pause", True, "then a\n"), ("confirm", False, "a pause")]
)
def test_a_command_that_a_long_line_would_swallow_is_asked_about(club, reply, paused, told):
    (answer,) = club.reply(club.last(TELLER), f"{LONG}\npause")
    club.reply(answer, reply)
    assert club.state["paused"] == paused
    assert told in club.last(ODA).text


@pytest.mark.parametrize(
    "aside",
    [
        "\nTell Pim that he has the garnet.",
        " tell Pim: you have the garnet.",
        " It comes from the collar, which is brass and very old\nPim: you have the garnet.",
        " Pim: you have the garnet.",
        "\nPim: You have the garnet.",
        "\nAnd for Pim: the garnet is yours.",
        " (Pim only: the garnet is yours)",
        "\n\nThe garnet is under the mat.",
    ],
)
def test_a_private_word_that_may_hold_anothers_is_asked_about(club, aside):
    (answer,) = club.reply(club.last(TELLER), f"tell Oda: You hear a click.{aside}")
    club.reply(answer, "confirm")
    assert "garnet" in club.last(ODA)


def test_a_private_word_may_speak_of_others_and_go_to_several(club):
    club.say(TELLER, "tell Oda: Pim looks ill. Do not tell Pim.\ntell Oda and Pim: The garnet glows.")
    (to_oda,), (to_pim,) = club.letters(ODA, "notice"), club.letters(PIM, "notice")
    assert ["Pim looks ill" in to_oda, "garnet" in to_oda] == [True, True]
    assert ["Pim looks ill" in to_pim, "garnet" in to_pim] == [False, True]


def test_a_ruling_below_the_quoted_draft_is_asked_about(club):
    club.play(ruling=None)
    quoted = "".join(f"> {line}\n" for line in club.draft.text.splitlines())
    (answer,) = club.reply(club.draft, f"approve\n\n{quoted}\ndc Oda 12\n\nSam", quote=False)
    assert "below what looks like a quote" in answer


@pytest.mark.parametrize(
    "end", ["> Run.\nShe burns it at once.", "> KEEP OUT\n> DOG LOOSE", "Come at nine.\n-- \nMarlowe\n\nShe burns it."]
)
def test_story_that_looks_like_a_quote_or_a_signature_is_not_lost(club, end):
    club.reply(club.play(ruling=f"approve\nnarration:\nThe note reads:\n\n{end}"), "confirm")
    assert " ".join(end.split()) in club.resolutions[0]


def test_a_real_signature_below_a_story_holds_nothing_up(club):
    club.play(ruling="approve\nnarration:\nFog.\n\n-- \nSam Smith\n\nThis email is confidential.")
    assert "Sam" not in club.resolutions[0]


def test_the_shell_mends_too(club):
    assert "fix 2:" in club.shell("command", "--as", TELLER, "set Oda ap 1\nset Pmi ap 2", status=1)
    club.shell("command", "--as", TELLER, "fix 2: set Pim ap 2")
    assert ap(club) == (1, 2)


def test_a_reply_to_a_receipt_is_about_its_turn(club):
    (now,), (later,) = club.post("Oda", "Now."), club.post("Oda", "Later.", turn=1)
    club.reply(later, "withdraw")
    assert club.actions == [("Oda", "Now.")]
    club.play(oda="Now.")
    club.post("Oda", "Next.", turn=1)
    refusal = club.answer(club.reply(now, "withdraw"))
    assert (f"{stamp()}, which is over" in refusal, club.actions) == (True, [("Oda", "Next.")])
    assert f"Oda's action for {stamp(1)}" in club.answer(club.reply(refusal, "withdraw"))


def test_an_answer_names_the_turn_that_it_changed_and_what_it_dropped(club):
    club.play(oda=f"Up she goes.\n{CLIMB}", ruling="dc Oda 3\nnarration:\nFirst telling.")
    club.post("Pim", "He will wait.", turn=3)
    answer = club.rule("as Oda: Pass\nremove Pim\nnarration:\nAnother one.")
    for words in (
        f"changed the turn at {stamp()}",
        "Up she goes.",
        "your rulings on Oda",
        "He will wait.",
        "First tel",
    ):
        assert words in answer


def test_an_aside_is_not_taken_for_a_misspelt_command(club):
    answer = club.say(ODA, "away 2d\nsorry, at my sisters wedding this weekend")
    assert "Did you mean" not in answer
    club.reply(answer, "fix 2: none")
    assert club.state["awaited"] == ["Pim"]


def test_a_private_word_runs_over_a_short_line(club):
    club.say(TELLER, "tell Oda: The tea is bitter. You think the steward\nhas a tattoo of a wading bird.")
    assert "the steward has a tattoo" in club.last(ODA, "notice")


def test_an_npc_added_above_a_scene_is_in_it(club):
    assert "with Oda, Pim and Bao" in club.say(TELLER, "add Bao: Wits 2\nscene Willow Pier")


def test_the_answer_names_the_turn_that_the_whole_mail_leaves_open(club):
    answer = club.play(ruling="approve\nscene The Roof at 03/14/15-21:30")
    assert "The open turn is 03/14/15-21:30:00" in answer
    assert "09:00:05" not in answer


def test_rulings_that_came_too_late_run_as_a_retcon_without_retyping(club):
    club.play()
    refusal = club.rule("dc Oda 2\nnarration:\nShe makes it after all.")
    club.reply(refusal, "retcon 03/14/15-09:00:00")
    club.rule("approve")
    assert "She makes it after all." in club.resolutions[1]
