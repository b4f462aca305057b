"""The storyteller's last word: the story, the draft, and what is posted to the list."""

from engine import Mistake
from engine.gametime import write_stamp
from engine.names import listed
from mailbot.commands.call import Call
from mailbot.commands.quoting import check_story
from mailbot.store.game import Bench
from mailbot.store.rows import PageKind, Record
from mailbot.table import publishing
from mailbot.table.names import hidden_names_in
from mailbot.table.proposals import Proposal, propose


def approve(call: Call) -> str:
    draft = _seen_draft(call).draft
    proposal = propose(call.table, call.bench)
    if not draft or proposal.gist != draft.gist:
        raise Mistake(
            "Not published: your rulings change a verdict or a sheet, so a new draft follows. "
            "To publish without seeing it first, write: approve anyway"
        )
    story = proposal.bench.narration
    if draft.stale and story != call.origin.about.narration and (named := hidden_names_in(call.table, story)):
        raise Mistake(
            f"Not published: the story names {listed(named)}, still hidden. If you mean to, approve the new draft."
        )
    return _publish(call, proposal)


def approve_anyway(call: Call) -> str:
    if not (call.reopened and call.origin.about.revision):
        _seen_draft(call)
    return _publish(call, propose(call.table, call.bench))


def _seen_draft(call: Call) -> Bench:
    bench = call.bench
    if call.fresh:
        return bench
    if call.reopened:
        raise Mistake("Not published: you have not seen the draft of this retcon yet. It follows.")
    if call.origin.about.revision:
        newer = bench.draft and (not bench.draft.stale or bench.wanted)
        advice = (
            "Reply to the newest one." if newer else "A new one follows once the posts settle. For it now, write: draft"
        )
        raise Mistake(f"Not published: the turn has changed since that draft. {advice}")
    if bench.draft:
        raise Mistake("Not published: only a reply to the draft itself can approve it. The current one follows.")
    raise Mistake("There is no draft to approve. To stop waiting for the players, write: draft")


def _publish(call: Call, proposal: Proposal) -> str:
    publishing.publish(call.table, proposal, call.person, call.bulletin)
    call.turn_to_open_slot()
    return (
        f"{write_stamp(proposal.start)} is posted to the list. The open turn is {write_stamp(call.table.game.clock)}."
    )


def narrate(call: Call, text: str) -> str:
    bench = call.bench
    if not text:
        return "There is no text below it, so the story is as it was."
    check_story(call, text)
    removed = text.lower() == "none"
    bench.narration, bench.narration_proven, bench.by_hand = "" if removed else text, not removed, None
    call.table.redraft(bench)
    return "The story is removed." if removed else f"Kept as the turn's story: {_length(text)}."


def announce(call: Call, text: str) -> str:
    if not text:
        raise Mistake("There is no text below it to announce.")
    check_story(call, text)
    table = call.table
    publishing.add_page(table, PageKind.ANNOUNCEMENT, Record(table.game.scene, text))
    call.announce(table.game.scene or "From the storyteller", text)
    named = hidden_names_in(table, text)
    return f"Posted to the list: {_length(text)}." + (f" It names {listed(named)}, still hidden." if named else "")


def _length(text: str) -> str:
    count = len(text.split())
    return f"{count} word{'s' * (count != 1)}"


def draft(call: Call) -> str:
    if not call.retcon or call.decided:
        call.turn_to_open_slot()
    bench = call.bench
    if bench.draft and not bench.draft.stale:
        call.resend = True
    else:
        bench.called = True
        call.table.redraft(bench)
    return "The draft follows."


def discard(call: Call) -> str:
    game, bench = call.table.game, call.bench
    call.fresh = False
    if call.retcon and call.slot:
        del game.retcons[call.slot]
        return f"The retcon is dropped, and {write_stamp(call.slot)} stands as it was published."
    if bench == Bench():
        raise Mistake("There is no draft to discard.")
    game.bench = Bench()
    call.table.stir()
    return (
        "The draft is dropped, with its rulings and story. The actions stand, and a clean draft comes when they are in."
    )
