"""What the bot has learned of the ways by which mail reaches it."""

import sqlalchemy as sa
from msgspec import Struct

from mailbot.store.repository import Repository
from mailbot.store.schema import lists, routes

DIRECT = ""


class Route(Struct):
    """One address, direct or through one list. It has a row once its mail has come signed, or was excused."""

    id: int
    address: str
    via: str
    # False if its owner has confirmed an unsigned mail since the last signed one.
    signed: bool


class Routes(Repository[Route]):
    table, row = routes, Route

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._by_address: dict[str, dict[str, Route]] = {}

    def prefetch(self, addresses: set[str]) -> None:
        """For a whole batch at once."""
        if wanted := addresses - self._by_address.keys():
            self._by_address |= {address: {} for address in wanted}
            for route in self._find(self._where().where(routes.c.address.in_(wanted))):
                self._by_address[route.address][route.via] = route

    def find(self, address: str, via: str) -> Route | None:
        self.prefetch({address})
        return self._by_address[address].get(via)

    def learn(self, address: str, via: str, signed: bool) -> None:
        if (route := self.find(address, via)) is None:
            self._by_address[address][via] = self.add(Route(0, address, via, signed))
        elif route.signed != signed:
            self.change(route, signed=signed)


class MailingList(Struct):
    id: int
    address: str
    # Whether any post has come with its headers, or with its signature, and whether it sends the bot's own back.
    carries_headers: bool = False
    signs: bool = False
    echoes: bool = False
    # Domains other than its own that sign for it, with spaces between.
    signers: str = ""


class Lists(Repository[MailingList]):
    table, row = lists, MailingList

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._by_address: dict[str, MailingList] | None = None

    def facts(self, address: str) -> MailingList:
        """One that nothing is known of has no row yet."""
        if self._by_address is None:
            self._by_address = {each.address: each for each in self._find(self._where())}
        return self._by_address.setdefault(address, MailingList(0, address))

    def learn(self, address: str, **facts: bool | str) -> None:
        known = self.facts(address)
        if any(getattr(known, name) != value for name, value in facts.items()):
            self.change(known if known.id else self.add(known), **facts)
