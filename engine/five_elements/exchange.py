"""One exchange: every score is paid for, then actions and attacks are settled, by their characters' names."""

from collections.abc import Callable
from dataclasses import replace

from engine.five_elements.conflicts import MEMORY, Conflict, Ending, recall, remember
from engine.five_elements.grammar import consequence_in
from engine.five_elements.house import DECISIVE_MARGIN, UNNAMED_CONSEQUENCE, HouseRulings
from engine.five_elements.scores import score_all
from engine.hands import Hand, Move
from engine.names import find
from engine.outcomes import Findings, Note, Outcome, Resolution, Sum, Verdict, compare
from engine.sheets import CONSEQUENCES, POINTS, SCENE, Change, Effect, World
from engine.slots import Declaration, Slot

_TAKES = ("bonus", "result")


class Exchange:
    def __init__(
        self, house: HouseRulings, world: World, slot: Slot, hands: dict[str, Hand], conflicts: list[Conflict]
    ) -> None:
        self.house, self.world, self.slot, self.hands = house, world, slot, hands
        self.conflicts = {conflict.attack: conflict for conflict in conflicts}
        self.answers = {conflict.answer for conflict in conflicts}
        self.consequences = {name: dict(hand.sheet[CONSEQUENCES]) for name, hand in hands.items()}
        self.resolution = Resolution(effects=[Effect(Change.CLEAR, SCENE, MEMORY)])
        self.untold: set[Move] = set()
        # What came of the attacks that each Defend answered.
        self.reports: dict[Move, list[str]] = {}
        for conflict in sorted(conflicts, key=lambda conflict: conflict.covert):
            if conflict.answer and conflict.answer not in conflict.defender.moves:
                self._call_on(conflict.answer, conflict)
        self.scores = score_all(house, world, hands, conflicts, self.resolution)

    def _call_on(self, standing: Move, conflict: Conflict) -> None:
        """Add a standing Defend to a hand with no answer. To tell of it would betray a covert attack."""
        conflict.defender.add(standing)
        if conflict.covert:
            self.untold.add(standing)
        else:
            conflict.defender.declarations.append(standing.declaration)

    def play(self) -> Resolution:
        for hand in self.hands.values():
            if hand.posted:
                self.resolution.notes += [move.note("backs down") for move in hand.all("Back down")]
        # Attacks are settled first, since a Defend tells what came of them.
        attacks = {move: self._attack(move) for move in self.conflicts}
        settle: dict[str, Callable[[Move], Outcome]] = {
            "Action": self._act,
            "Attack": attacks.__getitem__,
            "Defend": self._defend,
        }
        for hand in self.hands.values():
            told = [move for move in hand.all(*settle) if move not in self.untold]
            self.resolution.outcomes += [settle[move.keyword](move) for move in told]
        pairs = {(each.attacker.name, each.defender.name) for each in self.conflicts.values() if not each.barred}
        for pair in recall(self.world, self.slot):
            if pair not in pairs and pair[::-1] not in pairs:
                pairs.add(pair)
                self.resolution.warnings.append(f"The conflict between {pair[0]} and {pair[1]} is over.")
        self.resolution.bystanders = self._bystanders()
        return self.resolution

    def _bystanders(self) -> list[str]:
        told = [each for each in self.conflicts.values() if each.takes_the_turn]
        parties = {hand.name for each in told for hand in (each.attacker, each.defender)}
        return [name for name, hand in self.hands.items() if parties and not hand.posted and name not in parties]

    def _act(self, move: Move) -> Outcome:
        takes, dc = ("dc", *_TAKES), move.ruling.dc
        if move.ruling.cancels:
            return move.outcome("", takes, Findings(Verdict.CANCELLED))
        score = self.scores[move]
        found = score.findings()
        works = dc is None or score.sum.total > dc
        found.verdict = move.ruling.verdict or (Verdict.SUCCESS if works else Verdict.FAILURE)
        self._console(move, found)
        if dc is not None:
            found.against = Sum(dc, f"against difficulty {dc}")
            return move.outcome("", takes, found)
        if not move.ruling.verdict:
            what = f"{move.character}/{move.number}, {move.order.words or 'Action'}"
            self.resolution.ask(f"{what}: simply works. If it is hard (3) or almost epic (5):", f"dc {move.label} 3")
        return replace(move.outcome("", takes, found), opposition="with no difficulty, so at no cost")

    def _defend(self, move: Move) -> Outcome:
        found = Findings(Verdict.CANCELLED) if move.ruling.cancels else self.scores[move].findings()
        if move not in self.answers and not move.ruling.cancels:
            found.details.append("It answers no attack, so it costs nothing.")
        found.story += self.reports.get(move, [])
        return move.outcome("defends", _TAKES, found)

    def _attack(self, move: Move) -> Outcome:
        conflict = self.conflicts[move]
        if conflict.barred:
            found = Findings(Verdict.CANCELLED, story=[conflict.barred])
        else:
            self._advise(conflict)
            found = self._walk_over(conflict) if conflict.yielded else self._fight(conflict)
            self._report(conflict, found)
            if stakes := move.rider("Stakes"):
                found.story.insert(0, f"At stake: {stakes}.")
        return move.outcome(f"attacks {conflict.defender.name}", _TAKES, found)

    def _report(self, conflict: Conflict, found: Findings) -> None:
        """Tell the defender who won, what changed and what may follow, beside their own post if they have one."""
        if conflict.covert:
            return
        defender, answer = conflict.defender, conflict.answer
        if answer:
            winner, sequel = self._in_words(conflict, found.verdict, conflict.yielded)
            if answer.keyword == "Defend":
                self.reports.setdefault(answer, []).extend([winner, *found.story, sequel])
            else:
                self._note(answer.declaration, [winner, *found.story, sequel])
        # After a secret answer, the list reads just what it would have read after none.
        if not answer or answer.declaration.private:
            winner, sequel = self._in_words(conflict, found.verdict, yielded=False)
            if posts := [post for post in defender.declarations if not post.private]:
                self._note(posts[-1], [winner, *found.story, sequel])
            else:
                found.story.append(sequel)

    def _note(self, post: Declaration, sentences: list[str]) -> None:
        self.resolution.notes.append(Note(post.character, post.id, " ".join(sentences), post.private))

    def _in_words(self, conflict: Conflict, verdict: Verdict | None, yielded: bool) -> tuple[str, str]:
        """Who won, and what the defender may do next."""
        attacker, defender = conflict.attacker.name, conflict.defender.name
        if verdict is Verdict.FAILURE:
            return f"{defender} wins against {attacker}.", f"{defender} may counterattack next turn."
        if verdict is not Verdict.SUCCESS:
            return f"Neither {attacker} nor {defender} wins.", "Either may attack next turn."
        terms = ", but only with a Raise" if self.house.must_raise and not yielded else ""
        may = "cannot" if yielded else "may"
        return f"{attacker} wins against {defender}.", f"{defender} {may} attack {attacker} next turn{terms}."

    def _advise(self, conflict: Conflict) -> None:
        attacker, defender = conflict.attacker.name, conflict.defender.name
        if "Stakes" not in conflict.attack.riders:
            self.resolution.warn(attacker, [f"the attack on {defender} states no stakes."])
        defence = "" if conflict.answer else f"as {defender}: Defend: {conflict.attribute}"
        if not conflict.open:
            # The list would read a defence against a covert attack, so a bonus stands in for it.
            line = f"bonus {conflict.attack.label} -1 REASON" if conflict.covert else defence
            self.resolution.ask(f"{defender} was not told of {attacker}'s attack.", line)
        elif not conflict.answer:
            self.resolution.ask(f"{defender} has not answered {attacker}'s attack.", defence)

    def _walk_over(self, conflict: Conflict) -> Findings:
        found = Findings(conflict.attack.ruling.verdict or Verdict.SUCCESS)
        found.details.append(f"{conflict.defender.name} backs down: nothing is scored, and no aspect is paid for.")
        if found.verdict is Verdict.SUCCESS:
            self._end(conflict, Ending.YIELDED)
            if consequence_in(conflict.attack.rider("Consequence")):
                self._inflict(conflict.defender.name, conflict.attack, 1, found)
        return found

    def _fight(self, conflict: Conflict) -> Findings:
        attacker, defender = conflict.attacker.name, conflict.defender.name
        score, defence = self.scores[conflict.attack], self._defence(conflict)
        found, margin = score.findings(), score.sum.total - defence.total
        found.against = Sum(defence.total, f"against {defender}'s {defence.working}")
        found.verdict = conflict.attack.ruling.verdict or compare(score.sum.total, defence.total)
        if found.verdict is Verdict.SUCCESS:
            self._end(conflict, Ending.LOST)
            self._inflict(defender, conflict.attack, 2 if margin >= DECISIVE_MARGIN else 1, found)
        elif found.verdict is Verdict.FAILURE:
            self._end(conflict, Ending.HELD)
            if -margin >= DECISIVE_MARGIN:
                self._inflict(attacker, conflict.answer, 1, found)
        elif found.verdict is Verdict.DRAW:
            found.details.append("A tie spends the AP and changes nothing else (house rule).")
        self._console(conflict.attack, found)
        return found

    def _defence(self, conflict: Conflict) -> Sum:
        if conflict.answer:
            return self.scores[conflict.answer].sum
        rating = conflict.defender.sheet.trait(conflict.attribute)
        return Sum(rating, f"{conflict.attribute} {rating} (no Defend)")

    def _end(self, conflict: Conflict, ending: Ending) -> None:
        """Nobody needs a Raise against an attacker whom they cannot know of."""
        if not conflict.covert:
            self.resolution.effects.append(remember(self.slot, conflict.defender.name, ending, conflict.attacker.name))

    def _inflict(self, victim: str, winner: Move | None, rise: int, found: Findings) -> None:
        """Give the consequence that the winning order names."""
        present = self.consequences[victim]
        typed = consequence_in(winner.rider("Consequence") if winner else "") or UNNAMED_CONSEQUENCE
        name, highest = find(typed, present) or typed, max(present.values(), default=0)
        present[name] = power = highest + rise
        self.resolution.effects.append(Effect(Change.SET, victim, CONSEQUENCES, name, power))
        basis = f"{highest} (house rule)" if highest else "0"
        found.details.append(f"{victim} takes {name} {power}: highest so far {basis} + {rise}.")
        # The story is the attack's, and a name given in a secret Defend is not for those who read it.
        if not (winner and winner.keyword == "Defend" and winner.declaration.private):
            found.story.append(f"{victim} is left with: {typed}.")

    def _console(self, move: Move, found: Findings) -> None:
        if found.verdict is Verdict.FAILURE and self.house.failure_earns_ap:
            self.resolution.effects.append(Effect(Change.ADD, move.character, POINTS, "ap", 1))
            found.details.append("The failure earns 1 AP (house rule).")
