"""Drafts: a proposal laid out for the storytellers. A preview of an announcement is one too."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice

from msgspec.structs import replace

from engine.gametime import spell_stamp, write_stamp
from mailbot.letters import advice, bulletins, pages
from mailbot.letters.envelope import estimated_size
from mailbot.letters.shortening import weight
from mailbot.letters.slips import Context
from mailbot.letters.subjects import Addressing, in_scene
from mailbot.letters.views import Button, Card, Copy, Deed, Draft, Kind, Letter, Passage
from mailbot.letters.wording import word
from mailbot.play import retcons, visibility
from mailbot.play.chronicle import Chronicle
from mailbot.play.doubts import Doubt
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.story import Part, StoryPage
from mailbot.reading.notation import mentions_in

_MOST_LISTED = 20
USUAL_LIMIT = 40 * 1024
_APPROVE = Button("Approve", "approve")


def draft(chronicle: Chronicle, mail: Addressing, proposal: Proposal, unconfirmed: Iterable[str]) -> Letter:
    parts, published, story = proposal.record.parts, proposal.published, proposal.narration
    # A retcon moves the clock only if it gives the latest turn another end.
    clock = None if published and published.end == proposal.slot.end else proposal.slot.end
    post = bulletins.resolution(chronicle, mail, proposal, clock)
    view = Draft(
        date=spell_stamp(proposal.start),
        retcon=published is not None,
        questions=(
            *_doubts(proposal.doubts, story.left_out),
            *_waiting(proposal.waiting),
            *advice.questions(chronicle, proposal),
        ),
        warnings=(*advice.warnings(chronicle, proposal), *unconfirmed, *_too_large(post, mail, story.text)),
        # Public words stand whole in the text to be posted.
        public=tuple(
            _passage(part, "") for part in parts if visibility.is_public(part) and (part.outcomes or part.notes)
        ),
        secret=tuple(_passage(part, part.words) for part in parts if not visibility.is_public(part)),
        sheets=tuple(
            f"{each.name}: {'; '.join(changes)}"
            for each in proposal.setup.cast
            if (changes := pages.sheet_changes(chronicle.rules, proposal.before[each.id], proposal.after[each.id]))
        ),
        differences=tuple(_differences(chronicle, proposal, published)) if published else (),
        later=(),
        post=post,
    )
    suggested = "\n".join(question.line for question in view.questions if question.line.startswith("dc "))
    buttons = [_APPROVE, Button("Narrate and approve", "approve\nnarration:\n")]
    buttons += [Button("Set difficulties", suggested)] if suggested else []
    return Letter(
        Kind.DRAFT,
        in_scene(chronicle, title_of(proposal.start, view.retcon), proposal.record.title),
        (),
        tuple(buttons),
        view,
    )


def unseen_secrets(approved: Proposal, seen: Proposal | None) -> list[Card]:
    """After `approve anyway`, the list's copy shows what came of the rulings, but not what came of them in secret."""
    shown = seen.record.parts if seen else []
    parts = (x for x in approved.record.parts if x.outcomes and not visibility.is_public(x) and x not in shown)
    passages = tuple(_passage(part, "") for part in parts)
    return [Card("Secret: not for the list", passages=passages)] if passages else []


def title_of(start: datetime, retcon: bool) -> str:
    return f"{'Retcon draft' if retcon else 'Draft'}: {spell_stamp(start)}"


def preview(post: Letter, doubts: Sequence[Doubt], left_out: str, others: Sequence[str]) -> Letter:
    """`others` are the other lines of its mail."""
    questions = [*_doubts(doubts, left_out)]
    if others:
        questions.append(Copy("These lines of your mail wait too. Approving this runs them:", "\n".join(others)))
    view = Draft(post.page.date if post.page else "", False, tuple(questions), (), (), (), (), (), (), post)
    return Letter(Kind.DRAFT, "Preview of your announcement", (), (_APPROVE, Button("Drop it", "discard")), view)


def _too_large(post: Letter, mail: Addressing, narration: str) -> Iterator[str]:
    pictures = sum(each.size for each in mentions_in(narration)) if post.page and post.page.pictures else 0
    # Sealing it to see would cost as much as the draft.
    if mail.relay or pictures * 1.37 + weight(post) * 4 + 4000 < USUAL_LIMIT:
        return
    if (size := estimated_size(post, mail.title, None) + pictures * 1.37) > USUAL_LIMIT:
        yield (
            f"The post comes to about {size / 1024:,.0f} KB. Mailman holds one of over {USUAL_LIMIT // 1024} KB for a "
            "moderator, unless the list's owner has raised that limit."
        )


def _doubts(doubts: Sequence[Doubt], left_out: str) -> Iterator[Copy]:
    if left_out:
        yield Copy(
            "This was in your story, and is LEFT OUT. It begins like a command, a private word or a signature:",
            left_out.strip(),
        )
        yield Copy(
            "Nothing in it is run: send its commands again, unless you have. If it is all story, reply:",
            "confirm",
        )
        yield Copy("If it is your signature, to drop it from all your mail, reply:", "signature")
    for doubt in doubts[:_MOST_LISTED]:
        what = "names someone who is hidden" if doubt.is_name else "is also in a secret or a private letter"
        marked = f"{doubt.before}»{' '.join(doubt.words.split())}«{doubt.after}".strip()
        yield Copy(f"The marked part {what}. If you approve, the players read it as you wrote it:", marked)
    if len(doubts) > _MOST_LISTED:
        yield Copy(f"There are {len(doubts) - _MOST_LISTED} more such parts.")


def _waiting(lines: Sequence[str]) -> Iterator[Copy]:
    if lines:
        numbered = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
        yield Copy(
            'These lines of yours wait, and run once you approve. To drop the first, write "fix 1: none".', numbered
        )


def _passage(part: Part, words: str) -> Passage:
    passage = pages.passage(part, visibility.Sight.ALL)
    return replace(
        passage, words=words, deeds=passage.deeds or (Deed("No orders: what comes of it is yours to tell."),)
    )


def _differences(chronicle: Chronicle, proposal: Proposal, published: StoryPage) -> Iterator[str]:
    was = {outcome.label: outcome for outcome in retcons.outcomes_of(published)}
    now = {outcome.label: outcome for outcome in proposal.resolution.outcomes}
    for label in was | now:
        before, after = (side[label].arithmetic if label in side else "no such order" for side in (was, now))
        if before != after:
            yield f"{label} was: {before}. Now: {after}."
    old_parts, new_parts = (
        {(part.name, "public" if visibility.is_public(part) else "secret"): part.words for part in record.parts}
        for record in (published.record, proposal.record)
    )
    for name, kind in old_parts | new_parts:
        if old_parts.get((name, kind)) != (words := new_parts.get((name, kind))):
            gone = "no longer secret, or gone" if kind == "secret" else "gone"
            yield f"{name}'s {kind} action is {gone if words is None else 'new or changed'}."
    if published.record.narration != proposal.record.narration:
        yield "The narration is new."
    if published.end != proposal.slot.end:
        yield f"The clock goes from {write_stamp(published.end)} to {write_stamp(proposal.slot.end)}."
    old = retcons.sheets_as_published(chronicle, proposal, published)
    for each in proposal.setup.cast:
        for change in pages.sheet_changes(chronicle.rules, old[each.id], proposal.after[each.id]):
            yield f"{each.name} after this turn: {change}"


def later(chronicle: Chronicle, context: Context) -> tuple[str, ...]:
    """What a retcon would unsettle. That may take all of the story to find, so it is left until the draft is sealed."""
    turn = chronicle.turn(context.turn.id or 0) if context.turn else None
    if not (turn and (proposal := propose(chronicle, turn)).published and proposal.is_shown_by(context.digest)):
        return ()  # The draft can no longer be approved.
    turns = retcons.unsettled(chronicle, proposal, proposal.published)
    shown = [f"{write_stamp(start)}: {'; '.join(map(word, each))}." for start, each in islice(turns, _MOST_LISTED)]
    return (*shown, f"And {more} more.") if (more := sum(1 for _ in turns)) else tuple(shown)
