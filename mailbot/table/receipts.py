"""Telling someone how their action was read. Only that character's own sheet is consulted.

A receipt is promised when its action is entered, and worked out when it is sealed. In a backlog most are replaced
before then, or are too many to show.
"""

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.store.game import Person
from mailbot.store.rows import About, Action, ActionState, Slip
from mailbot.table import calendar, slots
from mailbot.table.names import masked
from mailbot.table.table import Table

log = logging.getLogger(__name__)

CONFIRM, NOT_ME = Button("Confirm", "confirm"), Button("This was not me", "not me")
_PROMISED = Letter(Kind.RECEIPT, "")
_LONGEST_BODY = 600


def promise(table: Table, author: Person, action: Action) -> None:
    topic = f"{action.character}/{calendar.slot_of(table.game, action.stamp)}/{action.secret}"
    table.send(author, _PROMISED, About(actions=(action.id,)), topic)


def send(table: Table, author: Person, action: Action, card: Card, *buttons: Button) -> None:
    """For an action with more to tell than how it was read."""
    topic = f"{action.character}/{action.stamp}/{action.secret}/{action.state}"
    table.send(author, _letter(action, card, *buttons), About(actions=(action.id,)), topic)


def keep_promises(table: Table, slips: list[Slip]) -> None:
    """Write the letters of those of one person's receipts that have none yet."""
    shelf, game = table.records.actions, table.game
    promised = [slip for slip in slips if not slip.letter.cards]
    actions = shelf.each(slip.about.actions[0] for slip in promised)
    # All that the receipts will ask for, in two queries and not two each.
    shelf.each(action.replaces for action in actions if action.replaces)
    if starts := [calendar.slot_of(game, action.stamp) for action in actions if action.state == ActionState.STANDS]:
        shelf.between(table.name, min(starts), calendar.bound_of(game, max(starts)))
    for slip, action in zip(promised, actions, strict=True):
        slip.letter = _receipt(table, action)


def _receipt(table: Table, action: Action) -> Letter:
    text = f"This came in, and is {action.state} by now."
    if action.state == ActionState.STANDS:
        try:
            card = describe(table, action, table.game.people[action.author])
            return _letter(action, card, repost_button(table, action, "Change it"))
        except Exception as fault:  # It must not hold up everyone else's letters.
            log.error("A receipt could not be worked out: %s.", type(fault).__name__)
            text = "This is entered, but a fault of mine kept me from working it out."
    return _letter(action, Card(heading(action), (text,), story=excerpt(action.text)))


def _letter(action: Action, card: Card, *buttons: Button) -> Letter:
    return Letter(Kind.RECEIPT, f"Received: {action.character}'s action", (card,), (*buttons, NOT_ME))


def describe(table: Table, action: Action, reader: Person, text: Sequence[str] = ()) -> Card:
    """An action that stands, in its slot."""
    game, start = table.game, calendar.slot_of(table.game, action.stamp)
    warnings = calendar.far_ahead(game, action.character, action.stamp)
    if start > game.clock:
        text = [*text, f"This waits for its turn. The open one is {write_stamp(game.clock)}."]
    else:
        warnings += table.rules.cautions(game.sheets, slots.open_slot(table, reader), action.character)
    if action.replaces and (words := words_for(table, table.records.actions.get(action.replaces), reader)):
        text = [*text, f'It replaces: "{" ".join(excerpt(words, 80).split())}"']
    beside = [each for each in slots.versions_for(table, action.character, start) if each.secret != action.secret]
    shown, *other = (replace(each, text=words_for(table, each, reader)) for each in (action, *beside[-1:]))
    card = reading(table, shown, other)
    return replace(card, text=(*text, *card.text), warnings=(*warnings, *card.warnings))


def reading(table: Table, action: Action, beside: Sequence[Action] = ()) -> Card:
    """`beside` is the character's other action in the slot, which shares its pools and points."""
    hand = slots.hand_of(table, [action, *beside])
    preview = table.rules.preview(hand)
    faults = [fault for declaration, fault in hand.faults if declaration.id == action.id]
    lines = [line if id == action.id else f"(your other action) {line}" for id, line in preview.readings]
    warnings = [f'"{fault.line}" was not read, and does nothing. {fault.cause}' for fault in faults]
    warnings += preview.warnings + [warning for move in hand.with_riders() for warning in move.order.warnings]
    if not action.text.strip():
        warnings.append("I found no words of yours in it. Quoted lines, and any below a signature, do not count.")
    corrected = [fault.corrected for fault in faults if fault.corrected != fault.line]
    return Card(
        title=heading(action),
        text=() if lines or faults else ("It has no order lines, so its outcome is left to the storyteller.",),
        story=excerpt(table.rules.grammar.split(action.text).prose),
        lines=tuple(lines),
        facts={"Cost, once approved": preview.cost} if lines else {},
        warnings=tuple(warnings),
        copies=tuple(Copy("Post the whole action again, with a line like:", line) for line in corrected),
    )


def words_for(table: Table, action: Action, reader: Person) -> str:
    """An action's text as the character's player, or a storyteller, may read it."""
    if reader.storyteller or action.author == reader.id:
        return action.text
    if action.by_storyteller:
        return masked(table, reader.id, action.text)
    return "" if action.secret else action.text


def heading(action: Action) -> str:
    return f"{action.character}{', in secret' if action.secret else ''}: {spell_stamp(action.stamp)}"


def excerpt(text: str, most: int = 240) -> str:
    return text if len(text) <= most else (text[:most].rpartition(" ")[0] or text[:most]) + " …"


def as_body(text: str) -> str:
    """For a button. Mail apps cut a very long link short, and half an action is worse than none."""
    return text if len(text) <= _LONGEST_BODY else ""


def repost_button(table: Table, action: Action, label: str, line: str = "") -> Button:
    """Opens the action for editing, since a new post replaces all of it."""
    subject = calendar.subject_for(table, action.character, action.stamp)
    return Button(
        label, f"{as_body(action.text)}\n{line}".strip(), subject, "" if action.secret else table.settings.list
    )


def tell_player(table: Table, action: Action) -> None:
    """A player hears of it when a storyteller acts for their character."""
    player = table.player_of(table.game.cast[action.character])
    if player and player.id != action.author:
        text = (f"The storyteller has acted for {action.character}. To do something else, post it yourself.",)
        card = Card(heading(action), text, story=masked(table, player.id, action.text))
        table.write(player, Kind.NOTICE, f"An action was entered for {action.character}", card)
