"""The most that a mail may hold, and the refusal of one that holds more. Every limit is far above real use."""

from typing import NamedTuple


class Refused(Exception):
    """A mail that will not be read. The reason quotes none of it, so it is safe to log.

    `author` is None for robots and for the bot's own mail, which must never be answered.
    """

    def __init__(self, reason: str, author: str | None = None, keys: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.reason, self.author, self.keys = reason, author, keys


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise Refused(f"The mail is over the limit of {self.most:,} {self.unit}.")


LARGEST_MAIL = 50 * 1024 * 1024

SIZE = Limit(LARGEST_MAIL, "bytes (50 MB)")
LINES = Limit(800_000, "lines")
HEADERS = Limit(256 * 1024, "bytes of headers")
PART_HEADERS = Limit(1024 * 1024, "bytes of headers in all its MIME parts")
SUBJECT = Limit(2_000, "characters in the subject")
DEPTH = Limit(20, "levels of MIME nesting")
PARTS = Limit(500, "MIME parts")
DIVIDERS = Limit(20_000, "lines that start with two dashes, as the dividers of MIME parts do")
NESTED_BYTES = Limit(8 * LARGEST_MAIL, "bytes, counting its size once for each level of MIME nesting")
ENCODED_MAIL = Limit(5 * 1024 * 1024, "bytes for a mail with another attached in base64 or quoted-printable")
TEXT_BYTES = Limit(20 * 1024 * 1024, "bytes of text and HTML, with the pictures pasted into it")
TAGS = Limit(100_000, "HTML tags and entities")
HTML_DEPTH = Limit(500, "levels of HTML nesting")
ATTRIBUTES = Limit(200, "attributes in one HTML tag")
REOPENED = Limit(200_000, "HTML tags inside emphasis, counting each once for every level of it")
BODY = Limit(2_000_000, "characters of text, quotes included")
BODY_LINES = Limit(100_000, "lines of text, quotes included")
NEW_TEXT = Limit(200_000, "characters of new text")
NEW_LINES = Limit(10_000, "lines of new text")
