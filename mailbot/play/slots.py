"""Putting a turn to the engine. The engine knows characters by name, and everything else knows them by id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Self

from engine import Declaration, Effect, Figure, Slot, World
from engine.hands import Hand
from engine.sheets import SCENE
from engine.targets import Roster
from mailbot.play import visibility
from mailbot.play.actions import Action, ActionState
from mailbot.play.cast import Character, CharacterId, Person, Troupe
from mailbot.play.chronicle import Chronicle
from mailbot.play.scene import Scene, end_of_free_turn
from mailbot.play.story import Rulings, Setup

_NO_RULINGS = Rulings()


@dataclass(frozen=True)
class Lineup:
    """The characters of one turn, and the key of their scene's sheet."""

    cast: Sequence[Character]
    surroundings: str
    awaited: frozenset[CharacterId] = frozenset()
    free: bool = False
    # Those whose player is here, NPCs too.
    played: frozenset[CharacterId] = frozenset()

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(setup.cast, setup.surroundings, free=setup.free)

    @cached_property
    def by_id(self) -> dict[CharacterId, Character]:
        return {character.id: character for character in self.cast}

    @cached_property
    def by_name(self) -> dict[str, Character]:
        return {character.name: character for character in self.cast}

    @cached_property
    def figures(self) -> dict[CharacterId, Figure]:
        return {
            each.id: Figure(
                each.name, each.aliases, each.npc, each.hidden, each.id in self.awaited, each.id in self.played
            )
            for each in self.cast
        }

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.figures.values())

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {SCENE: self.surroundings} | {character.name: character.id for character in self.cast}

    def world(self, sheets: World) -> World:
        return {name: sheets[key] for name, key in self._keys.items() if key in sheets}

    def for_ledger(self, effects: Iterable[Effect]) -> list[Effect]:
        return [replace(effect, character=self._keys[effect.character]) for effect in effects]

    def declaration(self, action: Action, rulings: Rulings = _NO_RULINGS) -> Declaration:
        standing = action.state == ActionState.STANDING_ORDER
        return Declaration(
            id=action.id,
            character=self.by_id[action.character].name,
            text=action.text,
            stamp=None if standing else (self.free and action.moved_from) or action.stamp,
            secret=action.secret,
            revealed=action.id in rulings.revealed,
            standing=standing,
            unseen=visibility.unseen_by_author(action, self.cast),
            rulings=rulings.orders.get(action.id, {}),
            free=self.free,
        )

    def slot(self, start: datetime, end: datetime, actions: Iterable[Action], rulings: Rulings) -> Slot:
        timings = {self.by_id[id].name: timing for id, timing in rulings.timings.items() if id in self.by_id}
        declarations = [self.declaration(action, rulings) for action in actions]
        stances = {self.by_id[id].name: stance for id, stance in rulings.stances.items() if id in self.by_id}
        return Slot(start, end, self.roster, declarations, timings, stances)


def lineup_of(chronicle: Chronicle, scene: Scene) -> Lineup:
    here = frozenset(person.id for person in chronicle.cast.people.values() if person.away_until <= chronicle.now)
    return _lineup(chronicle.cast.in_scene(scene.id), scene.surroundings, here, not scene.length)


@lru_cache(maxsize=8)
def _lineup(cast: Troupe, surroundings: str, here: frozenset[int], free: bool) -> Lineup:
    awaited = frozenset(each.id for each in cast if each.present and not each.npc and each.player in here)
    return Lineup(cast, surroundings, awaited, free, frozenset(each.id for each in cast if each.player in here))


def open_actions(chronicle: Chronicle, scene: Scene) -> list[Action]:
    """A fixed turn has one public action for each character, and one secret one: of any more, the last counts."""
    actions = chronicle.actions_in(scene, scene.clock)
    if scene.length:
        return list({(each.character, each.secret): each for each in actions}.values())
    return [each for each in actions if each.id not in scene.turn.deferred]


def latest_stamp(chronicle: Chronicle, scene: Scene) -> datetime | None:
    """How far the talk in a free turn has got, as anyone may know."""
    known = (
        each
        for each in open_actions(chronicle, scene)
        if visibility.knows_of(None, each, chronicle.cast[each.character])
    )
    return None if scene.length else max((each.stamp for each in known), default=None)


def fresh_stamp(chronicle: Chronicle, scene: Scene) -> datetime:
    """One under which a post is told after all that has been said, and replaces nothing."""
    latest = latest_stamp(chronicle, scene)
    return end_of_free_turn(latest, ()) if latest else scene.clock


def overt_actions(chronicle: Chronicle, scene: Scene) -> list[Action]:
    return [
        each for each in open_actions(chronicle, scene) if visibility.is_overt(each, chronicle.cast[each.character])
    ]


def declared(chronicle: Chronicle, scene: Scene) -> list[Action]:
    """All that the rules may play in the open turn."""
    standing = (each.standing for each in chronicle.cast.in_scene(scene.id) if each.standing and each.present)
    return open_actions(chronicle, scene) + chronicle.archive.actions.each(standing)


@dataclass(frozen=True)
class OpenTurn:
    """Some of the open turn's actions, ready for the engine's questions that do not resolve it."""

    lineup: Lineup
    world: World
    slot: Slot


def open_turn(chronicle: Chronicle, scene: Scene, actions: Iterable[Action]) -> OpenTurn:
    lineup = lineup_of(chronicle, scene)
    slot = lineup.slot(scene.clock, scene.clock, actions, scene.turn.rulings)
    return OpenTurn(lineup, lineup.world(chronicle.sheets), slot)


def as_known_to(chronicle: Chronicle, scene: Scene, reader: Person | None) -> OpenTurn:
    actions = declared(chronicle, scene)
    known = (each for each in actions if visibility.knows_of(reader, each, chronicle.cast[each.character]))
    return open_turn(chronicle, scene, known)


def awaited(chronicle: Chronicle, turn: OpenTurn) -> list[Character]:
    return [turn.lineup.by_name[name] for name in chronicle.rules.awaited(turn.world, turn.slot)]


def missing(chronicle: Chronicle, scene: Scene) -> set[CharacterId]:
    """Whom the open turn really waits for, secrets and all."""
    return {each.id for each in awaited(chronicle, open_turn(chronicle, scene, declared(chronicle, scene)))}


def hand_of(chronicle: Chronicle, actions: Sequence[Action], lineup: Lineup | None = None) -> Hand:
    """One character's actions, read against its sheet."""
    character = actions[0].character
    lineup = lineup or lineup_of(chronicle, chronicle.scene_of(chronicle.cast[character]))
    figures, declarations = lineup.figures, [lineup.declaration(action) for action in actions]
    return chronicle.rules.hand(chronicle.sheets[character], figures[character], declarations, lineup.roster)
