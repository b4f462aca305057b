"""Finding things again, each reader within what they know."""

import pytest

from tests.club import LIST, ODA, PIM, TELLER, stamp
from tests.play.talk import in_order


def test_notes_are_private_but_storytellers_share_theirs(open_club):
    club = open_club(storytellers=[TELLER, "second@example.org"])
    club.say(TELLER, "note Tilda: She owes the guild.")
    club.say(ODA, "note tilda: I think she lies.\nnote Rope: In the shed.")
    assert "owes the guild" in club.say("second@example.org", "notes")
    assert "she lies" not in club.say(TELLER, "notes\nsearch lies\nrecap\nhistory")
    own = club.say(ODA, "notes Tilda")
    assert ("she lies" in own, "guild" in own, "shed" in own) == (True, False, False)
    assert "Dropped" in club.say(ODA, "note Tilda: none")
    assert "No passage" in club.say(ODA, "search lies")


def test_a_draft_recalls_the_notes_on_whoever_is_in_the_turn(club):
    club.say(TELLER, "note Pim: Cursed at dawn.\nnote Tilda: Owes the guild.\nnote Ferry: Leaves at six.")
    club.play(oda="She asks after Tilda.", ruling=None)
    assert [words in club.draft for words in ("Cursed", "Owes the guild", "Leaves at six")] == [True, True, False]
    club.rule("approve")
    assert "Cursed" not in club.resolutions[0]


def test_the_cast_has_all_lore_and_those_who_have_left_but_nobody_hidden(club):
    club.say(
        TELLER, "add Tilda: Wits 3\nadd Shade: Wits 4\nhide Shade\nlore Tilda: Keeps the lamp.\nlore The Guild: Old."
    )
    club.say(TELLER, "remove Tilda\nlore the guild: Older than the town.")
    cast = club.say(PIM, "cast")
    assert in_order(cast.text, "Oda", "Tilda", "has left", "Keeps the lamp", "Older than the town")
    assert ("Shade" in cast, "Old." in cast, club.letters(LIST)) == (False, False, [])
    assert "has left the story" in club.shell("export", "Rust")


def test_lore_that_names_someone_hidden_is_previewed(club):
    club.say(TELLER, "add Shade: Wits 4\nhide Shade")
    club.say(TELLER, "lore The Guild: Run by Shade.")
    assert "Shade" not in club.say(PIM, "cast")
    club.rule("approve")
    assert "Run by Shade" in club.say(PIM, "cast")


@pytest.mark.parametrize("words", ["cafe", "CAFÉ noir", "for caf", "灯台"])
def test_search_finds_passages_newest_first_whatever_the_case_or_accents(club, words):
    club.play(0, oda="At the Café Noir she waits. 古い灯台へ")
    club.play(1, pim="He walks past the cafe, noir as ever. 灯台だ", oda="She reads.")
    found = club.say(ODA, f"search {words}").text
    assert in_order(found, stamp(1), "He walks past", stamp(0), "she waits")
    assert "She reads" not in found


def test_secrets_private_words_and_questions_are_in_their_readers_record_only(club):
    club.whisper("Oda", "She pockets the quartz.")
    club.say(ODA, "ask Is the quartz warm?")
    club.say(TELLER, "tell Oda: The quartz is ice cold.")
    club.play()
    for reader, knows in ((ODA, True), (TELLER, True), (PIM, False)):
        found, book = club.say(reader, "search quartz"), club.shell("export", "Rust", "--reader", reader)
        assert [words in text for words in ("pockets", "warm", "ice cold") for text in (found, book)] == [knows] * 6
    assert "quartz" not in club.shell("export", "Rust")


def test_recap_is_all_since_ones_last_post(club):
    club.play(0, oda="Long ago.")
    club.play(1, oda="Her last word.")
    club.say(ODA, "away")
    club.post("Pim", "He goes on alone.", 2)
    club.rule("approve\ntell Oda: You dream of rust.")
    recap = club.say(ODA, "recap")
    assert in_order(recap.text, "Her last word", "goes on alone", "dream of rust")
    assert "Long ago" not in recap


def test_a_newcomer_and_one_who_is_back_get_the_story_so_far(club):
    club.whisper("Pim", "He pockets the quartz.")
    club.play(0, oda="She finds the door.", ruling="approve\nnarration:\nThe lighthouse goes dark.")
    club.play(1, oda="She lights a match.")
    club.say(TELLER, "add Cy for cy@example.org: Wits 3")
    for letter in (club.last("cy@example.org", "welcome"), club.say(ODA, "back")):
        assert in_order(letter.text, "finds the door", "lights a match", "lighthouse goes dark")
        assert "quartz" not in letter
