"""Mail with more than words in it, or with none."""

import pytest

from tests.reading.samples import ACTION, LETTER, LIST, multipart, part, raw, read

REPLY = f"Re: {ACTION}"
IMAGE = '<img src="cid:map@home">'
PICTURE = part("image/png", "PNG", "Content-ID: <map@home>")


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (IMAGE, True),
        (f"Look:<div>{IMAGE}</div>Pass", True),
        (f"Look.<div>Sent from my iPhone</div>{IMAGE}", True),
        (f"Look.{IMAGE}<blockquote>{IMAGE}</blockquote>", True),
        ("Look at what I attached.", True),
        (f"Pass<div class=gmail_signature>{IMAGE}</div>", False),
        (f"Pass<p>Ida Marsh<br>+44 20 7946 0123</p>{IMAGE}", False),
        (f"Pass<p>Ida Marsh<br>+44 20 7946 0123</p>{IMAGE}<p>I work part-time.</p>", False),
        (f"Pass<p>Ida Marsh<br>+44 20 7946 0123</p><p>Ropes you can trust.</p>{IMAGE}", False),
        (f"Pass<p>Ida Marsh<br>+44 20 7946 0123</p><p>Sent from my iPad</p>{IMAGE}", False),
        (f"Look:{IMAGE}<p>Ida Marsh<br>+44 20 7946 0123</p><p>I work part-time.</p>", True),
        (f"Pass<table><tr><td>{IMAGE}<td>Ida Marsh<br>+44 20 7946 0123</table>", False),
        (f"Pass<table><tr><td>{IMAGE}<td></table><p>Ida Marsh<br>+44 20 7946 0123</p>", True),
        (f"<table><tr><td>{IMAGE}<td>The wreck lies here.</table>", True),
        (f"Pass<blockquote>{IMAGE}</blockquote>", False),
        (f"Pass<p>From: moss@home.test<br>Sent: 4 March 2021 10:02</p><p>Old</p>{IMAGE}", False),
        (f"Pass<p>{LETTER}</p>{IMAGE}", False),
        ('Pass<img src="cid:map@home" width=1 height=1>', False),
    ],
)
def test_only_the_authors_own_pictures_count(source, kept):
    mail = read(subject=REPLY, **multipart("related", part("text/html", source), PICTURE))
    found = [(each.name, each.is_picture, each.data.strip()) for each in mail.attachments]
    assert (found, mail.unreadable) == ([("picture-1.png", True, b"PNG")] * kept, "")


@pytest.mark.parametrize(
    ("parameter", "name"),
    [
        ('filename="../../=?utf-8?q?mar=C3=A9e=07.jpg?="', "marée.jpg"),
        ("filename*=utf-8''mar%C3%A9e.jpg", "marée.jpg"),
    ],
)
def test_a_file_name_is_decoded_and_harmless(parameter, name):
    photo = part("application/octet-stream", "JPG", f"Content-Disposition: attachment; {parameter}")
    (found,) = read(**multipart("signed", photo, part("application/pgp-signature", "x"))).attachments
    assert (found.name, found.content_type, found.is_picture) == (name, "image/jpeg", True)


def test_a_picture_in_a_post_that_the_list_wrapped():
    inner = raw(**multipart("mixed", part("text/plain", "Look."), PICTURE, boundary="in")).decode()
    wrapper = multipart("mixed", part("message/rfc822", inner))
    mail = read(**wrapper, **LIST, From="Wren via Tide <tide@lists.test>", X_Mailman_Version="3.3.9")
    assert [each.name for each in mail.attachments] == ["picture-1.png"]


@pytest.mark.parametrize(("words", "cause"), [("", "winmail.dat"), ("Pass", "")])
def test_a_body_that_only_outlook_can_read(words, cause):
    parts = part("text/plain", words), part('application/ms-tnef; name="winmail.dat"', "x")
    assert read(**multipart("mixed", *parts)).unreadable == cause


def test_bytes_that_the_charset_lacks():
    assert read(b"caf\xe9").undecodable
    assert not read("café \N{REPLACEMENT CHARACTER}").undecodable


def test_reactions():
    gmail = multipart("alternative", part("text/plain", "👍"), part("text/vnd.google.email-reaction+json", "{}"))
    outlook = f"[like]  Ida Marsh reacted to your message:\n{'_' * 32}\nFrom: a@home.test\nSent: 4 March 2021 10:02"
    assert read(**gmail).reaction
    assert read(outlook, REPLY).reaction
    assert read("👍", Content_Disposition="reaction").reaction
    assert not read("Moss reacted to your message with a shrug.", REPLY).reaction


@pytest.mark.parametrize(
    ("subject", "body", "recall"),
    [
        (f"Recall: {ACTION}", "", True),
        (f"[Tide] Rückruf: {ACTION[7:]}", f'Ida möchte die Nachricht "{ACTION}" zurückrufen.', True),
        (f"Rappel : {ACTION}", "N'oubliez pas.", False),
        ("[Tide] Recall: 03/04/21-10:00:00", "The android wakes.", False),
    ],
)
def test_a_recall_names_the_mail_that_it_would_take_back(subject, body, recall):
    mail = read(body, subject)
    assert (mail.recall, mail.subject.character == "Wren") == (recall, recall)


def test_a_line_is_judged_once_however_many_pictures_it_has(monkeypatch):
    judged = []
    monkeypatch.setattr("mailbot.reading.attachments.is_app_line", judged.append)
    mail = read(**multipart("related", part("text/html", f"Look.{IMAGE * 50}"), PICTURE))
    assert (len(mail.attachments), judged) == (1, ["Look."])
