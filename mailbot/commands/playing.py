"""Acting by command: withdrawing, standing orders, absence, and a storyteller's `as`."""

from datetime import timedelta

from engine.lines import MOST_ORDERS
from engine.names import fold
from mailbot.commands.approval import is_none
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.commands.vetting import find_quotes
from mailbot.letters import receipts, subjects
from mailbot.letters.views import Card
from mailbot.play import posting, retcons, slots
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import Character
from mailbot.play.events import Dropped, Notice
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.turn import Turn

# Far enough off to be never, yet a number that JSON can hold.
_NEVER = 1e11


def withdraw(call: Call, name: str | None, which: str | None) -> Said:
    chronicle, character = call.chronicle, call.character(name, call.turn_cast)
    found = [each for each in call.actions_of(character) if not which or each.secret == (which.lower() == "secret")]
    if not found:
        raise Refusal("nothing_to_withdraw", name=character.name, stamp=call.later_turn or call.turn.start)
    call.check_unchanged(found)
    what = [posting.describe(chronicle, action) for action in found]
    if not call.later_turn and call.turn.retcon:
        call.turn.exchange(action.id for action in found)
    elif not call.person.storyteller and any(posting.is_locked(chronicle, action) for action in found):
        raise Refusal("cannot_withdraw_answered_attack")
    else:
        for action in found:
            posting.withdraw(chronicle, action)
        # A secret is not for whoever plays the character now, unless it is their own.
        theirs = [each for each, it in zip(what, found, strict=True) if not it.secret or it.author == character.player]
        if theirs:
            _tell_player(call, character, say("withdrawn_subject"), say("storyteller_withdrew", actions=theirs))
    yield say("withdrawn", actions=what)


def standing(call: Call, name: str | None, text: str) -> Said:
    chronicle, character = call.chronicle, call.character(name)
    if is_none(text):
        character.standing = None
        yield say("no_standing_order", name=character.name)
    else:
        action = _compose(call, call.scene.turn, character, text)
        if faults := slots.hand_of(chronicle, [action]).faults:
            raise Refusal(
                "standing_not_read", cause=faults[0][1].cause, name=character.name, line=faults[0][1].corrected
            )
        action.state = ActionState.STANDING_ORDER
        character.standing = chronicle.archive.actions.add(action).id
        yield say(
            "standing_set",
            name=character.name,
            reading=receipts.in_brief(receipts.reading(chronicle, action), character),
        )
    _tell_player(call, character, say("standing_subject"), say("storyteller_set_standing", name=character.name))


def act_as(call: Call, actor: str, text: str) -> Said:
    chronicle, turn, character = call.chronicle, call.turn, call.character(actor, call.turn_cast)
    action, lineup = _compose(call, turn, character, text), None
    call.check_unchanged(earlier := [each for each in call.actions_of(character) if not each.secret])
    split = chronicle.rules.grammar.split
    if earlier and not split(text).prose and (prose := split(earlier[-1].text).prose):
        action.text = f"{prose}\n\n{text}"
        yield say("prose_is_kept")
    if turn.retcon:
        action.stamp = turn.start
        report_replaced(call, turn, retcons.put_in(chronicle, turn, action), action.text)
        for each in call.turn_cast:  # Its target may have joined since, too.
            if any(fold(name) in fold(text) for name in each.names):
                turn.bring_in(each)
        lineup = slots.Lineup(turn.past.cast, call.scene.surroundings)
    else:
        report_replaced(call, turn, posting.enter(chronicle, action), action.text)
    call.entered.add(action.id)
    if faults := slots.hand_of(chronicle, [action], lineup).faults:
        fault = faults[0][1]
        raise Refusal("order_not_read", typed=fault.line, cause=fault.cause, name=character.name, line=fault.corrected)
    reading = receipts.reading(chronicle, action, (), lineup)
    yield say("acted", name=character.name, reading=receipts.in_brief(reading, character))


def report_replaced(call: Call, turn: Turn, replaced: list[Action], by: str = "") -> None:
    """`by` is the text that takes their place, which may have kept their prose."""
    for action in replaced:
        what, post = posting.describe(call.chronicle, action), call.chronicle.rules.grammar.split(action.text)
        if not (post.prose and post.prose in by):
            call.chronicle.emit(Dropped(say("dropped_action", action=what, text=action.text)))
        elif post.lines:
            call.chronicle.emit(Dropped(say("dropped_orders", action=what, orders=[each.text for each in post.lines])))
        if action.id in turn.rulings.orders:
            call.chronicle.emit(Dropped(say("dropped_rulings", action=what)))


def _compose(call: Call, turn: Turn, character: Character, text: str) -> Action:
    if not text:
        raise Refusal("nothing_after_colon")
    if len(call.chronicle.rules.grammar.split(text).lines) > MOST_ORDERS:
        raise Refusal("too_many_orders", most=MOST_ORDERS)
    if call.person.storyteller and not character.hidden and (prose := call.chronicle.rules.grammar.split(text).prose):
        quoted, pasted = find_quotes(call, prose)
        if pasted is not None:
            raise Refusal("holds_a_pasted_letter")
        turn.note_quotes(doubt.words for doubt in quoted)
    return posting.compose(call.chronicle, call.person, character, text, Proof.KEY, call.origin.mail)


def _tell_player(call: Call, character: Character, subject: Phrase, text: Phrase) -> None:
    player = call.chronicle.cast.player_of(character)
    if player and player.id != call.person.id:
        call.chronicle.emit(Notice((player,), subject, text))


def away(call: Call, span: timedelta | None) -> Said:
    if not call.chronicle.cast.played_by(call.person):
        raise Refusal("nobody_waits_for_you")
    call.person.away_until = until = call.game.now + (span.total_seconds() if span is not None else _NEVER)
    yield say("away_until", until=until) if span is not None else say("away")


def back(call: Call) -> Said:
    chronicle, person, scene = call.chronicle, call.person, call.scene
    was_away, person.away_until = person.away_until > chronicle.now, 0
    missing = {character.id for character in chronicle.cast.played_by(person)} & slots.missing(chronicle, scene)
    if was_away and scene.turn.draft and missing:
        scene.turn.wait_again(chronicle.now)
    call.answer.cards.append(Card(copies=subjects.subject_lines(chronicle, call.game.mail, person)))
    yield say("welcome_back")
