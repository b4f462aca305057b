"""Domains that sign their mail, and a DNS server on loopback that publishes their key."""

import base64
import socketserver
import threading
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import dkim
import dns.message
import dns.rcode
import dns.rrset
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

COVERED = ("from", "to", "cc", "subject", "message-id", "list-id")


@cache
def _key():
    return rsa.generate_private_key(public_exponent=65537, key_size=1024)


def signed(mail, domain, when, covers=COVERED, **options):
    """The mail's bytes, as that domain would send them on."""
    raw = bytes(mail)
    key = _key().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    with patch("dkim.time.time", return_value=when):
        return (
            dkim.sign(raw, b"mail", domain.encode(), key, include_headers=[x.encode() for x in covers], **options) + raw
        )


class _Answering(socketserver.BaseRequestHandler):
    def handle(self):
        question, socket = dns.message.from_wire(self.request[0]), self.request[1]
        answer, name = dns.message.make_response(question), question.question[0].name
        self.server.asked.append(str(name))
        if self.server.failing:
            answer.set_rcode(dns.rcode.SERVFAIL)
        elif self.server.withdrawn:
            answer.set_rcode(dns.rcode.NXDOMAIN)
        else:
            public = (
                _key()
                .public_key()
                .public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
            )
            record = f'"v=DKIM1; p={base64.b64encode(public).decode()}"'
            answer.answer.append(dns.rrset.from_text(name, 600, "IN", "TXT", record))
        socket.sendto(answer.to_wire(), self.client_address)


@contextmanager
def name_server():
    """It has `asked`, the names that were looked up, and can be set `failing`, or to have `withdrawn` its key."""
    with socketserver.UDPServer(("127.0.0.1", 0), _Answering) as server:
        server.asked, server.failing, server.address = [], False, f"127.0.0.1:{server.server_address[1]}"
        server.withdrawn = False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
