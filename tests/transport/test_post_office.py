"""The demo's post office and list."""

import email
import email.policy
from email.message import EmailMessage

import pytest

from mailbot.config import Imap, Smtp
from mailbot.demo.servers import HOST, PostOffice
from mailbot.transport.imap import Mailbox
from mailbot.transport.smtp import Courier
from tests.transport.mails import mail, read

LIST = "rust@lists.example.org"


@pytest.fixture
def send(server, monkeypatch):
    """Sends one mail, and gives the post office's letters and the bot's mailbox."""
    monkeypatch.setenv("PASSWORD", server.password)

    def send(recipient, raw):
        imap = Imap(host=HOST, port=server.port, security="none", user=server.user, password_env="PASSWORD")
        with PostOffice(server, [LIST]) as office, Mailbox(imap) as mailbox:
            with Courier(Smtp(host=HOST, port=office.port, security="none"), "jimmy@example.org") as courier:
                courier.send(recipient, raw)
            return office.letters, read(mailbox, {})

    return send


def test_a_persons_letter_is_kept(send):
    assert send("Mara@example.org", mail(1)) == ({"mara@example.org": [mail(1)]}, [])


def test_the_bots_mail_reaches_its_mailbox(send, server):
    assert send(server.user, mail(1)) == ({server.user: [mail(1)]}, [mail(1)])


@pytest.mark.parametrize("html", [False, True])
def test_the_list_copies_a_post_to_the_bot(send, html):
    post = EmailMessage(email.policy.SMTP)
    post.set_content("Jimmy leaps the café's fence.")
    if html:
        post.add_alternative("<p>Jimmy leaps.</p>", subtype="html")
    letters, (raw,) = send(LIST, bytes(post))
    copy = email.message_from_bytes(raw, policy=email.policy.default)
    assert letters == {LIST: [bytes(post)]}
    assert (copy["List-Id"], copy["List-Post"]) == ("<rust.lists.example.org>", f"<mailto:{LIST}>")
    assert "café's fence" in copy.get_body(["plain"]).get_content()
    assert b"To unsubscribe" in raw
