"""Checking a batch's signatures before it is handled: DNS is slow, and is never asked inside a transaction."""

import time
from collections.abc import Sequence
from functools import partial

from mailbot.games import Directory
from mailbot.reading import Mail
from mailbot.reading.dkim import FindKey, Signatures, check_signatures
from mailbot.store.database import Database
from mailbot.store.routes import DIRECT, MailingList
from mailbot.store.rows import Arrival
from mailbot.trust import routes

# Anyone can name a slow domain of their own, so all that are strange to the table share this many seconds in a batch.
_FOR_STRANGE_DOMAINS = 5.0


def check_batch(
    database: Database, directory: Directory, mails: Sequence[tuple[Arrival, bytes, Mail]], find_key: FindKey
) -> None:
    """Gives each arrival its verdict, unless it has one from an earlier try. A stranger's mail costs no look-up."""
    if not (unchecked := [each for each in mails if each[2].has_signature and each[0].signatures is None]):
        return
    with database.reading() as records:
        seated = {
            author for author in {mail.author for _, _, mail in unchecked} if records.chronicles.seats_of(author or "")
        }
        lists = {via: records.lists.facts(via) for via in {routes.list_of(directory, mail) for _, _, mail in unchecked}}
    checker = _Checker(find_key)
    for arrival, raw, mail in unchecked:
        facts = lists[routes.list_of(directory, mail)]
        if mail.author in seated or (mail.own and facts.address):
            arrival.signatures = checker.check(raw, arrival.arrived, mail.author or "", facts)


class _Checker:
    def __init__(self, find_key: FindKey) -> None:
        self._find_key, self._time_left = find_key, _FOR_STRANGE_DOMAINS

    def check(self, raw: bytes, arrived: float, author: str, facts: MailingList) -> Signatures:
        matters = partial(_matters, author, facts)

        def find_key(domain: str, selector: str) -> bytes | None:
            if matters(domain):
                return self._find_key(domain, selector)
            # It may yet turn out to sign for the list.
            if facts.address == DIRECT or self._time_left <= 0:
                return None
            began = time.monotonic()
            try:
                return self._find_key(domain, selector)
            finally:
                self._time_left -= time.monotonic() - began

        return check_signatures(raw, arrived, find_key, matters)


def _matters(author: str, facts: MailingList, domain: str) -> bool:
    return routes.signs_for(domain, author) or routes.is_lists(domain, facts)
