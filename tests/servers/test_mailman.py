"""A post on its way through a real list server, into a real mailbox."""

import email

import pytest

from mailbot.transport.imap import Mailbox
from tests.servers.mailman import Mailman
from tests.servers.processes import eventually
from tests.transport.mails import read

pytestmark = pytest.mark.servers

POST = b"""\
From: Jimmy <jimmy@example.org>\r
To: rust@lists.example.org\r
Subject: Jimmy - 01/27/08-19:00:05\r
Message-ID: <fence@example.org>\r
\r
Jimmy leaps the fence.\r
"""


def test_a_post_reaches_the_bot_with_from_rewritten(mailman, post_office, dovecot):
    mailman.post("jimmy@example.org", POST)
    eventually(lambda: post_office.letters["bot@example.org"] and post_office.letters["mara@example.org"])
    with Mailbox(dovecot.settings("tls")) as mailbox:
        (raw,) = read(mailbox, {})
    post = email.message_from_bytes(raw)
    assert post["Subject"] == "[Rust] Jimmy - 01/27/08-19:00:05"
    assert mailman.address in post["From"]
    assert "jimmy@example.org" in post["Reply-To"]
    assert b"Jimmy leaps the fence." in raw


def test_a_list_that_wraps_posts_and_takes_the_replies(post_office):
    with Mailman(post_office.port, ["jimmy@example.org"], rewriting="wrap_message", reply_to_list=True) as mailman:
        mailman.post("jimmy@example.org", POST)
        (raw,) = eventually(lambda: post_office.letters["jimmy@example.org"])
    post = email.message_from_bytes(raw)
    assert "message/rfc822" in [part.get_content_type() for part in post.walk()]
    assert mailman.address in post["Reply-To"]
    assert "jimmy@example.org" in post["Cc"]
