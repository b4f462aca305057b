"""PbP RPG/Mechanics: five attributes, aspects bought with action points, and conflicts of attack and answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.five_elements.conflicts import MEMORY, Conflict, find_conflicts, recall
from engine.five_elements.exchange import Exchange
from engine.five_elements.grammar import ELEMENTS, GRAMMAR, read_pool
from engine.five_elements.house import HouseRulings
from engine.five_elements.scores import exploits_in_vain, preview, score_all
from engine.five_elements.upkeep import ElementsUpkeep, rate_aspect
from engine.hands import Hand
from engine.hints import DEFENCE, HEALING, Hint, Wording
from engine.house import House, check_range, overrule
from engine.keywords import Keyword
from engine.orders import Pool
from engine.outcomes import Challenge, Preview, Resolution
from engine.rules import RuleSet
from engine.sheets import ASPECTS, BLANK, POINTS, SCENE, Change, Effect, Sheet, World
from engine.slots import Slot
from engine.targets import roster_of
from engine.terms import Term

# Not `backs down the stairs`.
_BACKING_DOWN = r"\b(?:backs|(?:I|we|I['’]ll|decides to) back) down(?= ?(?:[-.,;!)…—]|$|and\b|from\b|before\b|\w+ly\b))"


class FiveElements(ElementsUpkeep, RuleSet):
    title = "PbP RPG/Mechanics"
    sample_sheet = "Wood 2, Air 3, Water 1, Fire 2, Earth 2\nDuelist 3, Light-footed 2"
    grammar = GRAMMAR
    commands = frozenset({"scene ap", "scene aspect"})
    hints = (
        Hint(DEFENCE, ("Defend", "Back down"), 'To defend, add a line such as "Defend: Fire".'),
        Hint(Wording(_BACKING_DOWN), ("Defend", "Back down", "Attack"), 'To give way, add the line "Back down".'),
        Hint(HEALING, (), "There is no order for healing: ask the storyteller, who can lower a consequence."),
    )

    def __init__(self, house: House) -> None:
        self.house = overrule(HouseRulings(), house)

    def example(self, sheet: Sheet) -> str:
        return f"Action: {' + '.join([max(ELEMENTS, key=sheet.trait), *sheet[ASPECTS]][:2])}"

    def open_scene(self, names: Iterable[str]) -> list[Effect]:
        cleared = [Effect(Change.CLEAR, SCENE, section) for section in (ASPECTS, MEMORY)]
        return cleared + self.scene_points(names, self.house.scene_ap)

    def scene_points(self, names: Iterable[str], amount: int) -> list[Effect]:
        return [Effect(Change.SET, name, POINTS, "ap", check_range("AP", amount)) for name in (SCENE, *names)]

    def scene_aspect(self, scene: Sheet, name: str, amount: int) -> Effect:
        return rate_aspect(SCENE, scene, ASPECTS, name, amount)

    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
        return read_pool(terms, sheet)

    def appraise(self, hand: Hand) -> Preview:
        return preview(self.house, hand)

    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        return Exchange(self.house, world, slot, hands, self._conflicts(world, slot, hands)).play()

    def awaited(self, world: World, slot: Slot) -> list[str]:
        found = self._conflicts(world, slot, self.hands_in_play(world, slot))
        conflicts = [conflict for conflict in found if conflict.attacker.posted and not conflict.barred]
        others = [] if any(conflict.takes_the_turn for conflict in conflicts) else super().awaited(world, slot)
        return list(dict.fromkeys([*others, *(conflict.defender.name for conflict in conflicts if conflict.waits)]))

    def cautions(self, world: World, slot: Slot, character: str) -> list[str]:
        exploits = any("exploit" in each.text.lower() for each in slot.declarations if each.character == character)
        if not (exploits or recall(world, slot)):
            return []
        hands = self.hands_in_play(world, slot)
        conflicts = self._conflicts(world, slot, hands)
        barred = [each for each in conflicts if each.attacker.name == character and not each.attack.ruling.verdict]
        advice = "After a lost exchange, an attack on the winner needs a line such as: Raise: this is a duel now"
        in_vain = exploits_in_vain(hands[character], world.get(SCENE, BLANK)) if exploits and character in hands else []
        reasons = [each.barred for each in barred if each.barred]
        return in_vain + [
            f"The attack will be cancelled: {x}{f' {advice}' * ('backed down' not in x)}" for x in reasons
        ]

    def challenges(self, world: World, slot: Slot) -> list[Challenge]:
        hands = self.hands_in_play(world, slot)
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
