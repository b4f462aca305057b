"""What apps and employers do to a mail, from the post to the letter."""

import pytest

from tests.club import BOT, CLIMB, LIST, ODA, PIM, TELLER, compose, post_by, reply_to, stamp

WORK = "Kind regards,\nTom Reed\nHead of Sales | Harbour Fittings Ltd\nT: +44 20 7946 0000"
MOTTO = "Ruth of the Seven Hills\nFortune favours the bold"


def rich(mail, html):
    mail.add_alternative(html, subtype="html")
    return mail


def test_a_receipt_shows_what_was_left_out_and_confirm_puts_it_back(club):
    (receipt,) = club.post("Oda", f"She reads the card.\n{CLIMB}\n\n{WORK}")
    assert club.actions == [("Oda", f"She reads the card.\n{CLIMB}")]
    assert "7946" in receipt
    club.reply(receipt, "confirm")
    assert club.actions == [("Oda", f"She reads the card.\n{CLIMB}\n\n{WORK}")]
    assert "Nothing in that letter" in club.answer(club.reply(club.last(ODA, "receipt"), "confirm"))


def test_confirming_a_secret_does_not_put_its_signature_back(club):
    (request,) = club.write(ODA, f"She lifts the key.\n\n{WORK}", f"[Rust] Oda - {stamp()}")
    club.reply(request, f"confirm\n\n{WORK}")
    assert club.actions == [("Oda", "She lifts the key.")]
    assert "If that is part of your story" in club.last(ODA, "receipt")


def test_contact_details_block_nothing_and_are_in_no_private_word(club):
    club.play(ruling=f"approve\ntell Oda: Look up.\n\n{WORK}")
    assert len(club.resolutions) == 1
    assert "7946" not in club.last(ODA, "notice")


@pytest.mark.parametrize("ending", [WORK, "Thanks,\nSam"])
@pytest.mark.parametrize("command", ["approve\nnarration:", "announce:"])
def test_a_story_that_ends_in_a_signature_is_previewed_until_that_is_learned(club, command, ending):
    club.play(ruling=f"{command}\nRain drums on the yard.\n\n{ending}")
    assert not club.letters(LIST)
    club.rule(f"signature\n{command.replace('announce:', '').replace('narration:', '')}\n{ending}")
    assert "Rain drums" in club.last(LIST)
    club.say(TELLER, f"announce:\nIt clears.\n\n{ending}")
    assert "It clears." in club.last(LIST)
    assert not any(ending.split()[-1] in letter.text for letter in club.letters(LIST))


def test_a_story_signed_with_the_name_in_ones_address_is_posted_without_it(club):
    answer = club.play(ruling="approve\nnarration:\nRain drums on the yard.\n\nTeller")
    assert 'did not run it: "Teller"' in answer
    assert ("Rain drums" in club.resolutions[0], "Teller" in club.resolutions[0]) == (True, False)


def test_an_odd_signature_is_asked_about_once(club):
    answer = club.play(ruling=f"approve\n\n{MOTTO}")
    assert not club.resolutions
    club.reply(answer, f"signature\n\n{MOTTO}")
    club.play(1, ruling=f"approve\nnarration:\nRain.\n\n{MOTTO.replace('the bold', chr(10) + 'the bold')}")
    assert len(club.resolutions) == 2
    assert "Fortune" not in club.resolutions[1]


def test_a_misspelt_command_is_not_offered_as_a_signature(club):
    assert "your signature" not in club.play(ruling="dc Oda 4\naprove")


def test_a_signature_can_be_set_and_forgotten(club):
    club.say(ODA, f"signature: {MOTTO}\n\nBest,\nRuth")
    (receipt,) = club.post("Oda", f"She climbs.\n\n{MOTTO}")
    assert (club.actions, "Seven Hills" in receipt) == ([("Oda", "She climbs.")], True)
    club.say(ODA, f"signature: none\n\n{MOTTO}")
    club.post("Oda", f"She climbs.\n\n{MOTTO}")
    assert "Seven Hills" in club.actions[0][1]


@pytest.mark.parametrize(
    "html",
    [
        "<ol><li>dc Oda 3</li><li>approve anyway</li></ol>",
        "<ul><li><b>dc</b> <i>Oda</i> 3</li><li><b>approve anyway</b></li></ul>",
        "<div>a) dc Oda 3</div><div>b) approve anyway</div>",
    ],
)
def test_commands_take_an_editors_formatting(club, html):
    club.play(ruling=None)
    club.deliver(rich(reply_to(club.draft, "", quote=False), html))
    assert "success" in club.resolutions[0]


@pytest.mark.parametrize(
    "line",
    ["**tell Oda:** Look *up*.", "**tell Oda: Look *up*.**", "1. tell *Oda*: Look *up*.", "- tell Oda:Look *up*."],
)
def test_a_private_word_keeps_its_own_emphasis_and_none_of_its_commands(club, line):
    club.say(TELLER, line)
    assert "\nLook *up*.\n" in club.last(ODA, "notice").text


def test_a_linked_address_is_an_address(club):
    club.say(TELLER, "add Cy for cy_@example.org<mailto:cy_@example.org>: Wits 2")
    assert club.letters("cy_@example.org", "welcome")


def test_an_address_that_many_share_is_nobodys(club):
    assert "many people" in club.say(TELLER, "address Oda dmarc-noreply@freelists.org")


def test_italics_links_and_flowing_prose_reach_the_list(club):
    html = '<div><i>Not again</i>, she thinks, and checks <a href="https://maps.example.org/yard">the map</a>.</div>'
    club.deliver(rich(post_by("Oda", "-"), html))
    club.post("Pim", "Pass")
    club.rule(
        "approve\nnarration:\nThe rain comes down on the tin roof of the warehouse and does not stop for\nthree days."
    )
    post = club.resolutions[0]
    assert "<em>Not again</em>" in post.html or "<i>Not again</i>" in post.html
    assert post.links["the map"] == "https://maps.example.org/yard"
    assert "does not stop for three days." in post.text


def test_a_recall_and_an_unreadable_mail_replace_nothing(club):
    club.post("Pim", "He waits.")
    subject = f"[Rust] Pim - {stamp()}"
    (answer,) = club.post("Pim", f'Pim would like to recall the message, "{subject}".', subject=f"Recall: {subject}")
    assert "reply: withdraw" in answer
    mail = post_by("Pim", "")
    mail.clear_content()
    mail.set_content(b"x\x9f>\x22", "application", "ms-tnef", filename="winmail.dat")
    assert "winmail.dat" in club.answer(club.deliver(mail))
    assert club.actions == [("Pim", "He waits.")]


def test_a_reaction_gets_no_answer(club):
    mail = compose(PIM, BOT, f"Re: {club.last(PIM).subject}", "\N{THUMBS UP SIGN}")
    mail.add_alternative('{"version": 1, "emoji": "x"}', subtype="vnd.google.email-reaction+json")
    assert club.deliver(mail) == []


def test_a_receipt_warns_of_characters_that_could_not_be_decoded(club):
    (receipt,) = club.deliver(bytes(post_by("Oda", "She orders a cafe.")).replace(b"cafe", b"caf\xe9"))
    assert "could not be decoded" in receipt


def test_a_learned_signature_takes_nothing_from_a_story_that_shares_its_words(club):
    club.say(TELLER, "signature: Kind regards,\nHelen\nOf the Seven Hills")
    note = "The note reads:\nReceived in full.\nKind regards,\nHelen\nof the Marguerite, who cannot spell it."
    club.say(TELLER, f"tell Oda:\n{note}\n\nKind regards,\nHelen\nOf the Seven Hills")
    assert "Kind regards, Helen of the Marguerite" in club.last(ODA, "notice")
    assert "Seven Hills" not in club.last(ODA, "notice")


def test_signature_in_reply_to_a_receipt_learns_it_and_cleans_the_post(club):
    (receipt,) = club.post("Oda", f"She climbs.\n\n{MOTTO}")
    club.reply(receipt, f"signature\n\n{MOTTO}")
    assert club.actions == [("Oda", "She climbs.")]


def test_confirm_puts_back_a_guess_before_a_signature_that_the_app_marked(club):
    html = "<div>She reads the note:</div><div>&gt; Come alone.</div><div>She burns it.</div>"
    html += '<div class="gmail_signature">Gina Ruiz<br>(415) 555-0142</div>'
    (receipt,) = club.deliver(rich(post_by("Oda", "-"), html))
    assert "Come alone" in receipt
    club.reply(receipt, "confirm")
    assert club.actions == [("Oda", "She reads the note:\n> Come alone.\nShe burns it.")]
