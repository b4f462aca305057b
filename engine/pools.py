"""Named pools such as `Blood 7/10`: what is in them, and the most that they hold."""

import re

from engine.house import check_range
from engine.names import check_name, find, fold
from engine.sheets import Change, Effect, Sheet

POOLS, _SIZES = "pools", "pool sizes"


def pools_of(sheet: Sheet) -> dict[str, tuple[int, int]]:
    return {name: (sheet[POOLS].get(name, 0), most) for name, most in sheet[_SIZES].items()}


def find_pool(typed: str, sheet: Sheet) -> str | None:
    """`Blood`, `Blood Pool` and `blood points` are one pool."""
    return find(typed, sheet[_SIZES]) or next((name for name in sheet[_SIZES] if _stem(name) == _stem(typed)), None)


def write_pool(character: str, sheet: Sheet, typed: str, now: int, most: int) -> list[Effect]:
    name = find_pool(typed, sheet) or check_name(typed)
    check_range(name, now, most=check_range(f"The size of {name}", most, least=1))
    return [Effect(Change.SET, character, POOLS, name, now), Effect(Change.SET, character, _SIZES, name, most)]


def drop_pool(character: str, name: str) -> list[Effect]:
    return [Effect(Change.DROP, character, section, name) for section in (POOLS, _SIZES)]


def _stem(name: str) -> str:
    return re.sub(r"(?<=.)(?:pool|points?)$", "", fold(name))
