"""Who attacks whom in a slot, whether they may, and what answers them."""

from dataclasses import dataclass
from enum import StrEnum

from engine.five_elements.house import HouseRulings
from engine.gametime import to_seconds
from engine.hands import Hand, Move
from engine.outcomes import Verdict
from engine.sheets import BLANK, SCENE, Change, Effect, World
from engine.slots import Slot
from engine.targets import Others, Roster, roster_of

# The scene's sheet remembers how the last slot's exchanges ended, each with the time at which that slot did.
MEMORY = "conflicts"


class Ending(StrEnum):
    """What became of the defender."""

    LOST = "lost to"
    YIELDED = "backed down before"
    HELD = "held off"


def remember(slot: Slot, defender: str, ending: Ending, attacker: str) -> Effect:
    return Effect(Change.SET, SCENE, MEMORY, f"{defender}/{ending}/{attacker}", to_seconds(slot.end))


def recall(world: World, slot: Slot) -> dict[tuple[str, str], Ending]:
    """The endings of the slot just before this one, by defender and attacker."""
    endings: dict[tuple[str, str], Ending] = {}
    for memory, ended in world.get(SCENE, BLANK)[MEMORY].items():
        defender, ending, attacker = memory.split("/")
        # One attack that was lost to is not undone by another that was held off.
        if ended == to_seconds(slot.start) and endings.get((defender, attacker)) in (None, Ending.HELD):
            endings[defender, attacker] = Ending(ending)
    return endings


@dataclass(slots=True)
class Conflict:
    attack: Move
    attacker: Hand
    defender: Hand
    # Why the attack is cancelled, if it is.
    barred: str | None = None
    raised: bool = False
    # A Defend or a Back down, posted or standing.
    answer: Move | None = None

    @property
    def attribute(self) -> str:
        return self.attack.order.pool.traits[0]

    @property
    def yielded(self) -> bool:
        return self.answer is not None and self.answer.keyword == "Back down"

    @property
    def covert(self) -> bool:
        """Whether the attack stays off the list."""
        return self.attack.declaration.private or self.attacker.figure.hidden

    @property
    def open(self) -> bool:
        """Whether the defender can know of the attack before the slot resolves."""
        return not (self.covert or self.attack.declaration.standing)

    @property
    def takes_the_turn(self) -> bool:
        """Whether the turn waits for defenders only. That would tell of a covert attack, and no NPC is waited for."""
        return not (self.barred or self.covert) and (self.defender.figure.played or not self.defender.figure.npc)

    @property
    def answered(self) -> bool:
        """Whether the defender has replied to this very attack."""
        reply = self.answer.declaration if self.answer else None
        return reply is not None and not reply.standing and reply.id > self.attack.declaration.id

    @property
    def waits(self) -> bool:
        """An action written in ignorance of the attack is no answer to it, unless it passes."""
        defender = self.defender
        if self.answer or not (defender.figure.awaited or defender.figure.played):
            return False
        if not defender.posted or not self.open:
            return not defender.posted
        later = any(declaration.id > self.attack.declaration.id for declaration in defender.declarations)
        return not (later or defender.first("Pass"))


def find_conflicts(
    house: HouseRulings, world: World, slot: Slot, hands: dict[str, Hand], standing: dict[str, Hand]
) -> list[Conflict]:
    endings, roster, conflicts = recall(world, slot), roster_of(slot.cast), []
    for attacker in hands.values():
        for attack in attacker.all("Attack"):
            conflict = Conflict(attack, attacker, hands[attack.order.target or ""])
            _check_right(house, conflict, endings.get((attacker.name, conflict.defender.name)))
            if not conflict.barred:
                conflict.answer = _answer(conflict, standing.get(conflict.defender.name), roster)
            conflicts.append(conflict)
    return conflicts


def _check_right(house: HouseRulings, conflict: Conflict, ending: Ending | None) -> None:
    name, winner, ruled = conflict.attacker.name, conflict.defender.name, conflict.attack.ruling.verdict
    raising = conflict.attacker.first("Raise") is not None
    conflict.raised = ending is Ending.LOST and raising and conflict.attacker.sheet.points("ap") > 0
    if ruled:
        conflict.barred = "Cancelled by the storyteller." if ruled is Verdict.CANCELLED else None
    elif ending is Ending.YIELDED:
        conflict.barred = f"{name} backed down before {winner}, and no raise can follow."
    elif ending is Ending.LOST and not conflict.raised and house.must_raise:
        lack = "has no AP to raise with" if raising else "did not raise"
        conflict.barred = f"{name} lost to {winner} and {lack} (house rule)."


def _answer(conflict: Conflict, standing: Hand | None, roster: Roster) -> Move | None:
    """An answer that names the attacker comes before a general one. A standing order never backs down."""
    for hand in filter(None, (conflict.defender, standing)):
        answers = [move for move in hand.all("Defend", "Back down") if _may_answer(move)]
        for aim in (conflict.attacker.name, None):
            for move in answers:
                if _aim_of(move, roster) == aim:
                    return move
    return None


def _may_answer(move: Move) -> bool:
    return not move.ruling.cancels and not (move.keyword == "Back down" and move.declaration.standing)


def _aim_of(answer: Move, roster: Roster) -> str | None:
    """`Back down: Lin` yields to Lin alone."""
    if answer.keyword == "Back down":
        return Others(roster, answer.character, answer.declaration.unseen).find(answer.order.words)
    return answer.order.target
