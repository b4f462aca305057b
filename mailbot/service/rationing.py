"""Telling the owner when the daily limit holds letters up."""

import logging

from mailbot.letters import notices
from mailbot.outbox.queueing import DAY, DRIFT
from mailbot.outbox.sealing import Sealer
from mailbot.play.phrases import say
from mailbot.service.bot import Bot
from mailbot.store.outbox import is_limit_notice
from mailbot.store.rows import LetterState

log = logging.getLogger(__name__)


def tell_of_limit(bot: Bot, waiting: int) -> bool:
    """Put a notice in the outbox, unless the owner has had one today or one still waits. True if it did."""
    config, now = bot.config, bot.clock()
    with bot.database.reading() as records:
        if records.outbox.told_of_limit(config.owner, now - DAY, now + DRIFT):
            return False
        if any(map(is_limit_notice, records.outbox.in_state(LetterState.UNSENT))):
            return False
    log.warning("The daily limit is reached. Letters waiting: %d.", waiting)
    text = say("rationed", limit=config.smtp.daily_limit, count=waiting)
    letter = notices.plain(say("rationed_subject"), text, say("rationed_shares"), say("rationed_cure"))
    with bot.games() as games:
        # Sealed at once, since a slip could be delayed, or merged with notices that the limit holds up.
        Sealer(games, set()).tell_owner(letter)
        outbox = games.records.outbox
        outbox.change(outbox.get(outbox.last_id()), reported=True)
    return True
