"""Finding what may be private in a text for the list. This only compares words: `visibility` says which are secret."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from engine.names import fold

# So many words in a row are no coincidence. Nor is a whole sentence, unless it is very short; nor
# are a few, if most are long ones that the list has not read.
_RUN, _SENTENCE, _FEW = 7, 4, 3
_WORD = re.compile(r"[^\W_]+")
_END_OF_SENTENCE = re.compile(r"[.!?…\n]| - ")
_AROUND = 30
# One word of a longer name gives it away, unless many people could be called that.
_TITLES = frozenset(
    _WORD.findall("""lord lady miss king queen prince father mother brother sister doctor captain black
    white little young dark woman with from""")
)
_EVERYDAY = frozenset(
    _WORD.findall("""about above across after again against along among another around because before
    behind below beside between could every everyone going inside might never nobody nothing other others outside should
    since someone something still their there these those through toward towards under until where which while without
    would""")
)


class Doubt(NamedTuple):
    """Some words, with a little of the text on either side. They are a hidden name, or else from a private letter."""

    before: str
    words: str
    after: str
    is_name: bool


class _Text:
    def __init__(self, text: str) -> None:
        self.text, self.found = text, list(_WORD.finditer(text))
        self.words = tuple(fold(word[0]) for word in self.found)

    def doubt(self, first: int, last: int, is_name: bool) -> Doubt:
        start, end = self.found[first].start(), self.found[last].end()
        before, after = self.text[max(0, start - _AROUND) : start], self.text[end : end + _AROUND]
        before = before.partition(" ")[2] if start > _AROUND and self.text[start - _AROUND - 1].isalnum() else before
        return Doubt(before.rpartition("\n")[2], self.text[start:end], after.partition("\n")[0], is_name)


class Public:
    """What the list has read. It is gathered only if some words are suspect."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _as_typed(self) -> str:
        return f" {' '.join(_WORD.findall(' '.join(self._texts)))} "

    @cached_property
    def _folded(self) -> str:
        return f" {' '.join(map(fold, self._as_typed.split()))} "

    def has_name(self, typed: str) -> bool:
        """In the same case: a post about a shadow does not make Shadow known."""
        return f" {' '.join(_WORD.findall(typed))} " in self._as_typed

    def has_phrase(self, words: tuple[str, ...]) -> bool:
        return f" {' '.join(words)} " in self._folded


def hidden_names(text: str, names: Iterable[str], public: Public) -> list[Doubt]:
    """A whole name in any case, or one word of it with its capital. Each is given once."""
    read, found, at = _Text(text), dict[str, Doubt](), 0
    whole = {tuple(map(fold, _WORD.findall(name))) for name in names}
    pieces = {word for name in whole for word in name if len(word) > 3 and not word.isdigit()} - _TITLES
    sizes = sorted({len(name) for name in whole} | {1}, reverse=True)
    while whole and at < len(read.words):
        for size in sizes:
            *first, last = read.words[at : at + size]
            forms = {(*first, last), (*first, last.removesuffix("s"))}
            if not forms.isdisjoint(whole) or (size == 1 and last in pieces and read.found[at][0][0].isupper()):
                doubt = read.doubt(at, at + len(first), is_name=True)
                found.setdefault(doubt.words, doubt)
                at += len(first)
                break
        at += 1
    return [doubt for words, doubt in found.items() if not public.has_name(words)]


def private_words(text: str, secrets: Iterable[str], public: Public, letters: Iterable[str] = ()) -> list[Doubt]:
    """Each stretch of the text that repeats something private, however a mail app has wrapped it.

    A few telling words of people's own `secrets` are enough. The bot's `letters` are full of everyday ones.
    """
    read = _Text(text)
    secrets = list(secrets) if len(read.words) >= _FEW else []
    phrases = (
        {phrase for each in (*secrets, *letters) for phrase in _phrases(each)} if len(read.words) >= _FEW else set()
    )
    phrases |= {run for each in secrets for run in _runs(_Text(each).words, _FEW)}
    stretches: list[list[int]] = []
    for at in range(len(read.words)) if phrases else ():
        for words in (read.words[at : at + size] for size in range(_RUN, _FEW - 1, -1)):
            if words in phrases and (
                _is_telling(words, public) if len(words) == _FEW else not public.has_phrase(words)
            ):
                last = at + len(words) - 1
                if stretches and at <= stretches[-1][1] + 1:
                    stretches[-1][1] = max(stretches[-1][1], last)
                else:
                    stretches.append([at, last])
                break
    return [read.doubt(first, last, is_name=False) for first, last in stretches]


def _is_telling(words: tuple[str, ...], public: Public) -> bool:
    return sum(len(word) > 4 and word not in _EVERYDAY and not public.has_phrase((word,)) for word in words) > 1


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    sentences = [tuple(map(fold, _WORD.findall(sentence))) for sentence in _END_OF_SENTENCE.split(text)]
    yield from _runs([word for sentence in sentences for word in sentence])
    yield from (sentence for sentence in sentences if _SENTENCE <= len(sentence) < _RUN)


def _runs(words: Sequence[str], size: int = _RUN) -> Iterator[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(size)), strict=False)
