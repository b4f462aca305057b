"""Acting by command: withdrawing, standing orders, absence, and a storyteller's `as`."""

from engine import Mistake
from engine.gametime import read_duration
from engine.lines import MOST_ORDERS
from engine.names import listed
from mailbot.commands.call import Call
from mailbot.commands.quoting import check_story
from mailbot.letters.views import Card, Kind
from mailbot.store.game import Character
from mailbot.store.rows import Action, ActionState, Matter
from mailbot.table import actions, calendar, receipts, retcons, slots

# Far enough off to be never, yet a number that JSON can hold.
_NEVER = 1e11


def withdraw(call: Call, name: str | None, which: str | None) -> str:
    table, character = call.table, call.character(name)
    found = call.actions_of(character)
    found = [action for action in found if which is None or action.secret == (which.lower() == "secret")]
    if not found:
        raise Mistake(f"{character.name} has no {which or 'posted'} action in that turn.")
    call.check_unchanged(found)
    if call.retcon:
        call.bench.actions = [id for id in call.bench.actions if id not in {action.id for action in found}]
    elif not call.person.storyteller and any(actions.is_locked(table, action) for action in found):
        raise Mistake("Your attack has been answered, so only the storyteller can let it change. Write: ask TEXT")
    else:
        for action in found:
            actions.withdraw(table, action)
    what = f"{character.name}'s {listed(dict.fromkeys('secret' if each.secret else 'public' for each in found))} action"
    if call.person.storyteller:
        table.redraft(call.bench if call.retcon else table.game.bench)
        _tell_player(call, character, "An action was withdrawn", f"The storyteller has withdrawn {what}.")
    return f"{what} is withdrawn."


def standing(call: Call, name: str | None, text: str) -> str:
    table, character = call.table, call.character(name)
    if text.strip(". ").lower() == "none":
        character.standing, result = None, f"{character.name} has no standing order now."
    else:
        action = _compose(call, character, text)
        if faults := slots.hand_of(table, [action]).faults:
            raise Mistake(f"{faults[0][1].cause} Try: standing {character.name}: {faults[0][1].corrected}")
        action.state = ActionState.STANDING_ORDER
        character.standing = table.records.actions.add(action).id
        result = f"When nobody posts for {character.name}: {_as_read(call, action)}"
    if call.person.storyteller:
        table.redraft(table.game.bench)
        _tell_player(
            call,
            character,
            "A standing order has changed",
            f"The storyteller has changed {character.name}'s standing order.",
        )
    elif character.name not in slots.posted(table) or table.rules.challenges(table.game.sheets, slots.open_slot(table)):
        table.stir()
    return result


def act_as(call: Call, name: str, text: str) -> str:
    table, character = call.table, call.character(name)
    action = _compose(call, character, text)
    call.check_unchanged(each for each in call.actions_of(character) if not each.secret)
    if call.retcon:
        action.stamp = call.slot or action.stamp
        retcons.put_in(table, call.bench, action)
    else:
        actions.enter(table, action)
        table.redraft(table.game.bench)
    call.entered.add(action.id)
    if faults := slots.hand_of(table, [action]).faults:
        fault = faults[0][1]
        raise Mistake(
            f'Entered, but "{fault.line}" was not read. {fault.cause} Try: as {character.name}: {fault.corrected}'
        )
    return f"{character.name}: {_as_read(call, action)}"


def _compose(call: Call, character: Character, text: str) -> Action:
    post = call.table.rules.grammar.split(text)
    if not text.strip():
        raise Mistake("There is nothing after the colon.")
    if len(post.lines) > MOST_ORDERS:
        raise Mistake(f"An action has at most {MOST_ORDERS} orders.")
    if post.prose and call.person.storyteller and not character.hidden:
        check_story(call, post.prose)
    return actions.compose(call.table, call.person, Matter(text, character.name), call.origin.mail, proven=True)


def _as_read(call: Call, action: Action) -> str:
    card = receipts.reading(call.table, action)
    words = [f'The story will have: "{card.story}"'] if card.story else []
    return " ".join([("; ".join(card.lines) or "no orders") + ".", *words, *card.warnings])


def _tell_player(call: Call, character: Character, subject: str, text: str) -> None:
    player = call.table.player_of(character)
    if player and player != call.person:
        call.table.write(player, Kind.NOTICE, subject, Card(text=(text,)))


def away(call: Call, span: str | None) -> str:
    if not call.table.played_by(call.person):
        raise Mistake("You have no character that the table waits for. To hold the deadline, write: pause")
    until = call.table.now + (read_duration(span).total_seconds() if span else _NEVER)
    call.person.away_until = until
    when = f"until {calendar.spell_time(until)}" if span else "until you post, or write: back"
    return f"The table will not wait for you {when}"


def back(call: Call) -> str:
    table, draft = call.table, call.table.game.bench.draft
    was_away, call.person.away_until = call.person.away_until > table.now, 0
    missing = {character.name for character in table.played_by(call.person)}.intersection(slots.awaited(table))
    if was_away and draft and missing:
        draft.excused -= missing
        table.stir()
    call.cards.append(Card(copies=calendar.subject_lines(call.table, call.person)))
    return "Welcome back."
