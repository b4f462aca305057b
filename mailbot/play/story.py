"""The story as it was published, a page at a time. Each record carries its audience."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from engine import Outcome, Ruling, Stance, Timing
from mailbot.play.actions import Proof
from mailbot.play.cast import Character, CharacterId


class Audience(Struct, frozen=True):
    """Who may see a record besides the storytellers. Only `visibility` makes and reads these."""

    public: bool = False
    # They see it even if it is not public, and see its numbers.
    people: frozenset[int] = frozenset()
    # Not even the storytellers do.
    alone: bool = False


class Part(Struct):
    """One action as it was resolved."""

    action: int
    character: CharacterId
    name: str
    words: str
    audience: Audience
    outcomes: list[Outcome] = []
    notes: list[str] = []


class Rulings(Struct):
    """The storytellers' word on one turn."""

    # By action, then by the order's place in it. Those on a replaced action lapse, and return with it.
    orders: dict[int, dict[int, Ruling]] = {}
    timings: dict[CharacterId, Timing] = {}
    revealed: set[int] = set()
    stances: dict[CharacterId, Stance] = {}


class Setup(Struct):
    """All that was put to the rules for one turn, and so what a retcon of it starts from."""

    # The characters as they were then.
    cast: list[Character]
    # The key of the scene's own sheet.
    surroundings: str
    actions: list[int]
    rulings: Rulings
    free: bool


# Of two versions of an imported post, the greater stands: whether its author may act for the character, then its Date.
Version = tuple[bool, int]


class Record(Struct):
    """What a page holds."""

    scene: int
    title: str
    audience: Audience
    narration: str = ""
    parts: list[Part] = []
    retconned: bool = False
    setup: Setup | None = None
    # Those whom the turn did not wait for, and whose actions may follow in the next.
    bystanders: list[CharacterId] = []
    # What a note or some lore is about, or whose a private word is.
    topic: str = ""
    # On an imported page: that of each part by its name, and of the narration by none.
    versions: dict[str, Version] = {}


class PageKind(StrEnum):
    TURN = "turn"
    ANNOUNCEMENT = "announcement"
    SCENE = "scene"
    FACT = "fact"
    # A storyteller's private word, and a question to the storytellers.
    TOLD = "told"
    ASKED = "asked"
    NOTE = "note"
    LORE = "lore"
    # The posts of one stamp in an old archive. Its scene and sequence are 0, which puts it before all that was played.
    IMPORTED = "imported"


# What has happened in the game; and that with the private words that were said along the way.
STORY = (PageKind.TURN, PageKind.ANNOUNCEMENT, PageKind.SCENE, PageKind.FACT, PageKind.IMPORTED)
RECORD = (*STORY, PageKind.TOLD, PageKind.ASKED)


class StoryPage(Struct):
    id: int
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
    # That of its record, by which the book is ordered.
    scene: int = 0

    @property
    def setup(self) -> Setup:
        if self.record.setup is None:
            raise TypeError(f"A page of the kind {self.kind} is no turn.")
        return self.record.setup

    def has(self, character: CharacterId) -> bool:
        return any(each.id == character for each in self.setup.cast)


class Narration(Struct, frozen=True):
    """The storyteller's own story of a turn, before it is published."""

    text: str = ""
    # What looked like a private command, with all below it. It is not part of the text unless it is put back.
    left_out: str = ""
    proof: str = Proof.NONE
    # If it is on the list already: the stamp that it came under, and the mail.
    by_hand: datetime | None = None
    mail: int = 0
