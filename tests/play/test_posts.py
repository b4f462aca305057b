"""Subjects, replies, late posts and strangers."""

import pytest

from tests.club import BOT, CLIMB, LIST, ODA, OWNER, PIM, TELLER, chronicle, compose, stamp


@pytest.mark.parametrize("lead", ["Re: [Rust]", "[Rust] Re:", "SV: [EXTERNAL] [Rust]", "Fwd: [Rust]"])
def test_a_reply_is_discussion(club, lead):
    club.post("Oda", CLIMB)
    club.post("Oda", f"{CLIMB}, 5 AP", subject=f"{lead} Oda - {stamp()}")
    assert club.actions == [("Oda", CLIMB)]


def test_talk_gets_no_letter(club):
    club.post("Oda", CLIMB)
    assert club.post("Oda", "Nice one.", subject=f"Re: [Rust] Pim - {stamp()}") == []
    assert club.post("Pim", "Is it raining?", subject="[Rust] Shall we play on 3/21?") == []
    assert club.post("Teller", "Write it as\nAction: Wits + Occult", subject="Re: [Rust] how do orders work") == []


def test_a_hint_comes_once_and_confirm_enters_the_newest_reply(club):
    (hint,) = club.post("Oda", f"{CLIMB}, 1 AP", subject=f"Re: [Rust] {stamp()}")
    assert club.post("Oda", f"{CLIMB}, 2 AP", subject=f"Re: [Rust] {stamp()}") == []
    club.say(TELLER, "draft")
    assert "Oda sent a reply with orders and never confirmed it" in club.draft
    club.reply(hint, "confirm")
    assert club.actions == [("Oda", f"{CLIMB}, 2 AP")]
    assert "never confirmed" not in club.draft


def test_an_awaited_player_who_replies_with_prose_is_hinted_too(club):
    (hint,) = club.post("Pim", "Pim kicks the door.", subject="Re: [Rust] From the storyteller")
    assert f"[Rust] Pim - {stamp()}" in hint


@pytest.mark.parametrize(
    ("subject", "cause"),
    [
        ("[Rust] Oda - 14/03/15-09:00:00", "stamps are month first"),
        ("[Rust] Oda - 02/30/15-09:00", "February 2015 has no day 30"),
        ("[Rust] Oda - 03/14/15", "is not a stamp"),
        ("[Rust] Oda", "has no stamp"),
        (f"[Rust] Odda - {stamp()}", "Did you mean Oda?"),
        (f"[Rust] {stamp()}", "names no character"),
        (f"[Rsut] Oda - {stamp()}", "must begin with the chronicle's tag"),
    ],
)
def test_a_near_miss_gets_its_cause_and_a_corrected_subject(club, subject, cause):
    (hint,) = club.post("Oda", CLIMB, subject=subject)
    assert (hint.to, club.actions) == (ODA, [])
    assert cause in hint
    assert f"[Rust] Oda - {stamp()}" in hint
    club.reply(hint, "confirm")
    assert club.actions == [("Oda", CLIMB)]


def test_nobody_acts_for_another_but_a_storyteller(club):
    (hint,) = club.post("Oda", CLIMB, sender=PIM)
    assert "not one of your characters" in hint
    assert club.actions == []
    club.post("Oda", CLIMB, sender=TELLER)
    assert club.actions == [("Oda", CLIMB)]
    assert "The storyteller has acted for Oda" in club.last(ODA)


def test_names_match_whatever_the_accents_and_aliases(open_club):
    club = open_club(character=[{"name": "Zoë-Anne", "aliases": ["the Wren"], "player": ODA}])
    club.post("Oda", "One.", subject=f"[Rust] ZOE ANNE - {stamp()}")
    club.post("Oda", "Two.", subject=f"[Rust] The  wren - {stamp(1)}")
    assert club.actions == [("Zoë-Anne", "One."), ("Zoë-Anne", "Two.")]


def test_a_late_action_is_a_request_until_confirmed_into_the_open_turn(club):
    club.play()
    club.post("Oda", f"{CLIMB}, 3 AP")
    assert club.actions == []
    assert f"retcon {stamp()}" in club.last(TELLER, "notice")
    club.reply(club.last(ODA, "receipt"), "confirm")
    assert club.state["actions"][0]["slot"] == stamp(1)
    assert "No request 1 is waiting" in club.say(TELLER, "allow 1")


def test_an_unknown_address_is_reported_once_and_can_be_taken_in(club):
    (notice,) = club.post("Oda", "From the office.", sender="oda@work.example.org")
    assert club.post("Oda", "From the office, again.", sender="oda@work.example.org") == []
    club.reply(notice, "address Oda oda@work.example.org")
    assert club.actions == [("Oda", "From the office, again.")]
    assert club.letters("oda@work.example.org") == []


def test_a_post_by_two_routes_counts_once(club):
    direct = compose(ODA, LIST, f"[Rust] Oda - {stamp()}", f"{CLIMB}, 4 AP", Cc=BOT)
    club.deliver(direct)
    club.post("Oda", CLIMB)
    assert club.post("Oda", f"{CLIMB}, 4 AP\n-- \nRust list", Message_ID=direct["Message-ID"]) == []
    assert club.actions == [("Oda", CLIMB)]


def test_a_reused_message_id_loses_no_post(club):
    for turn in (0, 1):
        club.post("Pim", "Pass", turn, Message_ID="<always@example.org>")
    assert len(club.actions) == 2


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_secret_whose_list_copy_turns_up_is_public_only(club, confirmed):
    (confirm,) = club.write(ODA, CLIMB, f"[Rust] Oda - {stamp()}", Message_ID="<bcc@example.org>")
    if confirmed:
        club.reply(confirm, "confirm")
    club.post("Oda", CLIMB, Message_ID="<bcc@example.org>")
    club.reply(confirm, "confirm")
    assert [action["secret"] for action in club.state["actions"]] == [False]


def test_two_chronicles_share_a_mailbox_and_a_player(open_club):
    club = open_club(others=[chronicle(title="Salt", list="salt@lists.example.org")])
    club.deliver(compose(ODA, "salt@lists.example.org", f"[Salt] Oda - {stamp()}", CLIMB))
    assert (club.actions, len(club.status["chronicles"]["Salt"]["actions"])) == ([], 1)
    assert "which chronicle" in club.answer(club.write(ODA, "status", subject="Hello"))
    assert "which chronicle" in club.answer(club.write(ODA, "away", subject=f"[Rust] {club.last(ODA, 'receipt').key}"))
    assert club.answer(club.write(ODA, "status", subject="[Salt]")).subject.startswith("[Salt]")


def test_a_post_with_an_unclear_author_goes_to_the_owner(club):
    (notice,) = club.post("Oda", "The hidden word.", sender=LIST)
    assert notice.to == OWNER
    assert "hidden word" not in notice
    assert club.actions == []


def test_too_many_orders_are_refused_by_name_and_parked(club):
    letters = club.post("Oda", "\n".join([CLIMB] * 51))
    assert "limit of 50 orders" in club.answer(letters)
    assert (club.actions, club.status["mail"]["parked"]) == ([], 1)


def test_a_parked_post_that_is_tried_again_does_not_replace_a_newer_one(club, monkeypatch):
    with monkeypatch.context() as bug:
        bug.setattr("mailbot.play.posting.declare", None)
        club.post("Oda", "Older.")
    club.post("Oda", "Newer.")
    club.shell("retry")
    club.run()
    assert (club.actions, club.status["mail"]["parked"]) == ([("Oda", "Newer.")], 0)


def test_orders_that_were_never_confirmed_do_not_slip_into_the_next_turn(club):
    (hint,) = club.reply(club.last(ODA), "Defend: Dexterity")
    club.play()
    assert "a turn that is over" in club.answer(club.reply(hint, "confirm public"))
    assert club.actions == []
