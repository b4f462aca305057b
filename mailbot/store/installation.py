"""The one row that is about the bot as a whole."""

import secrets

from msgspec import Struct

from mailbot.store.repository import Repository
from mailbot.store.schema import installation


class Installation(Struct):
    id: int
    # Keys are derived from this, so those sent after a backup was made still work when it is restored.
    secret: bytes
    # When the bot first ran, or 0 if that is not known; and the time that it last saw.
    born: float
    clock: float = 0
    # The piece of work that was last begun and not finished, and how many times in a row.
    attempt: str = ""
    tries: int = 0


class Installations(Repository[Installation]):
    table, row = installation, Installation

    def found(self, born: float) -> None:
        if not self.last_id():
            self.add(Installation(0, secrets.token_bytes(32), born))

    @property
    def own(self) -> Installation:
        return self.get(1)

    def finish(self, now: float) -> None:
        self.change(self.own, attempt="", tries=0, clock=now)
