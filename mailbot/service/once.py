"""Opening the bot, and a single pass: fetch, handle and send all that is due."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mailbot.config import Config
from mailbot.service.bot import Bot
from mailbot.service.fetching import fetch
from mailbot.service.sending import send_letters
from mailbot.store import upkeep
from mailbot.store.database import Database
from mailbot.transport.imap import Mailbox
from mailbot.transport.trouble import ServerTrouble

log = logging.getLogger(__name__)

# Told how many mails were just handled, and how many are known to be left.
Progress = Callable[[int, int], None]


@contextmanager
def opened(config: Config, clock: Callable[[], float] = time.time) -> Iterator[Bot]:
    """The only bot on its database, migrated and up to date with the config."""
    with Database(config.database) as database, database.sole_bot():
        if backup := upkeep.migrate(database, config.folder):
            log.info("The database is upgraded. Its old format is kept in %s.", backup)
        bot = Bot(config, database, clock)
        bot.configure(config)
        yield bot


def run_once(
    bot: Bot, progress: Progress = lambda done, left: None, stopping: Callable[[], bool] = lambda: False
) -> None:
    """If the mailbox cannot be read, what is already stored is still handled and sent, but no deadline is judged."""
    trouble = None
    try:
        if settings := bot.config.imap:
            with Mailbox(settings) as mailbox:
                for batch in fetch(bot.database, settings, mailbox):
                    if handled := bot.clerk.handle_batch():
                        progress(handled, batch.left)
                    if stopping():
                        return
    except ServerTrouble as error:
        trouble = error
    while handled := bot.clerk.handle_batch():
        progress(handled, bot.waiting())
        if stopping():
            return
    horizon = 0 if trouble else bot.clock()
    bot.keep_time(horizon)
    send_letters(bot, stopping, eager=True)
    # A refused letter leaves a notice for the owner.
    if bot.has_slips():
        bot.keep_time(horizon)
        send_letters(bot, stopping)
    if trouble:
        raise trouble
