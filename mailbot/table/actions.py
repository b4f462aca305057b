"""Entering an action in its slot, and taking one back. The last to arrive wins, and every version is kept."""

import dataclasses
from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Card, Copy
from mailbot.store.game import Person
from mailbot.store.rows import Action, ActionState, HeldKind, Matter
from mailbot.table import calendar, receipts, requests, retcons, slots
from mailbot.table.table import Table


def compose(table: Table, author: Person, matter: Matter, mail: int, proven: bool) -> Action:
    """An action that is not yet entered. With no stamp, it is for the open slot."""
    stamp = matter.stamp or table.game.clock
    return Action(
        0, table.name, matter.character, stamp, matter.secret, matter.text, author.id, author.storyteller, proven, mail
    )


def rivals(table: Table, action: Action) -> list[Action]:
    """What this action would replace."""
    game = table.game
    if action.stamp < game.clock and not _is_bystander(table, action):
        return []
    versions = slots.versions_for(table, action.character, calendar.slot_of(game, max(action.stamp, game.clock)))
    return [each for each in versions if each.secret == action.secret and each is not action]


def declare(table: Table, author: Person, action: Action) -> None:
    """Take a posted action, on time or not, and send its receipt."""
    game, moved = table.game, ""
    author.away_until = 0
    if action.stamp < game.clock and _is_bystander(table, action):
        moved = f"The exchange at {write_stamp(action.stamp)} was over, so this moved to the open turn."
        action.stamp = game.clock
    if action.stamp < game.clock:
        _refer(table, author, action, f"That turn is past: the clock is at {spell_stamp(game.clock)}.")
    elif not author.storyteller and any(is_locked(table, rival) for rival in rivals(table, action)):
        _refer(table, author, action, "Your attack has been answered, so only the storyteller can let it change.")
    elif moved:
        enter(table, action)
        receipts.send(table, author, action, receipts.describe(table, action, author, [moved]))
    else:
        enter(table, action)
        receipts.promise(table, author, action)


def enter(table: Table, action: Action) -> None:
    game, shelf = table.game, table.records.actions
    for rival in rivals(table, action):
        shelf.change(rival, state=ActionState.REPLACED)
        action.replaces = rival.id
    if action.id:
        shelf.change(action, state=ActionState.STANDS, replaces=action.replaces)
    else:
        shelf.add(action)
    if game.wait.since is None:
        calendar.restart_deadline(table)
    _stir(table, action)
    if action.by_storyteller:
        receipts.tell_player(table, action)


def _stir(table: Table, action: Action) -> None:
    game = table.game
    if calendar.slot_of(game, action.stamp) == game.clock:
        table.stir()
    elif not game.bench.draft and not game.wait.changed:
        # An empty slot is skipped no sooner than a full one would be drafted.
        game.wait.changed = table.now


def _is_bystander(table: Table, action: Action) -> bool:
    page = table.records.pages.turn_at(table.name, action.stamp)
    return page is not None and action.character in page.record.bystanders


def is_locked(table: Table, action: Action) -> bool:
    game = table.game
    if calendar.slot_of(game, action.stamp) != game.clock:
        return False
    # To refuse a change because of a secret answer would tell of that answer.
    slot = slots.open_slot(table)
    known = dataclasses.replace(slot, declarations=[each for each in slot.declarations if not each.private])
    challenges = table.rules.challenges(game.sheets, known)
    return any(challenge.answered and challenge.declaration == action.id for challenge in challenges)


def _refer(table: Table, author: Person, action: Action, why: str) -> None:
    """An action that cannot be entered changes nothing, and goes to the storytellers as a request."""
    action.state = ActionState.LATE
    table.records.actions.add(action)
    matter = Matter(action.text, action.character, action.stamp, action.secret, action.id)
    requests.open_request(table, author, HeldKind.LATE, matter, action.mail)
    card = Card(receipts.heading(action), story=receipts.excerpt(action.text))
    card = replace(card, warnings=(f"{why} Nothing has changed, and the storyteller has it as a request.",))
    if action.stamp >= table.game.clock:
        receipts.send(table, author, action, card)
        return
    copies = (Copy("To play it in the open turn instead, reply:", "confirm"), *calendar.subject_lines(table, author))
    receipts.send(table, author, action, replace(card, copies=copies), receipts.CONFIRM)


def withdraw(table: Table, action: Action) -> None:
    table.records.actions.change(action, state=ActionState.WITHDRAWN)
    _stir(table, action)


def withdraw_all(table: Table, wanted: Callable[[Action], bool]) -> None:
    """Take back actions in the open slot and every later one."""
    for action in table.records.actions.between(table.name, table.game.clock, datetime.max):
        if wanted(action):
            withdraw(table, action)


def void(table: Table, action: Action) -> Action | None:
    """Strike out an action as if it had never come. Returns the version that stands again."""
    shelf, stood = table.records.actions, action.state == ActionState.STANDS
    shelf.change(action, state=ActionState.VOID)
    requests.close_for(table, action)
    retcons.take_out(table, action)
    if not stood:
        return None
    _stir(table, action)
    earlier = action
    while earlier.replaces and earlier.state == ActionState.VOID:
        earlier = shelf.get(earlier.replaces)
    if (
        earlier.state != ActionState.REPLACED
        or earlier.stamp < table.game.clock
        or earlier.author not in table.game.people
    ):
        return None
    shelf.change(earlier, state=ActionState.STANDS)
    _stir(table, earlier)
    return earlier
