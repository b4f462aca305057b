"""Entering an action in its turn, and taking one back. The last to arrive wins."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count

from engine.gametime import shifted
from mailbot.play import requests, retcons, slots, visibility
from mailbot.play.actions import Action, ActionState, Proof, RequestKind
from mailbot.play.cast import Character, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import ActedFor, ActionEntered, ActionReferred, Dropped
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.scene import Scene, end_of_free_turn
from mailbot.play.turn import Turn


def compose(
    chronicle: Chronicle,
    author: Person,
    character: Character,
    text: str,
    proof: Proof,
    mail: int,
    stamp: datetime | None = None,
    secret: bool = False,
) -> Action:
    """An action that is not yet entered. With no stamp, it is for the open turn."""
    stamp = stamp or chronicle.scene_of(character).clock
    return Action(0, chronicle.id, character.id, stamp, secret, text, author.id, author.storyteller, proof, mail)


def scene_of(chronicle: Chronicle, action: Action) -> Scene:
    return chronicle.scene_of(chronicle.cast[action.character])


def rivals(chronicle: Chronicle, action: Action) -> list[Action]:
    """What this action would replace."""
    scene = scene_of(chronicle, action)
    if action.stamp < scene.clock and not _follows_on(chronicle, action):
        return []
    others = chronicle.actions_in(scene, scene.slot_of(max(action.stamp, scene.clock)), by=action.character)
    return [each for each in others if each is not action and retcons.same_slot(each, action, not scene.length)]


def declare(chronicle: Chronicle, author: Person, action: Action) -> None:
    """Take a posted action, on time or not."""
    scene = scene_of(chronicle, action)
    author.changes += 1
    author.posted_after = chronicle.archive.pages.last_id()
    if visibility.is_overt(action, chronicle.cast[action.character]):
        author.away_until, author.missed = 0, ()
    if action.stamp < scene.clock and _follows_on(chronicle, action):
        action.moved_from, action.stamp = action.stamp, scene.clock
    if action.stamp < scene.clock:
        imported = chronicle.imported_at(action.stamp)
        refer(chronicle, author, action, say("turn_is_imported" if imported else "turn_is_past", clock=scene.clock))
    elif not author.storyteller and _changes_answered_attack(chronicle, action):
        refer(chronicle, author, action, say("attack_is_answered"))
    else:
        answered = any(is_locked(chronicle, rival) for rival in rivals(chronicle, action))
        enter(chronicle, action)
        if answered and not author.storyteller:
            scene.turn.keep_locked(action.id)
        _stir(chronicle, action)
        chronicle.emit(ActionEntered((author,), action))


def keep_both(chronicle: Chronicle, author: Person, action: Action) -> None:
    """The post that this one replaced stands again, and this one follows all that has been said."""
    actions, scene = chronicle.archive.actions, scene_of(chronicle, action)
    earlier = actions.get(action.replaces or 0)
    taken = {each.minute for each in chronicle.actions_in(scene, scene.clock) if each.character == action.character}
    answered = _answered(chronicle, scene, slots.overt_actions(chronicle, scene))
    first = max(slots.fresh_stamp(chronicle, scene), end_of_free_turn(action.stamp, [earlier.stamp]))
    minutes = (shifted(first, timedelta(minutes=more)) for more in count())
    actions.change(action, stamp=next(each for each in minutes if each not in taken), moved_from=None, replaces=None)
    actions.change(earlier, state=ActionState.STANDS)
    if answered - _answered(chronicle, scene, slots.overt_actions(chronicle, scene)):
        raise Refusal("attack_is_answered")
    author.changes += 1
    _stir(chronicle, action)


def move_on(chronicle: Chronicle, action: Action, clock: datetime) -> None:
    """The clock has passed an action that is still to be played."""
    if action.stamp < clock:
        chronicle.archive.actions.change(action, stamp=clock, moved_from=action.moved_from or action.stamp)


def enter(chronicle: Chronicle, action: Action) -> list[Action]:
    """Returns what it replaced."""
    actions, character = chronicle.archive.actions, chronicle.cast[action.character]
    for rival in (replaced := rivals(chronicle, action)):
        actions.change(rival, state=ActionState.REPLACED)
        action.replaces = rival.id
    if action.id:
        actions.change(action, state=ActionState.STANDS, replaces=action.replaces)
    else:
        actions.add(action)
    scene = chronicle.scene_of(character)
    if scene.since is None and visibility.is_overt(action, character):
        scene.restart_deadline(chronicle.now)
    if action.by_storyteller and (player := chronicle.cast.player_of(character)) and player.id != action.author:
        chronicle.emit(ActedFor((player,), action))
    return replaced


def _stir(chronicle: Chronicle, action: Action) -> None:
    scene = scene_of(chronicle, action)
    overt, turn = visibility.is_overt(action, chronicle.cast[action.character]), scene.turn
    # An empty turn is skipped no sooner than a full one would be drafted.
    if scene.slot_of(action.stamp) == scene.clock or (overt and not turn.draft and not turn.changed):
        turn.stir(chronicle.now)


def _follows_on(chronicle: Chronicle, action: Action) -> bool:
    """Whether an action for a past turn is played in the open one: it is a bystander's, or it is more talk."""
    if not (page := chronicle.turn_at(action.stamp, action.character)):
        return False
    scene = scene_of(chronicle, action)
    if page.setup.free and not scene.length and page.sequence == scene.last_turn:
        return not any(
            retcons.same_slot(each, action, True) for each in chronicle.archive.actions.each(page.setup.actions)
        )
    return action.character in page.record.bystanders


def _answered(chronicle: Chronicle, scene: Scene, actions: list[Action]) -> set[int]:
    """Those that are attacks which have been answered."""
    turn = slots.open_turn(chronicle, scene, actions)
    return {
        each.declaration
        for each in chronicle.rules.challenges(turn.world, turn.slot)
        if each.answered or each.declaration in scene.turn.locked
    }


def is_locked(chronicle: Chronicle, action: Action) -> bool:
    """Whether it is an attack that has been answered. To refuse a change for a secret answer would tell of it."""
    scene = scene_of(chronicle, action)
    in_open_turn = scene.slot_of(action.stamp) == scene.clock
    return in_open_turn and action.id in _answered(chronicle, scene, slots.overt_actions(chronicle, scene))


def _changes_answered_attack(chronicle: Chronicle, action: Action) -> bool:
    """By replacing its post or, in free time, its order. To repeat it and add a defence changes nothing."""
    scene, attacks = scene_of(chronicle, action), chronicle.rules.grammar.attacks
    if locked := [rival for rival in rivals(chronicle, action) if is_locked(chronicle, rival)]:
        return any(attacks(rival.text) != attacks(action.text) for rival in locked)
    if scene.length or not attacks(action.text):
        return False
    overt = slots.overt_actions(chronicle, scene)
    return bool(_answered(chronicle, scene, overt) - _answered(chronicle, scene, [*overt, action]))


def refer(chronicle: Chronicle, author: Person, action: Action, why: Phrase) -> None:
    """An action that cannot be played where it is stamped changes nothing, and goes to the storytellers."""
    actions = chronicle.archive.actions
    actions.change(action if action.id else actions.add(action), state=ActionState.LATE)
    requests.open_request(chronicle, author, RequestKind.LATE, action.text, action=action.id)
    chronicle.emit(ActionReferred((author,), action, why))


def withdraw(chronicle: Chronicle, action: Action) -> None:
    chronicle.archive.actions.change(action, state=ActionState.WITHDRAWN)
    _stir(chronicle, action)


def withdraw_all(chronicle: Chronicle, wanted: Callable[[Action], bool]) -> None:
    """Take back actions in the open turns and every later one."""
    for scene in chronicle.scenes.values():
        for action in filter(wanted, chronicle.actions_in(scene, scene.clock, datetime.max)):
            withdraw(chronicle, action)
            chronicle.emit(Dropped(say("dropped_action", action=describe(chronicle, action), text=action.text)))


def void(chronicle: Chronicle, action: Action) -> Action | None:
    """Strike out an action as if it had never come. Returns the version that stands again."""
    actions, stood = chronicle.archive.actions, action.state == ActionState.STANDS
    actions.change(action, state=ActionState.VOID)
    requests.close(chronicle, lambda request: request.action == action.id)
    retcons.take_out(chronicle, action)
    if not stood:
        return None
    _stir(chronicle, action)
    earlier = action
    while earlier.replaces and earlier.state == ActionState.VOID:
        earlier = actions.get(earlier.replaces)
    in_time = earlier.stamp >= scene_of(chronicle, earlier).clock
    if earlier.state != ActionState.REPLACED or not in_time or earlier.author not in chronicle.cast.people:
        return None
    actions.change(earlier, state=ActionState.STANDS)
    _stir(chronicle, earlier)
    return earlier


def describe(chronicle: Chronicle, action: Action) -> Phrase:
    name = chronicle.cast[action.character].name
    if action.secret:
        return say("secret_action", name=name, stamp=action.moved_from or action.stamp)
    return say("public_action", name=name, stamp=action.moved_from or action.stamp)


def disown(chronicle: Chronicle, action: Action) -> tuple[Turn, Action | None] | None:
    """An action that was played is said to be forged. Its turn is reopened with the version before it, if any."""
    actions, turns = chronicle.archive.actions, chronicle.archive.pages.turns_before(chronicle.id, action.stamp)
    # A secret action in free time may be stamped later than the end of its turn.
    page = next((each for each in turns if action.id in each.setup.actions), None)
    if page is None or action.id not in (turn := retcons.reopen(chronicle, page)).past.actions:
        return None
    earlier = action
    while earlier.replaces and (earlier is action or earlier.state == ActionState.VOID):
        earlier = actions.get(earlier.replaces)
    real = earlier if earlier.state == ActionState.REPLACED else None
    turn.exchange([action.id], [real.id] if real else [])
    return turn, real
