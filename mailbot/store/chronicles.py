"""Each chronicle's present state, and the index of who plays in which."""

from typing import NamedTuple, cast

import msgspec
import sqlalchemy as sa

from mailbot.play.chronicle import Present
from mailbot.store.schema import Packed, addresses, chronicles, seats
from mailbot.store.shapes import Configured

_PACKED = cast(Packed, chronicles.c.present.type)
_LOAD = sa.select(sa.type_coerce(chronicles.c.present, sa.Text)).where(chronicles.c.id == sa.bindparam("which"))
_SAVE = chronicles.update().where(chronicles.c.id == sa.bindparam("which"))
_SAVE_TEXT = _SAVE.values(present=sa.bindparam("text", type_=sa.Text))
_SEATS = sa.select(seats.c.chronicle).filter_by(address=sa.bindparam("address"))
_NEXT_WAKE = sa.select(sa.func.min(chronicles.c.wake))


def _addresses(present: Present) -> set[tuple[int, str]]:
    return {(person.id, address) for person in present.cast.people.values() for address in person.addresses}


class _Stored(NamedTuple):
    """A present, with its text in the database and a quick image that shows whether it has changed since."""

    text: str
    present: Present
    image: bytes

    @classmethod
    def of(cls, text: str, present: Present) -> "_Stored":
        return cls(text, present, msgspec.json.encode(present))

    @property
    def is_unchanged(self) -> bool:
        return msgspec.json.encode(self.present) == self.image


# One mail takes several transactions, and a large cast is slow to unpack. So each hands its last few on to the next.
_HANDED_ON: dict[str, _Stored] = {}
_MOST_HANDED_ON = 8


class Chronicles:
    """One that is opened is saved with its transaction, and by default is then due the clock's attention."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self._open: dict[str, Present] = {}
        self._stored: dict[str, _Stored] = {}
        self._seated: dict[str, set[tuple[int, str]]] = {}
        self._wake: dict[str, float | None] = {}

    def open(self, id: str) -> Present:
        if id not in self._open:
            self._stored[id] = self._load(id)
            self._open[id] = present = self._stored[id].present
            self._seated[id] = _addresses(present)
        return self._open[id]

    def _load(self, id: str) -> _Stored:
        """One that was handed on is taken only if both it and the database are as they were."""
        text = self.connection.execute(_LOAD, {"which": id}).scalar_one()
        if (earlier := _HANDED_ON.pop(id, None)) and earlier.text == text and earlier.is_unchanged:
            return earlier
        return _Stored.of(text, cast(Present, _PACKED.process_result_value(text, self.connection.dialect)))

    def hand_on(self) -> None:
        """Once the transaction is over."""
        _HANDED_ON.update(self._stored)
        for id in list(_HANDED_ON)[:-_MOST_HANDED_ON]:
            _HANDED_ON.pop(id, None)

    def found(self, title: str, config: Configured, present: Present) -> str:
        """Returns its id, which stays whatever becomes of its title."""
        taken = set(self.ids().values())
        id = next(each for each in (title + "+" * more for more in range(len(taken) + 1)) if each not in taken)
        self.connection.execute(chronicles.insert(), {"id": id, "title": title, "config": config, "present": present})
        self._open[id], self._seated[id] = present, set()
        return id

    def retitle(self, id: str, title: str) -> None:
        self.connection.execute(_SAVE, {"which": id, "title": title})

    def ids(self) -> dict[str, str]:
        """By folded title."""
        return {row.title: row.id for row in self.connection.execute(sa.select(chronicles.c.title, chronicles.c.id))}

    def configs(self) -> dict[str, Configured]:
        return {row.id: row.config for row in self.connection.execute(sa.select(chronicles.c.id, chronicles.c.config))}

    def configure(self, id: str, config: Configured) -> None:
        self.connection.execute(_SAVE, {"which": id, "config": config})

    def sleep(self, id: str, until: float | None) -> None:
        if id in self._open:
            self._wake[id] = until
        else:
            self.connection.execute(_SAVE, {"which": id, "wake": until})

    def wake_all(self) -> None:
        self.connection.execute(chronicles.update().where(chronicles.c.wake > 0).values(wake=0))

    def due(self, now: float) -> list[str]:
        self.flush()
        return list(self.connection.scalars(sa.select(chronicles.c.id).where(chronicles.c.wake <= now)))

    def next_wake(self) -> float | None:
        wake: float | None = self.connection.scalar(_NEXT_WAKE)
        return wake

    def seats_of(self, address: str) -> list[str]:
        self._reseat()
        return sorted(self.connection.scalars(_SEATS, {"address": address}))

    def once_at(self, id: str, address: str) -> list[int]:
        """The people who have ever had that address."""
        return list(self.connection.scalars(sa.select(addresses.c.person).filter_by(chronicle=id, address=address)))

    def flush(self) -> None:
        """Save and close every open chronicle. Whoever held one must open it again."""
        changed, unchanged = [], []
        for id, present in self._open.items():
            row = {"which": id, "wake": self._wake.get(id, 0)}
            if id in self._stored and self._stored[id].is_unchanged:
                unchanged.append(row)
            else:
                self._stored[id] = _Stored.of(
                    _PACKED.process_bind_param(present, self.connection.dialect) or "", present
                )
                changed.append(row | {"text": self._stored[id].text})
        for statement, rows in ((_SAVE_TEXT, changed), (_SAVE, unchanged)):
            if rows:
                self.connection.execute(statement, rows)
        self._reseat()
        self._open, self._wake = {}, {}

    def _reseat(self) -> None:
        for id, present in self._open.items():
            if (seated := _addresses(present)) != self._seated[id]:
                self.connection.execute(seats.delete().filter_by(chronicle=id))
                if rows := [{"address": each, "chronicle": id} for each in {address for _, address in seated}]:
                    self.connection.execute(seats.insert(), rows)
                for person, address in seated - self._seated[id]:
                    row = {"chronicle": id, "person": person, "address": address}
                    self.connection.execute(addresses.delete().filter_by(**row))
                    self.connection.execute(addresses.insert(), row)
                self._seated[id] = seated
