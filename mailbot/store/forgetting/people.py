"""Who is behind an address, at every table that they sit at or have left."""

from typing import NamedTuple

import sqlalchemy as sa

from mailbot.store import schema


class Identity(NamedTuple):
    addresses: frozenset[str]
    # Each is a chronicle's id and a person's. Whoever leaves and comes back has two in one chronicle.
    seats: frozenset[tuple[str, int]]

    def ids_in(self, chronicle: str) -> set[int]:
        return {person for id, person in self.seats if id == chronicle}


def identify(connection: sa.Connection, address: str) -> Identity:
    """An address that is theirs in one chronicle is theirs in all."""
    known, addresses = connection.execute(schema.addresses.select()).all(), {address}
    while True:
        seats = {(row.chronicle, row.person) for row in known if row.address in addresses}
        if not (more := {row.address for row in known if (row.chronicle, row.person) in seats} - addresses):
            return Identity(frozenset(addresses), frozenset(seats))
        addresses |= more
