"""The words on a sheet: specialities, headings and notes. A sheet holds only numbers, so the words are in the names."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from engine.lines import wrapped
from engine.names import fold
from engine.sheets import Change, Effect, Sheet

SPECIALITIES, GROUPS, NOTES = "specialities", "groups", "notes"


def labels_of(sheet: Sheet, section: str) -> dict[str, str]:
    """Each trait's speciality, or its heading. No trait has a colon in its name."""
    return {trait: words for trait, _, words in (row.partition(": ") for row in sheet[section])}


def write_label(character: str, sheet: Sheet, section: str, trait: str, words: str) -> list[Effect]:
    old = labels_of(sheet, section).get(trait)
    if not words or words == old:
        return []
    erased = [Effect(Change.DROP, character, section, f"{trait}: {old}")] if old else []
    return [*erased, Effect(Change.SET, character, section, f"{trait}: {words}", 1)]


def erase_labels(character: str, sheet: Sheet, trait: str) -> list[Effect]:
    labels = {section: labels_of(sheet, section).get(trait) for section in (SPECIALITIES, GROUPS)}
    return [Effect(Change.DROP, character, section, f"{trait}: {old}") for section, old in labels.items() if old]


def write_notes(character: str, sheet: Sheet, notes: Iterable[str]) -> list[Effect]:
    """`Clan: Brujah` takes the place of `Clan: Toreador`. Any other line is added."""
    lines = dict.fromkeys(filter(None, (" ".join(note.split()) for note in notes)))
    topics = set(map(_topic, lines))
    outdated = [old for old in sheet[NOTES] if old not in lines and _topic(old) in topics]
    erased = [Effect(Change.DROP, character, NOTES, old) for old in outdated]
    return erased + [Effect(Change.SET, character, NOTES, line, 1) for line in lines if line not in sheet[NOTES]]


def write_ratings(sheet: Sheet, ratings: Mapping[str, int]) -> str:
    """As in `Strength 2, Dexterity 4 (Graceful)`."""
    words = labels_of(sheet, SPECIALITIES)
    return ", ".join(
        f"{name} {rating} ({words[name]})" if name in words else f"{name} {rating}" for name, rating in ratings.items()
    )


def _topic(note: str) -> str:
    return fold(note.partition(":")[0])


def in_one_line(notes: Iterable[str]) -> str:
    """A sentence that a mail app has wrapped is whole again."""
    text = ""
    for above, note in pairwise(["", *notes]):
        text += (" " if wrapped(above, note) and note[0].islower() else "; " if above else "") + note
    return text.removeprefix("Notes: ")
