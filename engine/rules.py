"""The interface that every rule set implements, and the work that they all share."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import ClassVar

from engine.corrections import read_or_correct
from engine.hands import Hand
from engine.hints import Hint, spending_of, warnings_of
from engine.keywords import SPEND, Keyword
from engine.lines import MOST_ORDERS
from engine.mistakes import Mistake
from engine.names import words_of
from engine.orders import Pool, read_order
from engine.outcomes import Challenge, Preview, Resolution
from engine.pools import POOLS
from engine.posts import Grammar
from engine.sheets import Effect, Sheet, World
from engine.slots import Declaration, Figure, Slot
from engine.spending import Spending, Stock, read_spending
from engine.targets import Others, Roster, roster_of
from engine.telling import in_telling_order
from engine.terms import Term
from engine.upkeep import Upkeep


class RuleSet(Upkeep):
    """Pure functions of a world and a slot. What a user got wrong raises `Mistake`."""

    grammar: ClassVar[Grammar]
    # The storyteller's commands that these rules have, out of those that not all rules do.
    commands: ClassVar[frozenset[str]] = frozenset()
    hints: ClassVar[tuple[Hint, ...]] = ()
    # A few ratings, to show a newcomer what a sheet looks like.
    sample_sheet: ClassVar[str] = "Trait 3, Another Trait 2"

    @abstractmethod
    def example(self, sheet: Sheet) -> str:
        """An order that this character could give."""

    def check_resist(self, sheet: Sheet, typed: str) -> str:
        """The pool of a `Stance`, properly spelt."""
        raise Mistake(f"{self.title} has no passive pools. Hinder the order with: bonus NAME -1 REASON")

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

    def read_amount(self, keyword: Keyword, count: int | None, what: str, sheet: Sheet) -> Pool:
        """What an order such as `Spend: 2 Blood` means on this sheet."""
        return read_spending(count, what, sheet)

    def stocks(self, hand: Hand) -> dict[str, Stock]:
        """What a hand's Spend orders can draw on."""
        return {name: Stock(POOLS, name, now) for name, (now, _) in self.pools(hand.sheet).items()}

    @abstractmethod
    def appraise(self, hand: Hand) -> Preview:
        """These rules' own part of `preview`. Its cost is empty if there is none."""

    def preview(self, hand: Hand) -> Preview:
        """How a hand was read and what it will cost."""
        own, spending = self.appraise(hand), self._spending(hand)
        hints = [
            Hint(spending_of(word), (SPEND.name,), f'To pay it, add a line such as "Spend: 1 {pool}".', in_orders=True)
            for pool in self.pools(hand.sheet)
            for word in words_of(pool)[:1]
        ]
        warnings = [*own.warnings, *spending.warnings, *warnings_of([*self.hints, *hints], hand, self.grammar)]
        return Preview(own.readings, warnings, " and ".join(filter(None, [own.cost, *spending.costs()])) or "nothing")

    def _spending(self, hand: Hand) -> Spending:
        return Spending(hand, self.stocks(hand) if hand.first(SPEND.name) and not self.is_out(hand.sheet) else {})

    @abstractmethod
    def play(self, world: World, slot: Slot, hands: dict[str, Hand]) -> Resolution:
        """Settle the hands against each other."""

    def initiative(self, hand: Hand) -> tuple[int, ...]:
        """Among posts of one moment, the lowest is told first."""
        return ()

    def awaited(self, world: World, slot: Slot) -> list[str]:
        """Who has yet to post before the slot is ready."""
        posted = {declaration.character for declaration in slot.declarations if not declaration.standing}
        silent = [figure.name for figure in slot.cast if figure.awaited and figure.name not in posted]
        return [name for name in silent if not self.is_out(world[name])]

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
        resolution.played = in_telling_order(hands, self.initiative, resolution.outcomes)
        for hand in hands.values():
            spending = self._spending(hand)
            resolution.effects += spending.effects()
            resolution.notes += spending.notes
            resolution.warn(hand.name, hand.replaced + spending.warnings)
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
            post.text, places, lambda line: self.grammar.footers.copies_sheet(line, names, sheet, self.balances(sheet))
        )

    def hands(self, world: World, slot: Slot) -> dict[str, Hand]:
        """Every character's hand, by name, whatever order the posts came in."""
        return self._hands(world, slot, slot.cast)

    def hands_in_play(self, world: World, slot: Slot) -> dict[str, Hand]:
        """Only of those who act, and then of any others at whom they aim: a crowd of onlookers costs nothing."""
        acting = {declaration.character for declaration in slot.declarations}
        hands = self._hands(world, slot, [figure for figure in slot.cast if figure.name in acting])
        aimed_at = {move.order.target for hand in hands.values() for move in hand.moves} - acting
        return hands | self._hands(world, slot, [figure for figure in slot.cast if figure.name in aimed_at])

    def _hands(self, world: World, slot: Slot, figures: Sequence[Figure]) -> dict[str, Hand]:
        declared: dict[str, list[Declaration]] = {figure.name: [] for figure in figures}
        for declaration in slot.declarations:
            declared.get(declaration.character, []).append(declaration)
        hands, roster = {}, roster_of(slot.cast)
        for figure in sorted(figures, key=lambda figure: (figure.name.casefold(), figure.name)):
            posts = [declaration for declaration in declared[figure.name] if not declaration.standing]
            hands[figure.name] = self._hand(world[figure.name], figure, posts or declared[figure.name], roster)
        return hands

    def hand(self, sheet: Sheet, figure: Figure, declarations: Sequence[Declaration], cast: Sequence[Figure]) -> Hand:
        """Read one character's posts, in the order of their stamps."""
        return self._hand(sheet, figure, declarations, roster_of(cast))

    def _hand(self, sheet: Sheet, figure: Figure, declarations: Iterable[Declaration], roster: Roster) -> Hand:
        hand = Hand(figure, sheet)
        for declaration in sorted(declarations, key=lambda declaration: declaration.position):
            lines = self.grammar.split(declaration.text).lines[:MOST_ORDERS]
            others = Others(roster, figure.name, declaration.unseen)
            read = partial(read_order, sheet=sheet, others=others, reader=self)
            hand.take(declaration, [(line, read_or_correct(line, self.grammar, read)) for line in lines])
        return hand
