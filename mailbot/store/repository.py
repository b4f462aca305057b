"""One table's rows within one transaction. Writes wait, and go to the database together."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import sqlalchemy as sa
from msgspec.structs import asdict


class Row(Protocol):
    # 0 until the row is added.
    id: int


R = TypeVar("R", bound=Row)
T = TypeVar("T")
Select = sa.Select[*tuple[Any, ...]]
# Below every database's limit on the parameters of one statement.
CHUNK = 500


_as_columns: Callable[[Any], dict[str, Any]] = asdict


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    waiting = iter(items)
    while chunk := list(islice(waiting, size)):
        yield chunk


class _Statements:
    """A table's usual ones. Building a statement takes several times as long as running it."""

    def __init__(self, table: sa.Table) -> None:
        self.last_id = sa.select(sa.func.max(table.c.id))
        self.each = sa.select(table).where(table.c.id.in_(sa.bindparam("ids")))
        self.insert, self.update = table.insert(), table.update().where(table.c.id == sa.bindparam("which"))


_statements = cache(_Statements)


@cache
def _matching(table: sa.Table, *columns: str) -> Select:
    return sa.select(table).filter_by(**{name: sa.bindparam(name) for name in columns}).order_by(table.c.id)


class Repository(Generic[R]):
    """A row that is read twice is one object. Ids are counted here, which is safe as writers take turns."""

    table: ClassVar[sa.Table]
    row: Callable[..., R]

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self._known: dict[int, R] = {}
        self._added: dict[int, R] = {}
        self._changed: dict[int, set[str]] = {}
        self._last_id: int | None = None

    def last_id(self) -> int:
        if self._last_id is None:
            self._last_id = self.connection.scalar(_statements(self.table).last_id) or 0
        return self._last_id

    def add(self, row: R) -> R:
        if not row.id:
            row.id = self._last_id = self.last_id() + 1
        self._known[row.id] = self._added[row.id] = row
        return row

    def change(self, row: R, **values: object) -> None:
        for name, value in values.items():
            setattr(row, name, value)
        self._known[row.id] = row
        if row.id not in self._added:
            self._changed.setdefault(row.id, set()).update(values)

    def get(self, id: int) -> R:
        return self._known.get(id) or self.each([id])[0]

    def each(self, ids: Iterable[int]) -> list[R]:
        ids = list(ids)
        for chunk in chunks(id for id in ids if id not in self._known):
            self._read(_statements(self.table).each, ids=chunk)
        return [self._known[id] for id in ids]

    def flush(self) -> None:
        if self._added:
            self.connection.execute(_statements(self.table).insert, list(map(_as_columns, self._added.values())))
        updates: dict[frozenset[str], list[dict[str, object]]] = {}
        for id, names in self._changed.items():
            values = {name: getattr(self._known[id], name) for name in names}
            updates.setdefault(frozenset(names), []).append(values | {"which": id})
        for rows in updates.values():
            self.connection.execute(_statements(self.table).update, rows)
        self._added, self._changed = {}, {}

    def release(self) -> None:
        """Write what waits and let go of every row, so that a walk through the whole history stays small."""
        self.flush()
        self._known = {}

    def trim(self) -> None:
        if len(self._known) > 4 * CHUNK:
            self.release()

    def _where(self, **values: object) -> Select:
        return sa.select(self.table).filter_by(**values)

    def _find(self, query: Select, **parameters: object) -> list[R]:
        self.flush()
        return self._read(query, **parameters)

    def _with(self, **values: object) -> list[R]:
        """The rows that have these values, none of them None, oldest first."""
        return self._find(_matching(self.table, *values), **values)

    def _first(self, query: Select) -> R | None:
        return next(iter(self._find(query.limit(1))), None)

    def _read(self, query: Select, **parameters: object) -> list[R]:
        found = self.connection.execute(query, parameters).all()
        return [self._known.setdefault(values[0], self.row(*values)) for values in found]

    def _stream(self, query: Select, **parameters: object) -> Iterator[R]:
        """For reading only: the rows are not kept."""
        self.flush()
        with self.connection.execute(query, parameters, execution_options={"yield_per": CHUNK}) as found:
            for values in found:
                yield self.row(*values)

    def _count(self, *conditions: sa.ColumnElement[bool]) -> int:
        self.flush()
        return self.connection.scalar(sa.select(sa.func.count()).select_from(self.table).where(*conditions)) or 0

    def whole(self, chronicle: str) -> Iterator[R]:
        return self._stream(self._where(chronicle=chronicle).order_by(self.table.c.id))
