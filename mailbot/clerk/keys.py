"""Keys: being able to read a person's mail is the only proof of being that person."""

from collections.abc import Iterable

from mailbot.letters.views import Card, Kind
from mailbot.reading import Mail
from mailbot.store.game import Person
from mailbot.store.rows import Key
from mailbot.table import drafts
from mailbot.table.table import Hall, Table


def is_listed(hall: Hall, mail: Mail) -> bool:
    return mail.via_list or not mail.recipients.isdisjoint(hall.directory.lists)


def holder(hall: Hall, key: Key) -> tuple[Table, Person] | None:
    """Whose key it is, if they are still at the table."""
    if key.chronicle not in hall.directory.chronicles:
        return None
    table = hall.table(key.chronicle)
    person = table.game.people.get(key.person)
    return (table, person) if person else None


def revoke_exposed(hall: Hall, typed: Iterable[str], mail: Mail | None) -> set[str]:
    """Revoke each key that this mail showed to the list or to a third person. Returns those revoked just now."""
    revoked = set()
    told = set()
    for key in hall.records.keys.find(typed):
        if key.revoked or not (held := holder(hall, key)):
            continue
        table, person = held
        trusted = {
            hall.config.address,
            *(address for each in (person, *table.storytellers()) for address in each.addresses),
        }
        if mail and not is_listed(hall, mail) and mail.recipients <= trusted:
            continue
        hall.records.keys.change(key, revoked=True)
        revoked.add(key.key)
        if (table.name, person.id) not in told:
            told.add((table.name, person.id))
            _tell_of_revoking(table, person)
        if key.about.revision and person.storyteller:
            _replace_draft(table, person, key)
    return revoked


def _tell_of_revoking(table: Table, person: Person) -> None:
    text = (
        "The key of one of your letters was in a mail that also went to the list, or to someone else. "
        "It is cancelled, and no command in that mail was run.",
        "Whatever that mail quoted may have been seen too. Send the commands again, to me alone.",
    )
    table.write(person, Kind.NOTICE, "A key was cancelled", Card(text=text))


def _replace_draft(table: Table, storyteller: Person, key: Key) -> None:
    for bench in (table.game.bench, *table.game.retcons.values()):
        if bench.draft and not bench.draft.stale and bench.draft.revision == key.about.revision:
            drafts.send_again(table, bench, storyteller)


def report_stray(hall: Hall, key: Key, address: str) -> None:
    """Its holder may have answered from a second address, and would otherwise wait in vain."""
    if key.strayed or not (held := holder(hall, key)):
        return
    table, person = held
    hall.records.keys.change(key, strayed=True)
    advice = f"reply here with: address me {address}" if person.storyteller else "ask the storyteller to add it."
    text = (
        f"A reply to one of your letters came from {address}, and was not taken as yours.",
        f"If that is your own address, answer from {person.address} instead, or {advice}",
    )
    table.write(person, Kind.NOTICE, "A reply came from another address", Card(text=text))
