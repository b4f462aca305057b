"""Emptying the outbox. A letter is marked sent only after the server took it, so it leaves at least once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from mailbot.outbox.queueing import Line, Plan, allowance_left, plan
from mailbot.service.bot import Bot
from mailbot.service.fates import MOST_UNSURE, Fates
from mailbot.service.health import Work
from mailbot.service.rationing import tell_of_limit
from mailbot.store.rows import LetterState, Outgoing
from mailbot.transport.smtp import Courier, Deferred, Dropped, Postponed, Rejected, Unanswered, Undeliverable, Unsure
from mailbot.transport.trouble import ServerTrouble

MOST_CONNECTIONS = 8  # Providers allow about ten.
_A_MOMENT = 0.2


class Handover(NamedTuple):
    """One try of one letter."""

    letter: Outgoing
    courier: Courier
    # The letter's `unsure` before this try.
    unsure: int


class Sender:
    """A letter that the server is slow to answer keeps its connection, and the rest go on over a new one."""

    def __init__(self, bot: Bot, stopping: Callable[[], bool]) -> None:
        self._bot, self._stopping, self._fates = bot, stopping, Fates(bot)
        self._unanswered: list[Handover] = []

    def close(self) -> None:
        while self._unanswered:
            self._unanswered.pop().courier.close()

    def send_all(self) -> float | None:
        """Send what is due. Returns when to try again, if any letter waits."""
        self._fates.catch_up()
        retry = None
        while not self._stopping():
            self._hear_answers(0)
            (letters, over_limit), retry = self._plan()
            if letters and len(self._unanswered) < MOST_CONNECTIONS:
                self._send_together(letters)
                self._fates.catch_up()
            elif not (over_limit and tell_of_limit(self._bot, over_limit)):
                self._fates.judge_suspects()
                break
        return self._bot.clock() if self._unanswered else retry

    def await_answer(self) -> bool:
        """Wait until one of the unanswered letters has its fate. False if there is none."""
        before = len(self._unanswered)
        while before and len(self._unanswered) == before and not self._stopping():
            self._hear_answers(_A_MOMENT)
        return bool(before)

    def _plan(self) -> tuple[Plan, float | None]:
        """Also gives when one of the other letters may leave."""
        now, limit = self._bot.clock(), self._bot.config.smtp.daily_limit
        with self._bot.database.reading() as records:
            if not (unsent := records.outbox.in_state(LetterState.UNSENT)):
                return Plan([], 0), None
            allowance, renewed = allowance_left(records.outbox, limit, now)
        under_way = [handover.letter for handover in self._unanswered]
        for letter in under_way:
            allowance.spend(letter.kind, letter.unproven)
        put_off = [letter for letter in unsent if self._fates.is_put_off(letter, now)]
        next_up = plan(unsent, Line(under_way + put_off), allowance)
        retries = [letter.not_before for letter in put_off] + [renewed] * bool(next_up.over_limit)
        return next_up, min(retries, default=None)

    def _send_together(self, letters: list[Outgoing]) -> None:
        """Over one connection, for as long as it lasts.

        While one letter is being recorded as sent, all of the next is handed over but its last line. So a crash
        repeats one letter at most.
        """
        config, line = self._bot.config, Line()
        with suppress(Dropped), ExitStack() as connection, ThreadPoolExecutor(1) as clerk:
            courier = connection.enter_context(Courier(config.smtp, config.address))
            for letter in letters:
                recording = clerk.submit(self._fates.catch_up)
                if self._stopping():
                    return
                if line.holds_up(letter) or (raw := self._contents(letter)) is None:
                    continue
                handover = Handover(letter, courier, letter.unsure)
                try:
                    self._settle(handover, partial(courier.send, letter.recipient, raw, recording.result))
                except Deferred:
                    line.add(letter)
                except Unanswered:
                    connection.pop_all()
                    self._unanswered.append(handover)
                    # Counted now, since the bot may be stopped before the answer comes.
                    self._fates.count_unsure(letter, handover.unsure + 1)
                    return
            # Now, since the server may be slow to say goodbye.
            clerk.submit(self._fates.catch_up)

    def _contents(self, letter: Outgoing) -> bytes | None:
        """None if it is not to be sent after all. Its reader may have left the table since the plan was made."""
        if letter.unsure >= MOST_UNSURE:
            self._fates.park_unsure(letter, "The bot was stopped while it waited for the answer.")
        with self._bot.database.reading() as records:
            return records.outbox.unsent_contents(letter)

    def _hear_answers(self, seconds: float) -> None:
        for handover in list(self._unanswered):
            with ExitStack() as ending, suppress(Deferred, Dropped):
                ending.callback(self._unanswered.remove, handover)
                ending.callback(handover.courier.close)
                try:
                    self._settle(handover, partial(handover.courier.hear_answer, seconds))
                except Unanswered:
                    ending.pop_all()
            self._fates.catch_up()

    def _settle(self, handover: Handover, attempt: Callable[[], None]) -> None:
        """Make the attempt, and record what came of it. What bears on the next letter is raised again."""
        letter, fates = handover.letter, self._fates
        try:
            attempt()
        except Unsure as reason:
            fates.count_unsure(letter, handover.unsure + 1)
            (fates.park_unsure if letter.unsure >= MOST_UNSURE else fates.deferred)(letter, str(reason))
            raise
        except (Rejected, Deferred, ServerTrouble) as reason:
            fates.count_unsure(letter, handover.unsure)
            self._record_refusal(letter, reason)
            if not isinstance(reason, Rejected):
                raise
        else:
            fates.sent(letter)
            self._bot.health.worked(Work.SENDING)

    def _record_refusal(self, letter: Outgoing, reason: Exception) -> None:
        match reason:
            case Undeliverable():
                self._fates.park(letter, str(reason))
            case Rejected():
                self._fates.refused(letter, str(reason))
            case Deferred() | Dropped():
                self._fates.deferred(letter, str(reason), maybe_account=isinstance(reason, Postponed))
            case _:
                # It sounds like the account's trouble. If it is only this letter's, the others go first next time.
                self._fates.deferred(letter, str(reason), maybe_account=True)
                self._fates.blame_account()
