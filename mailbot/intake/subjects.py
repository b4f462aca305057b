"""What a subject claims, held against the cast, and the explanation when it is nearly an action."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from engine import Mistake, RuleSet
from engine.gametime import read_stamp
from engine.lines import MOST_ORDERS
from mailbot.games import Game
from mailbot.letters import queries
from mailbot.letters.slips import NO_CONTEXT
from mailbot.play import slots, visibility
from mailbot.play.cast import Cast, Character, Person, among, meant, nearest_among, not_theirs
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase, say
from mailbot.reading import Subject
from mailbot.reading.limits import Limit
from mailbot.store.rows import PostKind
from mailbot.trust import holding

_ORDERS = Limit(MOST_ORDERS, "orders")


class Claim(NamedTuple):
    """`character` is set only if the sender may act for it, and `stamp` only if it can be read."""

    character: Character | None
    stamp: datetime | None
    bad_stamp: str | None


def read_claim(chronicle: Chronicle, person: Person | None, subject: Subject) -> Claim:
    name = subject.character or (None if subject.stamp else subject.rest.strip(" -:"))
    character = _claimed(chronicle.cast, person, name, whole=not subject.stamp) if name and person else None
    scene = chronicle.scene_of(character) if character else chronicle.first_scene
    try:
        return Claim(character, read_stamp(subject.stamp, scene.clock) if subject.stamp else None, None)
    except Mistake as mistake:
        return Claim(character, None, str(mistake))


def _claimed(cast: Cast, person: Person, name: str, whole: bool) -> Character | None:
    """A word of a name must be unique among all whom the sender may know. With no stamp, it is likelier talk."""
    own = cast.controlled_by(person)
    found = among(name, own) or (None if whole else meant(name, visibility.known(cast.characters.values(), person)))
    return found if found in own else None


def check_orders(rules: RuleSet, text: str) -> None:
    """Raises `Refused` past the limit on orders."""
    if rules.grammar.could_be_too_many(text):
        _ORDERS.check(len(rules.grammar.split(text).lines))


def has_orders(rules: RuleSet, text: str) -> bool:
    check_orders(rules, text)
    return bool(rules.grammar.split(text).lines)


def explain(
    game: Game,
    person: Person,
    subject: Subject,
    text: str,
    claim: Claim,
    number: int,
    secret: bool,
    why: Phrase | None = None,
) -> None:
    """A private explanation with a corrected subject. Where the character is plain, `confirm` is enough."""
    chronicle, typed = game.chronicle, subject.character
    likely = claim.character or _probably_meant(chronicle.cast, person, typed)
    scene = chronicle.scene_of(likely) if likely else chronicle.scene_for(person)
    usable = claim.stamp and claim.stamp >= scene.clock and not scene.is_too_far(claim.stamp)
    stamp = claim.stamp if usable else None
    names = [likely.name] if likely else [character.name for character in chronicle.cast.played_by(person)] or ["Name"]
    subjects = [game.mail.subject(name, stamp or slots.fresh_stamp(chronicle, scene)) for name in names]
    held = likely and holding.hold(game, person, PostKind.ACTION, number, text, likely.id, stamp, secret)
    causes = [*filter(None, [why]), *_causes(person, typed, claim, likely)]
    letter = queries.near_miss(causes, text, subjects, "" if secret else game.mail.list, likely is not None)
    game.send(person, letter, held or NO_CONTEXT)


def _probably_meant(cast: Cast, person: Person, typed: str | None) -> Character | None:
    played = cast.main_characters(person)
    if typed and (nearest := nearest_among(typed, cast.controlled_by(person))):
        return nearest
    someone_else = typed and meant(typed, visibility.known(cast.characters.values(), person))
    return played[0] if len(played) == 1 and not someone_else else None


def _causes(person: Person, typed: str | None, claim: Claim, likely: Character | None) -> Iterator[Phrase | str]:
    if not claim.character:
        yield not_theirs(typed, likely, person).phrase if typed else say("subject_has_no_name")
    if not claim.stamp:
        yield claim.bad_stamp or say("subject_has_no_stamp")
