"""New order lines for an old post."""

import pytest

from tests.engine.cast import ELEMENTS, RPBPR

TWO_ATTACKS = "Attack: Tam with Melee\nDamage: 1\nAttack: Troll with Melee\nDamage: 2"


@pytest.mark.parametrize(
    ("text", "orders", "mended"),
    [
        ("Up.\nAction: Dex + Flying\nOver.", "Action: Dex + Athletics", "Up.\nAction: Dex + Athletics\nOver."),
        ("Up.\n\n((Action: Dex))", "Defend: Wits", "Up.\n\n((Action: Dex))\n\nDefend: Wits"),
        ("Up ((Action: Dex)) and over.", "Action: Wits", "Up and over.\nAction: Wits"),
        ("Up.\nSlash: Dex + Melee", "Attack: Tam with Dex + Melee", "Up.\nAttack: Tam with Dex + Melee"),
        ("Up.\nDefend: Tam", "Guard: Tam with Dex", "Up.\nGuard: Tam with Dex"),
        ("Up.\nPass", "Action: Dex", "Up.\n\nAction: Dex"),
        ("Action: Dex - leap\nAction: Wit - look", "Action: Wits - look", "Action: Dex - leap\nAction: Wits - look"),
        ("Attack: Tam with Melee\nDefend: Dex", "Damage: 3", "Attack: Tam with Melee\nDamage: 3\nDefend: Dex"),
        (TWO_ATTACKS, "Attack: Troll with Melee\nDamage: 1", TWO_ATTACKS.replace("2", "1")),
        (TWO_ATTACKS, "Attack: Tam with Brawl", TWO_ATTACKS.replace("Melee", "Brawl", 1)),
    ],
)
def test_each_order_replaces_its_kind_or_is_added(text, orders, mended):
    assert RPBPR.grammar.mended(text, orders) == mended


def test_a_long_order_does_not_swallow_the_story_below():
    order = "Action: Dexterity + Athletics - over the wall and down into the yard"
    post = RPBPR.grammar.split(RPBPR.grammar.mended("Action: Dex\nand she was gone.", order))
    assert (post.prose, [line.text for line in post.lines]) == ("and she was gone.", [order])


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ("Action: Dex + Athletics, 2 AP", set()),
        ("Action: Dex - Leap it, 2 AP", {"leap", "it"}),
        ("Action: Dex + Wits (a ward)", {"a", "ward"}),
        ("Attack: Old Tam with Dex, 1 AP\nDamage: Strength + 2", {"old", "tam"}),
        ("Attack: Dex + Melee vs Troll, 1 AP", {"troll"}),
        ("Defend: Dex, 1 AP\nCash: 1 Willpower", set()),
        ("Spend: 1 Blood - to heal\nHold: until dawn", {"to", "heal", "until", "dawn"}),
    ],
)
def test_the_words_that_would_be_published(orders, words):
    assert RPBPR.grammar.words_and_targets(f"She runs.\n{orders}") == words


def test_adding_a_defence_leaves_an_attack_as_it_was():
    attacks, post = ELEMENTS.grammar.attacks, "Attack: Tam with Fire\nStakes: the key"
    assert attacks(post) == attacks(f"{post}\nDefend: Water\nConsequence: Wet") != attacks(f"{post} and the map")
