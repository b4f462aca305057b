"""A proposal is all that approving a turn would post and change. A draft shows one, and is known by its digest."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256

import msgspec

from engine import Effect, Outcome, Resolution, Slot, World, apply
from mailbot.play.doubts import Doubt
from mailbot.play.story import Narration, Record, Setup, StoryPage


def digest_of(*values: object) -> str:
    return sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:32]


def _told(outcome: Outcome) -> object:
    return outcome.deed, outcome.verdict, outcome.story


@dataclass(frozen=True)
class Proposal:
    turn: int
    setup: Setup
    slot: Slot
    resolution: Resolution
    # Every sheet before the turn, and the turn's effects on them, by the ledger's keys.
    before: World
    effects: list[Effect]
    # The page of the story that approval would write, and the one that a retcon would supersede.
    record: Record
    published: StoryPage | None
    narration: Narration
    # Lines that approval would run afterwards.
    waiting: tuple[str, ...]
    doubts: tuple[Doubt, ...]

    @property
    def start(self) -> datetime:
        return self.slot.start

    @property
    def orders(self) -> dict[str, tuple[int, int]]:
        """The action and place of each numbered order, by labels such as Jimmy/2."""
        return {outcome.label: (outcome.declaration, outcome.place) for outcome in self.resolution.outcomes}

    @cached_property
    def after(self) -> World:
        return apply(self.before, self.effects)

    @cached_property
    def play(self) -> str:
        """A digest of the posts and who will read each, of the verdicts, and of the sheets."""
        texts = {declaration.id: declaration.text for declaration in self.slot.declarations}
        parts = [
            (part.name, part.audience, texts.get(part.action), part.words, part.notes, list(map(_told, part.outcomes)))
            for part in self.record.parts
        ]
        sheets = [self.after.get(key) for key in (self.setup.surroundings, *(each.id for each in self.setup.cast))]
        return digest_of(self.start, self.record.title, parts, sheets)

    @cached_property
    def digest(self) -> str:
        """What `approve` agrees to. The arithmetic may change under it, as long as nothing comes of that."""
        story = self.narration.text, self.narration.left_out, self.narration.by_hand
        return digest_of(self.play, story, self.waiting, sorted(doubt.words for doubt in self.doubts))

    @property
    def detail(self) -> str:
        """A digest of the arithmetic too: if it changes, a storyteller has something new to read."""
        return digest_of(self.digest, self.resolution.outcomes, self.resolution.questions, self.slot.end)

    def verdicts_of(self, actions: set[int]) -> dict[int, object]:
        return {part.action: list(map(_told, part.outcomes)) for part in self.record.parts if part.action in actions}

    def is_shown_by(self, digest: str) -> bool:
        return digest == self.digest or (digest.startswith("0001:") and digest == self._digest_in_format_0001())

    def _digest_in_format_0001(self) -> str:
        """For drafts that were sent before the upgrade. The migration works out the same from what it had stored."""
        if self.doubts or self.waiting or self.narration.left_out:
            return ""
        verdicts = sorted((outcome.label, outcome.verdict or "") for outcome in self.resolution.outcomes)
        gist = sha256(msgspec.json.encode((verdicts, self.after), order="sorted")).hexdigest()
        hidden = [] if self.published else sorted(each.name for each in self.setup.cast if each.hidden)
        posts = sorted(self.setup.actions), sorted(self.setup.rulings.revealed), hidden
        return "0001:" + digest_of(gist, *posts, self.record.title, self.narration.text)
