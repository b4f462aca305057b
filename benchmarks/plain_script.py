"""The yardstick: what a list owner would write in an evening. It fetches, parses and stores, and plays no game.

Given the port of a name server, it also verifies each mail's signature.
"""

import email
import email.policy
import sys

import sqlalchemy as sa
from imapclient import IMAPClient

port, user, password, url, *dns_port = sys.argv[1:]
if dns_port:
    import dkim
    import dns.resolver

    resolver = dns.resolver.Resolver(configure=False)
    resolver.nameservers, resolver.port = ["127.0.0.1"], int(*dns_port)
    resolver.cache = dns.resolver.Cache()


def find_key(name, timeout):
    return b"".join(resolver.resolve(name.decode(), "TXT")[0].strings)


metadata = sa.MetaData()
posts = sa.Table(
    "posts",
    metadata,
    sa.Column("uid", sa.Integer, primary_key=True),
    sa.Column("raw", sa.LargeBinary),
    *(sa.Column(name, sa.Text) for name in ("sender", "subject", "body")),
)
database = sa.create_engine(url)
metadata.create_all(database)
with IMAPClient("127.0.0.1", int(port), ssl=False) as mailbox:
    mailbox.login(user, password)
    mailbox.select_folder("INBOX", readonly=True)
    for uid in mailbox.search():
        raw = mailbox.fetch(uid, "BODY.PEEK[]")[uid][b"BODY[]"]
        assert not dns_port or dkim.verify(raw, dnsfunc=find_key)
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        body = mail.get_body(("plain", "html")).get_content()
        with database.begin() as connection:
            row = {"uid": uid, "raw": raw, "sender": str(mail["From"]), "subject": str(mail["Subject"]), "body": body}
            connection.execute(posts.insert(), row)
