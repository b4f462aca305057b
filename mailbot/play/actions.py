"""What characters do, and what players ask for. Every version of each is kept."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from mailbot.play.cast import CharacterId


class Proof(StrEnum):
    """What shows that some words are their claimed author's."""

    NONE = "none"
    LIST = "list"
    SIGNATURE = "signature"
    KEY = "key"


class ActionState(StrEnum):
    STANDS = "stands"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"
    VOID = "void"
    # For a past turn: it waits to be admitted, or is part of a retcon.
    LATE = "late"
    RESOLVED = "resolved"
    STANDING_ORDER = "standing order"


class Action(Struct):
    # 0 until it is kept.
    id: int
    chronicle: str
    character: CharacterId
    stamp: datetime
    secret: bool
    text: str
    # The person who wrote it, and whether they were a storyteller then.
    author: int
    by_storyteller: bool
    proof: str
    # The mail that it came in, which gives the order of arrival.
    mail: int
    state: str = ActionState.STANDS
    replaces: int | None = None
    # The stamp that it came under, if it has been moved on to the clock.
    moved_from: datetime | None = None

    @property
    def minute(self) -> datetime:
        """Its slot in free time. A post that was moved keeps the one that its writer chose."""
        return (self.moved_from or self.stamp).replace(second=0)


class RequestKind(StrEnum):
    LATE = "late"
    FACT = "fact"
    NPC = "npc"
    # A pasted one, for a character of theirs or for a new NPC.
    SHEET = "sheet"
    # A sheet too, for a character that they would play.
    JOIN = "join"


class Request(Struct):
    """Something that a player asks of the storytellers, who answer it by its number."""

    id: int
    chronicle: str
    number: int
    kind: str
    asker: int
    text: str
    # The late action to let in, or the name of the NPC to bring in.
    action: int | None = None
    npc: str = ""
    open: bool = True
