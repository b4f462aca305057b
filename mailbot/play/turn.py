"""A turn that can still change: the open one of a scene, or a past one under retcon.

Only its own methods set its fields. Whether its draft is stale is never stored: see `Proposal`.
"""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any, Self

from msgspec import Struct, field

from engine import Ruling, Stance, Timing
from engine.names import fold
from mailbot.play.actions import Proof
from mailbot.play.cast import Character, CharacterId, Person
from mailbot.play.events import Drafted, DraftWaiting, Dropped
from mailbot.play.phrases import say
from mailbot.play.proposal import Proposal
from mailbot.play.story import Narration, Rulings, StoryPage

_MOST_REPLACED, _MOST_QUOTED = 5, 20


class State(StrEnum):
    OPEN = "open"
    DRAFTED = "drafted"
    PUBLISHED = "published"
    SKIPPED = "skipped"
    REOPENED = "reopened"
    REDRAFTED = "redrafted"


class Move(Enum):
    DRAFT = auto()
    APPROVE = auto()
    DISCARD = auto()
    WAIT_AGAIN = auto()
    SKIP = auto()
    REOPEN = auto()


# Every change of state. Any other is a fault in the bot.
MOVES = {
    State.OPEN: {
        Move.DRAFT: State.DRAFTED,
        Move.DISCARD: State.OPEN,
        Move.WAIT_AGAIN: State.OPEN,
        Move.SKIP: State.SKIPPED,
    },
    State.DRAFTED: {
        Move.DRAFT: State.DRAFTED,
        Move.APPROVE: State.PUBLISHED,
        Move.DISCARD: State.OPEN,
        Move.WAIT_AGAIN: State.OPEN,
        Move.SKIP: State.SKIPPED,
    },
    State.PUBLISHED: {Move.REOPEN: State.REOPENED},
    # `approve anyway` can publish a retcon in the mail that opens it.
    State.REOPENED: {Move.DRAFT: State.REDRAFTED, Move.APPROVE: State.PUBLISHED, Move.DISCARD: State.PUBLISHED},
    State.REDRAFTED: {Move.DRAFT: State.REDRAFTED, Move.APPROVE: State.PUBLISHED, Move.DISCARD: State.PUBLISHED},
}


class Draft(Struct):
    """The newest draft that the storytellers were sent."""

    digest: str
    # When it was sent, or they were last reminded of it.
    sent: float
    # Those whom it went ahead without. The next draft does not wait for them either.
    excused: set[CharacterId] = set()
    # The actions that it showed, and how many drafts in a row have come of nothing but more talk.
    actions: list[int] = []
    repeats: int = 0


class Retcon(Struct):
    """A past turn has its own cast and its own list of actions."""

    page: int
    cast: list[Character]
    actions: list[int]


class Turn(Struct):
    id: int
    scene: int
    start: datetime
    state: State = State.OPEN
    retcon: Retcon | None = None
    draft: Draft | None = None
    # The storytellers' work.
    rulings: Rulings = field(default_factory=Rulings)
    narration: Narration = Narration()
    # The stories that list posts took the place of, for `not me` to restore.
    replaced: list[Narration] = []
    # Words of the story that were found in private letters.
    quoted: list[str] = []
    # Lines that stood below an `approve` which brought a draft instead.
    waiting: tuple[str, ...] = ()
    # The wait for the players: whether a storyteller has ended it, and when one of them last changed something.
    called: bool = False
    changed: float = 0
    # What people have been told already.
    reminded: bool = False
    nudges: int = 0
    hinted: set[int] = set()
    challenged: set[tuple[int, CharacterId, CharacterId]] = set()

    # Posts that repeat an attack which had been answered already.
    locked: set[int] = set()
    # While a mail approves a draft: the posts that came after it, and wait for the next turn.
    deferred: frozenset[int] = frozenset()

    def _move(self, move: Move) -> None:
        self.state = MOVES[self.state][move]

    # Changes of state

    @classmethod
    def reopen(cls, id: int, page: StoryPage) -> Self:
        setup = deepcopy(page.setup)
        retcon, story = Retcon(page.id, setup.cast, setup.actions), Narration(page.record.narration)
        turn = cls(id, page.record.scene, page.start, State.PUBLISHED, retcon, rulings=setup.rulings, narration=story)
        turn._move(Move.REOPEN)
        return turn

    def show(
        self, proposal: Proposal, to: tuple[Person, ...], excused: set[CharacterId], now: float, repeats: int
    ) -> Drafted:
        self._move(Move.DRAFT)
        self.draft = Draft(proposal.digest, now, excused, proposal.setup.actions, repeats)
        return Drafted(to, proposal)

    def approve(self) -> list[Dropped]:
        self._move(Move.APPROVE)
        return [Dropped(say("dropped_left_out", text=text)) for text in (self.narration.left_out,) if text]

    def discard(self, now: float) -> list[Dropped]:
        self._move(Move.DISCARD)
        dropped = [] if self.retcon else self.narrate(Narration())
        self.rulings, self.draft, self.called, self.changed, self.quoted = Rulings(), None, False, now, []
        return dropped + self.keep_waiting(())

    def wait_again(self, now: float) -> None:
        """Someone whom the draft went ahead without is awaited after all."""
        self._move(Move.WAIT_AGAIN)
        self.draft, self.changed = None, now

    def skip(self, id: int, start: datetime) -> tuple["Turn", list[Dropped]]:
        """The clock moves on without playing it. A story that was sent ahead waits for the turn that is played."""
        self._move(Move.SKIP)
        story = Narration() if self.narration.by_hand else self.narration
        following = Turn(id, self.scene, start, rulings=self.rulings, narration=story, quoted=self.quoted)
        return following, self.keep_waiting(())

    # The storytellers' work

    @property
    def has_work(self) -> bool:
        return bool(self.draft or self.called or self.narration != Narration() or self.rulings != Rulings())

    def rule(self, action: int, place: int, **changes: Any) -> None:
        on_action = self.rulings.orders.setdefault(action, {})
        on_action[place] = replace(on_action.get(place, Ruling()), **changes)

    def set_stance(self, character: CharacterId, **changes: Any) -> None:
        self.rulings.stances[character] = replace(self.rulings.stances.get(character, Stance()), **changes)

    def time_task(self, character: CharacterId, timing: Timing) -> None:
        self.rulings.timings[character] = timing

    def reveal(self, actions: Iterable[int]) -> None:
        self.rulings.revealed.update(actions)

    def narrate(self, story: Narration) -> list[Dropped]:
        former, self.narration = self.narration, story
        if story.proof == Proof.LIST:
            self.replaced = [*self.replaced, former][-_MOST_REPLACED:]
        self.called = self.called or story.by_hand is not None
        lost = former.text and former.text not in story.text
        return [Dropped(say("dropped_story", stamp=self.start, text=former.text))] if lost else []

    def put_back(self) -> None:
        story = self.narration
        self.narration = Narration((story.text + story.left_out).strip(), proof=story.proof)

    def drop_left_out(self) -> None:
        self.narration = Narration(self.narration.text, proof=self.narration.proof)

    def disown_story(self, mail: int, now: float) -> bool:
        """Strike out a story that came by the list. Returns whether there was one."""
        stories = [*self.replaced, self.narration]
        kept = [story for story in stories if (story.mail, story.proof) != (mail, Proof.LIST)]
        if kept == stories:
            return False
        *self.replaced, self.narration = kept or [Narration()]
        if not self.retcon and not self.narration.by_hand and stories[-1].by_hand:
            self.called = False
            self.wait_again(now)
        return True

    def note_quotes(self, passages: Iterable[str]) -> None:
        self.quoted = list(dict.fromkeys([*self.quoted, *passages]))[-_MOST_QUOTED:]

    def keep_waiting(self, lines: Iterable[str], run: Iterable[str] = ()) -> list[Dropped]:
        """These lines wait from now on. Any that waited before is dropped, unless it is among them or being `run`."""
        former, self.waiting = self.waiting, tuple(lines)
        kept = {fold(line) for line in (*self.waiting, *run)}
        return [Dropped(say("dropped_line", line=line)) for line in former if fold(line) not in kept]

    def defer(self, actions: Iterable[int]) -> None:
        self.deferred = frozenset(actions)

    def call(self) -> None:
        self.called = True

    # A retcon's own cast and actions

    @property
    def past(self) -> Retcon:
        if self.retcon is None:
            raise TypeError("An open turn has no cast of its own.")
        return self.retcon

    def bring_in(self, character: Character) -> None:
        """Someone who joined later is written into a past turn."""
        if all(character.id != each.id for each in self.past.cast):
            self.past.cast.append(deepcopy(character))

    def recast(self, character: Character) -> None:
        self.past.cast = [deepcopy(character) if each.id == character.id else each for each in self.past.cast]

    def exchange(self, out: Iterable[int], into: Iterable[int] = ()) -> None:
        gone = set(out)
        self.past.actions = [*(id for id in self.past.actions if id not in gone), *into]

    # The scene's and the clock's doing

    def place(self, scene: int, start: datetime) -> None:
        self.scene, self.start = scene, start

    def stir(self, now: float) -> None:
        """A player has changed something, so the next draft waits for things to settle."""
        self.changed = now

    def trust_clock(self, now: float) -> None:
        """The machine's clock has been ahead and come back: nothing can have happened later than now."""
        self.changed = min(self.changed, now)
        if self.draft:
            self.draft.sent = min(self.draft.sent, now)

    def hint(self, person: Person) -> bool:
        """Returns whether they are due a hint: each gets one in a turn."""
        due = person.id not in self.hinted
        self.hinted.add(person.id)
        return due

    def keep_locked(self, action: int) -> None:
        self.locked.add(action)

    def remind(self) -> None:
        self.reminded = True

    def challenge(self, attacks: set[tuple[int, CharacterId, CharacterId]]) -> None:
        self.challenged = attacks

    def nudge(self, to: tuple[Person, ...], now: float) -> DraftWaiting:
        self.nudges += 1
        self.restart_nudges(now)
        return DraftWaiting(to, self.scene, self.start, self.retcon is not None)

    def restart_nudges(self, now: float) -> None:
        if self.draft:
            self.draft.sent = now
