"""Bringing an edit of the config to the running bot. One that cannot be applied changes nothing."""

import logging
import time
from pathlib import Path

from msgspec.structs import replace

from mailbot.config import load_config
from mailbot.intake.faults import fault_in
from mailbot.play.phrases import say
from mailbot.service.bot import Bot
from mailbot.service.health import Work, in_words

log = logging.getLogger(__name__)

# Half a file may be a valid config with half the cast, so an editor gets this long to finish writing.
_AT_REST = 1.0
_FIXED_AT_START = ("address", "database", "imap", "listen")


class ConfigFile:
    def __init__(self, bot: Bot, path: Path) -> None:
        self._bot, self._path = bot, path
        self._seen: float | None = None

    def reload(self) -> bool:
        """Returns whether the bot's config has changed."""
        try:
            edited = self._path.stat().st_mtime
        except OSError:  # Some editors remove the file before they write it.
            return False
        if edited == self._seen or abs(time.time() - edited) < _AT_REST:
            return False
        before = self._bot.config
        if fault := fault_in(self._bot.health.watching(Work.CONFIGURING)(self._apply)):
            self._report(in_words(fault))
        else:
            self._bot.health.worked(Work.CONFIGURING)
        self._seen = edited
        return self._bot.config is not before

    def _apply(self) -> None:
        old, new = self._bot.config, load_config(self._path)
        kept = {key: getattr(old, key) for key in _FIXED_AT_START if getattr(old, key) != getattr(new, key)}
        if kept:
            log.warning("Restart the bot to apply the change to %s.", " and ".join(kept))
        if (new := replace(new, **kept)) != old:
            self._bot.configure(new)
            log.info("The changed config is applied.")

    def _report(self, mistake: str) -> None:
        log.error("The changed config is not applied. %s", mistake)
        with self._bot.games() as games:
            games.tell_owner(say("config_mistake_subject"), mistake, say("config_is_not_applied"))
