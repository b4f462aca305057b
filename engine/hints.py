"""Noticing story that says what only an order can do. Each rule set lists what to look for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.hands import Hand
from engine.keywords import SPEND
from engine.posts import Grammar

_SPEECH = re.compile(r'"[^"\n]*"|“[^“”\n]*”|^>.*', re.MULTILINE)
_UNREAL = re.compile(
    r"(?:\b(?:not|never|no|nobody|nor|without|refus\w+|if|unless|until|would|had|once|whether)|n['’]t)\b[^.!?,;]*$",
    re.IGNORECASE,
)
_LOOK_BACK = 40
_BLOWS = "attack|blow|punch|swing|strike|blade|sword|knife|kick|thrust|stab|lunge|shot|bullet|claw|fist"


class Wording(NamedTuple):
    pattern: str
    # One of these is in every match. Most stories have none, and are spared the pattern.
    telltales: tuple[str, ...] = ("",)


DEFENCE = Wording(
    rf"\b(?:dodges?|parry|parries|blocks?|ducks?|deflects?|sidesteps?) (?:(?:the|his|her|its|their|any|\w+['’]s) )"
    rf"(?:next |first )?(?:{_BLOWS})s?\b"
    r"|\bdefends? (?:(?:my|him|her|it)self|themselves)\b|\bdefends? with\b"
    r"|\b(?:I|tries to|try to|ready to) (?:defend|dodge|parry)(?= ?(?:[.!,)]|$))",
    ("dodge", "parr", "block", "duck", "deflect", "sidestep", "defend"),
)
HEALING = Wording(r"^[-*(\[ ]{0,4}heal(?:ing)?(?::[* ]*| )\d\d?\b(?!/)", ("heal",))
# A line that says nothing else, such as `spend 1 blood`, is meant as an order even if the sheet has no such pool.
_BARE_SPENDING = Wording(
    r"^[-*(\[ ]{0,4}(?:I )?(?:spend(?:s|ing)?|spent) (?:\d\d? |(?:an?|one|two|three) (?=points? of |\w+ points?\b))"
    r"(?!(?:second|minute|hour|day|night|week|month|year|turn|round|dollar|buck)s?\b)"
    r"(?:points? of )?\w+(?: pool| points?)?(?=[.!*)\] ]*$)",
    ("spen",),
)


class Hint(NamedTuple):
    wording: Wording
    # The orders which, if there is one, show that the writer has not forgotten.
    unless: tuple[str, ...]
    advice: str
    # Whether it is looked for in the description of an order too.
    in_orders: bool = False


def warnings_of(hints: Iterable[Hint], hand: Hand, grammar: Grammar) -> Iterator[str]:
    posts = [grammar.split(declaration.text) for declaration in hand.declarations]
    tried = {line.keyword.name for post in posts for line in post.lines}
    story = _SPEECH.sub("", "\n".join(post.prose for post in posts))
    orders = "\n".join(move.order.text for move in hand.with_riders())
    advice = 'To pay from a pool, add a line such as "Spend: 1 POOL". The storyteller can give you a pool you lack.'
    for end in (line.loose_end for post in posts for line in post.lines if line.loose_end):
        yield f'"{end}" stays in the story. If it is the end of the order above it, post again with that on one line.'
    warned: list[str] = []
    for hint in [*hints, Hint(_BARE_SPENDING, (SPEND.name, "Cash"), advice)]:
        words = _stated(hint, f"{story}\n{orders * hint.in_orders}") if tried.isdisjoint(hint.unless) else ""
        if words and not any(earlier in words for earlier in warned):
            warned.append(words)
            yield f'"{words}" is only story, and changes no number. {hint.advice}'


def _stated(hint: Hint, story: str) -> str:
    """The words that say it, unless they are denied or only supposed."""
    if not any(map(story.lower().__contains__, hint.wording.telltales)):
        return ""
    for found in re.finditer(hint.wording.pattern, story.replace("\r", ""), re.IGNORECASE | re.MULTILINE):
        if not _UNREAL.search(found.string, max(0, found.start() - _LOOK_BACK), found.start()):
            return found[0].strip()
    return ""


def spending_of(what: str) -> Wording:
    """As in `spends a point of Blood` and `(2 Blood)`."""
    verb, count = r"\b(?:spend(?:s|ing)?|burn(?:s|ing)?|cash(?:es|ing)?(?: in)?) ", r"(?:an?|one|two|three|\d\d?) ?"
    pattern = rf"(?:{verb}{count}|(?<=[(\[])\d\d? ?)(?:points? of )?(?:{what})\b"
    return Wording(pattern, ("spend", "burn", "cash", "(", "["))
