"""Scenes side by side, each with its own clock."""

import pytest

from tests.club import CLIMB, DAY, LIST, ODA, TELLER, stamp
from tests.play.talk import four, in_order, speak

CY = "cy@example.org"


@pytest.fixture
def club(open_club):
    club = open_club(turn="free", character=four())
    club.say(TELLER, "scene The Church\nsplit The Station: Cy, Dee")
    return club


def scenes(club):
    return {each["title"]: (each["clock"][9:14], each["characters"]) for each in club.state["scenes"]}


def talk(club, time, *names, words="Pass"):
    for name in names:
        speak(club, name, time, words)
    return club.draft


def test_each_scene_has_its_own_pace_draft_and_subject(club):
    club.say(TELLER, "in the station\nturn 5s")
    church = talk(club, "09:30", "Oda", "Pim", words="A candle.")
    station = talk(club, "09:00", "Cy", "Dee")
    assert "The Church is at 03/14/15-09:00:00: 5 seconds behind" in station
    club.reply(station, "approve")
    club.reply(church, "approve")
    assert [each.subject for each in club.resolutions] == [
        f"[Rust] {stamp()} - The Station",
        f"[Rust] {stamp()} - The Church",
    ]
    assert f"Cy - {stamp(1)}" in club.resolutions[0]
    assert "Oda" not in club.resolutions[0]


def test_a_pause_and_a_deadline_are_one_scenes(club):
    club.say(TELLER, "in The Church\npause")
    assert {letter.to for letter in club.wait(2.5 * DAY)} == {CY, "dee@example.org"}


def test_a_command_is_for_the_scene_of_its_letter_or_its_character_or_is_asked_about(club):
    answer = club.say(TELLER, "next 03/14/15-10:00")
    assert "in The Church or: in The Station" in answer
    answer = club.answer(club.reply(answer, "in The Station"))
    club.reply(answer, "next 03/14/15-11:00")
    club.say(TELLER, "as Oda: She waits.")
    assert (scenes(club)["The Station"][0], club.state["actions"][0]["slot"]) == ("11:00", stamp())


def test_a_reply_to_one_scenes_draft_rules_on_no_other(club):
    talk(club, "09:00", "Cy", "Dee", words=CLIMB)
    church = talk(club, "09:00", "Oda", "Pim")
    assert "Cy is in The Station" in club.answer(club.reply(church, "dc Cy 9\napprove"))
    club.reply(church, "approve\nin The Station\ndc Cy 9")
    assert (len(club.resolutions), club.outcome("Cy")[1]) == (1, 9)


def test_an_order_cannot_reach_into_another_scene(club):
    (receipt,) = speak(club, "Oda", "09:00", "Attack: Cy with Strength")
    assert "Cy is in The Station" in receipt


@pytest.mark.parametrize(
    "line", ["move Oda to The Station", "move Pim to The Station", "split The Crypt: Pim", "merge Church into Station"]
)
def test_nobody_leaves_in_the_middle_of_a_blow(club, line):
    speak(club, "Oda", "09:00", "Attack: Pim with Strength")
    before = scenes(club)
    assert "between turns" in club.say(TELLER, line)
    assert scenes(club) == before


def test_prose_moves_with_its_author_and_time_never_goes_back(club):
    club.reply(talk(club, "10:00", "Cy", "Dee", words=f"{CLIMB}, 2 AP"), "approve")
    refusal = club.say(TELLER, "move Cy to The Church")
    assert "next 03/14/15-10:01:00" in refusal
    speak(club, "Oda", "09:10", "She slips out.")
    club.say(TELLER, "move Oda to The Station")
    club.reply(talk(club, "10:01", "Cy", "Dee"), "approve")
    assert "She slips out." in club.resolutions[1]
    club.say(TELLER, "in The Church\nnext 03/14/15-10:02\nmove Cy to The Church")
    assert scenes(club) == {"The Church": ("10:02", ["Pim", "Cy"]), "The Station": ("10:02", ["Oda", "Dee"])}
    assert "resolved up to" in club.say(TELLER, "in The Church\nnext 03/14/15-09:30")
    assert club.sheet("Cy")["ap"] == 3


def test_a_merge_takes_the_later_clock_and_refills_nothing(open_club):
    club = open_club("five-elements", turn="free", character=four("five-elements"))
    club.say(TELLER, "split The Pier: Cy, Dee\nset Cy ap 1\nnext 03/14/15-12:00")
    speak(club, "Oda", "09:05", "She dozes.")
    club.say(TELLER, "merge The Pier into Main")
    assert scenes(club) == {"": ("12:00", ["Oda", "Pim", "Cy", "Dee"])}
    assert (club.sheet("Cy")["ap"], club.actions) == (1, [("Oda", "She dozes.")])
    assert "Oda - 03/14/15-12:00:00" in club.last(LIST)


def test_a_hidden_npc_moves_unannounced(club):
    club.say(TELLER, "in The Church\nadd Shade: Wits 3\nhide Shade")
    posts = len(club.letters(LIST))
    club.say(TELLER, "move Shade to The Station")
    assert len(club.letters(LIST)) == posts
    assert "nobody else here" in speak(club, "Oda", "09:00", "Attack: Shade with Strength")[0]


def test_scene_ends_only_its_own_and_says_who_is_left_out(club):
    assert "split TITLE: Pim" in club.say(TELLER, "scene The Crypt: Oda")
    assert scenes(club) == {"The Station": ("09:00", ["Cy", "Dee"]), "The Crypt": ("09:00", ["Oda"])}


def test_the_book_gives_each_scene_a_chapter(club):
    for hour in ("09", "10"):
        club.reply(talk(club, f"{hour}:10", "Cy", "Dee", words=f"Trains at {hour}."), "approve")
        club.reply(talk(club, f"{hour}:20", "Oda", "Pim", words=f"Bells at {hour}."), "approve")
    book = club.shell("export", "Rust", "--format", "markdown")
    assert in_order(
        book, "## The Church", "Bells at 09", "Bells at 10", "## The Station", "Trains at 09", "Trains at 10"
    )


def test_a_retcon_stays_in_its_scene_and_its_dry_run_follows_the_characters(club):
    club.reply(talk(club, "09:00", "Cy", "Dee"), "approve")
    club.reply(talk(club, "09:00", "Oda", "Pim"), "approve")
    club.say(TELLER, "merge The Station into The Church")
    club.reply(talk(club, "09:05", "Oda", "Pim", "Dee", "Cy", words=f"{CLIMB}, 3 AP"), "approve")
    assert f"retcon {stamp()} - The Station" in club.say(TELLER, f"retcon {stamp()}")
    assert "retcon stays in its own" in club.say(TELLER, f"retcon {stamp()} - The Station\nas Oda: Pass")
    club.say(TELLER, f"retcon {stamp()} - The Station\nas Cy: {CLIMB}, 4 AP")
    assert "Cy spent 3 AP, and would have had 1" in club.draft


def test_a_resolution_by_hand_names_its_scene(club):
    assert "names none of them" in club.post("Teller", "Rain.", subject=f"[Rust] {stamp()}")[0]
    club.post("Teller", "Rain.", subject=f"[Rust] {stamp()} - The Station")
    assert [each["scene"] for each in club.state["drafts"]] == ["The Station"]


def test_a_player_sees_their_own_scene_first(club):
    assert in_order(club.say(CY, "status").text, "The Station", "The Church")
    assert in_order(club.say(ODA, "status").text, "The Church", "The Station")


@pytest.mark.parametrize(
    "line", ["In the dark, something moves.", "in the cellar", "Search the docks", "Move aside to the wall", "Love"]
)
def test_prose_that_begins_like_a_newer_command_is_story(club, line):
    club.say(TELLER, f"in The Church\nannounce:\nIt is late.\n{line}\nNobody stirs.")
    assert line in club.last(LIST)


def test_the_next_that_allows_a_move_leaves_the_rest_of_the_mail_in_its_scene(club):
    draft = talk(club, "10:00", "Cy", "Dee")
    refusal = club.answer(club.reply(draft, "approve\nmove Cy to church\nnarration:\nCy runs."))
    assert "next 03/14/15-10:01:00 in The Church" in refusal
    club.reply(refusal, "next 03/14/15-10:01:00 in The Church")
    assert [("Station" in each.subject, "Cy runs." in each) for each in club.resolutions] == [(True, True)]
    assert scenes(club)["The Church"] == ("10:01", ["Oda", "Pim", "Cy"])


def test_the_book_tells_a_reunion_after_both_of_its_halves(club):
    club.reply(talk(club, "09:10", "Cy", "Dee", words="Trains."), "approve\nmerge The Station into The Church")
    club.reply(talk(club, "09:20", "Oda", "Pim", "Cy", "Dee", words="Reunited."), "approve")
    assert in_order(club.shell("export", "Rust", "--format", "markdown"), "Trains.", "Reunited.")


def test_no_scene_is_made_for_hidden_characters_alone(club):
    club.say(TELLER, "in The Church\nadd Shade: Wits 3\nhide Shade")
    assert "announced on the list" in club.say(TELLER, "split The Assassin's Perch: Shade")


def test_a_story_below_an_in_that_comes_back_is_the_approved_turns(club):
    draft = talk(club, "09:10", "Oda", "Pim")
    club.reply(draft, "approve\nsplit The Crypt: Pim\nin The Church\nscene The Pier\nnarration:\nThe cab stops.")
    assert "The cab stops." in club.resolutions[0]
