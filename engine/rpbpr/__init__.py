"""The Role-play by Post Rules: pools of dots against a DC, boosted from a daily reserve of action points."""

from collections.abc import Sequence

from engine.hands import Hand
from engine.hints import DEFENCE, HEALING, Hint, spending_of
from engine.house import House, overrule
from engine.keywords import Keyword
from engine.mistakes import Mistake
from engine.orders import Pool
from engine.outcomes import Preview, Resolution
from engine.rpbpr import pools
from engine.rpbpr.grammar import CORE, DEFEND, GRAMMAR, WILLPOWER, read_amount, read_pool
from engine.rpbpr.house import HouseRulings
from engine.rpbpr.round import Round, initiative
from engine.rpbpr.upkeep import RpbprUpkeep
from engine.rules import RuleSet
from engine.sheets import POINTS, TRAITS, Sheet, World
from engine.slots import Slot
from engine.spending import Stock
from engine.terms import Term, read_terms
from engine.upkeep import is_experience


class Rpbpr(RpbprUpkeep, RuleSet):
    title = "The Role-play by Post Rules"
    sample_sheet = "Strength 2, Dexterity 3, Stamina 2, Wits 3\nAthletics 2, Stealth 3, Willpower 4"
    grammar = GRAMMAR
    commands = frozenset({"dc difficulty", "damage", "carry", "task", "resist", "undivided", "heal", "gear", "rest"})
    hints = (
        Hint(DEFENCE, ("Defend", "Guard"), f'To defend, add a line such as "{DEFEND.example}".'),
        Hint(HEALING, (), "There is no order for healing: ask the storyteller, who can heal you."),
        Hint(spending_of(WILLPOWER), ("Cash", "Spend"), 'For 5 bonus AP, add "Cash: 1 Willpower".', in_orders=True),
    )

    def __init__(self, house: House) -> None:
        self.house = overrule(HouseRulings(), house)

    def check_resist(self, sheet: Sheet, typed: str) -> str:
        terms = read_terms(typed)
        if any(term.text[0].isdecimal() for term in terms) or (pool := read_pool(DEFEND, terms, sheet)).options:
            raise Mistake("A passive pool is only traits, such as Perception + Alertness.")
        return " + ".join(pool.traits)

    def example(self, sheet: Sheet) -> str:
        abilities = [trait for trait in sheet[TRAITS] if trait not in CORE and not is_experience(trait)]
        return f"Action: Dexterity + {max(abilities, key=sheet.trait, default='Athletics')}"

    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
        return read_pool(keyword, terms, sheet)

    def read_amount(self, keyword: Keyword, count: int | None, what: str, sheet: Sheet) -> Pool:
        return read_amount(keyword, count, what, sheet)

    def stocks(self, hand: Hand) -> dict[str, Stock]:
        uncashed = hand.sheet.points("willpower") - pools.Purse(hand).cashed
        return super().stocks(hand) | {"Willpower": Stock(POINTS, "willpower", uncashed)}

    def appraise(self, hand: Hand) -> Preview:
        preview, rest = pools.preview(hand), hand.first("Rest")
        if rest and rest.declaration.stamp and hand.sheet.points("rested") >= rest.declaration.stamp.toordinal():
            preview.warnings.append(f"{hand.name} has rested today already, so Rest refills nothing.")
        return preview

    def initiative(self, hand: Hand) -> tuple[int, ...]:
        return initiative(hand)

    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        return Round(self.house, slot, hands).play()
