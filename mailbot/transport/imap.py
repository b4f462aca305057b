"""The bot's mailbox: which mail is new, in batches of bounded size, and waiting for more."""

import imaplib
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Self

from mailbot.config import Imap
from mailbot.transport import access
from mailbot.transport.imap_session import Listed, Session

BATCH_MAILS = 500
BATCH_BYTES = 4_000_000
LONGEST_IDLE = 240.0  # Routers and some providers drop a connection that is silent for five minutes.
POLL_EVERY = 15.0  # for a server without IDLE


class Bookmark(NamedTuple):
    """How far a folder has been read. The UID means nothing once the folder's UIDVALIDITY changes."""

    validity: int
    uid: int


class Fetched(NamedTuple):
    raw: bytes  # only the header, if oversize
    arrived: float
    oversize: bool


class Batch(NamedTuple):
    folder: str
    junk: bool
    bookmark: Bookmark  # to be saved together with the mails
    mails: list[Fetched]
    left: int  # still to come in this folder


class Mailbox:
    """Use in a `with` block. It changes nothing on the server, so a person may read the same mailbox."""

    def __init__(self, settings: Imap) -> None:
        self._settings = settings
        self._junk = settings.junk_folder
        self._read_to: Bookmark | None = None  # in the inbox
        # What IDLE last told of the inbox. It spares opening it again, which makes a Maildir server scan every file.
        self._woken: tuple[int, Listed | None] | None = None

    def __enter__(self) -> Self:
        with self._explaining():
            self._session = Session(self._settings)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._session.close(politely=failure is None)

    def folders(self) -> list[str]:
        """The folders that are read: the inbox, and Junk if there is one."""
        if self._junk is None:
            with self._explaining():
                self._junk = self._session.find_junk()
        inbox = self._settings.folder
        return [inbox, self._junk] if self._junk and self._junk != inbox else [inbox]

    def count(self, folder: str) -> int:
        with self._explaining():
            _, newest = self._session.examine(folder)
        return newest.position if newest else 0

    def new_mail(self, bookmarks: Mapping[str, Bookmark], largest: int) -> Iterator[Batch]:
        """All that came after the bookmarks, oldest first: the inbox, then Junk."""
        inbox = self._settings.folder
        with self._explaining():
            self._read_to = yield from self._read(inbox, bookmarks.get(inbox), largest)
            for junk in self.folders()[1:]:
                yield from self._read(junk, bookmarks.get(junk), largest)

    def wait(self, seconds: float) -> None:
        """Return when the inbox may have new mail, and after `seconds` at the latest."""
        self._woken = None
        with self._explaining():
            validity, newest = self._session.examine(self._settings.folder)
            read_to = self._read_to or Bookmark(validity, 0)
            if validity != read_to.validity or (newest and newest.uid > read_to.uid):
                return
            if not self._session.can_idle():
                time.sleep(max(0, min(seconds, POLL_EVERY)))
            elif self._session.idle(max(0, min(seconds, LONGEST_IDLE))):
                self._woken = validity, self._session.newest()

    def _read(self, folder: str, saved: Bookmark | None, largest: int) -> Generator[Batch, None, Bookmark]:
        junk = folder != self._settings.folder
        validity, newest = self._woken or self._session.examine(folder)
        self._woken = None
        bookmark = saved if saved and saved.validity == validity else Bookmark(validity, 0)
        if newest is None or newest.uid <= bookmark.uid:
            if bookmark != saved:
                yield Batch(folder, junk, bookmark, [], 0)
            return bookmark
        for run in _runs(self._listing(bookmark.uid, newest.uid), largest):
            first, last = run[0], run[-1]
            oversize = first.size > largest
            section = f"[HEADER]<0.{min(largest, BATCH_BYTES)}>" if oversize else "[]"
            contents = self._session.contents(f"{first.uid}:{last.uid}", section)
            mails = [Fetched(raw, arrived, oversize) for raw, arrived in contents]
            bookmark = Bookmark(validity, last.uid)
            yield Batch(folder, junk, bookmark, mails, max(0, newest.position - last.position))
        return bookmark

    def _listing(self, after: int, through: int) -> Iterator[Listed]:
        """Walk the UIDs a stretch at a time. One SEARCH of a large backlog would pass imaplib's longest line."""
        stride = BATCH_MAILS
        while after < through:
            end = min(after + stride, through)
            listed = self._session.sizes(f"{after + 1}:{end}")
            yield from (mail for mail in listed if after < mail.uid <= end)
            # Deleted mail leaves gaps, which may be billions wide.
            after, stride = end, stride * 2 if len(listed) < BATCH_MAILS // 2 else BATCH_MAILS

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, imaplib.IMAP4.error, KeyError, ValueError) as error:  # The last two: a malformed reply.
            raise access.explained(self._settings, error) from None


def _runs(listing: Iterator[Listed], largest: int) -> Iterator[list[Listed]]:
    """Cut the listing into what is fetched at once. An oversize mail goes alone."""
    run: list[Listed] = []
    weight = 0
    for mail in listing:
        size = BATCH_BYTES + 1 if mail.size > largest else mail.size
        if run and (len(run) == BATCH_MAILS or weight + size > BATCH_BYTES):
            yield run
            run, weight = [], 0
        run.append(mail)
        weight += size
    if run:
        yield run
