"""The door, as a mail server that delivers to it sees it."""

import logging
import smtplib
import socket
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager

import pytest

from mailbot.config import Listen
from mailbot.transport.door import Door
from mailbot.transport.trouble import ServerTrouble
from tests.transport.mails import mail

BOT, ANN, HOST = "bot@example.org", "ann@example.org", "127.0.0.1"
LARGEST = 20_000


@contextmanager
def calling(accept, protocol="lmtp"):
    client = smtplib.LMTP if protocol == "lmtp" else smtplib.SMTP
    with (
        Door(Listen(protocol=protocol, port=0), BOT, accept, LARGEST) as door,
        client(HOST, door.port, "localhost", timeout=30) as caller,
    ):
        caller.ehlo()
        yield caller


def verdict(caller, raw, recipients=(BOT,)):
    caller.mail(ANN)
    for recipient in recipients:
        caller.rcpt(recipient)
    return caller.data(raw)[0]


@pytest.mark.parametrize("protocol", ["lmtp", "smtp"])
@pytest.mark.parametrize("sender", [ANN, ""])
def test_mail_is_stored_under_its_return_path(protocol, sender):
    stored = []
    with calling(stored.append, protocol) as caller:
        caller.sendmail(sender, ["Bot@Example.ORG"], mail(1))
        assert stored == [f"Return-Path: <{sender}>\r\n".encode() + mail(1)]


def test_nothing_is_relayed():
    stored = []
    with calling(stored.append) as caller, pytest.raises(smtplib.SMTPRecipientsRefused, match="550"):
        caller.sendmail(ANN, ["ben@example.org"], mail(1))
    assert stored == []


def test_a_failed_commit_asks_for_a_retry_and_logs_no_mail(caplog):
    def fail(raw):
        raise OSError(f"cannot store {raw}")

    with caplog.at_level(logging.DEBUG), calling(fail) as caller:
        assert verdict(caller, mail(1)) == 451
    assert "OSError" in caplog.text
    assert "creaks" not in caplog.text


@pytest.mark.parametrize(("protocol", "replies"), [("lmtp", 2), ("smtp", 1)])
@pytest.mark.parametrize(("body", "code"), [("Hello", 250), ("line\r\n" * LARGEST, 552)], ids=["stored", "too large"])
def test_lmtp_answers_for_each_accepted_recipient(protocol, replies, body, code):
    stored = []
    with calling(stored.append, protocol) as caller:
        first = verdict(caller, mail(1, body), [BOT, "ben@example.org", BOT.upper()])
        assert [first] + [caller.getreply()[0] for _ in range(replies - 1)] == [code] * replies
        assert caller.docmd("VRFY")[0] == 501  # No reply is left over.
    assert len(stored) == (code == 250)


@pytest.mark.parametrize(("length", "code"), [(LARGEST - 100, 250), (LARGEST * 5, 552)])
def test_a_line_may_be_as_long_as_a_mail(length, code):
    with calling(lambda _: None) as caller:
        assert verdict(caller, mail(1, "x" * length)) == code


@pytest.mark.parametrize(
    "raw", [b"", b"\r\n", b"..\r\n.\r\nEnd.\r\n", b"a\n.\nb\r\n", b"x" * (LARGEST - 2) + b"\r\n"], ids=len
)
def test_mail_is_stored_as_it_was_before_its_dots_were_doubled(raw):
    stored = []
    with calling(stored.append) as caller:
        caller.mail(ANN)
        caller.rcpt(BOT)
        caller.docmd("DATA")
        caller.send((b"\r\n" + raw).replace(b"\r\n.", b"\r\n..")[2:] + b".\r\n")
        assert caller.getreply()[0] == 250
    assert stored == [f"Return-Path: <{ANN}>\r\n".encode() + raw]


@pytest.mark.parametrize(("filler", "largest", "code", "most"), [(b"\r\n", 10**7, 250, 30), (b"xx", LARGEST, 552, 2)])
def test_memory_follows_the_limit_and_not_the_lines(filler, largest, code, most):
    with (
        Door(Listen(port=0), BOT, lambda _: None, largest) as door,
        smtplib.LMTP(HOST, door.port, "localhost", timeout=60) as caller,
    ):
        caller.ehlo()
        caller.mail(ANN)
        caller.rcpt(BOT)
        caller.docmd("DATA")
        tracemalloc.start()
        try:
            for _ in range(60):
                caller.send(filler * 50_000)
            caller.send(b"\r\n.\r\n")
            assert caller.getreply()[0] == code
            assert tracemalloc.get_traced_memory()[1] < most * 10**6
        finally:
            tracemalloc.stop()


def test_closing_ends_open_conversations():
    with Door(Listen(port=0), BOT, print, LARGEST) as door:
        caller = smtplib.LMTP(HOST, door.port, "localhost", timeout=30)
    with pytest.raises(smtplib.SMTPServerDisconnected, match=r"closed$|reset|pipe"):
        caller.noop()


def test_a_port_in_use_is_trouble():
    with (
        socket.create_server((HOST, 0)) as taken,
        pytest.raises(ServerTrouble, match="in use"),
        Door(Listen(port=taken.getsockname()[1]), BOT, print, LARGEST),
    ):
        pass


def test_only_the_door_loads_asyncio():
    code = "import sys, mailbot.transport.imap, mailbot.transport.smtp; sys.exit('asyncio' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
