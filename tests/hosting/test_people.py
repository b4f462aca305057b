"""People come and go by mail."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.club import BOT, CLIMB, DAY, ODA, OWNER, PIM, TELLER, stamp
from tests.hosting.conftest import GUEST, act, bounce, hosted, kinds, to_list

NEW = "ruth@example.net"


def invited(club, address=GUEST):
    club.say(TELLER, f"invite {address}")
    return club.last(address, "invitation")


@pytest.mark.parametrize(
    "typed",
    [
        "join Cora:\nDexterity 3, Athletics 2",
        "Join Cora\nDexterity ●●●○○\nAthletics 2",
        "What fun, I have never played by mail.\njoin Cora:\nDexterity 3",
        "Hi!\n\njoin as Cora: Dexterity 3, Athletics 2",
    ],
)
def test_a_guest_joins_with_a_sheet(host, typed):
    invitation = invited(host)
    host.say(TELLER, "announce:\nRain falls.")
    to_list(host, ODA, "Hello.")
    assert host.letters(GUEST) == [invitation]
    host.reply(invitation, typed)
    assert "asks to play Cora" in host.last(TELLER)
    assert kinds(host.reply(host.last(TELLER), "allow 1")) == [("guest", "welcome"), ("teller", "answer")]
    assert "Rain falls." in host.last(GUEST)
    to_list(host, GUEST, CLIMB, f"[Rust] Cora - {stamp()}")
    assert (host.sheet("Cora")["traits"]["Dexterity"], "Cora via Rust" in host.last(ODA).mail["From"]) == (3, True)


def test_a_game_begins_with_no_cast(new_club):
    host = new_club(hosted(character=[]))
    assert "invite ann@" in host.last(TELLER, "welcome")
    host.say(TELLER, f"Invite Ruth Adler <{ODA}>; {PIM} and\n{GUEST}.")
    assert [len(host.letters(each, "invitation")) for each in (ODA, PIM, GUEST)] == [1, 1, 1]


def test_a_guest_may_ask_for_an_npc_and_learns_nothing_of_a_hidden_one(host):
    host.say(TELLER, "add Cook: Wits 3\nadd Spy: Wits 4\nhide Spy")
    assert "asked the storyteller" in host.answer(host.reply(invited(host), "join Spy"))
    assert "NOT DONE" in host.say(TELLER, "allow 1")
    host.reply(host.last(GUEST), "join Cook")
    host.say(TELLER, "allow 2")
    assert "You play Cook" in host.last(GUEST, "welcome")


def test_nobody_is_invited_twice_nor_too_many_in_a_day(host):
    invited(host)
    assert "invited before" in host.say(TELLER, f"invite {GUEST}")
    many = "invite " + ", ".join(f"guest{number}@example.net" for number in range(20))
    assert "20 invitations" in host.say(TELLER, many)
    assert len([each for each in host.sent if each.kind == "invitation"]) == 1
    host.wait(DAY + 1)
    assert "NOT DONE" not in host.say(TELLER, many)


def test_an_invitation_that_bounces_can_be_sent_again(host):
    assert kinds(bounce(host, invited(host))) == [("teller", "notice")]
    invited(host)
    assert len(host.letters(GUEST)) == 2


def test_a_guests_mail_to_the_list_is_turned_back(host):
    invited(host)
    assert kinds(to_list(host, GUEST, "Hello all.")) == [("guest", "answer")]


def test_a_reader_gets_the_story_and_no_secrets_until_they_are_removed(host):
    host.reply(invited(host), "watch")
    host.whisper("Oda", "She pockets the quartz.")
    act(host, "Pim", "He waits.")
    host.rule("approve")
    host.say(GUEST, "recap")
    assert "He waits." in host.last(GUEST, "resolution")
    assert not any("quartz" in each for each in host.letters(GUEST))
    host.say(TELLER, f"remove {GUEST}")
    assert GUEST not in [each.to for each in to_list(host, ODA, "Hello.")]


@pytest.mark.parametrize(
    "typed", ["leave", "Leave.\nSorry, we have a new baby.", "It was fun but I must go\nunsubscribe"]
)
def test_leaving_stops_the_mail_and_keeps_the_character_and_its_last_post(host, typed):
    act(host, "Pim", "He walks into the fog.")
    assert "You have left" in host.say(PIM, typed)
    before = len(host.letters(PIM))
    assert "has left the game" in host.last(TELLER, "notice")
    assert ("baby" in host.last(TELLER, "notice")) == ("baby" in typed)
    act(host, "Oda", CLIMB)
    host.rule("approve")
    assert "into the fog" in host.last(ODA, "resolution")
    assert (len(host.letters(PIM)), "Pim" in host.state["characters"]) == (before, True)


def test_the_unsubscribe_link_works(host):
    to_list(host, ODA, "Hello.")
    link = urlsplit(host.last(PIM).mail["List-Unsubscribe"].strip("<>"))
    (subject,), (body,) = parse_qs(link.query).values()
    (asked,) = host.write(PIM, body, subject)
    assert (link.path, "You have left" in host.answer(host.reply(asked, "confirm"))) == (BOT, True)


def test_the_owner_hears_when_the_last_storyteller_leaves(club):
    assert "unsubscribe there too" in club.say(TELLER, "leave")
    assert "no storyteller" in club.last(OWNER)


def test_a_player_moves_with_their_secrets_once_the_new_address_confirms(host):
    host.whisper("Oda", "She pockets the quartz.")
    act(host, "Oda", "She climbs.")
    host.say(ODA, f"address {NEW}")
    (asked,) = host.letters(NEW)
    assert "quartz" not in host.reply(asked, "status")[0]
    assert not host.reply(asked, "status", sender=ODA)
    assert kinds(host.reply(asked, "Confirm")) == [("oda", "notice"), ("ruth", "answer"), ("teller", "notice")]
    assert "quartz" in host.answer(host.reply(host.last(NEW), "status"))
    assert len(host.actions) == 2
    assert [each.to for each in to_list(host, PIM, "Hello.")] == [TELLER, NEW]


def test_a_post_from_the_old_address_waits_for_a_word_from_the_new(host):
    host.say(ODA, f"address {NEW}")
    host.reply(host.last(NEW), "confirm")
    assert "The Rust chronicler" in host.last(ODA)
    assert kinds(act(host, "Oda", "She climbs.")) == [("ruth", "confirm")]
    host.reply(host.last(NEW), "confirm")
    assert (host.actions, "She climbs." in host.last(PIM, "relay")) == ([("Oda", "She climbs.")], True)


def test_a_new_address_in_the_config_or_by_give_keeps_the_post(club):
    club.post("Oda", "She climbs.")
    club.say(TELLER, f"give Oda to {NEW}")
    club.settings["chronicle"][0]["character"][1]["player"] = GUEST
    club.post("Pim", "He waits.")
    club.restart()
    assert club.actions == [("Oda", "She climbs."), ("Pim", "He waits.")]


@pytest.mark.parametrize(
    "words", ["I have to drop out for a while. Sorry!", "Sorry, I must drop out", "Help me, I may drop out."]
)
def test_words_for_a_person_are_offered_as_a_question(club, words):
    (offer,) = club.reply(club.last(PIM), words)
    club.reply(offer, "confirm")
    assert words in club.last(TELLER, "notice")


def test_a_mistyped_command_is_not_offered_as_a_question(club):
    assert "Did you mean" in club.say(PIM, "witdraw secret")


def test_after_three_missed_deadlines_a_player_is_not_awaited_until_they_post(club):
    for turn in range(3):
        club.post("Oda", "Pass", turn)
        club.wait(3 * DAY + 1)
        assert any("no longer waits" in each for each in club.letters(PIM)) == (turn == 2)
        club.rule("approve")
    assert any("no longer awaited" in each for each in club.letters(TELLER))
    assert "draft" in [each.kind for each in club.post("Oda", "Pass", 3)]
    club.post("Pim", "Pass", 3)
    club.rule("approve")
    assert "draft" not in [each.kind for each in club.post("Oda", "Pass", 4)]


def test_the_owner_hears_once_of_a_storyteller_who_ignores_both_reminders(club):
    club.play(ruling=None)
    assert [kinds(club.wait(3 * DAY + 1)) for _ in range(4)] == [
        *[[("teller", "reminder")]] * 2,
        [("owner", "notice")],
        [],
    ]


def test_a_second_storyteller_is_briefed_and_can_approve_at_once(club):
    club.play()
    club.say(TELLER, "note Pim: owes the guild")
    club.play(1, ruling=None)
    club.say(TELLER, f"storyteller {NEW}")
    assert all(words in club.last(NEW, "welcome") for words in ("owes the guild", "Wounds and points", "story so far"))
    club.reply(club.last(NEW, "draft"), "approve")
    assert len(club.resolutions) == 2


def test_storyteller_is_still_a_signature(club):
    club.play(ruling="approve\n\nStoryteller")
    assert len(club.resolutions) == 1
