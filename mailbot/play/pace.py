"""What the passing of time brings about: skipped turns, challenges, drafts and reminders."""

from mailbot.play import drafting, membership, posting, slots, staging, visibility
from mailbot.play.alarm import Alarm, Horizon
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import AttackCalledOff, Challenged, NobodyPosted, OwnerNeeded, PlayerReminded
from mailbot.play.phrases import say
from mailbot.play.scene import Scene
from mailbot.play.turn import Turn

MOST_NUDGES = 2


def attend(chronicle: Chronicle, settle: float, horizon: Horizon) -> float | None:
    """Do all that is due by the horizon. Returns when something else will be."""
    alarm = Alarm(horizon)
    for scene in chronicle.scenes.values():
        scene.trust_clock(max(chronicle.now, horizon.read))
    for turn in chronicle.turns():
        turn.trust_clock(max(chronicle.now, horizon.read))
    for person in chronicle.cast.people.values():
        alarm.passed(person.away_until)
    for scene in chronicle.scenes.values():
        _skip_empty_turns(chronicle, scene, settle, alarm)
        _tell_defenders(chronicle, scene)
        _remind_players(chronicle, scene, alarm)
    for turn in chronicle.turns():
        fresh = drafting.shown(chronicle, turn) is not None
        if not fresh and turn.retcon:
            drafting.issue(chronicle, turn)
        fresh = fresh or bool(turn.retcon) or drafting.issue_if_due(chronicle, chronicle.scene_at(turn), settle, alarm)
        if fresh:
            _remind_storytellers(chronicle, turn, alarm)
    return alarm.next


def _skip_empty_turns(chronicle: Chronicle, scene: Scene, settle: float, alarm: Alarm) -> None:
    """Only overt actions draw the clock on. A secret one that it passes counts as late."""
    if not scene.length or scene.turn.called or slots.overt_actions(chronicle, scene):
        return
    missing = {each.id for each in slots.awaited(chronicle, slots.as_known_to(chronicle, scene, None))}
    first = None
    for action in chronicle.archive.actions.upcoming(chronicle.id, scene.clock):
        character = chronicle.cast[action.character]
        if character.scene == scene.id and visibility.is_overt(action, character):
            first, missing = first or action, missing - {character.id}
            if not missing:
                break
    if first and (not missing or alarm.passed(scene.due)) and alarm.settled(scene.turn.changed + settle):
        clock = scene.slot_of(first.stamp)
        for passed in chronicle.actions_in(scene, scene.clock, clock):
            if author := chronicle.cast.people.get(passed.author):
                posting.refer(chronicle, author, passed, say("turn_is_past", clock=clock))
            else:
                posting.withdraw(chronicle, passed)
        staging.move_clock(chronicle, scene, clock)


def _tell_defenders(chronicle: Chronicle, scene: Scene) -> None:
    """A defender hears of an attack at once, and of its being called off."""
    cast, turn = chronicle.cast, slots.open_turn(chronicle, scene, slots.declared(chronicle, scene))
    named = turn.lineup.by_name
    challenges = {
        (each.declaration, named[each.attacker].id, named[each.defender].id): each
        for each in chronicle.rules.challenges(turn.world, turn.slot)
    }
    told = scene.turn.challenged
    scene.turn.challenge(set(challenges))
    for attacker, defender in sorted({attack[1:] for attack in told} - {attack[1:] for attack in challenges}):
        if defender in cast.characters and (player := cast.player_of(cast[defender])):
            chronicle.emit(AttackCalledOff((player,), cast[attacker], cast[defender]))
    for attack, challenge in challenges.items():
        if attack not in told and attack[0] not in scene.turn.locked and (player := cast.player_of(cast[attack[2]])):
            chronicle.emit(Challenged((player,), challenge, cast[attack[2]]))


def _remind_players(chronicle: Chronicle, scene: Scene, alarm: Alarm) -> None:
    """Once each, by what each may know: whether a reminder comes must tell of no secret."""
    cast, turn, due = chronicle.cast, scene.turn, scene.due
    if due is None or turn.called:
        return
    if alarm.passed(due):
        # After downtime the moment for a reminder has gone by too, and none is sent.
        if scene.pass_deadline():
            _note_absences(chronicle, scene)
    elif not turn.reminded and alarm.passed(due - scene.deadline.total_seconds() / 4):
        turn.remind()
        for person in cast.people.values():
            awaited = slots.awaited(chronicle, slots.as_known_to(chronicle, scene, person))
            if characters := [each for each in awaited if each.player == person.id]:
                chronicle.emit(PlayerReminded((person,), characters, due))


def _note_absences(chronicle: Chronicle, scene: Scene) -> None:
    """Anyone can see who is away, so only what anyone may know counts."""
    if not slots.open_actions(chronicle, scene):
        chronicle.emit(NobodyPosted(chronicle.cast.storytellers(), scene.id, scene.clock))
    late = {each.player for each in slots.awaited(chronicle, slots.as_known_to(chronicle, scene, None))}
    posted = {each.author for each in slots.overt_actions(chronicle, scene)}
    for person in chronicle.cast.people.values():
        if person.id in late - posted:
            membership.miss_deadline(chronicle, scene, person)


def _remind_storytellers(chronicle: Chronicle, turn: Turn, alarm: Alarm) -> None:
    """A slow storyteller gets as long as the players did, and the bot never publishes by itself."""
    scene = chronicle.scene_at(turn)
    if scene.paused is not None or not turn.draft:
        return
    while turn.nudges <= MOST_NUDGES and alarm.passed(turn.draft.sent + scene.deadline.total_seconds()):
        tellers = chronicle.cast.storytellers()
        reminder = turn.nudge(tellers, max(chronicle.now, alarm.horizon.read))
        ignored = OwnerNeeded(say("draft_is_ignored", addresses=[each.address for each in tellers] or say("nobody")))
        chronicle.emit(reminder if turn.nudges <= MOST_NUDGES else ignored)
