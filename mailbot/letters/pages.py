"""The story and the sheets as views. Every view of a turn, in any letter or export, is built here."""

import dataclasses
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import reduce

from msgspec.structs import replace

from engine import Outcome, RuleSet, Sheet, Verdict
from engine.gametime import spell_stamp, write_stamp
from engine.hands import ATTEMPT
from mailbot.letters.views import Card, Deed, Page, Passage, Picture
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.story import PageKind, Part, Record, StoryPage
from mailbot.play.visibility import Sight
from mailbot.reading.notation import mentions_in, without_pictures

_IN_WORDS = {
    None: "",
    Verdict.SUCCESS: "success",
    Verdict.PARTIAL: "partial success",
    Verdict.DRAW: "a draw",
    Verdict.FAILURE: "failure",
    Verdict.CANCELLED: "cancelled",
}


def page_view(kind: str, start: datetime, record: Record, reader: Person | None) -> Page:
    seen = [(part, sight) for part in record.parts if (sight := visibility.sight(part.audience, reader))]
    blows: dict[str, set[str]] = {}
    for outcome in (outcome for part, _ in seen for outcome in part.outcomes):
        blows.setdefault(outcome.target or "", set()).update(outcome.story)
    shown = tuple(passage(_without(part, blows.get(part.name, set())), sight) for part, sight in seen)
    return illustrated(
        Page(
            kind,
            write_stamp(start),
            spell_stamp(start),
            record.title,
            record.narration,
            shown,
            record.retconned,
            topic=record.topic,
        )
    )


def _without(part: Part, told: set[str]) -> Part:
    """A defender's part repeats what the attack did, for their result. On a page, the attack has said it."""
    if not told:
        return part
    outcomes = [
        each if each.target else dataclasses.replace(each, story=tuple(x for x in each.story if x not in told))
        for each in part.outcomes
    ]
    notes = [reduce(lambda note, said: note.replace(f" {said}", ""), sorted(told), each) for each in part.notes]
    return replace(part, outcomes=outcomes, notes=notes)


def pictures_in(text: str) -> tuple[Picture, ...]:
    return tuple(Picture(each.id, each.name, each.width) for each in mentions_in(text))


def illustrated(page: Page) -> Page:
    """Its narration's pictures are shown. Those of posts are only named, but in the book."""
    return replace(page, narration=without_pictures(page.narration), pictures=pictures_in(page.narration))


def readable(pages: Iterable[StoryPage], reader: Person | None) -> Iterable[Page]:
    return (page_view(page.kind, page.start, page.record, reader) for page in visibility.readable(pages, reader))


def passage(part: Part, sight: Sight) -> Passage:
    # What never happened is no part of the story.
    told = [each for each in part.outcomes if sight > Sight.STORY or each.verdict is not Verdict.CANCELLED]
    deeds = [*(_deed(outcome, sight) for outcome in told), *map(Deed, part.notes)]
    if not deeds and not part.words:
        deeds = [Deed("Gets no chance to act." if part.outcomes else "Lets the moment pass.")]
    return Passage(part.name, part.words, tuple(deeds), secret=not visibility.is_public(part))


def _deed(outcome: Outcome, sight: Sight) -> Deed:
    sentence, verdict = outcome.deed[:1].upper() + outcome.deed[1:], _IN_WORDS[outcome.verdict]
    if sight is Sight.ALL:
        working = outcome.arithmetic if outcome.working else ""
        return Deed(f"{outcome.label}, {outcome.deed}", verdict, working, outcome.details + outcome.story)
    if sight is Sight.OWN_NUMBERS:  # The player's own pool and cost, but not what it was up against.
        working = f"{outcome.working} (cost {outcome.cost} AP)" if outcome.cost else outcome.working
        return Deed(sentence, verdict, working, outcome.story)
    if outcome.deed in (ATTEMPT, "acts") and verdict:  # Format 0001 has the second.
        return Deed(f"The attempt ends in {verdict}.", remarks=outcome.story)
    return Deed(sentence, verdict, remarks=outcome.story)


def heading(page: Page) -> str:
    what = {
        PageKind.ANNOUNCEMENT: "announced",
        PageKind.SCENE: f"new scene, {page.scene}",
        PageKind.FACT: "allowed",
        PageKind.TOLD: f"in private, for {page.topic}",
        PageKind.ASKED: f"asked by {page.topic}",
        PageKind.NOTE: f"note on {page.topic}",
        PageKind.LORE: f"lore on {page.topic}",
        PageKind.IMPORTED: "from the archive",
    }
    remarks = filter(None, (what.get(PageKind(page.kind), page.scene), "retconned" * page.retconned))
    return f"{page.stamp} ({remark})" if (remark := ", ".join(remarks)) else page.stamp


def page_cards(pages: Iterable[Page]) -> Iterator[Card]:
    """A turn's narration comes after its posts."""
    for page in pages:
        story = "\n\n".join([page.narration, *(f"[picture: {each.name}]" for each in page.pictures)]).strip()
        yield Card(heading(page), story="" if page.passages else story, passages=page.passages)
        if page.passages and story:
            yield Card(story=story)


def sheet_card(rules: RuleSet, name: str, sheet: Sheet) -> Card:
    return Card(f"{name}'s sheet", facts=rules.describe(sheet))


def sheet_changes(rules: RuleSet, before: Sheet, after: Sheet) -> list[str]:
    if before == after:
        return []
    was, now = rules.describe(before), rules.describe(after)
    changed = [heading for heading in was | now if was.get(heading) != now.get(heading)]
    blank = {heading: "0" if (was | now)[heading].isdigit() else "none" for heading in changed}
    return [f"{each} {was.get(each, blank[each])} → {now.get(each, blank[each])}" for each in changed]
