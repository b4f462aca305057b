"""What has happened, and who should hear of it. Events become letters only once the whole mail has run."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from engine import Sheet, Timing, World
from engine.outcomes import Challenge
from mailbot.play.actions import Action, Request
from mailbot.play.cast import Character, CharacterId, Person
from mailbot.play.phrases import Phrase
from mailbot.play.proposal import Proposal


class Event:
    """Its audience is the list if it is an `Announcement`, and those named if it is `Private`."""


@dataclass(frozen=True)
class Dropped(Event):
    """Something that a command did away with in passing. Its answer says so."""

    what: Phrase


@dataclass(frozen=True)
class PersonLeft(Event):
    """Their letters that have not left yet are cancelled."""

    person: Person


@dataclass(frozen=True)
class OwnerNeeded(Event):
    """The game is stuck for want of a storyteller."""

    why: Phrase


@dataclass(frozen=True)
class TurnPublished(Event):
    """The list gets the story, each player their result, and the other storytellers a word."""

    proposal: Proposal
    approver: Person
    # Today's sheets just before and just after. For a retcon, those are not the proposal's.
    before: World
    after: World


# For the list. One mail's announcements make one post.


@dataclass(frozen=True)
class Announcement(Event):
    scene: int


@dataclass(frozen=True)
class Announced(Announcement):
    text: str


@dataclass(frozen=True)
class LoreWritten(Announcement):
    """Anyone may look it up, so it is vetted with the announcements. It is not posted."""

    topic: str
    text: str


@dataclass(frozen=True)
class SceneBegan(Announcement):
    title: str
    cast: tuple[CharacterId, ...]
    # The scene that it has left goes on.
    beside: bool = False


@dataclass(frozen=True)
class Arrived(Announcement):
    """From the scene called `origin`, which may have ended with that."""

    cast: tuple[CharacterId, ...]
    origin: str
    merged: bool


@dataclass(frozen=True)
class ClockMoved(Announcement):
    clock: datetime


@dataclass(frozen=True)
class PaceChanged(Announcement):
    length: timedelta | None


class Paused(Announcement):
    pass


class Resumed(Announcement):
    pass


# For some people alone.


@dataclass(frozen=True)
class Private(Event):
    to: tuple[Person, ...]


@dataclass(frozen=True)
class Notice(Private):
    """News that a sentence tells."""

    subject: Phrase
    text: Phrase


class Welcomed(Private):
    pass


@dataclass(frozen=True)
class Invited(Private):
    by: Person


@dataclass(frozen=True)
class CharacterGiven(Private):
    character: Character


@dataclass(frozen=True)
class SheetChanged(Private):
    """One mail's changes make one letter for each player."""

    character: Character
    before: Sheet
    after: Sheet


@dataclass(frozen=True)
class ActionEntered(Private):
    action: Action


@dataclass(frozen=True)
class ActionReferred(Private):
    """It could not be entered, and has gone to the storytellers as a request."""

    action: Action
    why: Phrase


@dataclass(frozen=True)
class ActedFor(Private):
    """A storyteller has entered an action for a player's character."""

    action: Action


@dataclass(frozen=True)
class Challenged(Private):
    challenge: Challenge
    defender: Character


@dataclass(frozen=True)
class AttackCalledOff(Private):
    attacker: Character
    defender: Character


@dataclass(frozen=True)
class TaskTimed(Private):
    action: Action
    timing: Timing
    # The score that a rush needs, and the AP that this takes.
    winning: int
    cost: int


@dataclass(frozen=True)
class Told(Private):
    character: Character
    text: str


@dataclass(frozen=True)
class Asked(Private):
    asker: Person
    text: str


@dataclass(frozen=True)
class RequestOpened(Private):
    request: Request


@dataclass(frozen=True)
class RequestAnswered(Private):
    request: Request
    allowed: bool


@dataclass(frozen=True)
class Drafted(Private):
    proposal: Proposal
    again: bool = False


@dataclass(frozen=True)
class PlayerReminded(Private):
    characters: list[Character]
    deadline: float


@dataclass(frozen=True)
class NobodyPosted(Private):
    scene: int
    clock: datetime


@dataclass(frozen=True)
class DraftWaiting(Private):
    scene: int
    start: datetime
    retcon: bool
