"""The storyteller's last word: the story, the draft, and what is posted to the list."""

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.commands.vetting import vet_story
from mailbot.letters import drafts
from mailbot.play import drafting, publishing, visibility
from mailbot.play.actions import Proof
from mailbot.play.cast import among
from mailbot.play.events import Announced
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.story import Narration, PageKind
from mailbot.play.turn import Turn
from mailbot.store.rows import Line


class Withheld(Exception):
    """`approve` brings a draft instead. That is no mistake: the rest of the mail is kept, or waits."""

    def __init__(self, why: Phrase) -> None:
        self.why = why


def approve(call: Call, anyway: bool = False) -> Said:
    turn = call.turn
    if not (call.origin.context.digest or turn.draft or turn.retcon or turn.id in call.drafts_wanted):
        raise Refusal("no_draft_to_approve")
    proposal = propose(call.chronicle, turn)
    if why := _objection(call, turn, proposal, anyway):
        call.drafts_wanted.add(turn.id)
        raise Withheld(why)
    later, seen = len(turn.deferred), call.before.get(turn.id)
    call.answer.cards += drafts.unseen_secrets(proposal, seen)
    publish(call, turn, proposal)
    yield say("published", stamp=proposal.start)
    if later:
        yield say("talk_goes_on", count=later)
    if not proposal.published and call.game.go_on():
        yield say("held_mail_follows")


def approve_anyway(call: Call) -> Said:
    return approve(call, anyway=True)


def publish(call: Call, turn: Turn, proposal: Proposal) -> None:
    call.chronicle.emit(*turn.keep_waiting((), call.taken_up))
    scene = call.chronicle.scene_at(turn)
    publishing.publish(call.chronicle, turn, proposal, call.person)
    call.turn_to(scene)
    call.unexcused = ""


def _objection(call: Call, turn: Turn, today: Proposal, anyway: bool) -> Phrase | None:
    """Approval is of a text: the draft's, which is the turn as it was before this mail, plus this mail's narration."""
    seen, digest = call.before.get(turn.id), call.origin.context.digest
    if turn.id in call.reopened:
        if not (anyway and digest):
            return say("retcon_is_unseen")
    elif not (digest and call.answers_this_turn):
        return say("not_a_reply_to_the_draft")
    elif not (seen and turn.draft and seen.is_shown_by(digest)):
        return say("draft_is_stale")
    if seen and today.play != seen.play and (call.unexcused or not anyway):
        return say("more_than_rulings", line=call.unexcused) if call.unexcused else say("rulings_change_the_turn")
    if seen and not turn.retcon and (names := drafting.newly_attacked(call.chronicle, turn, call.entered)):
        return say("defender_has_not_answered", names=names)
    shown = seen if turn.id not in call.reopened else None
    doubts = {each.words for each in today.doubts if not (each.is_name and among(each.words, call.to_be_shown))}
    doubts -= {doubt.words for doubt in (shown.doubts if shown else ())}
    if doubts or today.narration.left_out not in ("", shown and shown.narration.left_out):
        return say("story_is_in_doubt")
    return say("story_is_carried_over") if call.origin.must_preview else None


def narrate(call: Call, text: str, line: Line) -> Said:
    turn = call.turn
    if not text:
        yield say("no_story_below")
    elif text.lower() == "none":
        call.chronicle.emit(*turn.narrate(Narration()))
        yield say("story_removed")
    else:
        story = vet_story(call, text, line)
        call.chronicle.emit(*turn.narrate(Narration(story.text, story.left_out, Proof.KEY)))
        turn.note_quotes(doubt.words for doubt in story.quoted)
        scene = f" in {call.chronicle.scene_at(turn).name}" if len(call.chronicle.scenes) > 1 else ""
        yield say("story_kept", text=story.text, stamp=turn.start, scene=scene)
        if story.left_out:
            yield say("part_left_out", text=story.left_out)


def announce(call: Call, text: str, line: Line) -> Said:
    story = vet_story(call, text, line)
    if not story.text:
        raise Refusal("announcement_is_a_command") if text else Refusal("nothing_to_announce")
    call.left_out += story.left_out
    call.quoted += story.quoted
    call.chronicle.add_page(PageKind.ANNOUNCEMENT, call.scene, visibility.EVERYONE, story.text)
    call.scene.restart_deadline(call.game.now)
    call.chronicle.emit(Announced(call.scene.id, story.text))
    yield say("announced", text=story.text)
    if story.left_out:
        yield say("dropped_left_out", text=story.left_out)


def draft(call: Call) -> Said:
    """It changes no story, so in reply to a turn that is over it is for the open one."""
    turn = call.live_turn or call.scene.turn
    if not turn.draft:
        turn.call()
    call.drafts_wanted.add(turn.id)
    yield say("draft_follows", stamp=turn.start)


def discard(call: Call) -> Said:
    turn = call.turn
    if not (turn.retcon or turn.has_work):
        raise Refusal("no_draft_to_discard")
    call.chronicle.emit(*turn.discard(call.game.now))
    if turn.retcon:
        del call.chronicle.retcons[turn.id]
        yield say("retcon_discarded", stamp=turn.start)
    else:
        yield say("draft_discarded", stamp=turn.start)


def fix(call: Call, number: int, text: str) -> Said:
    """One of the lines that a draft shows waiting. The lines of a kept mail are mended before anything is run."""
    if not call.origin.context.digest or not (lines := list(call.turn.waiting)):
        raise Refusal("nothing_to_fix")
    shown = call.before[call.turn.id].waiting
    if not 1 <= number <= len(shown) or shown[number - 1] not in lines:
        raise Refusal("no_such_line", number=number, count=len(shown))
    at = lines.index(shown[number - 1])
    lines[at : at + 1] = [] if is_none(text) else [text]
    call.chronicle.emit(*call.turn.keep_waiting(lines))
    yield say("waiting_line_dropped") if is_none(text) else say("waiting_line_mended")


def is_none(text: str) -> bool:
    return text.strip(" .!").lower() == "none"
