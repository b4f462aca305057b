"""The story as each reader may see it. Every view of a turn, in any letter or export, is built here."""

from collections.abc import Callable, Iterable
from datetime import datetime

from engine import Outcome, Sheet, Verdict, World
from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Card, Deed, Page, Passage
from mailbot.store.game import Person
from mailbot.store.rows import PageKind, Part, Record, StoryPage
from mailbot.table.table import Table

_IN_WORDS = {
    None: "",
    Verdict.SUCCESS: "success",
    Verdict.PARTIAL: "partial success",
    Verdict.DRAW: "a draw",
    Verdict.FAILURE: "failure",
    Verdict.CANCELLED: "does not happen",
}


def page_view(kind: str, start: datetime, record: Record, reader: Person | None = None) -> Page:
    """With no reader, the page is as the list sees it."""
    shown = passages(record.parts, reader)
    return Page(kind, write_stamp(start), spell_stamp(start), record.scene, record.narration, shown, record.retconned)


def readable(pages: Iterable[StoryPage], reader: Person | None) -> Iterable[Page]:
    for page in pages:
        if page.kind != PageKind.FACT or (reader and (reader.storyteller or reader.id == page.record.witness)):
            yield page_view(page.kind, page.start, page.record, reader)


def passages(parts: Iterable[Part], reader: Person | None) -> tuple[Passage, ...]:
    storyteller = reader is not None and reader.storyteller
    shown = []
    for part in parts:
        own = reader is not None and reader.id == part.witness
        if storyteller or own or part.public:
            shown.append(passage(part, full_deed if storyteller else own_deed if own else public_deed))
    return tuple(shown)


def passage(part: Part, deed: Callable[[Outcome], Deed]) -> Passage:
    deeds = [*map(deed, part.outcomes), *map(Deed, part.notes)]
    if not deeds and not part.words:
        deeds = [Deed("Lets the moment pass.")]
    return Passage(part.character, part.words, tuple(deeds), secret=not part.public)


def public_deed(outcome: Outcome) -> Deed:
    """No numbers: they would betray secret actions and hidden sheets."""
    return Deed(_sentence(outcome), _IN_WORDS[outcome.verdict], remarks=outcome.story)


def own_deed(outcome: Outcome) -> Deed:
    """The player's own pool and cost, but not what it was up against."""
    working = f"{outcome.working} (cost {outcome.cost} AP)" if outcome.cost else outcome.working
    return Deed(_sentence(outcome), _IN_WORDS[outcome.verdict], working, outcome.story)


def full_deed(outcome: Outcome) -> Deed:
    text, working = f"{outcome.label}, {outcome.deed}", outcome.arithmetic if outcome.working else ""
    return Deed(text, _IN_WORDS[outcome.verdict], working, outcome.details + outcome.story)


def _sentence(outcome: Outcome) -> str:
    return outcome.deed[:1].upper() + outcome.deed[1:]


def page_card(page: Page) -> Card:
    what = {PageKind.ANNOUNCEMENT: "announced", PageKind.SCENE: f"new scene, {page.scene}", PageKind.FACT: "allowed"}
    remark = "retconned" if page.retconned else what.get(PageKind(page.kind))
    return Card(f"{page.stamp} ({remark})" if remark else page.stamp, story=page.narration, passages=page.passages)


def sheet_card(table: Table, name: str, sheet: Sheet | None = None) -> Card:
    return Card(f"{name}'s sheet", facts=table.rules.describe(sheet or table.game.sheets[name]))


def sheet_changes(table: Table, name: str, before: World, after: World) -> list[str]:
    if before[name] == after[name]:
        return []
    was, now = table.rules.describe(before[name]), table.rules.describe(after[name])
    changed = [heading for heading in was | now if was.get(heading) != now.get(heading)]
    return [f"{heading} {was.get(heading, 'none')} → {now.get(heading, 'none')}" for heading in changed]
