"""The keys that private letters carry, and the marker line that opens each of those letters."""

import re

from mailbot.reading.patterns import lazy

# No word boundaries: in a link, a key follows an escape such as %28. The shorter form is that of format 0001.
KEY = re.compile(r"mbk[a-z2-7]{16}(?:[a-z2-7]{8})?", re.IGNORECASE | re.ASCII)
MARKER = "Write above this line"

_KEY_BYTES = re.compile(KEY.pattern.encode())
_WHOLE_KEY = lazy(rf"(?<![a-z+/]) {KEY.pattern} (?![a-z0-9])", re.IGNORECASE | re.VERBOSE | re.ASCII)
# A client may wrap the line anywhere, quote each piece, and restyle the dashes.
_GAP = r"[\s>|*_\\–—-]{0,20}+"
_WORDS = _GAP.join(MARKER.split())
_MIDDLE_WORDS = re.compile(rb"above[^a-z]{0,20}+this")
_MARKER_LINE = lazy(
    rf"""\#\# {_GAP} {_WORDS}
       | ^ [^\w\n]{{0,20}}+ {_WORDS} [^\w\n]{{0,20}}+ $
       | {_WORDS} {_GAP} {KEY.pattern}
       | {KEY.pattern} {_GAP} \#\#""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def first_key(text: str) -> str | None:
    """The first key that stands as a word, and is no chance run of letters in a longer token."""
    found = _WHOLE_KEY().search(text) if "mbk" in text.lower() else None
    return found[0].lower() if found else None


def keys_in(data: bytes) -> list[str]:
    lowered = data.lower()
    return [key.decode() for key in dict.fromkeys(_KEY_BYTES.findall(lowered))] if b"mbk" in lowered else []


def find_marker(text: str) -> int | None:
    """Where the quoted letter begins."""
    # One byte for each character, so that a quick search of the bytes says where to start the slow one.
    lowered = text.encode("ascii", "replace").lower()
    words = _MIDDLE_WORDS.search(lowered) if b"above" in lowered else None
    signs = [at for at in (lowered.find(b"mbk"), words.start() if words else -1) if at >= 0]
    found = _MARKER_LINE().search(text, max(min(signs) - 100, 0)) if signs else None
    return found.start() if found else None
