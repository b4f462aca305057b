"""One mail's commands under way: who sent them, and which turn they are about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from engine.names import LONGEST_NAME
from mailbot.games import Game
from mailbot.letters.answers import Answer
from mailbot.letters.slips import Context, TurnRef
from mailbot.play import retcons
from mailbot.play.actions import Action, ActionState
from mailbot.play.cast import Character, CharacterId, Person, among, named
from mailbot.play.chronicle import Chronicle
from mailbot.play.doubts import Doubt
from mailbot.play.phrases import Refusal
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.scene import Scene
from mailbot.play.turn import Turn


@dataclass(frozen=True)
class Origin:
    """Where some commands came from."""

    person: int
    # That of the letter that they answer.
    context: Context
    mail: int = 0
    # Every key in the mail, each of which may come with a quoted letter.
    keys: tuple[str, ...] = ()
    # The digest of the announcement that they have seen and approve.
    previewed: str = ""
    # They have to see what would be posted, whatever it is.
    must_preview: bool = False
    # They have said `signature` of the end of a kept mail.
    adds_signature: bool = False


@dataclass
class Call:
    """It holds ids and values only, since the chronicle is read afresh around every trial."""

    game: Game
    origin: Origin
    # Each live turn's proposal before this mail. Only a storyteller's mail needs them.
    before: dict[int, Proposal]
    # Where the first line of a story that may be a command begins.
    command_in: Callable[[str, list[Character]], int | None]
    # And where its writer signs off, if they do.
    sign_off_in: Callable[[str], int | None]
    # The texts of this mail's private words.
    told: tuple[str, ...] = ()
    answer: Answer = field(default_factory=Answer)
    # The turn that rulings are about. None is whichever is open.
    focus: TurnRef | None = None
    # The turns that this mail has reopened, and those whose draft it has asked for.
    reopened: set[int] = field(default_factory=set)
    drafts_wanted: set[int] = field(default_factory=set)
    # Whether a line that is no ruling has changed what would be published.
    unexcused: bool = False
    # The lines that would run after its approval, whether its own or ones that waited for it.
    taken_up: set[str] = field(default_factory=set)
    # The actions that this mail has put in, and those that its answer describes.
    entered: set[int] = field(default_factory=set)
    described: list[int] = field(default_factory=list)
    # The characters that it has added, who are there for any scene that it begins.
    added: list[CharacterId] = field(default_factory=list)
    # Kept mail that this one has confirmed, which runs after it.
    confirmed: list[int] = field(default_factory=list)
    # What was left out of this mail's announcements, and what they repeat of private letters.
    left_out: str = ""
    quoted: list[Doubt] = field(default_factory=list)

    def __post_init__(self) -> None:
        turn = self.origin.context.turn
        # A storyteller who has since been made a player still has the old drafts.
        self.focus = turn if turn and (self.person.storyteller or not turn.retcon) else None

    @property
    def chronicle(self) -> Chronicle:
        return self.game.chronicle

    @property
    def person(self) -> Person:
        if person := self.chronicle.cast.people.get(self.origin.person):
            return person
        raise Refusal("no_longer_here")

    @property
    def scene(self) -> Scene:
        turn = self.live_turn if self.focus else None
        return self.chronicle.scene_at(turn) if turn else self.chronicle.scene_for(self.person)

    # The turn

    @property
    def live_turn(self) -> Turn | None:
        return live_turn(self.chronicle, self.person, self.focus)

    @property
    def turn(self) -> Turn:
        """A reply to a letter acts on that letter's turn, or not at all."""
        if (turn := self.live_turn) or not self.focus:
            return turn or self.scene.turn
        if self.later_turn:
            raise Refusal("turn_is_not_open_yet", stamp=self.focus.start, clock=self.scene.clock)
        if self.focus.retcon:
            raise Refusal("retcon_is_over", stamp=self.focus.start)
        if self.person.storyteller:
            raise Refusal("turn_is_over", stamp=self.focus.start, clock=self.scene.clock)
        raise Refusal("your_turn_is_over", stamp=self.focus.start, clock=self.scene.clock)

    @property
    def later_turn(self) -> datetime | None:
        """The start of the turn in focus, if it is still to come."""
        focus, scene = self.focus, self.scene
        later = focus is not None and focus.id is None and focus.start >= scene.bound_of(scene.clock)
        return scene.slot_of(focus.start) if focus and later else None

    def reopen(self, stamp: datetime, focus: bool = True) -> Turn:
        turn = retcons.reopen(self.chronicle, stamp)
        if turn.id not in self.before:
            self.before = self.before | {turn.id: propose(self.chronicle, turn)}
            self.reopened.add(turn.id)
        self.drafts_wanted.add(turn.id)
        if focus:
            self.focus = TurnRef(turn.start, turn.id, retcon=True)
        return turn

    @property
    def answers_this_turn(self) -> bool:
        """Whether the letter that was replied to is about the turn in focus."""
        letter, turn = self.origin.context.turn, self.live_turn
        return letter is not None and turn is not None and letter.id == turn.id

    def actions_of(self, character: Character) -> list[Action]:
        if start := self.later_turn:
            found = self.chronicle.actions_in(self.scene, start)
        elif (turn := self.turn).retcon:
            found = self.chronicle.archive.actions.each(turn.retcon.actions)
        else:
            found = self.chronicle.actions_in(self.scene, turn.start)
        return [each for each in found if each.character == character.id and each.state != ActionState.STANDING_ORDER]

    def check_unchanged(self, actions: Iterable[Action]) -> None:
        """A ruling sent against a stale draft does not touch a player's action that the draft did not show."""
        context = self.origin.context
        for action in actions if context.orders is not None and self.answers_this_turn else ():
            if action.id not in context.played and action.id not in self.entered and not action.by_storyteller:
                raise Refusal("action_has_changed", name=self.chronicle.cast[action.character].name)

    # Names

    @property
    def cast(self) -> list[Character]:
        return self.chronicle.cast.controlled_by(self.person)

    @property
    def turn_cast(self) -> list[Character]:
        """The past keeps its own."""
        turn = self.live_turn
        return retcons.cast_of(self.chronicle, turn) if turn and turn.retcon else self.cast

    def character(self, typed: str | None, cast: list[Character] | None = None) -> Character:
        if typed is None:
            return self.chronicle.cast.only_character(self.person)
        return named(typed, self.cast if cast is None else cast, self.person)

    def characters(self, typed: str) -> list[Character]:
        """Read `Oda, Pim and Salt and Iron`."""
        cast, names = self.cast, list[str]()
        for piece in filter(None, map(str.strip, typed.rstrip(".").split(","))):
            names += [piece] if among(piece, cast) else filter(None, re.split(r"(?i)(?:^| )(?:and|&) ", piece))
        return [named(name, cast, self.person) for name in names]


def live_turn(chronicle: Chronicle, person: Person, meant: TurnRef | None) -> Turn | None:
    if meant and meant.id is not None:
        return chronicle.turn(meant.id)
    scene = chronicle.scene_for(person)
    return scene.turn if meant is None or scene.clock <= meant.start < scene.bound_of(scene.clock) else None


def split_name(typed: str, cast: list[Character]) -> tuple[str, str]:
    """Part `Guard 2 wounds` into the longest name that it begins with, `/2` and all, and the rest."""
    for gap in reversed(list(re.finditer(r" |$", re.split(r" [-+]", typed[: 2 * LONGEST_NAME])[0]))):
        name = typed[: gap.start()]
        if among(re.sub(r"(?:/\d+|'s)$", "", name), cast):
            return name.removesuffix("'s"), typed[gap.end() :].lstrip()
    name, _, rest = typed.partition(" ")
    return name, rest
