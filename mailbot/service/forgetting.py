"""Forgetting a person. It is all done in one transaction, which is shown to the owner before it is committed."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from engine import Mistake
from mailbot.config import Config
from mailbot.games import Games
from mailbot.letters import notices
from mailbot.play import drafting
from mailbot.play.phrases import say
from mailbot.service.configuring import apply_config
from mailbot.store import upkeep
from mailbot.store.database import Connection, Database
from mailbot.store.forgetting.mail import MailEraser
from mailbot.store.forgetting.people import Identity, identify
from mailbot.store.forgetting.story import StoryEraser
from mailbot.store.forgetting.sweeping import sweep
from mailbot.store.forgetting.traces import Traces
from mailbot.store.records import Records
from mailbot.store.trouble import StoreTrouble


class Report(NamedTuple):
    addresses: list[str]
    counts: Counter[str]
    # Those that become NPCs.
    characters: list[str]


def forget(config: Config, database: Database, address: str, agree: Callable[[Report], None]) -> None:
    """If `agree` raises, nothing is changed."""
    with database.without_bot():
        with database.transaction() as connection:
            _check_config(config, who := identify(connection, address))
            report = _erase(config, connection, who)
            if found := report.counts.total():
                agree(report)
            else:
                connection.rollback()
        # Even if nothing was found, since an earlier try may have got no further than this.
        try:
            upkeep.compact(database)
        except StoreTrouble as trouble:
            raise StoreTrouble(f"{trouble} The rows are erased, but not yet their bytes. Run this again.") from None
    if not found:
        raise Mistake(f"The database holds nothing of {address}.")


def _check_config(config: Config, who: Identity) -> None:
    """The bot would seat them again, or write to them."""
    logins = [server.user.lower() for server in (config.imap, config.smtp) if server and server.user]
    for address in who.addresses & {config.address, *logins, *(each.list for each in config.chronicles)}:
        raise Mistake(f"{address} is the bot's own address or a list's, not a person's.")
    steps = ["Name another `owner`."] * (config.owner in who.addresses)
    for chronicle in config.chronicles:
        for address in who.addresses.intersection(chronicle.storytellers):
            steps.append(f"In {chronicle.title}, take {address} out of `storytellers`, and leave at least one other.")
        for character in chronicle.characters:
            if who.addresses.intersection(character.players):
                steps.append(
                    f"In {chronicle.title}, delete the `player` line of {character.name}, who stays as an NPC."
                )
    if steps:
        raise Mistake("\n".join(["The config still names them. Nothing has been erased.", *steps, "Then try again."]))


def _erase(config: Config, connection: Connection, who: Identity) -> Report:
    # The bot is stopped, and may not have seen the edit that took them out of the config.
    directory = apply_config(config, records := Records(connection), time.time())
    records.flush()
    records, traces, counts = Records(connection), Traces(who.addresses), Counter[str]()
    stories = [StoryEraser(records, id, who, traces, counts) for id in records.chronicles.ids().values()]
    npcs = {story.id: story.erase() for story in stories}
    _unconfigure(records, who)
    records.flush()
    (mail := MailEraser(connection, who, traces, counts)).erase_theirs()
    for story in stories:
        for text in story.published():
            traces.spare(text)
    mail.erase_quotes({id for story in stories for id in story.erased})
    counts["other passages that quote or name them"], pictures = sweep(connection, traces)
    counts["pictures that were never published"] = pictures if counts.total() else 0

    for game in (games := Games(directory, Records(connection), time.time())):
        if who.ids_in(game.id):
            taken_over = (say("taken_over", name=name) for name in npcs[game.id])
            game.tell_storytellers(notices.plain(say("person_forgotten_subject"), say("person_forgotten"), *taken_over))
        for turn in game.chronicle.turns() if game.id in mail.undrafted else ():
            if drafting.shown(game.chronicle, turn):  # A stale one is replaced anyway.
                drafting.issue(game.chronicle, turn)
        game.write_letters()
    games.records.flush()
    return Report(sorted(who.addresses), counts, [name for names in npcs.values() for name in names])


def _unconfigure(records: Records, who: Identity) -> None:
    """A chronicle that has left the config keeps the part that was last applied."""
    for id, applied in records.chronicles.configs().items():
        storytellers = tuple(each for each in applied.storytellers if each not in who.addresses)
        characters = tuple(
            replace(character, players=tuple(each for each in character.players if each not in who.addresses))
            for character in applied.characters
        )
        records.chronicles.configure(id, replace(applied, storytellers=storytellers, characters=characters))
