"""The interface that every rule set implements, and the work that they all share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from engine.footers import copies_sheet
from engine.hands import Hand
from engine.keywords import Keyword
from engine.lines import MOST_ORDERS
from engine.mistakes import Mistake
from engine.orders import Pool, read_order
from engine.outcomes import Challenge, Preview, Resolution
from engine.posts import Grammar
from engine.sheets import BLANK, Effect, Sheet, World
from engine.slots import Declaration, Figure, Slot
from engine.targets import Others, Roster, roster_of
from engine.telling import in_telling_order
from engine.terms import Term


class RuleSet(ABC):
    """Pure functions of a world and a slot. What a user got wrong raises `Mistake`."""

    title: ClassVar[str]
    grammar: ClassVar[Grammar]

    # Sheets

    @abstractmethod
    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        """The effects that write a new sheet."""

    def sort_ratings(self, ratings: Mapping[str, int]) -> tuple[Mapping[str, int], Mapping[str, int]]:
        """Part a typed list such as `Fire 3, Loyal 2` into traits and aspects."""
        return ratings, {}

    @abstractmethod
    def amend(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        """The effect of the storyteller's `set`."""

    @abstractmethod
    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        """The numbers that play changes, for programs to read."""

    @abstractmethod
    def describe(self, sheet: Sheet) -> dict[str, str]:
        """The sheet under its headings, for its player to read."""

    @abstractmethod
    def example(self, sheet: Sheet) -> str:
        """An order that this character could give."""

    def is_out(self, sheet: Sheet) -> bool:
        """Whether the character is past giving orders."""
        return False

    # Scenes

    def open_scene(self, names: Iterable[str]) -> list[Effect]:
        return []

    def scene_points(self, names: Iterable[str], amount: int) -> list[Effect]:
        raise Mistake(f"{self.title} has no scene AP. Change one character's with: set NAME ap {amount}")

    def scene_aspect(self, scene: Sheet, name: str, amount: int) -> Effect:
        raise Mistake(f"{self.title} has no scene aspects. Help or hinder one order with: bonus NAME -1 {name}")

    # Slots

    @abstractmethod
    def read_pool(self, keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
        """What the terms of an order mean on this sheet."""

    @abstractmethod
    def preview(self, hand: Hand) -> Preview:
        """How a hand was read and what it will cost."""

    @abstractmethod
    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        """Settle the hands against each other."""

    def initiative(self, hand: Hand) -> tuple[int, ...]:
        """Among posts of one moment, the lowest is told first."""
        return ()

    def awaited(self, world: World, slot: Slot) -> list[str]:
        """Who has yet to post before the slot is ready."""
        posted = {declaration.character for declaration in slot.declarations if not declaration.standing}
        return [figure.name for figure in slot.cast if figure.awaited and figure.name not in posted]

    def cautions(self, world: World, slot: Slot, character: str) -> list[str]:
        """What a character's player should know of their orders that the sheet alone does not show."""
        return []

    def challenges(self, world: World, slot: Slot) -> list[Challenge]:
        """The attacks that their targets should be told of at once."""
        return []

    def resolve(self, world: World, slot: Slot) -> Resolution:
        """Resolve a slot as it stands. Whoever has not posted plays their standing order, or does nothing."""
        hands = self.hands(world, slot)
        resolution = self.play(world, slot, hands)
        resolution.played = in_telling_order(hands, self.initiative)
        for hand in hands.values():
            resolution.warn(hand.name, hand.replaced)
            resolution.unread |= hand.unread
            resolution.notes += [move.note("passes") for move in hand.all("Pass") if move.order.words]
            resolution.warn(hand.name, [warning for move in hand.with_riders() for warning in move.order.warnings])
            for _, fault in hand.faults:
                resolution.ask(f'{hand.name}\'s line "{fault.line}" was not read, and does nothing. {fault.cause}')
        return resolution

    def story(self, sheet: Sheet, figure: Figure, post: Declaration, unread: Collection[tuple[int, int]]) -> str:
        """A post as it is told. `unread` is a hand's or a resolution's: those lines stay where they were written."""
        names, places = (figure.name, *figure.aliases), {place for id, place in unread if id == post.id}
        return self.grammar.story(
            post.text, places, lambda line: copies_sheet(line, names, sheet, self.balances(sheet))
        )

    def hands(self, world: World, slot: Slot) -> dict[str, Hand]:
        """Every character's hand, by name, whatever order the posts came in."""
        declared: dict[str, list[Declaration]] = {figure.name: [] for figure in slot.cast}
        for declaration in slot.declarations:
            declared.get(declaration.character, []).append(declaration)
        hands, roster = {}, roster_of(slot.cast)
        for figure in sorted(slot.cast, key=lambda figure: (figure.name.casefold(), figure.name)):
            posts = [declaration for declaration in declared[figure.name] if not declaration.standing]
            hands[figure.name] = self._hand(world[figure.name], figure, posts or declared[figure.name], roster)
        return hands

    def hand(self, sheet: Sheet, figure: Figure, declarations: Sequence[Declaration], cast: Sequence[Figure]) -> Hand:
        """Read one character's posts, in the order of their stamps."""
        aimed = [line for each in declarations for line in self.grammar.split(each.text).lines if line.keyword.aimed]
        return self._hand(sheet, figure, declarations, roster_of(cast) if aimed else {})

    def _hand(self, sheet: Sheet, figure: Figure, declarations: Iterable[Declaration], roster: Roster) -> Hand:
        hand = Hand(figure, sheet)
        for declaration in sorted(declarations, key=lambda declaration: declaration.position):
            lines = self.grammar.split(declaration.text).lines[:MOST_ORDERS]
            others = Others(roster, figure.name, declaration.unseen)
            hand.take(declaration, [(line, read_order(line, sheet, others, self.read_pool)) for line in lines])
        return hand
