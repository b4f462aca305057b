"""Emptying the outbox. A letter is marked sent only after the server took it, so it leaves at least once."""

import logging
from collections.abc import Callable

from mailbot.outbox.queueing import DAY, Plan, plan
from mailbot.play.phrases import say
from mailbot.service.bot import Bot
from mailbot.store.rows import LetterState, Outgoing
from mailbot.transport.smtp import Courier, Deferred, Dropped, Rejected
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 60.0, 3600.0
# A letter is given up only after both: its age alone may come of the bot's being down.
GIVE_UP_AFTER, FEWEST_TRIES = 5 * DAY, 10


class Sender:
    def __init__(self, bot: Bot, stopping: Callable[[], bool]) -> None:
        self._bot, self._stopping = bot, stopping
        # Whom this sender has failed to reach. What was put off before it started gets one try at once.
        self._put_off: set[str] = set()
        # A letter that has left, while the database cannot yet record that. It must not leave at every try.
        self._unrecorded: Outgoing | None = None

    def send_all(self) -> float | None:
        """Send what is due. Returns when to try again, if any letter waits."""
        self._record_sent()
        while (next_up := self._plan()).letters and not self._stopping():
            self._send_together(next_up.letters)
        if next_up.over_limit:
            log.warning("The daily limit is reached. Letters waiting: %d.", next_up.over_limit)
        return next_up.retry

    def _plan(self) -> Plan:
        now, limit = self._bot.clock(), self._bot.config.smtp.daily_limit
        with self._bot.database.reading() as records:
            unsent = records.outbox.in_state(LetterState.UNSENT)
            # Under a limit that all the letters ever written could not reach, today's need not be counted.
            limited = bool(unsent) and records.outbox.last_id() > limit
            sent_today, first_sent = records.outbox.sent_since(now - DAY) if limited else (0, None)
        allowance = max(0, limit - sent_today)
        held_back = {
            letter.recipient: letter.not_before
            for letter in unsent
            if letter.not_before > now and letter.recipient in self._put_off
        }
        return plan(unsent, held_back, allowance, renewed=(first_sent or now) + DAY)

    def _send_together(self, letters: list[Outgoing]) -> None:
        """Over one connection, for as long as it lasts."""
        config, deferred = self._bot.config, set()
        with Courier(config.smtp, config.address) as courier:
            for letter in letters:
                if self._stopping():
                    return
                if letter.recipient in deferred:
                    continue
                try:
                    self._send(courier, letter)
                except Rejected as reason:
                    self._park(letter, str(reason))
                except Deferred as reason:
                    self._defer(letter, str(reason))
                    deferred.add(letter.recipient)
                except Dropped as reason:
                    self._defer(letter, str(reason))
                    return
                except ServerTrouble as reason:
                    # It sounds like the account's trouble. If it is only this letter's, the others go first next time.
                    self._defer(letter, str(reason))
                    raise

    def _send(self, courier: Courier, letter: Outgoing) -> None:
        with self._bot.database.reading() as records:
            raw = records.outbox.unsent_contents(letter)
        if raw is not None:  # Else its reader has left the table since the plan was made.
            courier.send(letter.recipient, raw)
            self._unrecorded = letter
            self._record_sent()

    def _record_sent(self) -> None:
        if self._unrecorded:
            with self._bot.database.writing() as records:
                records.outbox.mark_sent(self._unrecorded, self._bot.clock())
            self._unrecorded = None

    def _defer(self, letter: Outgoing, reason: str) -> None:
        now = self._bot.clock()
        if letter.tries >= FEWEST_TRIES and now - letter.written > GIVE_UP_AFTER:
            self._park(letter, reason)
            return
        log.warning("A letter to %s is deferred: %s", letter.recipient, reason)
        pause = min(FIRST_RETRY * 2 ** min(letter.tries, FEWEST_TRIES), LONGEST_RETRY)
        with self._bot.database.writing() as records:
            records.outbox.change(letter, tries=letter.tries + 1, not_before=now + pause, fate=reason)
        self._put_off.add(letter.recipient)

    def _park(self, letter: Outgoing, reason: str) -> None:
        with self._bot.games() as games:
            games.records.outbox.change(letter, state=LetterState.PARKED, tries=0, fate=reason)
            text = say("refused", address=letter.recipient, reason=reason)
            games.tell_owner_of_letter(letter, say("refused_subject"), text, say("retry_sends_it"))
