"""The demo, and the book that it ends with."""

import json
import stat
import subprocess
import sys

import pytest

from tests.club import CLIMB, ODA, TELLER


@pytest.mark.parametrize(
    ("rules", "secret", "scene", "talk"),
    [
        ("rpbpr", "brother", "The Gaol", ["one short", "cannot count", "never could"]),
        ("five-elements", "handwriting", "The Far Bank", ["arrest you", "Before breakfast", "chimney"]),
    ],
)
def test_the_demo_plays_its_tale_without_a_slip(tmp_path, rules, secret, scene, talk):
    command = [sys.executable, "-m", "mailbot", "demo", "--rules", rules]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert "NOT DONE" not in done.stdout
    assert secret in done.stdout
    folder = tmp_path / "mailbot-demo" / rules
    assert len(list(folder.glob("*-resolution-*.eml"))) == 5
    book = (folder / "book.html").read_text("utf-8")
    assert "retold" in book
    assert secret not in book
    assert f'">{scene}</h2>' in book
    assert "is now part of" in done.stdout
    assert sorted(talk, key=book.index) == talk


def test_the_book_has_a_chapter_for_each_scene_and_needs_no_other_file(club):
    club.say(TELLER, "announce:\nIt begins.")
    club.play(ruling="approve\nscene The Roof\nnarration:\nUp.")
    club.play(1, oda="She looks down.")
    html, markdown = club.shell("export", "rust"), club.shell("export", "Rust", "--format", "markdown")
    assert (
        html.index("It begins.") < html.index("Up.") < html.index('id="chapter-2">The Roof') < html.index("looks down")
    )
    assert 'href="#chapter-2"' in html
    assert "http" not in html
    assert "Dexterity" not in html
    assert markdown.index("Up.") < markdown.index("## The Roof") < markdown.index("She looks down.")


def test_the_json_export_holds_every_version_and_no_key(club, tmp_path):
    club.post("Oda", "First thought.")
    club.whisper("Oda", "A secret.")
    club.play()
    club.shell("export", "Rust", "-o", str(path := tmp_path / "all.json"))
    data = json.loads(path.read_text("utf-8"))
    assert [action["text"] for action in data["actions"]] == ["First thought.", "A secret.", CLIMB, "Pass"]
    assert "mbk" not in path.read_text("utf-8")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_export_names_what_it_cannot_find(club):
    assert "Did you mean Rust?" in club.shell("export", "Rusty", status=1)
    assert "not at the table" in club.shell("export", "Rust", "--reader", "who@example.org", status=1)
    assert "cannot be narrowed" in club.shell("export", "Rust", "--reader", ODA, "--format", "json", status=1)
