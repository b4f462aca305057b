import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.samples import ACTION, DRAFT, KEY, LETTER, quoted, read

REPLY = f"Re: {ACTION}"
WORDS = "narration:\nThe tide turns at 10:30"
ATTRIBUTIONS = [
    "On Thu, 4 Mar 2021 at 10:02, Bot <bot@home.test> wrote:",
    "On Thu, Mar 4, 2021 at 10:02 AM The Keeper of the Chronicle <\nbot@home.test> wrote:",
    "On Thu, Mar 4, 2021 at 10:02 AM The Keeper <bot@home.test>\nwrote:",
    "On Thursday, March 4, 2021, 10:02, The Keeper of the Chronicle\n<bot@home.test>\nwrote:",
    "On Thu, Mar 4, The Keeper\n<bot@home.test>\nwrote:",
    "to 4. maalisk. 2021 klo 10.02 Bot\n<bot@home.test> kirjoitti:",
    "On 04/03/2021 10:02, Bot wrote:",
    "Bot <bot@home.test> writes:",
    "Die Chronik der Gezeiten <bot@home.test> schrieb am Do., 4. März 2021,\n10:02:",
    "Le jeu. 4 mars 2021 à 10:02, Bot <bot@home.test> a\nécrit\xa0:",
    "чт, 4 мар. 2021 г. в 10:02, Bot <bot@home.test>:",
    "Bot <bot@home.test> 于2021年3月4日周四 上午10:02写道：",
    "2021년 3월 4일 (목) 오전 10:02, Bot <bot@home.test>님이 작성:",
    "Ar Iau, 4 Maw 2021 am 10:02 Bot <bot@home.test> ysgrifennodd:",
    "---- On Thu, 04 Mar 2021 10:02:00 +0100 Bot <bot@home.test> wrote ----",
]
BLOCKS = [
    f"From: Bot <bot@home.test>\nSent: Thursday, March 4, 2021 10:02 AM\nTo: Wren\nSubject: {DRAFT}",
    f"{'_' * 32}\nVon: Bot\nGesendet: Donnerstag, 4. März 2021 10:02\nAn: Wren\nBetreff: {DRAFT}",
    f"-----Neges wreiddiol-----\nOddi wrth: Bot\nAnfonwyd: 4 Mawrth 2021 10:02\nAt: Wren\nPwnc: {DRAFT}",
    "*De :* Bot\n<bot@home.test>\n*Envoyé :* jeudi 4 mars 2021 10:02\n*À :* Wren\n*Objet :* Marée",
    "发件人：Bot <bot@home.test>\n\n发送时间：2021年3月4日 10:02\n\n收件人：Wren\n\n主题：潮",
    "-------- Original message --------\nFrom: Bot <bot@home.test>\nDate: 04/03/2021 10:02\nTo: Wren",
    "---------- Forwarded message ---------\nFrom: Bot <bot@home.test>\nDate: Thu, 4 Mar 2021 at 10:02",
]
FICTION = [
    "Night.\n\n---\n\n* * *\n\n________________________________\n\nDay.",
    "Night.\n--\nDay breaks.",
    "— Who rang?\n- Nobody.\n-- or so it seemed.",
    "On the lintel, the mason wrote:\nMind your head.",
    "On 4 March 1821 at 10:30, the admiral wrote:\nHold the strait.",
    "From: The Admiral\nDate: 4 March 2021\nTo: All ships\nSubject: Fog\n\nStay in port.",
    "--- Original sin ---\nIt began with a pear.\n--- Forward, march ---\nThey went.",
    "Sent from my father's house, the parcel was late.\nIt ticked.",
    "Wren: the ferry left in 2021 at 10:30\nMoss: so we swim\nWren: yes",
    "A sign says not to write above this line, so she does.\nThen she runs.",
    "address Wren wren@work.test",
]


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + BLOCKS)
@pytest.mark.parametrize("old", [LETTER, quoted(LETTER), "Old words.", "> Old words."])
def test_the_old_mail_goes_with_its_introduction(introduction, old):
    mail = read(f"{WORDS}\n\n{introduction}\n\n{old}", REPLY)
    assert (mail.text, mail.top) == (WORDS, WORDS)


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + BLOCKS)
def test_a_line_that_touches_the_introduction_is_kept(introduction):
    mail = read(f"{WORDS}\n{introduction}\n{LETTER}", "retyped")
    assert (mail.text, mail.top) == (WORDS, WORDS)


@pytest.mark.parametrize(
    "introduction",
    [
        "Bot wrote:",
        "Ysgrifennodd Bot:",
        "On Thu, 4 Mar 2021 at 10:02, Bot <bot@home.test\n> wrote:",
        "From: Bot\nTo: Wren",
    ],
)
def test_little_evidence_is_needed_right_above_the_marker(introduction):
    assert read(f"{WORDS}\n\n{introduction}\n{quoted(LETTER)}", REPLY).top == WORDS


@pytest.mark.parametrize("story", FICTION)
@pytest.mark.parametrize("subject", [ACTION, REPLY])
@pytest.mark.parametrize(
    "below", ["", f"\n\n{ATTRIBUTIONS[0]}\n{quoted(LETTER)}", f"\n\n{BLOCKS[1]}\n\n{LETTER}", f"\n{LETTER}"]
)
def test_fiction_is_never_cut(story, subject, below):
    mail = read(story + below, subject)
    assert (mail.text, mail.top) == (story, story)


@pytest.mark.parametrize("introduction", [ATTRIBUTIONS[1], BLOCKS[0], BLOCKS[5]])
def test_inline_replies_are_text_but_not_commands(introduction):
    mail = read(f"Hello.\n\n{introduction}\n> Left?\nNo.\n> Right?\n>\nYes.", REPLY)
    assert (mail.text.split(), mail.top) == (["Hello.", "No.", "Yes."], "Hello.")


@pytest.mark.parametrize(
    "below",
    [
        "\n  On Thu, Mar 4, 2021 at 10:02, Bot<bot@home.test> wrote:   Old words.",
        "-------- Original message --------From: Bot <bot@home.test> Date: 3/4/21 To: Wren\nOld words.",
    ],
)
def test_an_introduction_with_no_line_of_its_own(below):
    assert read(f"approve{below}", REPLY).top == "approve"


def test_a_retyped_subject_does_not_bring_old_orders_back():
    assert read(f"Pass\n\n{BLOCKS[3]}\n\nAttack: Moss", In_Reply_To="<0@home>").text == "Pass"


def test_a_forward_is_quoted_whatever_the_subject():
    assert read(f"Look.\n\n{BLOCKS[6]}\n\nAttack: Moss").text == "Look."


@pytest.mark.parametrize(
    "below",
    [
        "-- \nWren, who sails.",
        "Sent from my iPhone",
        "Sent from my Fairphone 4",
        "Von meinem iPad gesendet",
        "Envoyé de mon iPhone",
        "Get Outlook for Android<https://outlook.test/get>",
        "iPhoneから送信",
        f"{'_' * 47}\nTide mailing list\ntide@lists.test",
        f"Sent from my iPhone\n{'_' * 47}\nKeep it kind. https://lists.test/tide",
        "--\nYou received this message because you are in a group.\nTo leave, mail tide+unsubscribe@lists.test",
        "-=-=-=-=-=-=-=-=-=-=-=-\nGroups.io Links: all of them.\nhttps://groups.io/g/tide/leave/1",
    ],
)
def test_signatures_and_footers(below):
    mail = read(f"Night.\n---\nDay.\n\n{below}\n")
    assert mail.text == mail.top == "Night.\n---\nDay."


def test_a_signature_that_lost_its_space_is_not_published():
    assert read("narration:\nFog.\n\n--\nDr Moss\n555 0100", REPLY).top == "narration:\nFog."


@pytest.mark.parametrize("line", [KEY, f"({KEY.upper()})"])
def test_a_pasted_key_is_used_and_dropped(line):
    mail = read(f"{line}\ndc Wren 7\napprove", "[Tide]")
    assert (mail.key, mail.text, mail.top) == (KEY, "dc Wren 7\napprove", "dc Wren 7\napprove")


def test_a_trimmed_marker_still_ends_the_text():
    assert read(f"Fog.\n{KEY} -##\nthe pearl").text == "Fog."
    assert read("Fog.\n##- Write above this line\nthe pearl").text == "Fog."
    assert read(f"Fog.\n\n{BLOCKS[2]}\n\nthe pearl", REPLY).top == "Fog."


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(5, 70), st.sampled_from(["", "> ", ">> ", "| ", "\t"]), st.sampled_from("-–—"), st.text(max_size=30))
def test_nothing_below_the_marker_survives_any_wrapping(width, mark, dash, above):
    lines = textwrap.wrap(LETTER.replace("-", dash), width, break_long_words=False)
    mail = read(above + "".join(f"\n{mark}{line}" for line in lines))
    assert not any(word in mail.text + mail.top for word in ("pearl", "Write", KEY))
