"""Recognising a person's addresses and secrets in other people's text, however it is wrapped, quoted or marked up."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from mailbot.reading.notation import as_typed, mentions_in

GONE = "[forgotten]"
# So many words in a row are no coincidence. Nor is a whole sentence of so many bytes.
_RUN, _SENTENCE = 6, 16
_WORD = re.compile(r"[^\W_]+")
_END_OF_SENTENCE = re.compile(r"[.!?…。！？\n]| - ")

Words = tuple[str, ...]


def _words(text: str) -> Words:
    return tuple(_WORD.findall(as_typed(text).casefold()))


class Phrases:
    """Runs of words, whatever lies between them."""

    def __init__(self) -> None:
        self._phrases: set[Words] = set()
        self._sizes: dict[str, set[int]] = {}

    def add(self, phrases: Iterable[Words]) -> None:
        for phrase in filter(None, phrases):
            self._phrases.add(phrase)
            self._sizes.setdefault(phrase[0], set()).add(len(phrase))

    def spare(self, text: str) -> None:
        words = _words(text)
        self._phrases -= {words[start:end] for start, end in self._found(words)}

    def are_in(self, text: str) -> bool:
        return bool(self._phrases) and any(self._found(_words(text)))

    def cut_from(self, text: str) -> str:
        found, pieces, at = list(_WORD.finditer(text)), [], 0
        for start, end in self._found(tuple(word[0].casefold() for word in found)):
            if found[start].start() >= at:
                pieces += [text[at : found[start].start()], GONE]
            at = max(at, found[end - 1].end())
        return "".join([*pieces, text[at:]])

    def _found(self, words: Words) -> Iterator[tuple[int, int]]:
        for at, word in enumerate(words):
            for size in self._sizes.get(word, ()):
                if at + size <= len(words) and words[at : at + size] in self._phrases:
                    yield at, at + size


class Traces:
    """What is `sure` is cut out of anything. What is only `likely` condemns a stored copy that nobody needs."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self.sure, self.likely = Phrases(), Phrases()
        self.pictures: set[int] = set()
        # Archives write `ann at host`, and a list's return address has `+ann=host@`.
        parts = [tuple(map(re.escape, address.rsplit("@", 1))) for address in addresses]
        plain = "|".join(f"{local}(?:@|%40| at ){host}" for local, host in parts)
        tagged = "|".join(f"{local}={host}" for local, host in parts)
        self._address = re.compile(
            rf"(?<![^\W_])(?:(?<![^\W_][._+'-])(?:{plain})|{tagged})(?![.-]?[^\W_])", re.IGNORECASE | re.ASCII
        )

    def add_secret(self, text: str) -> None:
        sentences = [*map(_words, _END_OF_SENTENCE.split(text)), whole := _words(text)]
        self.sure.add(each for each in sentences if len(each) < _RUN and len("".join(each).encode()) >= _SENTENCE)
        self.sure.add(_runs(whole))
        self.likely.add([whole] if len(whole) < _RUN else [])
        self.pictures |= {each.id for each in mentions_in(text)}

    def add_mail(self, text: str) -> None:
        self.likely.add(_runs(_words(text)))

    def add_key(self, key: str) -> None:
        """A mail that has it answers that letter, and may quote it."""
        self.likely.add([_words(key)])

    def spare(self, text: str) -> None:
        """What has been published is no secret."""
        self.sure.spare(text)
        self.likely.spare(text)
        self.pictures -= {each.id for each in mentions_in(text)}

    def has_address(self, text: str) -> bool:
        return bool(self._address.search(text) or ("%" in text and self._address.search(unquote(text))))

    def surely_in(self, text: str) -> bool:
        return self.has_address(text) or self.sure.are_in(text)

    def likely_in(self, text: str) -> bool:
        return self.surely_in(text) or self.likely.are_in(text)

    def without_address(self, text: str) -> str:
        return self._address.sub(GONE, text)

    def cut_from(self, text: str) -> str:
        return self.sure.cut_from(self.without_address(text))


def _runs(words: Words) -> Iterator[Words]:
    return zip(*(words[at:] for at in range(_RUN)), strict=False)
