"""Recording what became of each try to send a letter, and deciding whether the letter is to blame.

A server that refuses the whole account may say so in any words. So a refused letter is only a suspect until the server
takes another. If there is no other to send, one suspect is parked, and the owner's notice of that is the test.
"""

import logging

from mailbot.letters.views import PUBLIC
from mailbot.outbox.queueing import DAY
from mailbot.play.phrases import Phrase, say
from mailbot.service.bot import Bot
from mailbot.store.rows import LetterState, Outgoing
from mailbot.transport.trouble import ServerTrouble
from mailbot.trust import relaying

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 60.0, 3600.0
# A letter is given up only after both: its age alone may come of the bot's being down.
GIVE_UP_AFTER, FEWEST_TRIES = 5 * DAY, 10
MOST_UNSURE = 3
# Once letters to this many people are refused in a row, no further test is needed.
_EVERYONE = 3


def _pause_after(tries: int) -> float:
    return min(FIRST_RETRY * 2.0 ** min(tries - 1, FEWEST_TRIES), LONGEST_RETRY)


class Fates:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        # Whom this bot has failed to reach. What was put off before it started gets one try at once.
        self._put_off: set[str] = set()
        # A letter that has left, until the database has recorded that. It must not leave at every try.
        self._unrecorded: Outgoing | None = None
        # Refused since the server last took a letter, by id.
        self._suspects: dict[int, Outgoing] = {}
        self._account_blamed = False

    def is_put_off(self, letter: Outgoing, now: float) -> bool:
        # A wait longer than its own pause was set by a clock that has since come back.
        return letter.recipient in self._put_off and now < letter.not_before <= now + _pause_after(letter.tries)

    def sent(self, letter: Outgoing) -> None:
        """It is recorded by the next `catch_up`, which must come before the server takes another."""
        self._unrecorded = letter
        suspects, self._suspects, self._account_blamed = self._suspects, {}, False
        for suspect in suspects.values():
            self.catch_up()
            self.park(suspect, suspect.fate)

    def catch_up(self) -> None:
        if self._unrecorded:
            with self._bot.database.writing() as records:
                records.outbox.mark_sent(self._unrecorded, self._bot.clock())
            self._unrecorded = None

    def deferred(self, letter: Outgoing, reason: str, maybe_account: bool = False) -> None:
        now = self._bot.clock()
        hopeless = letter.tries >= FEWEST_TRIES and now - letter.written > GIVE_UP_AFTER
        if hopeless and (not maybe_account or self._others_leave(now)):
            self.park(letter, reason)
            return
        log.warning("A letter to %s is deferred: %s", letter.recipient, reason)
        tries = letter.tries + 1
        self._change(letter, tries=tries, not_before=now + _pause_after(tries), fate=reason)
        self._put_off.add(letter.recipient)

    def refused(self, letter: Outgoing, reason: str) -> None:
        self.deferred(letter, reason, maybe_account=True)
        if letter.state == LetterState.UNSENT:
            self._suspects[letter.id] = letter
        if len({suspect.recipient for suspect in self._suspects.values()}) >= _EVERYONE:
            raise self._every_letter_refused(reason)

    def judge_suspects(self) -> None:
        """For when nothing more is due."""
        suspects, owner = list(self._suspects.values()), self._bot.config.owner
        notices = [letter for letter in suspects if not letter.chronicle and letter.recipient == owner]
        if notices == suspects:  # These alone prove nothing, and nobody could be told of them. They wait.
            self._suspects = {}
        elif notices or self._account_blamed:
            raise self._every_letter_refused(suspects[-1].fate)
        elif all(letter.state == LetterState.UNSENT for letter in suspects):
            self.park(suspects[0], suspects[0].fate)

    def blame_account(self) -> None:
        """Clear the suspects. One that was parked as a test waits with the others again."""
        with self._bot.database.writing() as records:
            for letter in records.outbox.each(self._suspects):
                if letter.state == LetterState.PARKED:
                    records.outbox.change(letter, state=LetterState.UNSENT, tries=1)
        self._suspects, self._account_blamed = {}, True

    def count_unsure(self, letter: Outgoing, times: int) -> None:
        if letter.unsure != times:
            self._change(letter, unsure=times)

    def park(self, letter: Outgoing, reason: str) -> None:
        self._park(letter, reason, say("refused_subject"), say("refused", address=letter.recipient, reason=reason))

    def park_unsure(self, letter: Outgoing, reason: str) -> None:
        text = say("unsure", address=letter.recipient, times=letter.unsure, reason=reason)
        self._park(letter, reason, say("unsure_subject"), text)

    def _park(self, letter: Outgoing, reason: str, subject: Phrase, text: Phrase) -> None:
        with self._bot.games() as games:
            # A suspect may have been sent, parked or cancelled since.
            if games.records.outbox.get(letter.id).state == LetterState.UNSENT:
                games.records.outbox.change(letter, state=LetterState.PARKED, tries=0, fate=reason)
                games.tell_owner_of_letter(letter, subject, text, say("retry_sends_it"))
                if not relaying.note_undelivered(games, letter) and letter.kind in PUBLIC:
                    games.tell_storytellers_of_lost_post(letter, text)

    def _every_letter_refused(self, reason: str) -> ServerTrouble:
        self.blame_account()
        smtp = self._bot.config.smtp
        return ServerTrouble(f"SMTP at {smtp.host}:{smtp.port}: It refuses every letter ({reason}). Check the account.")

    def _others_leave(self, now: float) -> bool:
        with self._bot.database.reading() as records:
            return bool(records.outbox.sent_between(now - DAY, now))

    def _change(self, letter: Outgoing, **values: object) -> None:
        with self._bot.database.writing() as records:
            records.outbox.change(letter, **values)
