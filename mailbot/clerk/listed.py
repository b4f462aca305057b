"""Mail that went to a list. It is taken on its author's address, and can only declare an action or propose a story."""

from mailbot.clerk import replies
from mailbot.clerk.subjects import check_orders, explain, has_orders, read_claim
from mailbot.reading import Mail
from mailbot.store.rows import Arrival, Matter
from mailbot.table import holding
from mailbot.table.table import Hall, Table

_DISCUSSION = "Discussion."


def handle(hall: Hall, arrival: Arrival, mail: Mail) -> str:
    """Returns the mail's fate."""
    table, astray = _table_for(hall, mail)
    if table is None:
        return "A post for no chronicle in the config."
    subject, person = mail.subject, table.person_at(mail.author)
    claim = read_claim(table, person, subject)
    if person is None:
        if subject.reply or astray or not (subject.character and claim.stamp):
            return "Discussion, from an address that is not at the table."
        matter = Matter(mail.text, subject.character, claim.stamp)
        holding.report_stranger(table, mail.author or "", matter, arrival.id)
        return "An action from an unknown address. The storytellers are told once."
    if subject.reply or not (claim.stamp or claim.character):
        return replies.consider(table, person, mail, claim, arrival.id) if not astray else _DISCUSSION
    check_orders(table, mail.text)
    doubt = "A post in your name landed in the Junk folder." if arrival.junk else holding.verification(table)
    if claim.stamp and claim.character and not astray:
        matter = Matter(mail.text, claim.character.name, claim.stamp)
        entered = holding.take_action(table, person, matter, arrival.id, False, doubt)
        return "An action." if entered else "An action, held until its author confirms it."
    if claim.stamp and not subject.character and person.storyteller and not astray:
        holding.take_narration(table, person, Matter(mail.text, stamp=claim.stamp), arrival.id, doubt)
        return "A resolution written by hand."
    # A storyteller's post with nothing but a character's name for its subject is talk about that character.
    if not subject.stamp and claim.character not in table.played_by(person) and not has_orders(table, mail.text):
        return _DISCUSSION
    explain(table, person, mail, claim, arrival.id, secret=False, why=astray)
    return "Nearly an action. Its author has an explanation."


def _table_for(hall: Hall, mail: Mail) -> tuple[Table | None, str]:
    """The chronicle that a post is for and, if its tag and its list disagree, how."""
    directory, tags = hall.directory, mail.subject.tags
    on_list = {name for address in mail.lists | mail.recipients for name in directory.lists.get(address, ())}
    tagged = [name for tag in tags if (name := directory.tagged([tag]))]
    for name in tagged:
        if name in on_list:
            return hall.table(name), ""
    if tagged:
        table = hall.table(tagged[0])
        return table, f"That post did not go to this chronicle's list, {table.settings.list}."
    seated = [table for table in hall.tables_of(mail.author or "") if table.name in on_list] if len(on_list) > 1 else []
    tables = seated or [hall.table(name) for name in on_list if len(on_list) == 1]
    if not tables:
        return None, ""
    clear = len(tables) == 1 and not mail.subject.chronicle
    return tables[0], "" if clear else f"The subject must begin with the chronicle's tag, such as [{tables[0].title}]."
