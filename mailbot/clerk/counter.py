"""Commands from the shell. Whoever can run them can read the database, so they need no key."""

from engine import Mistake
from engine.names import listed
from mailbot.commands import obeying
from mailbot.commands.call import Origin
from mailbot.commands.script import read_script
from mailbot.letters.press import plain_cards
from mailbot.reading import Refused
from mailbot.store.rows import About
from mailbot.table import pace
from mailbot.table.table import Hall, Table


def take_commands(hall: Hall, address: str, title: str | None, text: str) -> tuple[str, bool]:
    """Returns the answer, and whether any line was wrong."""
    address = address.lower()
    tables = [hall.named(title)] if title else hall.tables_of(address)
    if len(tables) > 1:
        raise Mistake(f"{address} is in {listed(table.title for table in tables)}. Choose one with --chronicle.")
    if not tables or not (person := tables[0].person_at(address)):
        raise Mistake(f"{address} is not at {'that' if title else 'any'} table.")
    table = tables[0]
    try:
        steps = read_script(table, person, text)
    except Refused as refusal:
        raise Mistake(refusal.reason) from None
    answer = obeying.obey(table, Origin(person.id, _newest_draft(table)), steps)
    obeying.follow_up(answer.call)
    # The mailbox has not been read, so no deadline is judged: only what the commands asked for is drafted.
    pace.attend(table, horizon=0)
    table.records.games.sleep(table.name, 0)
    return plain_cards(answer.cards, table.settings.templates), answer.wrong


def _newest_draft(table: Table) -> About:
    game = table.game
    benches = {game.clock: game.bench} | game.retcons
    drafts = [(bench.draft.revision, start) for start, bench in benches.items() if bench.draft]
    if not drafts:
        return About()
    revision, start = max(drafts)
    return About(start, start != game.clock, revision)
