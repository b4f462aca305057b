"""One round: every hand played in the order of initiative, with wounds counting at once."""

from engine.hands import Hand, Move
from engine.outcomes import Outcome, Question, Resolution, Verdict, compare
from engine.rpbpr.house import LEVELS, OUT, RESERVE, HouseRulings, aptitude
from engine.rpbpr.pools import Purse
from engine.rpbpr.tasks import Workshop
from engine.sheets import POINTS, Change, Effect, fill
from engine.slots import Slot

_TAKES = {
    "Action": ("dc", "bonus", "result"),
    "Contest": ("dc", "bonus", "result"),
    "Attack": ("dc", "bonus", "result", "damage", "carry"),
    "Defend": ("bonus", "result"),
}


def initiative(hand: Hand) -> tuple[bool, int, int, bool, str]:
    dexterity = hand.sheet.trait("Dexterity")
    held = hand.first("Hold") is not None
    return held, -dexterity - hand.sheet.trait("Wits"), -dexterity, hand.figure.npc, hand.name.casefold()


class Round:
    def __init__(self, house: HouseRulings, slot: Slot, hands: dict[str, Hand]) -> None:
        self.house, self.slot, self.hands = house, slot, hands
        self.purses = {name: Purse(hand) for name, hand in hands.items()}
        self.wounds = {name: hand.sheet.points("wounds") for name, hand in hands.items()}
        self.resolution = Resolution()

    def play(self) -> Resolution:
        for hand in sorted(self.hands.values(), key=initiative):
            purse, used = self.purses[hand.name], list[Move]()
            self._hold(hand)
            for move in hand.moves:
                if move.number:
                    self.resolution.outcomes.append(self._settle(move, used))
            wounds = self.wounds[hand.name]
            used += Workshop(self.slot, purse, self.house.penalty(wounds), wounds >= OUT, self.resolution).work()
            self.resolution.effects += purse.pay(used)
            self.resolution.warnings += [f"{hand.name}: {warning}" for warning in purse.warnings]
            self._rest(hand, hand.sheet.points("ap") + purse.spending(used)["ap"])
        return self.resolution

    def _hold(self, hand: Hand) -> None:
        if hold := hand.first("Hold"):
            condition = hold.order.words or "with no condition"
            self.resolution.notes.append(
                hold.note(f"{hand.name} holds back ({condition})." if hold.order.words else f"{hand.name} holds back.")
            )
            question = f'{hand.name} acts last, holding "{condition}". If that does not come about:'
            self.resolution.questions.append(Question(question, f"result {hand.name} cancelled" * bool(hand.numbered)))

    def _rest(self, hand: Hand, left: int) -> None:
        if rest := hand.first("Rest"):
            day = (rest.declaration.stamp or self.slot.start).toordinal()
            if hand.sheet.points("rested") >= day:
                self.resolution.warnings.append(f"{hand.name}: has rested today already, so Rest refills nothing.")
            else:
                self.resolution.effects += fill(hand.name, POINTS, {"ap": max(left, RESERVE), "rested": day})
            self.resolution.notes.append(rest.note(f"{hand.name} rests."))

    def _settle(self, move: Move, used: list[Move]) -> Outcome:
        purse, takes = self.purses[move.character], _TAKES[move.keyword]
        deeds = {"Attack": "attacks {}", "Contest": "contends with {}", "Defend": "defends"}
        deed = deeds.get(move.keyword, "" if move.order.words else "acts").format(move.order.target)
        if why := self._why_cancelled(move):
            return move.outcome(deed, takes, verdict=Verdict.CANCELLED, details=(f"{why} Its AP is kept.",))
        used.append(move)
        score, working = purse.pool(move)
        if move.keyword == "Defend":
            cost = purse.granted[move]
            return move.outcome(deed, takes, score=score, working=working, cost=cost, details=move.ruling.remarks)
        dc, opposition = self._difficulty(move, score)
        verdict = move.ruling.verdict or compare(score, dc)
        story, details = list[str](), list(move.ruling.remarks)
        if abs(score - dc) >= self.house.exceptional_margin and not move.ruling.verdict:
            details.append(f"Exceptional: the margin is {score - dc:+} (house).")
        if verdict is Verdict.DRAW and not move.ruling.verdict:
            question = f"{move.character}/{move.number} is a draw, which does nothing. To let it partly work:"
            self.resolution.questions.append(Question(question, f"result {move.label} partial"))
        if move.keyword == "Attack" and self._hits(move, verdict):
            used += move.riders.values()
            self._wound(move, score - dc, story, details)
        cost = sum(purse.granted[each] for each in (move, *move.riders.values()) if each in used)
        found = {"verdict": verdict, "score": score, "working": working, "against": dc, "opposition": opposition}
        return move.outcome(deed, takes, **found, cost=cost, story=tuple(story), details=tuple(details))

    def _why_cancelled(self, move: Move) -> str | None:
        if move.ruling.verdict:
            return "Cancelled by the storyteller." if move.ruling.verdict is Verdict.CANCELLED else None
        for name in (move.character, move.order.target)[: 1 if move.keyword == "Defend" else 2]:
            if name and self.hands[name].sheet.points("wounds") >= OUT:
                return f"{name} is out."
            # A Defend has met the blow that felled its character, so it is paid for.
            if name and self.wounds[name] >= OUT and move.keyword != "Defend":
                return f"{name} fell earlier in the round (house initiative)."
        return None

    def _difficulty(self, move: Move, score: int) -> tuple[int, str]:
        assumed = move.ruling.dc is None
        base = self.house.assumed_dc(move.keyword) if move.ruling.dc is None else move.ruling.dc
        if assumed and not move.ruling.verdict:
            what = move.order.words or move.keyword + f" on {move.order.target}" * bool(move.order.target)
            question = (
                f"{move.character}/{move.number}, {what}: pool {score} ({aptitude(score)}). Base DC assumed (house):"
            )
            self.resolution.questions.append(Question(question, f"dc {move.label} {base}"))
        terms = []
        if resistance := self._resistance(move):
            pool = self.purses[resistance.character].pool(resistance).size
            terms.append((pool, f"{resistance.character}'s {resistance.keyword} {pool}"))
        if penalty := self.house.penalty(self.wounds[move.character]):
            terms.append((penalty, f"{LEVELS[self.wounds[move.character]]} {penalty} (house)"))
        dc = base + sum(amount for amount, _ in terms)
        parts = " + ".join([f"base {base}" + " assumed" * assumed, *(text for _, text in terms)])
        return dc, f"against DC {dc}" + (f" ({parts})" if terms else " (assumed)" * assumed)

    def _resistance(self, move: Move) -> Move | None:
        if not move.order.target:
            return None
        target = self.hands[move.order.target]
        aimed_back = [each for each in target.all("Contest") if each.order.target == move.character]
        answers = (aimed_back if move.keyword == "Contest" else []) + target.all("Defend")
        return next((each for each in answers if each.ruling.verdict is not Verdict.CANCELLED), None)

    def _hits(self, attack: Move, verdict: Verdict) -> bool:
        ruled = attack.ruling.damage is not None
        if ruled and verdict in (Verdict.DRAW, Verdict.FAILURE):
            question = f"{attack.character}/{attack.number} misses, so your damage is not dealt. To deal it:"
            self.resolution.questions.append(Question(question, f"result {attack.label} partial"))
        return verdict is Verdict.SUCCESS or (ruled and verdict is Verdict.PARTIAL)

    def _wound(self, attack: Move, margin: int, story: list[str], details: list[str]) -> None:
        target = self.hands[attack.order.target or ""]
        if attack.ruling.damage is None:
            pool = self.purses[attack.character].damage(attack, max(0, margin) * attack.ruling.carry)
            stamina, armor = target.sheet.trait("Stamina"), target.sheet.trait("Armor")
            dealt = max(0, pool.size - stamina - armor)
            soak = f"soak {stamina + armor} (Stamina {stamina} + Armor {armor})"
            details.append(f"Damage: {pool.working} against {soak}: {dealt} wound{'s' * (dealt != 1)} (house).")
        else:
            dealt = attack.ruling.damage
            details.append(f"Damage: {dealt}, as you ruled.")
        self.wounds[target.name] = level = min(OUT, self.wounds[target.name] + dealt)
        story.append(f"{target.name} is {LEVELS[level]}." if dealt else f"{target.name} takes no harm.")
        if dealt:
            self.resolution.effects.append(Effect(Change.ADD, target.name, POINTS, "wounds", dealt, most=OUT))
