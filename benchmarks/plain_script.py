"""The yardstick: what a list owner would write in an evening. It fetches, parses and stores, and plays no game."""

import email
import email.policy
import sys

import sqlalchemy as sa
from imapclient import IMAPClient

port, user, password, path = sys.argv[1:]
metadata = sa.MetaData()
posts = sa.Table(
    "posts",
    metadata,
    sa.Column("uid", sa.Integer, primary_key=True),
    sa.Column("raw", sa.LargeBinary),
    *(sa.Column(name, sa.Text) for name in ("sender", "subject", "body")),
)
database = sa.create_engine(f"sqlite:///{path}")
metadata.create_all(database)
with IMAPClient("127.0.0.1", int(port), ssl=False) as mailbox:
    mailbox.login(user, password)
    mailbox.select_folder("INBOX", readonly=True)
    for uid in mailbox.search():
        raw = mailbox.fetch(uid, "BODY.PEEK[]")[uid][b"BODY[]"]
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        body = mail.get_body(("plain", "html")).get_content()
        with database.begin() as connection:
            row = {"uid": uid, "raw": raw, "sender": mail["From"], "subject": mail["Subject"], "body": body}
            connection.execute(posts.insert(), row)
