"""The owner's settings: `load_config` turns config.toml into frozen values, or says which key is wrong."""

from mailbot.config.loading import load_config
from mailbot.config.settings import Character, Chronicle, Config, Imap, Listen, Server, Smtp

__all__ = ["Character", "Chronicle", "Config", "Imap", "Listen", "Server", "Smtp", "load_config"]
