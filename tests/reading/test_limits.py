import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.reading import LARGEST_MAIL, Refused, read_mail
from tests.reading.samples import DRAFT, KEY, LETTER, multipart, part, raw, read


def nested(depth):
    body = "".join(f"--n{n}x\nContent-Type: multipart/mixed; boundary=n{n + 1}x\n\n" for n in range(depth))
    return {"body": body, "Content_Type": "multipart/mixed; boundary=n0x"}


TOO_MUCH = {
    "50 MB": lambda: {"body": b"x" * LARGEST_MAIL},
    "bytes of headers": lambda: {"X_Padding": "x" * 300_000},
    "in the subject": lambda: {"subject": DRAFT + "x" * 3000},
    "20 levels": lambda: nested(30),
    "of MIME nesting": lambda: nested(300),
    "500 MIME parts": lambda: multipart("mixed", *[""] * 600),
    "dividers": lambda: multipart("mixed", *[""] * 30_000),
    "in all its MIME parts": lambda: multipart("mixed", part("text/plain" + "; a=b" * 300_000, "x")),
    "HTML tags": lambda: {"body": "<b>" * 200_000, "Content_Type": "text/html"},
    "levels of HTML": lambda: {"body": "<div>" * 600, "Content_Type": "text/html"},
    "inside emphasis": lambda: {"body": "<p>" + "<b>" * 300 + "<p>x" * 2000, "Content_Type": "text/html"},
    "attributes": lambda: {"body": "<a" + " b='>'" * 9000, "Content_Type": "text/html"},
    "characters of new text": lambda: {"body": "pearl " * 40_000},
    "lines of new text": lambda: {"body": "x\n" * 20_000},
    "quotes included": lambda: {"body": "> x\n" * 200_000},
    "encrypted": lambda: multipart("encrypted", part("application/pgp-encrypted", "Version: 1")),
    "damaged": lambda: multipart("mixed", part("text/plain", "!", "Content-Transfer-Encoding: base64")),
}


@pytest.mark.parametrize("cause", TOO_MUCH)
def test_a_refusal_names_the_limit_and_whom_to_tell(cause):
    with pytest.raises(Refused, match=cause) as caught:
        read(**{"subject": DRAFT} | TOO_MUCH[cause]())
    assert (caught.value.author, caught.value.keys) == ("wren@home.test", (KEY,))


@pytest.mark.parametrize("header", ["Auto_Submitted", "X_Mailbot_Letter"])
def test_a_refused_robot_is_not_answered(header):
    with pytest.raises(Refused) as caught:
        read("x" * 300_000, **{header: "yes"})
    assert caught.value.author is None


def test_a_large_photo_and_a_long_thread_are_ordinary():
    photo = part("image/jpeg", ("QUJD" * 19 + "\n") * 180_000, "Content-Transfer-Encoding: base64")
    assert read(**multipart("mixed", part("text/plain", "Pass\n" + "> old words\n" * 30_000), photo)).text == "Pass"


def test_a_picture_pasted_into_html_is_ordinary():
    html = f'<meta http-equiv="content-type">Pass<img src="data:image/png;base64,{"QUJD" * 1_000_000}">'
    assert read(html, Content_Type="text/html").text == "Pass"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, 400), st.integers(0, 20), st.binary(max_size=20))
def test_damage_anywhere_gives_clean_text_or_a_refusal(at, length, junk):
    data = raw(**multipart("mixed", part("text/html", "<p>Ebb</p>"), part("text/plain; format=flowed", LETTER)))
    try:
        mail = read_mail(data[:at] + junk + data[at + length :])
    except Refused:
        return
    assert not set((mail.text + mail.top + mail.whole).encode()) & set(b"\0\r")
