"""The JSON in the database, field for field. The live classes and the views are converted to and from these.

They change only with a migration: a test holds their schemas to those saved for `schema.REVISION`. A field that is not
named here is refused when it is read, so a damaged document is never taken for one with defaults.
"""

from __future__ import annotations

from datetime import datetime, timedelta

from msgspec import Struct, field


class Shape(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


# The engine's values


class Sheet(Shape):
    sections: dict[str, dict[str, int]]


class Effect(Shape):
    change: str
    character: str
    section: str
    name: str = ""
    amount: int = 0
    most: int | None = None


class Ruling(Shape):
    dc: int | None = None
    bonus: int = 0
    reason: str = ""
    verdict: str | None = None
    damage: int | None = None
    carry: bool = False


class Timing(Shape):
    task: str
    usual: timedelta
    rushed: timedelta | None = None
    dc: int = 0


class Stance(Shape):
    resist: str = ""
    undivided: bool = False


class Outcome(Shape):
    character: str
    number: int
    declaration: int
    place: int
    secret: bool
    target: str | None
    takes: tuple[str, ...]
    deed: str
    verdict: str | None = None
    story: tuple[str, ...] = ()
    score: int | None = None
    working: str = ""
    cost: int = 0
    against: int | None = None
    opposition: str = ""
    details: tuple[str, ...] = ()


# A chronicle's present


class Person(Shape):
    id: int
    addresses: list[str]
    storyteller: bool = False
    away_until: float = 0
    welcomed: bool = False
    changes: int = 0
    generation: int = 0
    signature: tuple[str, ...] = ()
    posted_after: int = 0
    quiet: bool = False
    role: str = ""
    missed: tuple[float, ...] = ()
    bounced: tuple[float, ...] = ()
    suspended: bool = False


class Character(Shape):
    id: str
    name: str
    scene: int
    present: bool = True
    aliases: tuple[str, ...] = ()
    player: int | None = None
    npc: bool = False
    hidden: bool = False
    hidden_after: int = 0
    standing: int | None = None


class Cast(Shape):
    people: dict[int, Person]
    characters: dict[str, Character]
    departed: dict[str, Character]
    last_person: int
    invitations: tuple[float, ...] = ()


class Rulings(Shape):
    orders: dict[int, dict[int, Ruling]] = {}
    timings: dict[str, Timing] = {}
    revealed: set[int] = set()
    stances: dict[str, Stance] = {}


class Narration(Shape):
    text: str = ""
    left_out: str = ""
    proof: str = "none"
    by_hand: datetime | None = None
    mail: int = 0


class Draft(Shape):
    digest: str
    sent: float
    excused: set[str] = set()
    actions: list[int] = []
    repeats: int = 0


class Retcon(Shape):
    page: int
    cast: list[Character]
    actions: list[int]


class Turn(Shape):
    id: int
    scene: int
    start: datetime
    state: str
    rulings: Rulings
    narration: Narration
    retcon: Retcon | None = None
    draft: Draft | None = None
    replaced: list[Narration] = []
    quoted: list[str] = []
    waiting: tuple[str, ...] = ()
    called: bool = False
    changed: float = 0
    reminded: bool = False
    nudges: int = 0
    hinted: set[int] = set()
    challenged: set[tuple[int, str, str]] = set()
    locked: set[int] = set()
    deferred: frozenset[int] = frozenset()


class Scene(Shape):
    id: int
    turn: Turn
    length: timedelta | None
    deadline: timedelta
    title: str
    surroundings: str
    since: float | None = None
    overdue: bool = False
    paused: float | None = None
    earliest: datetime | None = None
    last_turn: int = 0


class Present(Shape):
    rules: str
    scenes: dict[int, Scene]
    cast: Cast
    retcons: dict[int, Turn]
    sheets: dict[str, Sheet]
    last_scene: int
    last_turn: int
    last_request: int
    halted: int = 0


# Its part of the config file, as that was last applied. Nothing else has this shape, so it has no live class.


class ConfiguredCharacter(Shape):
    name: str
    aliases: tuple[str, ...] = ()
    players: tuple[str, ...] = field(default=(), name="player")
    traits: dict[str, int] = {}
    aspects: dict[str, int] = {}
    hidden: bool = False


class Configured(Shape):
    rules: str
    start: datetime
    turn: timedelta | None
    deadline: timedelta
    storytellers: tuple[str, ...] = ()
    characters: tuple[ConfiguredCharacter, ...] = ()
    # What is read from the file as it is needed, and so is only reported.
    others: dict[str, str] = {}
    # As it was spelt, and whether the file has since been applied without it.
    title: str = ""
    shelved: bool = False


# Its story


class Audience(Shape):
    public: bool = False
    people: set[int] = set()
    alone: bool = False


class Part(Shape):
    action: int
    character: str
    name: str
    words: str
    audience: Audience
    outcomes: list[Outcome] = []
    notes: list[str] = []


class Setup(Shape):
    cast: list[Character]
    surroundings: str
    actions: list[int]
    rulings: Rulings
    free: bool


class Record(Shape):
    scene: int
    title: str
    audience: Audience
    narration: str = ""
    parts: list[Part] = []
    retconned: bool = False
    setup: Setup | None = None
    bystanders: list[str] = []
    topic: str = ""
    versions: dict[str, tuple[bool, int]] = {}


# What a reply means


class TurnRef(Shape):
    start: datetime
    id: int | None = None
    retcon: bool = False


class Item(Shape):
    kind: str
    id: int


class Context(Shape):
    turn: TurnRef | None = None
    digest: str = ""
    orders: dict[str, tuple[int, int]] | None = None
    played: tuple[int, ...] = ()
    items: tuple[Item, ...] = ()
    own_words: str = ""
    left_out: str = ""
    revealing: bool = False
    misses: int = 0
    cause: str = ""
    scene: int = 0


class Line(Shape):
    text: str
    query: str = ""
    waited: bool = False
    wrapped: bool = False


# Who signed a mail


class Signature(Shape):
    domain: str
    recipients: tuple[str, ...] = ()
    list_id: str = ""
    mark: str = ""


class Signatures(Shape):
    valid: tuple[Signature, ...] = ()
    unsure: tuple[str, ...] = ()
    keyless: tuple[str, ...] = ()


# Letters that are not sealed yet


class Copy(Shape):
    label: str
    line: str = ""


class Report(Shape):
    line: str
    result: str
    wrong: bool = False
    waits: bool = False


class Deed(Shape):
    text: str
    verdict: str = ""
    working: str = ""
    remarks: tuple[str, ...] = ()


class Picture(Shape):
    id: int
    name: str
    width: int


class Passage(Shape):
    character: str
    words: str = ""
    deeds: tuple[Deed, ...] = ()
    secret: bool = False
    pictures: tuple[Picture, ...] = ()


class Card(Shape):
    title: str = ""
    text: tuple[str, ...] = ()
    reports: tuple[Report, ...] = ()
    story: str = ""
    passages: tuple[Passage, ...] = ()
    lines: tuple[str, ...] = ()
    facts: dict[str, str] = {}
    warnings: tuple[str, ...] = ()
    copies: tuple[Copy, ...] = ()
    pictures: tuple[Picture, ...] = ()


class Button(Shape):
    label: str
    body: str = ""
    subject: str = ""
    to: str = ""


class Page(Shape):
    kind: str
    stamp: str
    date: str
    scene: str = ""
    narration: str = ""
    passages: tuple[Passage, ...] = ()
    retconned: bool = False
    pictures: tuple[Picture, ...] = ()
    topic: str = ""


class Invitation(Shape):
    date: str
    subjects: tuple[str, ...]
    deadline: str
    surroundings: str = ""


class DraftView(Shape):
    date: str
    retcon: bool
    questions: tuple[Copy, ...]
    warnings: tuple[str, ...]
    public: tuple[Passage, ...]
    secret: tuple[Passage, ...]
    sheets: tuple[str, ...]
    differences: tuple[str, ...]
    later: tuple[str, ...]
    post: Letter


class Letter(Shape):
    kind: str
    subject: str
    cards: tuple[Card, ...] = ()
    buttons: tuple[Button, ...] = ()
    draft: DraftView | None = None
    page: Page | None = None
    invitation: Invitation | None = None
    book: bool = False
    answer: tuple[Card, ...] = ()
    routine: bool = False
    speaker: str = ""
