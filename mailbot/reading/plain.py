"""A plain part as it was typed: without what was done to it for the journey, or put in the place of a picture."""

import re
from itertools import groupby

from mailbot.reading.notation import LINK, NUMBERS
from mailbot.reading.patterns import lazy

# Clients that quote without a space also produce ">From ", but then so are the lines around it.
_ESCAPED_FROM = lazy(r"^(>(?!From )[^ >\n].*\n(?:>.*\n?)*+)|^>(?=From )(?!.*\n>(?!From )[^ >\n])", re.MULTILINE)
_PLACEHOLDER = lazy(r"\[ (?: cid: [^\s\[\]]{1,200}+ | image:\ [^\n\[\]]{1,200}? \.(?:png|jpe?g|gif|webp|heic) ) \]")


def read_plain(text: str, parameters: dict[str, str]) -> str:
    text = text.replace(LINK, "").replace(NUMBERS, "").replace("\N{OBJECT REPLACEMENT CHARACTER}", "")
    # A search for one character is many times quicker than one for several.
    if ">" in text and ">From " in text:
        text = _ESCAPED_FROM().sub(lambda found: found[1] or "", text)
    if "[" in text and ("[cid:" in text or "[image: " in text):
        text = _PLACEHOLDER().sub("", text)
    return _unflow(text, parameters.get("delsp") == "yes") if parameters.get("format") == "flowed" else text


def _unflow(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if both are quoted as deeply."""
    pieces = []
    for depth, lines in groupby(text.split("\n"), key=lambda line: len(line) - len(line.lstrip(">"))):
        flowing = False
        for line in lines:
            words = line[depth:].removeprefix(" ")
            if not flowing or words in ("", "-- "):
                pieces.append("\n" + ">" * depth + " " * bool(depth))
            flowing = words.endswith(" ") and words != "-- "
            pieces.append(words[:-1] if flowing and delete_space else words)
    return "".join(pieces)[1:]
