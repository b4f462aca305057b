"""Putting a phrase into words, from the files in `phrases/`. Longer letters are worded in the modules beside this.

A stamp, a length of time and a list are written in the usual way. `{text:opening}` asks for one of the other `_FORMS`.
"""

import tomllib
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from engine import Mistake
from engine.gametime import spell_duration, spell_stamp, write_stamp
from engine.names import counted, listed
from mailbot.play.phrases import Phrase, Refusal


@cache
def phrasebook() -> dict[str, dict[str, str]]:
    books = (tomllib.loads(file.read_text("utf-8")) for file in files("mailbot.letters").joinpath("phrases").iterdir())
    return {section: texts for book in books for section, texts in book.items()}


@cache
def _sentences() -> dict[str, str]:
    return {key: text for section, texts in phrasebook().items() if section != "help" for key, text in texts.items()}


def word(said: Phrase | Mistake | str) -> str:
    """The engine words its own mistakes."""
    phrase = said.phrase if isinstance(said, Refusal) else said
    if not isinstance(phrase, Phrase):
        return str(phrase)
    return _Values().vformat(_sentences()[phrase.key], (), phrase.values).strip()


def excerpt(text: str, most: int = 240) -> str:
    return text if len(text) <= most else (text[:most].rpartition(" ")[0] or text[:most]) + " …"


def opening(text: str, most: int = 80) -> str:
    """Enough to know a text by, on one line."""
    return " ".join(excerpt(text.strip(), most).split())


def spell_time(moment: float) -> str:
    """A moment of real time, which unlike game time has a zone."""
    return f"{spell_stamp(datetime.fromtimestamp(moment, UTC).replace(second=0))} UTC"


_FORMS: dict[str, Any] = {
    "date": spell_stamp,
    "time": spell_time,
    "opening": opening,
    "flat": lambda text: " ".join(text.split()),
    "words": lambda text: counted(len(text.split()), "word"),
    "sentences": lambda said: " ".join(map(word, said)),
    "or": lambda names: listed(names, "or"),
    "forms": lambda lines: " or: ".join(map(word, lines)),
}


class _Values(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        match value:
            case None:
                return ""
            case _ if format_spec in _FORMS:
                return str(_FORMS[format_spec](value))
            case Phrase():
                return word(value)
            case datetime():
                return write_stamp(value)
            case timedelta():
                return spell_duration(value)
            case list() | tuple():
                return listed(self.format_field(each, "") for each in value)
        return format(value, format_spec)
