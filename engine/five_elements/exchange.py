"""One exchange: every score is paid for, then actions and attacks are settled."""

from engine.five_elements.conflicts import MEMORY, Conflict, Ending, recall, remember
from engine.five_elements.house import DECISIVE_MARGIN, UNNAMED_CONSEQUENCE, HouseRulings
from engine.five_elements.scores import Purse, Score
from engine.hands import Hand, Move
from engine.names import LONGEST_NAME, find
from engine.outcomes import Outcome, Question, Resolution, Verdict, compare
from engine.sheets import BLANK, CONSEQUENCES, POINTS, SCENE, Change, Effect, World
from engine.slots import Slot

_TAKES = ("bonus", "result")


class Exchange:
    def __init__(
        self, house: HouseRulings, world: World, slot: Slot, hands: dict[str, Hand], conflicts: list[Conflict]
    ) -> None:
        self.house, self.world, self.slot, self.hands = house, world, slot, hands
        self.conflicts = {conflict.attack: conflict for conflict in conflicts}
        self.consequences = {name: dict(hand.sheet[CONSEQUENCES]) for name, hand in hands.items()}
        self.resolution = Resolution(effects=[Effect(Change.CLEAR, SCENE, MEMORY)])
        self.scores: dict[Move, Score] = {}
        # Whom each Defend answers.
        self.opponents: dict[Move, list[Hand]] = {}
        for conflict in conflicts:
            if conflict.answer:
                self.opponents.setdefault(conflict.answer, []).append(conflict.attacker)
                if conflict.answer not in conflict.defender.moves:
                    conflict.defender.add(conflict.answer)
                    conflict.defender.declarations.append(conflict.answer.declaration)
        for hand in hands.values():
            self._score(hand)

    def _score(self, hand: Hand) -> None:
        purse = Purse(self.house, hand)
        if raising := hand.first("Raise"):
            if any(self.conflicts[move].raised and not self.conflicts[move].barred for move in hand.all("Attack")):
                purse.pay()
                words = raising.order.words
                self.resolution.notes.append(
                    raising.note(f"{hand.name} raises the stakes{f': {words}' * bool(words)}.")
                )
            else:
                purse.warnings.append("Raise does nothing here, and costs nothing.")
        for move in hand.moves:
            if move.number and move.ruling.verdict is not Verdict.CANCELLED:
                self._score_move(purse, move)
        self.resolution.effects += purse.effects
        self.resolution.warnings += [f"{hand.name}: {warning}" for warning in purse.warnings]

    def _score_move(self, purse: Purse, move: Move) -> None:
        conflict = self.conflicts.get(move)
        if conflict and (conflict.barred or conflict.yielded):
            return
        opponents = [conflict.defender] if conflict else self.opponents.get(move, [])
        sheets = {hand.name: hand.sheet for hand in opponents} | {SCENE: self.world.get(SCENE, BLANK)}
        self.scores[move] = purse.score(move, sheets, free=not opponents and move.ruling.dc is None)

    def play(self) -> Resolution:
        settle = {"Action": self._act, "Attack": self._attack, "Defend": self._defend}
        for hand in self.hands.values():
            self.resolution.outcomes += [settle[move.keyword](move) for move in hand.moves if move.number]
        live = [conflict for conflict in self.conflicts.values() if not conflict.barred]
        pairs = {(conflict.attacker.name, conflict.defender.name) for conflict in live}
        for pair in recall(self.world, self.slot):
            if not {pair, pair[::-1]} & pairs:
                self.resolution.warnings.append(f"The conflict between {pair[0]} and {pair[1]} is over.")
        if live:
            parties = {name for pair in pairs for name in pair}
            self.resolution.bystanders = [n for n, hand in self.hands.items() if n not in parties and not hand.posted]
        return self.resolution

    def _act(self, move: Move) -> Outcome:
        deed, takes, dc = "" if move.order.words else "acts", ("dc", *_TAKES), move.ruling.dc
        if move not in self.scores:
            return move.outcome(deed, takes, verdict=Verdict.CANCELLED, details=move.ruling.remarks)
        score = self.scores[move]
        verdict = move.ruling.verdict or (Verdict.SUCCESS if dc is None or score.total > dc else Verdict.FAILURE)
        if dc is None and not move.ruling.verdict:
            what = move.order.words or "Action"
            question = f"{move.character}/{move.number}, {what}: simply works. If it is hard (3) or almost epic (5):"
            self.resolution.questions.append(Question(question, f"dc {move.label} 3"))
        opposition = "with no difficulty, so at no cost" if dc is None else f"against difficulty {dc}"
        details = score.remarks + self._console(move, verdict)
        return move.outcome(
            deed, takes, **_sums(score), verdict=verdict, against=dc, opposition=opposition, details=details
        )

    def _defend(self, move: Move) -> Outcome:
        if move not in self.scores:
            return move.outcome("defends", _TAKES, verdict=Verdict.CANCELLED, details=move.ruling.remarks)
        score = self.scores[move]
        idle = ("Nobody attacks, so it costs nothing.",) * (move not in self.opponents)
        return move.outcome("defends", _TAKES, **_sums(score), details=score.remarks + idle)

    def _attack(self, move: Move) -> Outcome:
        conflict = self.conflicts[move]
        deed = f"attacks {conflict.defender.name}"
        if conflict.barred:
            return move.outcome(deed, _TAKES, verdict=Verdict.CANCELLED, details=(conflict.barred,))
        self._question(conflict)
        story = [f"At stake: {move.rider('Stakes')}."] * ("Stakes" in move.riders)
        details = list[str]()
        if conflict.yielded:
            verdict = move.ruling.verdict or Verdict.SUCCESS
            self._yield(conflict, verdict, story, details)
            return move.outcome(deed, _TAKES, verdict=verdict, story=tuple(story), details=tuple(details))
        score, (defence, working) = self.scores[move], self._defence(conflict)
        verdict = move.ruling.verdict or compare(score.total, defence)
        self._aftermath(conflict, verdict, score.total - defence, story, details)
        told = {"story": tuple(story), "details": (*score.remarks, *details, *self._console(move, verdict))}
        opposition = f"against {conflict.defender.name}'s {working}"
        return move.outcome(
            deed, _TAKES, **_sums(score), **told, verdict=verdict, against=defence, opposition=opposition
        )

    def _defence(self, conflict: Conflict) -> tuple[int, str]:
        if conflict.answer:
            return self.scores[conflict.answer][:2]
        attribute = conflict.attack.order.traits[0]
        rating = conflict.defender.sheet.trait(attribute)
        return rating, f"{attribute} {rating} (no Defend)"

    def _question(self, conflict: Conflict) -> None:
        attack, defender = conflict.attack, conflict.defender.name
        if "Stakes" not in attack.riders:
            self.resolution.warnings.append(f"{attack.character}: the attack on {defender} states no stakes.")
        if not conflict.answer or not conflict.open:
            why = "has not answered" if conflict.open else "was not told of"
            defence = f"as {defender}: Defend: {attack.order.traits[0]}" * (not conflict.answer)
            self.resolution.questions.append(Question(f"{defender} {why} {attack.character}'s attack.", defence))

    def _yield(self, conflict: Conflict, verdict: Verdict, story: list[str], details: list[str]) -> None:
        details.append(f"{conflict.defender.name} backs down: nothing is scored, and no aspect is paid for.")
        if conflict.answer and not conflict.answer.declaration.private:
            story.append(f"{conflict.defender.name} backs down.")
        if verdict is Verdict.SUCCESS:
            self._end(conflict, Ending.YIELDED)
            if name := conflict.attack.rider("Consequence"):
                story.append(self._inflict(conflict.defender.name, name, 1, details))

    def _aftermath(
        self, conflict: Conflict, verdict: Verdict, margin: int, story: list[str], details: list[str]
    ) -> None:
        attacker, defender, answer = conflict.attacker.name, conflict.defender.name, conflict.answer
        if verdict is Verdict.SUCCESS:
            self._end(conflict, Ending.LOST)
            rise = 2 if margin >= DECISIVE_MARGIN else 1
            story.append(self._inflict(defender, conflict.attack.rider("Consequence"), rise, details))
            story.append(f"{defender} may attack {attacker} next turn by raising the stakes.")
        elif verdict is Verdict.FAILURE:
            self._end(conflict, Ending.HELD)
            if -margin >= DECISIVE_MARGIN:
                suffered = self._inflict(attacker, answer.rider("Consequence") if answer else "", 1, details)
                # A consequence named in a secret Defend is not for the list.
                story += [suffered] * (not answer or not answer.declaration.private)
            story.append(f"{defender} may counterattack next turn.")
        elif verdict is Verdict.DRAW:
            details.append("A tie spends the AP and changes nothing else (house).")

    def _end(self, conflict: Conflict, ending: Ending) -> None:
        self.resolution.effects.append(remember(self.slot, conflict.defender.name, ending, conflict.attacker.name))

    def _inflict(self, victim: str, typed: str, rise: int, details: list[str]) -> str:
        present = self.consequences[victim]
        typed = typed[:LONGEST_NAME].strip() or UNNAMED_CONSEQUENCE
        name, highest = find(typed, present) or typed, max(present.values(), default=0)
        present[name] = highest + rise
        self.resolution.effects.append(Effect(Change.SET, victim, CONSEQUENCES, name, present[name]))
        details.append(
            f"{victim} takes {name} {present[name]}: highest so far {highest}{' (house)' * bool(highest)} + {rise}."
        )
        return f"{victim} is left with: {name}."

    def _console(self, move: Move, verdict: Verdict) -> tuple[str, ...]:
        if verdict is not Verdict.FAILURE or not self.house.failure_earns_ap:
            return ()
        self.resolution.effects.append(Effect(Change.ADD, move.character, POINTS, "ap", 1))
        return ("The failure earns 1 AP (house).",)


def _sums(score: Score) -> dict[str, int | str]:
    return {"score": score.total, "working": score.working, "cost": score.cost}
