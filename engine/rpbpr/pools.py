"""One character's pools for a round, and the points that pay for them."""

import re
from collections.abc import Iterable

from engine.hands import Hand, Move
from engine.outcomes import Preview, Sum
from engine.rpbpr.house import AP_PER_WILLPOWER, OUT
from engine.sheets import POINTS, TRAITS, Change, Effect


class Purse:
    """Sets AP aside for each order, in the order written. Only what is then used is paid."""

    def __init__(self, hand: Hand, undivided: bool = False) -> None:
        self.hand, self.undivided = hand, undivided
        self.warnings: list[str] = []
        self.cashed = self._cash()
        self.bonus = hand.sheet.points("bonus_ap") + self.cashed * AP_PER_WILLPOWER
        self.granted: dict[Move, int] = {}
        self._magical = {move for move in hand.with_riders() if "magic" in move.order.pool.options}
        # The damage of a magical attack is magical too.
        self._magical.update([rider for move in self._magical for rider in move.riders.values()])
        self._set_aside()

    def _cash(self) -> int:
        if not (orders := self.hand.all("Cash")):
            return 0
        asked, sheet = sum(move.order.pool.amount for move in orders), self.hand.sheet
        left = sheet.points("willpower") if sheet.points("wounds") < OUT else 0
        if asked > left:
            self.warnings.append(f"Cash asks for {asked} Willpower, and {left} can be cashed.")
        return min(asked, left)

    def _set_aside(self) -> None:
        reserve, bonus = self.hand.sheet.points("ap"), self.bonus
        for move in self.hand.with_riders():
            asked, magical = self._asked(move), move in self._magical
            from_bonus = 0 if magical else min(asked, bonus)
            from_reserve = min(asked - from_bonus, reserve)
            reserve, bonus = reserve - from_reserve, bonus - from_bonus
            self.granted[move] = got = from_bonus + from_reserve
            if got < asked:
                why = "bonus AP cannot go to magic" if magical and bonus else "no more is left"
                self.warnings.append(f"The {move.keyword} asks for {asked} AP and gets {got}: {why}.")

    def _asked(self, move: Move) -> int:
        if move.keyword == "Task" and move.order.ap and "rush" not in move.order.pool.options:
            self.warnings.append('AP goes to a Task only with "rush", so none is spent on it.')
            return 0
        return move.order.ap

    def pool(self, move: Move) -> Sum:
        """The dots, split between the numbered orders of one stamp, plus AP and the storyteller's bonus."""
        dots, traits = self.hand.sheet[TRAITS], move.order.pool.traits
        size = sum([dots.get(trait, 0) for trait in traits])
        working = " + ".join([f"{trait} {dots.get(trait, 0)}" for trait in traits])
        ap, ruling, ways = self.granted[move], move.ruling, self.hand.sharing(move)
        extras = (f" + {ap} AP" if ap else "") + ruling.bonus_in_words
        if ways > 1 and self.undivided:
            working += ", undivided"
        elif ways > 1:
            size //= ways
            working += f", {'halved' if ways == 2 else f'split {ways} ways'} = {size}"
            if not extras:
                return Sum(size, working)
            working += ","
        size += ap + ruling.bonus
        return Sum(size, f"{working}{extras} = {size}" if extras or len(traits) > 1 else working)

    def damage(self, attack: Move, carried: int = 0) -> Sum:
        """Never split. With no Damage line, or one that names only AP, it is Strength."""
        line, sheet = attack.riders.get("Damage"), self.hand.sheet
        traits, amount = (line.order.pool.traits, line.order.pool.amount) if line else ((), 0)
        ap = self.granted[line] if line else 0
        if not traits and not amount:
            traits = ("Strength",)
        terms = [Sum(sheet.trait(trait), f"{trait} {sheet.trait(trait)}") for trait in traits]
        extras = (Sum(amount, f"{amount}"), Sum(ap, f"{ap} AP"), Sum(carried, f"{carried} carried"))
        terms += [extra for extra in extras if extra.total]
        size, working = sum(term.total for term in terms), " + ".join(term.working for term in terms)
        return Sum(size, f"{working} = {size}" if len(terms) > 1 else working)

    def spending(self, used: Iterable[Move]) -> dict[str, int]:
        """How each balance changes. Bonus AP goes first, but never to magic."""
        amounts = {move: self.granted[move] for move in used}
        from_bonus = min(self.bonus, sum(ap for move, ap in amounts.items() if move not in self._magical))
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
        readings.append((move.declaration.id, move.order.spell(_working(purse, move))))
        if move.keyword == "Attack":
            readings.append((move.declaration.id, f"Damage, if it hits: {purse.damage(move).working}"))
        purse.warnings += _other_meanings(move)
    if hand.sheet.points("wounds") >= OUT:
        purse.warnings.append(f"{hand.name} is Incapacitated, so these orders will be cancelled.")
    costs = [f"{purse.cashed} Willpower"] if purse.cashed else []
    if ap := sum(purse.granted.values()):
        costs.append(f"{ap} of {hand.sheet.points('ap') + purse.bonus} AP")
    return Preview(readings, purse.warnings, " and ".join(costs))


def _working(purse: Purse, move: Move) -> str:
    pool = move.order.pool
    return ", ".join([purse.pool(move).working, *sorted(pool.options)]) if pool.traits else ""


def _other_meanings(move: Move) -> list[str]:
    """For an order that is easily taken for another."""
    order = move.order
    if move.keyword == "Defend" and order.target and not re.search(r"(?i)\b(?:against|vs|versus)\b", order.text):
        guard = f"Guard: {order.target} with {' + '.join(order.pool.traits)}"
        return [f'This defends you against {order.target}. To protect {order.target}, write "{guard}".']
    if move.keyword == "Spend" and order.pool.source == "Willpower":
        return [f'Spend buys no AP. For bonus AP, write "Cash: {order.pool.amount} Willpower" instead.']
    return []
