"""Posts through a real mlmmj, which appends its footer to the raw body whatever that is."""

from email.message import EmailMessage

import pytest

from mailbot.reading import read_mail
from tests.servers.processes import eventually

pytestmark = pytest.mark.servers

STORY = "Jimmy leaps the *café’s* fence."
HTML = "<div>Jimmy leaps the <i>café’s</i> fence.</div>"


@pytest.mark.parametrize("shape", ["quoted-printable", "base64", "html", "both"])
def test_a_post_reads_as_it_was_written(shape, mlmmj, post_office):
    post = EmailMessage()
    post["From"], post["To"], post["Subject"] = "jimmy@example.org", mlmmj.address, "Jimmy - 01/27/08-19:00:05"
    if shape == "html":
        post.set_content(HTML, subtype="html")
    elif shape == "both":
        post.set_content(STORY)
        post.add_alternative(HTML, subtype="html")
    else:
        post.set_content(STORY, cte=shape)
    mlmmj.post("jimmy@example.org", bytes(post))
    (raw,) = eventually(lambda: post_office.letters["mara@example.org"], seconds=20)
    mail = read_mail(raw)
    assert b"To leave" in raw
    assert (mail.author, mail.lists) == ("jimmy@example.org", {mlmmj.address})
    assert (mail.subject.chronicle, mail.subject.character, mail.uncut) == ("Rust", "Jimmy", STORY)
