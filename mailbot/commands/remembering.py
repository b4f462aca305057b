"""Notes, lore, and looking things up."""

from collections.abc import Iterable
from itertools import islice

from mailbot.commands.approval import is_none
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters import pages, recall
from mailbot.letters.views import Card
from mailbot.letters.wording import opening
from mailbot.play import memory, visibility
from mailbot.play.cast import mentions
from mailbot.play.events import Dropped, LoreWritten
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import PageKind

MOST_FINDS, _MOST_WORDS, _MOST_RECAPPED = 20, 12, 30


def note(call: Call, topic: str, text: str) -> Said:
    chronicle, writer = call.chronicle, call.person
    if not text:
        raise Refusal("nothing_after_colon")
    if is_none(text):
        if not (own := memory.on_topic(memory.notes_of(chronicle, writer), topic)):
            raise Refusal("no_notes_on", topic=topic)
        memory.forget(chronicle, own)
        chronicle.emit(*(Dropped(say("dropped_entry", topic=topic, text=each.record.narration)) for each in own))
        yield say("forgotten", topic=topic)
    else:
        scene = call.meant_scene or chronicle.first_scene
        chronicle.add_page(PageKind.NOTE, scene, visibility.for_a_note(writer), text, topic)
        yield say("noted_for_storytellers" if writer.storyteller else "noted", topic=topic, text=text)


def notes(call: Call, topic: str | None) -> Said:
    own = memory.notes_of(call.chronicle, call.person)
    found = [each for each in own if mentions(each.record.topic, topic)] if topic else own
    call.answer.cards += _under(f"Notes on {topic}" if topic else "Notes", recall.notes(found))
    yield say("here_it_is") if found else say("no_notes_on", topic=topic) if topic else say("no_notes")


def lore(call: Call, entry: str, text: str) -> Said:
    chronicle, scene = call.chronicle, call.meant_scene or call.chronicle.first_scene
    if not text:
        raise Refusal("nothing_after_colon")
    memory.forget(chronicle, earlier := memory.on_topic(memory.lore(chronicle), entry))
    lost = (each.record.narration for each in earlier if each.record.narration not in text)
    chronicle.emit(*(Dropped(say("dropped_entry", topic=entry, text=each)) for each in lost))
    if is_none(text):
        yield say("forgotten", topic=entry)
    else:
        chronicle.add_page(PageKind.LORE, scene, visibility.EVERYONE, text, entry)
        chronicle.emit(LoreWritten(scene.id, entry, text))
        yield say("lore_written", topic=entry, text=text)


def cast(call: Call) -> Said:
    portraits = recall.whos_who(call.chronicle, call.person)
    call.answer.cards += _under("Who is who", [Card(each.name, story=each.role) for each in portraits])
    yield say("here_it_is")


def search(call: Call, words: str) -> Said:
    if not 0 < len(sought := memory.sought(words)) <= _MOST_WORDS:
        raise Refusal("search_needs_words", most=_MOST_WORDS)
    finds = list(islice(memory.search(call.chronicle, call.person, sought), MOST_FINDS + 1))
    call.answer.cards += _under(f"Search: {opening(words)}", [recall.find(each, sought) for each in finds[:MOST_FINDS]])
    if len(finds) > MOST_FINDS:
        yield say("found_many", most=MOST_FINDS)
    else:
        yield say("found", count=len(finds)) if finds else say("found_nothing")


def recap(call: Call) -> Said:
    news = recall.since_last_post(call.chronicle, call.person)
    call.answer.cards += _under("Recap", pages.page_cards(news[-_MOST_RECAPPED:]))
    if len(news) > _MOST_RECAPPED:
        yield say("recap_is_long", most=_MOST_RECAPPED)
    else:
        yield say("since_you_posted") if news else say("nothing_since")


def _under(heading: str, cards: Iterable[Card]) -> list[Card]:
    """One answer may hold several of these."""
    return [Card(heading), *found] if (found := list(cards)) else []


def book(call: Call) -> Said:
    call.answer.book = True
    yield say("book_is_attached")
