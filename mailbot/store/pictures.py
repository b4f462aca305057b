"""Pictures as they are sent out. Each is known by a digest of the file that it was made from."""

import sqlalchemy as sa

from mailbot.store.schema import pictures

_MEASURES = sa.select(pictures.c.width, sa.func.length(pictures.c.data)).filter_by(id=sa.bindparam("id"))


class Pictures:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def measure(self, id: int) -> tuple[int, int] | None:
        """Its width and its size, if it is kept."""
        found = self.connection.execute(_MEASURES, {"id": id})
        return next(((width, size) for width, size in found), None)

    def keep(self, id: int, subtype: str, width: int, data: bytes) -> None:
        self.connection.execute(pictures.insert(), {"id": id, "subtype": subtype, "width": width, "data": data})

    def load(self, id: int) -> tuple[str, bytes]:
        subtype, data = self.connection.execute(sa.select(pictures.c.subtype, pictures.c.data).filter_by(id=id)).one()
        return subtype, data
