"""The keywords and attributes of these rules, and what the terms of a score mean."""

import re
from collections.abc import Sequence

from engine.keywords import ANSWER, BLOW, PASS, SPEND, Keyword, Takes, Target
from engine.mistakes import Misspelt, Mistake
from engine.names import LONGEST_NAME, complete, find, fold, listed, misspelling_of
from engine.orders import Aspect, Pool
from engine.posts import Grammar
from engine.sheets import ASPECTS, Sheet
from engine.spending import refuse_spending, spending_in
from engine.terms import Term, split_conjunctions

ELEMENTS = {"Wood": "scholarship", "Air": "presence", "Water": "stealth", "Fire": "fighting", "Earth": "willpower"}
# Each attribute under both of its names.
ATTRIBUTES = {name: element for element, meaning in ELEMENTS.items() for name in (element, meaning)}
GRAMMAR = Grammar(
    [
        Keyword("Action", Takes.POOL, "Action: Water + ASPECT - slip past the guard", numbered=True),
        Keyword(
            "Attack",
            Takes.POOL,
            "Attack: NAME with Fire + ASPECT, exploit THEIRS",
            Target.MUST,
            numbered=True,
            spellings=("Counterattack",),
            once=BLOW,
        ),
        Keyword("Stakes", Takes.WORDS, "Stakes: he opens the gate", rides=("Attack",), spellings=("Stake",)),
        Keyword(
            "Consequence", Takes.WORDS, "Consequence: Cut Arm", rides=("Attack", "Defend"), spellings=("Consequences",)
        ),
        Keyword(
            "Defend",
            Takes.POOL,
            "Defend: Fire + ASPECT",
            Target.MAY,
            numbered=True,
            spellings=("Defence", "Defense"),
            once=ANSWER,
            mistaken=("Dodge", "Parry", "Block", "Resist"),
        ),
        Keyword("Back down", Takes.NOTHING, "Back down", bare=True, may_name=True, once=ANSWER),
        Keyword(
            "Raise", Takes.WORDS, "Raise: this is a duel now", bare=True, spellings=("Raise stakes", "Raise the stakes")
        ),
        SPEND,
        PASS,
    ],
    ATTRIBUTES,
    footers=dict.fromkeys(("ap", "action points"), "ap"),
)
_EXPLOIT = re.compile(r"(?:^| )exploit(?:s|ing)?\b:? ?", re.IGNORECASE)
_WHOSE = re.compile(r"^(?:his|her|their|its|the|.+?'s) ", re.IGNORECASE)


def find_attribute(typed: str) -> str | None:
    return ATTRIBUTES.get(find(typed, ATTRIBUTES) or "")


def find_exploited(typed: str, names: tuple[str, ...]) -> str | None:
    """`Proud`, `Wu's Proud` and `his Proud` name the same aspect."""
    try:
        return complete(typed, names) or complete(_WHOSE.sub("", typed), names)
    except Mistake:
        return None


def read_pool(terms: Sequence[Term], sheet: Sheet) -> Pool:
    attributes: list[str] = []
    aspects: list[Aspect] = []
    warnings: list[str] = []
    own = (*ATTRIBUTES, *sheet[ASPECTS])
    for term in _part_exploits(terms, own):
        if _EXPLOIT.match(term.text):
            aspects.append(_exploited(_EXPLOIT.sub("", term.name)))
        elif (name := complete(term.text, own) or complete(term.name, own)) in ATTRIBUTES:
            attributes.append(ATTRIBUTES[name])
            warnings += term.doubts(attributes[-1], sheet.trait(attributes[-1]))
        elif name:
            aspects.append(Aspect(name))
            warnings += term.doubts(name, sheet[ASPECTS][name])
        else:
            refuse_spending(term, sheet)
            if not (aspects and aspects[-1].exploited):
                raise _unknown(term, own)
            aspects.append(_exploited(term.name))
    if len(attributes) != 1:
        raise Mistake(f"An order names exactly one attribute: {listed(ELEMENTS, 'or')}.")
    return Pool((attributes[0],), tuple(dict.fromkeys(aspects)), warnings=tuple(warnings))


def _exploited(typed: str) -> Aspect:
    """Its sheet is not here, so only its shape can be checked: a sentence or a bracket behind it is free text."""
    name = typed.strip('" ')
    if not name or ". " in name or " (" in name:
        raise Mistake('"exploit" needs the name of an aspect, and a dash before any other words.')
    return Aspect(name, exploited=True)


def _unknown(term: Term, own: tuple[str, ...]) -> Mistake:
    cause = f'"{term.name}" is not an attribute or one of your aspects. Other aspects need "exploit".'
    first, _, rest = term.text.partition(" ")
    if meant := misspelling_of(term.name, own):
        return Misspelt(cause, term.name, meant)
    if rest and find(first, own):
        return Misspelt(cause, term.text, f"{first} {'+' if misspelling_of(rest, own) else '-'} {rest}")
    # Only what is written as a name can be someone else's aspect.
    named = term.name[0].isupper() and not spending_in(term)
    return Misspelt(cause, term.name, f"exploit {term.name}" if named else None)


def consequence_in(words: str) -> str:
    """The name in `Consequence: "Cut Arm" - it bleeds`. Empty if there is none."""
    name = words.partition(" - ")[0][:LONGEST_NAME].strip(' ."!')
    return "" if fold(name) in ("none", "nothing") else name


def _part_exploits(terms: Sequence[Term], own: tuple[str, ...]) -> list[Term]:
    """Read `Fire exploit Proud` as if it had its comma. What is exploited stays whole, as its sheet is not here."""
    parted: list[Term] = []
    for term in terms:
        found = _EXPLOIT.search(term.text)
        mine = re.sub(r"(?i)(?:^| )and$", "", term.text[: found.start()]) if found else term.text
        if mine:
            parted += split_conjunctions([Term.read(mine)], lambda name: find(name, own))
        if found:
            parted.append(Term.read(term.text[found.start() :].strip()))
    return parted
