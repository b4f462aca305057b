"""PbP RPG/Mechanics: five attributes, aspects bought with action points, and conflicts of attack and answer."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from engine.five_elements.conflicts import MEMORY, Conflict, find_conflicts, recall
from engine.five_elements.exchange import Exchange
from engine.five_elements.grammar import ATTRIBUTES, ELEMENTS, GRAMMAR, find_attribute, read_pool
from engine.five_elements.house import HIGHEST_RATING, HouseRulings
from engine.five_elements.scores import preview, score_all
from engine.hands import Hand
from engine.house import House, check_range, overrule
from engine.keywords import Keyword
from engine.mistakes import Mistake
from engine.names import check_name, find, fold, listed, nearest, suggest
from engine.orders import Pool
from engine.outcomes import Challenge, Preview, Resolution
from engine.rules import RuleSet
from engine.sheets import (
    ASPECTS,
    BLANK,
    CONSEQUENCES,
    POINTS,
    SCENE,
    TRAITS,
    Change,
    Effect,
    Sheet,
    World,
    fill,
    write_numbers,
)
from engine.slots import Slot
from engine.targets import roster_of
from engine.terms import Term


class FiveElements(RuleSet):
    title = "PbP RPG/Mechanics"
    grammar = GRAMMAR

    def __init__(self, house: House) -> None:
        self.house = overrule(HouseRulings(), house)

    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        ratings = dict.fromkeys(ELEMENTS, 1)
        for typed, amount in traits.items():
            if not (attribute := find_attribute(typed)):
                raise Mistake(
                    f'"{typed}" is not an attribute.{suggest(typed, ATTRIBUTES)} They are {listed(ELEMENTS)}.'
                )
            ratings[attribute] = check_range(attribute, amount, 1, HIGHEST_RATING)
        own = {_aspect_name(typed): check_range(typed, amount, 1, HIGHEST_RATING) for typed, amount in aspects.items()}
        ap = scene[POINTS].get("ap", self.house.scene_ap)
        return fill(name, TRAITS, ratings) + fill(name, ASPECTS, own) + fill(name, POINTS, {"ap": ap})

    def sort_ratings(self, ratings: Mapping[str, int]) -> tuple[Mapping[str, int], Mapping[str, int]]:
        traits = {name: amount for name, amount in ratings.items() if find_attribute(name)}
        return traits, {re.sub(r"(?i)^aspects? ", "", name): ratings[name] for name in ratings if name not in traits}

    def amend(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        if fold(what) in ("ap", "actionpoints"):
            return Effect(Change.SET, name, POINTS, "ap", check_range("AP", amount))
        if attribute := find_attribute(re.sub(r"(?i)^trait ", "", what)):
            return Effect(Change.SET, name, TRAITS, attribute, check_range(attribute, amount, 1, HIGHEST_RATING))
        if marked := re.fullmatch(r"(?i)(aspect|consequence):? (.+)", what):
            return _rate(name, sheet, ASPECTS if fold(marked[1]) == "aspect" else CONSEQUENCES, marked[2], amount)
        for section in (CONSEQUENCES, ASPECTS):
            if find(what, sheet[section]):
                return _rate(name, sheet, section, what, amount)
        if meant := nearest(what, [*ELEMENTS, *sheet[ASPECTS], *sheet[CONSEQUENCES], "wounds"], cutoff=0.75):
            guess = "These rules have consequences, not wounds." if meant == "wounds" else f"Did you mean {meant}?"
            raise Mistake(f'{guess} For a new one, put "aspect" or "consequence" before its name.')
        return _rate(name, sheet, ASPECTS, what, amount)

    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        return {"ap": sheet.points("ap"), "consequences": dict(sheet[CONSEQUENCES])}

    def describe(self, sheet: Sheet) -> dict[str, str]:
        return {
            "Attributes": ", ".join(f"{name} {sheet.trait(name)} ({ELEMENTS[name]})" for name in ELEMENTS),
            "Aspects": write_numbers(sheet[ASPECTS]) or "none",
            "AP": f"{sheet.points('ap')}",
            "Consequences": write_numbers(sheet[CONSEQUENCES]) or "none",
        }

    def example(self, sheet: Sheet) -> str:
        return f"Action: {' + '.join([max(ELEMENTS, key=sheet.trait), *sheet[ASPECTS]][:2])}"

    def open_scene(self, names: Iterable[str]) -> list[Effect]:
        cleared = [Effect(Change.CLEAR, SCENE, section) for section in (ASPECTS, MEMORY)]
        return cleared + self.scene_points(names, self.house.scene_ap)

    def scene_points(self, names: Iterable[str], amount: int) -> list[Effect]:
        return [Effect(Change.SET, name, POINTS, "ap", check_range("AP", amount)) for name in (SCENE, *names)]

    def scene_aspect(self, scene: Sheet, name: str, amount: int) -> Effect:
        return _rate(SCENE, scene, ASPECTS, name, amount)

    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
        return read_pool(terms, sheet)

    def preview(self, hand: Hand) -> Preview:
        return preview(self.house, hand)

    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        return Exchange(self.house, world, slot, hands, self._conflicts(world, slot, hands)).play()

    def awaited(self, world: World, slot: Slot) -> list[str]:
        found = self._conflicts(world, slot, self.hands(world, slot))
        conflicts = [conflict for conflict in found if conflict.attacker.posted and not conflict.barred]
        # A covert attack cuts nobody's turn short: that would tell of it.
        others = super().awaited(world, slot) if all(conflict.covert for conflict in conflicts) else []
        return list(dict.fromkeys([*others, *(conflict.defender.name for conflict in conflicts if conflict.waits)]))

    def cautions(self, world: World, slot: Slot, character: str) -> list[str]:
        if not recall(world, slot):
            return []
        conflicts = self._conflicts(world, slot, self.hands(world, slot))
        barred = [each for each in conflicts if each.attacker.name == character and not each.attack.ruling.verdict]
        advice = "After a lost exchange, an attack on the winner needs a line such as: Raise: this is a duel now"
        return [f"The attack will be cancelled: {each.barred} {advice}" for each in barred if each.barred]

    def challenges(self, world: World, slot: Slot) -> list[Challenge]:
        hands = self.hands(world, slot)
        conflicts = self._conflicts(world, slot, hands)
        # Scored as if nobody had answered, so that no challenge tells of a secret Back down.
        unanswered = [replace(conflict, answer=None) for conflict in conflicts]
        totals = score_all(self.house, world, hands, unanswered, Resolution()) if conflicts else {}
        return [
            Challenge(
                declaration=conflict.attack.declaration.id,
                attacker=conflict.attacker.name,
                defender=conflict.defender.name,
                score=totals[conflict.attack].sum.total,
                attribute=conflict.attribute,
                stakes=conflict.attack.rider("Stakes"),
                answers=(f"Defend: {conflict.attribute}", "Back down"),
                answered=conflict.answered,
            )
            for conflict in conflicts
            if conflict.open and not conflict.barred
        ]

    def _conflicts(self, world: World, slot: Slot, hands: dict[str, Hand]) -> list[Conflict]:
        roster = roster_of(slot.cast)
        standing = {
            hand.name: self._hand(hand.sheet, hand.figure, [declaration], roster)
            for declaration in slot.declarations
            if declaration.standing and (hand := hands.get(declaration.character)) and hand.posted
        }
        return find_conflicts(self.house, world, slot, hands, standing)


def _aspect_name(typed: str) -> str:
    if find_attribute(typed):
        raise Mistake(f'"{typed}" is the name of an attribute, so it cannot be an aspect.')
    return check_name(typed)


def _rate(owner: str, sheet: Sheet, section: str, typed: str, amount: int) -> Effect:
    """Set an aspect or a consequence; 0 takes it away."""
    known = find(typed, sheet[section])
    if not amount and not known:
        raise Mistake(f'There is no "{typed}" to take away.{suggest(typed, sheet[section])}')
    check_range(typed, amount, most=HIGHEST_RATING if section == ASPECTS else 99)
    return Effect(Change.SET if amount else Change.DROP, owner, section, known or _aspect_name(typed), amount)
