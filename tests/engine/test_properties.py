"""What holds for any orders at all."""

from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Declaration, Ruling, apply
from engine.sheets import POINTS, Change
from tests.engine.cast import CAST, DAWN, ELEMENTS, RPBPR, hand_of, new_world, slot_of

NAMES = [figure.name for figure in CAST]
ORDERS = {
    RPBPR: [
        "Action: Dex + Athletics, {ap} AP",
        "Action: Wits, {ap} AP, magic",
        "Attack: {name} with Dex + Melee, {ap} AP",
        "Attack: {name} with Dex + Strength\nDamage: Strength + 2, {ap} AP",
        "Contest: {name} with Strength, {ap} AP",
        "Defend: Wits, {ap} AP",
        "Cash: 2 Willpower",
        "Hold",
    ],
    ELEMENTS: [
        "Action: Water + Sure-footed",
        "Attack: {name} with Fire + Sure-footed + Salt and Iron\nConsequence: Cut {ap}",
        "Attack: {name} with Water, exploit Sure-footed, exploit Setback",
        "Defend: Fire + Salt and Iron, exploit Sure-footed",
        "Defend: {name} with Water + Sure-footed",
        "Raise",
        "Back down",
    ],
}
quick = settings(max_examples=60)


def texts(rules, most=3):
    order = st.builds(str.format, st.sampled_from(ORDERS[rules]), name=st.sampled_from(NAMES), ap=st.integers(0, 7))
    return st.lists(order, max_size=most).map("\n".join)


def turns(rules):
    """Up to three turns, each with a post for every character."""
    post = texts(rules)
    return st.lists(st.fixed_dictionaries(dict.fromkeys(NAMES, post)), min_size=1, max_size=3)


def play(rules, posts_by_turn, arrival=NAMES):
    """Each turn's world before, its resolution, and the world after."""
    world = new_world(rules)
    for turn, posts in enumerate(posts_by_turn):
        declared = [Declaration(at, name, posts[name], rulings={0: Ruling(dc=3)}) for at, name in enumerate(arrival)]
        resolution = rules.resolve(world, slot_of(*declared, turn=turn))
        after = apply(world, resolution.effects)
        yield world, resolution, after
        world = after


def assert_no_overdraft(world, resolution):
    """`apply` stops at zero, which would hide one."""
    for effect in resolution.effects:
        if effect.change is Change.ADD and effect.section == POINTS:
            assert world[effect.character].points(effect.name) + effect.amount >= 0
        world = apply(world, [effect])


@quick
@given(turns(RPBPR))
def test_every_point_that_leaves_a_sheet_is_the_cost_of_an_order(posts):
    def worth(sheet):
        return sheet.points("ap") + sheet.points("bonus_ap") + 5 * sheet.points("willpower")

    for before, resolution, after in play(RPBPR, posts):
        assert_no_overdraft(before, resolution)
        for name in NAMES:
            cost = sum(outcome.cost for outcome in resolution.outcomes if outcome.character == name)
            assert worth(before[name]) - worth(after[name]) == cost


@quick
@given(turns(ELEMENTS))
def test_points_are_spent_or_handed_over_and_never_made(posts):
    for before, resolution, after in play(ELEMENTS, posts):
        assert_no_overdraft(before, resolution)
        spent = sum(outcome.cost for outcome in resolution.outcomes)
        raised = sum("raises the stakes" in note.text for note in resolution.notes)
        handed_over = sum(outcome.working.count("exploited") for outcome in resolution.outcomes)
        assert (
            sum(before[name].points("ap") - after[name].points("ap") for name in NAMES) == spent + raised - handed_over
        )


@quick
@given(st.sampled_from([RPBPR, ELEMENTS]), st.permutations(NAMES), st.data())
def test_the_order_of_arrival_changes_nothing(rules, arrival, data):
    def story(arrival):
        return [
            ([(outcome.label, outcome.arithmetic, outcome.story) for outcome in resolution.outcomes], after)
            for _, resolution, after in play(rules, posts, arrival)
        ]

    posts = data.draw(turns(rules))
    assert story(arrival) == story(NAMES)


@st.composite
def conversations(draw, rules, most=3):
    """A free turn's posts as they arrived. A character has a public and a secret one in each minute, at most."""
    slots = st.tuples(st.sampled_from(NAMES), st.integers(0, 3), st.sampled_from([False, False, False, True]))
    return [
        Declaration(id, name, draw(texts(rules, most)), DAWN + timedelta(minutes=minute), secret, free=True)
        for id, (name, minute, secret) in enumerate(draw(st.lists(slots, min_size=4, max_size=10, unique=True)))
    ]


@quick
@given(st.sampled_from([RPBPR, ELEMENTS]), st.data())
def test_each_post_of_a_conversation_is_told_once_however_they_are_handed_in(rules, data):
    posts, world = data.draw(conversations(rules)), new_world(rules)
    resolution = rules.resolve(world, slot_of(*posts))
    assert sorted(resolution.played) == [post.id for post in posts]
    again = rules.resolve(world, slot_of(*data.draw(st.permutations(posts))))
    assert (again.played, again.outcomes, again.effects) == (resolution.played, resolution.outcomes, resolution.effects)
    assert_no_overdraft(world, resolution)


@quick
@given(st.sampled_from([RPBPR, ELEMENTS]), st.data())
def test_all_but_answers_are_told_in_the_order_of_their_stamps(rules, data):
    posts = data.draw(conversations(rules))
    told = [posts[id] for id in rules.resolve(new_world(rules), slot_of(*posts)).played]
    stamps = [post.stamp for post in told if "Defend" not in post.text and "Back down" not in post.text]
    assert stamps == sorted(stamps)


@settings(max_examples=200)
@given(st.sampled_from([RPBPR, ELEMENTS]), st.data())
def test_no_answer_is_told_before_its_attack(rules, data):
    """Each post has one order, since posts that both strike and parry can make a ring."""
    posts, world = data.draw(conversations(rules, most=1)), new_world(rules)
    played = rules.resolve(world, slot := slot_of(*posts)).played
    hands = rules.hands(world, slot)
    for attack in (move for hand in hands.values() for move in hand.all("Attack") if not move.declaration.secret):
        for answer in hands[attack.order.target].all("Defend", "Back down"):
            blow, parry = attack.declaration, answer.declaration
            was_on_guard = parry.id < blow.id and parry.stamp < blow.stamp
            assert (played.index(parry.id) > played.index(blow.id)) or was_on_guard


SCRAPS = ["Action:", "Attack: Tam with", "Cash:", "Fire", "Dex", "exploit", "AP", "OOC:", *"()[]+,-;:\n 2²"]


@settings(max_examples=200)
@given(st.sampled_from([RPBPR, ELEMENTS]), st.lists(st.sampled_from(SCRAPS) | st.text(max_size=4)).map(" ".join))
def test_every_order_line_of_any_text_is_read_or_explained(rules, text):
    hand = hand_of(rules, text)
    rules.preview(hand)
    assert len(hand.with_riders()) + len(hand.faults) == len(rules.grammar.split(text).lines)
    assert all(fault.cause and fault.corrected for _, fault in hand.faults)
