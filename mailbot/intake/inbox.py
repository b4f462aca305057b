"""Working through the inbox so that each mail takes effect once, and no mail can block the ones behind it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from itertools import repeat
from typing import NamedTuple

from mailbot.assistant import A_BACKLOG, Assistant
from mailbot.games import Directory, Games, Prompt
from mailbot.intake import parking
from mailbot.intake.faults import describe_fault, fault_in
from mailbot.intake.screening import Screen
from mailbot.intake.signatures import check_batch
from mailbot.outbox.sealing import Sealer
from mailbot.reading import Mail, Refused, read_for_another, read_mail
from mailbot.reading.dkim import FindKey
from mailbot.reading.limits import SIZE
from mailbot.store.database import Database
from mailbot.store.inbox import BATCH_BYTES, Inbox
from mailbot.store.rows import Arrival
from mailbot.store.trouble import StoreTrouble

MOST_DEATHS = 10


class _Ahead(NamedTuple):
    """The next batch, which is being read."""

    ids: list[int]
    contents: list[bytes]
    mails: Future[list[Mail | None]]


class Opened(NamedTuple):
    arrival: Arrival
    raw: bytes
    reading: Mail | Exception

    def mail(self) -> Mail:
        if isinstance(self.reading, Exception):
            raise self.reading
        return self.reading


class Intake:
    def __init__(self, database: Database, directory: Directory, clock: Callable[[], float], find_key: FindKey) -> None:
        self.database, self.directory, self.clock, self.find_key = database, directory, clock, find_key
        # What the mail in hand had for `tries` before this process, which has not died of it, marked it.
        self._tries_before: dict[int, int] = {}
        self.assistant = Assistant()
        self._ahead: _Ahead | None = None

    def handle_batch(self) -> int:
        """Returns how many mails were handled or parked: none when the inbox is empty."""
        with self.database.reading() as records:
            if not (batch := records.inbox.waiting()):
                return 0
            # A mark from before means that a process died here. Alone, each mail shows whether it was the cause.
            if tries := self._tries_before.get(batch[0].id, batch[0].tries):
                batch = batch[:1]
            ahead = self._ahead
            if ahead and [each.id for each in batch[: len(ahead.ids)]] == ahead.ids:
                batch, contents = batch[: len(ahead.ids)], ahead.contents
            else:
                ahead, contents = None, records.inbox.contents(batch)
            self._read_ahead(records.inbox, [] if tries or len(batch) == 1 else records.inbox.waiting(batch[-1].id))
        if tries > MOST_DEATHS:
            self._park(batch[0], f"The bot stopped {MOST_DEATHS} times while handling it.")
        else:
            with self._marked_as_begun(batch, tries):
                self._handle(list(map(_open, batch, contents, ahead.mails.result() if ahead else repeat(None))))
        return len(batch)

    def _read_ahead(self, inbox: Inbox, batch: list[Arrival]) -> None:
        self._ahead = None
        if len(batch) >= A_BACKLOG or (len(batch) > 1 and sum(each.size for each in batch) > BATCH_BYTES // 2):
            contents = inbox.contents(batch)
            mails = self.assistant.do([partial(read_for_another, raw) for raw in contents])
            self._ahead = _Ahead([each.id for each in batch], contents, mails)

    @contextmanager
    def _marked_as_begun(self, batch: list[Arrival], tries: int) -> Iterator[None]:
        """A death leaves the mark behind. A locked or full database is not the mail's fault, and must not count."""
        self._tries_before = {arrival.id: tries for arrival in batch}
        self._mark(batch, max(tries, 1) + 1 if len(batch) == 1 else 1)
        try:
            yield
        except StoreTrouble:
            with suppress(StoreTrouble):
                self._mark(batch, tries)
            raise
        self._tries_before = {}

    def _mark(self, batch: list[Arrival], tries: int) -> None:
        with self.database.writing() as records:
            records.inbox.begin(batch, tries)

    def _handle(self, batch: list[Opened]) -> None:
        """A batch shares one commit. If that fails, each half is tried in turn, until the mail at fault is alone."""
        match fault_in(lambda: self._commit(batch)):
            case None:
                pass
            case _ if half := len(batch) // 2:
                self._handle(batch[:half])
                self._handle(batch[half:])
            case Refused() as refusal:
                self._refuse(batch[0], refusal)
            case fault:
                self._park(batch[0].arrival, describe_fault(fault))

    def _commit(self, batch: list[Opened]) -> None:
        mails = [(opened.arrival, opened.raw, opened.mail()) for opened in batch]
        check_batch(self.database, self.directory, mails, self.find_key)
        with self.games() as games:
            screen = Screen(games, [(arrival, mail) for arrival, _, mail in mails])
            for arrival, raw, mail in mails:
                # A copy, since the batch is tried again if a later mail fails.
                screen.handle(copy(arrival), raw, mail)
                if games.records.inbox.has_requeued:  # That is older, and goes before the rest.
                    # A replay takes the letters that it finds unsealed for ones that were sent before the restore.
                    Sealer(games, set()).seal_all()
                    return

    def _refuse(self, opened: Opened, refusal: Refused) -> None:
        def park_and_explain() -> None:
            with self.games() as games:
                # A notice of a stranger's mail must not use up the day's letters.
                games.prompt = Prompt(unproven=not games.of(refusal.author or ""))
                parking.explain_refusal(games, opened.raw, refusal)
                parking.park(games, opened.arrival, refusal.reason)

        # Explaining reads the mail's header, which may raise in its turn.
        if fault_in(park_and_explain):
            self._park(opened.arrival, refusal.reason)

    def _park(self, arrival: Arrival, reason: str) -> None:
        with self.games() as games:
            parking.park(games, arrival, reason)

    @contextmanager
    def games(self) -> Iterator[Games]:
        with self.database.writing() as records:
            yield (games := Games(self.directory, records, self.clock()))
            games.release()


def _open(arrival: Arrival, raw: bytes, read: Mail | None) -> Opened:
    try:
        if arrival.oversize:  # Only its header was fetched.
            SIZE.check(SIZE.most + 1)
        return Opened(arrival, raw, read.joined_to(raw) if read else read_mail(raw))
    except Exception as error:
        return Opened(arrival, raw, error)
