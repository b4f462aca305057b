"""What a subject claims, held against the roster, and the explanation when it is nearly an action."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from engine import Mistake
from engine.gametime import read_stamp
from engine.lines import MOST_ORDERS
from mailbot.letters.views import Button, Card, Copy
from mailbot.reading import Mail, Subject
from mailbot.reading.limits import Limit
from mailbot.store.game import Character, Person
from mailbot.store.rows import HeldKind, Matter
from mailbot.table import calendar, holding, receipts
from mailbot.table.names import among, nearest_among, not_theirs
from mailbot.table.table import NOTHING, Table

_ORDERS = Limit(MOST_ORDERS, "orders")


class Claim(NamedTuple):
    """`character` is set only if the sender may act for it, and `stamp` only if it can be read."""

    character: Character | None
    stamp: datetime | None
    bad_stamp: str | None


def read_claim(table: Table, person: Person | None, subject: Subject) -> Claim:
    name = subject.character or (None if subject.stamp else subject.rest.strip(" -:"))
    character = among(name, table.controlled_by(person)) if name and person else None
    try:
        return Claim(character, read_stamp(subject.stamp, table.game.clock) if subject.stamp else None, None)
    except Mistake as mistake:
        return Claim(character, None, str(mistake))


def check_orders(table: Table, text: str) -> None:
    """Raises `Refused` past the limit on orders."""
    if table.rules.grammar.could_be_too_many(text):
        _ORDERS.check(len(table.rules.grammar.split(text).lines))


def has_orders(table: Table, text: str) -> bool:
    check_orders(table, text)
    return bool(table.rules.grammar.split(text).lines)


def explain(table: Table, person: Person, mail: Mail, claim: Claim, number: int, secret: bool, why: str = "") -> None:
    """A private explanation with a corrected subject. Where the character is plain, `confirm` is enough."""
    meant = claim.character or _probably_meant(table, person, mail.subject.character)
    stamp = claim.stamp if claim.stamp and claim.stamp >= table.game.clock else None
    names = [meant.name] if meant else [character.name for character in table.played_by(person)] or ["Name"]
    subjects = [calendar.subject_for(table, name, stamp) for name in names]
    copies, about = [Copy("Send it again under this subject:", "\n".join(subjects))], NOTHING
    to = "" if secret else table.settings.list
    buttons = [Button("Send it again", receipts.as_body(mail.text), subjects[0], to)]
    if meant:
        about = holding.hold(table, person, HeldKind.ACTION, Matter(mail.text, meant.name, stamp, secret), number)
        copies.append(Copy("Or have me enter it under that subject. Reply:", "confirm"))
        buttons.insert(0, receipts.CONFIRM)
    causes = " ".join([why, *_causes(person, mail.subject.character, claim, meant)]).strip()
    card = Card(text=(causes,), story=receipts.excerpt(mail.text), copies=tuple(copies))
    holding.hint(table, person, about, card, buttons)


def _probably_meant(table: Table, person: Person, typed: str | None) -> Character | None:
    if typed:
        return nearest_among(typed, table.controlled_by(person))
    played = table.played_by(person)
    return played[0] if len(played) == 1 else None


def _causes(person: Person, typed: str | None, claim: Claim, meant: Character | None) -> Iterator[str]:
    if not claim.character:
        yield not_theirs(person, typed, meant) if typed else "The subject names no character."
    if not claim.stamp:
        yield claim.bad_stamp or "The subject has no stamp."
