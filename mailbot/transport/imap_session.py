"""One logged-in IMAP connection, and the few commands that the mailbox needs from it.

imapclient connects, logs in and opens folders. FETCH and IDLE go through the imaplib connection beneath it: its FETCH
parser costs more than all the rest of a catch-up, and its IDLE misses news that shares a packet with the go-ahead.
"""

import imaplib
import re
import select
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.datetime_util import parse_to_datetime
from imapclient.exceptions import LoginError

from mailbot.config import Imap
from mailbot.transport import access

_A_MOMENT = 1.0
_JUNK_NAMES = ("junk", "spam", "junk email", "junk e-mail", "junk mail", "bulk mail", "bulk")
_UID = re.compile(rb"[( ]UID (\d+)")
_SIZE = re.compile(rb"RFC822\.SIZE (\d+)")
_MAIL_EXISTS = re.compile(rb"[1-9]\d* EXISTS")
_DATE = re.compile(rb'INTERNALDATE "([^"]*)"')

# What a session raises. The last two come of a malformed reply.
FAILURES = (OSError, imaplib.IMAP4.error, KeyError, ValueError)


class Listed(NamedTuple):
    uid: int
    position: int  # in the folder, from 1
    size: int | None  # if it was asked for


class Session:
    """Failures of the network or protocol come out as one of `FAILURES`, for the mailbox to explain."""

    def __init__(self, settings: Imap) -> None:
        self._settings = settings
        self._connect()

    def recover(self, failure: Exception) -> None:
        """Be fit for use again, with no folder open. Only a plain refusal leaves the connection sound."""
        if type(failure) is not imaplib.IMAP4.error:
            self.close(politely=False)
            self._connect()

    def _connect(self) -> None:
        settings = self._settings
        secret = access.password(settings)
        context = None if settings.security == "none" else access.tls_context(settings)
        self._client = IMAPClient(
            settings.host, settings.port, ssl=settings.security == "tls", ssl_context=context, timeout=access.TIMEOUT
        )
        self._imap: imaplib.IMAP4 = self._client._imap
        self._imap.debug = 0  # imapclient turns this up, which formats every mail for the log.
        try:
            if settings.security == "starttls":
                self._client.starttls(context)
            self._log_in(secret)
        except BaseException:
            self.close(politely=False)
            raise

    def _log_in(self, secret: str) -> None:
        user = self._settings.user
        try:
            if self._settings.auth == "xoauth2":
                self._client.oauth2_login(user, secret)
            elif f"{user}{secret}".isascii():
                self._client.login(user, secret)
            else:
                self._client.plain_login(user, secret)
        except LoginError as error:
            if isinstance(error.__context__, imaplib.IMAP4.abort):  # The server hung up, and refused nothing.
                raise error.__context__ from None
            reply = re.sub(r"^b(['\"])(.*)\1$", r"\2", str(error))
            raise access.refused_login(self._settings, reply, secret) from None

    def close(self, politely: bool) -> None:
        with suppress(OSError, imaplib.IMAP4.error):
            if politely:
                self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

    def find_junk(self) -> str | None:
        """The folder that the server marks as Junk, else one that is called so."""
        named = None
        for flags, delimiter, name in self._client.list_folders():
            marks = {flag.lower() for flag in flags}
            if rb"\noselect" in marks:
                continue
            if rb"\junk" in marks:
                return str(name)
            if name.lower().removeprefix(f"inbox{(delimiter or b'').decode()}") in _JUNK_NAMES:
                named = named or name
        return named

    def examine(self, folder: str) -> tuple[int, Listed | None]:
        """Open a folder read-only. Gives its UIDVALIDITY and its newest mail."""
        try:
            status = self._client.select_folder(folder, readonly=True)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            words = f'The folder "{folder}" cannot be opened ({error}). Check folder and junk_folder.'
            raise access.trouble(self._settings, words) from None
        return status[b"UIDVALIDITY"], self.newest() if status[b"EXISTS"] else None

    def newest(self) -> Listed | None:
        """Some servers take this as an error if the open folder is empty."""
        return max(self.listing("*", sizes=False), default=None)

    def listing(self, uids: str, sizes: bool = True) -> list[Listed]:
        """To tell a mail's size a server may have to open it, which can fail."""
        found = {}
        for line, _ in self._fetch(uids, "UID RFC822.SIZE" if sizes else "UID"):
            uid, size = _UID.search(line), _SIZE.search(line)
            # A line may be the server's news of a flag that somebody changed. That must not hide the mail's size.
            if uid and (size or int(uid[1]) not in found):
                found[int(uid[1])] = Listed(int(uid[1]), int(line.partition(b" ")[0]), int(size[1]) if size else None)
        return sorted(found.values())

    def uids_at(self, positions: set[int]) -> list[int]:
        _, lines = self._imap.fetch(",".join(map(str, sorted(positions))), "(UID)")
        return [int(uid[1]) for line in lines if isinstance(line, bytes) and (uid := _UID.search(line))]

    def contents(self, uids: str, section: str) -> dict[int, tuple[bytes, float]]:
        """The bytes and time of arrival of each mail, by UID. One that comes back empty is left out."""
        return {
            int(uid[1]): (raw, _arrival(line))
            for line, raw in self._fetch(uids, f"UID INTERNALDATE BODY.PEEK{section}")
            if raw and (uid := _UID.search(line))
        }

    def _fetch(self, uids: str, items: str) -> Iterator[tuple[bytes, bytes | None]]:
        """Each response: its text, and its literal if it has one."""
        self._imap.untagged_responses.pop("FETCH", None)  # What a refused FETCH did give is still there.
        status, data = self._imap.uid("FETCH", uids, f"({items})")
        if status != "OK":
            raise imaplib.IMAP4.error(f"FETCH was refused: {data[-1]!r}")
        parts = iter(data)
        for part in parts:
            if isinstance(part, tuple):
                yield part[0] + next(parts), part[1]  # Items may follow the literal.
            elif part:
                yield part, None

    def can_idle(self) -> bool:
        return bool(self._client.has_capability("IDLE"))

    def idle(self, seconds: float) -> bool:
        """Wait until the server says anything about the open folder. True if it told of mail."""
        # Opening the folder gave one count. Another came with a later reply, and the server will not repeat it.
        if len(set(map(str, self._imap.untagged_responses.pop("EXISTS", [])))) > 1:
            return True
        # Mail comes in bursts, and pymap tells of what landed just before an IDLE only when that one ends.
        news = self._idle(min(seconds, _A_MOMENT))
        if not news and seconds > _A_MOMENT:
            news = self._idle(seconds - _A_MOMENT)
        return bool(_MAIL_EXISTS.search(news))

    def _idle(self, seconds: float) -> bytes:
        """All that the server says during one IDLE."""
        self._imap.send(b"idle IDLE\r\n")
        if b"EXISTS" in (early := self._read_through(b"+")):
            seconds = min(seconds, _A_MOMENT)  # Not at once: a server that always says this would make the caller spin.
        if not (line := self._spoke_already()):
            select.select([self._imap.socket()], [], [], seconds)
        self._imap.send(b"DONE\r\n")
        return early + line + self._read_through(b"idle OK")

    def _spoke_already(self) -> bytes:
        """Any line that is waiting in a buffer, where select() cannot see it."""
        self._imap.socket().setblocking(False)
        try:
            return self._imap.readline()
        except (BlockingIOError, ssl.SSLWantReadError):
            return b""
        finally:
            self._imap.socket().settimeout(access.TIMEOUT)

    def _read_through(self, opening: bytes) -> bytes:
        """Read to the line that opens so, and give what came before it."""
        before = b""
        while not (line := self._imap.readline()).startswith(opening):
            if not line or line.startswith((b"* BYE", b"idle ")):
                raise imaplib.IMAP4.abort(line.decode(errors="replace").strip() or "the server hung up")
            before += line
        return before


def _arrival(line: bytes) -> float:
    date = _DATE.search(line)
    try:
        return _epoch(date[1] if date else b"")
    except ValueError:
        return time.time()  # A bad date must neither lose the mail nor hold up the mailbox.


@lru_cache(maxsize=64)
def _epoch(date: bytes) -> float:
    return float(parse_to_datetime(date, normalise=False).timestamp())
