"""Deciding, once for each action of a turn, who may ever see it."""

import re
from dataclasses import replace

from engine import Declaration, Outcome, Resolution, Slot
from engine.outcomes import Note
from mailbot.store.rows import Action, Part, StoryPage
from mailbot.table import slots
from mailbot.table.names import masked
from mailbot.table.table import Table

# An unread line such as `Action: she runs for the door`, which has no pool or target in it.
_READS_AS_PROSE = re.compile(r"(?!.*\bwith\b)\w+:(?: [^\s\d+]+){3,}")


def parts_of(table: Table, slot: Slot, resolution: Resolution, published: StoryPage | None) -> list[Part]:
    """One part for each action that was played, or whose task has ended, in the order of their outcomes."""
    declarations = {declaration.id: declaration for declaration in slot.declarations}
    ids = [each.declaration for each in resolution.outcomes] + resolution.played
    ids += [note.declaration for note in resolution.notes]
    # A retcon shows nobody more than the turn did.
    witnesses = {part.action: part.witness for part in published.record.parts} if published else {}
    parts = []
    for action in table.records.actions.each(dict.fromkeys(ids)):
        declared = declarations.get(action.id)
        outcomes = [outcome for outcome in resolution.outcomes if outcome.declaration == action.id]
        notes = [note for note in resolution.notes if note.declaration == action.id]
        involved = {action.character, *(outcome.target for outcome in outcomes)}
        public = not _is_secret(declared, notes) and involved.isdisjoint(_hidden(table, slot, declared))
        witness = witnesses.get(action.id, _witness(table, action))
        words = _words(table, action) if declared else ""
        part = Part(action.id, action.character, words, public, witness, outcomes, [note.text for note in notes])
        if action.by_storyteller and (public or witness):
            _mask(table, part)
        parts.append(part)
    return parts


def _is_secret(declared: Declaration | None, notes: list[Note]) -> bool:
    return declared.private if declared else any(note.secret for note in notes)


def _hidden(table: Table, slot: Slot, declared: Declaration | None) -> set[str]:
    """Whoever is hidden now and, unless the storyteller reveals the action, whoever was at the time."""
    now = {character.name for character in table.game.cast.values() if character.hidden}
    return now if declared and declared.revealed else now | {figure.name for figure in slot.cast if figure.hidden}


def _witness(table: Table, action: Action) -> int | None:
    """A secret stays with the person who wrote it, whoever plays the character later."""
    if action.secret and not action.by_storyteller:
        return action.author
    character = table.game.cast.get(action.character)
    return character.player if character else None


def _words(table: Table, action: Action) -> str:
    """The prose, without the order lines and their numbers."""
    post = table.rules.grammar.split(action.text)
    if action.by_storyteller or not post.lines or action.character not in table.game.cast:
        return post.prose
    unread = [fault.line for _, fault in slots.hand_of(table, [action]).faults]
    return "\n".join([post.prose, *filter(_READS_AS_PROSE.fullmatch, unread)]).strip()


def _mask(table: Table, part: Part) -> None:
    def mask(text: str) -> str:
        return masked(table, None if part.public else part.witness, text)

    def mask_outcome(outcome: Outcome) -> Outcome:
        return replace(outcome, deed=mask(outcome.deed), story=tuple(map(mask, outcome.story)))

    part.words, part.notes = mask(part.words), list(map(mask, part.notes))
    part.outcomes = list(map(mask_outcome, part.outcomes))
