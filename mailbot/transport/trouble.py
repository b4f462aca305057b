"""The one exception for a server that cannot be used just now."""


class ServerTrouble(Exception):
    """The message tells the owner what to mend, and holds no password. No mail is at fault: try again later."""
