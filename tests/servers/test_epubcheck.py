"""Whatever the players typed, the EPUB passes the W3C's own checker."""

import shutil
import subprocess

import pytest

from tests.club import ODA
from tests.letters.books import attached, play_a_story, text_of

pytestmark = pytest.mark.servers


def check(file):
    jar = shutil.which("epubcheck")
    assert jar, "apt-get install epubcheck default-jre-headless"
    # Debian's command is the jar itself, which only a kernel with binfmt_misc can start.
    result = subprocess.run(["java", "-jar", jar, "--failonwarnings", file], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_public_book_and_a_readers_are_valid(open_club, tmp_path):
    club, public, odas = open_club(turn="free"), tmp_path / "public.epub", tmp_path / "oda.epub"
    play_a_story(club)
    club.shell("export", "Rust", "-o", str(public))
    odas.write_bytes(attached(club.say(ODA, "book"))["Rust.epub"])
    for secret in ("jade whistle", "your uncle"):
        assert secret in text_of(odas.read_bytes())
        assert secret not in text_of(public.read_bytes())
    check(public)
    check(odas)


def test_a_book_with_no_story_yet_is_valid(club, tmp_path):
    club.shell("export", "Rust", "-o", str(tmp_path / "empty.epub"))
    check(tmp_path / "empty.epub")
