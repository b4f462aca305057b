"""Something to be said, without its wording. The sentences are in `letters/phrases/`."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine import Mistake


@dataclass(frozen=True)
class Phrase:
    key: str
    values: Mapping[str, object]


def say(key: str, /, **values: object) -> Phrase:
    return Phrase(key, values)


class Refusal(Mistake):
    """Why something cannot be done."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.phrase = Phrase(key, values)
