"""`confirm` and `not me`: accepting or voiding what the letter replied to describes. And `revoke`."""

from collections.abc import Sequence

from mailbot.commands import casting
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters import receipts
from mailbot.letters.slips import Item, ItemKind
from mailbot.play import posting, requests, slots, visibility
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import CharacterId
from mailbot.play.events import Notice
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import Narration
from mailbot.reading.notation import mentions_in, with_pictures, without_pictures
from mailbot.store.rows import HeldPost, KeptFor, PostKind
from mailbot.trust import contents, holding, relaying, routes


def confirm(call: Call, name: str | None) -> Said:
    """After `confirm` may come the number of one item, `public` or `secret`, or the character that a reply was for."""
    if call.origin.context.digest:
        return _put_back(call)
    number, choice = (int(name[:9]), None) if name and name.isdecimal() else (None, name)
    if said := [phrase for item in _described(call, number) for phrase in _confirm(call, item, choice)]:
        return said
    raise Refusal("nothing_to_confirm")


def not_me(call: Call, number: int | None) -> Said:
    if said := [phrase for item in reversed(_described(call, number)) for phrase in _void(call, item)]:
        return said
    raise Refusal("nothing_to_void")


def _described(call: Call, number: int | None) -> Sequence[Item]:
    if not (items := call.origin.context.items):
        raise Refusal("describes_nothing")
    if number is not None and not 1 <= number <= len(items):
        raise Refusal("describes_fewer", count=len(items))
    return items if number is None else [items[number - 1]]


def _own_actions(call: Call, items: Sequence[Item]) -> list[Action]:
    """A character may have changed hands since the letter."""
    cast, actions = call.chronicle.cast, call.game.records.actions
    described = actions.each(item.id for item in items if item.kind == ItemKind.ACTION)
    return [each for each in described if visibility.sees_sheet(call.person, cast[each.character])]


def _put_back(call: Call) -> Said:
    """What a preview had left out of the story."""
    turn, seen = call.turn, call.before.get(call.turn.id)
    if not turn.narration.left_out:
        raise Refusal("nothing_left_out")
    if not (seen and seen.is_shown_by(call.origin.context.digest)):
        raise Refusal("preview_is_stale")
    turn.put_back()
    yield say("put_back")


def _confirm(call: Call, item: Item, choice: str | None) -> Said:
    records = call.game.records
    match item.kind:
        case ItemKind.ACTION:
            for action in _own_actions(call, [item]):
                if action.state == ActionState.LATE and action.stamp < posting.scene_of(call.chronicle, action).clock:
                    yield from _move_to_open_turn(call, action)
                elif action.state == ActionState.STANDS and action.mail and not choice:
                    yield from _with_its_ending(call, action)
        case ItemKind.HELD_POST if post := _newest(call, records.held_posts.get(item.id)):
            records.held_posts.close(post)
            yield from _accept(call, post, choice)
        case ItemKind.KEPT_MAIL if (mail := records.kept_mail.get(item.id)).open and mail.reason == KeptFor.CONFIRMING:
            records.kept_mail.close(mail)
            call.confirmed.append(mail.id)
            routes.vouch_for(records, mail.mail, call.game.via)
            yield say("confirmed")


def _void(call: Call, item: Item) -> Said:
    records, chronicle = call.game.records, call.chronicle
    match item.kind:
        case ItemKind.ACTION:
            for action in _own_actions(call, [item]):
                yield from _void_action(call, action)
        case ItemKind.HELD_POST if (post := records.held_posts.get(item.id)).open:
            records.held_posts.close(post, *relaying.held_with(call.game, post))
            if post.key:
                holding.revoke(call.game, call.person, records.keys.get(post.key))
            yield say("key_is_cancelled") if post.key else say("voided")
        case ItemKind.KEPT_MAIL if (mail := records.kept_mail.get(item.id)).open:
            records.kept_mail.close(mail)
            yield from [say("voided")] * (mail.reason != KeptFor.MENDING or len(call.origin.context.items) == 1)
        case ItemKind.STORY if any([turn.disown_story(item.id, chronicle.now) for turn in chronicle.turns()]):  # noqa: C419
            yield say("voided")


def _void_action(call: Call, action: Action) -> Said:
    if action.state == ActionState.RESOLVED:
        yield from _disown(call, action)
    if action.state in (ActionState.VOID, ActionState.RESOLVED):
        return
    replaced = action.state == ActionState.REPLACED
    yield (
        say("replaced_one_voided")
        if replaced
        else say("action_voided", action=posting.describe(call.chronicle, action))
    )
    if restored := posting.void(call.chronicle, action):
        call.answer.cards.append(receipts.describe(call.chronicle, restored, call.person))
        call.described += [restored.id] * (restored.author == call.person.id)
        yield say("earlier_one_stands")


def _disown(call: Call, action: Action) -> Said:
    """It has been played, so it is for the storytellers to take it back."""
    chronicle = call.chronicle
    if reopened := posting.disown(chronicle, action):
        turn, real = reopened
        what, instead = posting.describe(chronicle, action), say("real_one_is_back") if real else say("no_earlier_one")
        text = say("disowned", who=chronicle.cast.title_of(call.person), action=what, instead=instead)
        chronicle.emit(Notice(chronicle.cast.storytellers(), say("disowned_subject"), text))
        call.drafts_wanted.add(turn.id)
        yield say("sent_for_retcon", action=what)


def _accept(call: Call, post: HeldPost, choice: str | None) -> Said:
    if post.key:
        return _accept_address(call, post)
    routes.vouch_for(call.game.records, post.mail, call.game.via)
    if post.kind == PostKind.RELAY:
        return _relay(call, [post])
    said = _accept_story(call, post) if post.kind == PostKind.STORY else _accept_action(call, post, choice)
    is_public = not post.secret or (choice or "").lower() == "public"
    return [*said, *_relay(call, relaying.held_with(call.game, post) if is_public else [])]


def _relay(call: Call, posts: list[HeldPost]) -> Said:
    for post in posts:
        relaying.release(call.game, call.person, post)
        yield say("relayed")


def _accept_address(call: Call, post: HeldPost) -> Said:
    """Its mail is handled again, now as this person's own."""
    records, address = call.game.records, post.sender
    others = records.held_posts.waiting(call.game.id, PostKind.STRAY, sender=address)
    own = [post, *(each for each in others if records.keys.get(each.key or 0).person == call.person.id)]
    records.held_posts.close(*own)
    if address not in call.person.addresses:
        yield from casting.address(call, "me", address)
    records.inbox.handle_again([each.mail for each in own])
    yield say("its_mail_is_run")


def _newest(call: Call, post: HeldPost) -> HeldPost | None:
    """A hint comes once in a turn, and stands for its reader's newest reply."""
    if post.kind == PostKind.REPLY:
        return next(
            reversed(call.game.records.held_posts.waiting(call.game.id, PostKind.REPLY, sender=post.sender)), None
        )
    return post if post.open else None


def _accept_story(call: Call, post: HeldPost) -> Said:
    if not call.person.storyteller:
        raise Refusal("storytellers_only")
    story = Narration(post.text, proof=Proof.KEY, by_hand=post.stamp, mail=post.mail)
    then = call.chronicle.turn(post.turn)
    turn = holding.narrate_by_hand(
        call.chronicle, call.person, call.chronicle.scene_at(then) if then else call.scene, story
    )
    call.drafts_wanted.add(turn.id)
    yield say("story_proposed", stamp=turn.start)


def _accept_action(call: Call, post: HeldPost, choice: str | None) -> Said:
    chronicle, secret = call.chronicle, {"public": False, "secret": True}.get((choice or "").lower())
    meant = chronicle.cast[CharacterId(post.character)].name if post.character else None
    character = call.character(choice if choice and secret is None else meant)
    # What has been on the list cannot be made secret.
    secret = post.secret and secret is not False
    action = posting.compose(chronicle, call.person, character, post.text, Proof.KEY, post.mail, post.stamp, secret)
    action.stamp = post.stamp or slots.fresh_stamp(chronicle, chronicle.scene_of(character))
    grammar = chronicle.rules.grammar
    if post.secret and not secret and not grammar.split(post.text).prose:
        for rival in posting.rivals(chronicle, action)[-1:]:  # Orders alone keep the words that were posted.
            action.text = grammar.mended(rival.text, post.text)
    from_this_turn = not post.stamp and post.turn == chronicle.scene_of(character).turn.id
    if not (post.stamp or from_this_turn):
        raise Refusal("held_for_a_turn_that_is_over", clock=action.stamp)
    if not from_this_turn and holding.has_newer(
        call.game, action, posting.rivals(chronicle, action), call.game.records.inbox.get(post.mail).junk
    ):
        return [say("newer_action_stands", name=character.name)]
    contents.action_in(call.game, call.person, contents.read_again(call.game, post.mail))  # for its receipt's remarks
    return _declare(call, action)


def _move_to_open_turn(call: Call, late: Action) -> Said:
    chronicle = call.chronicle
    if any(late.id in turn.past.actions for turn in chronicle.retcons.values()):
        raise Refusal("let_into_its_own_turn")
    character = call.character(chronicle.cast[late.character].name)
    chronicle.archive.actions.change(late, state=ActionState.WITHDRAWN)
    requests.close(chronicle, lambda request: request.action == late.id)
    stamp = slots.fresh_stamp(chronicle, chronicle.scene_of(character))
    return _declare(
        call, posting.compose(chronicle, call.person, character, late.text, Proof.KEY, late.mail, stamp, late.secret)
    )


def _with_its_ending(call: Call, action: Action) -> Said:
    """What was left out is part of the post after all. A signature that its app marked needs a second `confirm`."""
    mail, words = contents.read_again(call.game, action.mail), without_pictures(action.text)
    own = contents.unsigned(mail.text, call.person.signature)[0]
    stages = list(
        dict.fromkeys([contents.without_sign_off(call.chronicle, call.person, own), own, mail.unguessed, mail.uncut])
    )
    if words in stages[:-1] and action.author == call.person.id:
        text = with_pictures(stages[stages.index(words) + 1], mentions_in(action.text))
        character = call.chronicle.cast[action.character]
        whole = posting.compose(
            call.chronicle,
            call.person,
            character,
            text,
            Proof(action.proof),
            action.mail,
            action.moved_from or action.stamp,
            action.secret,
        )
        yield say("put_back_in_post")
        yield from _declare(call, whole)


def _declare(call: Call, action: Action) -> Said:
    posting.declare(call.chronicle, call.person, action)
    what = posting.describe(call.chronicle, action)
    yield (
        say("action_entered", action=what)
        if action.state == ActionState.STANDS
        else say("action_too_late", action=what)
    )


def revoke(call: Call) -> Said:
    call.person.generation += 1
    call.game.records.keys.revoke_all(call.game.id, call.person.id)
    call.drafts_wanted |= {turn.id for turn in call.chronicle.turns() if turn.draft and call.person.storyteller}
    yield say("keys_revoked")


def end_sheet(call: Call) -> Said:
    """Below a sheet, or in reply to a question about one, it is taken out before anything is run."""
    yield say("no_sheet_to_end")
