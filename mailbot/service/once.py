"""Opening the bot, and a single pass: fetch, handle and send all that is due."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import chain

from mailbot.config import Config
from mailbot.service.bot import Bot
from mailbot.service.fetching import Fetcher, JunkTrouble
from mailbot.service.health import Work
from mailbot.service.sending import Sender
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
        with closing(bot.health):
            yield bot


def run_once(
    bot: Bot, progress: Progress = lambda done, left: None, stopping: Callable[[], bool] = lambda: False
) -> None:
    """A server that cannot be used is raised, after all that can be done without it."""
    work_off = bot.health.watching(Work.SENDING)(_work_off)
    try:
        with bot.health.watching(Work.FETCHING):
            _read_mailbox(bot, progress, stopping)
    except ServerTrouble:
        work_off(bot, progress, stopping, all_read=False)
        raise
    work_off(bot, progress, stopping, all_read=True)


def _read_mailbox(bot: Bot, progress: Progress, stopping: Callable[[], bool]) -> None:
    if not (settings := bot.config.imap):
        return
    try:
        with Mailbox(settings) as mailbox, ThreadPoolExecutor(1) as porter:
            fetcher = Fetcher(bot, settings, mailbox)
            batches = chain(fetcher.inbox(), fetcher.junk())
            # While one batch is handled, the next is read and the one after it is fetched.
            coming = deque(porter.submit(next, batches, None) for _ in range(2))
            while (left := coming.popleft().result()) is not None:
                wait(coming)
                coming.append(porter.submit(next, batches, None))
                if handled := bot.intake.handle_batch():
                    progress(handled, bot.waiting() + left)
                if stopping():
                    return
    except JunkTrouble as trouble:
        log.warning("%s", trouble)


def _work_off(bot: Bot, progress: Progress, stopping: Callable[[], bool], all_read: bool) -> None:
    while not stopping() and (handled := bot.intake.handle_batch()):
        progress(handled, bot.waiting())
    with closing(Sender(bot, stopping)) as sender:
        while not stopping():
            # With mail unread, nobody is known to be missing, and so no deadline has passed.
            bot.keep_time(bot.clock() if all_read else 0, unread=not all_read)
            try:
                sender.send_all()
            except ServerTrouble:
                # A server may turn away a second connection, and still answer the first.
                while not stopping() and sender.await_answer():
                    pass
                raise
            # A refused letter leaves a notice for the owner.
            if not bot.has_slips() and not sender.await_answer():
                return
