"""Reading one mail from start to finish, and the value that comes of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mailbot.reading import limits, lists, robots
from mailbot.reading.body import read_body
from mailbot.reading.keys import first_key, keys_in
from mailbot.reading.limits import Refused
from mailbot.reading.message import Message, head_of
from mailbot.reading.quotes import among_quoted_letter, below_top, new_text, top_text
from mailbot.reading.subject import Subject, read_subject


@dataclass(frozen=True)
class Mail:
    subject: Subject
    # The address behind any list rewriting. It is a claim, until a key or a signature proves it.
    author: str | None
    # Why a list post has no clear author, as a sentence for the owner.
    doubt: str | None
    recipients: frozenset[str]
    lists: frozenset[str]
    via_list: bool
    message_id: str
    automatic: bool
    bounce: bool
    digest: bool
    own: bool
    has_signature: bool
    # Google Groups says that the author's own domain disowned the post.
    failed_dmarc: bool
    # The author's new words, between quotes too.
    text: str
    # The full body, quotes and all.
    whole: str = field(repr=False)
    # The key that decides whose mail this is, and every key found anywhere in it.
    key: str | None = field(repr=False)
    keys: tuple[str, ...] = field(repr=False)

    @cached_property
    def top(self) -> str:
        """The words above the first quote or signature: the only source of commands and narration."""
        return top_text(self.whole)

    @property
    def below_top(self) -> str:
        """What ended `top`, and all after it. That is never obeyed, but must not vanish unremarked."""
        return below_top(self.whole, self.top)

    @property
    def below_marker(self) -> list[str]:
        return among_quoted_letter(self.whole)


class _Envelope(NamedTuple):
    """What the headers say. `post` is the mail itself, or the one that a list wrapped in it."""

    post: Message
    subject: Subject
    author: str | None
    doubt: str | None
    lists: frozenset[str]
    via_list: bool
    automatic: bool
    own: bool


def read_mail(raw: bytes) -> Mail:
    """Raises `Refused` for mail that is past a limit or cannot be read, and nothing else."""
    try:
        return _read(Message(raw))
    except Refused as refusal:
        raise Refused(refusal.reason, *_salvage(raw)) from None


def _read(message: Message) -> Mail:
    post, subject, author, doubt, posted_to, via_list, automatic, own = _read_envelope(message)
    limits.SUBJECT.check(len(subject.line))
    headers = post.headers
    threaded = subject.reply or "in-reply-to" in headers or "references" in headers
    try:
        whole = read_body(post, threaded=threaded, via_list=via_list)
    except Refused:
        if not automatic:
            raise
        whole = ""  # A bounce often garbles the mail that it returns, and is worth recognising all the same.
    text = new_text(whole, reply=subject.reply, threaded=threaded)
    key = first_key(subject.line) or first_key(headers.first("in-reply-to")) or first_key(whole)
    # Markup may split a key that the rendered text shows whole.
    keys = [key, *keys_in(whole.encode()), *message.keys()] if key else message.keys()
    return Mail(
        subject=subject,
        author=author,
        doubt=doubt,
        recipients=frozenset(headers.addresses("to", "cc", "bcc")),
        lists=posted_to,
        via_list=via_list,
        message_id=lists.original_id(headers) if via_list else headers.first("message-id").strip(),
        automatic=automatic,
        bounce=automatic and not own and robots.is_bounce(post, subject, author),
        digest=robots.is_digest(post, subject),
        own=own,
        has_signature="dkim-signature" in message.headers,
        failed_dmarc=any("dmarc=fail" in each for each in headers.get("x-original-authentication-results", ())),
        text=text,
        whole=whole,
        key=key,
        keys=tuple(dict.fromkeys(keys)),
    )


def _read_envelope(message: Message) -> _Envelope:
    post, posted_to, doubt = message, frozenset[str](), None
    via_list = lists.has_list_headers(message.headers)
    if via_list:
        posted_to = lists.posting_addresses(message.headers)
        post = lists.unwrap(message, posted_to)
        author, doubt = lists.find_author(post.headers, posted_to)
    else:
        author = message.headers.sole_address("from")
    subject = read_subject(message.headers.first("subject") or post.headers.first("subject"))
    automatic = robots.is_automatic(post, subject, author)
    own = "x-mailbot-letter" in post.headers or "x-mailbot-letter" in message.headers
    return _Envelope(post, subject, author, doubt, posted_to, via_list, automatic, own)


def _salvage(raw: bytes) -> tuple[str | None, tuple[str, ...]]:
    """Whom to tell of a refusal, and which keys the mail exposed, from its beginning alone."""
    keys = keys_in(raw[: limits.BODY.most])
    try:
        head = Message(head_of(raw[: limits.HEADERS.most]))
        envelope = _read_envelope(head)
    except Refused:
        return None, tuple(dict.fromkeys(keys))
    silent = envelope.automatic or envelope.own or robots.is_digest(head, envelope.subject)
    return None if silent else envelope.author, tuple(dict.fromkeys([*head.keys(), *keys]))
