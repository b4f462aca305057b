"""The keywords and traits of these rules, and what the terms of a pool mean."""

from collections.abc import Sequence

from engine.keywords import ANSWER, BLOW, PASS, Keyword, Takes, Target
from engine.mistakes import Misspelt, Mistake
from engine.names import complete, find, fold, nearest
from engine.orders import Pool
from engine.posts import Grammar
from engine.sheets import TRAITS, Sheet
from engine.terms import Term, split_conjunctions

_ATTRIBUTES = "Strength Dexterity Stamina Charisma Manipulation Appearance Perception Intelligence Wits Willpower Armor"
_ABILITIES = """Academics Alertness Animal_Ken Athletics Awareness Brawl Bureaucracy Computer Crafts Dodge Drive Empathy
    Enigmas Etiquette Expression Finance Firearms Gremayre Intimidation Investigation Kenning Larceny Law Leadership
    Linguistics Lore Medicine Meditation Melee Occult Performance Persuasion Politics Reflexes Repair Rituals Science
    Security Stealth Streetwise Subterfuge Survival Technology"""
CORE = tuple(_ATTRIBUTES.split())
KNOWN = CORE + tuple(name.replace("_", " ") for name in _ABILITIES.split())
_SPELLINGS = {"armour": "Armor", "wp": "Willpower"}
_OPTIONS = {"magic": "magic", "magical": "magic", "magick": "magic", "rush": "rush", "rushed": "rush"}
GRAMMAR = Grammar(
    [
        Keyword("Action", Takes.POOL, "Action: Dexterity + Athletics, 2 AP - leap the fence", numbered=True),
        Keyword("Contest", Takes.POOL, "Contest: NAME with Strength + Brawl - pin her", Target.MUST, numbered=True),
        Keyword(
            "Attack", Takes.POOL, "Attack: NAME with Dexterity + Melee, 1 AP", Target.MUST, numbered=True, once=BLOW
        ),
        Keyword("Damage", Takes.POOL, "Damage: Strength + 2, 1 AP", rides=("Attack",), spellings=("Dmg",)),
        Keyword(
            "Defend",
            Takes.POOL,
            "Defend: Dexterity + Dodge",
            Target.MAY,
            numbered=True,
            spellings=("Defence", "Defense"),
            once=ANSWER,
        ),
        Keyword("Cash", Takes.COUNT, "Cash: 1 Willpower"),
        Keyword("Hold", Takes.WORDS, "Hold: until the thug runs", bare=True),
        Keyword("Task", Takes.POOL, "Task: Intelligence + Crafts - plaster the wall"),
        Keyword("Rest", Takes.NOTHING, "Rest", bare=True),
        PASS,
    ],
    KNOWN,
)


def sheet_spelling(typed: str) -> str:
    """The name under which a trait is written down. The rules look up the core ones, so `Dex` must be Dexterity."""
    short = [name for name in CORE if len(fold(typed)) > 2 and fold(name).startswith(fold(typed))]
    return _SPELLINGS.get(fold(typed)) or find(typed, KNOWN) or (short[0] if short else typed)


def find_trait(typed: str, sheet: Sheet) -> str | None:
    """The sheet's own traits come first; a known one that it lacks counts as 0."""
    if typed in sheet[TRAITS]:
        return typed
    typed = _SPELLINGS.get(fold(typed), typed)
    return complete(typed, tuple(sheet[TRAITS])) or complete(typed, KNOWN)


def read_pool(keyword: Keyword, terms: Sequence[Term], sheet: Sheet) -> Pool:
    traits: list[str] = []
    warnings: list[str] = []
    options, amount = set(), 0
    for term in split_conjunctions(terms, lambda name: find(name, sheet[TRAITS])):
        option = _OPTIONS.get(fold(term.text))
        # A sheet may have a trait called Magic: it is the trait until a pool has been named.
        if option and (len(traits) > 1 or not find(term.text, sheet[TRAITS])):
            options.add(option)
        elif term.text.isdecimal():
            amount += _plain_number(keyword, term.text)
        elif (trait := _trait(term, sheet, after_a_trait=bool(traits))) in traits:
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


def _trait(term: Term, sheet: Sheet, after_a_trait: bool) -> str:
    if trait := find_trait(term.text, sheet) or find_trait(term.name, sheet):
        return trait
    first, _, rest = term.text.partition(" ")
    cause = f'"{term.name}" is not a trait.'
    if rest and find_trait(first, sheet):
        if rest.startswith("("):
            raise Misspelt(cause, term.text, first)
        joiner = " +" if find_trait(rest, sheet) else "," if fold(rest) in _OPTIONS else " -"
        raise Misspelt(cause, term.text, f"{first}{joiner} {rest}")
    if first.isdecimal() and fold(rest) in ("willpower", "wp"):
        raise Mistake(f'Willpower is spent on a line of its own: "Cash: {first} Willpower".')
    if first.isdecimal():
        raise Misspelt(cause, term.text, f"{first} AP")
    meant = nearest(term.name, [*sheet[TRAITS], *KNOWN, *_OPTIONS], cutoff=0.7)
    if not meant and after_a_trait and rest and "AP" not in rest:
        meant = f"- {term.name}"
    raise Misspelt(cause, term.name, meant)
