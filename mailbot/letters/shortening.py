"""Cutting an answer or a merged letter down to size. Its beginning is kept, and it says how to get the rest."""

from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from mailbot.letters.views import Card, Letter
from mailbot.letters.wording import excerpt, word
from mailbot.play.phrases import say

_LENGTHS = (None, 8000, 2000, 400, 80, 20)


def weight(value: object) -> int:
    return len(msgspec.json.encode(value))


def shortened(letter: Letter, budget: int) -> Letter:
    """Whole cards are kept if the first two fit: what came of the commands, and something that they asked for."""
    kept: list[Card] = []
    for longest in _LENGTHS:
        kept, left = [], budget
        for card in letter.cards:
            card = _clipped(card, longest) if longest else card
            if (left := left - weight(card)) < 0:
                break
            kept.append(card)
        if len(kept) >= min(2, len(letter.cards)):
            break
    return replace(letter, cards=(*kept, Card(warnings=(word(say("shortened")),))), buttons=letter.buttons[:10])


def _clipped(value: Any, longest: int) -> Any:
    match value:
        case str():
            return excerpt(value, longest)
        case tuple():
            return tuple(_clipped(each, longest) for each in value)
        case dict():
            return {name: _clipped(each, longest) for name, each in value.items()}
        case msgspec.Struct():
            return replace(value, **_clipped(asdict(value), longest))
    return value
