"""The rows that are about mail. Those of the game are `play`'s own. The fields are the table's columns, in order."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from mailbot.letters.slips import Context
from mailbot.letters.views import Kind
from mailbot.reading.dkim import Signatures


class MailState(StrEnum):
    NEW = "new"
    HANDLED = "handled"
    PARKED = "parked"
    # Its chronicle waits for a storyteller after a restore.
    HELD_UP = "held up"


class Arrival(Struct):
    """One mail in the inbox. Its bytes are in a table of their own, which is never rewritten."""

    id: int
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
    # None until they are checked.
    signatures: Signatures | None = None
    # If it was held for want of a signature: the list that it came through, or "" for none.
    route: str | None = None


class PostKind(StrEnum):
    ACTION = "action"
    # Talk on the list, which its author may make an action.
    REPLY = "reply"
    # A storyteller's resolution, written by hand.
    STORY = "story"
    # An action from an address that is not at the table.
    STRANGER = "stranger"
    # A reply with a member's key, from such an address.
    STRAY = "stray"
    # A mail for the other members, where the bot is the list.
    RELAY = "relay"
    # A wish to move to the address that is its text.
    MOVE = "move"


class HeldPost(Struct):
    """A post that counts for nothing until someone vouches for it."""

    id: int
    chronicle: str
    kind: str
    # A person's id as text, or a stranger's address.
    sender: str
    mail: int
    text: str
    # A character's id, or the name that a stranger typed. It may be unknown.
    character: str = ""
    stamp: datetime | None = None
    secret: bool = False
    # The turn that was open when it came.
    turn: int = 0
    open: bool = True
    # The id of the key that a stray reply held.
    key: int | None = None


class Query(StrEnum):
    """What was unclear about a line when its mail was read, or has been settled since."""

    NONE = ""
    END_OF_SENTENCE = "end of sentence"
    COMMAND_OR_TEXT = "command or text"
    FOR_SOMEONE_ELSE = "for someone else"
    BELOW_CLOSING = "below closing"
    BELOW_QUOTE = "below quote"
    IN_SHEET = "in sheet"
    # It is an attached picture, whose text is not known yet.
    PICTURE = "picture"
    # Its story is to be taken whole, though part of it looks like a command.
    ALL_STORY = "all story"
    # It is a whole mail, which was kept before mails were parted into commands.
    UNPARTED = "unparted"


class Line(Struct, frozen=True):
    """One command as it was typed, with the lines that continue it. An empty one only keeps the others' numbers."""

    text: str
    query: Query = Query.NONE
    # It stood below an earlier `approve`, and has waited for this one.
    waited: bool = False
    # Its mail app breaks long lines.
    wrapped: bool = False


class KeptFor(StrEnum):
    CONFIRMING = "confirming"
    MENDING = "mending"
    PREVIEW = "preview"


class KeptMail(Struct):
    """A mail of commands, none of which has been done."""

    id: int
    chronicle: str
    person: int
    mail: int
    reason: str
    lines: list[Line]
    # That of the letter that it answered.
    context: Context
    # The turn that it is for, and its sender's count of changes, when it was kept.
    turn: int
    changes: int
    written: float
    # The digest of the announcement that its sender has been shown.
    previewed: str = ""
    open: bool = True


class Key(Struct):
    id: int
    key: str
    chronicle: str
    person: int
    kind: Kind
    context: Context
    revoked: bool = False


class LetterState(StrEnum):
    UNSENT = "unsent"
    SENT = "sent"
    PARKED = "parked"
    BOUNCED = "bounced"
    CANCELLED = "cancelled"


class Outgoing(Struct):
    """A sealed letter. Its bytes are in a table of their own, and every try sends the same ones."""

    id: int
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
    # It answers mail that anyone could have sent, or tells of a stranger.
    unproven: bool = False
    # For a post: its list should send it back, or has been found not to have passed it on.
    awaits_echo: bool = False
    reported: bool = False
    # How many times it was handed over with no word of whether the server took it.
    unsure: int = 0
