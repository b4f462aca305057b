"""Several clocks at once, and a story that can be searched. The bot fills `page_words` when it starts."""

import json

import sqlalchemy as sa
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
        sa.Column("words", sa.Text, nullable=False),
    )
    connection = op.get_bind()
    records = connection.execute(sa.select(_PAGES.c.id, _PAGES.c.record))
    if scenes := [{"which": id, "scene": json.loads(record)["scene"]} for id, record in records]:
        connection.execute(_PAGES.update().where(_PAGES.c.id == sa.bindparam("which")), scenes)
    for id, present in connection.execute(sa.select(_CHRONICLES)).all():
        _note_the_last_turn(connection, id, present)


def _note_the_last_turn(connection: sa.Connection, id: str, stored: str) -> None:
    turns = sa.select(_PAGES.c.end, _PAGES.c.sequence).filter_by(chronicle=id, kind="turn", current=True)
    if last := connection.execute(turns.order_by(_PAGES.c.end.desc())).first():
        present = json.loads(stored)
        for scene in present["scenes"].values():
            scene |= {"earliest": last.end.isoformat(), "last_turn": last.sequence}
        connection.execute(_CHRONICLES.update().filter_by(id=id).values(present=json.dumps(present)))
