"""Working through the inbox so that each mail takes effect once, and no mail can block the ones behind it."""

import logging
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mailbot.clerk import parking, screening
from mailbot.reading import Mail, Refused, read_mail
from mailbot.reading.limits import SIZE
from mailbot.store.database import Database, is_outage, is_refusal
from mailbot.store.rows import Arrival, MailState
from mailbot.table.table import Directory, Hall

log = logging.getLogger(__name__)

MOST_DEATHS = 10


class Opened(NamedTuple):
    arrival: Arrival
    raw: bytes
    mail: Mail | Exception


class _Failed(Exception):
    """`at` is the mail that raised, if that is known."""

    def __init__(self, at: int | None, error: Exception) -> None:
        self.at, self.error = at, error


class Clerk:
    def __init__(self, database: Database, directory: Directory, clock: Callable[[], float]) -> None:
        self.database, self.directory, self.clock = database, directory, clock
        # Mail that this process has begun, and so has not died of, whatever else has gone wrong since.
        self._begun: set[int] = set()

    def handle_batch(self) -> int:
        """Returns how many mails were handled or parked: none when the inbox is empty."""
        with self.database.reading() as records:
            batch = records.inbox.waiting()
            if not batch:
                return 0
            # A mark from before means that a process died here. Alone, each mail shows whether it was the cause.
            if batch[0].tries and batch[0].id not in self._begun:
                batch = batch[:1]
            contents = records.inbox.contents(batch)
        if batch[0].tries > MOST_DEATHS:
            self._park(Opened(batch[0], b"", RuntimeError()), f"The bot stopped {MOST_DEATHS} times while handling it.")
            return 1
        self._begin(batch)
        self._handle([Opened(arrival, raw, _read(arrival, raw)) for arrival, raw in zip(batch, contents, strict=True)])
        self._begun = set()
        return len(batch)

    def _begin(self, batch: list[Arrival]) -> None:
        if batch[0].id not in self._begun:
            with self.database.writing() as records:
                records.inbox.begin(batch, max(batch[0].tries, 1) + 1 if len(batch) == 1 else 1)
        self._begun = {arrival.id for arrival in batch}

    def _handle(self, batch: list[Opened]) -> None:
        """A batch shares one commit. If a mail raises, those before it are done again without it."""
        while batch:
            end = next((at for at, each in enumerate(batch) if isinstance(each.mail, Exception)), len(batch))
            try:
                self._commit(batch[:end])
            except _Failed as failed:
                if failed.at is not None:
                    batch[failed.at] = batch[failed.at]._replace(mail=failed.error)
                    continue
                for each in batch[:end]:
                    self._handle([each])
            if end < len(batch):
                self._park(batch[end])
            batch = batch[end + 1 :]

    def _commit(self, batch: list[Opened]) -> None:
        if not batch:
            return
        mails = [(each.arrival, each.raw, each.mail) for each in batch if isinstance(each.mail, Mail)]
        with self.database.writing() as records:
            screen = screening.Screen(Hall(self.directory, records, self.clock()), [mail for _, _, mail in mails])
            at = 0
            try:
                for arrival, raw, mail in mails:
                    screen.handle(arrival, raw, mail)
                    at += 1
                records.flush()
            except Exception as error:
                if is_outage(error):
                    raise
                # Writes wait for one another, so one that the database refuses may be any mail's.
                raise _Failed(
                    None if len(mails) > 1 and (at == len(mails) or is_refusal(error)) else min(at, len(mails) - 1),
                    error,
                ) from None

    def _park(self, opened: Opened, reason: str = "") -> None:
        arrival, raw, error = opened
        with self.database.writing() as records:
            hall = Hall(self.directory, records, self.clock())
            if isinstance(error, Refused):
                reason = error.reason
                parking.refuse(hall, raw, error)
            elif isinstance(error, Exception) and not reason:
                reason = describe_fault(error)
            records.inbox.change(arrival, state=MailState.PARKED, fate=reason)
            parking.tell_owner(hall, arrival)
        log.warning("Mail %d is parked. %s", arrival.id, reason)


def _read(arrival: Arrival, raw: bytes) -> Mail | Exception:
    try:
        if arrival.oversize:  # Only its header was fetched.
            SIZE.check(SIZE.most + 1)
        return read_mail(raw)
    except Exception as error:
        return error


def describe_fault(error: Exception) -> str:
    """The error's own message is left out, as it may quote the mail."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"A fault in the bot: {type(error).__name__} at {places}."
