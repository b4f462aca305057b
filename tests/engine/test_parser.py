"""Orders as people type them. The expected readings are model-labelled."""

import pytest

from tests.engine.cast import ELEMENTS, RPBPR, hand_of

# As wide as a line that a mail app has wrapped.
UNFINISHED = "She had walked since the bells rang, and all that she wanted now was a"
FINISHED = "She had walked since the bells rang, and her feet were two dead stones."


def read(rules, text):
    """The post's orders in their plainest spelling, and its story."""
    hand = hand_of(rules, text)
    orders = [plainly(move.order) for move in hand.with_riders()] + [f"? {fault.line}" for _, fault in hand.faults]
    return "; ".join(orders), rules.grammar.split(text).prose


def plainly(order):
    pool = order.pool
    aspects = [f"exploit {aspect.name}" if aspect.exploited else aspect.name for aspect in pool.aspects]
    terms = [*pool.traits, *aspects, pool.amount, order.ap and f"{order.ap} AP", *sorted(pool.options)]
    return order.spell(", ".join(str(term) for term in terms if term))


@pytest.mark.parametrize(
    "text",
    [
        "Action: Dexterity + Athletics, 2 AP",
        "action:dex+ath,2ap",
        "ACTION : DEXTERITY  +  ATHLETICS , 2 A.P.",
        "Action：Dexterity＋Athletics，２ AP",
        "Action:\u00a0Dexterity\u00a0+ Athletics,\t2\u200b AP",
        "Action: Dexterity + Athletics +2 action points",
        "Action: Dexterity and Athletics, spending two AP.",
        "Action: Dexterity & Athletics (2 AP)",
        "Action: Dexterity/Athletic [+2 AP]",
        "Action: Dexterity, Athletics, AP: 2",
        "Action: 2 AP, Dexterity + Athletics",
        "Action: Dexterity 4 + Athletics 2 + 2 AP = 8",
        "Action: Dexterity (4) + Athletics (2) = 6, 2 AP",
        "Action: Dexterity •••• + Athletics ••, 2 AP",
        "Action: Dexterity 4 dots + Athletics: 2, 2 AP",
        "Action: Dex. + Athletics - 2 AP",
        "Action Dex + Athletics 2 AP",
        "Action - Dex + Athletics, 2 AP",
        "Action; Dex + Athletics, 2 AP",
        "Action #1: Dex + Athletics, 2 AP",
        "Action (1): Dex + Athletics, 2 AP",
        "Secret action: Dex + Athletics, 2 AP",
        "Orders: Action: Dex + Athletics, 2 AP",
        "(Action: Dex + Athletics, 2 AP)",
        "(( Action: Dex (4) + Athletics (2), 2 AP )).",
        "((Action: Dex + Athletics, 2 AP)",
        "((Action: Dex + Athletics, 2 AP",
        "[[Action: Dex + Athletics, 2 AP]]",
        "{Action: Dex + Athletics, 2 AP}",
        "（Action：Dex + Athletics, 2 AP）",
        "OOC: Action: Dex + Athletics, 2 AP",
        "ooc – Action: Dex + Athletics, 2 AP",
        "OOC: ((Action: Dex + Athletics, 2 AP))",
        "[OOC: Action: Dex + Athletics, 2 AP]",
        "[OOC] Action: Dex + Athletics, 2 AP",
        "<Action: Dex + Athletics, 2 AP>",
        "((Action: Dex + Athletics)), 2 AP",
        "Action: (Dex + Athletics), 2 AP",
        "- Action: Dex + Athletics, 2 AP",
        "•Action: Dex + Athletics, 2 AP",
        "  1) Action: Dex + Athletics, 2 AP",
        "* [Action: Dex + Athletics, 2 AP]",
        "🎲 Action: Dex + Athletics, 2 AP",
        "**Action:** *Dex* + *Athletics*, **2 AP**",
        "__Action__: Dex + Athletics, 2 AP",
        "`Action: Dex + Athletics, 2 AP`",
        "*((Action: Dex + Athletics, 2 AP))*",
        "Action:\nDex + Athletics, 2 AP",
        "Action: Dex +\nAthletics, 2 AP",
        "Action: Dex\n+ Athletics, 2 AP",
        "Action: Dex + Athletics,\n2 AP",
        "Action: Dex + Athletics, 2\nAP",
        "((\nAction: Dex + Athletics, 2 AP\n))",
        "Action: Dex + Athletics, 2 AP\nAP: 3/5",
        "Action: Dex + Athletics, 2 AP\r\n\r\n**Willpower:** 2/3 | AP 3/5\nDamage: 2/7\n[Ilse - HP: 5/7]",
    ],
)
def test_one_order_in_many_hands(text):
    assert read(RPBPR, text) == ("Action: Dexterity, Athletics, 2 AP", "")


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Action: Dex + Drive", "Action: Dexterity, Driving"),
        ("Action: Wits + Crafting", "Action: Wits, Crafts"),
        ("Action: Wits + Investigate", "Action: Wits, Investigation"),
        ("Action: Str + Brawling, an AP", "Action: Strength, Brawl, 1 AP"),
        ("Action: Wits—look about", "Action: Wits - look about"),
        ("Action: Wits + Occult–a ward", "Action: Wits, Occult - a ward"),
        ("Action: Wits + Occult (a ward)", "Action: Wits, Occult - a ward"),
        ("Action: Wits + Occult: a ward", "Action: Wits, Occult - a ward"),
        ("Action: a ward (Wits + Occult, 1 AP)", "Action: Wits, Occult, 1 AP - a ward"),
        ("Action: a ward - Wits + Occult", "Action: Wits, Occult - a ward"),
        ("Action: Wits, 2 AP (3 left)", "Action: Wits, 2 AP - 3 left"),
        ("Attack: Troll (Dex + Melee)", "Attack on Troll: Dexterity, Melee"),
        ("Hold until it blinks", "Hold - until it blinks"),
        ("Hold:\nuntil it blinks", "Hold - until it blinks"),
        ("Rest (an hour)", "Rest - an hour"),
        ("Action: Wits + Occult (magic)", "Action: Wits, Occult, magic"),
        ("Action: Wits + Occult - a ward, 2 AP, magic", "Action: Wits, Occult, 2 AP, magic - a ward"),
        ("Action: Wits + Occult - 2 AP - a ward", "Action: Wits, Occult, 2 AP - a ward"),
        ("Action: Wits + Occult - sense the magic", "Action: Wits, Occult - sense the magic"),
        ("Action: Wits - look; then duck", "Action: Wits - look; then duck"),
        ("Task: Wits + Crafts - the mast, rush, 3 AP", "Task: Wits, Crafts, 3 AP, rush - the mast"),
        ("Attack: old tam with Dex + Melee", "Attack on Tam: Dexterity, Melee"),
        ("Attack: jean–luc w/ Dex + Melee - low", "Attack on Jean-Luc: Dexterity, Melee - low"),
        ("Attack the Troll using Dex + Melee", "Attack on Troll: Dexterity, Melee"),
        ("Attack Troll: Dex + Melee", "Attack on Troll: Dexterity, Melee"),
        ("Attack: Troll - Dex + Melee - low", "Attack on Troll: Dexterity, Melee - low"),
        ("Attack: Dex + Melee vs. Troll, 1 AP", "Attack on Troll: Dexterity, Melee, 1 AP"),
        ("Attack: Troll with Melee; Dmg: Str+2", "Attack on Troll: Melee; Damage: Strength, 2"),
        ("Attack: Troll with Melee, damage: Str + 2 + 1 AP", "Attack on Troll: Melee; Damage: Strength, 2, 1 AP"),
        ("Attack: Troll with Melee (Damage: Str + 2)", "Attack on Troll: Melee; Damage: Strength, 2"),
        ("((Attack: Troll with Melee\nDamage: Str + 2))", "Attack on Troll: Melee; Damage: Strength, 2"),
        ("((Attack: Troll with Melee)) [Defense: Dex] (Rest)", "Attack on Troll: Melee; Defend: Dexterity; Rest"),
        ("Defend: with Dex + Dodging", "Defend: Dexterity, Dodge"),
        ("Cash: 2 Willpower", "Cash: 2 Willpower"),
        ("cash in 1 wp", "Cash: 1 Willpower"),
        ("Cash: Willpower 2", "Cash: 2 Willpower"),
        ("Cash: a point of Willpower", "Cash: 1 Willpower"),
        ("Spend 1 Willpower", "Spend: 1 Willpower"),
        ("Spend: a willpower to stand firm", "Spend: 1 Willpower - to stand firm"),
        ("Action: Dex (Quick) + Melee", "Action: Dexterity, Melee"),
        ("Action: Wits + Etiquette (Elysium)", "Action: Wits, Etiquette"),
        ("Action: Wits + Etiquette (Elysium), 1 AP - bow", "Action: Wits, Etiquette, 1 AP - bow"),
        ("Action: Wits + Etiquette [old courts] 1 AP - bow", "Action: Wits, Etiquette, 1 AP - bow"),
        ("Action: Wits + Occult (a ward), 2 AP", "Action: Wits, Occult, 2 AP - a ward"),
        ("Action: Per + Int", "Action: Perception, Intelligence"),
        ("Attack: Luc with Melee (Axes), 1 AP", "Attack on Jean-Luc: Melee, 1 AP"),
        ("Guard: Tam with Dex + Melee", "Guard on Tam: Dexterity, Melee"),
        ("Hold: until it blinks.", "Hold - until it blinks"),
        ("pass.", "Pass"),
        ("**Pass**", "Pass"),
        ("OOC: rest", "Rest"),
        ("Rest – under the cart", "Rest - under the cart"),
    ],
)
def test_orders_of_rpbpr(text, orders):
    assert read(RPBPR, text) == (orders, "")


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("action: stealth+sure footed", "Action: Water, Sure-footed"),
        ("Action: Salt and Iron + Fire and Sure-footed", "Action: Fire, Salt and Iron, Sure-footed"),
        ("Attack Tam with Fire", "Attack on Tam: Fire"),
        ("Attack: Tam with Fire exploiting Vain", "Attack on Tam: Fire, exploit Vain"),
        ("Attack: Tam with Fire, exploit: Vain + Mud", "Attack on Tam: Fire, exploit Vain, exploit Mud"),
        ("Attack: Tam with Fire - a jab, exploit Vain", "Attack on Tam: Fire, exploit Vain - a jab"),
        ("Attack: Tam with Fire,\nexploit Vain", "Attack on Tam: Fire, exploit Vain"),
        ("Attack: Tam with Fire. Stakes: the key", "Attack on Tam: Fire; Stakes - the key"),
        ("Attack: Tam with Fire\nStakes – the key", "Attack on Tam: Fire; Stakes - the key"),
        ("Defend: Fire\nConsequences: Winded 2", "Defend: Fire"),
        ("Defend: Tam with Water 2", "Defend on Tam: Water"),
        ("Counterattack: Tam with Fire", "Attack on Tam: Fire"),
        ("Counter-attack Tam with Fire", "Attack on Tam: Fire"),
        ("((back-down))", "Back down"),
        ("Back down: Luc", "Back down - Luc"),
        ("BACK DOWN.", "Back down"),
        ("Raise", "Raise"),
        ("Raise the Stakes: steel", "Raise - steel"),
        ('Attack: Tam with Fire, exploit "Vain" (a taunt)', "Attack on Tam: Fire, exploit Vain - a taunt"),
        ("Attack: Tam with Fire, exploit Vain. A taunt", "Attack on Tam: Fire, exploit Vain - A taunt"),
    ],
)
def test_orders_of_five_elements(text, orders):
    assert read(ELEMENTS, text) == (orders, "")


@pytest.mark.parametrize("rules", [RPBPR, ELEMENTS], ids=["rpbpr", "five-elements"])
@pytest.mark.parametrize(
    "text",
    [
        "Pass the salt",
        "Hold on!",
        "Hold!",
        "Attack!",
        "Attack him with fire!",
        "Attack at dawn, he had said.",
        "Defend the gate with your lives.",
        "Back down the hill they went.",
        "Raise the sail",
        "Cash is king",
        "Spend the night here",
        "Spend 3 days in a cell and see.",
        "Guard: Halt! Who goes there?",
        "Action stations",
        '"Rest."',
        "“Pass,” she said.",
        "*Rest.*",
        "— Pass.",
        "Rest—that was all she wanted.",
        "Hold - wait!",
        "...rest.",
        "She needed a break (rest) and a meal.",
        "He weighed it (attack or flee?) and stood still :(",
        "She had one plan. Attack: the sooner the better.",
        "The odds were 50/50",
        "Recipe: flour + water",
        "Faction: Red + Blue",
        "Fire + water = steam",
        "Hold until dawn, he had said.",
        "> Action: Dexterity + Athletics",
        "  > ((Pass))",
        f"{UNFINISHED}\nrest.",
        f"{UNFINISHED}\npass",
        f"{FINISHED}\nRest.",
        "Her legs shook.\nRest.\nThat was the thing.",
        f"{UNFINISHED} course of\naction: run.",
        f"{UNFINISHED} fair\nconsequence: he would pay.",
    ],
)
def test_fiction_is_no_order(rules, text):
    assert read(rules, text) == ("", text.strip())


@pytest.mark.parametrize(
    ("text", "orders", "story"),
    [
        ("She jumps ((Action: Dex)) and lands.", "Action: Dexterity", "She jumps and lands."),
        ("She waits. (pass)", "Pass", "She waits."),
        ("She jumps. OOC: Action: Dex", "Action: Dexterity", "She jumps."),
        ("She jumps. Action: Dex + Athletics", "Action: Dexterity, Athletics", "She jumps."),
        ("Up (slowly) [Action: Dex] she goes (Rest)", "Action: Dexterity; Rest", "Up (slowly) she goes"),
        ("Up :( ((Action: Dex))", "Action: Dexterity", "Up :("),
        ("Up ((Action: Dex +\nAthletics)) and over.", "Action: Dexterity, Athletics", "Up and over."),
        ("Up ((\nAction: Dex)) and over.", "Action: Dexterity", "Up and over."),
        ("Up. OOC: Action: Dex +\nAthletics", "Action: Dexterity, Athletics", "Up."),
        ("(Sorry I am late. Action: Dex + Wits)", "Action: Dexterity, Wits", "(Sorry I am late.)"),
        (f"{FINISHED}\nRest", "Rest", FINISHED),
        (f"{UNFINISHED}\naction: dex + wits", "Action: Dexterity, Wits", UNFINISHED),
        ("Action: Dex\nWith a grin, she jumps.", "Action: Dexterity", "With a grin, she jumps."),
        ("Action: Dex,\nShe jumps.", "Action: Dexterity", "She jumps."),
        ("Action: Dex\n+1 to that idea", "Action: Dexterity", "+1 to that idea"),
        ("Action: Dex\nRush hour was over.", "Action: Dexterity", "Rush hour was over."),
        (
            "Action: Dexterity + Athletics - over the wall and down into the yard\nbehind it, 2 AP\nShe grins.",
            "Action: Dexterity, Athletics, 2 AP - over the wall and down into the yard behind it",
            "She grins.",
        ),
        (
            "Action: Dexterity + Athletics - over the wall and down into the yard\nShe grins.",
            "Action: Dexterity, Athletics - over the wall and down into the yard",
            "She grins.",
        ),
    ],
)
def test_the_story_around_an_order_is_kept(text, orders, story):
    assert read(RPBPR, text) == (orders, story)


@pytest.mark.parametrize(("following", "exploited"), [("Tiles", "Wet Tiles"), ("She lunges at him.", "Wet")])
def test_a_name_may_be_wrapped_but_takes_in_no_sentence(following, exploited):
    text = f"Attack: Old Tam with Fire + Sure-footed + Salt and Iron, exploit Wet\n{following}"
    assert read(ELEMENTS, text)[0].endswith(f"exploit {exploited}")


@pytest.mark.parametrize(
    ("rules", "text", "cause", "corrected"),
    [
        (RPBPR, "Atack: Tam with Dex + Melee", "not a keyword", "Attack: Tam with Dex + Melee"),
        (RPBPR, "Roll: Dex + Melee", "not a keyword", "Action: Dex + Melee"),
        (RPBPR, "Dex + Melee, 1 AP", "begins with a keyword", "Action: Dex + Melee, 1 AP"),
        (RPBPR, "Ilse: Defend: Dex + Melee", "not a keyword", "Defend: Dex + Melee"),
        (RPBPR, "Action: Dex, 2 points", "not a trait", "Action: Dex, 2 AP"),
        (RPBPR, "Action: Dex, 1 AP, over the wall", "not a trait", "Action: Dex, 1 AP - over the wall"),
        (RPBPR, "Action: Dex + Mellee", "not a trait", "Action: Dex + Melee"),
        (RPBPR, "Action: Dex Melee", "not a trait", "Action: Dex + Melee"),
        (RPBPR, "Action: Dex + Melee to parry", "not a trait", "Action: Dex + Melee - to parry"),
        (RPBPR, "Action: Wits + Occult magic", "not a trait", "Action: Wits + Occult, magic"),
        (RPBPR, "Action: Dex + Melee + 2", "written with AP", "Action: Dex + Melee + 2 AP"),
        (RPBPR, "Attack: Trol with Melee", "nobody else", "Attack: Troll with Melee"),
        (RPBPR, "Attack: Tam Dex + Melee", "needs a target", "Attack: Tam with Dex + Melee"),
        (RPBPR, "Damage: Strength", "Attack line above", "Damage: Strength"),
        (RPBPR, "Parry: Dex + Melee", "not a keyword", "Defend: Dex + Melee"),
        (RPBPR, "Action: Dex, spend a willpower", "cashed", "Cash: 1 Willpower; Action: Dex, 5 AP"),
        (ELEMENTS, "Action: Fier", "not an attribute", "Action: Fire"),
        (ELEMENTS, "Attack: Tam with Fire + Vain", 'need "exploit"', "Attack: Tam with Fire + exploit Vain"),
    ],
)
def test_an_unreadable_order_gets_a_cause_and_a_corrected_form(rules, text, cause, corrected):
    hand = hand_of(rules, text)
    ((_, fault),) = hand.faults
    assert (hand.moves, fault.line, fault.corrected) == ([], text, corrected)
    assert cause in fault.cause


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        (RPBPR, "Action: Wi + Melee", "Wits or Willpower"),
        (RPBPR, "Action: Dex, 1 AP, 2 AP", "twice"),
        (RPBPR, "Action: Dex, 3/5 AP", "not a trait"),
        (RPBPR, "Action: Wits + Celerity", "not a trait"),
        (RPBPR, "Action: Dex, 2 successes", "not a trait"),
        (RPBPR, "Action: Dex to dodge + Melee", "not a trait"),
        (RPBPR, "Attack: Ilse with Melee", '"Attack: NAME with Melee"'),
        (RPBPR, "Attack: Dex + Melee", '"Attack: NAME with Dex + Melee"'),
        (RPBPR, "Contest: Tam", '"Contest: Tam with Strength + Brawl"'),
        (RPBPR, "Defend: Tam", '"Guard: Tam with'),
        (RPBPR, "Cash: 40", "Willpower points"),
        (RPBPR, "Spend: 2 AP", "no Spend line"),
        (ELEMENTS, "Spend: 2 Qi", 'no pool called "Qi"'),
        (ELEMENTS, "Action: Fire + Water", "one attribute"),
    ],
)
def test_no_correction_is_offered_that_would_be_a_guess(rules, text, cause):
    ((_, fault),) = hand_of(rules, text).faults
    assert fault.corrected == text
    assert cause in fault.cause


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Action: Dexterity 5", "the sheet has 4"),
        ("Action: Dex + Dexterity", "counts once"),
        ("Action: Dex (Athletics), 1 AP", 'write "+ Athletics"'),
        ("Action: Dex - Athletics", 'write "+ Athletics"'),
        ("Action: Dex + Athletics - 1", "nothing is taken off"),
        ("Action: Dex - put 2 AP into the jump", "only description"),
    ],
)
def test_a_doubtful_reading_is_flagged(text, warning):
    (move,) = hand_of(RPBPR, text).moves
    assert warning in " ".join(move.order.warnings)


@pytest.mark.parametrize("form", ["Attack: {} with Melee", "Attack: {}", "Attack: {} Melee", "Defend: Dex vs {}"])
def test_a_hidden_name_reads_as_an_unknown_one(form):
    hidden, unknown = (hand_of(RPBPR, form.format(name), unseen=frozenset({"Troll"})) for name in ("Troll", "Zzyzx"))
    assert repr(hidden.faults[0][1]).replace("Troll", "Zzyzx") == repr(unknown.faults[0][1])
