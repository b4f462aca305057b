"""A small world of mail on loopback, needing only Python: the bot's IMAP mailbox, and a post office with lists."""

import asyncio
import email
import email.policy
import secrets
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from email.message import EmailMessage
from typing import Protocol, Self

from aiosmtpd.smtp import SMTP, Envelope, Session
from imapclient import IMAPClient
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import DictBackend
from pymap.imap import IMAPServer
from pysasl.hashing import Cleartext

from mailbot.transport.serving import serving

HOST = "127.0.0.1"


class Inbox(Protocol):
    """Where a post office puts the bot's mail."""

    user: str

    def append(self, *mails: bytes) -> None: ...


class ImapServer:
    """One mailbox, in memory, at `port` for the length of a `with` block."""

    def __init__(self, user: str = "bot@example.org", password: str | None = None) -> None:
        self.user = user
        self.password = password or secrets.token_hex(12)
        self._running = ExitStack()

    def __enter__(self) -> Self:
        # pymap is configured as if from its command line.
        arguments = Namespace(
            host=HOST, port=0, debug=False, cert=None, key=None, tls=False, proxy_protocol=None,
            demo_data=False, demo_user=self.user, demo_password=self.password,
        )  # fmt: skip
        backend, config = asyncio.run(DictBackend.init(arguments, hash_context=Cleartext(), invalid_user_sleep=0))
        self._server = IMAPServer(backend.login, config)
        self.port = self._running.enter_context(
            serving(HOST, 0, lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(), self._converse))
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError, ConnectionError):  # Either side may leave without a goodbye.
            await self._server(reader, writer, SocketInfoLocal(writer))

    def client(self) -> IMAPClient:
        """A logged-in connection, for a `with` block."""
        client = IMAPClient(HOST, self.port, ssl=False, timeout=30)
        client.login(self.user, self.password)
        return client

    def append(self, *mails: bytes, folder: str = "INBOX") -> None:
        """Deliver mail, making the folder if need be."""
        with self.client() as client:
            if folder != "INBOX" and not client.folder_exists(folder):
                client.create_folder(folder)
            client.multiappend(folder, mails)


class PostOffice:
    """An SMTP server at `port` that relays nothing.

    It keeps all that it was given: in order in `delivered`, and by recipient in `letters`. The bot's mail goes into
    its mailbox too, as does a copy of each post to one of `lists`, dressed as a list server
    would.
    """

    def __init__(self, mailbox: Inbox, lists: Iterable[str] = ()) -> None:
        self.letters: defaultdict[str, list[bytes]] = defaultdict(list)
        self.delivered: list[tuple[str, bytes]] = []
        self._mailbox = mailbox
        self._lists = {address.lower() for address in lists}
        self._running = ExitStack()

    def __enter__(self) -> Self:
        def conversation() -> SMTP:
            return SMTP(self, hostname="post.example.org", loop=asyncio.get_running_loop())

        self.port = self._running.enter_context(serving(HOST, 0, conversation))
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def deliver(self, recipient: str, raw: bytes) -> None:
        """Take a mail as if it had come by SMTP."""
        recipient = recipient.lower()
        if recipient == self._mailbox.user.lower():
            self._mailbox.append(raw)
        elif recipient in self._lists:
            self._mailbox.append(_as_list_post(recipient, raw))
        self.letters[recipient].append(raw)
        self.delivered.append((recipient, raw))

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        for recipient in envelope.rcpt_tos:
            self.deliver(recipient, envelope.original_content or b"")
        return "250 OK"


def _as_list_post(address: str, raw: bytes) -> bytes:
    post = email.message_from_bytes(raw, EmailMessage, policy=email.policy.SMTP.clone(max_line_length=998))
    for name, value in {
        "List-Id": f"<{address.replace('@', '.')}>",
        "List-Post": f"<mailto:{address}>",
        "Precedence": "list",
    }.items():
        del post[name]
        post[name] = value
    name, _, domain = address.partition("@")
    footer = (
        f"{'_' * 47}\n"
        f"{name.capitalize()} mailing list -- {address}\n"
        f"To unsubscribe send an email to {name}-leave@{domain}\n"
    )
    if post.get_content_type() == "text/plain":
        post.set_content(f"{post.get_content().rstrip()}\n{footer}")
    else:
        post.add_attachment(footer, disposition="inline")
    return bytes(post)
