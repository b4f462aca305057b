"""A character's hand: all its orders for one slot, read, numbered and joined to their rulings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from engine.keywords import BLOW
from engine.lines import Line
from engine.orders import Fault, Order
from engine.outcomes import Findings, Note, Outcome
from engine.sheets import Sheet
from engine.slots import Declaration, Figure, Ruling

_UNRULED = Ruling()
# The deed of an order that does not say what it is for.
ATTEMPT = "the attempt"


@dataclass(slots=True, eq=False)
class Move:
    """An order in its place."""

    order: Order
    declaration: Declaration
    place: int
    number: int = 0
    riders: dict[str, "Move"] = field(default_factory=dict)
    keyword: str = field(init=False)

    def __post_init__(self) -> None:
        self.keyword = self.order.keyword.name

    @property
    def character(self) -> str:
        return self.declaration.character

    @property
    def ruling(self) -> Ruling:
        return self.declaration.rulings.get(self.place, _UNRULED)

    @property
    def label(self) -> str:
        """The order as a command names it."""
        return self.character if self.number <= 1 else f"{self.character}/{self.number}"

    def rider(self, keyword: str) -> str:
        """The words of the line that adds to this order, if there is one."""
        return self.riders[keyword].order.words if keyword in self.riders else ""

    def note(self, deed: str) -> Note:
        """Tell of an order that has no number, to those who may see it."""
        text = f"{self.character} {self._with_words(deed)}."
        return Note(self.character, self.declaration.id, text, self.declaration.private)

    def outcome(self, deed: str, takes: tuple[str, ...], found: Findings) -> Outcome:
        return Outcome(
            character=self.character,
            number=self.number,
            declaration=self.declaration.id,
            place=self.place,
            secret=self.declaration.private,
            target=self.order.target,
            takes=takes,
            deed=self._with_words(deed) or ATTEMPT,
            verdict=found.verdict,
            story=tuple(found.story),
            score=found.score.total if found.score else None,
            working=found.score.working if found.score else "",
            cost=found.cost,
            against=found.against.total if found.against else None,
            opposition=found.against.working if found.against else "",
            details=(*self.ruling.remarks, *found.details),
        )

    def _with_words(self, deed: str) -> str:
        words = self.order.words
        return f"{deed} ({words})" if deed and words else deed or words


@dataclass(slots=True)
class Hand:
    figure: Figure
    sheet: Sheet
    declarations: list[Declaration] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    faults: list[tuple[Declaration, Fault]] = field(default_factory=list)
    # The declaration and place of each fault.
    unread: set[tuple[int, int]] = field(default_factory=set)
    # How many of the moves are numbered.
    numbered: int = 0
    # A warning for each order that has given way to a later one.
    replaced: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.figure.name

    @property
    def posted(self) -> bool:
        return any(not declaration.standing for declaration in self.declarations)

    def all(self, *keywords: str) -> list[Move]:
        return [move for move in self.moves if move.keyword in keywords]

    def first(self, keyword: str) -> Move | None:
        for move in self.moves:
            if move.keyword == keyword:
                return move
        return None

    def sharing(self, move: Move) -> int:
        """How many numbered orders there are in this one's minute."""
        minute = move.declaration.minute
        return sum(each.order.keyword.numbered and each.declaration.minute == minute for each in self.moves)

    def with_riders(self) -> list[Move]:
        """Every order that was read, in the order written."""
        riders = [rider for move in self.moves for rider in move.riders.values()]
        if not riders:
            return self.moves
        return sorted(self.moves + riders, key=lambda move: (move.declaration.position, move.place))

    def take(self, declaration: Declaration, readings: Iterable[tuple[Line, Order | Fault]]) -> None:
        """Add one post. Numbering goes on from the post before."""
        self.declarations.append(declaration)
        lines: dict[int, Line] = {}
        moves: dict[int, Move] = {}
        for place, (line, reading) in enumerate(readings):
            lines[place] = line
            if isinstance(reading, Fault):
                self._fault(declaration, place, reading)
            else:
                moves[place] = Move(reading, declaration, place)
        self._give_way_to([move for move in moves.values() if move.order.keyword.once], declaration)
        for move in moves.values():
            if move.order.keyword.rides:
                self._attach(move, lines, moves)
            else:
                self.add(move)

    def add(self, move: Move) -> None:
        self.moves.append(move)
        if move.order.keyword.numbered:
            self.numbered += 1
            move.number = self.numbered

    def _give_way_to(self, later: list[Move], declaration: Declaration) -> None:
        """Stamps buy no extra blows."""
        kinds = set(map(_kind, later))
        if not (old := [x for x in self.moves if _kind(x) in kinds and x.declaration.minute < declaration.minute]):
            return
        for move in old:
            what = f"{move.keyword} on {victim}" if (victim := _kind(move)[1]) else move.keyword
            then, now = move.declaration.minute, declaration.minute
            self.replaced.append(f"The {what} at {then:%H:%M} is replaced by the one at {now:%H:%M}. Its prose stays.")
        kept, self.moves, self.numbered = [move for move in self.moves if move not in old], [], 0
        for move in kept:
            self.add(move)

    def _attach(self, rider: Move, lines: Mapping[int, Line], moves: Mapping[int, Move]) -> None:
        """A rider belongs to the order above it, or, written first, to the one below."""
        keyword = rider.order.keyword
        places = [place for place, line in lines.items() if line.keyword.name in keyword.rides]
        place = max((place for place in places if place < rider.place), default=places[0] if places else -1)
        mount = moves.get(place)
        if mount and keyword.name not in mount.riders:
            mount.riders[keyword.name] = rider
            return
        cause = f"Each {keyword.name} line needs its own readable {' or '.join(keyword.rides)} line above it."
        self._fault(rider.declaration, rider.place, Fault(lines[rider.place].text, cause, lines[rider.place].text))

    def _fault(self, declaration: Declaration, place: int, fault: Fault) -> None:
        self.faults.append((declaration, fault))
        self.unread.add((declaration.id, place))


def _kind(move: Move) -> tuple[str, str | None]:
    keyword = move.order.keyword
    return keyword.once, move.order.target if keyword.once == BLOW else None
