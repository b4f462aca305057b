"""The scores of an exchange, and the points that pay for their aspects."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.five_elements.conflicts import Conflict
from engine.five_elements.grammar import find_exploited
from engine.five_elements.house import HouseRulings
from engine.hands import Hand, Move
from engine.orders import Aspect
from engine.outcomes import Findings, Preview, Resolution, Sum
from engine.sheets import ASPECTS, BLANK, CONSEQUENCES, POINTS, SCENE, Change, Effect, Sheet, World

_AND = re.compile(r" and | ?& ?", re.IGNORECASE)


class Boost(NamedTuple):
    """An aspect that was found, and whose it is."""

    owner: str
    name: str
    rating: int


class Score(NamedTuple):
    sum: Sum
    cost: int
    # Whether it rests on the house ruling that anyone may use several of their own aspects.
    several: bool

    def findings(self) -> Findings:
        details = ["Uses several aspects at once (house rule)."] if self.several else []
        return Findings(score=self.sum, cost=self.cost, details=details)


class Purse:
    """Pays for one character's aspects in the order written. AP handed over by others is not yet in it."""

    def __init__(self, house: HouseRulings, hand: Hand) -> None:
        self.house, self.hand = house, hand
        self.left = hand.sheet.points("ap")
        self.payees: list[str] = []
        self.warnings: list[str] = []

    def pay(self, to: str = SCENE) -> bool:
        """Spend one point, if there is one."""
        if not self.left:
            return False
        self.left -= 1
        self.payees.append(to)
        return True

    def effects(self) -> list[Effect]:
        """Only an opponent keeps what they are paid."""
        name = self.hand.name
        spent = [Effect(Change.ADD, name, POINTS, "ap", -len(self.payees))] if self.payees else []
        return spent + [Effect(Change.ADD, to, POINTS, "ap", 1) for to in self.payees if to not in (SCENE, name)]

    def score(self, move: Move, exploitable: Mapping[str, Sheet], free: bool) -> Score:
        """`exploitable` holds the opponents' sheets and the scene's. A free score is only for show."""
        attribute, name = move.order.pool.traits[0], self.hand.name
        total, paid = self.hand.sheet.trait(attribute), []
        working = f"{attribute} {total}"
        for boost in self._boosts(move, exploitable):
            if free or self.pay(boost.owner):
                paid.append(boost)
                total += boost.rating
                working += f" + {'' if boost.owner == name else 'exploited '}{boost.name} {boost.rating}"
            else:
                self.warnings.append(f"{boost.name} is dropped from the {move.keyword}: no AP is left for it.")
        if paid or move.ruling.bonus:
            total += move.ruling.bonus
            working += f"{move.ruling.bonus_in_words} = {total}"
        several = move.keyword != "Defend" and sum(boost.owner == name for boost in paid) > 1
        return Score(Sum(total, working), 0 if free else len(paid), several)

    def allowed(self, move: Move) -> Sequence[Aspect]:
        aspects = move.order.pool.aspects
        if self.house.several_aspects or move.keyword == "Defend":
            return aspects
        extra = [aspect for aspect in aspects if not aspect.exploited][1:]
        for aspect in extra:
            self.warnings.append(f"{aspect.name} is dropped: at this table only a defender uses several aspects.")
        return [aspect for aspect in aspects if aspect not in extra]

    def _boosts(self, move: Move, exploitable: Mapping[str, Sheet]) -> list[Boost]:
        boosts: list[Boost] = []
        for aspect in self.allowed(move):
            if aspect.exploited:
                boosts += self._exploits(aspect.name, exploitable)
            else:
                boosts.append(Boost(self.hand.name, aspect.name, self.hand.sheet[ASPECTS][aspect.name]))
        return list(dict.fromkeys(boosts))

    def _exploits(self, typed: str, exploitable: Mapping[str, Sheet]) -> Iterator[Boost]:
        offered = [
            Boost(owner, name, rating)
            for owner, sheet in exploitable.items()
            for section in (CONSEQUENCES, ASPECTS)
            for name, rating in sheet[section].items()
        ]
        names = tuple(boost.name for boost in offered)
        for piece in [typed] if find_exploited(typed, names) else _AND.split(typed):
            if name := find_exploited(piece, names):
                yield offered[names.index(name)]
            else:
                self.warnings.append(f'There is no "{piece}" to exploit, so it adds and costs nothing.')


def exploits_in_vain(hand: Hand, scene: Sheet) -> list[str]:
    names = tuple(scene[ASPECTS])
    typed = (aspect.name for move in hand.all("Action") for aspect in move.order.pool.aspects if aspect.exploited)
    pieces = (piece for each in typed if not find_exploited(each, names) for piece in _AND.split(each))
    return [
        f'An Action has no opponent, so it can exploit only an aspect of the scene, and "{piece}" is none.'
        for piece in pieces
        if not find_exploited(piece, names)
    ]


def score_all(
    house: HouseRulings, world: World, hands: dict[str, Hand], conflicts: list[Conflict], resolution: Resolution
) -> dict[Move, Score]:
    """Score each order that is played, and enter what it costs. A Raise is paid before any aspect."""
    opponents: dict[Move, dict[str, Sheet]] = {}
    for conflict in conflicts:
        opponents[conflict.attack] = {conflict.defender.name: conflict.defender.sheet}
        if conflict.answer:
            opponents.setdefault(conflict.answer, {})[conflict.attacker.name] = conflict.attacker.sheet
    unscored = {conflict.attack for conflict in conflicts if conflict.barred or conflict.yielded}
    raisers = {conflict.attacker.name for conflict in conflicts if conflict.raised and not conflict.barred}
    scores, scene = {}, {SCENE: world.get(SCENE, BLANK)}
    for hand in hands.values():
        purse = Purse(house, hand)
        if raising := hand.first("Raise"):
            if hand.name in raisers and purse.pay():
                resolution.notes.append(raising.note("raises the stakes"))
            else:
                purse.warnings.append("Raise does nothing here, and costs nothing.")
        for move in hand.moves:
            if move.number and not move.ruling.cancels and move not in unscored:
                unopposed = move not in opponents and move.ruling.dc is None
                scores[move] = purse.score(move, opponents.get(move, {}) | scene, free=unopposed)
        resolution.effects += purse.effects()
        resolution.warn(hand.name, purse.warnings)
    return scores


def preview(house: HouseRulings, hand: Hand) -> Preview:
    """Exploited aspects are on other sheets, so they are repeated as typed, unchecked."""
    purse, readings = Purse(house, hand), []
    if hand.first("Raise") and not purse.pay():
        purse.warnings.append("No AP is left to raise with.")
    for move in hand.moves:
        order = move.order
        readings.append((move.declaration.id, order.spell(" + ".join(_terms(purse, move)))))
        readings += [(move.declaration.id, f"{name}: {rider.order.words}") for name, rider in move.riders.items()]
        if move.keyword == "Attack" and "Stakes" not in move.riders:
            purse.warnings.append('The attack states no stakes. Add a line such as "Stakes: he opens the gate".')
        if order.ap and order.ap != sum(len(_names_in(aspect)) for aspect in order.pool.aspects):
            purse.warnings.append("AP is not named in these rules: each aspect costs 1 by itself.")
    cost = f"up to {len(purse.payees)} of {hand.sheet.points('ap')} AP" if purse.payees else ""
    return Preview(readings, purse.warnings, cost)


def _names_in(aspect: Aspect) -> list[str]:
    """`exploit Gullible and Fog` may be two aspects, and a receipt must not promise less than will be charged."""
    return _AND.split(aspect.name) if aspect.exploited else [aspect.name]


def _terms(purse: Purse, move: Move) -> Iterator[str]:
    sheet = purse.hand.sheet
    for attribute in move.order.pool.traits:
        yield f"{attribute} {sheet.trait(attribute)}"
    for aspect in purse.allowed(move):
        for name in _names_in(aspect):
            if not purse.pay():
                purse.warnings.append(f"{name} may be dropped: there is no AP left for it.")
        yield f"exploit {aspect.name}" if aspect.exploited else f"{aspect.name} {sheet[ASPECTS][aspect.name]}"
