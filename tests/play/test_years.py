"""A story may be set in any year from 1 to 9999."""

import re

import pytest

from tests.club import CLIMB, LIST, ODA, TELLER


def post_as_invited(club, name, text):
    """Under the subject that the bot itself offers."""
    subject = re.search(rf"\[Rust\] {name} - \S+", club.say(f"{name.lower()}@example.org", "status").text)[0]
    return club.post(name, text, subject=subject)


def play(club, oda=CLIMB):
    post_as_invited(club, "Oda", oda)
    post_as_invited(club, "Pim", "Pass")


@pytest.mark.parametrize("turn", ["5s", "free"])
@pytest.mark.parametrize("year", ["0001", "0044", "476", "1644", "9999"])
def test_a_game_in_any_year(open_club, tmp_path, year, turn):
    club = open_club(start=f"01/01/{year}-00:00", turn=turn)
    play(club, f"She vaults the aqueduct.\n{CLIMB}")
    club.rule("approve")
    assert f"1 January {int(year)}," in club.last(LIST)
    first = f"01/01/{year[-2:]}-00:00:00"
    assert "aqueduct" in club.say(ODA, f"history {first}")
    assert "NOT DONE" not in club.say(TELLER, f"retcon {first}\nas Pim: He shrugs.")
    club.rule("approve")
    assert f"31 December {int(year)}," in club.say(TELLER, f"next 12/31/{year}-12:00\nstatus")
    club.restart()
    play(club)
    club.rule("approve")
    assert len(club.resolutions) == 3
    assert f"1 January {int(year)}," in club.shell("export", "Rust")
    club.shell("export", "Rust", "-o", str(tmp_path / "book.epub"))
    assert f'"{int(year):04}-12-31T12:00' in club.shell("export", "Rust", "--format", "json")


@pytest.mark.parametrize(("start", "typed", "year"), [("0005", "70", 70), ("0099", "00", 100), ("9990", "95", 9995)])
def test_two_digits_mean_the_nearest_year_that_there_is(open_club, start, typed, year):
    club = open_club(start=f"01/01/{start}-00:00")
    assert f"2 March {year}," in club.say(TELLER, f"next 03/02/{typed}-10:00\nstatus")


@pytest.mark.parametrize(
    ("year", "words"),
    [("0000", "between 1 and 9999"), ("201", "lack a digit"), ("9", "such as 0009"), ("10000", "not a stamp")],
)
def test_a_year_that_cannot_be_meant_is_explained(club, year, words):
    assert words in club.say(TELLER, f"next 03/14/{year}-10:00")


@pytest.mark.parametrize("turn", ["1d", "free"])
def test_the_calendar_ends_with_a_clear_refusal(open_club, turn):
    club = open_club(start="12/31/9999-23:59", turn=turn)
    play(club)
    assert "This turn would run past the year 9999" in club.rule("approve")
    assert (len(club.actions), club.resolutions, club.status["mail"]["parked"]) == (2, [], 0)


def test_a_task_cannot_outlast_the_calendar(open_club):
    club = open_club(start="12/01/9999-12:00")
    play(club, "Task: Dexterity + Athletics - rig the hoist")
    assert "This task would run past the year 9999" in club.rule("task Oda 40d")


def test_a_command_that_the_bot_offers_reaches_across_centuries(club):
    club.play()
    old_draft = club.draft
    club.say(TELLER, "next 03/14/2415-09:00")
    assert "retcon 03/14/2015-09:00:00" in club.answer(club.reply(old_draft, "dc Oda 9"))
