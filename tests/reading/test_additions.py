"""What apps and employers add to a mail, beside stories that look the same."""

import pytest

from mailbot.reading import closing_block, flow, read_subject
from tests.reading.samples import ACTION, DRAFT, LETTER, html, quoted, read

POST = "Wren dives.\nAction: Wits + Athletics - find the bell"
REPLY = f"Re: {DRAFT}"
DISCLAIMER = "This email is private and confidential. If it came to you by mistake,\nplease notify us and delete it."
SURE = [
    DISCLAIMER,
    f"{'_' * 30}\nDISCLAIMER\n\n{DISCLAIMER}\n\nPlease consider the environment before printing.",
    "Diese E-Mail ist vertraulich. Wenn Sie nicht der richtige Adressat sind, löschen Sie sie bitte.",
    "The contents of this message are privileged. If you are not the intended recipient, any use is prohibited.",
    f"Sent from my iPad\n\n{DISCLAIMER}",
    "Sent with [Proton Mail](https://mail.test/) secure email.",
    "Sent from my Android device with K-9 Mail. Please excuse my brevity.",
    "Diese Nachricht wurde von meinem Android Mobiltelefon mit GMX Mail gesendet.",
    "Sent from the all new AOL app for iOS",
    "This email is privileged.\n\nIf you are not its addressee, say so.\n\nWe accept no liability for viruses.",
    "Sent using Zoho Mail",
    "Gesendet mit der GMX Mail App",
]
BANNERS = [
    "WARNING: This message came from an external source. Take care with links.",
    "[EXTERNAL EMAIL]",
    "CAUTION: This email was sent from outside the university. Do not open\nattachments that you do not expect.",
    "You don't often get email from wren@home.test. Learn why this is important<https://help.test/>",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender.",
]
CONTACTS = [
    "Best,\n\nIda Marsh\nSenior buyer\nMarsh & Sons Ltd.\nm: 07700 900123",
    "Ida Marsh (she/her)\nHead of Ropes | Marsh & Sons\nida@work.test | www.work.test",
    "Mit freundlichen Grüßen\nIda Marsch\nHafenstraße 4, 20457 Hamburg\nTel. 040 / 123456",
    "--\nIda\n555-0100",
    "Ida Marsh | (202) 555-0100",
    '-= Ida =-\n"Slow water runs deep"\nallotment society treasurer, mob 07700 900123',
    "Cheers,\nIda\n07700 900123\n\nMy working days are Monday to Wednesday.",
    "Ida Marsh\n07700 900123\nFor urgent matters, write to desk@work.test or ring the yard.",
    "Ida Marsh\nida@work.test\nHull, England\n\nMaking ropes for sailors.\nOur office is closed in August.",
    'Ida Marsh\n07700 900123\n\n"I never met a knot that I could not tie."\n— Old Tom',
    "Ida Marsh\n07700 900123\nStrength in every strand.",
    "Ida Marsh\n07700 900123\n\n“A calm sea teaches nothing.”",
    "Ida Marsh\n07700 900123\n\nI work flexibly, and may write late in the evening, but expect no\nanswer then.",
]
CARD = "Silas Crane\n020 7946 0123"
STORIES = [
    "The card reads:\n\nSilas Crane\nWrecks Bought\n020 7946 0123",
    "Come alone.\n\nYours sincerely,\nThe Drowned Man",
    "Here Lies Tom Crane\n1871-1918",
    "The Chart\nhttps://sea.test/chart",
    "This message is confidential, says the clerk, and burns it.",
    f"The screen reads:\n\n{DISCLAIMER}",
    f'"{DISCLAIMER}" Wren laughs.',
    "The message came from outside the company, Wren thinks.",
    "This message is from outside the company, she says.",
    "This message is confidential. Tell the sender nothing, and delete it.",
    "WARNING: This door is alarmed.",
    "Sent from her phone it was.",
    "Thanks,\nadd Cora for cora@home.test",
    "Cheers\nIda\n07700 900123\nPass",
    f"{CARD}\n\nWren pockets the card.",
    f"{CARD}\n\nWren pockets the card",
    f"{CARD}\nRain falls.",
    f"{CARD}\n\nMoss runs for the pier",
    f"{CARD}\n\nI work the lock loose.",
    f"{CARD}\n\nYou can hear the sea.",
    f"{CARD}\n\nNot a soul in sight.",
    f"{CARD}\n\nMoss goes on holiday.",
    f'{CARD}\n\n"Who is that?"',
    f'{CARD}\n\n"A wrecker," says Moss.',
    f"{CARD}\n\nHe is on leave, it seems.",
    f"Yours truly,\n{CARD}\n\nThe ink has run.",
    f'A card lies there.\n\n{CARD}\n"No wreck too deep"',
    f"{CARD}\nI work part-time.\nAction: Wits + Athletics - row",
    'Wren shouts\n"Ring the yard"\n020 7946 0123',
]


@pytest.mark.parametrize("added", SURE)
def test_what_is_surely_added_leaves_posts_and_commands(added):
    mail = read(f"{POST}\n\n{added}")
    assert (mail.text, mail.left_out, mail.uncut) == (POST, added, flow(f"{POST}\n\n{added}"))
    mail = read(f"approve\n\n{added}\n\n{quoted(LETTER)}\n{added}", REPLY)
    assert (mail.top, mail.top_left_out, mail.below_top, mail.below_marker) == ("approve", added, "", [])


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_gateways_banner(banner, gap):
    mail = read(f"{banner}{gap}{POST}\n> Old\nMore")
    assert (mail.top, mail.top_left_out, mail.below_top) == (POST, banner, "> Old\nMore")
    assert mail.left_out.removesuffix("> Old").strip() == banner


@pytest.mark.parametrize("block", CONTACTS)
def test_contact_details_leave_a_post(block):
    mail = read(f"{POST}\n\n{block}\n\n{DISCLAIMER}")
    assert (mail.text, mail.left_out) == (POST, f"{block}\n\n{DISCLAIMER}")
    assert closing_block(f"Fog.\n\n{block}") == len("Fog.\n\n")


def test_guessed_contact_details_stay_among_commands():
    assert read(f"approve\n\n{CONTACTS[0]}", REPLY).top == f"approve\n\n{CONTACTS[0]}"


@pytest.mark.parametrize("story", STORIES)
@pytest.mark.parametrize("above", ["", "Wren dives.\n\n"])
def test_a_story_is_not_cut(story, above):
    mail = read(above + story)
    assert (mail.text, mail.top, mail.left_out) == (flow(above + story), above + story, "")


@pytest.mark.parametrize(
    "opening",
    [
        "<div id=Signature>",
        "<div id=x_ms-outlook-mobile-signature>",
        "<span class=gmail_signature_prefix>-- </span><br><div class=gmail_signature>",
        "<pre class=moz-signature>-- \n",
    ],
)
def test_a_marked_signature(opening):
    mail = html(f"<div>Ida</div><div>approve</div>{opening}Ida<br>Fair winds.</pre></div>", REPLY)
    assert (mail.text, mail.top, mail.below_top) == ("Ida\napprove", "Ida\napprove", "")
    assert mail.left_out.endswith("Ida\nFair winds.")
    assert mail.top_left_out == mail.left_out


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<div id=Signature>Wren dives.<br><br>Sent from my iPad</div>", "Wren dives."),
        ("Wren dives.<div id=Signature>Pass<br>Ida Marsh</div>", "Wren dives.\nPass"),
        ("<div id=Signature>Ida Marsh<br>ida@work.test</div>", ""),
    ],
)
def test_words_typed_inside_the_signature(source, text):
    mail = html(source)
    assert mail.text == mail.top == text


def test_what_follows_a_typed_divider_is_still_remarked():
    mail = read("narration:\nFog.\n-- \nThen rain.", REPLY)
    assert (mail.top_left_out, mail.below_top, mail.left_out) == ("", "-- \nThen rain.", "-- \nThen rain.")


@pytest.mark.parametrize("form", ["[Tide] External: {}", "[Tide] {} [EXTERNAL]", "[Tide] {} ***SPAM***"])
def test_a_gateways_tag_anywhere_in_the_subject(form):
    assert read_subject(form.format(ACTION[7:])).rest == ACTION[7:]


def test_a_signature_that_opens_with_a_quote():
    mail = html("Fog.<div id=Signature><blockquote type=cite>Old</blockquote>Ida Marsh</div>")
    assert (mail.text, mail.left_out) == ("Fog.", "> Old\nIda Marsh")


@pytest.mark.parametrize("guess", [CARD, DISCLAIMER.replace("\n", " ")])
@pytest.mark.parametrize(
    "sure", ["<div class=gmail_signature>Ida<br>07700 900123</div>", "-- <br>Ida<br>07700 900123", "Sent from my iPad"]
)
def test_only_guesses_are_put_back(guess, sure):
    mail = html(f"<p>{BANNERS[0]}</p><p>Fog.</p><pre>{guess}</pre><br>{sure}")
    assert (mail.text, mail.guessed, mail.unguessed) == ("Fog.", guess, f"Fog.\n\n{guess}")


def test_nothing_below_a_typed_divider_is_a_guess():
    mail = read(f"Fog.\n-- \n{CARD}\n\n{DISCLAIMER}")
    assert (mail.guessed, mail.unguessed) == ("", "Fog.")


@pytest.mark.parametrize("words", ["Come at midnight", "Please note the hour."])
def test_the_head_of_a_letter_in_a_post_is_no_signature(words):
    story = f"Fog.\n\nFrom: Silas\nTo: wren@sea.test\n\n{words}"
    assert read(story).text == story
