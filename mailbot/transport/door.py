"""The door at which an owner's own mail server delivers, by LMTP or SMTP."""

import asyncio
import errno
import logging
import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session

from mailbot.config import Listen
from mailbot.transport.serving import serving
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)


class Door:
    """Open for the length of a `with` block.

    `accept` is called in the door's thread, one mail at a time. It must have the mail safely stored when it returns.
    """

    def __init__(self, settings: Listen, address: str, accept: Callable[[bytes], None], largest: int) -> None:
        self._settings = settings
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
        if address.lower() != self._address:
            return "550 5.1.1 No such mailbox here"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        # Final delivery records the envelope's sender. A bounce is known by its being empty.
        sender = re.sub(r"[<>\x00-\x1f\x7f]", "", envelope.mail_from or "")
        try:
            self._accept(f"Return-Path: <{sender}>\r\n".encode(errors="replace") + (envelope.original_content or b""))
        except Exception as error:
            # Only the kind: a database's message may quote the mail.
            log.error("A mail could not be stored (%s), so its sender was asked to try again.", type(error).__name__)
            return "451 4.3.0 Not stored, try again later"
        return "250 2.0.0 Stored"


class _Smtp(SMTP):
    def __init__(self, door: Door, name: str, largest: int) -> None:
        self.line_length_limit = max(largest, SMTP.line_length_limit)  # Real mail breaks the 1,000-byte rule.
        loop = asyncio.get_running_loop()
        super().__init__(door, hostname=name, ident="mailbot", data_size_limit=largest, enable_SMTPUTF8=True, loop=loop)
        self._verdicts_due = 1

    def _verdicts_after_data(self) -> int:
        return 1

    async def push(self, status: str) -> None:  # type: ignore[override]
        if status.startswith("500 Line too long"):  # A line can only be too long by being larger than a mail may be.
            status = "552 Error: Too much mail data"
        times, self._verdicts_due = self._verdicts_due, self._verdicts_after_data() if status.startswith("354") else 1
        await super().push("\r\n".join([status] * times))


class _Lmtp(_Smtp, LMTP):
    def _verdicts_after_data(self) -> int:
        """LMTP owes a verdict to each recipient, where aiosmtpd gives one in all."""
        return len(self.envelope.rcpt_tos) if self.envelope else 1
