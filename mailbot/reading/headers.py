"""Header values: their encoded words, their parameters and the addresses in them."""

import binascii
import re
from itertools import groupby

import webencodings

from mailbot.reading.patterns import lazy

_ENCODED_WORD = lazy(r"=\? ([\w.:-]{1,40}) (?:\*[\w-]{1,20})? \? ([bq]) \? ([^?]*+) \?= (?:\s++(?==\?))?")
_PARAMETER = re.compile(r""";\s*+([\w-]++)\s*+=\s*+["']?([^\s"';]*)""")
_NAME_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.?)*+"?|\([^()]*+\)|=\?[^?\s]++\?[bqBQ]\?[^?\s]*+\?=')
_ADDRESS = re.compile(r'(?<![^\s<>,;:"\[\]()])[^\s<>,;:"\[\]()@]{1,128}+@[^\s<>,;:"\[\]()@]{1,255}+(?!@)')
# Names that mail programs use and the web's table of charsets lacks.
_CHARSETS = {"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1"}


class Headers(dict[str, list[str]]):
    """Every value of every header, under its lower-cased name. Encoded words are left as they came."""

    def first(self, name: str) -> str:
        return self[name][0] if name in self else ""

    def addresses(self, *names: str) -> list[str]:
        return [address for name in names if name in self for value in self[name] for address in addresses(value)]

    def sole_address(self, name: str) -> str | None:
        """The one address in a header. `a@x <b@y>`, a list of authors and a repeated header have none."""
        found = set(_ADDRESS.findall(_without_names(self.first(name))))
        return found.pop() if len(found) == 1 and len(self[name]) == 1 else None

    def parameters(self) -> dict[str, str]:
        """The charset and format of a text part."""
        return dict(_PARAMETER.findall(self.first("content-type").lower()))


def addresses(value: str) -> list[str]:
    """The lower-cased addresses in a header, less any that only appear in a display name or a comment."""
    value = _without_names(value)
    if "<" not in value:
        return _ADDRESS.findall(value)
    return [address for entry in value.split(",") for address in _ADDRESS.findall(entry, entry.find("<") + 1)]


def _without_names(value: str) -> str:
    return (_NAME_OR_COMMENT.sub(" ", value) if '"' in value or "(" in value or "=?" in value else value).lower()


def decode(data: bytes, charset: str) -> str:
    """Text in its declared charset. An unknown or missing one is read as UTF-8, and so is ASCII, its subset."""
    if charset in ("utf-8", "us-ascii", ""):
        return data.decode("utf-8", "replace")
    encoding = webencodings.lookup(_CHARSETS.get(charset, charset)) or webencodings.UTF8
    text: str = webencodings.decode(data, encoding)[0]
    return text


def decode_base64(data: bytes) -> bytes:
    """As much as there is, whatever became of the padding."""
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:  # One character too many for a whole byte.
        return binascii.a2b_base64(data + b"A==")


def decode_words(value: str) -> str:
    """Undo RFC 2047. Neighbouring words are joined as bytes, since clients split them in mid-character."""
    if "=?" not in value:
        return value
    pieces, end = [], 0
    for word in _ENCODED_WORD().finditer(value):
        if word.start() > end:
            pieces.append(("", value[end : word.start()].encode(errors="replace")))
        data, end = word[3].encode(errors="replace"), word.end()
        pieces.append((word[1].lower(), decode_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)))
    runs = groupby(pieces, key=lambda piece: piece[0])
    return "".join(decode(b"".join(data for _, data in run), charset) for charset, run in runs) + value[end:]
