"""Several clocks at once, a story that can be searched, and compression. The bot fills `page_words` when it starts."""

import json

import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0004"
down_revision = "0003"

_PAGES = sa.table(
    "pages",
    *map(sa.column, ("id", "chronicle", "kind", "sequence", "record", "scene")),
    sa.column("current", sa.Boolean),
    sa.column("end", sa.DateTime),
)
_CHRONICLES = sa.table("chronicles", sa.column("id"), sa.column("present"))


def upgrade() -> None:
    op.add_column("actions", sa.Column("moved_from", sa.DateTime))
    op.add_column("pages", sa.Column("scene", sa.Integer, nullable=False, server_default="0"))
    op.create_index("slips_by_sort", "slips", ["parked", "recipient", "kind", "unproven", "delayed"])
    op.create_index("requests_by_action", "requests", ["chronicle", "open", "action", "asker"])
    op.create_index("pages_by_end", "pages", ["chronicle", "current", "end", "start"])
    op.create_index("pages_by_sequence", "pages", ["chronicle", "current", "sequence"])
    op.create_index("pages_by_kind", "pages", ["chronicle", "kind", "id"])
    op.create_table(
        "page_words",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("chronicle", sa.Text, nullable=False),
        sa.Column("words", sa.LargeBinary, nullable=False),
    )
    connection = op.get_bind()
    records = connection.execute(sa.select(_PAGES.c.id, _PAGES.c.record))
    if scenes := [{"which": id, "scene": json.loads(record)["scene"]} for id, record in records]:
        connection.execute(_PAGES.update().where(_PAGES.c.id == sa.bindparam("which")), scenes)
    for id, present in connection.execute(sa.select(_CHRONICLES)).all():
        _note_the_last_turn(connection, id, present)
    _note_addresses(connection)
    # Last, since SQL cannot read these afterwards.
    for table, column in (("actions", "text"), ("pages", "record")):
        with op.batch_alter_table(table) as altered:
            altered.alter_column(column, type_=sa.LargeBinary, postgresql_using=f"convert_to({column}, 'UTF8')")
        _compress(connection, table, column, at_once=100)
    for table in ("inbox_bytes", "outbox_bytes"):
        _compress(connection, table, "raw", at_once=1)  # A mail may take megabytes.


def _compress(connection: sa.Connection, name: str, column: str, at_once: int) -> None:
    table, last = sa.table(name, sa.column("id"), sa.column(column, sa.LargeBinary)), 0
    compress = zstandard.ZstdCompressor(write_checksum=True).compress
    read = sa.select(table).where(table.c.id > sa.bindparam("last")).order_by(table.c.id).limit(at_once)
    write = table.update().where(table.c.id == sa.bindparam("which"))
    while rows := connection.execute(read, {"last": last}).all():
        connection.execute(write, [{"which": id, column: compress(value)} for id, value in rows])
        last = rows[-1].id


def _note_addresses(connection: sa.Connection) -> None:
    """Those who have left are known only by the letters that they were sent."""
    table = op.create_table(
        "addresses",
        sa.Column("chronicle", sa.Text, primary_key=True),
        sa.Column("person", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("address", sa.Text, primary_key=True),
    )
    sent = sa.text("SELECT DISTINCT keys.chronicle, person, recipient FROM keys JOIN outbox ON token = keys.key")
    known = {tuple(row) for row in connection.execute(sent)}
    for id, present in connection.execute(sa.select(_CHRONICLES)):
        people = json.loads(present)["cast"]["people"].values()
        known |= {(id, person["id"], address) for person in people for address in person["addresses"]}
    op.bulk_insert(table, [dict(zip(table.c.keys(), row, strict=True)) for row in known])


def _note_the_last_turn(connection: sa.Connection, id: str, stored: str) -> None:
    turns = sa.select(_PAGES.c.end, _PAGES.c.sequence).filter_by(chronicle=id, kind="turn", current=True)
    if last := connection.execute(turns.order_by(_PAGES.c.end.desc())).first():
        present = json.loads(stored)
        for scene in present["scenes"].values():
            scene |= {"earliest": last.end.isoformat(), "last_turn": last.sequence}
        connection.execute(_CHRONICLES.update().filter_by(id=id).values(present=json.dumps(present)))
