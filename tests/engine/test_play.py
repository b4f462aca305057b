"""Rules that need more than a post: stances, gear, pools, and who is waited for."""

from dataclasses import replace
from datetime import timedelta

import pytest

from engine import Declaration, Figure, Mistake, Stance, apply, rule_set
from engine.names import find_by_word
from tests.engine.cast import CAST, DAWN, ELEMENTS, RPBPR, hand_of, new_world, slot_of


def posts(**texts):
    return [Declaration(id, name, text) for id, (name, text) in enumerate(texts.items())]


def changed(rules, change, *arguments):
    world = new_world(rules)
    return apply(world, change("Ilse", world["Ilse"], *arguments))


def test_a_passive_pool_divides_nothing_and_tells_nobody():
    world, declared = new_world(RPBPR), posts(Ilse="Contest: Tam with Dex + Athletics", Tam="Action: Dex + Wits")
    stances = {"Tam": Stance(resist=RPBPR.check_resist(world["Tam"], "dex + crafts"))}
    theft, other = RPBPR.resolve(world, slot_of(*declared, stances=stances)).outcomes
    assert (theft.score, theft.against) == (6, 7)
    assert other == RPBPR.resolve(world, slot_of(*declared)).outcomes[1]
    with pytest.raises(Mistake, match="only traits"):
        RPBPR.check_resist(world["Tam"], "Dex + 2")


def test_undivided_pools_stay_whole():
    slot = slot_of(*posts(Ilse="Action: Dex + Wits\nAction: Dex"), stances={"Ilse": Stance(undivided=True)})
    assert [each.score for each in RPBPR.resolve(new_world(RPBPR), slot).outcomes] == [6, 4]


@pytest.mark.parametrize(("damage", "wounds"), [("tire iron", 3), ("Iron, 1 AP", 4), ("my tire iron + 1", 4)])
def test_gear_deals_its_damage_over_the_houses_soak(damage, wounds):
    rules, world = rule_set("rpbpr", {"soak": ["wits"]}), changed(RPBPR, RPBPR.gear, "tire iron, Strength + 2")
    resolution = rules.resolve(world, slot_of(*posts(Ilse=f"Attack: Tam with Dex\nDamage: {damage}")))
    assert apply(world, resolution.effects)["Tam"].points("wounds") == wounds


@pytest.mark.parametrize("rules", [RPBPR, ELEMENTS], ids=["rpbpr", "five-elements"])
def test_a_pool_is_drawn_on_as_far_as_it_goes(rules):
    world = changed(rules, rules.set_pool, "Blood Pool", 3, 10)
    slot = slot_of(*posts(Ilse="Spend: 2 blood points\nSpend: Blood 2"))
    assert rules.preview(rules.hands(world, slot)["Ilse"]).cost == "3 of 3 Blood Pool"
    assert rules.pools(apply(world, rules.resolve(world, slot).effects)["Ilse"]) == {"Blood Pool": (0, 10)}


def test_in_free_time_a_guard_replaces_a_defend_and_is_told_after_its_blow():
    texts = [("Ilse", "Defend: Dex", 0), ("Troll", "Attack: Tam with Dex", 2), ("Ilse", "Guard: Tam with Dex", 1)]
    declared = [
        Declaration(id, name, text, DAWN + timedelta(minutes=at), free=True)
        for id, (name, text, at) in enumerate(texts)
    ]
    resolution = RPBPR.resolve(new_world(RPBPR), slot_of(*declared))
    assert ([each.deed for each in resolution.outcomes], resolution.played) == (
        ["guards Tam", "attacks Tam"],
        [0, 1, 2],
    )


def test_nobody_waits_for_someone_who_is_out():
    assert "Ilse" not in RPBPR.awaited(changed(RPBPR, RPBPR.adjust, "wounds", 7), slot_of())


@pytest.mark.parametrize(("played", "awaited"), [(True, ["Troll"]), (False, ["Tam", "Jean-Luc"])])
def test_an_attacked_npc_is_awaited_if_its_player_is_here_and_otherwise_everyone_else_is(played, awaited):
    cast = [*CAST[:-1], Figure("Troll", npc=True, awaited=False, played=played)]
    slot = replace(slot_of(*posts(Ilse="Attack: Troll with Fire")), cast=cast)
    assert ELEMENTS.awaited(new_world(ELEMENTS), slot) == awaited


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize("answer", ["Defend: Water", "Back down", "Pass"])
def test_a_defender_reads_who_won_unless_the_attack_was_covert(answer, secret):
    slot = slot_of(Declaration(1, "Ilse", "Attack: Tam with Fire + Sure-footed", secret=secret), *posts(Tam=answer))
    resolution = ELEMENTS.resolve(new_world(ELEMENTS), slot)
    own = [line for each in resolution.outcomes if each.character == "Tam" for line in each.story]
    told = " ".join(own + [note.text for note in resolution.notes if note.character == "Tam"])
    assert "Ilse" not in told if secret else "Ilse wins against Tam." in told and "next turn" in told


def test_a_deed_with_no_words_is_told_by_its_traits():
    (outcome,) = RPBPR.resolve(new_world(RPBPR), slot_of(*posts(Ilse="Action: Dex + Wits, 1 AP"))).outcomes
    assert outcome.deed == "the attempt"


@pytest.mark.parametrize(
    ("typed", "found"),
    [("margo", "Margo de Voss"), ("de voss", "Margo de Voss"), ("Voss", None), ("the", None), ("Mar", None)],
)
def test_one_word_of_a_name(typed, found):
    assert find_by_word(typed, ["Margo de Voss", "Ben Voss", "The Rat"]) == found


@pytest.mark.parametrize(("unseen", "targets"), [({"Ben Voss"}, ["Margo Voss"]), (set(), [])])
def test_a_hidden_name_makes_no_other_ambiguous(unseen, targets):
    cast = [CAST[0], Figure("Margo Voss", ("Miss Voss",)), Figure("Ben Voss")]
    post = Declaration(1, "Ilse", "Attack: Voss with Dex", unseen=frozenset(unseen))
    assert [move.order.target for move in RPBPR.hand(new_world(RPBPR)["Ilse"], cast[0], [post], cast).moves] == targets


@pytest.mark.parametrize(
    ("rules", "text", "advice"),
    [
        (RPBPR, "She parries the blow.", "Defend:"),
        (RPBPR, "Heal: 1", "storyteller"),
        (RPBPR, "Action: Dex - spending a point of Willpower", "Cash:"),
        (RPBPR, "Action: Dex (1 WP) - leap", "Cash:"),
        (RPBPR, "Defend: Tam with Dex", "Guard: Tam with Dexterity"),
        (ELEMENTS, "Ilse backs down, scowling.", "Back down"),
        (ELEMENTS, "I defend with Earth", "Defend:"),
    ],
)
def test_story_that_sounds_like_an_order_is_warned_of(rules, text, advice):
    assert advice in " ".join(rules.preview(hand_of(rules, text)).warnings)


@pytest.mark.parametrize("rules", [RPBPR, ELEMENTS], ids=["rpbpr", "five-elements"])
@pytest.mark.parametrize(
    "text",
    [
        "She dodges the question and blocks the door.",
        "She backs down the stairs, then goes back down.",
        "She never backs down.",
        '"I back down," he had told her. "He parries the blow, you see."',
        "Time heals 2 kinds of wound.",
        "She spends a night in the cells.",
        "She defends her thesis.",
        "She parries the blow.\nDefend: willpower",
    ],
)
def test_ordinary_fiction_is_not(rules, text):
    assert rules.preview(hand_of(rules, text)).warnings == []
