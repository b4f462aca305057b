"""Signatures and routes, the secret that keys are derived from, pictures, and what is needed to outlast faults."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add("inbox", sa.Column("signatures", sa.Text), sa.Column("route", sa.Text))
    _add("held_posts", sa.Column("key", sa.Integer))
    _add("slips", _flag("unproven"), _flag("parked"), _text("thread"), _text("token"))
    _add("outbox", _flag("unproven"), _flag("awaits_echo"), _flag("reported"), _number("unsure"))
    op.create_index("outbox_by_echo", "outbox", ["awaits_echo"])
    with op.batch_alter_table("keys") as keys:
        keys.drop_column("strayed")
    op.create_index("keys_by_person", "keys", ["chronicle", "person", "id"])
    _create("routes", address=sa.Text, via=sa.Text, signed=sa.Boolean)
    op.create_index("routes_by_address", "routes", ["address", "via"], unique=True)
    _create("lists", address=sa.Text, carries_headers=sa.Boolean, signs=sa.Boolean, echoes=sa.Boolean, signers=sa.Text)
    _create("installation", secret=sa.LargeBinary, born=sa.Double, clock=sa.Double, attempt=sa.Text, tries=sa.Integer)
    op.create_table(
        "pictures",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("subtype", sa.Text, nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    _create(
        "unfetched",
        account=sa.Text,
        folder=sa.Text,
        validity=sa.BigInteger,
        uid=sa.BigInteger,
        tries=sa.Integer,
        state=sa.Text,
        fate=sa.Text,
    )


def _add(table: str, *columns: sa.Column[Any]) -> None:
    for column in columns:
        op.add_column(table, column)


def _create(table: str, **columns: Any) -> None:
    id = sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)
    op.create_table(table, id, *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()))


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default="")


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")
