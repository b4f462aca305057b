"""Every example in the guides is sent as mail, in order. It must be understood, and the bot must answer as shown."""

import re
from pathlib import Path

import pytest

from tests.club import BOT, ODA, TELLER, compose
from tests.hosting.conftest import OWN_LIST, act

DOCS = Path(__file__).parent.parent / "docs"


@pytest.fixture
def host(open_club):
    club = open_club()
    del club.settings["chronicle"][0]["list"]
    club.restart()
    return club


def follow(club, guide, reader):
    """Blocks of other kinds, such as `text`, are asides."""
    blocks = re.findall(r"(?ms)^```(post|secret|reply|draft|letter|resolution)\n(.*?)^```", guide.read_text("utf-8"))
    for kind, text in blocks:
        if kind in ("letter", "resolution"):
            check_excerpt(club, reader, kind, text)
            continue
        if kind in ("post", "secret"):
            subject, body = text.removeprefix("Subject: ").split("\n\n", 1)
            player = f"{subject.split()[1].lower()}@example.org"
            letters = club.deliver(compose(player, OWN_LIST if kind == "post" else BOT, subject, body))
        else:
            letters = club.reply(club.draft if kind == "draft" else private_letters(club, reader)[-1], text)
        assert letters, text
        for letter in letters:
            assert letter.kind != "hint", letter
            assert not any(trouble in letter for trouble in ("NOT DONE", "was not read", "has not gone")), letter


def private_letters(club, reader):
    return [each for each in club.letters(reader) if not each.mail["List-Id"]]


def check_excerpt(club, reader, kind, text):
    if kind == "resolution" and reader != TELLER:  # The rest of the table does its part.
        act(club, "Pim", "Pass")
        club.rule("approve")
    letter = club.last(reader, kind) if kind == "resolution" else private_letters(club, reader)[-1]
    assert re.search(r"(?s)" + r"\s+".join(".*" if x == "..." else re.escape(x) for x in text.split()), letter.text), (
        letter
    )


def test_the_readme(host):
    act(host, "Pim", "Pass")
    follow(host, DOCS.parent / "README.md", TELLER)
    assert len(host.letters(ODA, "resolution")) == 1


def test_the_players_guide(host):
    follow(host, DOCS / "players.md", ODA)
    assert [action["secret"] for action in host.state["actions"]] == [False, True]
    assert "skylight" in host.last(TELLER)


def test_the_storytellers_guide(host):
    follow(host, DOCS / "storytellers.md", TELLER)
    assert len(host.letters(ODA, "resolution")) == 3
    assert (host.sheet("Oda")["ap"], host.sheet("Pim")["wounds"]) == (3, 0)
    assert [scene["awaited"] for scene in host.state["scenes"]] == [["Oda"], ["Sable"]]


@pytest.mark.parametrize("page", [*sorted(DOCS.glob("*.md")), DOCS.parent / "README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert target.exists(), name
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings], anchor
