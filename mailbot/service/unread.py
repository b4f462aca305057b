"""Playing on while the inbox cannot be read. No deadline passes, but a turn that lacks nobody is drafted."""

import logging
from functools import partial

from mailbot.intake.faults import describe_fault, fault_in
from mailbot.play import pace
from mailbot.service.bot import Bot

log = logging.getLogger(__name__)


def draft_full_turns(bot: Bot) -> None:
    """Follow it with `keep_time`, which seals the letters and sets each chronicle's alarm again."""
    with bot.database.reading() as records:
        due = records.chronicles.due(bot.clock())
    for id in due:
        if fault := fault_in(partial(_attend, bot, id)):
            log.error("A turn could not be drafted. %s", describe_fault(fault))


def _attend(bot: Bot, id: str) -> None:
    with bot.games() as games:
        if id in games:
            game = games[id]
            # The horizon stays at 0, for deadlines. Moving `settle` back as far has it judged by the clock.
            pace.attend(game.chronicle, game.settings.settle.total_seconds() - games.now, 0)
            game.write_letters()
