"""The exceptions for a server that cannot be used just now."""


class ServerTrouble(Exception):
    """The message tells the owner what to mend, and holds no password. No mail is at fault: try again later."""


class LoginRefused(ServerTrouble):
    """Do not try again soon: providers lock an account whose login keeps failing."""
