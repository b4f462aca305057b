"""From a pasted text to the sheet that is played with."""

import pytest

from engine import Declaration, apply
from engine.pasted import read_sheet
from tests.engine.cast import CAST, ELEMENTS, RPBPR


def after(sheet, effects):
    return apply({"Ilse": sheet} if sheet else {}, effects)["Ilse"]


def paste(text, sheet=None, rules=RPBPR):
    return after(sheet, rules.paste("Ilse", sheet, read_sheet(text)))


def preview(sheet, text):
    return RPBPR.preview(RPBPR.hand(sheet, CAST[0], [Declaration(1, "Ilse", text)], CAST))


@pytest.mark.parametrize("value", ["9 (current 4)", "9 (4 left)", "9 (temp: 4)", "4 (max 9)", "9 [4 remaining]"])
def test_brackets_may_give_the_other_half_of_a_pool(value):
    shown = RPBPR.describe(paste(f"Willpower: {value}\nMana: {value}"))
    assert (shown["Willpower"], shown["Mana"], shown.get("Notes")) == ("4 current, 9 permanent", "4 of 9", None)


@pytest.mark.parametrize("rules", [RPBPR, ELEMENTS])
@pytest.mark.parametrize("row", ["Willpower 5", "Mana 3/8", "XP 2", "AP 3", "Wits 2/5", "Fire 2/5"])
def test_no_words_in_brackets_vanish(rules, row):
    assert "by moonlight" in str(rules.describe(paste(f"{row} (by moonlight)", rules=rules)))


@pytest.mark.parametrize("gap", [" (maps", " old", " songs", " ●●●"])
def test_a_wrapped_row_reads_as_the_whole_one(gap):
    whole = "Skills: Drive ●, Occult ●●● (maps, old songs), Law ●●"
    assert read_sheet(whole.replace(gap, "\n" + gap.strip())) == read_sheet(whole)


def test_a_bracket_left_open_swallows_nothing():
    assert read_sheet("Law 1 (torts\nDrive 2 (vans)\nWits 3").ratings == {"Drive": 2, "Wits": 3}


@pytest.mark.parametrize("row", ["Law.XXOOO", "Law-xxooo", "Law. XXOOO", "LawXXOOO", "Law.●●○", "Law.2"])
def test_a_short_leader_still_leads_to_a_rating(row):
    assert read_sheet(row).ratings == {"Law": 2}


@pytest.mark.parametrize("row", ["Law (●● torts)", "LAWXXOOO", "●●● Law ●"])
def test_marks_are_never_a_heading(row):
    sheet = read_sheet(f"{row}\nDrive 2")
    assert (sheet.groups, sheet.notes) == ({}, [row])


@pytest.mark.parametrize("rules", [RPBPR, ELEMENTS])
@pytest.mark.parametrize(
    "text",
    [
        *("XP log\nLaw 1 -> 2 (2xp)\nXP: 4", "Notes\nExperience: 4", "Current XP: 4", "Unspent XP 4\nXP 9"),
        *("Total XP: 9\nXP earned: 9\nXP (spent): 5\nXP 4", "Experience\n4", "XP log\nXP: 1\nXP: 4\nSession 3, XP 2"),
    ],
)
def test_there_is_one_balance_of_experience(rules, text):
    sheet = paste(text, rules=rules)
    traits = rules.traits(after(sheet, rules.adjust("Ilse", sheet, "experience", 3)))
    assert {name: amount for name, amount in traits.items() if "xp" in name.lower()} == {"XP": 7}


@pytest.mark.parametrize("row", ["Gnosis ●●●○○○○○○○", "Gnosis\nXXXOOOOOOO", "Gnosis " + "[x]" * 3 + "[ ]" * 7])
def test_a_drawn_pool_takes_the_place_of_a_trait(row):
    sheet = paste(row, paste("Gnosis 2"))
    assert (RPBPR.pools(sheet), RPBPR.traits(sheet)) == ({"Gnosis": (3, 10)}, {})


def test_a_pool_that_is_set_takes_the_place_of_a_trait():
    sheet = paste("Blood 6\nHumanity ●●●●●●●○○○")
    assert RPBPR.traits(after(sheet, RPBPR.set_pool("Ilse", sheet, "Blood Pool", 6, 10))) == {"Humanity": 7}


def test_each_field_of_an_ability_can_be_used():
    sheet = paste("Wits 2, Lore (Ghosts) 3, Lore (Sea) 1, Lore (Wolves) 3")
    assert RPBPR.traits(sheet) == {"Wits": 2, "Lore Ghosts": 3, "Lore Sea": 1, "Lore Wolves": 3}
    assert "Lore Sea" in str(preview(sheet, "Action: Wits + Lore Sea").readings)
    assert paste("Lore (Sea) 2", sheet).trait("Lore Sea") == 2


def test_a_known_trait_on_a_scale_is_a_rating():
    sheet = paste("Str 3/5, Brawl 2/10, Wits 4 (current 1)")
    assert (RPBPR.traits(sheet), RPBPR.pools(sheet)) == ({"Strength": 3, "Brawl": 2, "Wits": 4}, {})


@pytest.mark.parametrize("text", ["Mana 3/5", "Mana 3", "Wits 2"])
def test_spending_without_a_colon_is_warned_of_once(text):
    assert len(preview(paste(text), "She hums.\nspend 2 mana.").warnings) == 1
    assert not preview(paste(text), "I spend 2 hours.").warnings


@pytest.mark.parametrize(
    "row", ["Big as a Door 2", "Light on Her Feet 2", "Tough as Nails ●●○○○", "Strong as an Ox: 2"]
)
def test_a_name_may_be_a_phrase(row):
    assert list(read_sheet(f"{row}\nSiblings: 2\nShe has 3").ratings.values()) == [2]
