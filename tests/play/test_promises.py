"""Two promises, held against seeded random games: the list gets what was previewed, and secrets leave no trace."""

import os
import re
from contextlib import contextmanager
from datetime import datetime, timedelta
from random import Random

import pytest

from engine.gametime import read_stamp, write_stamp
from mailbot.reading import KEY
from tests.club import CASTS, HOUR, LIST, ODA, OWNER, PIM, TELLER, Club, chronicle
from tests.conftest import new_database

VEX = "vex@example.org"
GAMES = [
    pytest.param(rules, turn, seed, id=f"{rules} {turn} {seed}")
    for seed in range(int(os.environ.get("MAILBOT_TEST_GAMES", 2)))
    for rules in CASTS
    for turn in ("5s", "free")
]
ORDERS = {
    "rpbpr": ["Action: Dexterity, 1 AP - leap", "Attack: {foe} with Strength + Brawl", "Defend: Dexterity", "Rest"],
    "five-elements": [
        "Action: Water - slip by",
        "Attack: {foe} with Fire\nStakes: lunch",
        "Defend: Earth",
        "Back down",
    ],
}


class Table:
    """A club with a third player, and moves that follow its clock."""

    def __init__(self, club, rules):
        self.club, self.rules = club, rules

    def stamp(self, turns=0):
        clock = read_stamp(self.club.state["clock"], datetime(2015, 1, 1))
        return write_stamp(clock + timedelta(seconds=5 * turns))

    def order(self, chance, *foes):
        return chance.choice(ORDERS[self.rules]).format(foe=chance.choice(foes))

    def post(self, name, text, turns=0):
        self.club.post(name, text, subject=f"[Rust] {name} - {self.stamp(turns)}")

    def whisper(self, name, text, turns=0):
        address = f"{name.lower()}@example.org"
        self.club.write(address, text, f"[Rust] {name} - {self.stamp(turns)} - {self.club.last(address).key}")


@contextmanager
def table(folder, office, rules, turn):
    folder.mkdir()
    settings = chronicle(rules, turn=turn)
    settings["character"].append({"name": "Vex", "player": VEX})
    with new_database(folder) as database, Club(folder, office, database, [settings]) as club:
        yield Table(club, rules)
        assert club.letters(OWNER) == []


def story_of(text):
    """A resolution, without its call for the next turn."""
    return text.partition("\nNext: ")[0].split()


LINES = [
    *(
        "dc Oda 9",
        "dc Oda 2",
        "bonus Pim +3",
        "result Pim cancelled",
        "as Thug: He grins.",
        "reveal Vex",
        "withdraw Oda",
    ),
    *("set Oda ap 1", "hide Thug", "show Thug", "show Spy", "hide Spy", "remove Thug", "add Thug: Fire 2", "turn 10s"),
    *("scene The Yard", "tell Pim: Psst.", "as Spy: He listens.", "as Thug: He nods to Spy.", "nonsense here"),
]
STORIES = ["Rain falls.", "The Spy coughs.", "Fog.\n\n(tell Oda: run)\nDawn."]


@pytest.mark.parametrize(("rules", "turn", "seed"), GAMES)
def test_what_is_posted_is_what_was_previewed(tmp_path, office, rules, turn, seed):
    chance, posted = Random(f"{rules} {turn} {seed}"), 0
    with table(tmp_path / "game", office, rules, turn) as game:
        club = game.club
        club.say(TELLER, "add Thug: Fire 2\nadd Spy: Fire 1\nhide Spy\ndraft")
        for _ in range(40):
            club.now += HOUR
            for name in chance.sample(["Oda", "Pim", "Vex"], chance.choice([0, 0, 1, 3])):
                move = game.whisper if chance.random() < 0.2 else game.post
                move(name, f"{name} moves.\n{game.order(chance, 'Oda', 'Pim', 'Thug')}")
            if chance.random() < 0.4:
                again = f"retcon {game.stamp(-1)}" if chance.random() < 0.3 else "draft"
                club.reply(club.last(TELLER, "welcome"), f"{again}\n{chance.choice(['', *LINES])}")
            above, below = (chance.sample(LINES, chance.choice([0, 0, 1, 2])) for _ in range(2))
            story = chance.choice(STORIES) if chance.random() < 0.3 else ""
            draft = chance.choice([club.draft] * 3 + club.letters(TELLER, "draft")[-3:])
            letters = club.reply(draft, "\n".join([*above, "approve", *below, *["narration:", story] * bool(story)]))
            for post in (letter for letter in letters if letter.kind == "resolution"):
                posted += 1
                check_against(draft, post, story, [letter for letter in letters if letter.kind == "result"])
    assert posted


def _posts_in(text):
    narration = "|".join(re.escape(each.split("\n")[0]) for each in STORIES)
    return story_of(re.sub(rf"{narration}|\* \* \*", "", text))


def check_against(draft, post, story, results):
    shown = draft.text.partition("What will be posted\n-------------------\n")[2]
    if story and story_of(shown) != story_of(post.text):
        # Only this mail's narration is new, and it comes last.
        assert story.split("\n")[0] in post.text
        assert _posts_in(shown) == _posts_in(post.text)
    else:
        assert story_of(shown) == story_of(post.text)
    assert "tell Oda" not in post
    if "Retcon" not in draft.subject:
        of_the_turn = (result.text.partition("The storyteller has changed your sheet")[0] for result in results)
        for change in (line for text in of_the_turn for line in re.findall(r"(?m)^\* (.* → .*)", text)):
            assert change in draft.text


def public_move(game, chance):
    """Vex keeps out of the others' way, so that what happens to her in secret has no public effect."""
    club, name, roll = game.club, chance.choice(["Oda", "Pim", "Vex"]), chance.random()
    foe, address = "Pim" if name == "Oda" else "Oda", f"{name.lower()}@example.org"
    if roll < 0.45:
        text = "She watches." if name == "Vex" else game.order(chance, foe, foe, "Spy")
        game.post(name, text, chance.choice([0, 0, 0, 0, 1, -1]))
    elif roll < 0.7:
        club.say(address, chance.choice(["status", "history", "status\nsheet Spy", "away", "back", "request A rope."]))
    elif roll < 0.75:
        club.post(name, "Talk.", subject="Re: [Rust] chat")
    elif roll < 0.85:
        club.wait(chance.choice([20, 56]) * HOUR)
    else:
        club.say(TELLER, "draft")
        club.rule("approve\nnarration:\nTime passes.")


def secret_move(game, chance):
    club, roll = game.club, chance.random()
    if roll < 0.5:
        game.whisper("Vex", f"She creeps.\n{ORDERS[game.rules][0]}", chance.choice([0, 0, 0, 1, 3, -1, 5000]))
    elif roll < 0.75:
        club.say(TELLER, "as Spy: " + game.order(chance, "Vex").replace("\n", "\nas Spy: "))
    else:
        club.say(*chance.choice([(TELLER, "tell Vex: Look."), (VEX, "ask Where?"), (VEX, "request A key.")]))


@pytest.mark.parametrize(("rules", "turn", "seed"), GAMES)
def test_games_that_differ_only_in_secrets_send_the_others_the_same_letters(tmp_path, office, rules, turn, seed):
    def letters_of_game(secrets):
        chance, hidden = Random(f"{rules} {turn} {seed}"), Random(seed)
        with table(tmp_path / str(secrets), office, rules, turn) as game:
            if secrets:
                game.club.say(TELLER, "add Spy: Fire 1, Strength 1\nhide Spy")
            for _ in range(50):
                game.club.now += 60
                if secrets and hidden.random() < 0.5:
                    secret_move(game, hidden)
                public_move(game, chance)
            sent = [letter for letter in game.club.sent if letter.to in (LIST, ODA, PIM)]
            books = [game.club.shell("export", "Rust", "--reader", reader) for reader in (ODA, PIM)]
        return [(letter.to, KEY.sub("", f"{letter.subject}\n{letter.text}\n{letter.html}")) for letter in sent] + books

    plain, secretive = letters_of_game(False), letters_of_game(True)
    assert plain == secretive
    assert len(plain) > 20
