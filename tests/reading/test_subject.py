import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.reading import read_subject

STAMP = "03/04/21-10:00:00"


@pytest.mark.parametrize(
    ("rest", "character", "stamp"),
    [
        (f"Wren - {STAMP}", "Wren", STAMP),
        (f"Wren - {STAMP} - VS: the crab [again]", "Wren", STAMP),
        ("Anne-Marie O’Dell — 3/4/2021 1:05 pm", "Anne-Marie O'Dell", "3/4/2021 1:05 pm"),
        (f"Unit 7 - {STAMP}", "Unit 7", STAMP),
        (f"R2: {STAMP}", "R2", STAMP),
        (f"Wren ({STAMP})", "Wren", STAMP),
        (f"[{STAMP}]", None, STAMP),
        (f"- {STAMP} - the pier", None, STAMP),
        ("Wren - 31/03/21-10:00", "Wren", "31/03/21-10:00"),
        ("Wren - 03/04/21", "Wren", "03/04/21"),
        ("Wren 03/04/21", "Wren", "03/04/21"),
        ("Wren - 03/04-10:00 - the pier", "Wren", "03/04-10:00"),
        ("Wren - 03/04/21-1000", "Wren", "03/04/21-1000"),
        ("Wren - 10:00", "Wren", "10:00"),
        ("Wren - 10:00 03/04/21", "Wren", "10:00 03/04/21"),
        ("Wren - Mar 4 10:00", "Wren", "Mar 4 10:00"),
        ("Wren - 4 March 2021, 10am", "Wren", "4 March 2021, 10am"),
        ("Shall we meet at 10:00?", None, None),
        ("Is anyone free on 03/04/21?", None, None),
        ("Rules - 2 questions", None, None),
    ],
)
def test_name_and_stamp(rest, character, stamp):
    subject = read_subject(f"[Tide] {rest}")
    assert (subject.reply, subject.chronicle, subject.character, subject.stamp) == (False, "Tide", character, stamp)


@pytest.mark.parametrize(
    "prefix", ["Re:", "RE :", "Re[3]:", "Re(2):", "Re^2:", "Fwd: AW:", "ΑΠ:", "İLT:", "Vá:", "答复：", "رد:", "I:"]
)
@pytest.mark.parametrize("form", ["{} [Tide] Wren", "[Tide]  {} Wren", "[EXTERNAL] {}[Tide] Wren"])
def test_prefixes_count_before_the_name(prefix, form):
    subject = read_subject(f"{form.format(prefix)} - {STAMP}")
    assert (subject.reply, subject.chronicle, subject.rest) == (True, "Tide", f"Wren - {STAMP}")


@pytest.mark.parametrize("warning", ["[EXT]", "[External Email]", "EXTERNAL:", "***SPAM***", "{Spam?}"])
def test_a_filters_warning_is_no_chronicle(warning):
    subject = read_subject(f"{warning} [Tide] Wren - {STAMP}")
    assert (subject.reply, subject.chronicle, subject.character) == (False, "Tide", "Wren")


def test_a_number_may_be_a_count_or_part_of_the_title():
    assert read_subject("[Sector 7 120] [OOC] hello").tags == ("Sector 7 120", "Sector 7", "OOC")


@pytest.mark.parametrize(
    ("line", "decoded"),
    [
        ("=?utf-8?q?Ren=C3?=\r\n =?UTF-8?Q?=A9e?= waits", "Renée waits"),
        ("[T]=?iso-8859-1?b?UmVu6WU?=", "[T]Renée"),
        ("a =?utf-8?q?b=0D=0ABcc:_c=00?=", "a b Bcc: c"),
        ("=?no-such?q?plain?=", "plain"),
    ],
)
def test_encoded_words(line, decoded):
    assert read_subject(line).line == decoded


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters() | st.sampled_from("[]:/-0123 =?")))
def test_any_line_gives_one_safe_line(line):
    assert not set(read_subject(line).line.encode()) & set(range(32))
