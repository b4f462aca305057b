"""Who may see what. Every letter, export, warning and clock asks here, and nothing else decides.

A reader of `None` is the list.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import IntEnum

from engine import RuleSet
from engine.keywords import Takes
from engine.margins import NOTES
from engine.names import fold
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import Cast, Character, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.doubts import Doubt, Public, hidden_names, private_words
from mailbot.play.story import STORY, Audience, PageKind, Part, StoryPage

EVERYONE = Audience(public=True)
# How far back the story is searched for what is public already, and for secrets that a text may repeat.
_RECENT_PAGES = 20
# A row of a sheet.
MARKED_SECRET = re.compile(r"(?i)[^:]{0,30}\b(?:secrets?|private|hidden)\b[^:]{0,30}:")


class Sight(IntEnum):
    """How much of a record a reader sees."""

    NOTHING = 0
    STORY = 1
    OWN_NUMBERS = 2
    ALL = 3


def only(*people: Person) -> Audience:
    return Audience(people=frozenset(person.id for person in people))


def for_a_note(writer: Person) -> Audience:
    """Storytellers share theirs. A player's are for nobody else."""
    return Audience() if writer.storyteller else Audience(people=frozenset({writer.id}), alone=True)


def sight(audience: Audience, reader: Person | None, as_player: bool = False) -> Sight:
    if reader and reader.storyteller and not (as_player or audience.alone):
        return Sight.ALL
    if reader and reader.id in audience.people:
        return Sight.OWN_NUMBERS
    return Sight.STORY if audience.public else Sight.NOTHING


def readable(pages: Iterable[StoryPage], reader: Person | None) -> Iterator[StoryPage]:
    return (page for page in pages if sight(page.record.audience, reader))


def is_public(part: Part) -> bool:
    return sight(part.audience, None) > Sight.NOTHING


# Characters


def sees_sheet(reader: Person | None, character: Character) -> bool:
    return reader is not None and (reader.storyteller or character.player == reader.id)


def known(characters: Iterable[Character], reader: Person | None) -> list[Character]:
    return [each for each in characters if not each.hidden or sees_sheet(reader, each)]


def is_hidden_now(cast: Cast, character: Character) -> bool:
    """One who has left can no longer be shown, so `reveal` alone decides."""
    return character.id in cast.characters and cast[character.id].hidden


def unseen_by_author(action: Action, cast: Sequence[Character]) -> frozenset[str]:
    """Those whose names an action's orders must not be able to tell from unknown ones."""
    if action.by_storyteller:
        return frozenset()
    return frozenset(x.name for x in cast if x.hidden and x.player != action.author and not _was_seen(x, action))


def _was_seen(character: Character, action: Action) -> bool:
    """Whether a player posted this while the character was still in view."""
    posted = not action.by_storyteller and action.state != ActionState.STANDING_ORDER
    return posted and 0 < action.id <= character.hidden_after


# Actions that are not resolved yet


def is_overt(action: Action, character: Character, revealed: bool = False) -> bool:
    """Whether all may know that it was made. Only such an action moves the clock, starts it, or ends an absence."""
    return not (character.hidden or action.state == ActionState.STANDING_ORDER) and (revealed or not action.secret)


def knows_of(reader: Person | None, action: Action, character: Character) -> bool:
    # What a storyteller has entered for someone is news to the others until it is resolved.
    return sees_sheet(reader, character) or (is_overt(action, character) and not action.by_storyteller)


def words_for(chronicle: Chronicle, reader: Person, action: Action) -> str:
    """An action's text for its character's player, or nothing if it may hold what is not theirs to read."""
    if reader.storyteller or action.author == reader.id:
        return action.text
    if action.by_storyteller:
        return "" if doubts_in(chronicle, [action.text], reader=reader, but=action.id) else action.text
    return "" if action.secret else action.text


# Actions as they are resolved


def audience_of(
    cast: Cast, action: Action, involved: Sequence[Character], secret: bool, revealed: bool, published: Part | None
) -> Audience:
    """`involved` is the actor and its targets as they were in that turn. A retcon adds no reader but by `reveal`."""
    unseen = [each for each in involved if each.hidden and not _was_seen(each, action)]
    hidden = [each for each in unseen if not revealed or is_hidden_now(cast, each)]
    # A secret stays with the person who wrote it, whoever plays the character later.
    witness = action.author if action.secret and not action.by_storyteller else involved[0].player
    people = published.audience.people if published else frozenset({witness} if witness else ())
    if action.by_storyteller:
        people = frozenset(id for id in people if all(each.player == id for each in hidden))
    return Audience(not secret and not hidden, people)


# Text on its way to a wider audience


def doubts_in(
    chronicle: Chronicle,
    texts: Iterable[str],
    names_in: Iterable[str] = (),
    turn: Sequence[Action] = (),
    reader: Person | None = None,
    but: int = 0,
    written_after: int | None = None,
) -> list[Doubt]:
    """What may be private in a storyteller's texts. `names_in` are searched for hidden names alone.

    `turn` is the actions of a past turn that the texts belong to, and `but` is the action that they come from.
    An announcement that is `written_after` the page with that id has not been posted yet.
    """
    text, other = "\n\n".join(texts), "\n\n".join(names_in)
    if not (text.strip() or other.strip()):
        return []
    public = already_public(chronicle, turn, written_after=written_after)
    doubts = hidden_names(f"{text}\n\n{other}", _secret_names(chronicle.cast, reader), public)
    return doubts + private_words(text, secret_words(chronicle, turn, but), public)


def already_public(
    chronicle: Chronicle, turn: Sequence[Action] = (), also: Iterable[str] = (), written_after: int | None = None
) -> Public:
    def texts() -> Iterator[str]:
        yield from also
        yield from (name for each in known(chronicle.cast.characters.values(), None) for name in each.names)
        yield from (each.narration.text for each in chronicle.turns() if each.narration.by_hand)
        for action in _pending(chronicle, turn):
            came_by_list = not action.by_storyteller or action.proof == Proof.LIST
            if came_by_list and is_overt(action, chronicle.cast[action.character]):
                yield action.text
        for page in readable(_recent_pages(chronicle), None):
            if written_after is not None and page.id > written_after and page.kind != PageKind.TURN:
                continue
            yield from (page.record.title, page.record.narration)
            yield from (text for part in page.record.parts if is_public(part) for text in told_in(part))

    return Public(texts())


def secret_words(chronicle: Chronicle, turn: Sequence[Action] = (), but: int = 0) -> Iterator[str]:
    yield from (passage for each in chronicle.turns() for passage in each.quoted)
    yield from (request.text for request in chronicle.archive.requests.without_action(chronicle.id))
    for action in _pending(chronicle, turn):
        revealed = any(action.id in each.rulings.revealed for each in chronicle.turns())
        if action.id != but and (chronicle.cast[action.character].hidden or (action.secret and not revealed)):
            yield from _free_words(chronicle.rules, action.text)
    for sheet in chronicle.sheets.values():
        yield from filter(MARKED_SECRET.match, sheet[NOTES])
    private = chronicle.archive.pages.latest(
        chronicle.id, _RECENT_PAGES, (PageKind.TOLD, PageKind.ASKED, PageKind.NOTE)
    )
    # A player's notes are not a storyteller's to find.
    yield from (page.record.narration for page in private if not page.record.audience.alone)
    for page in _recent_pages(chronicle):
        if not sight(page.record.audience, None):
            yield page.record.narration
        yield from (part.words for part in page.record.parts if not is_public(part))


def _free_words(rules: RuleSet, text: str) -> list[str]:
    """Keywords and traits are nobody's secret."""
    post = rules.grammar.split(text)
    return [post.prose, *(x.body.partition(" - ")[2] if x.keyword.takes is Takes.POOL else x.body for x in post.lines)]


def told_in(part: Part) -> list[str]:
    """All of a part that is not numbers."""
    return [part.name, part.words, *part.notes, *(text for each in part.outcomes for text in (each.deed, *each.story))]


def _secret_names(cast: Cast, reader: Person | None) -> list[str]:
    everyone = [*cast.characters.values(), *cast.departed.values()]
    if not (hidden := [each for each in everyone if each.hidden and not sees_sheet(reader, each)]):
        return []
    in_the_open = {fold(name) for each in known(cast.characters.values(), reader) for name in each.names}
    return [name for each in hidden for name in each.names if fold(name) not in in_the_open]


def _pending(chronicle: Chronicle, turn: Sequence[Action]) -> list[Action]:
    scenes = chronicle.scenes.values()
    return [*turn, *(action for scene in scenes for action in chronicle.actions_in(scene, scene.clock, datetime.max))]


def _recent_pages(chronicle: Chronicle) -> list[StoryPage]:
    reopened = chronicle.archive.pages.each(turn.past.page for turn in chronicle.retcons.values())
    return [*chronicle.archive.pages.latest(chronicle.id, _RECENT_PAGES, (*STORY, PageKind.LORE)), *reopened]
