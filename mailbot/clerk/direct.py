"""Mail to the bot alone: a secret action, or commands. It is proven only by a key."""

from engine.names import listed
from mailbot.clerk import keys, replies
from mailbot.clerk.subjects import check_orders, explain, has_orders, read_claim
from mailbot.commands import obeying
from mailbot.commands.call import Origin
from mailbot.commands.script import read_script
from mailbot.letters.views import Kind
from mailbot.reading import KEY, Mail
from mailbot.store.game import Person
from mailbot.store.rows import Arrival, Key, Matter
from mailbot.table import holding
from mailbot.table.table import NOTHING, Hall, Table

# The owner reads fates, and may be a player: they tell no secret action from a `status`.
_HANDLED, _HELD = "Private mail, handled.", "Private mail, held until its sender confirms it."
_MOST_MISSES = 3


def handle(hall: Hall, arrival: Arrival, mail: Mail, exposed: set[str]) -> str:
    """`exposed` is the keys that this very mail has got revoked. Returns the mail's fate."""
    author = mail.author or ""
    key = next(iter(hall.records.keys.find([mail.key])), None) if mail.key else None
    holder = keys.holder(hall, key) if key else None
    if key and not (holder and author in holder[1].addresses):
        keys.report_stray(hall, key, author)
        key = None
    tables = hall.tables_of(author)
    if not tables:
        return "From an address that is at no table, so not answered."
    table = _table_for(hall, mail, key, tables)
    person = table.person_at(author) if table else None
    if table is None or person is None:
        _ask_which(hall, author, tables)
        return "Private mail for no clear chronicle. Its sender is asked which."
    valid = key if key and (not key.revoked or key.key in exposed) else None
    return _take(table, person, arrival, mail, valid, bool(exposed))


def _table_for(hall: Hall, mail: Mail, key: Key | None, tables: list[Table]) -> Table | None:
    tagged = hall.directory.tagged(mail.subject.tags)
    named = {name for name in (key and key.chronicle, tagged) if name}
    candidates = [table for table in tables if named <= {table.name}]
    return candidates[0] if len(candidates) == 1 else None


def _ask_which(hall: Hall, author: str, tables: list[Table]) -> None:
    person = tables[0].person_at(author)
    tags = listed((f"[{table.title}]" for table in tables), "or")
    hall.write(
        person.address if person else author,
        Kind.ANSWER,
        "Which chronicle?",
        "I cannot tell which chronicle your mail is for, so it changed nothing.",
        f"Send it again as a reply to one of that chronicle's letters, or as a new mail whose subject begins {tags}.",
    )


def _take(table: Table, person: Person, arrival: Arrival, mail: Mail, key: Key | None, exposed: bool) -> str:
    subject, claim = mail.subject, read_claim(table, person, mail.subject)
    if not subject.reply and subject.character and (claim.stamp or claim.character):
        check_orders(table, mail.text)
        if not (claim.stamp and claim.character):
            explain(table, person, mail, claim, arrival.id, secret=True)
            return _HANDLED
        matter = Matter(mail.text, claim.character.name, claim.stamp, secret=True)
        doubt = "A secret action came in your name, without a key."
        return _HANDLED if holding.take_action(table, person, matter, arrival.id, key is not None, doubt) else _HELD
    if exposed:
        return "Private mail that showed a key to others. The key is revoked, and no command was run."
    # People who are used to list servers put `help` in the subject.
    text = mail.top if mail.top.strip() or subject.reply else KEY.sub("", subject.rest)
    steps = read_script(table, person, text)
    if not any(step.command for step in steps) and table.played_by(person) and has_orders(table, mail.top):
        replies.offer_secret(table, person, mail, claim, arrival.id)
        return _HANDLED
    if key and key.about.misses >= _MOST_MISSES and not any(step.command for step in steps):
        return "Private mail with no command, again and again. It may be a robot's, so it is not answered."
    origin = Origin(person.id, key.about if key else NOTHING, arrival.id, mail.keys)
    if key:
        obeying.send(obeying.obey(table, origin, steps))
        return _HANDLED
    return _HELD if obeying.consider(table, origin, steps, text) else _HANDLED
