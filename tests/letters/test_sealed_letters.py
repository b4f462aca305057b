"""Finished letters and books: their styles, links, encodings and pictures."""

import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from mailbot.letters import envelope
from mailbot.letters.specimens import check_templates, specimen
from mailbot.letters.views import Button, Card, Copy, Kind, Letter, Picture
from mailbot.reading.notation import LINK
from tests.letters.samples import MAP, MAP_FILE, PAGE, RESOLUTION, SOME_KEY, book, sealed


def notice(subject="News", buttons=(), **card):
    return Letter(Kind.NOTICE, subject, (Card(**card),), buttons)


def attached(letter):
    return [part for part in letter.mail.walk() if part.get_content_maintype() == "image"]


def href(letter):
    return re.search(r'href="(.*?)"', sealed(letter).html)[1].replace("&amp;", "&")


def test_the_plain_part_shows_the_notation_and_names_the_pictures():
    letter = sealed(RESOLUTION)
    assert "**gone**. Somebody has changed the tide table <https://example.org/tides>." in letter.text
    assert "way.\n[picture: harbour.png]\n\nNext:" in letter.text
    assert LINK not in letter.text + letter.html


def test_a_line_to_copy_is_literal():
    assert ">say *this* http://a<" in sealed(notice(copies=(Copy("Reply:", "say *this* http://a"),))).html


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_attaches_its_picture_once(kind):
    letter = sealed(specimen(kind))
    (part,) = attached(letter)
    assert (part.get_content(), part.get_content_disposition()) == (MAP_FILE[1], "inline")
    assert set(re.findall(r'src="cid:(.*?)"', letter.html)) == {part["Content-ID"].strip("<>")}
    assert "[picture: map.png]" in letter.text
    assert not any(each.defects for each in letter.mail.walk())


def test_a_letter_without_pictures_has_only_its_two_texts():
    kinds = [part.get_content_type() for part in sealed(notice(story="Hm."), load_picture=pytest.fail).mail.walk()]
    assert kinds == ["multipart/alternative", "text/plain", "text/html"]


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("карта порта.webp", "карта порта.png"),
        ('..\\../a"\r\nBcc: b\u202e.exe', "aBcc b.png"),
        ("=?utf-8?q?a?=", "=utf-8qa=.png"),
        (f"{SOME_KEY}.png", "picture.png"),
        ("🗺" * 500, "🗺" * 60 + ".png"),
    ],
)
def test_file_names_are_safe(name, safe):
    letter = sealed(notice(pictures=(Picture(1, name, 10),)))
    assert attached(letter)[0].get_filename() == safe
    assert letter.raw.isascii()
    assert max(map(len, letter.raw.splitlines())) < 998


def test_sizes_leave_the_pictures_out(tmp_path):
    bare = sealed(RESOLUTION, load_picture=None).raw
    assert envelope.size_without_pictures(bare) == len(bare)
    assert envelope.size_without_pictures(sealed(RESOLUTION).raw) == pytest.approx(len(bare), abs=200)
    (tmp_path / "resolution.txt").write_text("{{ broken }}")
    for folder in (None, tmp_path):
        assert envelope.estimated_size(RESOLUTION, "Rust", folder) == pytest.approx(len(bare), abs=200)


@pytest.mark.parametrize(("words", "encoding"), [("Café au lait. ", "quoted-printable"), ("Паром ушёл. ", "base64")])
def test_each_text_takes_the_smaller_encoding_and_outlasts_a_footer(words, encoding):
    letter = sealed(replace(RESOLUTION, page=replace(PAGE, narration=words * 900, pictures=())))
    assert [part["Content-Transfer-Encoding"] for part in letter.mail.iter_parts()] == [encoding] * 2
    footed = type(letter)(letter.to, letter.raw + b"-- \r\nTo leave the list, write to us.\r\n")
    assert (footed.text, footed.html) == (letter.text, letter.html)
    assert words * 899 in letter.text


@pytest.mark.parametrize(
    ("body", "fits"), [("a" * 1400, True), ("я" * 200, True), ("я" * 300, False), ("🎲" * 140, False)]
)
def test_a_button_has_all_of_its_body_or_none(body, fits):
    link = href(notice(buttons=(Button("Edit", LINK + body, "Oda"),)))
    assert len(link) < 1600
    assert unquote(link).partition("&body=")[2] == body * fits


def test_a_reply_under_a_very_long_subject_keeps_its_key_and_its_command():
    link = href(notice("я" * 400, (Button("Confirm", "confirm"),)))
    assert unquote(link).endswith(f"subject=Re: ({SOME_KEY})&body=confirm")


def test_a_preview_speaks_of_the_announcement_alone():
    preview, draft = sealed(specimen(Kind.DRAFT, Kind.ANNOUNCEMENT)), sealed(specimen(Kind.DRAFT))
    for words in ("Changes to sheets", "narration:"):
        assert (words in preview, words in draft) == (False, True)
    assert all(words in part for words in ("discard", "announce:") for part in (preview.text, preview.html))


def test_an_owners_styles_are_inlined_and_their_dark_mode_still_wins(tmp_path):
    css = "h1{color:teal} @media (prefers-color-scheme:dark){ h1 { color: pink; top: 0 !important } }"
    (tmp_path / "letter.css").write_text(css)
    html = sealed(notice(), tmp_path).html
    assert re.search(r'<h1[^>]* style="color:teal"', html)
    assert re.search(r"color: ?pink ?!important", html)
    assert html.count("important") == 2


@pytest.mark.parametrize("css", ["h1{color", "}{ @ ;", "h1::nonsense{top:0}", "@media {", ""])
def test_faulty_styles_hold_up_no_letter(tmp_path, css):
    (tmp_path / "letter.css").write_text(css)
    assert "News" in sealed(notice(), tmp_path).html


def test_templates_that_know_nothing_of_notation_or_pictures_still_work(tmp_path):
    macros = ["bullets", "copies", "passages", "cards", "buttons", "invitation", "resolution"]
    (tmp_path / "parts.html").write_text("".join(f"{{% macro {name}(one) %}}{{% endmacro %}}" for name in macros))
    (tmp_path / "resolution.html").write_text("{{ letter.page.narration|lines }}")
    (tmp_path / "book.md").write_text("{% for _, page in pages %}{{ page.narration|markdown }}{% endfor %}")
    assert check_templates(tmp_path) == 3
    assert "<img" in book("html", folder=tmp_path)
    for text in (sealed(RESOLUTION, tmp_path).html, book("md", folder=tmp_path)):
        assert "changed the tide table &lt;https" in text


def test_a_book_holds_its_pictures():
    page = replace(PAGE, passages=(replace(PAGE.passages[0], pictures=(MAP,)),))
    images = ElementTree.fromstring(book("html", page)).iter("img")
    assert [image.get("src")[:22] for image in images] == ["data:image/png;base64,"] * 2
    assert book("md", page).count("\n\n![harbour.png](data:image/png;base64,") == 2


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_book_without_pictures_asks_for_none(form):
    assert "Not again" in book(form, replace(PAGE, pictures=()), picture_uri=pytest.fail)
