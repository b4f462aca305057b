"""Fuzz the engine with mangled orders, stamps and durations. Usage: fuzz_orders.py SECONDS [SEED]

Fails on any exception but `Mistake`, on a balance that would go below zero, and on any input that takes over a second.
"""

import random
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta

from engine import RULE_SETS, Declaration, Figure, Mistake, Ruling, Slot, Stance, Timing, Verdict, apply, rule_set
from engine.gametime import read_duration, read_stamp, read_turn, spell_duration, spell_stamp, write_stamp
from engine.pools import POOLS
from engine.sheets import POINTS, Change

LONGEST, SLOWEST = 200_000, 1.0
START, ROUND = datetime(2001, 2, 3), timedelta(seconds=5)
CAST = [Figure("Ada", ("Red Ada",)), Figure("Bo-Jun"), Figure("Cy"), Figure("Wraith", npc=True, hidden=True)]
SHEETS = {
    "rpbpr": ({"Strength": 4, "Dexterity": 3, "Melee": 2, "Athletics": 1, "Willpower": 9}, {}),
    "five-elements": ({"Fire": 3, "Water": 2}, {"Proud": 5, "Light-footed": 2}),
}
ORDERS = {
    "rpbpr": "Action: Dex 3 + Athletics, 2 AP, magic - a leap|Attack: NAME with Strength + Melee, 1 AP|"
    "Damage: Strength + 2, 1 AP|Contest: NAME with Str|Defend: Dex + Dodge|Cash: 1 Willpower|Hold: until dawn|"
    "Task: Dex - a raft|Task: Dex - a raft, rush, 3 AP|"
    "Guard: NAME with Dex (Quick) + Melee|Defend: NAME|Damage: old axe|"
    "Spend: 2 Blood|Spend: 1 Willpower|Action: Str, spend a willpower, 1 blood|He dodges the blow.|"
    "Rest|Pass|Atack: Dex + Melee|AP: 3/5|She runs (far).",
    "five-elements": "Action: Water + Light-footed - a leap|Attack: NAME with Fire + Proud, exploit Cut|"
    "Stakes: the gate|Consequence: Cut|Defend: Fire, exploit Proud|Defend: NAME with Water|Back down|"
    "Counter-attack: NAME with Fire, exploit Cut and Proud|Spend: 2 Blood - to run|She backs down.|"
    "Back down: NAME|Raise: steel|Pass|Consequences: Cut 1|She runs (far).",
}
TIMES = ["02/03/01-00:00:05", "2001-02-03 7:05 pm", "2/29/99 12am", "1h30m", "2.5 days", "free", "9999-12-31T23:59"]
SCRAPS = [
    *"()[]{}:;,.+-*_/|>=\"'\\ \n\t\r\x00—–：（）•²٣İıſKß\u200b\u0301\u2028\ud800ﷺ09a",
    *["((", "))", " with ", " - ", "OOC: ", " AP", "exploit ", "9" * 30, " and ", "1/2", "\n\n", ". ", "one ", " vs "],
]


def mangle(dice: random.Random, text: str, cuts: int) -> str:
    for _ in range(cuts):
        at = dice.randint(0, len(text))
        text = text[:at] + dice.choice(SCRAPS) + text[at + dice.choice((0, 0, 1, 4)) :]
    return text


def swell(dice: random.Random, text: str) -> str:
    """Repeat one piece, then the whole, which is how patterns are made to backtrack."""
    at = dice.randint(0, len(text))
    piece = dice.choice([text[at : at + dice.randint(1, 30)] or " ", "".join(dice.choices(SCRAPS, k=2))])
    text = text[:at] + piece * (dice.choice((1, 60, 900, LONGEST)) // len(piece) + 1) + text[at:]
    copies = min(LONGEST // len(text) + 1, 40_000)
    return dice.choice("\n ").join(f"{text}{dice.choice(('', copy))}" for copy in range(copies))[:LONGEST]


def post(dice: random.Random, name: str) -> str:
    lines = dice.choices(ORDERS[name].split("|"), k=dice.randint(1, 5))
    text = "\n".join(line.replace("NAME", dice.choice(CAST).name) for line in lines)
    text = mangle(dice, text, dice.choice((0, 0, 1, 3, 12)))
    return swell(dice, text) if dice.random() < 0.01 else text


def ruling(dice: random.Random) -> Ruling:
    dc, damage = dice.choices([None, 0, 4], k=2)
    return Ruling(dc, dice.randint(-2, 2), "", dice.choice([None] * 8 + list(Verdict)), damage, dice.random() < 0.2)


def play(dice: random.Random, name: str, inputs: list[str]) -> None:
    """A few slots in a row, so that wounds, tasks and conflicts carry over."""
    rules = rule_set(name)
    world = apply({}, [effect for figure in CAST for effect in rules.enrol(figure.name, *SHEETS[name])])
    for figure in CAST:
        world = apply(world, rules.set_pool(figure.name, world[figure.name], "Blood", 3, 10))
        if "gear" in rules.commands:
            world = apply(world, rules.gear(figure.name, world[figure.name], "old axe, Strength + 2"))
    for turn in range(4):
        inputs[:] = [post(dice, name) for _ in range(5)]
        declarations = []
        for number, text in enumerate(inputs):
            figure, kind = dice.choice(CAST), dice.random()
            rulings = {dice.randrange(3): ruling(dice)}
            declared = Declaration(number, figure.name, text, secret=kind < 0.2, standing=kind > 0.9, rulings=rulings)
            with Stopwatch():
                rules.preview(rules.hand(world[figure.name], figure, [declared], CAST))
            with Stopwatch():
                rules.grammar.words_and_targets(rules.grammar.mended(text, inputs[number - 1]))
            declarations.append(declared)
        timings = {dice.choice(CAST).name: Timing("a raft", 3 * ROUND, dice.choice([None, ROUND]), 4)}
        stances = {dice.choice(CAST).name: Stance(dice.choice(["", "Wits + Melee"]), dice.random() < 0.5)}
        slot = Slot(START + turn * ROUND, START + (turn + 1) * ROUND, CAST, declarations, timings, stances)
        with Stopwatch():
            rules.awaited(world, slot)
            rules.challenges(world, slot)
            effects = rules.resolve(world, slot).effects
        for effect in effects:
            if effect.change is Change.ADD and effect.section in (POINTS, POOLS):
                assert world[effect.character][effect.section].get(effect.name, 0) + effect.amount >= 0, effect
            world = apply(world, [effect])


def tell_time(dice: random.Random, inputs: list[str]) -> None:
    text = mangle(dice, dice.choice(TIMES), dice.randint(0, 3))
    inputs[:] = [text := swell(dice, text) if dice.random() < 0.01 else text]
    with Stopwatch(), suppress(Mistake):
        moment = read_stamp(text, START)
        assert read_stamp(write_stamp(moment), moment) == moment, spell_stamp(moment)
    with Stopwatch(), suppress(Mistake):
        spell_duration(read_duration(text))
        read_turn(text)


class Stopwatch:
    """Counts processor time, so that a busy machine fails nothing."""

    slowest = 0.0

    def __enter__(self) -> None:
        self.started = time.process_time()

    def __exit__(self, *_: object) -> None:
        took = time.process_time() - self.started
        Stopwatch.slowest = max(Stopwatch.slowest, took)
        assert took < SLOWEST, f"took {took:.2f} s"


def main(seconds: float, seed: int) -> None:
    end, rounds = time.monotonic() + seconds, 0
    inputs: list[str] = []
    while time.monotonic() < end:
        dice = random.Random(seed + rounds)
        try:
            for name in RULE_SETS:
                play(dice, name, inputs)
            for _ in range(10):
                tell_time(dice, inputs)
        except Exception as error:
            error.add_note(f"Seed {seed + rounds}, on: {[text[:300] for text in inputs]!a}")
            raise
        rounds += 1
    print(f"{rounds * 50:,} inputs from seed {seed}, no fault; the slowest took {Stopwatch.slowest:.2f} s")


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
