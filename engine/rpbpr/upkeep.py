"""Sheets under these rules: dots in groups, AP, Willpower, wounds and gear."""

import re
from collections.abc import Mapping

from engine.house import check_range
from engine.margins import GROUPS, labels_of, write_ratings
from engine.mistakes import Mistake
from engine.names import check_name, find, find_by_word, fold, nearest, suggest
from engine.rpbpr.gear import Gear, discard, gear_of
from engine.rpbpr.grammar import ABILITIES, ATTRIBUTES, DAMAGE, KNOWN, find_trait, read_pool, sheet_spelling
from engine.rpbpr.house import LEVELS, OUT, RESERVE
from engine.rpbpr.tasks import describe_tasks
from engine.sheets import BLANK, POINTS, TRAITS, Change, Effect, Sheet, fill
from engine.terms import read_terms
from engine.upkeep import Upkeep, find_experience, is_experience

_BALANCES = ("ap", "bonus_ap", "willpower", "wounds")
_BALANCE_SPELLINGS = {fold(name): name for name in _BALANCES} | {
    "actionpoints": "ap",
    "wp": "willpower",
    "currentwillpower": "willpower",
    "temporarywillpower": "willpower",
    "tempwillpower": "willpower",
    "willpowerpoints": "willpower",
    "wound": "wounds",
}
_PERMANENT = ("permanent Willpower", "Willpower rating")
_FIELDS = ("lore ", "crafts ", "science ", "academics ", "performance ")
_OWN_HEADINGS = ("AP", "Willpower", "Wounds", "Gear", "Tasks")
_USUAL_GROUPS = {trait: group for group, traits in (ATTRIBUTES | {"Abilities": ABILITIES}).items() for trait in traits}


class RpbprUpkeep(Upkeep):
    def enrol(
        self, name: str, traits: Mapping[str, int], aspects: Mapping[str, int], scene: Sheet = BLANK
    ) -> list[Effect]:
        if aspects:
            raise Mistake("These rules have no aspects: list them as traits.")
        dots: dict[str, int] = {}
        for typed, amount in traits.items():
            trait = sheet_spelling(check_name(typed))
            if find(trait, dots):
                raise Mistake(f"{trait} is given twice.")
            dots[trait] = check_range(trait, amount)
        points = dict.fromkeys(_BALANCES, 0) | {"ap": RESERVE, "willpower": dots.get("Willpower", 0)}
        for balance in ("ap", "wounds"):
            if given := find(balance, dots):
                points[balance] = check_range(given, dots.pop(given), most=OUT if balance == "wounds" else 99)
        return fill(name, TRAITS, dots) + fill(name, POINTS, points)

    def rate(self, name: str, sheet: Sheet, what: str, amount: int) -> Effect:
        check_range(what, amount)
        if balance := _BALANCE_SPELLINGS.get(fold(what)):
            if balance == "wounds":
                check_range(what, amount, most=OUT)
            return Effect(Change.SET, name, POINTS, balance, amount)
        if find(what, _PERMANENT):
            return Effect(Change.SET, name, TRAITS, "Willpower", amount)
        if new := re.fullmatch(r"(?i)trait (.+)", what):
            trait = sheet_spelling(check_name(new[1]))
            return Effect(Change.SET, name, TRAITS, find(trait, sheet[TRAITS]) or trait, amount)
        known = find_experience(what, sheet) or find(what, sheet[TRAITS]) or find_trait(what, sheet)
        if not known and (meant := nearest(what, [*_BALANCES, *sheet[TRAITS], *KNOWN], cutoff=0.75)):
            raise Mistake(f"Did you mean {meant}? For a new trait, write: set {name} trait {what} {amount}")
        return Effect(Change.SET, name, TRAITS, known or check_name(what), amount)

    def balances(self, sheet: Sheet) -> dict[str, int | dict[str, int]]:
        return {name: sheet.points(name) for name in _BALANCES}

    def copy_row(self, name: str, sheet: Sheet, what: str, amount: int, heading: str) -> list[Effect]:
        trait = "Willpower" if find(what, _PERMANENT) else sheet_spelling(what)
        if trait == "Willpower":
            # It starts full, and after that only a lower rating changes what is left of it.
            left = min(amount, sheet.points("willpower")) if sheet.trait(trait) or sheet.points("willpower") else amount
            kept = left == sheet.points("willpower")
            return fill(name, TRAITS, {trait: amount}) + fill(name, POINTS, {} if kept else {"willpower": left})
        if fold(what) in _BALANCE_SPELLINGS or is_experience(what):
            return [self.rate(name, sheet, what, amount)]
        return fill(name, TRAITS, {find(what, sheet[TRAITS]) or find(trait, sheet[TRAITS]) or trait: amount})

    def set_balance(self, name: str, sheet: Sheet, what: str, now: int, most: int) -> list[Effect]:
        balance = _BALANCE_SPELLINGS.get(fold(what))
        if balance != "willpower":
            return [self.rate(name, sheet, what, now)] if balance else []
        check_range("Current Willpower", now, most=check_range("Willpower", most))
        return fill(name, TRAITS, {"Willpower": most}) + fill(name, POINTS, {balance: now})

    def is_rating(self, sheet: Sheet, what: str) -> bool:
        # Lore Fae is a field of Lore, but Medicine Pouch may well be a pool.
        return bool(find(sheet_spelling(what), _USUAL_GROUPS)) or what.lower().startswith(_FIELDS)

    def ceiling(self, sheet: Sheet, section: str, row: str) -> int | None:
        if section == POINTS:
            return {"wounds": OUT, "willpower": sheet[TRAITS].get("Willpower")}.get(row)
        return super().ceiling(sheet, section, row)

    def is_out(self, sheet: Sheet) -> bool:
        return sheet.points("wounds") >= OUT

    def rest(self, name: str, sheet: Sheet) -> list[Effect]:
        return fill(name, POINTS, {"ap": max(RESERVE, sheet.points("ap"))})

    def heal(self, name: str, sheet: Sheet, amount: int) -> list[Effect]:
        return self.adjust(name, sheet, "wounds", -check_range("Healing", amount, least=1))

    def gear(self, name: str, sheet: Sheet, typed: str) -> list[Effect]:
        what, *damage = (part.strip(" .") for part in re.split(r"[,:=]| - ", typed, maxsplit=1))
        if not any(damage):
            raise Mistake(f"Gear needs a name, a comma and its damage, as in: gear {name}: knife, Strength + 1")
        what, owned = check_name(what), gear_of(sheet)
        if fold(damage[0]) == "none":
            if not (known := find_by_word(what, owned)):
                raise Mistake(f'{name} has no "{what}" to take away.{suggest(what, owned)}')
            return [discard(name, known)]
        if find(what, [*sheet[TRAITS], *KNOWN]):
            raise Mistake(f'"{what}" is the name of a trait, so it cannot be gear.')
        what, pool = find(what, owned) or what, read_pool(DAMAGE, read_terms(damage[0]), sheet)
        if pool.options or not (pool.traits or pool.amount):
            raise Mistake("The damage of gear is traits and a number, such as Strength + 2.")
        return [discard(name, what), *Gear(pool.traits, check_range("Damage", pool.amount)).write(name, what)]

    def headings(self, sheet: Sheet) -> dict[str, str]:
        ap, bonus, wounds = sheet.points("ap"), sheet.points("bonus_ap"), sheet.points("wounds")
        headings = {heading: write_ratings(sheet, dots) for heading, dots in _in_groups(sheet).items()} | {
            "AP": f"{ap}, and {bonus} bonus" if bonus else f"{ap}",
            "Willpower": f"{sheet.points('willpower')} current, {sheet.trait('Willpower')} permanent",
            "Wounds": f"{wounds} ({LEVELS[wounds]})",
            "Gear": ", ".join(f"{what} ({gear.spell()})" for what, gear in gear_of(sheet).items()),
            "Tasks": describe_tasks(sheet),
        }
        return {heading: text for heading, text in headings.items() if text}

    def condition(self, sheet: Sheet) -> list[str]:
        wounds, bonus, left = sheet.points("wounds"), sheet.points("bonus_ap"), sheet.points("willpower")
        parts = [f"{LEVELS[wounds]} ({wounds})" if wounds else LEVELS[0]]
        parts.append(f"AP {sheet.points('ap')} + {bonus} bonus" if bonus else f"AP {sheet.points('ap')}")
        permanent = sheet.trait("Willpower")
        return [*parts, f"Willpower {left}/{permanent}"] if left or permanent else parts


def _in_groups(sheet: Sheet) -> dict[str, dict[str, int]]:
    """Under the headings that they were pasted with, or else the usual ones. Attributes come first, as on paper."""
    pasted = {trait: group for trait, group in labels_of(sheet, GROUPS).items() if not find(group, _OWN_HEADINGS)}
    groups: dict[str, dict[str, int]] = {group: {} for group in ATTRIBUTES}
    others: dict[str, int] = {}
    for trait, dots in sheet[TRAITS].items():
        if trait == "Willpower" or is_experience(trait):
            continue
        if heading := pasted.get(trait) or _USUAL_GROUPS.get(trait):
            groups.setdefault(find(heading, groups) or heading, {})[trait] = dots
        else:
            others[trait] = dots
    groups.setdefault("Other traits", {}).update(others)
    return dict(sorted(groups.items(), key=lambda group: all(_USUAL_GROUPS.get(x) not in ATTRIBUTES for x in group[1])))
