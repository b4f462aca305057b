"""Sending letters, and telling a letter's own trouble from the server's or the account's."""

import re
import select
import smtplib
import socket
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from mailbot.config import Smtp
from mailbot.reading import KEY
from mailbot.transport import access
from mailbot.transport.trouble import ServerTrouble

# RFC 5321 gives a server 10 minutes to answer the end of a letter. After `PATIENCE`, other letters do not wait for it.
PATIENCE, LONGEST_ANSWER = 5.0, 600.0

# A permanent refusal that every letter would get. Servers give these at any step, with codes of their own choosing.
_ABOUT_THE_ACCOUNT = re.compile(
    r"""^53[0458] | \b5\.(1\.[78] | 4\.5 | 7\.(8|9|11|14|57|60))\b
    | authenticat | \brelay(ing)?\ (access\ )?(is\ )?(denied|not|prohibited) | (unable|permitted)\ to\ relay
    | sender\ (address|verif|rejected|not) | client\ host\ rejected | not\ owned | send\ ?as\ ?denied
    | (sending|submission|daily|hourly|rate|relay)\ ?(limit|quota) | too\ many\ (messages|e?mails)""",
    re.VERBOSE | re.IGNORECASE,
)
_FOR_NOW = re.compile(r"\b(re)?try\b.{0,30}\b(later|tomorrow|in \d+)|temporar", re.IGNORECASE)
_ABOUT_THE_ADDRESS = re.compile(r"\b5\.1\.[1236]\b|user unknown|(unknown|no such) user|unroute?able", re.IGNORECASE)


class Deferred(Exception):
    """The server will not take this letter now. Try it again later."""


class Postponed(Deferred):
    """A 5xx that says to try later. Providers word the suspension of a whole account so."""


class Rejected(Exception):
    """The server will not take this letter. It may be that it takes none."""


class Undeliverable(Rejected):
    """The fault is the address's, beyond doubt."""


class Unanswered(Exception):
    """The letter is handed over, and the server is slow to answer. The courier can do nothing else until it has."""


class Dropped(ServerTrouble):
    """The connection ended, and the server did not take the letter."""


class Unsure(Dropped):
    """The connection ended with no answer to a whole letter, which the server may or may not have taken."""


class Courier:
    """One connection for many letters. Use in a `with` block."""

    def __init__(self, settings: Smtp, sender: str) -> None:
        self._settings = settings
        self._sender = sender

    def __enter__(self) -> Self:
        secret = access.password(self._settings) if self._settings.user else None
        try:
            self._smtp = self._connect()
            try:
                self._introduce(secret)
            except BaseException:
                self._smtp.close()
                raise
        except OSError as error:
            raise access.explained(self._settings, error) from None
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with suppress(OSError):
            if failure is None:
                self._smtp.quit()
        self.close()

    def close(self) -> None:
        self._smtp.close()

    def send(self, recipient: str, raw: bytes, last_step: Callable[[], None] = lambda: None) -> None:
        """Raises Deferred or Rejected, after which the next letter may follow; or Unanswered, or ServerTrouble.

        The server cannot take the letter until `last_step` has returned. If that raises, close the courier.
        """
        if not (recipient.isascii() and recipient.isprintable()):
            raise Undeliverable("The address is not plain ASCII.")
        if raw.count(b"\n") != raw.count(b"\r\n"):
            raw = re.sub(rb"\r?\n", b"\r\n", raw)
        options = " BODY=8BITMIME" if not raw.isascii() and self._smtp.has_extn("8bitmime") else ""
        with self._explaining():
            self._expect(self._smtp.docmd("MAIL", f"FROM:<{self._sender}>{options}"), about_sender=True)
            self._expect(self._smtp.docmd("RCPT", f"TO:<{recipient}>"))
            code, reply = self._smtp.docmd("DATA")
            if code != 354:
                self._expect((max(code, 400), reply))
            self._smtp.send((b"\n" + raw).replace(b"\n.", b"\n..")[1:].removesuffix(b"\r\n") + b"\r\n")
        last_step()
        with self._explaining():
            self._smtp.send(b".\r\n")
        self._answer_due = time.monotonic() + LONGEST_ANSWER
        self.hear_answer(PATIENCE)

    def hear_answer(self, seconds: float) -> None:
        """Wait that long for the answer to the letter that was handed over. Raises as `send` does."""
        assert self._smtp.sock
        spoke = select.select([self._smtp.sock], [], [], seconds)[0]
        if not spoke and time.monotonic() < self._answer_due:
            raise Unanswered
        if not spoke:
            self.close()
            raise Unsure(*access.trouble(self._settings, f"No answer came in {LONGEST_ANSWER:g} seconds.").args)
        with self._explaining(Unsure):
            answer = self._smtp.getreply()
        with self._explaining(Dropped if 400 <= answer[0] < 600 else Unsure):
            self._expect(answer)

    def try_sender(self) -> None:
        """Begin a letter and drop it: some servers only now say that they want a login."""
        with self._explaining():
            try:
                self._expect(self._smtp.mail(self._sender), about_sender=True)
            except Deferred as reason:
                raise access.trouble(self._settings, f"It takes no mail just now ({reason}). Try later.") from None
            self._smtp.rset()

    @contextmanager
    def _explaining(self, kind: type[Dropped] = Dropped) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # smtplib's own errors are OSErrors too.
            self._smtp.close()  # A late reply must not be taken for the next letter's.
            raise kind(str(access.explained(self._settings, error))) from None

    def _connect(self) -> smtplib.SMTP:
        settings = self._settings
        name = self._sender.rpartition("@")[2]  # Left to itself, smtplib asks DNS for this machine's name.
        if settings.security == "tls":
            context = access.tls_context(settings)
            return smtplib.SMTP_SSL(settings.host, settings.port, name, timeout=access.TIMEOUT, context=context)
        return smtplib.SMTP(settings.host, settings.port, name, timeout=access.TIMEOUT)

    def _introduce(self, secret: str | None) -> None:
        assert self._smtp.sock
        self._smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if self._settings.security == "starttls":
            self._smtp.starttls(context=access.tls_context(self._settings))
        self._smtp.ehlo_or_helo_if_needed()
        if secret:
            self._log_in(self._settings.user or "", secret)

    def _log_in(self, user: str, secret: str) -> None:
        if not self._smtp.has_extn("auth"):
            raise access.trouble(self._settings, "It offers no login. Check security, or remove user and the password.")
        try:
            if self._settings.auth == "xoauth2":
                self._authenticate("XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1")
            elif f"{user}{secret}".isascii():
                self._smtp.login(user, secret)
            else:
                self._authenticate("PLAIN", f"\0{user}\0{secret}")  # smtplib's own is for ASCII only.
        except smtplib.SMTPAuthenticationError as refusal:
            raise access.refused_login(self._settings, _words(refusal.smtp_code, refusal.smtp_error), secret) from None

    def _authenticate(self, mechanism: str, proof: str) -> None:
        code, reply = self._smtp.docmd("AUTH", f"{mechanism} {b64encode(proof.encode(errors='replace')).decode()}")
        if code == 334:  # XOAUTH2 gives its reason as a challenge, and the refusal after an empty line.
            code, reply = self._smtp.docmd("")
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)

    def _expect(self, reply: tuple[int, bytes | str], about_sender: bool = False) -> None:
        code = reply[0]
        if 200 <= code < 300:
            return
        words = _words(*reply)
        if code == 421 or not 400 <= code < 600:
            raise smtplib.SMTPServerDisconnected(words)
        with suppress(OSError):  # If the server hung up after its verdict, the next letter finds out.
            self._smtp.rset()
        if code < 500:
            raise Deferred(words)
        gist = re.sub(r"\S+@\S+", "", words)
        if about_sender or _ABOUT_THE_ACCOUNT.search(gist):
            cure = f"Check that the account logs in, may send as {self._sender}, and is within its quota."
            raise access.trouble(self._settings, f"It takes no mail from the bot ({words}). {cure}")
        if _ABOUT_THE_ADDRESS.search(gist):
            raise Undeliverable(words)
        raise Postponed(words) if _FOR_NOW.search(gist) else Rejected(words)


def _words(code: int, reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    # A server may quote the subject or the Message-ID of what it refuses, and its words are logged.
    return KEY.sub("(key)", f"{code} {' '.join(text.split())}")[:500]
