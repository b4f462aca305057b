"""One character's pools for a round, and the points that pay for them."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.hands import Hand, Move
from engine.outcomes import Preview
from engine.rpbpr.house import AP_PER_WILLPOWER, OUT
from engine.sheets import POINTS, Change, Effect, write_numbers


class Pool(NamedTuple):
    size: int
    working: str


class Purse:
    """Sets AP aside for each order, in the order written. Only what is then used is paid."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.warnings: list[str] = []
        self.cashed = self._cash()
        self.bonus = hand.sheet.points("bonus_ap") + self.cashed * AP_PER_WILLPOWER
        self.granted: dict[Move, int] = {}
        self.magical: set[Move] = set()
        reserve, bonus = hand.sheet.points("ap"), self.bonus
        for move in hand.moves:
            for each in (move, *move.riders.values()):
                if "magic" in move.order.options | each.order.options:
                    self.magical.add(each)
                asked = self._asked(each)
                from_bonus = 0 if each in self.magical else min(asked, bonus)
                from_reserve = min(asked - from_bonus, reserve)
                reserve, bonus = reserve - from_reserve, bonus - from_bonus
                self.granted[each] = got = from_bonus + from_reserve
                if got < asked:
                    why = "bonus AP cannot go to magic" if each in self.magical and bonus else "no more is left"
                    self.warnings.append(f"The {each.keyword} asks for {asked} AP and gets {got}: {why}.")

    def _cash(self) -> int:
        asked = sum(move.order.amount for move in self.hand.all("Cash"))
        sheet = self.hand.sheet
        left = sheet.points("willpower") if sheet.points("wounds") < OUT else 0
        if asked > left:
            self.warnings.append(f"Cash asks for {asked} Willpower, and {left} can be cashed.")
        return min(asked, left)

    def _asked(self, move: Move) -> int:
        if move.keyword == "Task" and move.order.ap and "rush" not in move.order.options:
            self.warnings.append('AP goes to a Task only with "rush", so none is spent on it.')
            return 0
        return move.order.ap

    def pool(self, move: Move) -> Pool:
        """The dots, split between the numbered orders, plus AP and the storyteller's bonus."""
        dots = {trait: self.hand.sheet.trait(trait) for trait in move.order.traits}
        size, working, ways = sum(dots.values()), write_numbers(dots, " + "), self.hand.numbered
        if ways > 1:
            size //= ways
            working += f", {'halved' if ways == 2 else f'split {ways} ways'} = {size}"
        ap, ruling = self.granted[move], move.ruling
        extras = f" + {ap} AP" * bool(ap) + ruling.bonus_in_words
        size += ap + ruling.bonus
        if extras or (ways <= 1 and len(dots) > 1):
            working += f"{',' * (ways > 1)}{extras} = {size}"
        return Pool(size, working)

    def damage(self, attack: Move, carried: int = 0) -> Pool:
        """Never split. With no Damage line, or one that names only AP, it is Strength."""
        line = attack.riders.get("Damage")
        traits, amount, ap = (line.order.traits, line.order.amount, self.granted[line]) if line else ((), 0, 0)
        terms = [
            (f"{t} {self.hand.sheet.trait(t)}", self.hand.sheet.trait(t))
            for t in traits or ("Strength",) * (not amount)
        ]
        terms += [
            term for term in ((f"{amount}", amount), (f"{ap} AP", ap), (f"{carried} carried", carried)) if term[1]
        ]
        size = sum(value for _, value in terms)
        return Pool(size, " + ".join(text for text, _ in terms) + f" = {size}" * (len(terms) > 1))

    def spending(self, used: Iterable[Move]) -> dict[str, int]:
        """How each balance changes. Bonus AP goes first, but never to magic."""
        amounts = {move: self.granted[move] for move in used}
        from_bonus = min(self.bonus, sum(ap for move, ap in amounts.items() if move not in self.magical))
        return {
            "willpower": -self.cashed,
            "bonus_ap": self.cashed * AP_PER_WILLPOWER - from_bonus,
            "ap": from_bonus - sum(amounts.values()),
        }

    def pay(self, used: Iterable[Move]) -> list[Effect]:
        changes = self.spending(used).items()
        return [Effect(Change.ADD, self.hand.name, POINTS, name, amount) for name, amount in changes if amount]


def preview(hand: Hand) -> Preview:
    purse = Purse(hand)
    readings = []
    for move in hand.moves:
        order = move.order
        text = move.keyword + f" on {order.target}" * bool(order.target)
        if order.traits:
            text += f": {purse.pool(move).working}" + "".join(f", {option}" for option in sorted(order.options))
        elif order.amount:
            text += f": {order.amount} Willpower"
        readings.append((move.declaration.id, text + f" - {order.words}" * bool(order.words)))
        if move.keyword == "Attack":
            readings.append((move.declaration.id, f"Damage, if it hits: {purse.damage(move).working}"))
    if hand.sheet.points("wounds") >= OUT:
        purse.warnings.append(f"{hand.name} is Incapacitated, so these orders will be cancelled.")
    ap, available = sum(purse.granted.values()), hand.sheet.points("ap") + purse.bonus
    costs = [f"{purse.cashed} Willpower"] * bool(purse.cashed) + [f"{ap} of {available} AP"] * bool(ap)
    return Preview(readings, purse.warnings, " and ".join(costs) or "nothing")
