"""Mailing lists: which list a post came through, and who wrote it when the list has put itself in From.

Each program hides the author in its own place, and passes on whatever the sender wrote in the other programs' places.
So a post is read by its list's profile alone, never by a chain of fallbacks.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from mailbot.reading.headers import Headers, addresses, decode_words
from mailbot.reading.message import Message

_LIST_HEADERS = frozenset({"list-id", "list-post", "x-beenthere", "mailing-list", "x-mailing-list"})
_LIST_ID = re.compile(r"([^\s<>.@]++)[.@]([^\s<>]++)>?\s*")
_ENTRY = re.compile(r'(?:"[^"]*+"|[^,"])++')
_LONGEST_HEADER = 10_000
# freelists gives everyone the first of these. LISTSERV's HEX-dmarc-request@ is one person's own, so it is not here.
_SHARED = re.compile(r"(?:(?:dmarc[-_.]?|do-?)?not?-?reply(?:-\w+)?|[^@]+-bounces(?:\+[^@]*)?)@|.+@googlegroups\.com$")


def _mailman(headers: Headers, lists: frozenset[str]) -> str | None:
    """Mailman adds the author to Reply-To or Cc, beside whomever the sender put there."""
    people = {each for each in headers.addresses("reply-to", "cc") if each not in lists and not is_list_made(each)}
    shown = _display_name(headers.first("from"))
    # An anonymous list shows only its own name, and adds nobody.
    if not shown or not (len(shown.split()) > 2 or "x-mailfrom" in headers):
        return None
    # Mailman adds its X-MailFrom after any that the sender wrote. Relays change it, so it only breaks ties.
    envelope = {_untagged(each) for each in headers.addresses("x-mailfrom")[-1:]}
    for likelier in (_named(headers, "reply-to", shown), _named(headers, "cc", shown), envelope):
        people = people & likelier or people
    return people.pop() if len(people) == 1 else None


def _named(headers: Headers, name: str, shown: str) -> set[str]:
    """Those in a header whose name opens the one shown in From. The "via" after it is translated."""
    entries = _ENTRY.findall(", ".join(headers.get(name, []))[:_LONGEST_HEADER])
    named = [each for each in entries if (own := _display_name(each)) and shown.startswith(f"{own} ")]
    return {address for each in named for address in addresses(each)}


def _display_name(entry: str) -> str:
    return " ".join(decode_words(entry.rpartition("<")[0]).replace('"', "").split())


def _untagged(envelope: str) -> str:
    """BATV writes ann@example.org as prvs=TAG=ann@example.org."""
    return envelope.split("=", 2)[-1] if envelope.startswith(("prvs=", "btv1=")) else envelope


def _original_from(headers: Headers, lists: frozenset[str]) -> str | None:
    return headers.sole_address("x-original-from")


def _google_groups(headers: Headers, lists: frozenset[str]) -> str | None:
    named = {headers.sole_address(name) for name in ("x-original-from", "x-original-sender") if name in headers}
    return named.pop() if len(named) == 1 else None


def _freelists(headers: Headers, lists: frozenset[str]) -> str | None:
    """Its From is the same for everyone whose address it hides."""
    return headers.sole_address("x-original-sender")


def _nobody(headers: Headers, lists: frozenset[str]) -> None:
    """These lists leave the author in From, unless they are set to be anonymous."""


class Profile(NamedTuple):
    name: str
    # The header that gives the program away, and a pattern to find in its value.
    header: str
    holding: str
    author: Callable[[Headers, frozenset[str]], str | None]


PROFILES = (
    Profile("Mailman 3", "x-mailman-version", r"^3", _mailman),
    Profile("Mailman 3", "x-mailfrom", r"", _mailman),
    Profile("Mailman 2", "x-mailman-version", r"^2", _mailman),
    Profile("Sympa", "x-sequence", r"", _original_from),
    Profile("Sympa", "list-help", r"sympa", _original_from),
    Profile("Google Groups", "x-google-group-id", r"", _google_groups),
    Profile("Google Groups", "list-id", r"googlegroups\.com", _google_groups),
    Profile("freelists", "x-ecartis-version", r"", _freelists),
    Profile("groups.io", "list-id", r"groups\.io", _nobody),
    Profile("mlmmj", "list-help", r"\+help@(?!groups\.io|googlegroups)", _nobody),
)


def is_list_made(address: str) -> bool:
    """Whether an address, by its form alone, is one that a list puts on the posts of many people."""
    return _SHARED.match(address.lower()) is not None


def is_sympa(headers: Headers) -> bool:
    return "Sympa" in _profiles(headers)


def _profiles(headers: Headers) -> dict[str, Profile]:
    return {
        profile.name: profile
        for profile in PROFILES
        if profile.header in headers and any(re.search(profile.holding, value) for value in headers[profile.header])
    }


def has_list_headers(headers: Headers) -> bool:
    return not _LIST_HEADERS.isdisjoint(headers)


def posting_addresses(headers: Headers) -> frozenset[str]:
    named = [address.partition("?")[0] for address in headers.addresses("list-post", "x-beenthere", "x-mailing-list")]
    if headers.first("mailing-list").startswith("list "):
        named += addresses(headers.first("mailing-list"))[:1]
    if not named and (found := _LIST_ID.fullmatch(headers.first("list-id").lower().rpartition("<")[2])):
        named.append(f"{found[1]}@{found[2]}")
    return frozenset(named)


def find_author(headers: Headers, lists: frozenset[str]) -> tuple[str | None, str | None]:
    """The author of a list post, or else a sentence for the owner on why there is none."""
    sender = headers.sole_address("from")
    if sender is None:
        return None, "The post's From header does not hold exactly one address."
    if sender not in lists and not is_list_made(sender):
        return _unescaped(sender, lists), None
    profiles = _profiles(headers)
    # Sympa does not always sign its work. A post that bears two programs' marks got one set from its sender.
    readers = {profile.author for profile in profiles.values()} if profiles else {_original_from}
    authors = {reader(headers, lists) for reader in readers - {_nobody}}
    if len(authors) == 1 and (author := authors.pop()) and author not in lists and not is_list_made(author):
        return author, None
    program = " or ".join(profiles) or "a program that the bot does not know"
    return None, (
        f"The list ({program}) put its own address in From, and the other headers do not name one clear author. "
        "An anonymous list cannot be used."
    )


def _unescaped(sender: str, lists: frozenset[str]) -> str:
    """groups.io writes ann@example.org as ann=example.org@groups.io."""
    if "=" not in sender:
        return sender
    local, _, host = sender.partition("@")
    user, _, domain = local.rpartition("=")
    is_lists = any(f".{address.partition('@')[2]}".endswith(f".{host}") for address in lists)
    return f"{user}@{domain}" if is_lists and user and "." in domain else sender


def original_id(headers: Headers) -> str:
    """groups.io gives a post a new Message-ID, and keeps the author's under another name."""
    return (headers.first("x-orig-message-id") or headers.first("message-id")).strip()


def unwrap(message: Message, lists: frozenset[str]) -> Message:
    """The post inside Mailman's wrapper, or else the mail itself. A mail that a person attached is no such post."""
    headers, root = message.headers, message.root
    version = headers.first("x-mailman-version")
    if not version or headers.sole_address("from") not in lists:
        return message
    made_by_list = headers.first("message-id").startswith("<mailman.") if version < "3" else "x-mailfrom" not in headers
    inside = [part for part in ([root] if root.is_message else root.children) if part.is_message]
    return Message(message.content(inside[0]) or b"") if made_by_list and len(inside) == 1 else message
