"""The last guard before the list: text that repeats a private letter is a quote that was not recognised."""

import re
from collections.abc import Iterator

from engine import Mistake
from engine.gametime import spell_stamp
from mailbot.commands.call import Call
from mailbot.letters.views import Kind
from mailbot.reading import MARKER, Refused, read_mail
from mailbot.table.proposals import propose

# So many words in a row are no coincidence. A whole line is none if it has at least the fewer.
_RUN, _LINE = 7, 3
_MOST_LETTERS = 10


def check_story(call: Call, text: str) -> None:
    """Refuse words meant for the list if any come from the sender's private letters and are not public already."""
    private = {phrase for letter in _letters(call) for phrase in _phrases(letter)} | set(_phrases(MARKER))
    if not (suspects := private.intersection(_phrases(text))):
        return
    suspects.difference_update(phrase for public in _public_text(call) for phrase in _phrases(public))
    if suspects:
        first = next(phrase for phrase in _phrases(text) if phrase in suspects)
        raise Mistake(
            f'Not kept: the words starting "{" ".join(first[:2])} …" are from one of my private '
            "letters, and may be a quote that your mail app left unmarked. Delete the quote, or reword them."
        )


def _letters(call: Call) -> Iterator[str]:
    outbox = call.table.records.outbox
    keys = call.table.records.keys.find(call.origin.keys[:_MOST_LETTERS])
    answered = outbox.with_tokens(
        key.key for key in keys if key.kind in (Kind.DRAFT, Kind.NOTICE) or key.about.revealing
    )
    newest = outbox.last(call.table.name, call.person.address, Kind.DRAFT)
    for letter in {each.id: each for each in (*answered, newest) if each}.values():
        try:
            yield read_mail(outbox.contents(letter)).whole
        except Refused:
            raise Mistake("The draft is too long for this text to be checked against it. Post it by hand.") from None


def _public_text(call: Call) -> Iterator[str]:
    table, game = call.table, call.table.game
    yield from (call.origin.about.narration, spell_stamp(call.slot or game.clock))
    for bench in (game.bench, *game.retcons.values()):
        yield bench.narration
        for part in propose(table, bench).record.parts:
            yield from (part.words, *(line for each in part.outcomes for line in each.story)) if part.public else ()
    for page in table.records.pages.latest(table.name, 3):
        if page.record.witness is None:
            yield page.record.narration
            yield from (part.words for part in page.record.parts if part.public)


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    """Runs of words, however a mail app has wrapped them, and whole lines."""
    lines = [re.findall(r"\w+", line) for line in text.casefold().splitlines()]
    words = [word for line in lines for word in line]
    yield from zip(*(words[at:] for at in range(_RUN)), strict=False)
    yield from (tuple(line) for line in lines if _LINE <= len(line) < _RUN)
