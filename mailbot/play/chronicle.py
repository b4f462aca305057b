"""One chronicle in play: its present state, its archive, and the events that have yet to become letters."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Self

from msgspec import Struct, field

from engine import RuleSet, Sheet
from engine.gametime import write_stamp
from engine.names import fold
from mailbot.play.actions import Action
from mailbot.play.archive import Archive
from mailbot.play.cast import Cast, Character, CharacterId, Person
from mailbot.play.events import Event
from mailbot.play.ledger import Ledger
from mailbot.play.phrases import Refusal
from mailbot.play.scene import Scene
from mailbot.play.story import Audience, PageKind, Record, StoryPage
from mailbot.play.turn import Turn


class Present(Struct):
    """The state of a chronicle today, saved as one document. Its size follows the cast, never the history."""

    rules: str
    # The live scenes, oldest first.
    scenes: dict[int, Scene]
    cast: Cast = field(default_factory=Cast)
    retcons: dict[int, Turn] = {}
    # The fold of the ledger. It keeps the sheets of those who have left, for retcons.
    sheets: dict[str, Sheet] = {}
    # The last numbers given out.
    last_scene: int = 1
    last_turn: int = 1
    last_request: int = 0
    # After a restore that could not be played through: the id of the first key sent since. Until then, 0.
    halted: int = 0

    @classmethod
    def at_start(cls, rules: str, clock: datetime, length: timedelta | None, deadline: timedelta) -> Self:
        return cls(rules, {1: Scene(1, Turn(1, 1, clock), length, deadline)})


class Chronicle:
    def __init__(
        self, id: str, present: Present, rules: RuleSet, archive: Archive, events: list[Event], now: float
    ) -> None:
        self.id, self.present, self.rules, self.archive, self.now = id, present, rules, archive, now
        self.cast, self.scenes, self.retcons = present.cast, present.scenes, present.retcons
        self.sheets = present.sheets
        self.ledger = Ledger(id, present.sheets, archive.entries, archive.rewinds, now)
        self._events = events

    def emit(self, *events: Event) -> None:
        self._events += events

    # Scenes and turns

    @property
    def first_scene(self) -> Scene:
        return next(iter(self.scenes.values()))

    def scene_of(self, character: Character) -> Scene:
        return self.scenes.get(character.scene) or self.first_scene

    def scene_for(self, person: Person) -> Scene:
        """The scene that someone means when they name none."""
        own = self.cast.main_characters(person)
        return self.scene_of(own[0]) if own else self.first_scene

    def scene_at(self, turn: Turn) -> Scene:
        """The live scene that a turn is part of, or that has followed its own."""
        return self.scene_after(turn.scene, turn.retcon.cast if turn.retcon else ())

    def scene_after(self, id: int, cast: Iterable[Character]) -> Scene:
        """That scene or, if it has ended, the one that its cast has gone on to."""
        if id in self.scenes or len(self.scenes) == 1:
            return self.scenes.get(id) or self.first_scene
        first = min(
            cast, key=lambda each: (each.id not in self.cast.characters, each.npc, not each.present), default=None
        )
        return self.scene_of(self.cast[first.id]) if first else self.first_scene

    def scene_called(self, typed: str) -> Scene:
        scenes = {fold(scene.name).removeprefix("the"): scene for scene in self.scenes.values()}
        wanted = fold(typed).removeprefix("the")
        found = [scenes[wanted]] if wanted in scenes else [each for name, each in scenes.items() if wanted in name]
        if len(found) != 1 or not wanted:
            raise Refusal("no_such_scene", typed=typed, scenes=[scene.name for scene in self.scenes.values()])
        return found[0]

    def turns(self) -> list[Turn]:
        """All that can still change. Retcons are last, as whoever asked for one expects it to be the newest letter."""
        return [*(scene.turn for scene in self.scenes.values()), *self.retcons.values()]

    def turn(self, id: int) -> Turn | None:
        return next((turn for turn in self.turns() if turn.id == id), None)

    def new_turn_id(self) -> int:
        self.present.last_turn += 1
        return self.present.last_turn

    def stamp_to_copy(self, moment: datetime) -> str:
        """One that means this moment in any scene, though their clocks be centuries from it."""
        return max((write_stamp(moment, near=scene.clock) for scene in self.scenes.values()), key=len)

    # The archive

    def actions_in(
        self, scene: Scene, start: datetime, end: datetime | None = None, by: CharacterId | None = None
    ) -> list[Action]:
        """Those that stand in the scene's turn at `start`, or from there up to `end`, in the order of arrival."""
        found = self.archive.actions.between(self.id, start, end or scene.bound_of(start), by)
        return [action for action in found if self.cast[action.character].scene == scene.id]

    def turns_at(self, moment: datetime) -> list[StoryPage]:
        """Those that hold a moment: one for each scene that was played then."""
        return self.archive.pages.turns_at(self.id, moment)

    def imported_at(self, moment: datetime) -> StoryPage | None:
        return self.archive.pages.imported_at(self.id, moment)

    def turn_at(self, moment: datetime, character: CharacterId) -> StoryPage | None:
        """The one that a character was in or, if it joined later, that its scene follows from."""
        pages, scene = self.turns_at(moment), self.scene_of(self.cast[character])
        before_its_time = (page for page in pages if page.setup.surroundings == scene.surroundings)
        return next((page for page in pages if page.has(character)), next(before_its_time, None))

    def add_page(self, kind: PageKind, scene: Scene, audience: Audience, text: str = "", topic: str = "") -> None:
        """A page that is no turn, at the scene's clock."""
        pages, record = self.archive.pages, Record(scene.id, scene.title, audience, text, topic=topic)
        pages.add(StoryPage(0, self.id, kind, scene.clock, scene.clock, pages.last_id() + 1, record, scene=scene.id))
