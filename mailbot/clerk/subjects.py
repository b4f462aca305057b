"""What a subject claims, held against the roster, and the explanation when it is nearly an action."""

from datetime import datetime
from typing import NamedTuple

from engine import Mistake
from engine.gametime import read_stamp
from engine.lines import MOST_ORDERS
from engine.names import listed
from mailbot.letters.views import Button, Card, Copy
from mailbot.reading import Mail, Subject
from mailbot.reading.limits import Limit
from mailbot.store.game import Character, Person
from mailbot.store.rows import HeldKind, Matter
from mailbot.table import calendar, holding, receipts
from mailbot.table.names import among, nearest_among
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
    typed, own = mail.subject.character, table.controlled_by(person)
    played = table.played_by(person)
    meant = claim.character or (nearest_among(typed, own) if typed else played[0] if len(played) == 1 else None)
    reasons = [why] if why else []
    if not claim.character:
        whose = "in the cast" if person.storyteller else "one of your characters"
        reasons.append(f'"{typed}" is not {whose}.' if typed else "The subject names no character.")
        reasons += (
            [f"Did you mean {meant.name}?"] if meant else [f"You play {listed(c.name for c in played)}."] * bool(played)
        )
    if not claim.stamp:
        reasons.append(claim.bad_stamp or "The subject has no stamp.")
    stamp = claim.stamp if claim.stamp and claim.stamp >= table.game.clock else None
    subjects = [calendar.subject_for(table, each.name, stamp) for each in ([meant] if meant else played)]
    subjects = subjects or [calendar.subject_for(table, "Name", stamp)]
    copies, about = [Copy("Send it again under this subject:", "\n".join(subjects))], NOTHING
    if meant:
        about = holding.hold(table, person, HeldKind.ACTION, Matter(mail.text, meant.name, stamp, secret), number)
        copies.append(Copy("Or have me enter it under that subject. Reply:", "confirm"))
    card = Card(text=(" ".join(reasons),), story=receipts.excerpt(mail.text), copies=tuple(copies))
    again = Button(
        "Send it again", mail.text[:1000] * (len(mail.text) <= 1000), subjects[0], "" if secret else table.settings.list
    )
    holding.hint(table, person, about, card, [receipts.CONFIRM, again] if meant else [again])
