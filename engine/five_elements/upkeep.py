"""Sheets under these rules: five attributes, aspects, consequences and the scene's AP."""

import re
from collections.abc import Mapping

from engine.five_elements.grammar import ATTRIBUTES, ELEMENTS, find_attribute
from engine.five_elements.house import HIGHEST_RATING, HouseRulings
from engine.house import check_range
from engine.margins import SPECIALITIES, labels_of, write_ratings
from engine.mistakes import Mistake
from engine.names import check_name, find, fold, listed, nearest, suggest
from engine.sheets import ASPECTS, BLANK, CONSEQUENCES, POINTS, TRAITS, Change, Effect, Sheet, fill, write_numbers
from engine.upkeep import EXPERIENCE, Upkeep, find_experience

_AP = ("AP", "action points")


class ElementsUpkeep(Upkeep):
    house: HouseRulings

    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        ratings = dict.fromkeys(ELEMENTS, 1)
        for typed, amount in traits.items():
            if not (attribute := find_attribute(typed)):
                raise Mistake(
                    f'"{typed}" is not an attribute.{suggest(typed, ATTRIBUTES)} They are {listed(ELEMENTS)}.'
                )
            ratings[attribute] = check_range(attribute, amount, 1, HIGHEST_RATING)
        own = {_aspect_name(typed): check_range(typed, amount, 1, HIGHEST_RATING) for typed, amount in aspects.items()}
        ap = scene[POINTS].get("ap", self.house.scene_ap)
        return fill(name, TRAITS, ratings) + fill(name, ASPECTS, own) + fill(name, POINTS, {"ap": ap})

    def sort_ratings(self, ratings: Mapping[str, int]) -> tuple[Mapping[str, int], Mapping[str, int]]:
        traits = {name: amount for name, amount in ratings.items() if find_attribute(name)}
        return traits, {re.sub(r"(?i)^aspects? ", "", name): ratings[name] for name in ratings if name not in traits}

    def rate(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        if find(what, _AP):
            return Effect(Change.SET, name, POINTS, "ap", check_range("AP", amount))
        if attribute := find_attribute(re.sub(r"(?i)^trait ", "", what)):
            return Effect(Change.SET, name, TRAITS, attribute, check_range(attribute, amount, 1, HIGHEST_RATING))
        if experience := find_experience(what, sheet):
            return Effect(Change.SET, name, TRAITS, experience, check_range(experience, amount))
        if marked := re.fullmatch(r"(?i)(aspect|consequence):? (.+)", what):
            return rate_aspect(name, sheet, ASPECTS if fold(marked[1]) == "aspect" else CONSEQUENCES, marked[2], amount)
        for section in (CONSEQUENCES, ASPECTS):
            if find(what, sheet[section]):
                return rate_aspect(name, sheet, section, what, amount)
        if meant := nearest(what, [*ELEMENTS, *sheet[ASPECTS], *sheet[CONSEQUENCES], "wounds"], cutoff=0.75):
            guess = "These rules have consequences, not wounds." if meant == "wounds" else f"Did you mean {meant}?"
            raise Mistake(f'{guess} For a new one, put "aspect" or "consequence" before its name.')
        return rate_aspect(name, sheet, ASPECTS, what, amount)

    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        return {"ap": sheet.points("ap"), "consequences": dict(sheet[CONSEQUENCES])}

    def copy_row(self, name: str, sheet: Sheet, what: str, amount: int, heading: str) -> list[Effect]:
        if find_attribute(what) or find(what, [*_AP, *EXPERIENCE]):
            return [self.rate(name, sheet, what, amount)]
        if marked := re.fullmatch(r"(?i)(aspect|consequence)s? (.+)", what):
            heading, what = marked[1], marked[2]
        harms = fold(heading).startswith("consequence") or (find(what, sheet[CONSEQUENCES]) and not marked)
        try:
            return [rate_aspect(name, sheet, CONSEQUENCES if harms else ASPECTS, what, amount)]
        except Mistake:  # Such as `Age 34`.
            return []

    def set_balance(self, name: str, sheet: Sheet, what: str, now: int, most: int) -> list[Effect]:
        return [self.rate(name, sheet, what, now)] if find(what, _AP) else []

    def is_rating(self, sheet: Sheet, what: str) -> bool:
        return bool(find_attribute(what) or find(what, sheet[ASPECTS]))

    def headings(self, sheet: Sheet) -> dict[str, str]:
        words = labels_of(sheet, SPECIALITIES)
        meanings = {name: dict.fromkeys([meaning, words.get(name, meaning)]) for name, meaning in ELEMENTS.items()}
        return {
            "Attributes": ", ".join(f"{name} {sheet.trait(name)} ({', '.join(meanings[name])})" for name in ELEMENTS),
            "Aspects": write_ratings(sheet, sheet[ASPECTS]) or "none",
            "AP": f"{sheet.points('ap')}",
            "Consequences": write_numbers(sheet[CONSEQUENCES]) or "none",
        }

    def condition(self, sheet: Sheet) -> list[str]:
        return [write_numbers(sheet[CONSEQUENCES]) or "No consequences", f"AP {sheet.points('ap')}"]


def _aspect_name(typed: str) -> str:
    if find_attribute(typed):
        raise Mistake(f'"{typed}" is the name of an attribute, so it cannot be an aspect.')
    return check_name(typed)


def rate_aspect(owner: str, sheet: Sheet, section: str, typed: str, amount: int) -> Effect:
    """Set an aspect or a consequence; 0 takes it away."""
    known = find(typed, sheet[section])
    if not amount and not known:
        raise Mistake(f'There is no "{typed}" to take away.{suggest(typed, sheet[section])}')
    check_range(typed, amount, most=HIGHEST_RATING if section == ASPECTS else 99)
    return Effect(Change.SET if amount else Change.DROP, owner, section, known or _aspect_name(typed), amount)
