"""The one exception that is the user's to mend, not the owner's."""


class Mistake(ValueError):
    """Something typed that cannot be used. The message is written for whoever typed it."""
