"""Reading one mail from start to finish, and the value that comes of it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mailbot.reading import gestures, limits, lists, robots, words
from mailbot.reading.attachments import Attachment, first_document, read_attachments
from mailbot.reading.body import Body, read_body
from mailbot.reading.footers import List
from mailbot.reading.keys import find_marker, first_key, keys_in
from mailbot.reading.limits import Refused
from mailbot.reading.message import Message, head_of
from mailbot.reading.subject import Subject, read_subject

# Only one that is safe to write into a header.
MESSAGE_ID = re.compile(r"<(?![^>]{0,900}=\?)[!-;=?-~]{1,900}>")
_LONGEST_THREAD = 20_000
_FOOT = re.compile(r"its[\s>]+key[\s>]+speaks[\s>]+for[\s>]+you")


class _Source:
    """What the rest of a `Mail` is worked out from. It stays behind when a mail passes to another process."""

    def __init__(self, raw: bytes = b"") -> None:
        self.raw = raw

    def __reduce__(self) -> tuple[type["_Source"], tuple[()]]:
        return _Source, ()

    @cached_property
    def parts(self) -> tuple[Message, Body, words.Post]:
        return read_mail(self.raw)._source.parts


@dataclass(frozen=True)
class Mail:
    subject: Subject
    # The address behind any list rewriting. It is a claim, until a key or a signature proves it.
    author: str | None
    # That or, if there is none, the address in From: a list writes its own notices under its own.
    sender: str | None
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
    # Outlook asks to take back the mail whose subject is `subject`.
    recall: bool
    # The author's new words, between quotes too.
    text: str
    # The key that decides whose mail this is, and every key found anywhere in it.
    key: str | None = field(repr=False)
    keys: tuple[str, ...] = field(repr=False)
    # Whether the line breaks in `top` may be an app's, for `flow` to undo.
    hard_wrapped: bool
    # Whether some bytes of the body mean nothing in its declared charset.
    undecodable: bool
    _source: _Source = field(repr=False, compare=False)

    def joined_to(self, raw: bytes) -> "Mail":
        """One that has come from `read_for_another` needs its bytes again."""
        self._source.raw = raw
        return self

    @property
    def _message(self) -> Message:
        return self._source.parts[0]

    @property
    def _body(self) -> Body:
        return self._source.parts[1]

    @property
    def _post(self) -> words.Post:
        return self._source.parts[2]

    @property
    def whole(self) -> str:
        """The full body, quotes and all."""
        return self._body.text

    @property
    def addressed(self) -> list[str]:
        """The recipients that each of them can see."""
        return self._message.headers.addresses("to", "cc")

    @property
    def thread(self) -> list[str]:
        """The Message-IDs of the mails that it follows, oldest first, and last the one that it answers."""
        headers = self._message.headers
        ids = MESSAGE_ID.findall(
            f"{headers.first('references')[-_LONGEST_THREAD:]} {headers.first('in-reply-to')[:1000]}"
        )
        return list(dict.fromkeys(reversed(ids)))[::-1]

    @property
    def quotes_private_letter(self) -> bool:
        return find_marker(self.whole) is not None or _FOOT.search(self.whole) is not None

    @cached_property
    def left_out(self) -> str:
        """What was cut from `text` on the author's side: signatures, notices and contact details."""
        return self._post.left_out() if self._post.cut else ""

    @property
    def uncut(self) -> str:
        """`text` with `left_out` back in its place."""
        return self._post.uncut() if self.left_out else self.text

    @cached_property
    def guessed(self) -> str:
        """The part of `left_out` that was a judgement, and so may be story: contact details and disclaimers."""
        return self._post.guessed()

    @cached_property
    def unguessed(self) -> str:
        """`text` with only `guessed` back in its place."""
        return self._post.unguessed() if self.guessed else self.text

    @property
    def with_own_quotes(self) -> str:
        """`text` with any `>` lines that set off a letter in the story, and quote no mail."""
        return self._post.with_own_quotes() if self._post.guesses else self.text

    @cached_property
    def _top(self) -> words.Top:
        return words.read_top(self._body)

    @property
    def top(self) -> str:
        """The words above the first quote or signature: the only source of commands and narration."""
        return self._top.text

    @property
    def top_left_out(self) -> str:
        """What an app or an employer surely added to `top`. Contact details that are only guessed at stay in it."""
        return self._top.left_out

    @property
    def below_top(self) -> str:
        """What ended `top`, and all after it. That is never obeyed, but must not vanish unremarked."""
        return words.below_top(self._body, self._top)

    @property
    def below_marker(self) -> list[str]:
        return words.below_marker(self._body)

    @cached_property
    def reaction(self) -> bool:
        return gestures.is_reaction(self._message, self._body, self.text)

    @cached_property
    def attachments(self) -> tuple[Attachment, ...]:
        return read_attachments(self._message, self._body, self._post)

    @property
    def unreadable(self) -> str:
        """The name or type of the file that must hold the author's words, if the body has none."""
        return "" if self.text else first_document(self.attachments)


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


def read_for_another(raw: bytes) -> Mail:
    """For another process, with all worked out that is asked of an ordinary post."""
    mail = read_mail(raw)
    _ = mail.reaction, mail.guessed, mail.left_out, mail.attachments
    return mail


def _read(message: Message) -> Mail:
    post, subject, author, doubt, posted_to, via_list, automatic, own = _read_envelope(message)
    limits.SUBJECT.check(len(subject.line))
    headers = post.headers
    threaded = subject.reply or "in-reply-to" in headers or "references" in headers
    via = List(posted_to, message.headers) if via_list else None
    try:
        body = read_body(post, via, threaded=threaded, by_robot=automatic or own)
    except Refused:
        if not automatic:
            raise
        body = Body()  # A bounce often garbles the mail that it returns, and is worth recognising all the same.
    written = words.read_post(body, reply=subject.reply, threaded=threaded)
    text = written.text()
    recalled = gestures.recalled_subject(subject, text)
    # Markup may split a key that the rendered text shows whole.
    shown = keys_in(body.text.encode())
    unseen = keys_in(body.all_words.encode()) if body.all_words != body.text else []
    places = (subject.line, headers.first("in-reply-to"), body.text if shown else "", body.twin)
    key = next(filter(None, map(first_key, places)), None)
    keys = [*filter(None, [key]), *shown, *unseen, *message.keys()]
    source = _Source()
    source.parts = post, body, written
    return Mail(
        subject=recalled or subject,
        author=author,
        sender=author or message.headers.sole_address("from"),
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
        recall=recalled is not None,
        text=text,
        key=key,
        keys=tuple(dict.fromkeys(keys)),
        hard_wrapped=body.hard_wrapped,
        undecodable=body.undecodable,
        _source=source,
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
