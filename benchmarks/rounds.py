"""The engine alone: one round of 50 characters, each of whom attacks the next and defends."""

from datetime import datetime, timedelta
from statistics import median

from benchmarks.rig import SHEETS, timed
from engine import Declaration, Figure, Slot, apply, rule_set

POSTS = {
    "rpbpr": "Attack: {foe} with Dexterity + Brawl, 1 AP - blow {take}\nDamage: Strength + 2\nDefend: Wits",
    "five-elements": "Attack: {foe} with Fire + Quick - blow {take}\nStakes: the bridge\nDefend: Earth",
}


def rounds():
    start, names = datetime(2015, 3, 14, 9), [f"Fighter {number}" for number in range(50)]
    for name, text in POSTS.items():
        rules, sheet = rule_set(name), SHEETS[name]
        world = apply({}, (e for each in names for e in rules.enrol(each, sheet["traits"], sheet.get("aspects", {}))))
        times = []
        for take in range(50):  # Each round has new text, so that none is read from a cache.
            posts = [Declaration(at, each, text.format(take=take, foe=names[at - 1])) for at, each in enumerate(names)]
            slot = Slot(start, start + timedelta(seconds=5), [Figure(each) for each in names], posts)
            times.append(timed(rules.resolve, world, slot))
        yield f"{name}: {median(times) * 1000:.1f} ms"
