"""Random games. Whatever is played, the sheets are the ledger's fold, and a planted word reaches no other reader."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.club import DAY, LIST, ODA, OWNER, PIM, TELLER, Club, chronicle, stamp
from tests.conftest import new_database

ORDERS = {
    "rpbpr": [
        "Action: Dexterity + Athletics, 2 AP - {word}",
        "Attack: {foe} with Strength + Brawl, 1 AP - {word}\nDamage: Strength + 2, 1 AP",
        "Contest: {foe} with Dexterity - {word}",
        "Defend: Dexterity, 1 AP - {word}",
        "Cash: 1 Willpower\nHold: {word}\nAction: Strength, 6 AP",
        "Task: Dexterity - {word}",
        "Task: Dexterity, rush, 2 AP",
        "Action: {word}",
        "Rest",
    ],
    "five-elements": [
        "Action: Water - {word}",
        "Attack: {foe} with Fire, exploit Quick - {word}\nStakes: {word}\nConsequence: {mark}",
        "Raise: {word}\nAttack: {foe} with Air, exploit Setback",
        "Defend: Earth, exploit Stubborn - {word}",
        "Back down",
        "Action: {word}",
    ],
}
RULINGS = ["dc {name} 3", "dc {name}/2 9", "bonus {name} 4 umbral", "result {name} cancelled", "result {name} success"]
RULINGS += ["damage {name} 2", "set {name} ap 1", "task {name} 10s rush 5s dc 4", "admit {name}", "discard", "draft"]
ASKS = ["status", "history", "sheet", "help", "sheet Nightjaar", "withdraw", "not me", "confirm", "away", "back"]
# Who may ever read each planted word.
PLANTED = {"odasecret": {ODA, TELLER}, "pimsecret": {PIM, TELLER}, "Nightjar": {TELLER}, "umbral": {TELLER}}
names, picks = st.sampled_from(["Oda", "Pim"]), st.integers(0, 71)


def order(rules, pick, word, foe):
    line = ORDERS[rules][pick % len(ORDERS[rules])]
    return f"{word}.\n" + line.format(word=word, mark="Nightjar" if word == "Nightjar" else "Cut", foe=foe)


def check_ledger(club):
    with club.bot.games() as games:
        chronicle = games["rust"].chronicle
        assert chronicle.ledger.unexplained(chronicle.sheets) == []


def check_letters(letters, planted):
    for letter in letters:
        assert letter.to != OWNER, letter
        for word, readers in planted.items():
            assert letter.to in readers or word not in letter, (word, letter)


def checked_book(club, reader, planted):
    book = club.shell("export", "Rust", *["--reader", reader] * (reader != LIST))
    assert [word for word, readers in planted.items() if word in book and reader not in readers] == []
    return book


def random_game(office, rules):  # noqa: C901 - it only closes a class over its two arguments
    class Game(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.open, folder = ExitStack(), Path(tempfile.mkdtemp())
            self.open.callback(shutil.rmtree, folder)
            database = self.open.enter_context(new_database(folder))
            self.club = self.open.enter_context(Club(folder, office, database, [chronicle(rules)]))
            self.club.say(TELLER, "add Nightjar: Fire 4\nhide Nightjar")
            self.checked = 0
            self.whole_turn(0, 1)

        @property
        def turn(self):
            return [stamp(turn) for turn in range(200)].index(self.club.state["clock"])

        def order(self, name, pick, word, foe=None):
            return order(rules, pick, word, foe or ("Pim" if name == "Oda" else "Oda"))

        @rule(name=names, pick=picks, shift=st.sampled_from([0, 0, 0, 1, -1]))
        def post(self, name, pick, shift):
            self.club.post(name, self.order(name, pick, "plain"), max(0, self.turn + shift))

        @rule(name=names, pick=picks, shift=st.sampled_from([0, 0, -1]))
        def whisper(self, name, pick, shift):
            self.club.whisper(name, self.order(name, pick, f"{name.lower()}secret"), max(0, self.turn + shift))

        @rule(name=names, pick=picks, hidden_acts=st.booleans())
        def act_with_the_hidden(self, name, pick, hidden_acts):
            actor, foe = ("Nightjar", name) if hidden_acts else (name, "Nightjar")
            order = self.order(actor, pick, "Nightjar", foe)
            self.club.say(TELLER, "\n".join(f"as {actor}: {line}" for line in order.splitlines()))

        @rule(name=names, ruling=st.sampled_from(RULINGS))
        def give_ruling(self, name, ruling):
            self.club.reply(self.club.draft, ruling.format(name=name))

        @rule(name=names, ask=st.sampled_from(ASKS))
        def ask(self, name, ask):
            self.club.reply(self.club.last(f"{name.lower()}@example.org"), ask)

        @rule(first=picks, second=picks)
        def whole_turn(self, first, second):
            self.post("Oda", first, 0)
            self.post("Pim", second, 0)
            self.club.say(TELLER, "draft")
            self.approve()

        @rule()
        def approve(self):
            """As a storyteller who heeds what a draft marks."""
            marked = "»" in self.club.draft.text
            self.club.reply(self.club.draft, "as Oda: Pass\nas Pim: Pass\nas Nightjar: Pass" if marked else "approve")

        @precondition(lambda self: self.turn)
        @rule(back=picks, name=names, ruling=st.sampled_from(RULINGS[:6]), approved=st.booleans())
        def retcon(self, back, name, ruling, approved):
            self.club.say(TELLER, f"retcon {stamp(back % self.turn)}\n{ruling.format(name=name)}")
            if approved:
                self.approve()

        @rule()
        def wait(self):
            self.club.wait(2 * DAY)

        @invariant()
        def the_sheets_are_the_fold_of_the_ledger(self):
            check_ledger(self.club)

        @invariant()
        def nothing_has_leaked_or_broken(self):
            self.club.now += 60  # Stay under the limit on answers.
            check_letters(self.club.sent[self.checked :], PLANTED)
            self.checked = len(self.club.sent)

        def teardown(self):
            with self.open:
                for reader in (LIST, ODA, PIM):
                    checked_book(self.club, reader, PLANTED)

    return Game


@pytest.mark.parametrize("rules", ORDERS)
def test_random_games(office, rules):
    # A failing game is printed whole: shrinking one takes minutes.
    games = settings(
        max_examples=int(os.environ.get("MAILBOT_TEST_GAMES", 6)), stateful_step_count=40, phases=[Phase.generate]
    )
    run_state_machine_as_test(random_game(office, rules), settings=games)
