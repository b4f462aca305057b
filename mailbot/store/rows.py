"""What a row of each table holds. The fields are the table's columns, in order."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from engine import Effect, Figure, Outcome
from mailbot.letters.views import Kind, Letter
from mailbot.store.game import Bench


class Row(Struct):
    # 0 until the row is added.
    id: int


class MailState(StrEnum):
    NEW = "new"
    HANDLED = "handled"
    PARKED = "parked"


class Arrival(Row):
    """One mail in the inbox. Its bytes are in a table of their own, which is never rewritten."""

    digest: bytes
    size: int
    arrived: float
    junk: bool
    oversize: bool
    state: str = MailState.NEW
    # 1 once it was in a batch that was begun, and one more for each time that it was begun alone.
    tries: int = 0
    # What a second copy would have in common with it, and whether this one came as a list post.
    fingerprint: bytes | None = None
    listed: bool = False
    author: str | None = None
    # For the owner, who may be a player: no word of what the mail said.
    fate: str = ""


class ActionState(StrEnum):
    STANDS = "stands"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"
    VOID = "void"
    # For a past slot: it waits to be admitted, or is part of a retcon.
    LATE = "late"
    RESOLVED = "resolved"
    STANDING_ORDER = "standing order"


class Action(Row):
    """One version of what a character does. Every version is kept."""

    chronicle: str
    character: str
    stamp: datetime
    secret: bool
    text: str
    # The person who wrote it, and whether they were a storyteller then.
    author: int
    by_storyteller: bool
    proven: bool
    # The mail that it came in, which gives the order of arrival.
    mail: int
    state: str = ActionState.STANDS
    replaces: int | None = None


class Entry(Row):
    """One line of the ledger, which is only ever added to."""

    chronicle: str
    # Its place in the story: its own id, that of the entry that a retcon replaces, or 0 for a new sheet.
    place: int
    supersedes: int | None
    cause: str
    effects: list[Effect]
    at: float


class Rewind(Row):
    """A cache: the effects that take the sheets back over one place in the ledger. The id is that place."""

    chronicle: str
    entry: int
    effects: list[Effect]


class Part(Struct, omit_defaults=True):
    """One action as it was resolved."""

    action: int
    character: str
    words: str
    public: bool
    # The one player who may see its numbers and, if it is secret, the rest.
    witness: int | None
    outcomes: list[Outcome] = []
    notes: list[str] = []


class Record(Struct, omit_defaults=True):
    """All that a page of the story holds."""

    scene: str = ""
    narration: str = ""
    parts: list[Part] = []
    # An allowed request is known only to whoever made it, and the storytellers.
    witness: int | None = None
    retconned: bool = False
    # What a retcon starts from.
    cast: list[Figure] = []
    bench: Bench | None = None
    bystanders: list[str] = []


class PageKind(StrEnum):
    TURN = "turn"
    ANNOUNCEMENT = "announcement"
    SCENE = "scene"
    FACT = "fact"


class StoryPage(Row):
    chronicle: str
    kind: str
    start: datetime
    end: datetime
    # The id of its first version, which orders pages that start together.
    sequence: int
    record: Record
    # A turn's place in the ledger.
    place: int | None = None
    current: bool = True


class About(Struct, omit_defaults=True):
    """What a letter described, and so what a reply to it means."""

    # The slot that rulings would be about, and whether it was being retconned.
    slot: datetime | None = None
    retcon: bool = False
    revision: int | None = None
    # The action and place of each numbered order that the reader saw, by labels such as Jimmy/2.
    orders: dict[str, tuple[int, int]] | None = None
    played: tuple[int, ...] = ()
    narration: str = ""
    # What `confirm` and `not me` would act on.
    actions: tuple[int, ...] = ()
    held: tuple[int, ...] = ()
    # An answer that shows sheets or history, and not only its reader's own commands.
    revealing: bool = False
    # How many mails in a row, each a reply to the last one's answer, have held no command.
    misses: int = 0


class HeldKind(StrEnum):
    ACTION = "action"
    REPLY = "reply"
    NARRATION = "narration"
    # The narration that a list post took the place of, for `not me` to restore.
    OLD_NARRATION = "old narration"
    COMMANDS = "commands"
    STRANGER = "stranger"
    # These three are requests, which the storytellers answer by number.
    LATE = "late"
    FACT = "fact"
    NPC = "npc"


class Matter(Struct, omit_defaults=True):
    """The substance of something held."""

    text: str = ""
    character: str = ""
    stamp: datetime | None = None
    secret: bool = False
    action: int | None = None
    by_hand: datetime | None = None
    about: About | None = None


class Held(Row):
    """Something that waits for a person's word."""

    chronicle: str
    kind: str
    # A person's id as text, or a stranger's address.
    sender: str
    mail: int
    matter: Matter
    number: int | None = None
    open: bool = True


class Slip(Row):
    """A letter that is written but not yet sealed, so that it can still be merged with others."""

    # Empty for a letter that belongs to no chronicle.
    chronicle: str
    # Nobody for a letter to the list or the owner.
    person: int | None
    recipient: str
    kind: Kind
    letter: Letter
    about: About
    # A later slip on the same topic stands in for an earlier one.
    topic: str = ""
    # It has waited for the limit on answers.
    delayed: bool = False


class Key(Row):
    key: str
    chronicle: str
    person: int
    kind: Kind
    about: About
    revoked: bool = False
    # Its owner has been told that it came from another address.
    strayed: bool = False


class LetterState(StrEnum):
    UNSENT = "unsent"
    SENT = "sent"
    PARKED = "parked"
    BOUNCED = "bounced"
    CANCELLED = "cancelled"


class Outgoing(Row):
    """A sealed letter. Its bytes are in a table of their own, and every try sends the same ones."""

    chronicle: str
    recipient: str
    kind: Kind
    # The key or id in its Message-ID.
    token: str
    written: float
    state: str = LetterState.UNSENT
    tries: int = 0
    not_before: float = 0
    sent: float | None = None
    fate: str = ""
