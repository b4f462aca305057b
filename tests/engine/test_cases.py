"""The case books in cases/, played by mail.

A case may set `house` rulings, the length of a `turn` with its `stamps`, and who is `silent`. Its turns are numbered:

    before       commands sent first, by a player or the `teller`
    posts        sent to the list in this order; whoever has none, and is not silent, passes
    secret       sent to the bot alone
    rulings      the storyteller's reply to the draft
    outcomes     [score, against, verdict], or a verdict alone
    after        balances once the draft is approved
    draft_says, list_says, list_omits, hears      words in the draft, the resolution, or a player's letters
"""

import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from engine import rule_set
from tests.club import TELLER, stamp

BOOKS = [tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))]
CASES = [
    pytest.param(book, case, id=f"{book['rules']} {name}") for book in BOOKS for name, case in book["case"].items()
]
CASE_KEYS = {"house", "turn", "stamps", "silent"}
TURN_KEYS = {
    "before",
    "posts",
    "secret",
    "rulings",
    "outcomes",
    "after",
    "draft_says",
    "list_says",
    "list_omits",
    "hears",
}


def address(name):
    return f"{name.lower()}@example.org"


@pytest.mark.parametrize(("book", "case"), CASES)
def test_case(open_club, book, case):
    cast = [{"name": name, "player": address(name), **sheet} for name, sheet in book["cast"].items()]
    club = open_club(book["rules"], character=cast, house=case.get("house", {}), turn=case.get("turn", "5s"))
    passing = {name: "Pass" for name in book["cast"] if name not in case.get("silent", [])}
    for number, turn in enumerate(turn for key, turn in case.items() if key not in CASE_KEYS):
        assert turn.keys() <= TURN_KEYS
        declare(club, turn, passing, number, case["stamps"][number] if "stamps" in case else stamp(number))
        check_draft(club, turn)
        club.rule("approve")
        assert len(club.resolutions) == number + 1
        check_aftermath(club, turn)


def declare(club, turn, passing, number, when):
    for name, commands in turn.get("before", {}).items():
        club.say(address(name), commands)
    posts = turn.get("posts", {})
    for name, body in [*posts.items(), *(each for each in passing.items() if each[0] not in posts)]:
        club.post(name, body, subject=f"[Rust] {name} - {when}")
    for name, body in turn.get("secret", {}).items():
        club.whisper(name, body, number)
    if "rulings" in turn:
        club.rule(turn["rulings"])


def check_draft(club, turn):
    for label, expected in turn.get("outcomes", {}).items():
        name, _, order = label.partition("/")
        found = club.outcome(name, int(order or 1))
        assert (found[2] if isinstance(expected, str) else found) == expected, club.last(TELLER)
    for words in turn.get("draft_says", []):
        assert words in club.draft


def check_aftermath(club, turn):
    for name, expected in turn.get("after", {}).items():
        sheet = club.sheet(name)
        assert {key: sheet[key] for key in expected} == expected, name
    for words in turn.get("list_says", []):
        assert words in club.resolutions[-1]
    for words in turn.get("list_omits", []):
        assert words not in club.resolutions[-1]
    for name, phrases in turn.get("hears", {}).items():
        for words in phrases:
            assert any(words in letter for letter in club.letters(address(name))), words


@pytest.mark.parametrize("book", BOOKS, ids=lambda book: book["rules"])
def test_every_rule_and_house_ruling_has_a_case(book):
    manual = (Path(__file__).parents[2] / "docs" / f"{book['rules']}.md").read_text("utf-8")
    rules = {line.split()[1].rstrip(".") for line in manual.splitlines() if line.startswith("### ")}
    house = asdict(rule_set(book["rules"]).house).keys()
    assert {name.partition(".")[0] for name in book["case"]} == rules
    assert {key for case in book["case"].values() for key in case.get("house", {})} == house
    assert all(f"`{key}`" in manual for key in house)
