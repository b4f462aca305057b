"""A small cast for tests that call the engine directly."""

from datetime import datetime, timedelta

from engine import Declaration, Figure, Slot, apply, rule_set

RPBPR, ELEMENTS = rule_set("rpbpr"), rule_set("five-elements")
DAWN, ROUND = datetime(1999, 6, 1, 5), timedelta(seconds=5)
CAST = (Figure("Ilse"), Figure("Tam", aliases=("Old Tam",)), Figure("Jean-Luc"), Figure("Troll", npc=True))
DOTS = {"Strength": 3, "Dexterity": 4, "Wits": 2, "Athletics": 2, "Melee": 1, "Driving": 2, "Crafts": 3, "Willpower": 3}


def new_world(rules):
    """Everyone has the same sheet."""
    sheet = (DOTS, {}) if rules is RPBPR else ({"Fire": 3, "Water": 2}, {"Sure-footed": 2, "Salt and Iron": 1})
    return apply({}, [effect for figure in CAST for effect in rules.enrol(figure.name, *sheet)])


def slot_of(*declarations, turn=0, **more):
    return Slot(DAWN + turn * ROUND, DAWN + (turn + 1) * ROUND, CAST, declarations, **more)


def hand_of(rules, text, **more):
    """A post of Ilse's, read."""
    return rules.hand(new_world(rules)["Ilse"], CAST[0], [Declaration(1, "Ilse", text, **more)], CAST)
