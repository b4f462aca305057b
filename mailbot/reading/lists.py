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


def _mailman_3(headers: Headers, lists: frozenset[str]) -> str | None:
    """Mailman adds its X-MailFrom after any that the sender wrote."""
    envelope = headers.addresses("x-mailfrom")
    return envelope[-1] if envelope and envelope[-1] in headers.addresses("reply-to", "cc") else None


def _mailman_2(headers: Headers, lists: frozenset[str]) -> str | None:
    """The author is added to Reply-To or Cc. Among several people there, only the name in From tells which."""
    name, via, _ = decode_words(headers.first("from")).replace('"', "").rpartition(" via ")
    people = set(headers.addresses("reply-to", "cc")) - lists
    if len(people) > 1:
        entries = decode_words(", ".join(headers.get("reply-to", []) + headers.get("cc", []))).replace('"', "")
        after_name = f", {entries}".split(f", {name} <")[1:]
        people &= {entry.partition(">")[0].lower() for entry in after_name}
    return people.pop() if via and len(people) == 1 else None


def _original_from(headers: Headers, lists: frozenset[str]) -> str | None:
    return headers.sole_address("x-original-from")


def _google_groups(headers: Headers, lists: frozenset[str]) -> str | None:
    named = {headers.sole_address(name) for name in ("x-original-from", "x-original-sender") if name in headers}
    return named.pop() if len(named) == 1 else None


def _nobody(headers: Headers, lists: frozenset[str]) -> None:
    """These lists leave the author in From, unless they are set to be anonymous."""


class Profile(NamedTuple):
    name: str
    # The header that gives the program away, and a pattern to find in its value.
    header: str
    holding: str
    author: Callable[[Headers, frozenset[str]], str | None]


PROFILES = (
    Profile("Mailman 3", "x-mailman-version", r"^3", _mailman_3),
    Profile("Mailman 3", "x-mailfrom", r"", _mailman_3),
    Profile("Mailman 2", "x-mailman-version", r"^2", _mailman_2),
    Profile("Sympa", "x-sequence", r"", _original_from),
    Profile("Sympa", "list-help", r"sympa", _original_from),
    Profile("Google Groups", "x-google-group-id", r"", _google_groups),
    Profile("Google Groups", "list-id", r"googlegroups\.com", _google_groups),
    Profile("groups.io", "list-id", r"groups\.io", _nobody),
    Profile("mlmmj", "list-help", r"\+help@(?!groups\.io|googlegroups)", _nobody),
)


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
    if sender not in lists:
        return _unescaped(sender, lists), None
    profiles = {
        profile.name: profile
        for profile in PROFILES
        if any(re.search(profile.holding, value) for value in headers.get(profile.header, ()))
    }
    # Sympa does not always sign its work. A post that bears two programs' marks got one set from its sender.
    readers = {profile.author for profile in profiles.values()} if profiles else {_original_from}
    authors = {reader(headers, lists) for reader in readers - {_nobody}}
    if len(authors) == 1 and (author := authors.pop()) and author not in lists:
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
    if not version or headers.sole_address("from") not in lists or " via " not in decode_words(headers.first("from")):
        return message
    made_by_list = headers.first("message-id").startswith("<mailman.") if version < "3" else "x-mailfrom" not in headers
    inside = [part for part in ([root] if root.is_message else root.children) if part.is_message]
    return Message(message.content(inside[0]) or b"") if made_by_list and len(inside) == 1 else message
