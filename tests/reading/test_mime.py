import base64

import pytest

from mailbot.reading import read_mail
from tests.reading.samples import ACTION, DRAFT, KEY, LETTER, OTHER_KEY, multipart, part, raw, read

HTML = "text/html; charset=utf-8"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "“Voilà”"),
        ("us-ascii", "utf-8", "Voilà"),
        ("x-unheard-of", "utf-8", "Voilà"),
        ('"KOI8-R"', "koi8-r", "Прилив"),
        ("gb2312", "gbk", "潮水"),
        ("iso-2022-jp", "iso-2022-jp", "真夜中の潮"),
        ("cp932", "cp932", "潮"),
        ("utf-16", "utf-16", "Voilà"),
    ],
)
def test_charsets(label, codec, text):
    body = base64.encodebytes(text.encode(codec))
    assert read(body, Content_Type=f"text/plain; charset={label}", Content_Transfer_Encoding="base64").text == text


@pytest.mark.parametrize(
    ("encoding", "body"), [("base64", "RWJi"), ("base64", "RWJiCg=="), ("quoted-printable", "E=\nbb")]
)
def test_a_footer_appended_to_an_encoded_body(encoding, body):
    assert read(f"{body}\n-- \nThe list\n", Content_Transfer_Encoding=encoding).text == "Ebb"


def test_what_looks_like_an_encoded_word_in_the_body_is_left_alone():
    assert read(**multipart("mixed", part("text/plain", "2+2=? =?utf-8?q?a?="))).text == "2+2=? =?utf-8?q?a?="


@pytest.mark.parametrize(
    ("parameters", "text"), [("", "She dives deep.\nPass"), ("; DelSp=Yes", "She divesdeep.\nPass")]
)
def test_flowed_text(parameters, text):
    body = "She dives \r\ndeep.\r\n> old \r\n> words \r\nPass\r\n-- \r\nWren"
    assert read(body, Content_Type=f"text/plain; format=flowed{parameters}").text == text


def test_an_escaped_from_is_restored_but_not_inside_a_quote():
    assert read(">From the sea.\n\n>Old words\n>From the land.").text == "From the sea."


def test_html_is_preferred_unless_it_has_no_words():
    assert (
        read(**multipart("alternative", part("text/plain", "Ebb"), part(HTML, "<style>p{}</style><br>"))).text == "Ebb"
    )
    assert read(**multipart("alternative", part("text/plain", "Ebb"), part(HTML, "Flow"))).text == "Flow"


def test_text_around_a_picture_is_kept_and_attachments_are_not():
    attached = part("text/plain", "Attack: Moss", "Content-Disposition: attachment")
    parts = part("text/plain", "Ebb"), part("image/png", "x"), part("text/plain", "Flow"), attached
    assert read(**multipart("mixed", *parts, part("message/rfc822", raw().decode()))).text == "Ebb\nFlow"


def test_an_inline_signature_is_unwrapped():
    body = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- - Hello?\nPass\n-----BEGIN PGP SIGNATURE-----\nabc\n"
    assert read(body).text == "- Hello?\nPass"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<title>x</title><style>p>a{}</style><!-- <p>x -->One\n <b>two</b><br>3 &lt; 4&nbsp;!",
            "One **two**\n3 < 4 !",
        ),
        ("<div>One</div>\n<div><br></div><div>Two<br></div><ul><li>a<li>b</ul>", "One\n\nTwo\n• a\n• b"),
        ("<p>One</p><p>Two</p>", "One\n\nTwo"),
        ("<p class=MsoNormal>One<o:p></o:p></p><p class=MsoNormal>Two</p>", "One\nTwo"),
        ("<pre>One\n  Two</pre>a\nb", "One\n  Two\na b"),
        ('<a title="a>b">One</a> < 2 <wren@home.test>', "One < 2 <wren@home.test>"),
        ("One<blockquote type=cite>a<blockquote>b</blockquote>c</blockquote>Two", "One\nTwo"),
        ("One<blockquote>a verse</blockquote>", "One\na verse"),
        ("One<div>-- <br>Wren</div>", "One"),
        ("<p>One</p>\n-- \nThe list", "One"),
    ],
)
def test_html(html, text):
    assert read(html, Content_Type=HTML).text == text


def test_in_a_reply_a_blockquote_is_a_quote_unless_it_only_indents():
    html = 'One<blockquote style="margin:0 0 0 40px;border:none">Two</blockquote><blockquote>Old</blockquote>'
    assert read(html, f"Re: {ACTION}", Content_Type=HTML).text == "One\nTwo"


def test_the_marker_is_found_through_html():
    letter = LETTER.replace("above ", "<b>above</b>&nbsp;").replace("mbk", "mb<wbr>k")
    mail = read(f"approve<hr><b>Fra:</b> Bot<br><b>Emne:</b> {DRAFT}<table><td>{letter}", Content_Type=HTML)
    assert (mail.text, mail.top, mail.keys) == ("approve", "approve", (KEY,))


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ("WREN@Home.test", "wren@home.test"),
        ('"Moss, <moss@home.test>" <wren@home.test> (moss@home.test)', "wren@home.test"),
        ("=?utf-8?q?moss@home.test_=28?= <wren@home.test> =?utf-8?q?=29?=", "wren@home.test"),
        ("wren@home.test <wren@home.test>", "wren@home.test"),
        ("moss@home.test <wren@home.test>", None),
        ("moss@home.test, wren@home.test", None),
        (["moss@home.test", "wren@home.test"], None),
        ('"', None),
        (None, None),
    ],
)
def test_the_author_is_never_guessed(sender, author):
    assert read(From=sender).author == author


def test_recipients():
    mail = read(To="'a@x.test' <A@x.test>, crew: b@x.test;", CC='"c@x.test, C" <d@x.test>', Bcc="e@x.test")
    assert mail.recipients == {"a@x.test", "b@x.test", "d@x.test", "e@x.test"}


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + raw(),
        b"From wren@home.test Thu Mar  4 10:00:00 2021\n" + raw(),
        raw().replace(b"\n", b""),
        raw(b"Pa\0ss", Content_Type="text/plain; a*", X_Junk="=?"),
        raw(Content_Type="multipart/mixed; boundary=never"),
    ],
)
def test_mildly_broken_mail_is_read(data):
    mail = read_mail(data)
    assert (mail.author, mail.text) == ("wren@home.test", "Pass")


def test_which_key_decides():
    body, parent = f"> {OTHER_KEY}", f"<{KEY.upper()}@bot.test>"
    assert read(body, DRAFT, In_Reply_To=f"<{OTHER_KEY}@bot.test>").key == KEY
    assert read(body, In_Reply_To=parent).key == KEY
    assert read(body, In_Reply_To=f"<CA{KEY}x@mail.test>").key == OTHER_KEY


@pytest.mark.parametrize(
    "hidden",
    [
        part(
            HTML, f'<a href="mailto:b?subject=%28{KEY[:9]}=\n{KEY[9:]}">', "Content-Transfer-Encoding: quoted-printable"
        ),
        part("text/plain", base64.b64encode(KEY.encode()).decode(), "Content-Transfer-Encoding: base64"),
        part("message/rfc822", raw(Message_ID=f"<{KEY}@bot.test>").decode()),
        part("text/rfc822-headers", f"Subject: {DRAFT}"),
    ],
)
def test_every_key_is_found(hidden):
    mail = read(**multipart("alternative", part("text/plain", "Pass"), hidden), References=f"<{OTHER_KEY}@bot.test>")
    assert (mail.key, set(mail.keys)) == (None, {KEY, OTHER_KEY})
