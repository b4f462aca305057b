"""The courier against an SMTP server that answers as each test tells it to."""

import asyncio
import socket
import ssl
from base64 import b64decode
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from mailbot.config import Smtp
from mailbot.transport.smtp import Courier, Deferred, Rejected
from mailbot.transport.trouble import LoginRefused, ServerTrouble
from tests.servers.processes import HOST, free_port
from tests.transport.mails import mail

BOT, ANN = "bot@example.org", "ann@example.org"
HANG_UP = "hang up"


class Relay:
    """`script` holds a reply to give, once, in place of the next MAIL's, RCPT's or DATA's."""

    def __init__(self):
        self.script, self.letters, self.logins, self.secret = {}, [], [], "open sesame"

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "MAIL" in self.script:
            return self.script.pop("MAIL")
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if "RCPT" in self.script:
            return self.script.pop("RCPT")
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        reply = self.script.pop("DATA", "250 OK")
        if reply == HANG_UP:
            server.transport.abort()
            await asyncio.Event().wait()
        if reply == "250 OK":
            self.letters.append((envelope.mail_from, *envelope.rcpt_tos, envelope.content))
        return reply

    async def auth_XOAUTH2(self, server, arguments):
        if b64decode(arguments[1]).decode() == f"user={BOT}\1auth=Bearer {self.secret}\1\1":
            self.logins.append("XOAUTH2")
            return AuthResult(success=True)
        await server.challenge_auth('{"status": "401"}')
        return AuthResult(success=False, handled=False)

    def authenticate(self, server, session, envelope, mechanism, given):
        if (given.login.decode(), given.password.decode()) == (BOT, self.secret):
            self.logins.append(mechanism)
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=f"535 No such password as {given.password.decode()}")


@pytest.fixture
def relay():
    return Relay()


@pytest.fixture
def connect(relay, tmp_path, monkeypatch):
    def start(security="none", secret=None, certified_name=HOST, **changes):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified_name).configure_cert(context)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        tls = {"none": {}, "tls": {"ssl_context": context}, "starttls": {"tls_context": context}}[security]
        server = Controller(
            relay, HOST, free_port(), server_hostname="relay", authenticator=relay.authenticate,
            auth_require_tls=security != "tls", **tls,
        )  # fmt: skip
        server.start()
        running.callback(server.stop)
        settings = {"host": HOST, "port": server.port, "security": security, "ca_file": tmp_path / "ca.pem"}
        if secret:
            monkeypatch.setenv("MAILBOT_PASSWORD", secret)
            settings |= {"user": BOT, "password_env": "MAILBOT_PASSWORD"}
        return Courier(Smtp(**settings | changes), BOT)

    monkeypatch.setattr(socket, "getfqdn", lambda *_: pytest.fail("DNS was asked for this machine's name"))
    with ExitStack() as running:
        yield start


def test_letters_arrive_as_written(relay, connect):
    letters = [mail(1, ".\r\n..dots"), mail(2, "café")]
    with connect() as courier:
        for letter in letters:
            courier.send(ANN, letter)
        courier.send(ANN, mail(3).replace(b"\r", b""))
    assert relay.letters == [(BOT, ANN, letter) for letter in [*letters, mail(3)]]


@pytest.mark.parametrize(
    ("step", "reply", "verdict"),
    [
        ("MAIL", "451 4.3.0 Busy", Deferred),
        ("RCPT", "450 4.2.0 Greylisted", Deferred),
        ("DATA", "550 Unusual activity, try again later", Deferred),
        ("DATA", "452 4.3.1 Disk full", Deferred),
        ("RCPT", "550 5.1.1 <authentication@example.org>: User unknown in relay recipient table", Rejected),
        ("RCPT", "552 5.2.2 Mailbox is over quota", Rejected),
        ("DATA", "554 5.7.1 Looks like spam", Rejected),
    ],
)
def test_one_letters_trouble_leaves_the_connection_usable(relay, connect, step, reply, verdict):
    relay.script[step] = reply
    with connect() as courier:
        with pytest.raises(verdict, match=reply):
            courier.send("ben@example.org", mail(1))
        courier.send(ANN, mail(2))
    assert relay.letters == [(BOT, ANN, mail(2))]


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("MAIL", "550 Go away"),
        ("RCPT", "530 5.7.0 Must issue a STARTTLS command first"),
        ("RCPT", "554 5.7.1 <ann@example.org>: Relay access denied"),
        ("RCPT", "553 5.7.1 <bot@example.org>: Sender address rejected: not logged in"),
        ("RCPT", "421 4.3.2 Shutting down"),
        ("DATA", "550 5.4.5 Try tomorrow"),
        ("DATA", "550 Daily sending quota exceeded"),
        ("DATA", HANG_UP),
    ],
)
def test_the_servers_or_accounts_trouble_blames_no_letter(relay, connect, step, reply):
    relay.script[step] = reply
    with connect() as courier, pytest.raises(ServerTrouble):
        courier.send(ANN, mail(1))


@pytest.mark.parametrize("address", ["zoë@example.org", "ann@example.org\r\nRCPT TO:<ben@example.org>"])
def test_an_address_that_smtp_cannot_carry_is_rejected(connect, address):
    with connect() as courier, pytest.raises(Rejected):
        courier.send(address, mail(1))


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize(
    ("auth", "secret", "mechanism"),
    [("password", "sesame", "PLAIN"), ("password", "sésame", "PLAIN"), ("xoauth2", "token", "XOAUTH2")],
)
def test_logging_in(relay, connect, security, auth, secret, mechanism):
    relay.secret = secret
    with connect(security, secret, auth=auth) as courier:
        courier.send(ANN, mail(1))
    assert (relay.logins, len(relay.letters)) == ([mechanism], 1)


@pytest.mark.parametrize("auth", ["password", "xoauth2"])
def test_a_wrong_secret_is_not_repeated(connect, auth):
    with pytest.raises(LoginRefused, match=r"was refused \(535") as trouble, connect("tls", "hunter2", auth=auth):
        pass
    assert "hunter2" not in str(trouble.value)


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("fault", [{"ca_file": None}, {"certified_name": "other.example.org"}])
def test_a_wrong_certificate_never_sees_the_password(relay, connect, security, fault):
    with pytest.raises(ServerTrouble, match="not trusted"), connect(security, relay.secret, **fault):
        pass
    assert relay.logins == []


def test_starttls_does_not_fall_back_to_plain_text(connect):
    port = connect()._settings.port
    with pytest.raises(ServerTrouble, match="STARTTLS"), connect("starttls", port=port):
        pass
