"""The book, by mail and from the shell."""

import pytest

from mailbot.letters.views import Kind
from mailbot.outbox import books
from tests.club import ODA, OWNER, PIM, TELLER
from tests.letters.books import announce_a_map, attached, play_a_story, text_of, unzipped


def in_order(text, *words):
    places = [text.index(each) for each in words]
    return places == sorted(places)


@pytest.fixture
def played(open_club):
    play_a_story(club := open_club(turn="free"))
    return club


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "own").mkdir()
    return tmp_path / "own"


def test_each_reader_gets_their_own_book_in_both_forms(played):
    odas, pims = played.say(ODA, "book"), played.say(PIM, "book")
    assert list(attached(odas)) == ["Rust.html", "Rust.epub"]
    assert [part.get_content_type() for part in odas.mail.walk()].count("text/html") == 1
    assert "It is attached" in odas
    assert "ferry" not in odas
    for hers, his in zip(attached(odas).values(), attached(pims).values(), strict=True):
        for public in ("<strong>gone</strong>", "counts the barrels", "<em>never</em>", "<img"):
            assert public in text_of(his)
        for private in ("jade whistle", "your uncle", "in private, for Oda", "asked by Oda", "&lt;tide&gt;"):
            assert private in text_of(hers)
            assert private not in text_of(his)


def test_the_epub_has_a_file_for_each_chapter_and_picture(played, tmp_path):
    played.shell("export", "Rust", "-o", str(tmp_path / "rust.epub"))
    files = unzipped((tmp_path / "rust.epub").read_bytes())
    assert next(iter(files)) == "mimetype"
    assert b'<img src="pictures/1.png"' in files["book/chapter-1.xhtml"]
    assert b"counts the barrels" in files["book/chapter-2.xhtml"]
    assert files["book/pictures/1.png"].startswith(b"\x89PNG")


def test_the_narration_comes_last_and_is_set_off(club):
    club.play(oda="She knocks.", pim="He listens.", ruling="approve\nnarration:\nThe door opens.")
    (post,) = club.resolutions
    for text in (post.text, club.shell("export", "Rust", "--format", "md")):
        assert in_order(text, "He listens.", "\n\n* * *\n\nThe door opens.")
    for text in (post.html, *map(text_of, attached(club.say(ODA, "book")).values())):
        assert in_order(text, "He listens.", "<hr", "The door opens.")


def test_a_book_too_large_to_mail_loses_its_pictures_then_its_html_and_then_stays_home(club, monkeypatch):
    announce_a_map(club)

    def ask_with_less_room_than(letter):
        taken = len(letter.raw.split(b"\r\n--=_files\r\n", 2)[2])
        monkeypatch.setattr(books, "HEAVIEST", taken - 500)
        return club.say(ODA, "book")

    plain = ask_with_less_room_than(club.say(ODA, "book"))
    assert "without its pictures" in plain
    assert ["[picture: harbour.png]" in text_of(file) for file in attached(plain).values()] == [True, True]
    epub = ask_with_less_room_than(plain)
    assert "only as EPUB" in epub
    assert list(attached(epub)) == ["Rust.epub"]
    nothing = ask_with_less_room_than(epub)
    assert "owner to export it" in nothing
    assert "It is attached" not in nothing
    assert not attached(nothing)


def test_the_outbox_keeps_the_answer_but_not_the_book(club):
    answer = club.say(ODA, "sheet\nbook")
    with club.bot.database.reading() as records:
        (id,) = records.chronicles.ids().values()
        kept = records.outbox.kept_contents(records.outbox.newest(id, ODA, Kind.ANSWER, 1)[0])
    assert b"It is attached" in kept
    assert b"Rust.epub" in answer.raw
    assert b"Rust.epub" not in kept


def test_file_names_are_safe(open_club):
    club = open_club(title="../Rüst: A?")
    assert list(attached(club.say(TELLER, "book"))) == ["Rüst A.html", "Rüst A.epub"]


def test_a_faulty_book_template_gives_way_to_the_built_in_one(open_club, folder):
    (folder / "book.html").write_text("{{ nonsense }}")
    club = open_club(templates=str(folder))
    club.play(oda="She knocks.")
    assert "She knocks." in text_of(attached(club.say(ODA, "book"))["Rust.html"])
    assert "book.html, line 1" in club.last(OWNER)


def test_macros_that_are_no_xml_are_kept_for_the_html_alone(open_club, folder, tmp_path):
    (folder / "story.html").write_text(
        "{% macro told(text, pictures) %}{{ text }}<br>{% endmacro %}{% macro narration(page) %}{% endmacro %}"
    )
    club = open_club(templates=str(folder))
    club.play(oda="She knocks.")
    html, epub = map(text_of, attached(club.say(ODA, "book")).values())
    assert "She knocks.<br>" in html
    assert "She knocks.</p>" in epub
    assert "no well-formed XML" in club.last(OWNER)
    assert "built-in" in club.shell("export", "Rust", "--format", "epub", "-o", str(tmp_path / "book"))
