"""No stored shape changes without a migration, and a record that is out of shape is refused."""

import json

import msgspec
import pytest
import sqlalchemy as sa

from mailbot.store import schema
from tests.club import ODA, TELLER
from tests.formats import snapshot
from tests.servers.processes import free_port


def test_the_stored_shapes_are_those_of_the_named_format():
    assert snapshot.current() == json.loads(snapshot.SAVED.read_text())


def fields_of(kind, seen=()):
    """The names of the fields at every depth."""
    if isinstance(kind, msgspec.inspect.UnionType):
        return fields_of(kind.types[0], seen)
    if inner := getattr(kind, "item_type", None) or getattr(kind, "value_type", None):
        return fields_of(inner, seen)
    if not hasattr(kind, "fields") or kind.cls in seen:
        return None
    return {field.name: fields_of(field.type, (*seen, kind.cls)) for field in kind.fields}


@pytest.mark.parametrize("column", schema.packed_columns(), ids=str)
def test_every_field_of_a_live_value_is_stored(column):
    live, stored = (fields_of(msgspec.inspect.type_info(kind)) for kind in (column.type.live, column.type.shape))
    assert live == stored
    assert stored


@pytest.mark.parametrize(
    ("table", "column", "key"),
    [
        ("chronicles", "present", "hidden"),
        ("pages", "record", "public"),
        ("ledger", "effects", "amount"),
        ("keys", "context", "digest"),
    ],
)
def test_a_renamed_key_fails_the_check_and_shows_nobody_a_secret(club, table, column, key):
    club.settings["listen"] = {"port": free_port()}
    club.restart()
    club.say(TELLER, "add Wraith: Wits 2\nhide Wraith")
    club.play()
    with club.bot.database.transaction() as connection:
        text = schema.metadata.tables[table].c[column].type.impl_instance
        rows = sa.table(table, sa.column("id"), sa.column(column, text))
        for id, stored in connection.execute(rows.select()).all():
            connection.execute(rows.update().filter_by(id=id).values({column: stored.replace(f'"{key}"', '"renamed"')}))
    assert "unknown field `renamed`" in (report := club.shell("check", status=1))
    assert f"{table}.{column}" in report
    assert not any("Wraith" in letter for letter in club.reply(club.last(ODA), "status\nhistory"))
