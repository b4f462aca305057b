"""The tables. A change here needs a migration, and a test holds the two together."""

from typing import Any

import msgspec
import sqlalchemy as sa

from engine import Effect
from mailbot.letters.slips import Context
from mailbot.letters.views import Letter
from mailbot.play.chronicle import Present
from mailbot.play.story import Record
from mailbot.reading.dkim import Signatures
from mailbot.store import shapes
from mailbot.store.rows import Line
from mailbot.store.squeezing import Squeezed, SqueezedText
from mailbot.store.trouble import Damaged

# The newest migration, named here so that a start with nothing to migrate need not load Alembic.
REVISION = "0004"

metadata = sa.MetaData()


class Packed(sa.TypeDecorator[Any]):
    """A live value, kept as the JSON of its stored shape."""

    impl: Any = sa.Text
    cache_ok = True

    def __init__(self, live: Any, shape: Any) -> None:
        super().__init__()
        self.live, self.shape = live, shape
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(shape)

    def process_bind_param(self, value: object, dialect: sa.Dialect) -> str | None:
        if value is None:
            return None
        return msgspec.json.encode(msgspec.convert(value, self.shape, from_attributes=True)).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> object:
        if value is None:
            return None
        try:
            return msgspec.convert(self._decoder.decode(value), self.live, from_attributes=True)
        except msgspec.DecodeError as error:
            raise Damaged(f"The database holds a record that is not in format {REVISION}: {error}.") from None


class SqueezedPacked(Packed):
    impl = SqueezedText
    cache_ok = True


def _table(name: str, *indexes: sa.Index, **columns: Any) -> sa.Table:
    """A table with an `id` that the bot gives out. A type in a list marks a column that may be null."""
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(
            sa.Column(column, kind[0]) if isinstance(kind, list) else sa.Column(column, kind, nullable=False)
            for column, kind in columns.items()
        ),
        *indexes,
    )


bookmarks = sa.Table(
    "bookmarks",
    metadata,
    sa.Column("account", sa.Text, primary_key=True),
    sa.Column("folder", sa.Text, primary_key=True),
    sa.Column("validity", sa.BigInteger, nullable=False),
    sa.Column("uid", sa.BigInteger, nullable=False),
)
inbox = _table(
    "inbox",
    sa.Index("inbox_by_digest", "digest", unique=True),
    sa.Index("inbox_by_state", "state", "id"),
    sa.Index("inbox_by_fingerprint", "fingerprint"),
    digest=sa.LargeBinary,
    size=sa.Integer,
    arrived=sa.Double,
    junk=sa.Boolean,
    oversize=sa.Boolean,
    state=sa.Text,
    tries=sa.Integer,
    fingerprint=[sa.LargeBinary],
    listed=sa.Boolean,
    author=[sa.Text],
    fate=sa.Text,
    signatures=[Packed(Signatures, shapes.Signatures)],
    route=[sa.Text],
)
inbox_bytes = _table("inbox_bytes", raw=Squeezed)
unfetched = _table(
    "unfetched",
    account=sa.Text,
    folder=sa.Text,
    validity=sa.BigInteger,
    uid=sa.BigInteger,
    tries=sa.Integer,
    state=sa.Text,
    fate=sa.Text,
)
routes = _table(
    "routes",
    sa.Index("routes_by_address", "address", "via", unique=True),
    address=sa.Text,
    via=sa.Text,
    signed=sa.Boolean,
)
lists = _table(
    "lists", address=sa.Text, carries_headers=sa.Boolean, signs=sa.Boolean, echoes=sa.Boolean, signers=sa.Text
)
installation = _table(
    "installation", secret=sa.LargeBinary, born=sa.Double, clock=sa.Double, attempt=sa.Text, tries=sa.Integer
)

chronicles = sa.Table(
    "chronicles",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    # Folded, as titles are compared.
    sa.Column("title", sa.Text, nullable=False),
    # When it next needs the clock's attention.
    sa.Column("wake", sa.Double),
    sa.Column("config", Packed(shapes.Configured, shapes.Configured), nullable=False),
    sa.Column("present", Packed(Present, shapes.Present), nullable=False),
    sa.Index("chronicles_by_wake", "wake"),
)
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("address", sa.Text, primary_key=True),
    sa.Column("chronicle", sa.Text, primary_key=True),
    sa.Index("seats_by_chronicle", "chronicle"),
)
# Every address that each person has had, so that one who has left can still be forgotten.
addresses = sa.Table(
    "addresses",
    metadata,
    sa.Column("chronicle", sa.Text, primary_key=True),
    sa.Column("person", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("address", sa.Text, primary_key=True),
)
actions = _table(
    "actions",
    sa.Index("actions_by_stamp", "chronicle", "state", "stamp"),
    sa.Index("actions_by_mail", "mail"),
    chronicle=sa.Text,
    character=sa.Text,
    stamp=sa.DateTime,
    secret=sa.Boolean,
    text=SqueezedText,
    author=sa.Integer,
    by_storyteller=sa.Boolean,
    proof=sa.Text,
    mail=sa.Integer,
    state=sa.Text,
    replaces=[sa.Integer],
    moved_from=[sa.DateTime],
)
ledger = _table(
    "ledger",
    sa.Index("ledger_by_place", "chronicle", "place", "id"),
    chronicle=sa.Text,
    place=sa.Integer,
    supersedes=[sa.Integer],
    cause=sa.Text,
    effects=Packed(list[Effect], list[shapes.Effect]),
    at=sa.Double,
)
rewinds = _table(
    "rewinds",
    sa.Index("rewinds_by_place", "chronicle", "id"),
    chronicle=sa.Text,
    entry=sa.Integer,
    effects=Packed(list[Effect], list[shapes.Effect]),
)
pages = _table(
    "pages",
    sa.Index("pages_by_start", "chronicle", "current", "start", "sequence"),
    sa.Index("pages_by_place", "place"),
    sa.Index("pages_by_end", "chronicle", "current", "end", "start"),
    sa.Index("pages_by_sequence", "chronicle", "current", "sequence"),
    sa.Index("pages_by_kind", "chronicle", "kind", "id"),
    chronicle=sa.Text,
    kind=sa.Text,
    start=sa.DateTime,
    end=sa.DateTime,
    sequence=sa.Integer,
    record=SqueezedPacked(Record, shapes.Record),
    place=[sa.Integer],
    current=sa.Boolean,
    scene=sa.Integer,
)
# Each page's words, apart from its record so that a search has less to read.
page_words = _table("page_words", chronicle=sa.Text, words=SqueezedText)
pictures = sa.Table(
    "pictures",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("subtype", sa.Text, nullable=False),
    sa.Column("width", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

requests = _table(
    "requests",
    sa.Index("requests_by_state", "chronicle", "open"),
    sa.Index("requests_by_action", "chronicle", "open", "action", "asker"),
    chronicle=sa.Text,
    number=sa.Integer,
    kind=sa.Text,
    asker=sa.Integer,
    text=sa.Text,
    action=[sa.Integer],
    npc=sa.Text,
    open=sa.Boolean,
)
held_posts = _table(
    "held_posts",
    sa.Index("held_posts_by_sender", "chronicle", "open", "kind", "sender"),
    sa.Index("held_posts_by_mail", "mail"),
    chronicle=sa.Text,
    kind=sa.Text,
    sender=sa.Text,
    mail=sa.Integer,
    text=sa.Text,
    character=sa.Text,
    stamp=[sa.DateTime],
    secret=sa.Boolean,
    turn=sa.Integer,
    open=sa.Boolean,
    key=[sa.Integer],
)
kept_mail = _table(
    "kept_mail",
    sa.Index("kept_mail_by_person", "chronicle", "open", "person"),
    sa.Index("kept_mail_by_mail", "mail"),
    chronicle=sa.Text,
    person=sa.Integer,
    mail=sa.Integer,
    reason=sa.Text,
    lines=Packed(list[Line], list[shapes.Line]),
    context=Packed(Context, shapes.Context),
    turn=sa.Integer,
    changes=sa.Integer,
    written=sa.Double,
    previewed=sa.Text,
    open=sa.Boolean,
)
slips = _table(
    "slips",
    sa.Index("slips_by_recipient", "recipient", "id"),
    # All that is asked of a slip while it waits, so that its letter need not be read.
    sa.Index("slips_by_sort", "parked", "recipient", "kind", "unproven", "delayed"),
    chronicle=sa.Text,
    person=[sa.Integer],
    recipient=sa.Text,
    kind=sa.Text,
    letter=Packed(Letter, shapes.Letter),
    context=Packed(Context, shapes.Context),
    topic=sa.Text,
    delayed=sa.Boolean,
    unproven=sa.Boolean,
    parked=sa.Boolean,
    thread=sa.Text,
    token=sa.Text,
)
keys = _table(
    "keys",
    sa.Index("keys_by_key", "key", unique=True),
    sa.Index("keys_by_person", "chronicle", "person", "id"),
    key=sa.Text,
    chronicle=sa.Text,
    person=sa.Integer,
    kind=sa.Text,
    context=Packed(Context, shapes.Context),
    revoked=sa.Boolean,
)
outbox = _table(
    "outbox",
    sa.Index("outbox_by_state", "state", "id"),
    sa.Index("outbox_by_recipient", "recipient", "written"),
    sa.Index("outbox_by_token", "token"),
    sa.Index("outbox_by_echo", "awaits_echo"),
    sa.Index("outbox_by_sent", "sent"),
    chronicle=sa.Text,
    recipient=sa.Text,
    kind=sa.Text,
    token=sa.Text,
    written=sa.Double,
    state=sa.Text,
    tries=sa.Integer,
    not_before=sa.Double,
    sent=[sa.Double],
    fate=sa.Text,
    unproven=sa.Boolean,
    awaits_echo=sa.Boolean,
    reported=sa.Boolean,
    unsure=sa.Integer,
)
outbox_bytes = _table("outbox_bytes", raw=Squeezed)


def packed_columns() -> list[sa.Column[Any]]:
    return [column for table in metadata.sorted_tables for column in table.c if isinstance(column.type, Packed)]
