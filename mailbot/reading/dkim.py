"""A mail's DKIM signatures. dkimpy does the arithmetic; what it would pass that proves too little is refused here."""

import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any

from msgspec import Struct

from mailbot.reading.headers import addresses
from mailbot.reading.message import head_of

# Each costs a look-up that its sender chooses.
_MOST_TRIED = 3
# For mail servers whose clocks are wrong.
_LEEWAY = 36_000
_WITHDRAWN = re.compile(rb"\bp\s*=\s*(?:;|$)")
_Header = tuple[bytes, bytes]


class Signature(Struct, frozen=True):
    """A valid signature that covers From, Subject and the whole body."""

    domain: str
    # The addresses in To and Cc, and the List-Id, as far as it covers those.
    recipients: tuple[str, ...] = ()
    list_id: str = ""
    # What tells its mail from any other, if it does not cover the Message-ID.
    mark: str = ""


class Signatures(Struct, frozen=True):
    valid: tuple[Signature, ...] = ()
    # The domains whose keys could not be looked up.
    unsure: tuple[str, ...] = ()
    # And those that do not publish the key, or no longer do.
    keyless: tuple[str, ...] = ()


UNSIGNED = Signatures()


class LookupFailed(Exception):
    """DNS gave no answer. That there is no such key is an answer."""


class _NoKey(Exception):
    pass


# Gives the key that a domain has published under a selector, if any.
FindKey = Callable[[str, str], bytes | None]


def check_signatures(raw: bytes, arrived: float, find_key: FindKey, matters: Callable[[str], bool]) -> Signatures:
    """As of the mail's arrival. Those of the domains that matter are tried, and then one other."""
    import dkim  # It takes 60 ms to load, and many mailboxes never need it.

    try:
        headers = dkim.rfc822_parse(head := head_of(raw))[0]
    except (dkim.DKIMException, IndexError):
        return UNSIGNED
    body = raw[len(head) :].replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    found = [(header, tags) for header in headers if header[0].lower() == b"dkim-signature" and (tags := _tags(header))]
    ours = [each for each in found if matters(_domain(each[1]))][:_MOST_TRIED]
    valid, unsure, keyless = list[Signature](), [], []
    for header, tags in ours + [each for each in found if not matters(_domain(each[1]))][:1]:
        try:
            valid += filter(None, [_verified(headers, body, header, tags, arrived, find_key)])
        except LookupFailed:
            unsure.append(_domain(tags))
        except _NoKey:
            keyless.append(_domain(tags))
        except (dkim.DKIMException, ValueError, IndexError, AssertionError):
            continue
    return Signatures(tuple(valid), tuple(unsure), tuple(keyless))


def _tags(header: _Header) -> dict[bytes, bytes]:
    from dkim.util import InvalidTagValueList, parse_tag_value

    try:
        return dict(parse_tag_value(header[1]))
    except InvalidTagValueList:
        return {}


def _domain(tags: dict[bytes, bytes]) -> str:
    return tags.get(b"d", b"").decode(errors="replace").lower()


@lru_cache(maxsize=256)
def _parsed(key: bytes) -> Any:
    import dkim

    return dkim.evaluate_pk("", key)


def _verified(
    headers: list[_Header], body: bytes, header: _Header, tags: dict[bytes, bytes], arrived: float, find_key: FindKey
) -> Signature | None:
    import dkim

    # The library would judge these by today's date, and would pass any text that is added after a stated length.
    made, expires, _ = tags.pop(b"t", None), tags.pop(b"x", None), tags.pop(b"l", None)
    if (made and int(made) > arrived + _LEEWAY) or (expires and int(expires) < arrived - _LEEWAY):
        return None
    dkim.validate_signature_fields(tags)
    names = re.split(rb"\s*:\s*", tags[b"h"].lower())
    mail = dkim.DKIM()
    mail.headers, mail.body = [each for each in headers if each[0].lower() in names], body
    # Of a header that is given twice, the signature may cover one while a mail app shows the other.
    given = {name: [value for each, value in mail.headers if each.lower() == name] for name in set(names)}
    covered = {name.decode(): values[0].decode(errors="replace") for name, values in given.items() if len(values) == 1}
    if not {"from", "subject"} <= covered.keys() or tags[b"a"] == b"rsa-sha1":
        return None
    key = find_key(_domain(tags), tags[b"s"].decode())
    if not key or _WITHDRAWN.search(key):
        raise _NoKey
    mail.pk, mail.keysize, mail.ktag, mail.seqtlsrpt = _parsed(key)
    if not mail.verify_sig_process(tags, names, header, None):
        return None
    recipients = addresses(f"{covered.get('to', '')}, {covered.get('cc', '')}")
    list_id = covered.get("list-id", "").rpartition("<")[2].strip("> \t\r\n").lower()
    mark = "" if "message-id" in covered else sha256(re.sub(rb"\s", b"", tags[b"b"])).hexdigest()[:32]
    return Signature(_domain(tags), tuple(recipients), list_id, mark)
