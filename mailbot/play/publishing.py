"""Approval: a proposal's effects are applied once, and it becomes a page of the story."""

from datetime import datetime

from msgspec.structs import replace

from engine.gametime import check_end, shifted, write_stamp
from mailbot.play import posting, requests
from mailbot.play.actions import ActionState
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import ActionEntered, TurnPublished
from mailbot.play.proposal import Proposal
from mailbot.play.scene import TOO_FAR, Scene
from mailbot.play.story import PageKind, StoryPage
from mailbot.play.turn import Turn


def publish(chronicle: Chronicle, turn: Turn, proposal: Proposal, approver: Person) -> None:
    check_end("This turn", proposal.slot.end)
    scene, before = chronicle.scene_at(turn), dict(chronicle.sheets)
    approver.posted_after = chronicle.archive.pages.last_id()
    if proposal.published:
        _supersede(chronicle, turn, proposal, proposal.published)
    else:
        _resolve(chronicle, scene, proposal)
    scene.restart_deadline(chronicle.now)
    chronicle.emit(TurnPublished(proposal, approver, before, dict(chronicle.sheets)))


def _resolve(chronicle: Chronicle, scene: Scene, proposal: Proposal) -> None:
    actions, pages, played = chronicle.archive.actions, chronicle.archive.pages, set(proposal.resolution.played)
    start, end, sequence = proposal.start, proposal.slot.end, pages.last_id() + 1
    for action in chronicle.actions_in(scene, start):
        if action.id in scene.turn.deferred:
            posting.move_on(chronicle, action, end)
            chronicle.emit(ActionEntered(chronicle.cast.if_here(action.author), action))
        else:
            actions.change(action, state=ActionState.RESOLVED if action.id in played else ActionState.REPLACED)
    place, talk_goes_on = chronicle.ledger.enter(f"turn {write_stamp(start)}", proposal.effects), scene.turn.deferred
    pages.add(StoryPage(0, chronicle.id, PageKind.TURN, start, end, sequence, proposal.record, place, scene=scene.id))
    chronicle.emit(*scene.close_turn(chronicle.new_turn_id(), end, sequence))
    if talk_goes_on:
        scene.turn.stir(chronicle.now)


def _supersede(chronicle: Chronicle, turn: Turn, proposal: Proposal, published: StoryPage) -> None:
    actions, pages, played = chronicle.archive.actions, chronicle.archive.pages, proposal.setup.actions
    cause = f"retcon {write_stamp(proposal.start)}"
    chronicle.ledger.supersede(published.place or 0, proposal.before, cause, proposal.effects)
    pages.change(published, current=False)
    pages.add(replace(published, id=0, end=proposal.slot.end, record=proposal.record, current=True))
    for action in actions.each({*published.setup.actions, *played}):
        if action.state not in (ActionState.STANDING_ORDER, ActionState.VOID):
            actions.change(action, state=ActionState.RESOLVED if action.id in played else ActionState.REPLACED)
    # A late action that was played answers its request, and those for its earlier versions.
    late = {
        each.id: (it.character, (it.secret, published.setup.free and it.minute), it.id)
        for each, it in requests.late_between(chronicle, published.start, published.end)
    }
    admitted = {(character, slot) for character, slot, id in late.values() if id in played}
    requests.close(chronicle, lambda request: request.id in late and late[request.id][:2] in admitted)
    chronicle.emit(*turn.approve())
    del chronicle.retcons[turn.id]
    if proposal.slot.end != published.end:
        _correct_clock(chronicle, chronicle.scene_at(turn), published, proposal.slot.end)


def _correct_clock(chronicle: Chronicle, scene: Scene, last: StoryPage, clock: datetime) -> None:
    """All that took its time from the old clock goes with it."""
    old = scene.clock
    for page in chronicle.archive.pages.since(chronicle.id, old):
        if page.scene in (last.scene, scene.id):
            chronicle.archive.pages.change(page, start=clock, end=clock)
    for action in chronicle.actions_in(scene, old, datetime.max):
        # In free time a stamp is its writer's choice, unless the clock that they went by was plainly wrong.
        if scene.length or action.stamp == old or action.stamp < clock or old - clock > TOO_FAR:
            chronicle.archive.actions.change(action, stamp=shifted(action.stamp, clock - old))
    scene.correct_clock(clock)
