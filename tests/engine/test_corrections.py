"""A correction reads, and costs and scores what was meant."""

import random

import pytest

from engine import Declaration, apply
from tests.engine.cast import CAST, ELEMENTS, RPBPR, new_world, slot_of

# Each part of an order as it is meant, any other order that this needs, and ways to get it wrong.
PARTS = {
    RPBPR: [
        [
            ("Action: ", "", ["Acton: ", "Roll: "]),
            ("Attack: Troll with ", "", ["Atack: Troll with ", "Attack: Trol with ", "Attack: Troll "]),
            ("Defend: ", "", ["Defnd: ", "Parry: "]),
        ],
        [
            ("Dexterity + Melee", "", ["Dextrity + Melee", "Dexterity + Mellee", "Dexterity Melee"]),
            ("Wits + Athletics", "", ["Wits + Athletcs", "Wits Athletics"]),
        ],
        [("", "", []), (", 2 AP", "", [", 2 points", " + 2"])],
        [("", "", []), ("", "Spend: 2 Blood", [", 2 blood", ", spend 2 Blood", " and burn two points of blood"])],
        [("", "", []), (" - over the wall", "", [", over the wall"])],
    ],
    ELEMENTS: [
        [("Attack: Troll with ", "", ["Atack: Troll with ", "Attack: Trol with ", "Attack: Troll "])],
        [("Fire + Sure-footed", "", ["Fier + Sure-footed", "Fire + Sure-fotted", "Fire Sure-footed"])],
        [("", "", []), ("", "Spend: 1 Blood", [", 1 blood", ", spend a point of Blood"])],
    ],
}


def world_of(rules):
    world = new_world(rules)
    return apply(world, rules.set_pool("Ilse", world["Ilse"], "Blood", 7, 10))


def faults_in(rules, text):
    hand = rules.hand(world_of(rules)["Ilse"], CAST[0], [Declaration(1, "Ilse", text)], CAST)
    return [fault for _, fault in hand.faults]


def result_of(rules, text):
    resolution = rules.resolve(world_of(rules), slot_of(Declaration(1, "Ilse", text)))
    return [(each.target, each.score) for each in resolution.outcomes], apply(world_of(rules), resolution.effects)


@pytest.mark.parametrize("rules", PARTS, ids=["rpbpr", "five-elements"])
def test_a_correction_does_what_was_meant(rules):
    dice, offered = random.Random(14), 0
    for _ in range(400):
        parts = [dice.choice(choices) for choices in PARTS[rules]]
        meant = "\n".join(["".join(right for right, _, _ in parts), *(other for _, other, _ in parts)])
        typed = "".join(
            dice.choice(slips) if other or (slips and dice.random() < 0.4) else right for right, other, slips in parts
        )
        for fault in faults_in(rules, typed):
            if fault.corrected != fault.line:
                offered += 1
                assert not faults_in(rules, fault.corrected), typed
                assert result_of(rules, fault.corrected) == result_of(rules, meant), (typed, fault.corrected)
    assert offered > 200


@pytest.mark.parametrize("named", [0, 2])
@pytest.mark.parametrize(
    "words",
    [
        ", spend a willpower",
        " and spend a point of Willpower",
        " + 1 WP",
        " with 1 willpower",
        ", use willpower",
        ", willpower point",
    ],
)
def test_willpower_in_a_pool_is_cashed_and_adds_no_dots(words, named):
    (fault,) = faults_in(RPBPR, f"Action: Dex + Athletics{f', {named} AP' if named else ''}{words} - leap")
    meant = f"Cash: 1 Willpower\nAction: Dex + Athletics, {named + 5} AP"
    assert result_of(RPBPR, fault.corrected) == result_of(RPBPR, meant)
