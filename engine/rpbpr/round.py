"""One round: every order played by its stamp and then by initiative, with wounds counting at once."""

from datetime import datetime

from engine.hands import Hand, Move
from engine.names import counted, find
from engine.outcomes import Findings, Resolution, Sum, Verdict, compare
from engine.rpbpr.grammar import sheet_spelling
from engine.rpbpr.house import GRAVE_HIT, LEVELS, OUT, RESERVE, HouseRulings, aptitude
from engine.rpbpr.pools import Purse
from engine.rpbpr.resistance import Resistance, resistance_to, usual_resistance
from engine.rpbpr.work import Work
from engine.sheets import POINTS, TRAITS, Change, Effect, Sheet, fill, write_numbers
from engine.slots import Slot, Stance

_DEEDS = {
    "Action": "",
    "Contest": "contends with {}",
    "Attack": "attacks {}",
    "Defend": "defends",
    "Guard": "guards {}",
}
_TAKES = {
    "Action": ("dc", "bonus", "result"),
    "Contest": ("dc", "bonus", "result"),
    "Attack": ("dc", "bonus", "result", "damage", "carry"),
    "Defend": ("bonus", "result"),
    "Guard": ("bonus", "result"),
}


def initiative(hand: Hand) -> tuple[int, ...]:
    dexterity = hand.sheet.trait("Dexterity")
    held = hand.first("Hold") is not None
    return held, -dexterity - hand.sheet.trait("Wits"), -dexterity, hand.figure.npc


class Round:
    def __init__(self, house: HouseRulings, slot: Slot, hands: dict[str, Hand]) -> None:
        self.house, self.slot, self.hands = house, slot, hands
        self.purses = {name: Purse(hand, slot.stances.get(name, Stance()).undivided) for name, hand in hands.items()}
        self.wounds = {name: hand.sheet.points("wounds") for name, hand in hands.items()}
        self.guards = [move for hand in hands.values() for move in hand.all("Guard")]
        # The orders whose AP is spent.
        self.used: dict[str, list[Move]] = {name: [] for name in hands}
        # The orders that have met a blow.
        self.tested: set[Move | None] = set()
        self.resolution = Resolution()

    def play(self) -> Resolution:
        last = max((each.moment for each in self.slot.declarations), default=datetime.min)
        moments = {name: {each.moment for each in hand.declarations} or {last} for name, hand in self.hands.items()}
        turns = [(moment, hand) for hand in self.hands.values() for moment in moments[hand.name]]
        for moment, hand in sorted(turns, key=lambda turn: (turn[0], initiative(turn[1]))):
            wounds = self.wounds[hand.name]
            self._take_turn(hand, moment)
            if moment == max(moments[hand.name]):
                self._finish_turn(hand, wounds)
        return self.resolution

    def _take_turn(self, hand: Hand, moment: datetime) -> None:
        if (hold := hand.first("Hold")) and hold.declaration.moment == moment:
            self._hold(hand, hold)
        for move in hand.all(*_DEEDS):
            if move.declaration.moment == moment:
                deed, found = _DEEDS[move.keyword].format(move.order.target), self._settle(move, self.used[hand.name])
                self.resolution.outcomes.append(move.outcome(deed, _TAKES[move.keyword], found))

    def _finish_turn(self, hand: Hand, wounds: int) -> None:
        purse, used = self.purses[hand.name], self.used[hand.name]
        used += Work(self.slot, purse, self.house.penalty(wounds), self.resolution).play(out=wounds >= OUT)
        self.resolution.effects += purse.pay(used)
        self.resolution.warn(hand.name, purse.warnings)
        if rest := hand.first("Rest"):
            self._rest(hand, rest, left=hand.sheet.points("ap") + purse.spending(used)["ap"])

    def _hold(self, hand: Hand, hold: Move) -> None:
        self.resolution.notes.append(hold.note("holds back"))
        held = f'{hand.name} acts last, holding "{hold.order.words or "with no condition"}"'
        if hand.numbered:
            self.resolution.ask(f"{held}. If that does not come about:", f"result {hand.name} cancelled")
        else:
            self.resolution.ask(f"{held}, but has no order to carry out.")

    def _rest(self, hand: Hand, rest: Move, left: int) -> None:
        if self.wounds[hand.name] >= OUT:
            self.resolution.warn(hand.name, ["is out, so Rest is cancelled."])
            return
        self.resolution.notes.append(rest.note("rests"))
        day = (rest.declaration.stamp or self.slot.start).toordinal()
        if hand.sheet.points("rested") >= day:
            self.resolution.warn(hand.name, ["has rested today already, so Rest refills nothing."])
        else:
            self.resolution.effects += fill(hand.name, POINTS, {"ap": max(left, RESERVE), "rested": day})

    def _settle(self, move: Move, used: list[Move]) -> Findings:
        if why := self._why_cancelled(move):
            return Findings(Verdict.CANCELLED, details=[f"{why} Its AP is kept."])
        purse = self.purses[move.character]
        score = purse.pool(move)
        used.append(move)
        if move.keyword in ("Defend", "Guard"):
            return Findings(score=score, cost=purse.granted[move])
        resistance = resistance_to(move, self.guards, self.purses, self.wounds, self.slot.stances)
        self.tested.add(resistance.order if resistance else None)
        dc, ruled = self._difficulty(move, resistance), move.ruling.verdict
        found = Findings(ruled or compare(score.total, dc.total), score, dc, purse.granted[move])
        margin = score.total - dc.total
        if not ruled:
            self._advise(move, score.total, margin, found, resisted=resistance is not None)
        if move.keyword == "Attack" and self._hits(move, found.verdict):
            used += move.riders.values()
            found.cost += sum(purse.granted[rider] for rider in move.riders.values())
            self._wound(move, margin, found)
        return found

    def _why_cancelled(self, move: Move) -> str | None:
        if move.ruling.verdict:
            return "Cancelled by the storyteller." if move.ruling.cancels else None
        if self.hands[move.character].sheet.points("wounds") >= OUT:
            return f"{move.character} is out."
        # A Defend has met the blow that felled its character, so it is paid for, as is a Guard that has met any.
        if move.keyword == "Defend" or (move.keyword == "Guard" and move in self.tested):
            return None
        for name in filter(None, (move.character, move.order.target)):
            if self.hands[name].sheet.points("wounds") >= OUT:
                return f"{name} is out."
            if self.wounds[name] >= OUT:
                return f"{name} fell earlier in the round (house initiative)."
        return None

    def _difficulty(self, move: Move, resistance: Resistance | None) -> Sum:
        ruled, wounds = move.ruling.dc, self.wounds[move.character]
        base = self.house.assumed_dc(move.keyword, resistance is not None) if ruled is None else ruled
        terms = [Sum(base, f"base {base} assumed" if ruled is None else f"base {base}")]
        if resistance:
            terms.append(resistance.pool)
        if penalty := self.house.penalty(wounds):
            terms.append(Sum(penalty, f"{LEVELS[wounds]} {penalty} (house rule)"))
        dc = sum(term.total for term in terms)
        if len(terms) > 1:
            return Sum(dc, f"against DC {dc} ({' + '.join(term.working for term in terms)})")
        return Sum(dc, f"against DC {dc} (assumed)" if ruled is None else f"against DC {dc}")

    def _advise(self, move: Move, pool: int, margin: int, found: Findings, resisted: bool) -> None:
        """Point out what the storyteller may want to rule on."""
        order = f"{move.character}/{move.number}"
        if move.ruling.dc is None:
            self.resolution.ask(
                f"{order}, {move.order.words or move.order.title}: pool {pool} ({aptitude(pool)})."
                " Base DC assumed (house rule):",
                f"dc {move.label} {self.house.assumed_dc(move.keyword, resisted)}",
            )
            if move.keyword == "Contest" and not resisted:
                self.resolution.ask(
                    f"Nobody resists {order}. Instead of a DC, you can set a pool against it, which alerts nobody:",
                    f"resist {move.order.target}: {usual_resistance(move)}",
                )
        if not margin:
            question = f"{order} is a draw, which does nothing. To let it partly work:"
            self.resolution.ask(question, f"result {move.label} partial")
        elif abs(margin) >= self.house.exceptional_margin:
            found.details.append(f"Exceptional: the margin is {margin:+} (house rule).")

    def _hits(self, attack: Move, verdict: Verdict | None) -> bool:
        ruled = attack.ruling.damage is not None
        if ruled and verdict in (Verdict.DRAW, Verdict.FAILURE):
            question = f"{attack.character}/{attack.number} misses, so your damage is not dealt. To deal it:"
            self.resolution.ask(question, f"result {attack.label} partial")
        return verdict is Verdict.SUCCESS or (ruled and verdict is Verdict.PARTIAL)

    def _wound(self, attack: Move, margin: int, found: Findings) -> None:
        target = self.hands[attack.order.target or ""]
        if attack.ruling.damage is None:
            pool = self.purses[attack.character].damage(attack, max(0, margin) if attack.ruling.carry else 0)
            soak = self._soak(target.sheet)
            dealt = max(0, pool.total - soak.total)
            found.details.append(
                f"Damage: {pool.working} against {soak.working}: {counted(dealt, 'wound')} (house rule)."
            )
            if dealt >= GRAVE_HIT and not target.figure.npc:
                question = f"{attack.character}/{attack.number} deals {target.name} {dealt} wounds. For more or fewer:"
                self.resolution.ask(question, f"damage {attack.label} {dealt}")
        else:
            dealt = attack.ruling.damage
            found.details.append(f"Damage: {dealt}, as you ruled.")
        self.wounds[target.name] = level = min(OUT, self.wounds[target.name] + dealt)
        found.story.append(f"{target.name} is {LEVELS[level]}." if dealt else f"{target.name} takes no harm.")
        if dealt:
            self.resolution.effects.append(Effect(Change.ADD, target.name, POINTS, "wounds", dealt, most=OUT))

    def _soak(self, sheet: Sheet) -> Sum:
        traits = [find(typed, sheet[TRAITS]) or sheet_spelling(typed) for typed in self.house.soak]
        dots = {trait: sheet.trait(trait) for trait in traits}
        total = sum(dots.values())
        return Sum(total, f"soak {total} ({write_numbers(dots, ' + ')})" if dots else "no soak")
