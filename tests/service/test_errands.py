"""A book or a deep retcon is worked out beside the bot's other work."""

import threading

import pytest

from mailbot.outbox import books
from mailbot.play import retcons
from tests.club import CLIMB, LIST, ODA, PIM, TELLER, stamp
from tests.servers.processes import eventually


@pytest.fixture
def slow(monkeypatch):
    """Makes a function wait, once it has begun, until the test lets it go on."""
    begun, go_on = threading.Event(), threading.Event()

    def hold_up(module, name):
        usual = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: (begun.set(), go_on.wait(60), usual(*given))[-1])
        return begun, go_on

    yield hold_up
    go_on.set()


def attachments(letter):
    return [part.get_filename() for part in letter.mail.iter_attachments()]


def test_others_are_answered_while_a_book_is_made_and_its_reader_gets_their_letters_in_order(site, slow):
    begun, go_on = slow(books, "gather")
    with site.serving():
        site.write(ODA, "book")
        eventually(begun.is_set)
        site.write(ODA, "sheet")
        site.write(PIM, "sheet")
        site.expect(PIM, "answer")
        assert not site.letters(ODA, "answer")
        go_on.set()
        site.expect(ODA, "answer", 2)
    assert list(map(attachments, site.letters(ODA, "answer"))) == [["Rust.html", "Rust.epub"], []]


def test_a_book_that_was_being_made_when_the_bot_stopped_is_sent_at_its_next_start(site, slow):
    begun, go_on = slow(books, "gather")
    with site.serving():
        site.write(ODA, "book")
        eventually(begun.is_set)
    go_on.set()
    assert [attachments(letter) for letter in site.run()] == [["Rust.html", "Rust.epub"]]


def test_others_are_answered_while_the_turns_after_a_retcon_are_checked(site, slow):
    for turn in range(2):
        site.post("Oda", CLIMB, turn)
        site.post("Pim", "Pass", turn)
        site.run()
        site.reply(site.draft, "approve")
        site.run()
    assert len(site.letters(LIST)) == 2
    begun, go_on = slow(retcons, "unsettled")
    with site.serving():
        site.reply(
            site.last(TELLER, "welcome"),
            f"retcon {stamp(0)}\nas Pim: Attack: Oda with Brawl\nresult Pim success\ndamage Pim 7",
        )
        eventually(begun.is_set)
        site.write(PIM, "sheet")
        site.expect(PIM, "answer")
        go_on.set()
        draft = site.expect(TELLER, "draft", 3)
    assert "Later turns that this unsettles" in draft
    assert stamp(1) in draft


def test_a_fault_in_checking_the_later_turns_is_told_in_the_draft(club, monkeypatch):
    club.play()
    monkeypatch.setattr(retcons, "unsettled", lambda *_: 1 / 0)
    club.say(TELLER, f"retcon {stamp(0)}")
    assert "kept me from checking the later turns" in club.draft
