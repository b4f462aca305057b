"""Character sheets, pasted as people keep them."""

import random
import re
import time
from contextlib import suppress

import pytest

from engine.mistakes import Mistake
from engine.pasted import read_sheet
from engine.sheets import Pasted

NAMES = ["Wits", "Occult", "Animal Ken", "Self-Control", "Épée", "Sleight of Hand", "Obfuscate", "Xenology", "Drive"]
VALUES = [
    str,
    "({})".format,
    lambda dots: "●" * dots + "○" * (5 - dots),
    lambda dots: " ".join("●" * dots + "○" * (5 - dots)),
    lambda dots: "•" * dots or "0",
    lambda dots: "*" * dots or "0",
    lambda dots: "X" * dots + "O" * (5 - dots),
    lambda dots: "X" * dots + "0" * (5 - dots),
    lambda dots: "x" * dots + "o" * (5 - dots),
    lambda dots: "[x]" * dots + "[ ]" * (5 - dots),
]
JOINS = [" ", ": ", " = ", " - ", ".......", "____", "\t", " | ", ":    "]
GAPS = [", ", "; ", " | ", "\t", "    ", " "]
TEXT = [
    "Clan: Toreador",
    "Age: 134",
    "Generation: 10th",
    "Generation: 11",
    "Height: 5'9\"",
    "Born 1887",
    "Embraced: 12/03/1921",
    "Last seen 2024-03-12",
    "Savings: $300",
    "Savings: 1,200",
    "She counted the doors and got to 7",
    "Marcus owes Tony 3",
    "He left the farm, Ward 9, and never wrote.",
    "3 children",
    "Willpower 4 → 8",
    "Willpower 4  ->  8",
    "Brawl raised to 3",
    "Brawl 3 (6 xp)",
    "XP spent: Brawl 3, Dodge 2",
    "Gear: rope, Glock 17",
    "Haven: Pier 39",
    "Lives at Pier 39.",
    "Total,10",
    "Armor -1",
    "Knife | 4 | 1",
]


@pytest.mark.parametrize(
    "line",
    [
        *("3 Wits, 2 Drive", "3 Wits 2 Drive", "●●● Wits | ●● Drive", "3\tWits\n2\tDrive", "Wits●●●Drive●●"),
        *("• Wits 3\n• Drive 2", "* Wits ***\n* Drive **", "1. Wits 3\n2. Drive 2", "Wits 3 • Drive 2"),
        *("**Wits** 3, *Drive* **", "**Wits: 3** _Drive_ **2**", "Wits +3, Drive (+2).", "Wits ●●● (3), Drive 2"),
        *("Wits\n●●●○○\nDrive\n**", "| Wits | Drive |\n|---|---|\n| 3 | 2 |", "Wits,3\nDrive,2", "Wits 3 Drive 2"),
        *('"Wits","3"\n"Drive","2"', "3,Wits\n2,Drive", "Wits (3 pts), Drive (2pt)"),
        *("Wits\u00a03\r\nDrive：２", "Wits…3\nDrive-2", "Wits 3\nwits 3\nDrive 2", "\ufeffWits 3\n\n***\nDrive 2"),
    ],
)
def test_ratings_are_read(line):
    assert read_sheet(line) == Pasted(ratings={"Wits": 3, "Drive": 2})


@pytest.mark.parametrize("line", TEXT)
def test_what_is_no_rating_is_a_note(line):
    assert read_sheet(line) == Pasted(notes=[line])


@pytest.mark.parametrize(
    "text",
    [
        *("Willpower: 3/4", "Willpower 3 of 4", "Willpower ●●●●○\nCurrent Willpower: 3", "Willpower 4\nCurrent: 3"),
        *("Willpower ●●●●○\n[x][x][x][ ]", "Willpower\n●●●●○\n☒☒☒☐☐", "Willpower ●●●●○ ☒☒☒☐☐"),
        *("Willpower (temporary) 3\nPermanent Willpower 4", "Willpower: Permanent 4, Current 3"),
    ],
)
def test_permanent_and_current_make_a_pool(text):
    assert read_sheet(text) == Pasted(pools={"Willpower": (3, 4)})


def test_a_current_value_alone_is_a_rating():
    assert read_sheet("Current Rage: 2").ratings == {"Current Rage": 2}


@pytest.mark.parametrize("gap", ["\t", " | ", ""])
def test_columns_have_their_own_headings(gap):
    rows = [["Body", "Grace", "Mind"], ["Might 1", "Charm 2", "Wits 3"], ["", "", "Lore 4"]]
    sheet = read_sheet("\n".join(gap.join(cell.ljust(0 if gap else 14) for cell in row) for row in rows))
    assert (sheet.groups, sheet.notes) == ({"Might": "Body", "Charm": "Grace", "Wits": "Mind", "Lore": "Mind"}, [])


def test_a_table_stays_under_its_heading():
    sheet = read_sheet("## Skills\n| Trait | Rating |\n|:--|--:|\n| Drive | 2 |")
    assert sheet == Pasted({"Drive": 2}, groups={"Drive": "Skills"}, notes=["| Trait | Rating |"])


def test_a_table_may_have_a_column_of_specialities():
    assert read_sheet("Skill|Dots|Specialty\nDrive|2|Vans").specialities == {"Drive": "Vans"}


def test_columns_survive_squeezed_spaces():
    assert list(read_sheet("Body Grace Mind\nMight 1 Charm 2 Wits 3").groups.values()) == ["Body", "Grace", "Mind"]


def test_a_label_keeps_its_brackets():
    assert read_sheet("Mental (primary): Wits 3") == Pasted({"Wits": 3}, groups={"Wits": "Mental (primary)"})


def test_a_list_of_gear_is_text_up_to_the_next_heading():
    sheet = read_sheet("Gear:\nKnife\nGlock 17\nSKILLS\nDrive 2")
    assert sheet == Pasted({"Drive": 2}, groups={"Drive": "SKILLS"}, notes=["Gear:", "Knife", "Glock 17"])


def test_a_ladder_rates_each_skill_on_a_rung():
    assert read_sheet("Good (+3): Fight, Shoot\n+1 Lore, Will").ratings == {
        "Fight": 3,
        "Shoot": 3,
        "Lore": 1,
        "Will": 1,
    }


def test_facts_beside_ratings_are_kept_as_typed():
    sheet = read_sheet("**Clan:** Brujah | Humanity 6 | Age: 90")
    assert sheet == Pasted({"Humanity": 6}, notes=["**Clan:** Brujah", "Age: 90"])


def test_a_purchase_log_changes_nothing():
    assert read_sheet("Brawl 3\n\nXP spent\nBrawl 2") == Pasted({"Brawl": 3}, notes=["XP spent", "Brawl 2"])


def test_two_values_for_one_trait_are_refused():
    with pytest.raises(Mistake, match="Brawl twice, as 2 and as 3"):
        read_sheet("Brawl 2\nbrawl ●●●")


@pytest.mark.parametrize(
    "text", ["\n" * 1001, "a" * 100_001, "\n".join(f"Lore {chr(0x4E00 + count)} 1" for count in range(301))], ids=len
)
def test_too_long_a_sheet_is_refused(text):
    with pytest.raises(Mistake, match="at most"):
        read_sheet(text)


def random_sheet(rng):
    """A text, and the sheet that it was written from."""
    sheet, lines, names = Pasted(), [], rng.sample(NAMES, len(NAMES))
    for group in ("Talents", "MENTAL", "Other Traits"):
        draw, join, gap = rng.choice(VALUES), rng.choice(JOINS), rng.choice(GAPS)
        entries = []
        for name in (names.pop() for _ in range(rng.randint(1, 3))):
            sheet.ratings[name], sheet.groups[name] = rng.randint(0, 5), group
            form = rng.choice(["{0}{1}{2}", "**{0}**{1}{2}", "{0} (old books){1}{2}", "{0}{1}{2} [old books]"])
            if "books" in form:
                sheet.specialities[name] = "old books"
            entries.append(form.format(name, join, draw(sheet.ratings[name])))
        heading = rng.choice(["{}", "{}:", "== {} ==", "**{}**", "## {}", "--- {} ---", "[{}]"]).format(group)
        mark = rng.choice(["", "• ", "- ", "* "])
        lines += rng.choice(
            [[heading, gap.join(entries)], [heading, *(mark + e for e in entries)], [f"{group}: {gap.join(entries)}"]]
        )
        sheet.notes.append(rng.choice(TEXT))
        lines += [sheet.notes[-1], rng.choice(["", "-----"])]
    return "\n".join(lines), sheet


def test_random_sheets_read_back_exactly():
    rng = random.Random(1)
    for _ in range(1000):
        text, sheet = random_sheet(rng)
        assert read_sheet(text) == sheet, text


def test_no_word_is_lost_and_nothing_but_a_mistake_is_raised():
    rng = random.Random(2)
    scraps = [*JOINS, *GAPS, *"\n\n\n\n\n()[]*_●○☒☐→²٣\0&", "3", "2", "7/10", "+1", "Current", "Notes", "Age", "XO"]
    for _ in range(5000):
        words = [f"Word{letter}" for letter in "abcdefgh"]
        parts = [f"{word} " + "".join(rng.choices(scraps, k=rng.randint(0, 3))) for word in words[: rng.randint(1, 8)]]
        text = " ".join(parts)
        with suppress(Mistake):
            kept = repr(read_sheet(text))
            assert all(word in kept for word in re.findall(r"Word\w", text)), text


@pytest.mark.parametrize(
    "scrap", [" ", "*", "*a ", "a ", "a 1 ", "a|", "1|", "(", "● ", "X ", "-", "_", "a:", "a,", "0"]
)
def test_a_long_line_is_read_in_good_time(scrap):
    started = time.process_time()
    with suppress(Mistake):
        read_sheet("Wits " + scrap * (90_000 // len(scrap)) + "1")
    assert time.process_time() - started < 3
