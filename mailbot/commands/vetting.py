"""A storyteller's words on their way to the list: what to leave out for now, and what repeats a private letter."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.gametime import spell_stamp
from mailbot.commands.asides import aside_in
from mailbot.commands.call import Call
from mailbot.games import Game
from mailbot.letters.views import Kind
from mailbot.play import visibility
from mailbot.play.cast import Character, CharacterId, Person
from mailbot.play.doubts import Doubt, private_words
from mailbot.play.story import PageKind
from mailbot.play.turn import Turn
from mailbot.reading import MARKER, Refused, closing_block, flow, read_mail
from mailbot.reading.notation import mentions_in, with_pictures, without_pictures
from mailbot.store.rows import Line, Outgoing, Query

_MOST_REPLIED_TO, _RECENT_NOTICES = 10, 3
# So many words of the bot's own are no turn of phrase, but a letter that a mail app quoted without marking it.
_A_PASTED_LETTER = 20
_ROLES = ("the", "player", "teller", "storyteller", "game", "mail", "info", "contact")


class Vetted(NamedTuple):
    text: str
    left_out: str
    quoted: list[Doubt]


def vet_story(call: Call, text: str, line: Line) -> Vetted:
    """Unless it is to be taken whole, all from the first thing that looks private, or like a signature, is left out."""
    words, cast, whole = without_pictures(text), call.turn_cast, line.query == Query.ALL_STORY
    quoted, pasted = find_quotes(call, words)
    private = (
        []
        if whole
        else [
            at
            for at in (call.command_in(words, cast), aside_in(words, [*cast, *_people(call)]), pasted)
            if at is not None
        ]
    )
    closing = [] if whole else [at for at in (closing_block(words), call.sign_off_in(words)) if at]
    kept = words[: min(private + closing, default=None)].rstrip()
    story = flow(kept) if line.wrapped else kept
    left_out, doubts = words[len(kept) :], [doubt for doubt in quoted if doubt.words in kept]
    if private:  # A picture may belong to the private part.
        return Vetted(story, "\n\n".join([left_out, *map(str, mentions_in(text))]), doubts)
    return Vetted(with_pictures(story, mentions_in(text)), left_out, doubts)


def _people(call: Call) -> list[Character]:
    """An aside may call someone by their own name, which the bot knows only from their address."""
    names = (
        re.findall(r"[a-z]{3,}", each.address.partition("@")[0])[:1] for each in call.chronicle.cast.people.values()
    )
    return [Character(CharacterId(name), name, 0, player=1) for own in names for name in own if name not in _ROLES]


def find_quotes(call: Call, text: str) -> tuple[list[Doubt], int | None]:
    return quotes_in(call.game, call.person, call.origin.keys, text, call.live_turn, call.told)


def quotes_in(
    game: Game, writer: Person, keys: Sequence[str], text: str, turn: Turn | None = None, told: Sequence[str] = ()
) -> tuple[list[Doubt], int | None]:
    """What repeats a private letter, and where a whole pasted one begins, if it does."""
    chronicle = game.chronicle
    past = chronicle.archive.actions.each(turn.retcon.actions) if turn and turn.retcon else []
    replied, notices = _replied_to(game, writer, keys), _recent_notices(game)
    own = [key.context.own_words for key in game.records.keys.find(letter.token for letter in replied)]
    own += [spell_stamp(each.start) for each in chronicle.turns()]
    frames = list(_texts(game, (letter for letter in replied if letter.kind != Kind.NOTICE)))
    notices += [letter for letter in replied if letter.kind == Kind.NOTICE]
    # One that went with a result is in no notice.
    words = chronicle.archive.pages.latest(chronicle.id, _RECENT_NOTICES * len(chronicle.cast.people), [PageKind.TOLD])
    told = [*told, *(page.record.narration for page in words)]
    public = visibility.already_public(chronicle, past, own)
    if not (quoted := private_words(text, [*_texts(game, notices), *told], public, [MARKER, *frames])):
        return [], None
    peoples_own = visibility.already_public(chronicle, past, [*own, *visibility.secret_words(chronicle, past)])
    bots_own = private_words(text, (), peoples_own, frames)
    if sum(len(doubt.words.split()) for doubt in bots_own) < _A_PASTED_LETTER:
        return quoted, None
    return quoted, text.rfind("\n", 0, text.index(bots_own[0].words)) + 1


def _replied_to(game: Game, writer: Person, typed: Sequence[str]) -> list[Outgoing]:
    """Those that may be quoted in the mail, and hold more than its sender's own words."""
    outbox, keys = game.records.outbox, game.records.keys.find(typed[:_MOST_REPLIED_TO])
    tokens = (key.key for key in keys if key.kind in (Kind.DRAFT, Kind.NOTICE) or key.context.revealing)
    letters = (*outbox.with_tokens(tokens), *outbox.newest(game.id, writer.address, Kind.DRAFT, 1))
    return list({letter.id: letter for letter in letters}.values())


def _recent_notices(game: Game) -> list[Outgoing]:
    """Private words and questions are in these."""
    outbox, people = game.records.outbox, game.chronicle.cast.people.values()
    return [each for person in people for each in outbox.newest(game.id, person.address, Kind.NOTICE, _RECENT_NOTICES)]


def _texts(game: Game, letters: Iterable[Outgoing]) -> Iterator[str]:
    for letter in letters:
        # One that is too long to read could not have been quoted in a mail that was read.
        with suppress(Refused):
            yield read_mail(game.records.outbox.contents(letter)).whole
