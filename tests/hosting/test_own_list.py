"""The bot as its own list."""

from email.utils import parseaddr

import pytest

from tests.club import BOT, CLIMB, DAY, HOUR, MINUTE, ODA, PIM, TELLER, chronicle, compose, reply_to, stamp
from tests.hosting.conftest import GUEST, OWN_LIST, act, answer_post, bounce, hosted, kinds, to_list
from tests.letters.samples import MAP_FILE


def relays(club, to):
    return club.letters(to, "relay")


def test_a_turn_is_played_with_only_a_mailbox(host):
    assert kinds(act(host, "Oda", f"She *climbs*.\n{CLIMB}")) == [
        ("oda", "receipt"),
        ("pim", "relay"),
        ("teller", "relay"),
    ]
    relay = host.last(PIM)
    assert (parseaddr(relay.mail["From"]), relay.subject) == (("Oda via Rust", BOT), f"[Rust] Oda - {stamp()}")
    assert (relay.mail["Reply-To"], relay.mail["List-Post"]) == (OWN_LIST, f"<mailto:{OWN_LIST}>")
    assert ("<em>climbs</em>" in relay, CLIMB in relay, b"mbk" in relay.raw) == (True, True, False)
    act(host, "Pim", "Pass")
    host.rule("approve\nnarration:\nThe roof holds.")
    copies = [host.last(member, "resolution") for member in (ODA, PIM, TELLER)]
    assert all("The roof holds." in each and each.mail["List-Id"] == "<bot+rust.example.org>" for each in copies)
    assert len({each.mail["Message-ID"] for each in copies}) == 3
    assert not host.letters(OWN_LIST)


def test_each_member_sees_one_thread(host):
    to_list(host, ODA, "Is it electric?", Message_ID="<first@example.org>")
    answer_post(host, host.last(PIM), "Touch it and see.")
    first, second = relays(host, TELLER)
    assert (second.subject, second.mail["In-Reply-To"]) == ("Re: [Rust] a question", first.mail["Message-ID"])
    assert host.last(ODA, "relay").mail["In-Reply-To"] == "<first@example.org>"
    assert ("Touch it" in second, "electric" in second) == (True, False)


def test_a_relay_has_its_pictures_and_no_signature(host):
    mail = compose(ODA, OWN_LIST, "the map", "Here it is.\n\n-- \nRuth, 555 0100")
    mail.add_attachment(MAP_FILE[1], "image", MAP_FILE[0], filename="map.png")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="notes.pdf")
    host.deliver(mail)
    relay = host.last(PIM, "relay")
    assert [part.get_content_maintype() for part in relay.mail.walk()].count("image") == 1
    assert (relay.subject, "555" in relay, "notes.pdf" in host.last(ODA)) == ("[Rust] the map", False, True)


def test_a_phone_number_that_was_meant_can_be_put_back(host):
    to_list(host, ODA, "Call me about Friday.\n\nRuth Adler\nTel: +44 20 7946 0958\nruth@example.org")
    assert "7946" not in host.last(PIM)
    host.reply(host.last(ODA, "hint"), "confirm")
    assert "7946" in host.last(PIM)


def test_a_strangers_or_a_robots_mail_and_the_bots_own_go_nowhere(host):
    to_list(host, ODA, "Hello.")
    assert not host.deliver(host.last(PIM).raw.replace(f"To: {PIM}".encode(), f"To: {OWN_LIST}".encode()))
    assert not to_list(host, PIM, "I am away.", Auto_Submitted="auto-replied")
    assert kinds(to_list(host, GUEST, "It is Pim, from work.")) == [("teller", "notice")]
    host.reply(host.last(TELLER), f"address Pim {GUEST}")
    assert "from work" in host.last(ODA, "relay")


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        (TELLER, "tell Oda: Pim has the quartz."),
        (TELLER, "Hi all,\n\nGood turn.\n\n(Oda only: Pim has the quartz.)"),
        (ODA, "ask Can I keep the quartz?"),
        (ODA, "Hi,\nAsk may I keep the quartz?"),
        (ODA, "note quartz: under the floor"),
        (ODA, "tell Pim: I have the quartz."),
    ],
)
def test_what_looks_like_a_command_waits_for_confirm(host, sender, body):
    (held,) = to_list(host, sender, body)
    assert (held.to, held.kind) == (sender, "confirm")
    host.reply(held, "confirm")
    assert "quartz" in host.last(PIM, "relay")


@pytest.mark.parametrize("body", ["Ask the guard, she thinks.", "Back to the wall!", "Help is coming.", "In the dark"])
def test_a_story_may_open_with_the_word_of_a_command(host, body):
    act(host, "Oda", body)
    assert body in host.last(PIM, "relay")


def test_a_storytellers_talk_of_a_hidden_npc_waits_and_a_players_does_not(host):
    host.say(TELLER, "add Mordent: Wits 3\nhide Mordent")
    assert kinds(to_list(host, TELLER, "Mordent will strike soon.")) == [("teller", "confirm")]
    assert kinds(to_list(host, ODA, "Who is Mordent?")) == [("pim", "relay"), ("teller", "relay")]


def test_a_reply_to_a_private_letter_is_relayed_only_on_confirm_and_without_it(host):
    host.whisper("Oda", "She pockets the quartz.")
    mail = reply_to(receipt := host.last(ODA, "receipt"), "Ready when you are.", Cc=OWN_LIST)
    (held,) = host.deliver(mail)
    host.reply(held, "confirm")
    relay = host.last(PIM, "relay")
    assert ("Ready when" in relay, "quartz" in relay, b"mbk" in relay.raw) == (True, False, False)
    host.reply(receipt, "withdraw secret")
    assert not host.actions, "nobody saw the key, so it still works"


def test_an_action_typed_over_a_receipt_is_entered_and_relayed_by_one_confirm(host):
    mail = reply_to(host.last(ODA), "She climbs.")
    mail.replace_header("To", OWN_LIST)
    mail.replace_header("Subject", f"[Rust] Oda - {stamp()}")
    (held,) = host.deliver(mail)
    assert ("has not gone to the list" in held, host.actions) == (True, [])
    host.reply(held, "confirm")
    assert (host.actions, len(relays(host, PIM))) == ([("Oda", "She climbs.")], 1)


def test_a_held_action_that_is_disowned_is_never_relayed(new_club):
    host = new_club(hosted(verify_posts=True))
    (held,) = act(host, "Oda", "She betrays them all.")
    host.reply(held, "not me")
    host.reply(held, "confirm")
    assert not relays(host, PIM)


def test_a_pasted_draft_is_cut_even_on_confirm(host):
    host.whisper("Oda", "She pockets the quartz from the harbourmaster's locked drawer.")
    act(host, "Pim", "Pass")
    pasted = host.draft.text.split("\n", 1)[1].rpartition("The Rust chronicler")[0].replace(host.draft.key, "")
    (held,) = to_list(host, TELLER, f"Nearly done.\n\n{pasted}")
    host.reply(held, "confirm")
    assert ("Nearly done." in host.last(PIM, "relay"), "quartz" in host.last(PIM, "relay")) == (True, False)


def test_the_list_in_bcc_or_a_second_copy_relays_nothing(host):
    assert kinds(host.write(ODA, "Just for you.", "[Rust] psst", Bcc=OWN_LIST)) == [("oda", "confirm")]
    mail = compose(PIM, OWN_LIST, "[Rust] hello", "Hello.", Cc=BOT)
    host.deliver(mail)
    host.deliver(b"Delivered-To: bot@example.org\r\n" + bytes(mail))
    assert len(relays(host, ODA)) == 1


@pytest.mark.parametrize(("word", "reader"), [("confirm", PIM), ("ask", TELLER)])
def test_an_answer_to_a_post_that_comes_to_the_bot_alone_is_asked_about(host, word, reader):
    to_list(host, PIM, "Who has the key?")
    (asked,) = answer_post(host, host.last(ODA), "I do, the quartz one.", to=BOT)
    host.reply(asked, word)
    assert "quartz" in host.last(reader)
    assert any("quartz" in each for each in host.letters(PIM)) == (word == "confirm")


def test_a_command_in_answer_to_a_post_is_for_the_bot(host):
    to_list(host, PIM, "Hello.")
    assert "Waiting for" in host.answer(answer_post(host, host.last(ODA), "status", to=BOT))


def test_an_action_that_answers_a_post_to_the_bot_alone_may_be_made_public(host):
    to_list(host, PIM, "Hello.")
    (asked,) = host.write(ODA, "She waves.", f"[Rust] Oda - {stamp()}", In_Reply_To=host.last(ODA).mail["Message-ID"])
    host.reply(asked, "confirm public")
    assert ("She waves." in host.last(PIM, "relay"), host.actions) == (True, [("Oda", "She waves.")])


def test_a_burst_is_merged_and_spread_over_minutes(new_club):
    host = new_club(hosted(), limit=40)
    for number in range(5):
        to_list(host, TELLER, f"Word {number}.", hold=True)
        to_list(host, ODA, f"Line {number}.", hold=True)
    assert len(host.run()) == 2
    assert len(host.wait(MINUTE + 1)) == 1
    (merged,) = relays(host, PIM)
    assert all(f"Word {number}." in merged and f"Line {number}." in merged for number in range(5))
    assert "Oda: [Rust] a question" in merged


def test_talk_never_uses_up_the_day_and_none_of_it_is_lost(new_club):
    host = new_club(hosted(), limit=60)
    for number in range(60):
        to_list(host, ODA, f"Line {number}.")
        host.wait(2 * MINUTE)
    assert "receipt" in [letter.kind for letter in act(host, "Pim", "Pass")]
    host.wait(DAY + HOUR)
    heard = " ".join(letter.text for letter in relays(host, PIM))
    assert [number for number in range(60) if heard.count(f"Line {number}.") != 1] == []


def test_an_address_that_keeps_bouncing_is_suspended_until_it_writes(host):
    for number in range(3):
        to_list(host, ODA, f"Line {number}.")
        told = bounce(host, host.last(PIM, "relay"))
    assert kinds(told) == [("teller", "notice")]
    assert kinds(to_list(host, ODA, "Pim?")) == [("teller", "relay")]
    to_list(host, PIM, "My mailbox was full.")
    assert "recap" in host.last(PIM)
    assert ("pim", "relay") in kinds(to_list(host, ODA, "There you are."))


def test_repost_sends_the_last_post_to_each_member_again(host):
    host.say(TELLER, "announce:\nRain.")
    host.say(TELLER, "repost")
    assert [len(host.letters(member, "announcement")) for member in (ODA, PIM, TELLER)] == [2, 2, 2]


def test_an_alias_serves_where_there_are_no_plus_addresses(new_club):
    host = new_club(chronicle(list="table@example.org", relay=True))
    host.deliver(compose(ODA, "table@example.org", "hello", "Hello."))
    assert host.last(PIM, "relay").mail["Reply-To"] == "table@example.org"


def test_mail_to_one_list_with_the_tag_of_another_is_asked_about(new_club):
    host = new_club(hosted(), hosted(title="Moss"))
    assert "relay" not in [letter.kind for letter in to_list(host, ODA, "Hello.", "[Moss] hello")]


@pytest.mark.parametrize(
    "body",
    [
        "She nods.\nask Is that the quartz?",
        "SECRET: I take the quartz.",
        "She nods. (OOC: Sam, privately, I want the quartz)",
    ],
)
def test_a_post_that_is_marked_private_waits(host, body):
    assert kinds(act(host, "Oda", body)) == [("oda", "confirm")]


@pytest.mark.parametrize("told", ["note Captain: {}", "tell Oda: {}", "set Oda:\nSecret: {}"])
@pytest.mark.parametrize("in_subject", [False, True])
def test_a_storytellers_mail_that_repeats_a_secret_waits(host, told, in_subject):
    host.say(TELLER, told.format(secret := "a drowned sailor wearing a borrowed face"))
    for number in range(4):
        host.say(TELLER, f"tell Oda: Word {number}.")
    body, subject = ("Well?", secret) if in_subject else (f"So he is {secret}.", "news")
    assert kinds(to_list(host, TELLER, body, subject)) == [("teller", "confirm")]


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        (
            "Fwd: dates",
            "See below.\n\n---------- Forwarded message ---------\nFrom: Hall <hall@example.com>\n"
            "Date: Mon, 4 Jan 2027 at 09:00\nSubject: dates\nTo: <oda@example.org>\n\nFriday the ninth.",
        ),
        ("dates", "See you.\n\n-- \nRuth\n\nPS Not on Friday the ninth."),
    ],
)
def test_a_forward_or_a_postscript_that_is_left_out_can_be_put_back(host, subject, body):
    to_list(host, ODA, body, subject)
    host.reply(host.last(ODA, "hint"), "confirm")
    assert "Friday the ninth" in host.last(PIM, "relay")


def test_small_talk_does_not_use_up_the_question_about_a_real_action(host):
    host.say(TELLER, "announce:\nRain.")
    answer_post(host, host.last(ODA, "announcement"), "lol")
    answer_post(host, host.last(ODA, "announcement"), f"She digs.\n{CLIMB}")
    assert "She digs." in host.last(ODA, "hint")


def test_a_picture_is_no_phone_number(host):
    mail = compose(ODA, OWN_LIST, f"[Rust] Oda - {stamp()}", "She shows the map.")
    mail.add_attachment(MAP_FILE[1], "image", MAP_FILE[0], filename="map.png")
    host.deliver(mail)
    act(host, "Pim", "Pass")
    assert "phone" not in host.draft


@pytest.mark.parametrize(
    "last", ["PS Marian, privately: she will sell him out", "ooc for the GM: she will sell him out"]
)
def test_a_private_postscript_holds_a_post(host, last):
    assert kinds(act(host, "Oda", f"She smiles.\n\n{last}")) == [("oda", "confirm")]
