"""Checking the numbers that a table may choose: house rulings and ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, TypeVar

from engine.mistakes import Mistake
from engine.names import listed, suggest

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

House = Mapping[str, int | bool | Sequence[int | str]]
Rulings = TypeVar("Rulings", bound="DataclassInstance")
HIGHEST = 999


def overrule(defaults: Rulings, house: House) -> Rulings:
    """The default house rulings with a chronicle's own laid over them. Each must have its default's shape."""
    known = asdict(defaults)
    for key, value in house.items():
        if key not in known:
            raise Mistake(f'"{key}" is not a house ruling.{suggest(key, known)} These rules have {listed(known)}.')
        default = known[key]
        if isinstance(default, tuple) and isinstance(default[0], str):
            if not _is_list_of(str, value):
                raise Mistake(f"{key} must be a list of names, such as {list(default)}.")
        elif isinstance(default, tuple):
            if not isinstance(value, Sequence) or not _is_list_of(int, value) or len(value) != len(default):
                raise Mistake(f"{key} must be a list of {len(default)} numbers, such as {list(default)}.")
        elif type(value) is not type(default):
            raise Mistake(f"{key} must be {'true or false' if isinstance(default, bool) else 'a whole number'}.")
        for number in value if isinstance(value, Sequence) else [value]:
            if isinstance(number, int):
                check_range(key, number)
    return replace(defaults, **house)


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list | tuple) and all(type(each) is kind for each in value)


def check_range(what: str, amount: int, least: int = 0, most: int = HIGHEST) -> int:
    if not least <= amount <= most:
        raise Mistake(f"{what} must be from {least} to {most}, not {amount}.")
    return amount
