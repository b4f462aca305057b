"""The last pass, over every text of every table, so that it covers a table that nobody thought of."""

import json
import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from mailbot.play.memory import words_of
from mailbot.play.story import StoryPage
from mailbot.store import schema
from mailbot.store.forgetting.traces import Traces
from mailbot.store.repository import CHUNK
from mailbot.store.squeezing import SqueezedText

# These hold the game itself, where names are ids and people's own words stand. They lose only the address.
_GAME = (schema.chronicles, schema.actions, schema.ledger, schema.rewinds, schema.pages, schema.page_words)
# But not these fields in them, which only repeat what somebody else has written.
_REPEATS = {"quoted", "waiting", "left_out", "reason"}
# A title or a name may be a whole sentence of a secret, and other rows are found by it.
_IDS = {"chronicle", "character"}
_NUMBER = re.compile(r"\d+")


def rows_of(
    connection: sa.Connection, table: sa.Table, *conditions: sa.ColumnElement[bool]
) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """A few at a time, so that they can be written to meanwhile."""
    query, last = table.select().where(*conditions).order_by(table.c.id).limit(CHUNK), 0
    while rows := connection.execute(query.where(table.c.id > last)).all():
        yield from rows
        last = rows[-1].id


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from texts_in(each)


def sweep(connection: sa.Connection, traces: Traces) -> tuple[int, int]:
    """Returns how many texts were changed, and how many pictures went because no text is left to show them."""
    unused, changed = {str(id) for id in connection.scalars(sa.select(schema.pictures.c.id))}, 0
    _cut_from_private_pages(connection, traces)
    for table in schema.metadata.sorted_tables:
        for column in table.c:
            if isinstance(column.type, sa.Text | SqueezedText | schema.Packed) and table is not schema.page_words:
                changed += _sweep_column(connection, column, traces, unused)
    for id in unused:
        connection.execute(schema.pictures.delete().filter_by(id=int(id)))
    for row in rows_of(connection, schema.pages):
        index = schema.page_words.update().filter_by(id=row.id)
        words = words_of(StoryPage(*row))
        connection.execute(index.where(schema.page_words.c.words != words).values(words=words))
    return changed, len(unused)


def _cut_from_private_pages(connection: sa.Connection, traces: Traces) -> None:
    """A storyteller's note, or a private word to someone else, may repeat a secret."""
    for page in rows_of(connection, schema.pages):
        if not page.record.audience.public and traces.sure.are_in(page.record.narration):
            page.record.narration = traces.cut_from(page.record.narration)
            connection.execute(schema.pages.update().filter_by(id=page.id).values(record=page.record))


def _sweep_column(connection: sa.Connection, column: sa.Column[Any], traces: Traces, unused: set[str]) -> int:
    table, packed, changes = column.table, isinstance(column.type, schema.Packed), []
    as_text = column.type.impl_instance if isinstance(column.type, schema.Packed) else column.type
    query = sa.select(sa.type_coerce(column, as_text), *table.primary_key).where(column.is_not(None))
    for text, *key in connection.execute(query, execution_options={"yield_per": CHUNK}):
        old = json.loads(text) if packed else text
        if (new := _swept(old, traces, table not in _GAME and column.name not in _IDS)) != old:
            changes.append((text := json.dumps(new, ensure_ascii=False) if packed else new, key))
        if unused:
            unused.difference_update(_NUMBER.findall(text))
    for text, key in changes:
        which = [each == value for each, value in zip(table.primary_key, key, strict=True)]
        if column.primary_key:
            connection.execute(table.delete().where(*which))
        else:
            connection.execute(table.update().where(*which).values({column: sa.literal(text, as_text)}))
    return len(changes)


def _swept(value: Any, traces: Traces, secrets_too: bool) -> Any:
    if isinstance(value, dict):
        return {
            traces.without_address(key): _swept(each, traces, secrets_too or key in _REPEATS)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_swept(each, traces, secrets_too) for each in value]
    if isinstance(value, str):
        return traces.cut_from(value) if secrets_too else traces.without_address(value)
    return value
