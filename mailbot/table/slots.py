"""Putting a slot to the engine: the cast, the actions that stand, and the rulings on them."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from engine import Declaration, Figure, Slot
from engine.hands import Hand
from mailbot.store.game import Bench, Character, Person
from mailbot.store.rows import Action, ActionState
from mailbot.table import calendar
from mailbot.table.names import SOMEONE, mentions
from mailbot.table.table import Table

_AIM = re.compile(r"(?i)(?:(?! - ).)*? (?:with|using) ")
_NO_RULINGS = Bench()
# Someone who knows only what the list does.
ONLOOKER = Person(0, [])


def versions_in(table: Table, start: datetime) -> list[Action]:
    """There is one for each character and visibility, unless a change of pace has merged their slots."""
    return table.records.actions.between(table.name, start, calendar.bound_of(table.game, start))


def versions_for(table: Table, character: str, start: datetime) -> list[Action]:
    return [action for action in versions_in(table, start) if action.character == character]


def open_actions(table: Table) -> list[Action]:
    latest = {(action.character, action.secret): action for action in versions_in(table, table.game.clock)}
    return list(latest.values())


def posted(table: Table) -> set[str]:
    return {action.character for action in open_actions(table)}


def figures(table: Table) -> list[Figure]:
    return [figure_of(table, character) for character in table.game.cast.values()]


def figure_of(table: Table, character: Character) -> Figure:
    player = table.player_of(character)
    awaited = character.in_scene and not character.npc and player is not None and player.away_until <= table.now
    return Figure(character.name, character.aliases, character.npc, character.hidden, awaited)


def declaration(table: Table, action: Action, cast: Sequence[Figure], bench: Bench = _NO_RULINGS) -> Declaration:
    unseen = [] if action.by_storyteller else [figure.name for figure in cast if figure.hidden]
    if unseen:
        unseen = [name for name in unseen if name not in _played_by(table, action.author)]
    standing = action.state == ActionState.STANDING_ORDER
    return Declaration(
        id=action.id,
        character=action.character,
        text=_without_hidden_names(table, action.text, cast) if action.by_storyteller else action.text,
        stamp=None if standing else action.stamp,
        secret=action.secret,
        revealed=action.id in bench.revealed,
        standing=standing,
        unseen=frozenset(unseen),
        rulings=bench.rulings.get(action.id, {}),
    )


def _without_hidden_names(table: Table, text: str, cast: Sequence[Figure]) -> str:
    """An order's free text can end up on a player's sheet, as a task or a consequence. Its target is left alone."""
    hidden: list[Figure | Character] = [*(figure for figure in cast if figure.hidden), *table.game.unmet]
    if not hidden or not (names := mentions(hidden)).search(text):
        return text
    lines = []
    for line in table.rules.grammar.split(text).lines:
        aim = _AIM.match(line.text) if line.keyword.aimed else None
        end = aim.end() if aim else 0
        lines.append(line.text[:end] + names.sub(SOMEONE, line.text[end:]))
    return "\n".join(lines)


def _played_by(table: Table, person: int) -> list[str]:
    return [character.name for character in table.game.cast.values() if character.player == person]


def slot_for(
    table: Table, start: datetime, end: datetime, cast: Sequence[Figure], actions: Iterable[Action], bench: Bench
) -> Slot:
    return Slot(start, end, cast, [declaration(table, action, cast, bench) for action in actions], bench.timings)


def standing_orders(table: Table) -> list[Action]:
    return table.records.actions.each(
        each.standing for each in table.game.cast.values() if each.standing and each.in_scene
    )


def open_slot(table: Table, reader: Person | None = None) -> Slot:
    """The open slot as it stands or, for a player, as far as they know."""
    game, actions = table.game, open_actions(table)
    end = calendar.next_clock(game, [*(action.stamp for action in actions), game.bench.by_hand or game.clock])
    actions += standing_orders(table)
    if reader and not reader.storyteller:
        actions = [action for action in actions if knows_of(table, reader, action)]
    return slot_for(table, game.clock, end, figures(table), actions, game.bench)


def knows_of(table: Table, reader: Person, action: Action) -> bool:
    character = table.game.cast[action.character]
    posted = not (action.secret or character.hidden or action.state == ActionState.STANDING_ORDER)
    # What a storyteller has entered for someone is news to the others until it is resolved.
    return reader.storyteller or character.player == reader.id or (posted and not action.by_storyteller)


def awaited(table: Table, reader: Person | None = None) -> list[str]:
    return table.rules.awaited(table.game.sheets, open_slot(table, reader))


def hand_of(table: Table, actions: Sequence[Action]) -> Hand:
    """One character's actions, read against its sheet."""
    name, cast = actions[0].character, figures(table)
    figure = next(figure for figure in cast if figure.name == name)
    declarations = [declaration(table, action, cast) for action in actions]
    return table.rules.hand(table.game.sheets[name], figure, declarations, cast)
