"""Taking back what someone else did in one's name, and keys that turn up in the wrong hands."""

import pytest

from tests.club import BOT, CLIMB, ODA, PIM, TELLER, compose

PHONE = "oda@phone.example.net"


def test_not_me_after_approval_brings_a_retcon_with_the_real_post(club):
    club.post("Oda", f"She climbs.\n{CLIMB}, 1 AP")
    (receipt,) = club.post("Oda", f"She jumps off the roof.\n{CLIMB}, 5 AP")
    club.post("Pim", "Pass")
    club.rule("approve")
    assert "It stays in the story until they approve" in club.answer(club.reply(receipt, "not me"))
    assert club.sheet("Oda")["ap"] == 0
    assert "was not theirs" in club.last(TELLER, "notice")
    club.rule("approve")
    assert club.sheet("Oda")["ap"] == 4
    assert "She climbs." in club.resolutions[-1]
    assert "jumps" not in club.shell("export", "Rust")


def test_a_storyteller_may_refuse_to_take_it_back(club):
    club.play(oda=f"{CLIMB}, 2 AP")
    club.reply(club.last(ODA, "receipt"), "not me")
    club.rule("discard")
    assert (club.sheet("Oda")["ap"], club.state["drafts"]) == (3, [])


def test_a_key_from_another_member_is_revoked_and_the_draft_comes_again(club):
    club.play(ruling=None)
    draft = club.draft
    assert "Only a storyteller" in club.answer(club.reply(draft, "approve", sender=PIM))
    assert "came to me from Pim's player" in club.last(TELLER, "notice")
    club.reply(draft, "approve")
    assert not club.resolutions
    club.rule("approve")
    assert len(club.resolutions) == 1


def test_a_reply_from_a_new_address_is_run_once_its_owner_confirms(club):
    welcome = club.last(ODA)
    (request,) = club.reply(welcome, "away", sender=PHONE)
    assert club.reply(welcome, "ask Is it raining?", sender=PHONE) == []
    assert (request.to, club.state["awaited"]) == (ODA, ["Oda", "Pim"])
    club.reply(request, "confirm")
    assert club.state["awaited"] == ["Pim"]
    assert "raining" in club.last(TELLER, "notice")
    club.post("Oda", "From the train.", sender=PHONE)
    assert (club.actions, club.letters(PHONE)) == ([("Oda", "From the train.")], [])


def test_not_me_cancels_the_key_that_a_stranger_used(club):
    welcome = club.last(TELLER)
    club.reply(*club.reply(welcome, "set Oda ap 0", sender="thief@example.net"), "not me")
    assert [letter.kind for letter in club.reply(welcome, "set Oda ap 0")] == ["confirm"]
    assert club.sheet("Oda")["ap"] == 5


@pytest.mark.parametrize("text", ["revoke", "revoke\nmy phone was stolen last night"])
def test_revoke_cancels_every_key_but_those_that_follow(club, text):
    club.play(ruling=None)
    old = club.draft
    club.reply(old, text)
    club.reply(old, "approve")
    club.reply(club.last(TELLER, "welcome"), "set Oda ap 0")
    assert (club.resolutions, club.sheet("Oda")["ap"]) == ([], 5)
    club.rule("approve")
    assert len(club.resolutions) == 1


def test_a_reply_to_the_logins_own_address_is_a_reply_to_the_bot(open_club, monkeypatch):
    login = "chronicler.4711@mail.example.net"
    club = open_club()
    club.play(ruling=None)
    monkeypatch.setenv("PASSWORD", "unused")
    club.settings["imap"] = {"host": "127.0.0.1", "security": "none", "user": login, "password_env": "PASSWORD"}
    monkeypatch.setattr("mailbot.service.once._read_mailbox", lambda *_: None)
    club.restart()
    club.deliver(compose(TELLER, login, f"Re: {club.draft.subject}", "approve"))
    assert len(club.resolutions) == 1


def test_private_letters_ask_for_replies_and_answers_keep_their_thread(club):
    (answer,) = club.write(ODA, "status", Message_ID="<question@example.org>")
    assert (answer.mail["In-Reply-To"], answer.mail["References"]) == ("<question@example.org>",) * 2
    assert {letter.mail["Reply-To"] for letter in club.sent} == {BOT}
