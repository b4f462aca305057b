"""Each chronicle's present state, and the index of who plays in which."""

import sqlalchemy as sa

from mailbot.play.chronicle import Present
from mailbot.store.schema import addresses, chronicles, seats
from mailbot.store.shapes import Configured

_LOAD = sa.select(chronicles.c.present).where(chronicles.c.id == sa.bindparam("which"))
_SAVE = chronicles.update().where(chronicles.c.id == sa.bindparam("which"))
_SEATS = sa.select(seats.c.chronicle).filter_by(address=sa.bindparam("address"))
_NEXT_WAKE = sa.select(sa.func.min(chronicles.c.wake))


def _addresses(present: Present) -> set[tuple[int, str]]:
    return {(person.id, address) for person in present.cast.people.values() for address in person.addresses}


class Chronicles:
    """One that is opened is saved with its transaction, and by default is then due the clock's attention."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self._open: dict[str, Present] = {}
        self._seated: dict[str, set[tuple[int, str]]] = {}
        self._wake: dict[str, float | None] = {}

    def open(self, id: str) -> Present:
        if id not in self._open:
            self._open[id] = present = self.connection.execute(_LOAD, {"which": id}).scalar_one()
            self._seated[id] = _addresses(present)
        return self._open[id]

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

    def flush(self) -> None:
        """Save and close every open chronicle. Whoever held one must open it again."""
        saved = [{"which": id, "present": each, "wake": self._wake.get(id, 0)} for id, each in self._open.items()]
        if saved:
            self.connection.execute(_SAVE, saved)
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
