"""The book by mail: as much of it as one mail can carry, and a letter that says what that is."""

from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mailbot.games import Game
from mailbot.letters.book import Book, gather, typeset
from mailbot.letters.enclosures import BASE64_GROWTH, attachment, pictures_in, safe_stem
from mailbot.letters.epub import MEDIA_TYPE, epub
from mailbot.letters.slips import Slip
from mailbot.letters.views import Letter, Picture
from mailbot.letters.wording import word
from mailbot.play.phrases import say

# In bytes as sent, for all of a mail but its text. Many providers take no more than 20 MB.
HEAVIEST = 17_900_000


class Parcel(NamedTuple):
    letter: Letter
    attachments: list[bytes]


# Whether the templates that failed were the chronicle's own, and how they did.
Faults = list[tuple[bool, Exception]]


def pack(slip: Slip, game: Game) -> tuple[Parcel, Faults]:
    """A book that cannot be made must not hold up its letter."""
    faults: Faults = []
    try:
        book = gather(game.chronicle, game.settings.title, game.chronicle.cast.people.get(slip.person or 0))
        return _Packer(game, slip.letter, faults).pack(book.held()), faults
    except Exception as error:
        return Parcel(_saying("book_failed", slip.letter), []), [*faults, (False, error)]


class _Packer:
    def __init__(self, game: Game, letter: Letter, faults: Faults) -> None:
        self.game, self.letter, self.faults = game, letter, faults
        self.load_picture = game.records.pictures.load
        self.stem = safe_stem(game.settings.title) or "book"
        self.room = HEAVIEST - sum(map(self._weight, pictures_in(letter)))

    def pack(self, book: Book) -> Parcel:
        pictures, files = list(book.pictures()), []
        # Years of pictures are weighed first, so that they need not be held only to be found too heavy.
        if all(weight < self.room for weight in accumulate(map(self._weight, pictures))):
            files = self._files(book)
            if self._fit(files):
                return Parcel(self.letter, files)
        if pictures or not files:
            files = self._files(book.with_pictures_only_named())
        for phrase, chosen in (("book_without_pictures", files), ("book_only_as_epub", files[1:])):
            if self._fit(chosen):
                return Parcel(_saying(phrase, self.letter), chosen)
        return Parcel(_saying("book_too_large", self.letter), [])

    def _files(self, book: Book) -> list[bytes]:
        """The HTML, and then the EPUB."""
        html = self._made(
            lambda folder: "".join(typeset(book, "html", folder, self.load_picture)).encode(errors="replace")
        )
        bound = self._made(lambda folder: epub(book, folder, self.load_picture, self.game.now))
        return [
            # Some mail apps show any text/html part as the letter, even one marked as an attachment.
            attachment("application/octet-stream", f"{self.stem}.html", html),
            attachment(MEDIA_TYPE, f"{self.stem}.epub", bound),
        ]

    def _made(self, make: Callable[[Path | None], bytes]) -> bytes:
        if folder := self.game.settings.templates:
            try:
                return make(folder)
            except Exception as error:
                self.faults.append((True, error))
        return make(None)

    def _weight(self, picture: Picture) -> float:
        return len(self.load_picture(picture.id)[1]) * BASE64_GROWTH

    def _fit(self, files: list[bytes]) -> bool:
        return sum(map(len, files)) <= self.room


def _saying(phrase: str, letter: Letter) -> Letter:
    """The command promised the whole book, before anyone had weighed it."""
    promise, words = word(say("book_is_attached")), word(say(phrase))
    cards = (
        replace(card, reports=tuple(replace(each, result=each.result.replace(promise, words)) for each in card.reports))
        for card in letter.cards
    )
    return replace(letter, cards=tuple(cards))
