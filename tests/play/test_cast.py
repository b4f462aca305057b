"""The cast, by mail and by the config file."""

import pytest

from engine import Mistake
from tests.club import CLIMB, LIST, ODA, PIM, TELLER


def test_an_npc_is_asked_about_but_not_awaited(club):
    club.say(TELLER, "add Guard 2: Strength 4, Brawl 2")
    club.play(ruling=None)
    assert "as Guard 2: Action:" in club.draft
    club.rule("as guard 2: Attack: Oda with Strength + Brawl\nas Guard 2: Damage: Strength + 1\ndc Guard 2 4")
    club.rule("bonus Guard 2 -1 tired\nset Guard 2 Strength 5")
    assert club.outcome("Guard 2") == [6, 4, "success"]
    club.rule("approve")
    assert club.sheet("Oda")["wounds"] == 4


def test_a_players_npc_is_theirs_until_a_storyteller_takes_it_over(club):
    club.say(ODA, "add Ferret: Dexterity 5")
    club.say(TELLER, "allow 1")
    club.post("Ferret", "Action: Dexterity", sender=PIM)
    club.post("Ferret", "It bites.", sender=ODA)
    assert (club.actions, club.state["awaited"]) == ([("Ferret", "It bites.")], ["Oda", "Pim"])
    club.say(TELLER, "give Ferret to me")
    assert "not one of your characters" in club.say(ODA, "sheet Ferret")


def test_removing_a_player_cancels_all_that_is_theirs(club):
    club.post("Oda", CLIMB)
    club.post("Oda", CLIMB, turn=4)
    (confirm,) = club.write(ODA, "ask anyone there?")
    club.write(ODA, "status", hold=True)
    assert {letter.to for letter in club.reply(club.last(TELLER), "remove Oda")} == {TELLER}
    assert (club.actions, list(club.state["characters"])) == ([], ["Pim"])
    club.say(TELLER, f"add Oda for {ODA}: Wits 1")
    assert "only in reply to a letter" in club.answer(club.reply(confirm, "confirm"))
    assert "Dexterity 4" not in club.say(ODA, "sheet")


def test_a_storytellers_own_character_is_flagged(club):
    club.say(TELLER, f"give Pim to {TELLER}")
    club.post("Oda", CLIMB)
    club.post("Pim", "Pass", sender=TELLER)
    assert "Pim is a storyteller's own character" in club.draft


@pytest.mark.parametrize("address", ["rust@lists.example.org", "bot@example.org", "a@b@c"])
def test_a_player_cannot_be_the_list_or_the_bot(club, address):
    assert "NOT DONE" in club.say(TELLER, f"give Oda to {address}")
    assert "Dexterity 4" in club.say(ODA, "sheet")


def test_a_changed_value_in_the_file_is_applied_once_and_an_unchanged_one_never(club):
    settings = club.settings["chronicle"][0]
    club.say(TELLER, "set Oda Strength 5\ndeadline 1d")
    settings["character"][0]["traits"]["Dexterity"] = 1
    club.restart()
    assert "Oda: Dexterity is now 1" in club.last(TELLER, "notice")
    club.say(TELLER, "set Oda Dexterity 3")
    settings["settle"] = "1m"
    club.restart()
    assert "Strength 5, Dexterity 3" in club.say(ODA, "sheet")
    club.say(TELLER, "announce:\nHello")
    assert "Deadline: 1 day" in club.last(LIST)


def test_the_file_can_change_people_and_characters(club):
    settings = club.settings["chronicle"][0]
    club.play(oda=f"{CLIMB}, 2 AP")
    old_draft = club.draft
    settings["storytellers"] = ["new@example.org"]
    settings["character"][0]["player"] = ["oda@new.example.org", ODA]
    settings["character"][1] = {"name": "Vex", "player": "vex@example.org"}
    club.restart()
    assert club.last("vex@example.org").kind == club.letters("new@example.org")[0].kind == "welcome"
    assert {name: sheet["ap"] for name, sheet in club.state["characters"].items()} == {"Oda": 3, "Vex": 5}
    assert club.reply(old_draft, "status") == []
    assert club.say(ODA, "sheet").to == "oda@new.example.org"


def test_the_rules_of_a_running_chronicle_cannot_change(club):
    club.settings["chronicle"][0] |= {"rules": "five-elements", "character": []}
    with pytest.raises(Mistake, match="rules: Its sheets were made for"):
        club.restart()
