"""Acting by command: withdrawing, standing orders, absence, and a storyteller's `as`."""

import re
from datetime import datetime, timedelta

from engine.gametime import STAMP, read_stamp, shifted
from engine.lines import MOST_ORDERS
from engine.names import fold
from mailbot.commands.approval import is_none
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.commands.vetting import find_quotes
from mailbot.letters import recall, receipts, subjects
from mailbot.letters.slips import ItemKind
from mailbot.letters.views import Card
from mailbot.play import posting, retcons, slots, visibility
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import Character, meant
from mailbot.play.events import Dropped, Notice
from mailbot.play.membership import FOR_EVER
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.turn import Turn

# Far enough off to be never, yet a number that JSON can hold.


def withdraw(call: Call, name: str | None, when: str | None, which: str | None) -> Said:
    chronicle, character = call.chronicle, call.actor(name)
    found = [each for each in call.actions_of(character) if not which or each.secret == (which.lower() == "secret")]
    if when:
        found = _at(call, found, when)
        # A secret one of the same minute goes only if it is asked for, or is the only one.
        found = [each for each in found if not each.secret] or found
    elif not call.scene.length and (own := call.origin.context.ids(ItemKind.ACTION)):
        minutes = {each.minute for each in chronicle.archive.actions.each(own)}
        found = [each for each in found if each.minute in minutes] or found * (len({x.minute for x in found}) == 1)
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


def _at(call: Call, actions: list[Action], when: str) -> list[Action]:
    """A time alone is enough."""
    clock = call.scene.clock
    if STAMP.fullmatch(when):
        minute = read_stamp(when, clock).replace(second=0)
        return [each for each in actions if each.minute == minute]
    time = read_stamp(f"{clock:%m/%d/%y} {when}", clock).time().replace(second=0)
    return [each for each in actions if each.minute.time() == time]


def keep_both(call: Call) -> Said:
    chronicle = call.chronicle
    actions, kept = chronicle.archive.actions, False
    for action in actions.each(call.origin.context.ids(ItemKind.ACTION)):
        scene = posting.scene_of(chronicle, action)
        if action.replaces and scene.length:
            raise Refusal("one_post_a_turn")
        stands = action.state == ActionState.STANDS and visibility.sees_sheet(
            call.person, chronicle.cast[action.character]
        )
        if stands and action.replaces and actions.get(action.replaces).state == ActionState.REPLACED:
            posting.keep_both(chronicle, call.person, action)
            call.answer.cards.append(receipts.describe(chronicle, action, call.person))
            call.described.append(action.id)
            kept = True
            yield say("both_are_kept", stamp=action.stamp)
    if not kept:
        raise Refusal("nothing_to_keep")


def standing(call: Call, name: str | None, text: str) -> Said:
    chronicle, character = call.chronicle, call.character(name)
    if is_none(text):
        character.standing = None
        yield say("no_standing_order", name=character.name)
    else:
        action = _compose(call, chronicle.scene_of(character).turn, character, text)
        if faults := slots.hand_of(chronicle, [action]).faults:
            raise Refusal(
                "standing_not_read", cause=faults[0][1].cause, name=character.name, line=faults[0][1].corrected
            )
        action.state = ActionState.STANDING_ORDER
        character.standing = chronicle.archive.actions.add(action).id
        reading = receipts.reading(chronicle, action)
        yield say("standing_set", name=character.name, reading=receipts.in_brief(reading, character))
        yield from (say("warning", text=each) for each in reading.warnings)
    _tell_player(call, character, say("standing_subject"), say("storyteller_set_standing", name=character.name))


def act_as(call: Call, actor: str, text: str) -> Said:
    several = not meant(actor, call.turn_cast) and re.search(r",| and | & ", actor)
    for name in [each.name for each in call.characters(actor, call.turn_cast)] if several else [actor]:
        yield from _act_as(call, call.turn, call.actor(name), text)


def _act_as(call: Call, turn: Turn, character: Character, text: str) -> Said:
    chronicle = call.chronicle
    action, lineup, free = _compose(call, turn, character, text), None, retcons.is_free(chronicle, turn)
    own = sorted((each for each in call.actions_of(character) if not each.secret), key=lambda each: each.minute)
    call.check_unchanged(own)
    action.stamp, split = turn.start, chronicle.rules.grammar.split
    if free and own and (turn.retcon or not character.npc):  # It corrects what was posted.
        action.stamp, action.moved_from = own[-1].stamp, own[-1].moved_from
    elif free:  # It answers what has been said.
        action.stamp = _latest_stamp(call, turn, own, is_talk=not split(text).lines)
    earlier = [each for each in own if retcons.same_slot(each, action, free)]
    if earlier and not split(text).prose and (prose := split(earlier[-1].text).prose):
        action.text = f"{prose}\n\n{text}"
        yield say("prose_is_kept")
    if turn.retcon:
        report_replaced(call, turn, retcons.put_in(chronicle, turn, action), action.text)
        for each in call.turn_cast:  # Its target may have joined since, too.
            if any(fold(name) in fold(text) for name in each.names):
                turn.bring_in(each)
        lineup = slots.Lineup(turn.past.cast, call.scene.surroundings, free=free)
    else:
        report_replaced(call, turn, posting.enter(chronicle, action), action.text)
    call.entered.add(action.id)
    if faults := slots.hand_of(chronicle, [action], lineup).faults:
        fault = faults[0][1]
        raise Refusal(
            "order_not_read",
            typed=fault.line,
            cause=receipts.cause_of(chronicle, action, fault),
            name=character.name,
            line=fault.corrected,
        )
    reading = receipts.reading(chronicle, action, (), lineup)
    yield say("acted", name=character.name, reading=receipts.in_brief(reading, character))
    yield from (say("warning", text=each) for each in reading.warnings)


def _latest_stamp(call: Call, turn: Turn, own: list[Action], is_talk: bool) -> datetime:
    """The one that the talk has reached, so that no clock moves. Words follow it, while orders go by initiative."""
    if turn.retcon:
        latest = shifted(call.chronicle.archive.pages.get(turn.past.page).end, timedelta(minutes=-1))
    elif not (said := slots.latest_stamp(call.chronicle, call.scene)):
        return max([turn.start, *(each.stamp for each in own)])
    else:
        latest = max([said, *(each.minute for each in own)])
    return max(latest.replace(second=59) if is_talk else latest, turn.start)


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
    call.person.away_until = until = call.game.now + (span.total_seconds() if span is not None else FOR_EVER)
    yield say("away_until", until=until) if span is not None else say("away")


def back(call: Call) -> Said:
    chronicle, person = call.chronicle, call.person
    was_away, person.away_until, person.missed = person.away_until > chronicle.now, 0, ()
    own = {character.id for character in chronicle.cast.played_by(person)}
    for scene in chronicle.scenes.values():
        if was_away and scene.turn.draft and own & slots.missing(chronicle, scene):
            scene.turn.wait_again(chronicle.now)
    call.answer.cards.append(Card(copies=subjects.subject_lines(chronicle, call.game.mail, person)))
    call.answer.cards += recall.story_so_far(chronicle, person)
    yield say("welcome_back")


def quiet(call: Call) -> Said:
    call.person.quiet = True
    yield from (say("quiet"), say("loud_undoes_it"))


def loud(call: Call) -> Said:
    call.person.quiet = False
    yield say("loud")
