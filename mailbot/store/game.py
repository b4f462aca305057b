"""The present state of one chronicle, saved as one document. Its size follows the cast, never the history."""

from datetime import datetime, timedelta

from msgspec import Struct, field

from engine import Ruling, Sheet, Timing


class Person(Struct, omit_defaults=True):
    id: int
    # The first receives the letters.
    addresses: list[str]
    storyteller: bool = False
    away_until: float = 0
    welcomed: bool = False

    @property
    def address(self) -> str:
        return self.addresses[0]


class Character(Struct, omit_defaults=True):
    name: str
    aliases: tuple[str, ...] = ()
    # Who may post for it besides the storytellers. An NPC has a player only if that player brought it in.
    player: int | None = None
    npc: bool = False
    hidden: bool = False
    in_scene: bool = True
    # The id of its standing order.
    standing: int | None = None


class Verdict(Struct, array_like=True):
    """One outcome of a draft, as `mailbot status` shows it."""

    character: str
    order: int
    score: int | None
    against: int | None
    verdict: str | None


class Drafted(Struct):
    """The newest draft of a slot."""

    revision: int
    # A digest of its verdicts and sheets.
    gist: str
    verdicts: list[Verdict]
    # When it was sent, or the storytellers were last reminded of it.
    sent: float
    stale: bool = False
    # Those whom it went ahead without. The next draft does not wait for them either.
    excused: set[str] = set()


class Bench(Struct, omit_defaults=True):
    """The storytellers' work on one slot: the open one, or a past one that is being retconned."""

    # By action, then by the order's place in it. Those on a replaced action lapse, and return with it.
    rulings: dict[int, dict[int, Ruling]] = {}
    timings: dict[str, Timing] = {}
    revealed: set[int] = set()
    narration: str = ""
    # The narration is on the list already, and the stamp that it came under.
    by_hand: datetime | None = None
    narration_proven: bool = False
    draft: Drafted | None = None
    # The wait for players is over.
    called: bool = False
    # A storyteller is waiting for the next draft, so it does not wait to settle.
    wanted: bool = False
    nudges: int = 0
    # A retcon names the page that it would supersede, and has its own list of actions.
    page: int | None = None
    actions: list[int] = []


class Wait(Struct, omit_defaults=True):
    """What has happened while waiting for the open slot."""

    # The deadline runs from here.
    since: float | None = None
    changed: float = 0
    reminded: bool = False
    overdue: bool = False
    hinted: set[int] = set()
    # The attacks whose targets have been told: the action, the attacker and the defender.
    challenged: set[tuple[int, str, str]] = set()


class Game(Struct, omit_defaults=True):
    rules: str
    clock: datetime
    turn: timedelta | None
    deadline: timedelta
    scene: str = ""
    paused: float | None = None
    people: dict[int, Person] = {}
    cast: dict[str, Character] = {}
    # NPCs who were removed while still hidden. Their names stay secret.
    unmet: list[Character] = []
    # The fold of the ledger. It keeps the sheets of those who have left, for retcons.
    sheets: dict[str, Sheet] = {}
    wait: Wait = field(default_factory=Wait)
    bench: Bench = field(default_factory=Bench)
    retcons: dict[datetime, Bench] = {}
    # The last numbers given out.
    persons: int = 0
    revisions: int = 0
    requests: int = 0
