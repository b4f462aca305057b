"""A new title or name in the config never starts anything afresh in silence."""

import json

import pytest

from engine import Mistake
from mailbot.service import reloading
from tests.club import CLIMB, ODA, OWNER, PIM, TELLER, chronicle, stamp
from tests.servers.processes import free_port


@pytest.fixture
def played(club):
    """Oda has 3 AP left. Gives the chronicle's settings."""
    club.play(oda=f"{CLIMB}, 2 AP")
    return club.settings["chronicle"][0]


def points(club, title="Rust"):
    return {name: sheet["ap"] for name, sheet in club.status["chronicles"][title]["characters"].items()}


def test_a_retitled_game_goes_on_and_answers_to_both_tags(open_club):
    club = open_club(others=[chronicle(title="Salt")])  # With a shared list, only the tag tells them apart.
    club.play(oda=f"{CLIMB}, 2 AP", ruling=None)
    draft, settings = club.draft, club.settings["chronicle"][0]
    settings |= {"title": "Verdigris", "formerly": ["Rust"]}
    club.restart()
    assert "Rust is now called Verdigris" in club.last(TELLER, "notice")
    club.reply(draft, "approve")
    assert club.resolutions[-1].subject.startswith("[Verdigris]")
    club.post("Oda", "The old tag.", 1)
    club.post("Pim", "The new tag.", subject=f"[Verdigris] Pim - {stamp(1)}")
    assert len(club.status["chronicles"]["Verdigris"]["actions"]) == 2
    assert "[Verdigris]" in club.answer(club.write(ODA, "status", "[Rust]")).subject
    assert "Dexterity 4" in club.shell("command", "--as", ODA, "--chronicle", "rust", "sheet")
    assert json.loads(club.shell("export", "Rust", "--format", "json"))["title"] == "Verdigris"
    del settings["formerly"]
    club.restart()
    assert points(club, "Verdigris") == {"Oda": 3, "Pim": 5}


def test_a_changed_title_is_asked_about_at_the_start_and_by_check(club, played):
    played["title"], club.settings["listen"] = "Verdigris", {"port": free_port()}
    with pytest.raises(Mistake, match=r'Is this "Rust" under a new title.*formerly = \["Rust"\].*replaces = '):
        club.restart()
    assert "under a new title" in club.shell("status", "--health", status=1)
    assert "under a new title" in club.shell("check", status=1)
    played["title"] = "Rust"
    club.restart()
    assert (points(club)["Oda"], len(club.letters(ODA, "welcome"))) == (3, 1)


def test_a_running_bot_asks_by_mail_and_plays_on(site, monkeypatch):
    monkeypatch.setattr(reloading, "_AT_REST", 0)
    (settings,) = site.settings["chronicle"]
    with site.serving():
        settings["title"] = "Verdigris"
        site.save()
        assert "under a new title" in site.expect(OWNER, "notice")
        site.post("Oda", CLIMB)
        site.expect(ODA, "receipt")
        settings["formerly"] = ["Rust"]
        site.save()
        assert "now called Verdigris" in site.expect(TELLER, "notice")
    assert len(site.status["chronicles"]["Verdigris"]["actions"]) == 1


def test_check_only_rehearses_a_rename(site):
    site.settings["chronicle"][0] |= {"title": "Verdigris", "formerly": ["Rust"]}
    site.save()
    site.shell("check")
    assert list(site.status["chronicles"]) == ["Verdigris"]
    site.settings["chronicle"] = [chronicle()]
    site.save()
    assert site.run() == []


def test_replaces_begins_a_new_game_and_answers_only_that_question(club, played):
    played |= {"title": "Verdigris", "replaces": ["Rust"]}
    club.restart()
    assert points(club, "Verdigris")["Oda"] == 5
    played["title"] = "Patina"
    with pytest.raises(Mistake, match='Is this "Verdigris"'):
        club.restart()
    played["formerly"] = ["Verdigris", "Rust"]
    with pytest.raises(Mistake, match="separate games"):
        club.restart()
    club.settings["chronicle"] = [chronicle(), chronicle(title="Salt")]  # Verdigris was not shelved till now.
    with pytest.raises(Mistake, match='Is this "Verdigris"'):
        club.restart()
    club.settings["chronicle"].pop()
    club.restart()
    assert points(club)["Oda"] == 3
    club.settings["chronicle"].append(chronicle(title="Salt"))
    club.restart()
    club.settings["chronicle"].append(chronicle(title="Verdigriss"))
    with pytest.raises(Mistake, match='Is this "Verdigris"'):
        club.restart()


def test_a_game_under_other_rules_is_new_without_asking(club, played):
    club.settings["chronicle"] = [chronicle("five-elements", title="Jade")]
    club.restart()
    assert list(club.status["chronicles"]) == ["Jade"]


@pytest.mark.parametrize(
    "newcomer",
    [
        {"name": "Wren", "player": ODA},
        {"name": "Oda Vell"},
        {"name": "Wren", "aliases": ["Oda"]},
        {"name": "Wren", "traits": chronicle()["character"][0]["traits"]},
    ],
)
def test_a_character_that_looks_renamed_is_asked_about(club, played, newcomer):
    played["character"][0] = newcomer
    with pytest.raises(Mistake, match='Is this "Oda" under a new name'):
        club.restart()
    assert points(club) == {"Oda": 3, "Pim": 5}


def test_formerly_keeps_the_sheet_through_one_name_after_another(club, played):
    oda = played["character"][0]
    oda |= {"name": "Wren", "formerly": ["Oda"]}
    club.restart()
    assert all("Oda is now called Wren" in club.last(each, "notice") for each in (ODA, TELLER))
    club.post("Oda", "The old name.", 1)
    assert club.actions == [("Wren", "The old name.")]
    club.say(TELLER, "rename Wren to Lark")
    del oda["formerly"]
    oda["traits"]["Wits"] = 2
    club.restart()
    assert (points(club), club.sheet("Lark")["traits"]["Wits"]) == ({"Lark": 3, "Pim": 5}, 2)


def test_the_file_may_catch_up_with_a_rename_by_mail(club, played):
    club.say(TELLER, "rename Oda to Wren\nset Wren Strength 5")
    played["character"][0]["name"] = "Wren"
    club.restart()
    assert (points(club), club.sheet("Wren")["traits"]["Strength"]) == ({"Wren": 3, "Pim": 5}, 5)


def test_replaces_gives_a_player_a_new_character(club, played):
    played["character"][0] = {"name": "Wren", "player": ODA, "replaces": "Oda"}
    club.restart()
    assert points(club) == {"Pim": 5, "Wren": 5}


def test_a_name_that_is_taken_is_refused_in_words(club, played):
    club.say(TELLER, "add Wren: Wits 2")
    played["character"][1] = {"name": "Wren", "player": PIM, "formerly": "Pim"}
    with pytest.raises(Mistake, match=r'chronicle "Rust": .*Wren'):
        club.restart()
