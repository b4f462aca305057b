"""Erasing a person's mail, the letters to them, and the stored copies of others' that quote or name them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa

from mailbot.letters.enclosures import pictures_in
from mailbot.letters.slips import NO_CONTEXT, Context
from mailbot.letters.views import PUBLIC, Kind
from mailbot.reading import read_mail
from mailbot.reading.limits import HEADERS
from mailbot.reading.message import head_of
from mailbot.store import schema
from mailbot.store.forgetting.people import Identity
from mailbot.store.forgetting.sweeping import rows_of, texts_in
from mailbot.store.forgetting.traces import GONE, Traces
from mailbot.store.forgetting.unpacking import rewritten, unpack
from mailbot.store.rows import LetterState, MailState

Row = sa.Row[*tuple[Any, ...]]
# What is left of stored bytes. It can still be read as a mail.
_EMPTY = b"Subject: Forgotten\r\n\r\n"
_TO_LEAVE = (LetterState.UNSENT, LetterState.PARKED)
_CANCELLED = "letters to others that quote or name them, and will now not be sent"


class MailEraser:
    def __init__(self, connection: sa.Connection, who: Identity, traces: Traces, counts: Counter[str]) -> None:
        self.connection, self.who, self.traces, self.counts = connection, who, traces, counts
        # The chronicles in which a draft was on its way, and is no more.
        self.undrafted: set[str] = set()
        self._mails: set[int] = set()
        self._causes: set[str] = set()

    def erase_theirs(self) -> None:
        """What others may have quoted of it is added to `traces`."""
        self._erase_mail()
        self._erase_letters()
        self._erase_waiting()
        for table in (schema.routes, schema.addresses):
            gone = self.connection.execute(table.delete().where(table.c.address.in_(self.who.addresses))).rowcount
            self.counts["routes" if table is schema.routes else "entries in a roster"] += gone

    def erase_quotes(self, actions: set[int]) -> None:
        """`actions` are the erased ones. A draft that played one tells of it, even if it had no words."""
        drafts = {key.key for key in rows_of(self.connection, schema.keys) if _shows(key.kind, key.context, actions)}
        for key in drafts:
            self.traces.add_key(key)
        self._purge_slips(actions)
        self._purge_letters(drafts)
        self._purge_mail()
        self._purge_settled()

    # What is theirs

    def _erase_mail(self) -> None:
        """The digest stays, so that the same bytes are not stored again when the mailbox is read afresh."""
        for mail, raw in self._with_bytes(schema.inbox, schema.inbox_bytes):
            if (mail.author or _author_of(raw)) not in self.who.addresses:
                continue
            with suppress(Exception):  # It may have been parked for just this.
                self.traces.add_mail(read_mail(raw).text)
            self._mails.add(mail.id)
            self._causes.add(mail.digest.hex()[:16])
            self._empty(mail, author=None, signatures=None, route=None)
            self.counts["mails from them"] += 1

    def _erase_letters(self) -> None:
        for letter in rows_of(self.connection, schema.outbox, schema.outbox.c.recipient.in_(self.who.addresses)):
            state = LetterState.CANCELLED if letter.state in _TO_LEAVE else letter.state
            self._set(schema.outbox, letter, recipient=GONE, token="", fate="", state=state, awaits_echo=False)
            self.connection.execute(schema.outbox_bytes.delete().filter_by(id=letter.id))
            self.counts["letters to them"] += 1
        unsealed = schema.slips.delete().where(schema.slips.c.recipient.in_(self.who.addresses))
        self.counts["letters to them"] += self.connection.execute(unsealed).rowcount
        for key in rows_of(self.connection, schema.keys):
            if (key.chronicle, key.person) in self.who.seats:
                self.traces.add_key(key.key)
                self._set(schema.keys, key, key=f"{GONE} {key.id}", context=NO_CONTEXT, revoked=True)
                self.counts["keys"] += 1

    def _erase_waiting(self) -> None:
        senders = {(chronicle, str(person)) for chronicle, person in self.who.seats}
        for post in rows_of(self.connection, schema.held_posts):
            if post.mail in self._mails or (post.chronicle, post.sender) in senders:
                self._set(schema.held_posts, post, sender="0", text="", character="", open=False)
                self.counts["held posts and kept commands"] += 1
        for kept in rows_of(self.connection, schema.kept_mail):
            if (kept.chronicle, kept.person) in self.who.seats:
                self._set(schema.kept_mail, kept, lines=[], context=NO_CONTEXT, open=False)
                self.counts["held posts and kept commands"] += 1

    # What is other people's

    def _purge_slips(self, actions: set[int]) -> None:
        """A post for the list stays, and loses the address with the other rows."""
        for slip in rows_of(self.connection, schema.slips, schema.slips.c.kind.not_in(PUBLIC)):
            text, caused = "\n".join(texts_in(msgspec.to_builtins(slip.letter))), slip.token in self._causes
            if (
                (self.traces.likely_in if caused else self.traces.surely_in)(text)
                or _shows(slip.kind, slip.context, actions)
                or any(picture.id in self.traces.pictures for picture in pictures_in(slip.letter))
            ):
                self.connection.execute(schema.slips.delete().filter_by(id=slip.id))
                self._note_cancelled(slip)

    def _purge_letters(self, drafts: set[str]) -> None:
        for letter, raw in self._with_bytes(schema.outbox, schema.outbox_bytes):
            text, pictures = unpack(raw)
            if letter.kind in PUBLIC:
                if self.traces.has_address(text):
                    self._set(schema.outbox_bytes, letter, raw=rewritten(raw, self.traces.without_address))
                continue
            found = self.traces.surely_in(text) if letter.state in _TO_LEAVE else self.traces.likely_in(text)
            if found or letter.token in drafts or self._has_picture(text, pictures):
                self._set(schema.outbox_bytes, letter, raw=_EMPTY)
                if letter.state in _TO_LEAVE:
                    self._set(schema.outbox, letter, state=LetterState.CANCELLED)
                    self._note_cancelled(letter)
                else:
                    self.counts["stored letters to others that quote or name them"] += 1

    def _purge_mail(self) -> None:
        """Mail that may yet be played or imported loses only the words, if they can be cut out of it."""
        born = self.connection.scalar(sa.select(schema.installation.c.born)) or 0
        for mail, raw in self._with_bytes(schema.inbox, schema.inbox_bytes):
            text, pictures = unpack(raw)
            needed = mail.state != MailState.HANDLED or mail.arrived < born
            likely = not needed and (self.traces.likely_in(text) or self._has_picture(text, pictures))
            if not (likely or (needed and self.traces.surely_in(text))):
                continue
            if needed and (cut := self._cut(raw)):
                self._set(schema.inbox_bytes, mail, raw=cut)
                self.counts["passages in others' mail that is still to be read"] += 1
            elif mail.state == MailState.HANDLED:
                self._set(schema.inbox_bytes, mail, raw=_EMPTY)
                self.counts["stored mails from others that quote or name them"] += 1
            else:
                self._empty(mail)
                self.counts[f"mail from someone else that will now not be read: number {mail.id} in the log"] += 1

    def _purge_settled(self) -> None:
        """Commands and posts that waited for someone's word, and have had it."""
        for kept in rows_of(self.connection, schema.kept_mail, ~schema.kept_mail.c.open):
            if any(self.traces.likely_in(line.text) for line in kept.lines):
                self._set(schema.kept_mail, kept, lines=[])
        for post in rows_of(self.connection, schema.held_posts, ~schema.held_posts.c.open):
            if self.traces.likely_in(post.text):
                self._set(schema.held_posts, post, text="")

    def _cut(self, raw: bytes) -> bytes | None:
        with suppress(Exception):  # Parked mail may be past any parser.
            if not self.traces.surely_in(unpack(cut := rewritten(raw, self.traces.cut_from)).text):
                return cut
        return None

    def _has_picture(self, text: str, attached: set[int]) -> bool:
        """A letter has a picture scaled down, under its id."""
        return any(id in attached or f"picture.{id}@" in text for id in self.traces.pictures)

    def _note_cancelled(self, letter: Row) -> None:
        self.counts[_CANCELLED] += 1
        if letter.kind == Kind.DRAFT:
            self.undrafted.add(letter.chronicle)

    # Rows

    def _with_bytes(self, table: sa.Table, contents: sa.Table) -> Iterator[tuple[Row, bytes]]:
        for row in rows_of(self.connection, table):
            if raw := self.connection.scalar(sa.select(contents.c.raw).filter_by(id=row.id)):
                yield row, raw

    def _empty(self, mail: Row, **values: object) -> None:
        self._set(schema.inbox_bytes, mail, raw=_EMPTY)
        self._set(schema.inbox, mail, state=MailState.HANDLED, junk=False, fate="Forgotten.", **values)

    def _set(self, table: sa.Table, row: Row, **values: object) -> None:
        self.connection.execute(table.update().filter_by(id=row.id).values(values))


def _shows(kind: str, context: Context, actions: set[int]) -> bool:
    return kind == Kind.DRAFT and not actions.isdisjoint(context.played)


def _author_of(raw: bytes) -> str | None:
    """Of mail that is parked, or not handled yet."""
    for readable in (raw, head_of(raw[: HEADERS.most])):
        with suppress(Exception):
            return read_mail(readable).author
    return None
