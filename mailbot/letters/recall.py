"""What the bot remembers for a reader: notes, the who's who, finds, and the story so far."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from engine.gametime import write_stamp
from engine.names import fold
from mailbot.letters import pages
from mailbot.letters.views import Card, Page, Portrait
from mailbot.letters.wording import excerpt
from mailbot.play import memory, visibility
from mailbot.play.cast import Character, Person, among
from mailbot.play.chronicle import Chronicle
from mailbot.play.story import RECORD, STORY, StoryPage

# What the reader may not see must leave no gap that they could count, so many more are looked through than are shown.
PAGES_SEARCHED = 200
_PAGES_SO_FAR, _AROUND_A_FIND = 5, 150


def notes(found: Iterable[StoryPage]) -> list[Card]:
    topics: dict[str, list[StoryPage]] = {}
    for page in found:
        topics.setdefault(fold(page.record.topic), []).append(page)
    return [
        Card(each[0].record.topic, lines=tuple(f"{write_stamp(x.start)}: {x.record.narration}" for x in each))
        for _, each in sorted(topics.items())
    ]


def whos_who(chronicle: Chronicle, reader: Person | None) -> Iterator[Portrait]:
    """The cast, those who have left it, and then the rest of the lore."""
    cast, lore = chronicle.cast, {page.record.topic: page.record.narration for page in memory.lore(chronicle)}
    for character in visibility.known([*cast.characters.values(), *cast.departed.values()], reader):
        entries = [lore.pop(topic) for topic in list(lore) if among(topic, [character])]
        own = character.id in cast.characters and visibility.sees_sheet(reader, character)
        sheet = chronicle.rules.describe(chronicle.sheets[character.id]) if own else {}
        yield Portrait(character.name, ". ".join([_role(chronicle, character), *entries]), sheet)
    yield from (Portrait(topic, text, {}) for topic, text in sorted(lore.items()))


def _role(chronicle: Chronicle, character: Character) -> str:
    role = ("A hidden NPC" if character.hidden else "An NPC") if character.npc else "A player's character"
    if character.aliases:
        role += f", also known as {', '.join(character.aliases)}"
    if character.id in chronicle.cast.departed:
        return f"{role}, who has left the story"
    return (
        f"{role}, in {chronicle.scene_of(character).name}" if len(chronicle.scenes) > 1 and character.present else role
    )


def find(found: memory.Find, words: Sequence[str]) -> Card:
    """A passage, from a little before the first of the words."""
    wanted = tuple(word.strip() for word in words)
    hits = (each.start() for each in memory.WORD.finditer(found.text) if any(x in fold(each[0]) for x in wanted))
    start = found.text.rfind(" ", 0, max(0, next(hits, 0) - _AROUND_A_FIND)) + 1
    text = "… " * bool(start) + excerpt(found.text[start:], 3 * _AROUND_A_FIND)
    heading = pages.heading(
        pages.page_view(found.page.kind, found.page.start, replace(found.page.record, parts=[]), None)
    )
    return Card(f"{heading}, {found.who}" if found.who else heading, story=text)


def since_last_post(chronicle: Chronicle, reader: Person) -> list[Page]:
    return list(
        pages.readable(
            chronicle.archive.pages.latest(chronicle.id, PAGES_SEARCHED, RECORD, reader.posted_after), reader
        )
    )


def story_so_far(chronicle: Chronicle, reader: Person) -> list[Card]:
    """The last pages in brief, and the latest narration whole."""
    story = list(pages.readable(chronicle.archive.pages.latest(chronicle.id, PAGES_SEARCHED // 4, STORY), reader))
    if not story:
        return []
    latest = next((page for page in reversed(story) if page.narration), None)
    shown = story[-_PAGES_SO_FAR:]
    cards = list(
        pages.page_cards(
            replace(_in_brief(page), narration="") if page is latest else _in_brief(page) for page in shown
        )
    )
    ending = [Card("The latest narration", story=excerpt(latest.narration, 8000))] if latest else []
    return [
        Card("The story so far", ("For all of it, reply: book",)),
        *(x for x in cards if x.story or x.passages),
        *ending,
    ]


def _in_brief(page: Page) -> Page:
    passages = tuple(replace(each, words=excerpt(each.words)) for each in page.passages[:12])
    return replace(page, narration=excerpt(page.narration, 600), passages=passages)
