"""When the storytellers get a draft. No command has to ask for one: a turn is compared with what they last saw."""

from collections.abc import Iterable

from mailbot.play import slots
from mailbot.play.alarm import Alarm
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Drafted
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.scene import Scene
from mailbot.play.turn import Turn

_FIRST_GAP, _LONGEST_GAP = 600.0, 86400.0


def shown(chronicle: Chronicle, turn: Turn) -> Proposal | None:
    """Today's proposal, if the turn's draft still shows it."""
    if turn.draft and (proposal := propose(chronicle, turn)).is_shown_by(turn.draft.digest):
        return proposal
    return None


def issue(chronicle: Chronicle, turn: Turn, to: tuple[Person, ...] | None = None, repeats: int = 0) -> None:
    """To every storyteller, unless it is known that they have it."""
    excused = set()
    if not turn.retcon:
        scene = chronicle.scene_at(turn)
        lineup = slots.lineup_of(chronicle, scene)
        excused = slots.missing(chronicle, scene) | (
            lineup.by_id.keys() - lineup.awaited - {x for x in lineup.played if lineup.by_id[x].npc}
        )
    readers = chronicle.cast.storytellers() if to is None else to
    chronicle.emit(turn.show(propose(chronicle, turn), readers, excused, chronicle.now, repeats))


def send_to(chronicle: Chronicle, turn: Turn, storyteller: Person) -> None:
    """The draft again or, if it is stale, a new one."""
    if proposal := shown(chronicle, turn):
        chronicle.emit(Drafted((storyteller,), proposal, again=True))
    else:
        issue(chronicle, turn)


def is_expected(chronicle: Chronicle, turn: Turn) -> bool:
    """Whether a storyteller who has just changed the turn would look for a draft of it."""
    return bool(turn.retcon or turn.draft) or _all_is_in(chronicle, chronicle.scene_at(turn), overdue=False)


def issue_if_due(chronicle: Chronicle, scene: Scene, settle: float, alarm: Alarm) -> bool:
    """Draft the open turn unasked, if it is time to. It has no draft, or a stale one."""
    overdue, turn = alarm.passed(scene.due), scene.turn
    if not _all_is_in(chronicle, scene, overdue):
        return False
    if not ((overdue and turn.changed <= (scene.due or 0)) or alarm.settled(turn.changed + settle)):
        return False
    repeats = 0
    if turn.draft and later_talk(chronicle, turn, turn.draft.actions, turn.draft.digest):
        # That draft can still be approved, so each further one waits twice as long as the last.
        repeats = turn.draft.repeats + 1
        if repeats > 1 and not alarm.settled(turn.draft.sent + min(_FIRST_GAP * 2 ** min(repeats, 20), _LONGEST_GAP)):
            return False
    issue(chronicle, turn, repeats=repeats)
    return True


def later_talk(chronicle: Chronicle, turn: Turn, seen: Iterable[int], digest: str) -> set[int]:
    """The posts that have come since a draft of a free turn, provided that they change nothing which it showed."""
    scene, seen = chronicle.scene_at(turn), set(seen)
    if turn.retcon or scene.length or not (later := {each.id for each in slots.open_actions(chronicle, scene)} - seen):
        return set()
    whole = propose(chronicle, turn)
    turn.defer(later)
    then = propose(chronicle, turn)
    turn.defer(())
    return later if then.is_shown_by(digest) and whole.verdicts_of(seen) == then.verdicts_of(seen) else set()


def newly_attacked(chronicle: Chronicle, turn: Turn, actions: set[int]) -> list[str]:
    """Those whom these actions attack, and whose players the turn would wait for."""
    if not actions:
        return []
    scene = chronicle.scene_at(turn)
    now = slots.open_turn(chronicle, scene, slots.declared(chronicle, scene))
    attacked = {
        each.defender for each in chronicle.rules.challenges(now.world, now.slot) if each.declaration in actions
    }
    return [each.name for each in slots.awaited(chronicle, now) if each.name in attacked]


def _all_is_in(chronicle: Chronicle, scene: Scene, overdue: bool) -> bool:
    turn = scene.turn
    if turn.called or not slots.open_actions(chronicle, scene):
        return turn.called
    return overdue or slots.missing(chronicle, scene) <= (turn.draft.excused if turn.draft else set())
