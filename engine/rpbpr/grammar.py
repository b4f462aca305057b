"""The keywords and traits of these rules, and what the terms of a pool mean."""

import re
from collections.abc import Sequence

from engine.keywords import ANSWER, BLOW, PASS, SPEND, Keyword, Takes, Target
from engine.mistakes import Misplaced, Misspelt, Mistake
from engine.names import complete, find, find_by_word, fold, misspelling_of
from engine.orders import Pool
from engine.posts import Grammar
from engine.rpbpr.gear import Gear, gear_of
from engine.rpbpr.house import AP_PER_WILLPOWER
from engine.sheets import TRAITS, Sheet
from engine.spending import read_spending, refuse_spending, spending_in
from engine.terms import Term, split_conjunctions

ATTRIBUTES = {
    "Physical": ("Strength", "Dexterity", "Stamina"),
    "Social": ("Charisma", "Manipulation", "Appearance"),
    "Mental": ("Perception", "Intelligence", "Wits"),
}
_ABILITIES = """Academics Alertness Animal_Ken Athletics Awareness Brawl Bureaucracy Computer Crafts Dodge Drive Empathy
    Enigmas Etiquette Expression Finance Firearms Gremayre Intimidation Investigation Kenning Larceny Law Leadership
    Linguistics Lore Medicine Meditation Melee Occult Performance Persuasion Politics Reflexes Repair Rituals Science
    Security Stealth Streetwise Subterfuge Survival Technology"""
ABILITIES = tuple(name.replace("_", " ") for name in _ABILITIES.split())
CORE = (*(name for group in ATTRIBUTES.values() for name in group), "Willpower", "Armor")
KNOWN = CORE + ABILITIES
WILLPOWER = r"will ?power|wp"
# A larger number with no unit, as in `Cash: 40`, is money on a sheet.
_MOST_UNNAMED_POINTS = 10
# Three letters or more of a core trait mean that trait, though `Str` also begins Streetwise.
_SHORT_FORMS = {fold(name)[:length]: name for name in CORE for length in range(3, len(name) + 1)}
_SPELLINGS = {"armour": "Armor", "wp": "Willpower"}
_OPTIONS = {"magic": "magic", "magical": "magic", "magick": "magic", "rush": "rush", "rushed": "rush"}
DAMAGE = Keyword("Damage", Takes.POOL, "Damage: Strength + 2, 1 AP", rides=("Attack",), spellings=("Dmg",))
DEFEND = Keyword(
    "Defend",
    Takes.POOL,
    "Defend: Dexterity + Dodge",
    Target.MAY,
    numbered=True,
    spellings=("Defence", "Defense"),
    once=ANSWER,
    mistaken=("Dodge", "Parry", "Block", "Resist"),
    for_another="Guard",
)
GRAMMAR = Grammar(
    [
        Keyword("Action", Takes.POOL, "Action: Dexterity + Athletics, 2 AP - leap the fence", numbered=True),
        Keyword("Contest", Takes.POOL, "Contest: NAME with Strength + Brawl - pin her", Target.MUST, numbered=True),
        Keyword(
            "Attack",
            Takes.POOL,
            "Attack: NAME with Dexterity + Melee, 1 AP",
            Target.MUST,
            numbered=True,
            spellings=("Counterattack",),
            once=BLOW,
            mistaken=("Hit", "Strike", "Shoot", "Punch", "Stab"),
        ),
        DAMAGE,
        DEFEND,
        Keyword(
            "Guard",
            Takes.POOL,
            "Guard: NAME with Dexterity + Melee",
            Target.MUST,
            numbered=True,
            once=ANSWER,
            mistaken=("Protect", "Shield"),
            speaks=True,
        ),
        Keyword(
            "Cash",
            Takes.COUNT,
            "Cash: 1 Willpower",
            unmistakable=rf"(?:in )?(?:\d+|one|two|three) ?(?:{WILLPOWER})(?: points?)?\.?(?: - .*)?",
        ),
        SPEND,
        Keyword("Hold", Takes.WORDS, "Hold: until the thug runs", bare=True),
        Keyword("Task", Takes.POOL, "Task: Intelligence + Crafts - plaster the wall"),
        Keyword("Rest", Takes.NOTHING, "Rest", bare=True),
        PASS,
    ],
    KNOWN,
    footers=dict.fromkeys(("ap", "action points"), "ap")
    | dict.fromkeys(("wp", "willpower", "will power"), "willpower")
    | dict.fromkeys(("hp", "health", "wounds", "damage"), "wounds")
    | {pool: pool for pool in ("blood", "glamour")},
)


def sheet_spelling(typed: str) -> str:
    """The name under which a trait is written down. The rules look up the core ones, so `Dex` must be Dexterity."""
    return _SPELLINGS.get(fold(typed)) or find(typed, KNOWN) or _SHORT_FORMS.get(fold(typed), typed)


def find_trait(typed: str, sheet: Sheet) -> str | None:
    """The sheet's own traits come first; a known one that it lacks counts as 0."""
    if typed in sheet[TRAITS]:
        return typed
    typed = find(typed, sheet[TRAITS]) or sheet_spelling(typed)
    if typed in CORE:
        return typed
    return complete(typed, tuple(sheet[TRAITS])) or complete(typed, KNOWN)


def read_amount(keyword: Keyword, count: int | None, what: str, sheet: Sheet) -> Pool:
    points = Pool(amount=1 if count is None else count, source="Willpower")
    if keyword is not SPEND:
        if _is_willpower(what) or (not what and count is not None and count <= _MOST_UNNAMED_POINTS):
            return points
        raise Mistake(f"{keyword.name} needs a number of Willpower points.")
    return points if _is_willpower(what) else read_spending(count, what, sheet)


def _is_willpower(what: str) -> bool:
    return re.fullmatch(rf"{WILLPOWER}|will", what, re.IGNORECASE) is not None


def read_pool(keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
    traits: list[str] = []
    warnings: list[str] = []
    options, amount = set(), 0
    owned = gear_of(sheet) if keyword is DAMAGE else {}
    magical = any(_OPTIONS.get(fold(term.text)) == "magic" for term in terms)
    for term in split_conjunctions(terms, lambda name: find(name, [*sheet[TRAITS], *owned])):
        option = _OPTIONS.get(fold(term.text))
        # A sheet may have a trait called Magic: it is the trait until a pool has been named.
        if option and (len(traits) > 1 or not find(term.text, sheet[TRAITS])):
            options.add(option)
        elif gear := _gear(term, owned, sheet):
            traits += [trait for trait in gear.traits if trait not in traits]
            amount += gear.amount
        elif term.text.isdecimal():
            amount += _plain_number(keyword, term.text)
        elif (trait := _trait(term, sheet, list(owned), bool(traits), magical)) in traits:
            warnings.append(f"{trait} is named twice, and counts once.")
        else:
            traits.append(trait)
            warnings += term.doubts(trait, sheet.trait(trait))
    if not traits and keyword.name != "Damage":
        raise Mistake("The order names no trait.")
    if "rush" in options and keyword.name != "Task":
        raise Mistake("Only a Task can be rushed.")
    if len(traits) > 2:
        warnings.append(f"{' + '.join(traits)} is more than the usual two traits.")
    return Pool(tuple(traits), (), amount, frozenset(options), tuple(warnings))


def _plain_number(keyword: Keyword, digits: str) -> int:
    if len(digits) > 3:
        raise Mistake("A number in an order has at most three digits.")
    if keyword.name != "Damage":
        raise Misspelt("Only Damage takes a plain number. Points are written with AP.", digits, f"{digits} AP")
    return int(digits)


def _gear(term: Term, owned: dict[str, Gear], sheet: Sheet) -> Gear | None:
    """One word of its name will do, unless that is a trait."""
    typed = re.sub(r"(?i)^(?:my|his|her|their|the|a) ", "", term.text)
    if not owned or not (name := find(term.text, owned) or find_by_word(typed, owned)):
        return None
    return owned[name] if find(typed, owned) or not find(sheet_spelling(typed), [*sheet[TRAITS], *KNOWN]) else None


def _trait(term: Term, sheet: Sheet, gear: list[str], after_a_trait: bool, magical: bool) -> str:
    if trait := find_trait(term.text, sheet) or find_trait(term.name, sheet):
        return trait
    for typed, count, what in spending_in(term):
        if _is_willpower(what):
            cause, bought = "Willpower is cashed for AP by an order of its own.", count * AP_PER_WILLPOWER
            raise Misplaced(cause, typed, f"Cash: {count} Willpower", 0 if magical else bought)
    refuse_spending(term, sheet)
    if not gear and (weapon := find_by_word(term.text, gear_of(sheet))):
        raise Mistake(f'Gear goes below its attack, as "Damage: {weapon}".')
    raise _unknown(term, sheet, gear, after_a_trait)


def _unknown(term: Term, sheet: Sheet, gear: list[str], after_a_trait: bool) -> Misspelt:
    first, _, rest = term.text.partition(" ")
    cause = f'"{term.name}" is not a trait{" or your gear" if gear else ""}.'
    if first.isdecimal():
        return Misspelt(cause, term.text, f"{first} AP" if re.fullmatch(r"(?i)points?|pts?|pa", rest) else None)
    names = [*sheet[TRAITS], *KNOWN, *_OPTIONS, *gear]
    if meant := misspelling_of(term.name, names):
        return Misspelt(cause, term.name, meant)
    if rest and find_trait(first, sheet):
        is_trait = find_trait(Term.read(rest).name, sheet) or misspelling_of(rest, names)
        joiner = "," if fold(rest) in _OPTIONS or rest.isdecimal() else " +" if is_trait else " -"
        return Misspelt(cause, term.text, f"{first}{joiner} {rest}")
    return Misspelt(cause, term.name, f"- {term.name}" if after_a_trait and rest and "AP" not in rest else None)
