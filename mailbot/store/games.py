"""Each chronicle's present state, and the index of who sits at which."""

import sqlalchemy as sa

from mailbot.store.game import Game
from mailbot.store.schema import Packed, games, seats

_PACKED = Packed(Game)
_LOAD = sa.select(games.c.game).where(games.c.chronicle == sa.bindparam("which"))
_SAVE = games.update().where(games.c.chronicle == sa.bindparam("which"))
_NEXT_WAKE = sa.select(sa.func.min(games.c.wake))


def _addresses(game: Game) -> set[str]:
    return {address for person in game.people.values() for address in person.addresses}


class Games:
    """A game that is opened is saved with its transaction, and by default is then due the clock's attention."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self._open: dict[str, Game] = {}
        self._seated: dict[str, set[str]] = {}
        self._wake: dict[str, float | None] = {}

    def open(self, chronicle: str) -> Game | None:
        if chronicle not in self._open and (saved := self.connection.scalar(_LOAD, {"which": chronicle})):
            self._open[chronicle] = game = _PACKED.decoder.decode(saved)
            self._seated[chronicle] = _addresses(game)
        return self._open.get(chronicle)

    def found(self, chronicle: str, game: Game) -> None:
        self.connection.execute(games.insert(), {"chronicle": chronicle, "filed": "", "game": ""})
        self._open[chronicle], self._seated[chronicle] = game, set()

    def filed(self) -> dict[str, str]:
        return {
            row.chronicle: row.filed for row in self.connection.execute(sa.select(games.c.chronicle, games.c.filed))
        }

    def file(self, chronicle: str, filed: str) -> None:
        self.connection.execute(_SAVE, {"which": chronicle, "filed": filed})

    def sleep(self, chronicle: str, until: float | None) -> None:
        if chronicle in self._open:
            self._wake[chronicle] = until
        else:
            self.connection.execute(_SAVE, {"which": chronicle, "wake": until})

    def due(self, now: float) -> list[str]:
        self.flush()
        return list(self.connection.scalars(sa.select(games.c.chronicle).where(games.c.wake <= now)))

    def next_wake(self) -> float | None:
        wake: float | None = self.connection.scalar(_NEXT_WAKE)
        return wake

    def seats_of(self, address: str) -> list[str]:
        self._reseat()
        return sorted(self.connection.scalars(sa.select(seats.c.chronicle).filter_by(address=address)))

    def flush(self) -> None:
        """Save and close every open game. Whoever held one must open it again."""
        saved = [
            {"which": name, "game": _PACKED.pack(game), "wake": self._wake.get(name, 0)}
            for name, game in self._open.items()
        ]
        if saved:
            self.connection.execute(_SAVE, saved)
        self._reseat()
        self._open, self._wake = {}, {}

    def _reseat(self) -> None:
        for chronicle, game in self._open.items():
            if (addresses := _addresses(game)) != self._seated[chronicle]:
                self.connection.execute(seats.delete().filter_by(chronicle=chronicle))
                self.connection.execute(
                    seats.insert(), [{"address": each, "chronicle": chronicle} for each in addresses]
                )
                self._seated[chronicle] = addresses
