"""One character's scores for an exchange, and the points that pay for their aspects."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.five_elements.grammar import find_exploited
from engine.five_elements.house import HouseRulings
from engine.hands import Hand, Move
from engine.orders import Aspect
from engine.outcomes import Preview
from engine.sheets import ASPECTS, CONSEQUENCES, POINTS, SCENE, Change, Effect, Sheet


class Boost(NamedTuple):
    """An aspect that was found, and whose it is."""

    owner: str
    name: str
    rating: int


class Score(NamedTuple):
    total: int
    working: str
    cost: int
    remarks: tuple[str, ...]


class Purse:
    """Pays for one character's aspects in the order written. AP handed over by others is not yet in it."""

    def __init__(self, house: HouseRulings, hand: Hand) -> None:
        self.house, self.hand = house, hand
        self.left = hand.sheet.points("ap")
        self.effects: list[Effect] = []
        self.warnings: list[str] = []

    def pay(self, to: str = SCENE) -> bool:
        """Spend one point, if there is one. Only an opponent keeps what they are paid."""
        if not self.left:
            return False
        self.left -= 1
        self.effects.append(Effect(Change.ADD, self.hand.name, POINTS, "ap", -1))
        if to not in (SCENE, self.hand.name):
            self.effects.append(Effect(Change.ADD, to, POINTS, "ap", 1))
        return True

    def score(self, move: Move, exploitable: Mapping[str, Sheet], free: bool = False) -> Score:
        """`exploitable` holds the opponents' sheets and the scene's. A free score is only for show."""
        attribute = move.order.traits[0]
        total, paid = self.hand.sheet.trait(attribute), []
        working = f"{attribute} {total}"
        for boost in self._boosts(move, exploitable):
            if free or self.pay(boost.owner):
                paid.append(boost)
                total += boost.rating
                working += f" + {'exploited ' * (boost.owner != self.hand.name)}{boost.name} {boost.rating}"
            else:
                self.warnings.append(f"{boost.name} is dropped from the {move.keyword}: no AP is left for it.")
        total += move.ruling.bonus
        working += move.ruling.bonus_in_words + f" = {total}" * bool(paid or move.ruling.bonus)
        several = move.keyword != "Defend" and sum(boost.owner == self.hand.name for boost in paid) > 1
        remarks = move.ruling.remarks + ("Uses several aspects at once (house).",) * several
        return Score(total, working, 0 if free else len(paid), remarks)

    def _boosts(self, move: Move, exploitable: Mapping[str, Sheet]) -> list[Boost]:
        boosts: list[Boost] = []
        for aspect in move.order.aspects:
            if aspect.exploited:
                boosts += self._exploits(aspect.name, exploitable)
            elif self.allows(move, aspect):
                boosts.append(Boost(self.hand.name, aspect.name, self.hand.sheet[ASPECTS][aspect.name]))
        return list(dict.fromkeys(boosts))

    def allows(self, move: Move, aspect: Aspect) -> bool:
        first = next(each for each in move.order.aspects if not each.exploited)
        if self.house.several_aspects or move.keyword == "Defend" or aspect == first:
            return True
        self.warnings.append(f"{aspect.name} is dropped: at this table only a defender uses several aspects.")
        return False

    def _exploits(self, typed: str, exploitable: Mapping[str, Sheet]) -> Iterator[Boost]:
        offered = [
            Boost(owner, name, rating)
            for owner, sheet in exploitable.items()
            for section in (CONSEQUENCES, ASPECTS)
            for name, rating in sheet[section].items()
        ]
        names = [boost.name for boost in offered]
        for piece in [typed] if find_exploited(typed, names) else re.split(r"(?i) and | ?& ?", typed):
            if name := find_exploited(piece, names):
                yield offered[names.index(name)]
            else:
                self.warnings.append(f'There is no "{piece}" to exploit, so it adds and costs nothing.')


def preview(house: HouseRulings, hand: Hand) -> Preview:
    """Exploited aspects are on other sheets, so they are repeated as typed, unchecked."""
    purse, readings = Purse(house, hand), []
    if hand.first("Raise") and not purse.pay():
        purse.warnings.append("No AP is left to raise with.")
    for move in hand.moves:
        order = move.order
        text = move.keyword + f" on {order.target}" * bool(order.target)
        if order.traits:
            text += f": {' + '.join(_terms(purse, move, order.aspects))}"
        readings.append((move.declaration.id, text + f" - {order.words}" * bool(order.words)))
        readings += [(move.declaration.id, f"{name}: {rider.order.words}") for name, rider in move.riders.items()]
        if move.keyword == "Attack" and "Stakes" not in move.riders:
            purse.warnings.append('The attack states no stakes. Add a line such as "Stakes: he opens the gate".')
    had = hand.sheet.points("ap")
    return Preview(readings, purse.warnings, f"up to {had - purse.left} of {had} AP" if had > purse.left else "nothing")


def _terms(purse: Purse, move: Move, aspects: Sequence[Aspect]) -> Iterator[str]:
    sheet = purse.hand.sheet
    yield f"{move.order.traits[0]} {sheet.trait(move.order.traits[0])}"
    for aspect in aspects:
        if aspect.exploited or purse.allows(move, aspect):
            if not purse.pay():
                purse.warnings.append(f"{aspect.name} may be dropped: there is no AP left for it.")
            yield f"exploit {aspect.name}" if aspect.exploited else f"{aspect.name} {sheet[ASPECTS][aspect.name]}"
