"""Replies stay discussion, but people hit Reply by habit. A hint lets them make one official."""

from mailbot.clerk.subjects import Claim, has_orders
from mailbot.letters.views import Button, Card, Copy
from mailbot.reading import Mail
from mailbot.store.game import Character, Person
from mailbot.store.rows import About, HeldKind, Matter
from mailbot.table import calendar, holding, receipts, slots
from mailbot.table.names import main_characters
from mailbot.table.table import Table


def consider(table: Table, person: Person, mail: Mail, claim: Claim, number: int) -> str:
    """Discussion on the list. Returns the mail's fate."""
    played = table.played_by(person)
    if not (played or claim.character) or not mail.text.strip():
        return "Discussion."
    ordered = has_orders(table, mail.text)
    if not ordered and not (mail.subject.reply and _is_awaited(table, person)):
        return "Discussion."
    about = _keep(table, person, mail.text, _character(played, claim), number)
    if person.id not in table.game.wait.hinted:
        table.game.wait.hinted.add(person.id)
        why = (
            'A post whose subject has "Re:"'
            if mail.subject.reply
            else "A post without a name and a stamp in its subject"
        )
        copies = (
            Copy("To enter your newest such post in the open turn, reply:", "confirm"),
            *calendar.subject_lines(table, person),
        )
        card = Card(
            text=(f"{why} is discussion, so this is not played:",), story=receipts.excerpt(mail.text), copies=copies
        )
        holding.hint(table, person, about, card, [receipts.CONFIRM, *calendar.action_buttons(table, played)])
    return "Discussion, which its author can confirm as an action."


def offer_secret(table: Table, person: Person, mail: Mail, claim: Claim, number: int) -> None:
    """Order lines in a reply to one of the bot's letters."""
    played = table.played_by(person)
    matter = Matter(mail.top, _character(played, claim), secret=True)
    about = holding.hold(table, person, HeldKind.ACTION, matter, number)
    card = Card(
        text=("A reply to me is read as commands, and this looks like an action:",),
        story=receipts.excerpt(mail.top),
        copies=(
            Copy(
                "To make it your public action, in the place of all of any that you have posted, reply:",
                "confirm public",
            ),
            Copy("To make it a secret one:", "confirm secret"),
            *calendar.subject_lines(table, person),
        ),
    )
    buttons = [Button("Make it public", "confirm public"), Button("Make it secret", "confirm secret")]
    holding.hint(table, person, about, card, buttons)


def _is_awaited(table: Table, person: Person) -> bool:
    missing = slots.awaited(table, person)
    return any(character.name in missing for character in table.played_by(person))


def _character(played: list[Character], claim: Claim) -> str:
    own = [claim.character] if claim.character else main_characters(played)
    return own[0].name if len(own) == 1 else ""


def _keep(table: Table, person: Person, text: str, character: str, number: int) -> About:
    """Keep the newest reply for `confirm`. Small talk does not push aside one with orders from the same turn."""
    held, grammar = table.records.held, table.rules.grammar
    earlier = held.waiting(table.name, HeldKind.REPLY, sender=str(person.id))
    for each in earlier:
        same_turn = each.matter.about and each.matter.about.slot == table.game.clock
        if same_turn and grammar.split(each.matter.text).lines and not grammar.split(text).lines:
            return About(held=(each.id,))
    held.close(*earlier)
    return holding.hold(table, person, HeldKind.REPLY, Matter(text, character), number)
