"""When the storytellers get a draft. No command has to ask for one: a turn is compared with what they last saw."""

from mailbot.play import slots
from mailbot.play.alarm import Alarm
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Drafted
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.scene import Scene
from mailbot.play.turn import Turn


def shown(chronicle: Chronicle, turn: Turn) -> Proposal | None:
    """Today's proposal, if the turn's draft still shows it."""
    if turn.draft and (proposal := propose(chronicle, turn)).is_shown_by(turn.draft.digest):
        return proposal
    return None


def issue(chronicle: Chronicle, turn: Turn, to: tuple[Person, ...] | None = None) -> None:
    """To every storyteller, unless it is known that they have it."""
    excused = set()
    if not turn.retcon:
        scene = chronicle.scene_at(turn)
        lineup = slots.lineup_of(chronicle, scene)
        excused = slots.missing(chronicle, scene) | (lineup.by_id.keys() - lineup.awaited)
    readers = chronicle.cast.storytellers() if to is None else to
    chronicle.emit(turn.show(propose(chronicle, turn), readers, excused, chronicle.now))


def send_to(chronicle: Chronicle, turn: Turn, storyteller: Person) -> None:
    """The draft again or, if it is stale, a new one."""
    if proposal := shown(chronicle, turn):
        chronicle.emit(Drafted((storyteller,), proposal, again=True))
    else:
        issue(chronicle, turn)


def is_expected(chronicle: Chronicle, turn: Turn) -> bool:
    """Whether a storyteller who has just changed the turn would look for a draft of it."""
    return bool(turn.retcon or turn.draft) or _all_is_in(chronicle, chronicle.scene_at(turn), overdue=False)


def is_due(chronicle: Chronicle, scene: Scene, settle: float, alarm: Alarm) -> bool:
    """Whether the open turn, which has no draft or a stale one, should be drafted unasked."""
    overdue = alarm.passed(scene.due)
    if not _all_is_in(chronicle, scene, overdue):
        return False
    return (overdue and scene.turn.changed <= (scene.due or 0)) or alarm.settled(scene.turn.changed + settle)


def _all_is_in(chronicle: Chronicle, scene: Scene, overdue: bool) -> bool:
    turn = scene.turn
    if turn.called or not slots.open_actions(chronicle, scene):
        return turn.called
    return overdue or slots.missing(chronicle, scene) <= (turn.draft.excused if turn.draft else set())
