"""The order `Spend: 2 Blood`, which every rule set has."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.hands import Hand
from engine.keywords import SPEND
from engine.mistakes import Misplaced, Misspelt, Mistake
from engine.names import find, find_by_word, fold, listed, misspelling_of
from engine.orders import Pool
from engine.outcomes import Note
from engine.pools import find_pool, pools_of
from engine.sheets import Change, Effect, Sheet
from engine.terms import COUNT, Term, read_count

_VERB = r"(?:spend(?:s|ing)?|spent|burn(?:s|ing)?|cash(?:es|ing)?(?: in)?|us(?:e|es|ing))"
_SPENT = re.compile(
    rf"(?:\b(?P<verb>{_VERB}) |\bwith )?(?:(?P<count>{COUNT}) ?)?(?P<points>points? of )?"
    r"(?P<what>[^\W\d][\w ]*?)(?P<unit> points?)?",
    re.IGNORECASE,
)


class Stock(NamedTuple):
    """Something that can be spent: where a sheet keeps it, and how much there is."""

    section: str
    row: str
    left: int


def read_spending(count: int | None, what: str, sheet: Sheet) -> Pool:
    pools = pools_of(sheet)
    if pool := find_pool(what, sheet) or find_by_word(what, pools) or _in_other_number(what, pools):
        return Pool(amount=1 if count is None else count, source=pool)
    if fold(what) in ("ap", "action"):
        raise Mistake("AP needs no Spend line: the order that it helps pays for it.")
    cause = f'The sheet has no pool called "{what}".' if what else "Spend needs the name of a pool."
    advice = f"It has {listed(pools)}." if pools else "The storyteller can give you one."
    raise Misspelt(f"{cause} {advice}", what, misspelling_of(what, pools))


def _in_other_number(what: str, pools: Iterable[str]) -> str | None:
    """`1 flare` is from Flares, and `2 Arrows` from Arrow."""
    forms = (f"{what}s", f"{what}es", what.removesuffix("s"), what.removesuffix("es"))
    return next(filter(None, (find(form, pools) for form in forms)), None)


def spending_in(term: Term) -> list[tuple[str, int, str]]:
    """Each way to read the end of a term as `spend a point of Blood`: those words, the count, and what is spent."""
    starts = [word.start() for word in re.finditer(r"\w+", term.text)][-8:]
    found = filter(None, (_SPENT.fullmatch(term.text, start) for start in starts))
    spent = (each for each in found if any(each.group("verb", "count", "points", "unit")))
    return [(each[0], read_count(each["count"] or "1"), each["what"]) for each in spent]


def refuse_spending(term: Term, sheet: Sheet) -> None:
    """`Dexterity + Brawl, 2 Blood` needs a second order."""
    for typed, count, what in [*spending_in(term), (term.text, term.dots or 1, term.name)]:
        if pool := find_pool(what, sheet):
            raise Misplaced(f"{pool} is spent by an order of its own.", typed, f"Spend: {count} {pool}")


class Spending:
    """What one hand's Spend orders draw, in the order written."""

    def __init__(self, hand: Hand, stocks: Mapping[str, Stock]) -> None:
        self.hand, self.stocks = hand, stocks
        self.drawn: dict[str, int] = {}
        self.notes: list[Note] = []
        self.warnings: list[str] = []
        for move in hand.all(SPEND.name):
            source, asked = move.order.pool.source, move.order.pool.amount
            got = min(asked, stocks[source].left - self.drawn.get(source, 0) if source in stocks else 0)
            if got < asked:
                self.warnings.append(f"Spend asks for {asked} {source}, and {got} can be spent.")
            if got:
                self.drawn[source] = self.drawn.get(source, 0) + got
                self.notes.append(move.note(f"spends {source}"))

    def costs(self) -> list[str]:
        return [f"{amount} of {self.stocks[source].left} {source}" for source, amount in self.drawn.items()]

    def effects(self) -> list[Effect]:
        drawn = [(self.stocks[source], amount) for source, amount in self.drawn.items()]
        return [Effect(Change.ADD, self.hand.name, stock.section, stock.row, -amount) for stock, amount in drawn]
