"""Setting a mail aside, and telling people of it."""

import logging
from contextlib import suppress

from mailbot.clerk import keys
from mailbot.letters.views import Card, Kind
from mailbot.reading import Mail, Refused, read_mail
from mailbot.reading.limits import HEADERS
from mailbot.reading.message import head_of
from mailbot.store.rows import Arrival, MailState
from mailbot.table.table import Hall

log = logging.getLogger(__name__)


def park(hall: Hall, arrival: Arrival, reason: str) -> None:
    hall.records.inbox.change(arrival, state=MailState.PARKED, fate=reason)
    log.warning("Mail %d is parked. %s", arrival.id, reason)
    hall.tell_owner(
        "A mail is parked",
        f"Mail {arrival.id} was set aside, and the mail after it goes on. {reason}",
        "It is kept. `mailbot log --parked` lists it, and `mailbot retry` tries it again.",
    )


def explain_refusal(hall: Hall, raw: bytes, refusal: Refused) -> None:
    """Name the limit to a known sender. Keys in the mail are revoked unless its header shows that they are safe."""
    head: Mail | None = None
    with suppress(Refused):
        head = read_mail(head_of(raw[: HEADERS.most]))
    keys.revoke_exposed(hall, [*refusal.keys, *(head.keys if head else ())], head)
    author = refusal.author or (head.author if head and not (head.automatic or head.own or head.digest) else None)
    tables = hall.tables_of(author) if author else []
    tagged = hall.directory.tagged(head.subject.tags) if head else None
    for table in sorted(tables, key=lambda table: table.name != tagged)[:1]:
        if person := table.person_at(author):
            text = f"A mail in your name was not read, and changed nothing. {refusal.reason}"
            table.write(
                person,
                Kind.ANSWER,
                "Your mail was not read",
                Card(text=(text, "Please send a smaller or plainer one.")),
            )
