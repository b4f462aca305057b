"""Apart from the rest, so that the shell can catch these without loading SQLAlchemy."""


class StoreTrouble(Exception):
    """The database is locked, full or out of reach. Nothing is lost, and the work can be tried again."""


class Damaged(Exception):
    """A stored record does not have the shape of its format. Nothing is guessed in its place."""
