"""The bot's mailbox: which mail is new, in batches of bounded size, and waiting for more."""

import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Self

from mailbot.config import Imap
from mailbot.transport import access
from mailbot.transport.imap_folder import Fetched, Folder, Haul
from mailbot.transport.imap_session import FAILURES, Listed, Session

BATCH_MAILS = 500
BATCH_BYTES = 4_000_000
LONGEST_IDLE = 240.0  # Routers and some providers drop a connection that is silent for five minutes.
POLL_EVERY = 15.0  # for a server without IDLE


class Bookmark(NamedTuple):
    """How far a folder has been read. The UID means nothing once the folder's UIDVALIDITY changes."""

    validity: int
    uid: int


class Batch(NamedTuple):
    folder: str
    junk: bool
    bookmark: Bookmark  # to be saved together with the mails
    mails: list[Fetched]
    withheld: dict[int, str]  # the UIDs that the bookmark passes without their mail, and why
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

    def new_mail(self, folder: str, bookmarks: Mapping[str, Bookmark], largest: int) -> Iterator[Batch]:
        """All that came after the folder's bookmark, oldest first."""
        with self._explaining():
            read_to = yield from self._read(folder, bookmarks.get(folder), largest)
        if folder == self._settings.folder:
            self._read_to = read_to

    def fetch_again(self, folder: str, validity: int, uid: int, largest: int) -> Haul:
        """One mail that was withheld. A renumbered folder gives nothing, since all of it is read afresh."""
        with self._explaining():
            if self._session.examine(folder)[0] != validity:
                return Haul([], {})
            return Folder(self._settings, self._session, folder, validity, largest).fetch_alone(uid)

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
        woken, self._woken = None if junk else self._woken, None
        validity, newest = woken or self._session.examine(folder)
        bookmark = saved if saved and saved.validity == validity else Bookmark(validity, 0)
        if newest is None or newest.uid <= bookmark.uid:
            if bookmark != saved:
                yield Batch(folder, junk, bookmark, [], {}, 0)
            return bookmark
        opened = Folder(self._settings, self._session, folder, validity, largest)
        for run in _runs(_listing(opened, bookmark.uid, newest.uid), largest):
            bookmark = Bookmark(validity, run[-1].uid)
            yield Batch(folder, junk, bookmark, *opened.fetch(run), max(0, newest.position - run[-1].position))
        return bookmark

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            raise access.explained(self._settings, error) from None


def _listing(folder: Folder, after: int, through: int) -> Iterator[Listed]:
    """Walk the UIDs a stretch at a time. One SEARCH of a large backlog would pass imaplib's longest line."""
    stride = BATCH_MAILS
    while after < through:
        end = min(after + stride, through)
        listed = folder.listing(f"{after + 1}:{end}")
        yield from (mail for mail in listed if after < mail.uid <= end)
        # Deleted mail leaves gaps, which may be billions wide.
        after, stride = end, stride * 2 if len(listed) < BATCH_MAILS // 2 else BATCH_MAILS


def _runs(listing: Iterator[Listed], largest: int) -> Iterator[list[Listed]]:
    """Cut the listing into what is fetched at once. A mail that is oversize, or of unknown size, goes alone."""
    run: list[Listed] = []
    weight = 0
    for mail in listing:
        size = BATCH_BYTES + 1 if mail.size is None or mail.size > largest else mail.size
        if run and (len(run) == BATCH_MAILS or weight + size > BATCH_BYTES):
            yield run
            run, weight = [], 0
        run.append(mail)
        weight += size
    if run:
        yield run
