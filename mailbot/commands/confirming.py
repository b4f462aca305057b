"""`confirm` and `not me`: accepting or voiding what the letter replied to describes."""

from msgspec.structs import replace

from engine import Mistake
from engine.gametime import write_stamp
from mailbot.commands.call import Call
from mailbot.store.rows import Action, ActionState, Held, HeldKind, Matter
from mailbot.table import actions, holding, receipts, requests


def confirm(call: Call, name: str | None) -> str:
    """After `confirm` may come the number of one item, `public` or `secret`, or the character that a reply was for."""
    number, choice = (name, None) if name and name.isdecimal() else (None, name)
    results = []
    for item in _described(call, number):
        if isinstance(item, Action):
            results += [_move_to_open_slot(call, item)] if _is_late(call, item) else []
        elif (held := _newest(call, item)) and held.kind != HeldKind.OLD_NARRATION:
            results.append(_accept(call, held, choice))
    if not results:
        raise Mistake("Nothing in that letter is waiting to be confirmed.")
    return " ".join(results)


def not_me(call: Call, number: str | None) -> str:
    table, results, played = call.table, [], []
    for item in reversed(_described(call, number)):
        if isinstance(item, Held) and item.open:
            table.records.held.close(item)
            if item.kind == HeldKind.OLD_NARRATION:
                holding.restore_narration(table, item.matter)
            results.append("It is void.")
        elif isinstance(item, Action) and item.state == ActionState.RESOLVED:
            played.append(item)
        elif isinstance(item, Action) and item.state != ActionState.VOID:
            results.append(f"{item.character}'s action for {write_stamp(item.stamp)} is void.")
            if restored := actions.void(table, item):
                results.append("The one before it stands again.")
                call.cards.append(receipts.describe(table, restored, reader=call.person))
                if restored.author == call.person.id:
                    call.actions.append(restored.id)
    too_late = [f"{write_stamp(each.stamp)} is resolved. Ask for a retcon with: request TEXT" for each in played]
    if not results:
        raise Mistake(" ".join(too_late) or "That letter describes nothing that can still be voided.")
    return " ".join(results + too_late)


def _described(call: Call, number: str | None) -> list[Action | Held]:
    records, about = call.table.records, call.origin.about
    own = {character.name for character in call.table.controlled_by(call.person)}
    items: list[Action | Held] = [*records.actions.each(about.actions), *records.held.each(about.held)]
    if not items:
        raise Mistake("This works only in reply to a letter that describes a mail of yours, and that one does not.")
    if number is not None:
        if not 1 <= int(number[:9]) <= len(items):
            raise Mistake(f"That letter describes {len(items)}.")
        items = [items[int(number) - 1]]
    return [item for item in items if isinstance(item, Held) or item.character in own]


def _newest(call: Call, held: Held) -> Held | None:
    """A hint comes once in a slot, and stands for its reader's newest reply."""
    if held.kind == HeldKind.REPLY:
        replies = call.table.records.held.waiting(call.table.name, HeldKind.REPLY, sender=held.sender)
        return replies[-1] if replies else None
    return held if held.open else None


def _accept(call: Call, held: Held, choice: str | None) -> str:
    table, matter = call.table, held.matter
    if held.kind == HeldKind.COMMANDS:
        table.records.held.close(held)
        call.confirmed.append(held)
        return "Confirmed."
    if held.kind == HeldKind.NARRATION:
        if not call.person.storyteller:
            raise Mistake("Only a storyteller can do that.")
        holding.narrate_by_hand(table, matter, proven=True)
        table.records.held.close(held)
        return "It is proposed as that turn's story. A draft follows."
    secret = {"public": False, "secret": True}.get((choice or "").lower())
    character = call.character(choice if choice and secret is None else matter.character or None)
    # What has been on the list cannot be made secret.
    matter = replace(matter, character=character.name, secret=matter.secret and secret is not False)
    action = actions.compose(table, call.person, matter, held.mail, proven=True)
    table.records.held.close(held)
    from_this_turn = not matter.stamp and matter.about and matter.about.slot == table.game.clock
    if not from_this_turn and any(rival.mail > held.mail for rival in actions.rivals(table, action)):
        return f"A newer action for {character.name} has come since, and stands."
    return _declare(call, action)


def _is_late(call: Call, action: Action) -> bool:
    return action.state == ActionState.LATE and action.stamp < call.table.game.clock


def _move_to_open_slot(call: Call, late: Action) -> str:
    table = call.table
    if any(late.id in bench.actions for bench in table.game.retcons.values()):
        raise Mistake("The storyteller has let that action into its own turn, so it is not moved.")
    table.records.actions.change(late, state=ActionState.WITHDRAWN)
    requests.close_for(table, late)
    matter = Matter(late.text, late.character, secret=late.secret)
    return _declare(call, actions.compose(table, call.person, matter, late.mail, proven=True))


def _declare(call: Call, action: Action) -> str:
    actions.declare(call.table, call.person, action)
    what = f"{action.character}'s {'secret ' if action.secret else ''}action"
    if action.state != ActionState.STANDS:
        return f"{what} comes too late, and has gone to the storyteller as a request."
    return f"{what} is entered for {write_stamp(action.stamp)}."
