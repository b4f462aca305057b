"""Drafts: a proposal laid out for the storytellers, under a revision that `approve` must name."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.gametime import spell_stamp
from mailbot.letters.views import Button, Deed, Draft, Kind, Letter, Passage
from mailbot.store.game import Bench, Drafted, Person, Verdict
from mailbot.store.rows import About, Part
from mailbot.table import advice, pages, receipts, retcons
from mailbot.table.bulletin import list_letter, public_page
from mailbot.table.proposals import Proposal, propose
from mailbot.table.table import Table


def issue(table: Table, bench: Bench) -> None:
    """Make a new revision and send it to every storyteller."""
    game, proposal = table.game, propose(table, bench)
    game.revisions += 1
    outcomes = proposal.resolution.outcomes
    verdicts = [Verdict(each.character, each.number, each.score, each.against, each.verdict) for each in outcomes]
    bench.draft, bench.wanted = Drafted(game.revisions, proposal.gist, verdicts, table.now), False
    if not bench.page:
        away = {figure.name for figure in proposal.slot.cast if not figure.awaited}
        bench.draft.excused = away.union(table.rules.awaited(proposal.before, proposal.slot))
    _send(table, proposal, table.storytellers())


def send_again(table: Table, bench: Bench, storyteller: Person) -> None:
    _send(table, propose(table, bench), [storyteller])


def about(proposal: Proposal, revision: int | None) -> About:
    played = tuple(declaration.id for declaration in proposal.slot.declarations)
    return About(
        proposal.start, bool(proposal.published), revision, proposal.orders, played, narration=proposal.bench.narration
    )


def _send(table: Table, proposal: Proposal, storytellers: Iterable[Person]) -> None:
    view = _view(table, proposal)
    suggested = "\n".join(question.line for question in view.questions if question.line.startswith("dc "))
    buttons = [Button("Approve", "approve"), Button("Narrate and approve", "approve\nnarration:\n")]
    if suggested:
        buttons.append(Button("Set difficulties", suggested))
    subject = f"{'Retcon draft' if view.retcon else 'Draft'}: {view.date}"
    letter = Letter(Kind.DRAFT, subject, buttons=tuple(buttons), draft=view)
    seen = about(proposal, proposal.bench.draft.revision if proposal.bench.draft else None)
    for storyteller in storytellers:
        table.send(storyteller, letter, seen, topic=f"draft {proposal.start}")


def _view(table: Table, proposal: Proposal) -> Draft:
    parts, published, page = proposal.record.parts, proposal.published, public_page(proposal)
    sheets = [
        f"{figure.name}: {'; '.join(changes)}"
        for figure in proposal.slot.cast
        if (changes := pages.sheet_changes(table, figure.name, proposal.before, proposal.after))
    ]
    return Draft(
        date=spell_stamp(proposal.start),
        retcon=published is not None,
        questions=tuple(advice.questions(table, proposal)),
        warnings=tuple(advice.warnings(table, proposal)),
        # Public words stand whole in the text to be posted.
        public=tuple(_passage(part, receipts.excerpt(part.words)) for part in parts if part.public),
        secret=tuple(_passage(part, part.words) for part in parts if not part.public),
        sheets=tuple(sheets),
        differences=tuple(retcons.differences(table, proposal, published)) if published else (),
        later=tuple(retcons.unsettled(table, proposal, published)) if published else (),
        post=list_letter(
            table, Kind.RESOLUTION, page.stamp, page, table.game.clock if published else proposal.slot.end
        ),
    )


def _passage(part: Part, words: str) -> Passage:
    passage = pages.passage(part, pages.full_deed)
    return replace(
        passage, words=words, deeds=passage.deeds or (Deed("No orders: what comes of it is yours to tell."),)
    )
