"""The door at which an owner's own mail server delivers, by LMTP or SMTP."""

import asyncio
import errno
import logging
import re
from collections.abc import Callable, Container
from contextlib import ExitStack
from typing import Self

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from mailbot.config import Listen
from mailbot.transport.serving import serving
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)

_END = b"\r\n.\r\n"


class Door:
    """Open for the length of a `with` block.

    `accept` is called in the door's thread, one mail at a time. It must have the mail safely stored when it returns.
    `lists` gives the addresses that the bot has besides its own.
    """

    def __init__(
        self,
        settings: Listen,
        address: str,
        accept: Callable[[bytes], None],
        largest: int,
        lists: Callable[[], Container[str]] = tuple,
    ) -> None:
        self._settings = settings
        self._lists = lists
        self._address = address.lower()
        self._accept = accept
        self._largest = largest
        self._open = ExitStack()

    def __enter__(self) -> Self:
        # Below this level aiosmtpd logs every line that it reads.
        logging.getLogger("mail.log").setLevel(logging.ERROR)
        host, port = self._settings.host, self._settings.port
        try:
            self.port = self._open.enter_context(serving(host, port, self._conversation))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                cure = "The port is in use. Is the bot running already? If not, choose another port under [listen]."
            else:
                cure = f"{error}. Under [listen], host must be this machine's, and a port below 1024 needs root."
            raise ServerTrouble(f"Cannot listen at {host}:{port}: {cure}") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _conversation(self) -> SMTP:
        kind = _Lmtp if self._settings.protocol == "lmtp" else _Smtp
        return kind(self, self._address.rpartition("@")[2], self._largest)

    async def handle_RCPT(self, _server: SMTP, _session: Session, envelope: Envelope, address: str, _: object) -> str:
        if address.lower() != self._address and address.lower() not in self._lists():
            return "550 5.1.1 No such mailbox here"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    def store(self, sender: str, raw: bytes) -> str:
        """Gives the reply that the mail's sender is owed."""
        # Final delivery records the envelope's sender. A bounce is known by its being empty.
        sender = re.sub(r"[<>\x00-\x1f\x7f]", "", sender)
        try:
            self._accept(f"Return-Path: <{sender}>\r\n".encode(errors="replace") + raw)
        except Exception as error:
            # Only the kind: a database's message may quote the mail.
            log.error("A mail could not be stored (%s), so its sender was asked to try again.", type(error).__name__)
            return "451 4.3.0 Not stored, try again later"
        return "250 2.0.0 Stored"


class _Smtp(SMTP):
    line_length_limit = 64 * 1024  # Here only the size of the stream's buffer: real mail has lines of any length.

    def __init__(self, door: Door, name: str, largest: int) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(door, hostname=name, ident="mailbot", data_size_limit=largest, enable_SMTPUTF8=True, loop=loop)
        self._door, self._largest = door, largest

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """aiosmtpd's own keeps an object for each line, which can take 80 times the mail's size."""
        envelope = self.envelope
        if arg or not envelope or not envelope.rcpt_tos:
            await super().smtp_DATA(arg)  # It words the refusal.
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        raw = await _read_mail(self._reader, self._largest)
        verdict = "552 5.3.4 Too much mail data" if raw is None else self._door.store(envelope.mail_from or "", raw)
        self.envelope = Envelope()
        # LMTP owes a verdict to each recipient.
        for _ in range(len(envelope.rcpt_tos) if isinstance(self, LMTP) else 1):
            await self.push(verdict)


class _Lmtp(_Smtp, LMTP):
    pass


async def _read_mail(stream: asyncio.StreamReader, largest: int) -> bytes | None:
    """Read to the lone dot. Of a mail that is too large, nothing is kept."""
    data, too_large = bytearray(b"\r\n"), False  # With this, the first line starts as every other does.
    while not data.endswith(_END):
        if too_large:
            del data[: -len(_END)]
        try:
            data += await stream.readuntil(b".\r\n")
        except asyncio.LimitOverrunError as full:
            data += await stream.read(full.consumed)
        too_large = too_large or len(data) > largest + len(_END)
    if too_large:
        return None
    data = data.replace(b"\r\n.", b"\r\n")  # The sender doubled each dot that starts a line.
    return bytes(memoryview(data)[2:-2])
