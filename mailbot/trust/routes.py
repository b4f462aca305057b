"""Whether a mail is signed, and whether it should have been.

A route is one address, direct or through one list. The bot learns which routes sign, so that there is nothing to set
up, and a table whose mail is never signed is never asked about it.
"""

from typing import NamedTuple

from mailbot.games import Directory
from mailbot.play.phrases import Phrase, say
from mailbot.reading import Mail
from mailbot.reading.dkim import UNSIGNED, Signature
from mailbot.store.records import Records
from mailbot.store.routes import DIRECT, MailingList
from mailbot.store.rows import Arrival

# These sign for every group that they host, so a List-Id that they have signed must be this list's.
_HOSTS = ("googlegroups.com", "groups.io")


class Standing(NamedTuple):
    signed: bool = False
    # Why it has to wait for `confirm`, even if it holds a key.
    doubt: Phrase | None = None
    # It is being played again after a restore, and its signature can no longer be checked.
    past_checking: bool = False


def list_of(directory: Directory, mail: Mail) -> str:
    """The list that a mail came through, or was meant to."""
    named = (mail.lists & directory.outside_lists) or (mail.recipients & directory.outside_lists)
    return min(named, default=DIRECT)


def signs_for(signer: str, address: str) -> bool:
    return "." in signer and f".{address.rpartition('@')[2]}".endswith(f".{signer}")


def is_lists(signer: str, facts: MailingList) -> bool:
    return signs_for(signer, facts.address) or signer in facts.signers.split()


def _names_list(signature: Signature, address: str) -> bool:
    own_id = signature.list_id in (address.replace("@", "."), address)
    return own_id or (address in signature.recipients and not (signature.list_id and signature.domain in _HOSTS))


def judge(directory: Directory, records: Records, arrival: Arrival, mail: Mail, replayed: bool) -> Standing:
    """Learns from the mail too. If it is unsigned where it should be signed, its arrival keeps a note of the route."""
    author, via, signatures = mail.author or "", list_of(directory, mail), arrival.signatures or UNSIGNED
    facts = records.lists.facts(via)
    named = [
        x for x in signatures.valid if (via and _names_list(x, via)) or directory.mailbox.intersection(x.recipients)
    ]
    by_author = any(signs_for(each.domain, author) for each in named)
    by_list = via and any(
        is_lists(x.domain, facts) and _names_list(x, via) and not signs_for(x.domain, author) for x in named
    )
    signed, came_through = bool(by_author or by_list), via in mail.lists
    if came_through:
        records.lists.learn(via, carries_headers=True)
    if by_list:
        records.lists.learn(via, signs=True)
    if mail.failed_dmarc and via:
        return Standing(doubt=say("list_doubts_the_author"))
    if via and facts.carries_headers and not (came_through or by_list):
        return Standing(doubt=say("skipped_the_list"))
    route = records.routes.find(author, via)
    if signed:
        # A copy that was sent straight to the bot says nothing of what the list does to a signature.
        copied = via and not came_through and not mail.recipients.isdisjoint(directory.own)
        if not (copied or (route and route.signed)) and records.chronicles.seats_of(author):
            records.routes.learn(author, via, signed=True)
        return Standing(signed=True)
    unchecked = signatures.unsure + signatures.keyless * replayed
    if any(signs_for(domain, author) or (via and is_lists(domain, facts)) for domain in unchecked):
        if replayed:  # It may have proven its route the first time, and so have held up a forgery.
            records.routes.learn(author, via, signed=True)
            records.lists.learn(via, signs=facts.signs or any(via and is_lists(each, facts) for each in unchecked))
        return Standing(doubt=say("signature_is_unchecked"), past_checking=replayed)
    if not is_proven(records, author, via):
        return Standing()
    records.inbox.change(arrival, route=via)
    return Standing(doubt=say("signature_is_missing"))


def is_proven(records: Records, address: str, via: str) -> bool:
    """Whether unsigned mail on this route is held."""
    route = records.routes.find(address, via)
    return route.signed if route else records.lists.facts(via).signs


def proven_for(records: Records, address: str, list_address: str) -> tuple[bool, bool]:
    """Direct, and through the list."""
    return is_proven(records, address, DIRECT), is_proven(records, address, list_address)


def vouch_for(records: Records, mail: int, list_address: str) -> None:
    """Its author has confirmed a held mail: the route may be unsigned until it next signs, or has a new signer."""
    arrival = records.inbox.get(mail)
    if (
        arrival.author
        and arrival.listed
        and list_address
        and learn_signer(records, arrival, list_address, arrival.author)
    ):
        records.routes.learn(arrival.author, list_address, signed=True)
    elif arrival.author and arrival.route is not None:
        records.routes.learn(arrival.author, arrival.route, signed=False)


def learn_signer(records: Records, arrival: Arrival, address: str, author: str) -> bool:
    """From a post that is known to be genuine. Only the list could have signed its own List-Id."""
    facts = records.lists.facts(address)
    for signature in (arrival.signatures or UNSIGNED).valid:
        if _names_list(signature, address) and not signs_for(signature.domain, author):
            if is_lists(signature.domain, facts):
                records.lists.learn(address, signs=True)
                return True
            if signature.list_id:
                records.lists.learn(address, signs=True, signers=f"{facts.signers} {signature.domain}".strip())
                return True
    return False
