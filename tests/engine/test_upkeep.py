"""Writing, changing and showing sheets."""

import pytest

from engine import Mistake, Pasted, apply
from tests.engine.cast import ELEMENTS, RPBPR

MARGO = Pasted(
    ratings={"Auspex": 2, "Str": 2, "Dexterity": 4, "Brawl": 1, "Willpower": 6, "Height/Weight": 5, "XP": 2},
    pools={"Blood Pool": (7, 10), "Willpower": (3, 6), "AP": (4, 5), "Born": (12, 3)},
    specialities={"Dexterity": "Graceful"},
    groups={"Auspex": "Disciplines", "Brawl": "Talents"},
    notes=["Clan: Toreador"],
)


def after(sheet, effects):
    return apply({"Margo": sheet} if sheet else {}, effects)["Margo"]


@pytest.fixture
def margo():
    return after(None, RPBPR.paste("Margo", None, MARGO))


def test_a_sheet_is_shown_as_on_paper(margo):
    assert list(RPBPR.describe(margo).items()) == [
        ("Physical", "Strength 2, Dexterity 4 (Graceful)"),
        ("Disciplines", "Auspex 2"),
        ("Talents", "Brawl 1"),
        ("AP", "4"),
        ("Willpower", "3 current, 6 permanent"),
        ("Wounds", "0 (Unhurt)"),
        ("Blood Pool", "7 of 10"),
        ("XP", "2"),
        ("Notes", "Clan: Toreador; Height/Weight: 5; Born: 12/3"),
    ]
    assert RPBPR.in_brief(margo) == "Unhurt, AP 4, Willpower 3/6, Blood Pool 7/10"


def test_a_second_paste_changes_only_what_it_names(margo):
    pasted = Pasted({"dex": 5, "Willpower": 7}, specialities={"dex": "Swift"}, notes=["Clan: Brujah"])
    was, now = RPBPR.describe(margo), RPBPR.describe(after(margo, RPBPR.paste("Margo", margo, pasted)))
    assert {heading: text for heading, text in now.items() if was[heading] != text} == {
        "Physical": "Strength 2, Dexterity 5 (Swift)",
        "Willpower": "3 current, 7 permanent",
        "Notes": "Height/Weight: 5; Born: 12/3; Clan: Brujah",
    }


def test_a_sheet_of_five_elements_is_sorted_into_its_sections():
    ratings = {"fighting": 4, "Proud": 2, "Limping": 1, "Age": 34, "XP": 8}
    pasted = Pasted(ratings, {"Qi": (2, 3), "Water": (3, 5)}, groups={"Limping": "Consequences"})
    sheet = after(None, ELEMENTS.paste("Margo", None, pasted))
    assert ELEMENTS.traits(sheet) == {"Wood": 1, "Air": 1, "Water": 3, "Fire": 4, "Earth": 1, "XP": 8, "Proud": 2}
    assert (ELEMENTS.in_brief(sheet), ELEMENTS.describe(sheet)["Notes"]) == ("Limping 1, AP 3, Qi 2/3", "Age: 34")
    assert ELEMENTS.describe(after(sheet, ELEMENTS.adjust("Margo", sheet, "limping", -2)))["Consequences"] == "none"


@pytest.mark.parametrize(
    ("call", "arguments", "heading", "shown"),
    [
        (RPBPR.adjust, ("xp", 3), "XP", "5"),
        (RPBPR.adjust, ("Humanity", 2), "Other traits", "Humanity 2"),
        (RPBPR.adjust, ("blood", 9), "Blood Pool", "10 of 10"),
        (RPBPR.adjust, ("Blood", -9), "Blood Pool", "0 of 10"),
        (RPBPR.adjust, ("Willpower", 9), "Willpower", "6 current, 6 permanent"),
        (RPBPR.adjust, ("wounds", 9), "Wounds", "7 (Incapacitated)"),
        (RPBPR.set_pool, ("Blood", 2, 12), "Blood Pool", "2 of 12"),
        (RPBPR.set_pool, ("Blood", 0, 0), "Blood Pool", None),
        (RPBPR.set_pool, ("wp", 1, 4), "Willpower", "1 current, 4 permanent"),
        (RPBPR.rest, (), "AP", "5"),
        (RPBPR.heal, (2,), "Wounds", "0 (Unhurt)"),
        (RPBPR.gear, ("tire iron, str + 2",), "Gear", "tire iron (Strength + 2)"),
    ],
)
def test_upkeep(margo, call, arguments, heading, shown):
    assert RPBPR.describe(after(margo, call("Margo", margo, *arguments))).get(heading) == shown


def test_gear_is_taken_away(margo):
    armed = after(margo, RPBPR.gear("Margo", margo, "pistol, 4"))
    assert after(armed, RPBPR.gear("Margo", armed, "Pistol, none")) == margo


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (RPBPR.amend, ("Blood", 11), "from 0 to 10"),
        (RPBPR.adjust, ("Strenght", 1), "Did you mean Strength"),
        (RPBPR.set_pool, ("Rage", 6, 5), "from 0 to 5"),
        (RPBPR.gear, ("tire iron",), "a comma"),
        (RPBPR.gear, ("axe, Strength + 1 AP",), "not a trait"),
        (RPBPR.gear, ("axe, none",), 'no "axe"'),
        (ELEMENTS.heal, (1,), "no wounds"),
    ],
)
def test_a_wrong_change_is_explained(margo, call, arguments, message):
    with pytest.raises(Mistake, match=message):
        call("Margo", margo, *arguments)
