"""Emptying the outbox. A letter is marked sent only after the server took it, so it leaves at least once."""

import logging
from collections.abc import Callable

from mailbot.letters.views import Kind
from mailbot.reading import KEY
from mailbot.service.bot import Bot
from mailbot.store.rows import LetterState, Outgoing
from mailbot.transport.smtp import Courier, Deferred, Rejected

log = logging.getLogger(__name__)

DAY = 86400.0
_FIRST_RETRY, _LONGEST_RETRY = 60.0, 3600.0
_URGENT = (Kind.DRAFT, Kind.RESOLUTION)


def send_letters(bot: Bot, stopping: Callable[[], bool] = lambda: False, eager: bool = False) -> float | None:
    """Send what is due, or if `eager`, what was deferred too. Returns when to try again, if any letter waits."""
    config, now = bot.config, bot.clock()
    with bot.database.reading() as records:
        unsent = records.outbox.in_state(LetterState.UNSENT)
        if not unsent:
            return None
        sent_today, first_sent = records.outbox.sent_since(now - DAY)
    due, retries = _due(unsent, float("inf") if eager else now)
    allowance = max(0, config.smtp.daily_limit - sent_today)
    if len(due) > allowance:
        log.warning("%d letters wait for the daily limit of %d.", len(due) - allowance, config.smtp.daily_limit)
        due = _most_urgent(due, allowance)
        retries.append((first_sent or now) + DAY)
    if due:
        deferred: set[str] = set()
        with Courier(config.smtp, config.address) as courier:
            for letter in due:
                if letter.recipient not in deferred and not stopping() and (retry := _send(bot, courier, letter)):
                    deferred.add(letter.recipient)
                    retries.append(retry)
    return min(retries, default=None)


def _due(unsent: list[Outgoing], now: float) -> tuple[list[Outgoing], list[float]]:
    """Letters to one person leave in the order written, so a deferred one holds back those behind it."""
    due, held_back = [], dict[str, float]()
    for letter in unsent:
        if letter.not_before > now:
            held_back.setdefault(letter.recipient, letter.not_before)
        if letter.recipient not in held_back:
            due.append(letter)
    return due, list(held_back.values())


def _most_urgent(due: list[Outgoing], allowance: int) -> list[Outgoing]:
    """Drafts and resolutions first, each with the letters that were written to its reader before it."""
    last_urgent = {letter.recipient: letter.id for letter in due if letter.kind in _URGENT}
    ranked = sorted(due, key=lambda letter: (letter.id > last_urgent.get(letter.recipient, 0), letter.id))
    chosen = ranked[:allowance]
    # If even that is too many, the turn goes on and the lesser letters wait.
    if len(chosen) < sum(letter.id <= last_urgent.get(letter.recipient, 0) for letter in due):
        chosen = sorted(ranked, key=lambda letter: letter.kind not in _URGENT)[:allowance]
    return sorted(chosen, key=lambda letter: letter.id)


def _send(bot: Bot, courier: Courier, letter: Outgoing) -> float | None:
    with bot.database.reading() as records:
        raw = records.outbox.unsent_contents(letter)
    if raw is None:  # Its reader has left the table since the list was made.
        return None
    try:
        courier.send(letter.recipient, raw)
    except Deferred as refusal:
        retry = bot.clock() + min(_FIRST_RETRY * 2 ** min(letter.tries, 10), _LONGEST_RETRY)
        log.warning("A letter to %s is deferred: %s", letter.recipient, _without_keys(refusal))
        with bot.hall() as hall:
            hall.records.outbox.change(letter, tries=letter.tries + 1, not_before=retry, fate=_without_keys(refusal))
        return float(retry)
    except Rejected as refusal:
        with bot.hall() as hall:
            hall.records.outbox.change(letter, state=LetterState.PARKED, fate=_without_keys(refusal))
            text = f"The mail server refused a letter to {letter.recipient}: {letter.fate}"
            hall.tell_owner_of_letter(letter, "A letter was refused", text, "`mailbot retry` sends it again.")
    else:
        with bot.database.writing() as records:
            records.outbox.change(letter, state=LetterState.SENT, sent=bot.clock())
    return None


def _without_keys(refusal: Exception) -> str:
    """A server may quote the Message-ID or the subject of what it refuses."""
    return KEY.sub("(key)", str(refusal))
