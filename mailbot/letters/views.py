"""The plain data that templates are given. Each view is built from what its reader may see."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    """What `X-Mailbot-Letter` says, and the name of the letter's templates."""

    WELCOME = "welcome"
    RECEIPT = "receipt"
    CONFIRM = "confirm"
    HINT = "hint"
    REMINDER = "reminder"
    DRAFT = "draft"
    RESULT = "result"
    ANSWER = "answer"
    NOTICE = "notice"
    RESOLUTION = "resolution"
    INVITATION = "invitation"
    ANNOUNCEMENT = "announcement"
    RELAY = "relay"


POSTS = (Kind.RESOLUTION, Kind.ANNOUNCEMENT)
PUBLIC = (*POSTS, Kind.RELAY)
# The letters that somebody's mail asked for.
PROMPTED = (Kind.RECEIPT, Kind.CONFIRM, Kind.HINT, Kind.ANSWER)


class Copy(Struct, frozen=True, omit_defaults=True):
    """A line to copy, under the words that say what it is for."""

    label: str
    line: str = ""


class Report(Struct, frozen=True, omit_defaults=True):
    """What came of one command."""

    line: str
    result: str
    # It was not done. If it `waits`, that is no fault of its own.
    wrong: bool = False
    waits: bool = False


class Deed(Struct, frozen=True, omit_defaults=True):
    """One order's outcome, with as much of its arithmetic as the reader may see."""

    text: str
    verdict: str = ""
    working: str = ""
    remarks: tuple[str, ...] = ()


class Picture(Struct, frozen=True):
    """One that has been scaled for mail. Its bytes are stored apart, under its id."""

    id: int
    name: str
    width: int


class Passage(Struct, frozen=True, omit_defaults=True):
    """One character's part in a turn."""

    character: str
    words: str = ""
    deeds: tuple[Deed, ...] = ()
    secret: bool = False
    pictures: tuple[Picture, ...] = ()


class Card(Struct, frozen=True, omit_defaults=True):
    """One matter in a private letter. Its parts are shown in this order."""

    title: str = ""
    text: tuple[str, ...] = ()
    reports: tuple[Report, ...] = ()
    story: str = ""
    passages: tuple[Passage, ...] = ()
    lines: tuple[str, ...] = ()
    facts: dict[str, str] = {}
    warnings: tuple[str, ...] = ()
    copies: tuple[Copy, ...] = ()
    # They are shown below the story.
    pictures: tuple[Picture, ...] = ()


class Button(Struct, frozen=True, omit_defaults=True):
    """A mail that is ready to send: to the list if `to` is set, else to the bot, with the letter's key."""

    label: str
    body: str = ""
    # A button with no subject of its own is a reply to its letter.
    subject: str = ""
    to: str = ""


class Page(Struct, frozen=True, omit_defaults=True):
    """One entry of the story: a resolved turn, an announcement, a new scene, an allowed fact or a private word."""

    kind: str
    stamp: str
    date: str
    scene: str = ""
    narration: str = ""
    passages: tuple[Passage, ...] = ()
    retconned: bool = False
    # The narration's.
    pictures: tuple[Picture, ...] = ()
    # For a private word or a question: whose it is.
    topic: str = ""


class Invitation(Struct, frozen=True, omit_defaults=True):
    """The call for the next actions."""

    date: str
    subjects: tuple[str, ...]
    deadline: str
    surroundings: str = ""


class Draft(Struct, frozen=True, omit_defaults=True):
    """For storytellers only."""

    date: str
    retcon: bool
    questions: tuple[Copy, ...]
    warnings: tuple[str, ...]
    public: tuple[Passage, ...]
    secret: tuple[Passage, ...]
    sheets: tuple[str, ...]
    # For a retcon: what differs from the published turn, and the later turns that it unsettles.
    differences: tuple[str, ...]
    later: tuple[str, ...]
    post: "Letter"


class Letter(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    # What follows the chronicle's tag.
    subject: str
    cards: tuple[Card, ...] = ()
    buttons: tuple[Button, ...] = ()
    draft: Draft | None = None
    page: Page | None = None
    invitation: Invitation | None = None
    # Its reader's book is attached.
    book: bool = False
    # The answer to its reader's mail, and whatever else that mail has brought them. They are shown on top.
    answer: tuple[Card, ...] = ()
    # It says only that all is well, and its reader has asked for no such letters.
    routine: bool = False
    # Who wrote the mail that a relay passes on, unless it holds several. It then has that mail's whole subject.
    speaker: str = ""


class Chapter(Struct, frozen=True):
    title: str
    date: str


class Portrait(Struct, frozen=True, omit_defaults=True):
    """A character in the book's cast."""

    name: str
    role: str
    sheet: dict[str, str]
