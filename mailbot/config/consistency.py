"""The checks that look at more than one key, or ask the rules."""

from engine import check_name, rule_set
from engine.mistakes import Mistake
from engine.names import find, fold
from mailbot.config.sections import EXAMPLES, under
from mailbot.config.settings import Chronicle, Config, Imap, Server
from mailbot.config.values import is_loopback


def check_server(server: Server) -> None:
    if server.security == "none" and not is_loopback(server.host):
        raise Mistake('security: "none" would send secrets in the clear, so it is for loopback only. Write "tls".')
    if server.password_env and server.password_command:
        raise Mistake("password_command: There is a password_env too. Keep one of them.")
    has_password = bool(server.password_env or server.password_command)
    if not server.user and (has_password or isinstance(server, Imap)):
        raise Mistake(f"user: This is missing. Add {EXAMPLES['user']}.")
    if server.user and not has_password:
        raise Mistake(f"password_env: This is missing. Add {EXAMPLES['password_env']}, or a password_command.")


def check_config(config: Config) -> None:
    if not config.imap and not config.listen:
        raise Mistake("imap: The bot has no way to get mail. Add a section headed [imap], [listen], or both.")
    if not config.chronicles:
        raise Mistake(f"chronicle: There is none. Add {EXAMPLES['chronicle']}.")
    # A private letter to one of these would loop, or be published.
    no_people = {chronicle.list: "a mailing list" for chronicle in config.chronicles}
    no_people[config.address] = "the bot's own address"
    titles: dict[str, str] = {}
    lists: dict[str, Chronicle] = {}
    for chronicle in config.chronicles:
        with under(f'chronicle "{chronicle.title}"'):
            _claim("title", chronicle.title, titles)
            for former in chronicle.formerly:
                _claim("formerly", former, titles)
            _check_list(chronicle, config.address, lists.setdefault(chronicle.list, chronicle))
            _check_people("storytellers", chronicle.storytellers, no_people)
            _check_cast(chronicle, no_people)
    _check_people("owner", (config.owner,), no_people)


def _check_list(chronicle: Chronicle, bot: str, first_on_it: Chronicle) -> None:
    if chronicle.list == bot:
        raise Mistake("list: This is the bot's own address. Leave it out, or write the address that players post to.")
    if first_on_it is not chronicle and (chronicle.relay or first_on_it.relay):
        raise Mistake(f'list: {chronicle.list} is the list of "{first_on_it.title}" too. Give each its own.')


def _check_cast(chronicle: Chronicle, no_people: dict[str, str]) -> None:
    with under("rules"):
        rules = rule_set(chronicle.rules, {})
    if chronicle.house:
        with under("house"):
            rules = rule_set(chronicle.rules, chronicle.house)
    names: dict[str, str] = {}
    for character in chronicle.characters:
        with under(f'character "{character.name}"'):
            for key, name in [("name", character.name), *(("aliases", alias) for alias in character.aliases)]:
                with under(key):
                    check_name(name)
                _claim(key, name, names)
            for former in character.formerly:
                if not find(former, character.aliases):
                    _claim("formerly", former, names)
            _check_people("player", character.players, no_people)
            with under("traits"):
                rules.enrol(character.name, character.traits, {})
            if character.aspects:
                with under("aspects"):
                    rules.enrol(character.name, character.traits, character.aspects)


def _claim(key: str, name: str, taken: dict[str, str]) -> None:
    if other := taken.get(fold(name)):
        raise Mistake(f'{key}: "{name}" reads the same as "{other}", whatever the case or spacing. Change one.')
    taken[fold(name)] = name


def _check_people(key: str, addresses: tuple[str, ...], no_people: dict[str, str]) -> None:
    for address in addresses:
        if address in no_people:
            raise Mistake(f"{key}: {address} is {no_people[address]}. Private letters go here, so write a person's.")
