"""The Role-play by Post Rules: pools of dots against a DC, boosted from a daily reserve of action points."""

import re
from collections.abc import Mapping, Sequence

from engine.hands import Hand
from engine.house import House, check_range, overrule
from engine.keywords import Keyword
from engine.mistakes import Mistake
from engine.names import check_name, find, fold, nearest
from engine.orders import Pool
from engine.outcomes import Preview, Resolution
from engine.rpbpr import pools
from engine.rpbpr.grammar import CORE, GRAMMAR, KNOWN, find_trait, read_pool, sheet_spelling
from engine.rpbpr.house import LEVELS, OUT, RESERVE, HouseRulings
from engine.rpbpr.round import Round, initiative
from engine.rpbpr.tasks import describe_tasks
from engine.rules import RuleSet
from engine.sheets import BLANK, POINTS, TRAITS, Change, Effect, Sheet, World, fill, write_numbers
from engine.slots import Slot
from engine.terms import Term

_BALANCES = ("ap", "bonus_ap", "willpower", "wounds")
_BALANCE_SPELLINGS = {fold(name): name for name in _BALANCES} | {
    "actionpoints": "ap",
    "wp": "willpower",
    "wound": "wounds",
}


class Rpbpr(RuleSet):
    title = "The Role-play by Post Rules"
    grammar = GRAMMAR

    def __init__(self, house: House) -> None:
        self.house = overrule(HouseRulings(), house)

    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        if aspects:
            raise Mistake("These rules have no aspects: list them as traits.")
        dots: dict[str, int] = {}
        for typed, amount in traits.items():
            trait = sheet_spelling(check_name(typed))
            if find(trait, dots):
                raise Mistake(f"{trait} is given twice.")
            dots[trait] = check_range(trait, amount)
        points = dict.fromkeys(_BALANCES, 0) | {"ap": RESERVE, "willpower": dots.get("Willpower", 0)}
        for balance in ("ap", "wounds"):
            if given := find(balance, dots):
                points[balance] = check_range(given, dots.pop(given), most=OUT if balance == "wounds" else 99)
        return fill(name, TRAITS, dots) + fill(name, POINTS, points)

    def amend(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        check_range(what, amount)
        if balance := _BALANCE_SPELLINGS.get(fold(what)):
            if balance == "wounds":
                check_range(what, amount, most=OUT)
            return Effect(Change.SET, name, POINTS, balance, amount)
        if new := re.fullmatch(r"(?i)trait (.+)", what):
            trait = sheet_spelling(check_name(new[1]))
            return Effect(Change.SET, name, TRAITS, find(trait, sheet[TRAITS]) or trait, amount)
        known = find_trait(what, sheet)
        if not known and (meant := nearest(what, [*_BALANCES, *sheet[TRAITS], *KNOWN], cutoff=0.75)):
            raise Mistake(f"Did you mean {meant}? For a new trait, write: set {name} trait {what} {amount}")
        return Effect(Change.SET, name, TRAITS, known or check_name(what), amount)

    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        return {name: sheet.points(name) for name in _BALANCES}

    def describe(self, sheet: Sheet) -> dict[str, str]:
        ap, bonus, wounds = sheet.points("ap"), sheet.points("bonus_ap"), sheet.points("wounds")
        headings = {
            "Traits": write_numbers(sheet[TRAITS]),
            "AP": f"{ap}, and {bonus} bonus" if bonus else f"{ap}",
            "Willpower": f"{sheet.points('willpower')}",
            "Wounds": f"{wounds} ({LEVELS[wounds]})",
            "Tasks": describe_tasks(sheet),
        }
        return {heading: text for heading, text in headings.items() if text}

    def is_out(self, sheet: Sheet) -> bool:
        return sheet.points("wounds") >= OUT

    def example(self, sheet: Sheet) -> str:
        abilities = [trait for trait in sheet[TRAITS] if trait not in CORE]
        return f"Action: Dexterity + {max(abilities, key=sheet.trait, default='Athletics')}"

    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
        return read_pool(keyword, terms, sheet)

    def preview(self, hand: Hand) -> Preview:
        return pools.preview(hand)

    def initiative(self, hand: Hand) -> tuple[int, ...]:
        return initiative(hand)

    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        return Round(self.house, slot, hands).play()
