"""Sheets as people hold them, and their upkeep."""

import pytest

from tests.club import CLIMB, ODA, PIM, TELLER, stamp

MARGO = """add Margo Voss:
Clan: Toreador
Status: Acknowledged
Notes: Owes the prince a boon.

PHYSICAL
Strength ●●○○○ | Dexterity ●●●●○ (Graceful)
Lore 2
Blood: 7/10"""


def test_a_pasted_sheet_is_read_and_shown_and_nothing_in_it_is_run(club):
    answer = club.say(TELLER, MARGO)
    margo = club.sheet("Margo Voss")
    assert (margo["traits"]["Dexterity"], margo["pools"]) == (4, {"Blood": [7, 10]})
    assert all(words in answer for words in ("Toreador", "Graceful", "Owes the prince"))
    assert "You have no notes" in club.say(TELLER, "notes")


@pytest.mark.parametrize("between", ["\nend sheet\n", "\n\n"])
def test_a_sheet_ends_at_its_marker_or_at_the_next(club, between):
    club.say(TELLER, f"{MARGO}{between}set Oda:\nBrawl XXOOO\nend sheet\nhide Voss")
    assert (club.sheet("Oda")["traits"]["Brawl"], club.sheet("Oda")["traits"]["Dexterity"]) == (2, 4)
    assert "Voss" not in club.say(ODA, "cast")


@pytest.mark.parametrize("line", ["approve", "hide Margo Voss"])
def test_a_command_inside_a_sheet_is_asked_about(club, line):
    answer = club.play(ruling=f"{MARGO}\n{line}")
    assert "Margo Voss" not in club.state["characters"]
    club.reply(answer, "end sheet")
    assert "Margo Voss" in club.state["characters"]
    assert ("Not posted" in club.last(TELLER)) if line == "approve" else "Voss" not in club.say(ODA, "cast")


def test_a_players_sheet_is_a_request(club):
    assert "Brawl 3" in club.say(ODA, "set Oda:\nBrawl ●●●○○\nConcept: Thief")
    assert "Brawl" not in club.sheet("Oda")["traits"]
    club.say(TELLER, "allow 1")
    assert club.sheet("Oda")["traits"]["Brawl"] == 3


def test_a_dawn_takes_three_lines_and_brings_each_player_one_letter(club):
    club.say(TELLER, "set Oda, Pim wounds 3\nset Oda ap 1\nset Oda Blood 2/10")
    letters = club.reply(club.last(TELLER), "rest all\nheal Oda and Pim 2\nset all XP +3\nset Oda Blood +20")
    assert sorted(letter.to for letter in letters) == [ODA, PIM, TELLER]
    oda = club.sheet("Oda")
    assert (oda["ap"], oda["wounds"], oda["traits"]["XP"], oda["pools"]["Blood"]) == (5, 1, 3, [10, 10])
    assert "Oda" not in club.last(PIM).text
    assert "Wounds and points" in club.say(TELLER, "status")


def test_pools_and_gear_are_used_by_orders(club):
    club.say(TELLER, "set Pim Blood 7/10\ngear Pim: tire iron, Strength + 2")
    club.play(pim="Spend: 2 Blood\nAttack: Oda with Str + Brawl\nDamage: tire iron")
    assert (club.sheet("Pim")["pools"]["Blood"], club.sheet("Oda")["wounds"]) == ([5, 10], 4)


def test_mooks_come_act_and_go_together(club):
    club.say(TELLER, "add Ghoul x3: Strength 3, Brawl 2\nadd Ghoul x1: Strength 5")
    club.play(ruling=None)
    assert "Ghoul 1, Ghoul 2, Ghoul 3 and Ghoul 4 have no orders" in club.draft
    club.rule("as Ghoul 1, Ghoul 2: Attack: Pim with Strength + Brawl\napprove anyway\nremove Ghoul 1, Ghoul 3")
    assert club.resolutions[0].text.count("Attacks Pim") == 2
    assert sorted(club.state["characters"]) == ["Ghoul 2", "Ghoul 4", "Oda", "Pim"]


def test_a_renamed_character_keeps_its_old_name_its_past_and_its_config(club):
    club.play()
    club.say(TELLER, "rename Oda to Oda Marlowe\nalias Marlowe: The Cat")
    club.settings["chronicle"][0]["character"][0]["traits"]["Wits"] = 3
    club.restart()
    for name in ("Oda", "The Cat", "Marlowe"):
        club.post("Oda", f"{name} waits.", subject=f"[Rust] {name} - {stamp(1)}")
        assert club.actions == [("Oda Marlowe", f"{name} waits.")]
    assert club.sheet("Oda Marlowe")["traits"]["Wits"] == 3
    assert "in the cast already" in club.say(TELLER, "alias Pim: the cat")


def test_one_word_of_a_name_must_be_unique_among_those_whom_the_writer_knows(club):
    club.say(TELLER, "add Margo Voss: Wits 2\nadd Father Voss: Wits 3\nhide Father Voss")
    assert "Margo Voss or Father Voss" in club.say(TELLER, "remove Voss")
    (receipt,) = club.post("Pim", "Attack: Voss with Strength + Brawl")
    assert ("Margo Voss" in receipt, "Father" in receipt) == (True, False)


def test_resist_and_undivided_are_rulings_on_one_turn(club):
    club.play(oda=f"Contest: Pim with Dexterity\n{CLIMB}", ruling="resist Pim: Strength + Brawl\nundivided Oda")
    assert (club.outcome("Oda")[0], club.outcome("Oda")[1] >= 7, club.outcome("Oda", 2)[0]) == (4, True, 6)
    club.rule("approve")
    club.play(1, oda=f"Contest: Pim with Dexterity\n{CLIMB}", ruling=None)
    assert club.outcome("Oda")[:2] == [2, 5]
