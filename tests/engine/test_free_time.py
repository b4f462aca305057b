"""Free time: one character has several posts in a turn, and their stamps put them in order."""

from datetime import timedelta

import pytest

from engine import Declaration, Ruling, apply
from tests.engine.cast import DAWN, ELEMENTS, RPBPR, new_world, slot_of

CLIMB, DRIVE = "Action: Dexterity + Athletics", "Action: Dexterity + Driving"  # Each is a pool of 6.
ATTACKS = {RPBPR: "Attack: {} with Dexterity + Melee", ELEMENTS: "Attack: {} with Fire"}
DEFENCES = {RPBPR: ("Defend: Wits", "Defend: Dexterity"), ELEMENTS: ("Defend: Water", "Defend: Fire")}
either = pytest.mark.parametrize("rules", [RPBPR, ELEMENTS], ids=["rpbpr", "five-elements"])


def post(name, minute, text, **more):
    return {"character": name, "text": text, "stamp": DAWN + timedelta(minutes=minute), "free": True} | more


def resolve(rules, *posts):
    """Posts are given as they arrived, and numbered from 1."""
    return rules.resolve(new_world(rules), slot_of(*(Declaration(id, **each) for id, each in enumerate(posts, 1))))


def scores(resolution):
    return [(outcome.label, outcome.declaration, outcome.score) for outcome in resolution.outcomes]


def warnings(resolution):
    return " ".join(resolution.warnings)


def test_orders_in_different_minutes_each_have_the_whole_pool():
    assert scores(resolve(RPBPR, post("Ilse", 0, CLIMB), post("Ilse", 1, DRIVE))) == [
        ("Ilse/1", 1, 6),
        ("Ilse/2", 2, 6),
    ]


def test_a_pool_is_divided_within_its_minute_only():
    resolution = resolve(RPBPR, post("Ilse", 0, f"{CLIMB}\n{DRIVE}"), post("Ilse", 1, CLIMB))
    assert [outcome.score for outcome in resolution.outcomes] == [3, 3, 6]


def test_a_secret_order_shares_the_pool_of_its_minute_whatever_the_seconds():
    resolution = resolve(RPBPR, post("Ilse", 0, CLIMB), post("Ilse", 0.5, DRIVE, secret=True))
    assert [outcome.score for outcome in resolution.outcomes] == [3, 3]


def test_stamps_divide_nothing_in_a_fixed_turn():
    resolution = resolve(RPBPR, post("Ilse", 0, CLIMB, free=False), post("Ilse", 1, DRIVE, secret=True, free=False))
    assert [outcome.score for outcome in resolution.outcomes] == [3, 3]


@pytest.mark.parametrize(("rules", "order"), [(RPBPR, CLIMB), (ELEMENTS, "Action: Water")])
def test_orders_are_numbered_by_stamp_and_a_ruling_stays_with_its_own(rules, order):
    resolution = resolve(rules, post("Ilse", 5, order, rulings={0: Ruling(dc=9)}), post("Ilse", 2, order))
    assert [(each.label, each.declaration, each.against == 9) for each in resolution.outcomes] == [
        ("Ilse/1", 2, False),
        ("Ilse/2", 1, True),
    ]


def test_the_earlier_stamp_is_served_its_ap_first():
    everything = f"{CLIMB}, {(ap := new_world(RPBPR)['Ilse'].points('ap'))} AP"
    resolution = resolve(RPBPR, post("Ilse", 5, everything), post("Ilse", 2, everything))
    assert [(outcome.declaration, outcome.cost) for outcome in resolution.outcomes] == [(2, ap), (1, 0)]
    assert apply(new_world(RPBPR), resolution.effects)["Ilse"].points("ap") == 0


def test_the_earlier_stamp_is_served_its_aspects_first():
    ap = new_world(ELEMENTS)["Ilse"].points("ap")
    posts = [
        post("Ilse", minute, "Action: Water + Sure-footed", rulings={0: Ruling(dc=3)}) for minute in range(ap, -1, -1)
    ]
    costs = [(outcome.declaration, outcome.cost) for outcome in resolve(ELEMENTS, *posts).outcomes]
    assert costs == [*((id, 1) for id in range(ap + 1, 1, -1)), (1, 0)]


@either
@pytest.mark.parametrize(("minutes", "kept"), [((0, 3), 2), ((3, 0), 1)])
def test_a_later_attack_on_the_same_target_replaces_the_order_and_not_the_post(rules, minutes, kept):
    resolution = resolve(rules, *(post("Ilse", minute, ATTACKS[rules].format("Tam")) for minute in minutes))
    assert [(outcome.label, outcome.declaration) for outcome in resolution.outcomes] == [("Ilse/1", kept)]
    assert resolution.played == [3 - kept, kept]
    assert "The Attack on Tam at 05:00 is replaced by the one at 05:03." in warnings(resolution)


@either
def test_an_attack_on_someone_else_is_added(rules):
    resolution = resolve(
        rules, post("Ilse", 0, ATTACKS[rules].format("Tam")), post("Ilse", 3, ATTACKS[rules].format("Troll"))
    )
    assert [outcome.target for outcome in resolution.outcomes] == ["Tam", "Troll"]
    assert "replaced" not in warnings(resolution)


def test_a_replaced_attack_gives_back_its_ap_and_its_share_of_the_pool():
    attack = ATTACKS[RPBPR].format("Tam")
    resolution = resolve(
        RPBPR, post("Ilse", 0, f"{attack}, 2 AP\nDamage: Strength, 1 AP\n{CLIMB}"), post("Ilse", 1, attack)
    )
    assert scores(resolution) == [("Ilse/1", 1, 6), ("Ilse/2", 2, 5)]
    assert apply(new_world(RPBPR), resolution.effects)["Ilse"] == new_world(RPBPR)["Ilse"]


def met_by(rules, *posts):
    """What Tam's defence adds to the difficulty of Ilse's attack, at five past."""
    resolution = resolve(rules, post("Ilse", 5, ATTACKS[rules].format("Tam")), *posts)
    (attack,) = [outcome for outcome in resolution.outcomes if outcome.character == "Ilse"]
    return attack.against - (3 if rules is RPBPR else 0)  # Its base DC.


@either
@pytest.mark.parametrize("minute", [0, 5, 9])
def test_a_defence_covers_the_whole_turn(rules, minute):
    assert met_by(rules, post("Tam", minute, DEFENCES[rules][0])) == 2


@either
def test_a_later_defence_replaces_the_earlier(rules):
    weak, strong = DEFENCES[rules]
    assert met_by(rules, post("Tam", 7, weak), post("Tam", 6, strong)) == 2
    assert met_by(rules, post("Tam", 6, weak), post("Tam", 7, strong)) > 2
    resolution = resolve(rules, post("Tam", 6, weak), post("Tam", 7, strong))
    assert "The Defend at 05:06 is replaced by the one at 05:07." in warnings(resolution)


@either
def test_a_joke_is_told_by_its_stamps(rules):
    joke = [post("Tam", 0, "Knock knock."), post("Tam", 2, "Troll."), post("Ilse", 1, "Who is there?")]
    assert resolve(rules, *joke).played == [1, 3, 2]


@either
def test_talk_in_one_minute_is_told_as_it_came(rules):
    assert resolve(rules, post("Tam", 0, "Knock knock."), post("Ilse", 0, "Who is there?")).played == [1, 2]


@either
def test_an_answer_that_is_stamped_too_early_is_told_after_its_attack(rules):
    attack, defence = post("Tam", 3, ATTACKS[rules].format("Ilse")), post("Ilse", 1, DEFENCES[rules][0])
    assert resolve(rules, attack, defence).played == [1, 2]


@either
def test_a_guard_that_was_up_before_the_attack_keeps_its_place(rules):
    attack, defence = post("Tam", 3, ATTACKS[rules].format("Ilse")), post("Ilse", 1, DEFENCES[rules][0])
    assert resolve(rules, defence, attack).played == [1, 2]


@either
def test_a_secret_attack_moves_no_public_post(rules):
    attack, defence = post("Tam", 3, ATTACKS[rules].format("Ilse"), secret=True), post("Ilse", 1, DEFENCES[rules][0])
    assert resolve(rules, attack, defence, post("Troll", 2, "Hm.")).played == [2, 3, 1]


@either
def test_an_answer_that_waits_for_its_attack_lets_the_talk_between_keep_its_order(rules):
    attack, defence = post("Tam", 3, ATTACKS[rules].format("Ilse")), post("Ilse", 1, DEFENCES[rules][0])
    assert resolve(rules, attack, defence, post("Troll", 2, "Hm."), post("Troll", 4, "Ha.")).played == [3, 1, 2, 4]
