"""Every example in the two guides is sent as mail, in order, and must be understood in full."""

import re
from pathlib import Path

import pytest

from tests.club import ODA, TELLER

DOCS = Path(__file__).parent.parent / "docs"


def follow(club, guide, reader):
    for kind, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (DOCS / guide).read_text("utf-8")):
        if kind == "text":  # An aside, which is not part of the game.
            continue
        if kind in ("post", "secret"):
            subject, body = text.removeprefix("Subject: ").split("\n\n", 1)
            name = subject.split()[1]
            letters = club.post(name, body, subject=subject) if kind == "post" else club.write(reader, body, subject)
        else:
            letters = club.reply(club.draft if kind == "draft" else club.last(reader), text)
        assert letters, text
        for letter in letters:
            assert letter.kind != "hint", letter
            assert not any(trouble in letter for trouble in ("NOT DONE", "was not read")), letter


def test_the_players_guide(club):
    follow(club, "players.md", ODA)
    assert [action["secret"] for action in club.state["actions"]] == [False, True]
    assert "skylight" in club.last(TELLER)


def test_the_storytellers_guide(club):
    follow(club, "storytellers.md", TELLER)
    assert len(club.resolutions) == 2
    assert (club.sheet("Oda")["ap"], club.sheet("Pim")["wounds"]) == (3, 0)
    assert [scene["awaited"] for scene in club.state["scenes"]] == [["Oda"], ["Sable"]]


@pytest.mark.parametrize("page", [*sorted(DOCS.glob("*.md")), DOCS.parent / "README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
