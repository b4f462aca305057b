"""A picture goes with its text, to that text's readers and nobody else."""

import io

import pytest
from PIL import Image, PngImagePlugin

from mailbot.reading.notation import Mention
from tests.club import CLIMB, LIST, ODA, PIM, TELLER, post_by, reply_to


def png(shade=0):
    file, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Comment", "drawn at 12 Mill Lane")
    Image.linear_gradient("L").rotate(shade).save(file, "png", pnginfo=notes)
    return file.getvalue()


def attach(mail, *names):
    for shade, name in enumerate(names):
        mail.add_attachment(png(shade), "image", "png", filename=name)
    return mail


def send(club, text, *names, letter=None):
    return club.deliver(attach(reply_to(letter or club.last(TELLER, "welcome"), text), *names))


def files(club, reader):
    parts = [part for letter in club.letters(reader) for part in letter.mail.walk()]
    return [part.get_filename().partition(".")[0] for part in parts if part.get_content_maintype() == "image"]


def test_a_map_goes_to_the_list_and_into_the_book_without_its_metadata(club):
    send(club, "announce:\nHere is the yard.", "yard.png")
    assert files(club, LIST) == ["yard"]
    assert not any(b"Mill Lane" in (part.get_payload(decode=True) or b"") for part in club.last(LIST).mail.walk())
    assert 'src="data:image/' in club.shell("export", "Rust")


def test_a_narrations_picture_outlasts_a_new_draft_and_a_retcon(club):
    club.play(ruling=None)
    send(club, "dc Oda 9\napprove\nnarration:\nShe slips.", "roof.png", letter=club.draft)
    assert (files(club, TELLER), files(club, LIST)) == (["roof"], [])
    club.rule("approve")
    club.say(TELLER, "retcon 03/14/15-09:00:00\ndc Oda 2")
    club.rule("approve")
    assert files(club, LIST) == ["roof", "roof"]


def test_a_private_picture_waits_with_its_line_and_reaches_one_reader(club):
    club.play(ruling=None)
    send(club, "dc Oda 9\napprove\ntell Oda: You find this.", "clue.png", letter=club.draft)
    club.rule("approve")
    assert (files(club, ODA), files(club, PIM), files(club, LIST)) == (["clue"], [], [])


def test_with_several_audiences_the_storyteller_says_by_file_name(club):
    (answer,) = send(club, "tell Oda: You find this.\n\nannounce:\nThe bell tolls.", "clue.png", "bell.png", "cat.png")
    assert "picture clue.png for Oda" in answer
    (answer,) = club.reply(answer, "picture clue for Oda\npicture bell.png for the list")
    club.reply(answer, "picture cat.png for nobody")
    assert (files(club, ODA), files(club, PIM), files(club, LIST)) == (["clue"], [], ["bell"])


def test_they_can_say_so_in_the_first_place(club):
    send(club, "picture clue.png for Pim\ntell Oda: Rain.\n\ntell Pim: You find this.", "clue.png")
    assert (files(club, ODA), files(club, PIM)) == ([], ["clue"])


def test_a_picture_that_may_belong_to_an_aside_stays_off_the_list(club):
    send(club, "announce:\nThe bell tolls.\n\n(for Oda only: you find this)", "clue.png")
    club.rule("approve")
    assert ("bell tolls" in club.last(LIST), files(club, LIST)) == (True, [])


def test_a_posts_picture_is_in_the_book_of_those_who_may_read_the_post(club):
    club.deliver(attach(post_by("Oda", f"She climbs.\n{CLIMB}"), "view.png"))
    club.post("Pim", "Pass")
    assert "Dexterity 4" in club.last(ODA, "receipt")
    club.rule("approve")
    assert club.shell("export", "Rust").count("data:image/") == 1
    assert files(club, LIST) == []


@pytest.mark.parametrize("text", ["announce:\nThe bell tolls.", "status"])
def test_what_is_left_out_is_named(club, text):
    mail = reply_to(club.last(TELLER), text)
    mail.add_attachment(b"%PDF-1.4", "application", "pdf", filename="rules.pdf")
    mail.add_attachment(b"no picture at all" * 500, "image", "png", filename="broken.png")
    answer = club.answer(club.deliver(mail))
    assert "rules.pdf" in answer
    assert "broken.png" in answer


def test_nobody_can_type_a_picture(club):
    club.say(TELLER, f"announce:\nLook.\n\n{Mention('map.png', 1, 2, 3)}")
    assert ("Look." in club.last(LIST), files(club, LIST)) == (True, [])


def test_a_draft_warns_of_a_post_that_a_list_may_hold(club):
    club.play(oda="Она бежит вдоль стены. " * 900, ruling=None)
    assert "Mailman holds one of over 40 KB" in club.draft
    club.post("Oda", "Pass")
    assert "Mailman" not in club.draft
