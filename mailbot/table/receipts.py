"""Telling someone how their action was read. Only that character's own sheet is consulted."""

from collections.abc import Sequence

from engine.gametime import spell_stamp
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Person
from mailbot.store.rows import About, Action
from mailbot.table import calendar, slots
from mailbot.table.names import masked
from mailbot.table.table import Table

CONFIRM, NOT_ME = Button("Confirm", "confirm"), Button("This was not me", "not me")
_LONGEST_BODY = 600


def excerpt(text: str, most: int = 240) -> str:
    return text if len(text) <= most else text[:most].rsplit(None, 1)[0] + " …"


def heading(action: Action) -> str:
    return f"{action.character}{', in secret' * action.secret}: {spell_stamp(action.stamp)}"


def reading(
    table: Table, action: Action, beside: Sequence[Action] = (), text: Sequence[str] = (), warnings: Sequence[str] = ()
) -> Card:
    """`beside` is the character's other action in the slot, which shares its pools and points."""
    hand = slots.hand_of(table, [action, *beside])
    preview = table.rules.preview(hand)
    faults = [fault for declaration, fault in hand.faults if declaration.id == action.id]
    lines = [line if id == action.id else f"(your other action) {line}" for id, line in preview.readings]
    if not action.text.strip():
        warnings = [
            *warnings,
            "I found no words of yours in it. Quoted lines, and any below a signature, do not count.",
        ]
    elif not lines and not faults:
        text = [*text, "It has no order lines, so its outcome is left to the storyteller."]
    doubts = [warning for move in hand.with_riders() for warning in move.order.warnings]
    unread = [f'"{fault.line}" was not read, and does nothing. {fault.cause}' for fault in faults]
    return Card(
        title=heading(action),
        text=tuple(text),
        story=excerpt(table.rules.grammar.split(action.text).prose),
        lines=tuple(lines),
        facts={"Cost, once approved": preview.cost} if lines else {},
        warnings=(*unread, *warnings, *preview.warnings, *doubts),
        copies=tuple(
            Copy("Post the whole action again, with a line like:", f.corrected) for f in faults if f.corrected != f.line
        ),
    )


def repost_button(table: Table, action: Action, label: str, line: str = "") -> Button:
    """Opens the action for editing, since a new post replaces all of it. Mail apps cut a very long link short."""
    body = action.text if len(action.text) <= _LONGEST_BODY else ""
    subject = calendar.subject_for(table, action.character, action.stamp)
    return Button(label, f"{body}\n{line}".strip(), subject, "" if action.secret else table.settings.list)


def send(table: Table, author: Person, action: Action, card: Card, *buttons: Button) -> None:
    slot = calendar.slot_of(table.game, action.stamp) if action.stamp >= table.game.clock else action.stamp
    about, topic = About(actions=(action.id,)), f"{action.character}/{slot}/{action.secret}/{action.state}"
    subject = f"Received: {action.character}'s action"
    table.write(author, Kind.RECEIPT, subject, card, about=about, buttons=(*buttons, NOT_ME), topic=topic)


def tell_player(table: Table, action: Action) -> None:
    """A player hears of it when a storyteller acts for their character."""
    player = table.player_of(table.game.cast[action.character])
    if player and player.id != action.author:
        text = (f"The storyteller has acted for {action.character}. To do something else, post it yourself.",)
        card = Card(heading(action), text, story=masked(table, player.id, action.text))
        table.write(player, Kind.NOTICE, f"An action was entered for {action.character}", card)
