"""Keeping time and sealing letters, so that neither a fault nor a death in one piece of it can stop the rest."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from mailbot.games import MOST_AT_HAND, Games
from mailbot.intake.faults import describe_fault, fault_in
from mailbot.intake.inbox import MOST_DEATHS, Intake
from mailbot.intake.returns import ECHO_WAIT, report_missing_echoes
from mailbot.letters.wording import word
from mailbot.outbox.errands import Errands
from mailbot.outbox.merging import Bundle
from mailbot.outbox.sealing import Sealer
from mailbot.play.alarm import Horizon
from mailbot.play.phrases import say
from mailbot.service.attempts import Attempts
from mailbot.store.repository import chunks

log = logging.getLogger(__name__)

# How long a chronicle that the clock cannot attend to is left alone.
_AFTER_A_FAULT = 3600.0
_CLOCK_SLACK = 60.0
# One death is likelier the power than a letter.
_ALL, _DEATHS_BEFORE_CARE = "all", 2
_KEEPS_DYING = f"The bot stopped {MOST_DEATHS} times while it did."


class Writer:
    def __init__(self, intake: Intake) -> None:
        self.database, self.clock, self.games = intake.database, intake.clock, intake.games
        self._assistant = intake.assistant
        self._attempts = Attempts(self.database)
        # Faults that the owner has been told of, in templates or in chronicles.
        self._reported: set[str] = set()
        # How many slips wait for an errand or for the limit on answers, and until when.
        self.delayed = 0
        self._retry: float | None = None
        self.errands = Errands()
        # An errand may be the death of the bot too, so an attempt lasts until none is out.
        self._attempt_goes_on = False

    def keep_time(self, horizon: Horizon) -> float | None:
        """Attend to each chronicle that is due, then seal the letters. Returns when there will next be work."""
        now, retry = self.clock(), self._retry
        with self.database.reading() as records:
            due, slips, wake = (
                records.chronicles.due(horizon.settled),
                records.slips.count(),
                records.chronicles.next_wake(),
            )
            echoes = [post.sent + ECHO_WAIT for post in records.outbox.awaiting_echo() if post.sent]
            jumped_back = records.installation.own.clock > now + _CLOCK_SLACK
        unechoed = any(moment <= horizon.read for moment in echoes)
        if jumped_back:
            with self.database.writing() as records:
                records.chronicles.wake_all()
                due = records.chronicles.due(horizon.settled)
        if due or unechoed or jumped_back or slips != self.delayed or (retry and retry <= now) or self.errands.are_back:
            last, deaths = self._attempts.unfinished()
            if not self._attempt_goes_on and deaths >= (_DEATHS_BEFORE_CARE if last == _ALL else 1):
                due = self._write_one_at_a_time(due, horizon)
            wake, retry = self._write(due, horizon)
        moments = (wake, retry, *(moment for moment in echoes if moment > horizon.read))
        return min((moment for moment in moments if moment is not None), default=None)

    def _write(self, due: list[str], horizon: Horizon) -> tuple[float | None, float | None]:
        """Returns when a chronicle is next due, and when delayed slips are."""
        # If this fails, every slip is looked at again.
        goes_on, self._attempt_goes_on, self.delayed = self._attempt_goes_on, False, 0
        with nullcontext() if goes_on else self._attempts.of(_ALL):
            for ids in chunks(due, MOST_AT_HAND):
                self._attend(ids, horizon)
            with self.games() as games:
                report_missing_echoes(games, horizon.read)
                retry = Sealer(games, self._reported, self.errands).seal_all(self._assistant)
                if not self.errands.are_out:
                    games.records.installation.finish(games.now)
                delayed, wake = games.records.slips.count(), games.records.chronicles.next_wake()
        self._assistant.dismiss()
        self.delayed, self._retry, self._attempt_goes_on = delayed, retry, self.errands.are_out
        return wake, retry

    def _write_one_at_a_time(self, due: list[str], horizon: Horizon) -> list[str]:
        """The bot keeps dying here. Alone, each piece shows whether it is the cause. The last one tried goes first."""
        last = self._attempts.unfinished()[0]
        for id in sorted(due, key=lambda id: f"chronicle {id}" != last) if not last.startswith("letter") else ():
            self._alone(f"chronicle {id}", partial(_attend_to, id, horizon), partial(self._rest, id, _KEEPS_DYING))
        with self.games() as games:
            sealer = Sealer(games, self._reported)
            bundles = [x for each in games.records.slips.recipients() for x in sealer.bundles_for(each)[0]]
        for each in sorted(bundles, key=lambda each: f"letter {each.taken[0]}" != last):
            self._alone(f"letter {each.taken[0]}", partial(self._seal, each), partial(_park, each))
        return due if last.startswith("letter") else []

    def _alone(self, name: str, work: Callable[[Games], None], give_up: Callable[[Games], None]) -> None:
        last, deaths = self._attempts.unfinished()
        with self._attempts.of(name), self.games() as games:
            (give_up if last == name and deaths >= MOST_DEATHS else work)(games)
            games.records.installation.finish(games.now)

    def _seal(self, letter: Bundle, games: Games) -> None:
        Sealer(games, self._reported).seal(letter)

    def _attend(self, ids: list[str], horizon: Horizon) -> None:
        """A fault at one chronicle must not stop the clock at the others."""
        if not (fault := fault_in(lambda: self._attend_together(ids, horizon))):
            return
        if len(ids) == 1:
            with self.games() as games:
                self._rest(ids[0], describe_fault(fault), games)
            return
        for id in ids:
            self._attend([id], horizon)

    def _attend_together(self, ids: list[str], horizon: Horizon) -> None:
        with self.games() as games:
            games.attend(ids, horizon)

    def _rest(self, id: str, reason: str, games: Games) -> None:
        text = word(say("stuck", title=games[id].settings.title, reason=reason))
        log.error("%s", text)
        if text not in self._reported:
            games.tell_owner(say("stuck_subject"), text, say("stuck_is_retried"))
        games.records.chronicles.sleep(id, games.now + _AFTER_A_FAULT)
        self._reported.add(text)


def _attend_to(id: str, horizon: Horizon, games: Games) -> None:
    games.attend([id], horizon)


def _park(letter: Bundle, games: Games) -> None:
    slip = next(iter(letter.slips.values()))
    games.records.slips.park(letter.taken)
    text = say("letter_is_parked", kind=slip.kind, address=slip.recipient, deaths=MOST_DEATHS)
    log.warning("%s", word(text))
    if slip.recipient != games.config.owner:
        games.tell_owner(say("letter_parked_subject"), text, say("retry_sends_it"))
