"""Apart from the rest, so that the shell can catch it without loading SQLAlchemy."""


class StoreTrouble(Exception):
    """The database is locked, full or out of reach. Nothing is lost, and the work can be tried again."""
