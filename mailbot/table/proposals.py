"""A slot worked out, but not yet approved: the open one, or a past one under retcon."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256

import msgspec

from engine import Figure, Outcome, Resolution, Sheet, Slot, World, apply
from mailbot.store.game import Bench
from mailbot.store.rows import Action, Part, Record, StoryPage
from mailbot.table import ledger, slots
from mailbot.table.names import masked
from mailbot.table.table import Table

_READS_AS_PROSE = re.compile(r"(?!.*\bwith\b)\w+:(?: [^\s\d+]+){3,}")


@dataclass(frozen=True)
class Proposal:
    table: Table
    bench: Bench
    slot: Slot
    before: World
    resolution: Resolution
    # The page that a retcon would supersede.
    published: StoryPage | None

    @property
    def start(self) -> datetime:
        return self.slot.start

    @cached_property
    def after(self) -> dict[str, Sheet]:
        return apply(self.before, self.resolution.effects)

    @cached_property
    def record(self) -> Record:
        """The page of the story that approval would write."""
        bench, slot = self.bench, self.slot
        return Record(
            scene=self.published.record.scene if self.published else self.table.game.scene,
            narration=bench.narration,
            parts=_parts(self.table, slot, self.resolution, self.published),
            retconned=self.published is not None,
            cast=list(slot.cast),
            bench=Bench(bench.rulings, bench.timings, bench.revealed, actions=[each.id for each in slot.declarations]),
            bystanders=self.resolution.bystanders,
        )

    @property
    def gist(self) -> str:
        """What a plain `approve` agrees to: the verdicts and the sheets."""
        verdicts = sorted((outcome.label, outcome.verdict or "") for outcome in self.resolution.outcomes)
        return sha256(msgspec.json.encode((verdicts, self.after), order="sorted")).hexdigest()

    @property
    def orders(self) -> dict[str, tuple[int, int]]:
        return {outcome.label: (outcome.declaration, outcome.place) for outcome in self.resolution.outcomes}


def propose(table: Table, bench: Bench) -> Proposal:
    published = table.records.pages.get(bench.page) if bench.page else None
    if published:
        known = {figure.name for figure in published.record.cast}
        cast = published.record.cast + [figure for figure in slots.figures(table) if figure.name not in known]
        slot = past_slot(table, published, bench, cast)
        before: World = ledger.sheets_before(table, published.place or 0)
    else:
        slot, before = slots.open_slot(table), table.game.sheets
    return Proposal(table, bench, slot, before, table.rules.resolve(before, slot), published)


def past_slot(table: Table, page: StoryPage, bench: Bench, cast: list[Figure]) -> Slot:
    return slots.slot_for(table, page.start, page.end, cast, table.records.actions.each(bench.actions), bench)


def _parts(table: Table, slot: Slot, resolution: Resolution, published: StoryPage | None) -> list[Part]:
    """One part for each action that was played or has come to its end, in the order of their outcomes."""
    declarations = {declaration.id: declaration for declaration in slot.declarations}
    outcomes: dict[int, list[Outcome]] = {}
    for outcome in resolution.outcomes:
        outcomes.setdefault(outcome.declaration, []).append(outcome)
    ids = dict.fromkeys([*outcomes, *resolution.played, *(note.declaration for note in resolution.notes)])
    hidden_now = {character.name for character in table.game.cast.values() if character.hidden}
    hidden_then = {figure.name for figure in slot.cast if figure.hidden}
    witnesses = {part.action: part.witness for part in published.record.parts} if published else {}
    parts = []
    for action in table.records.actions.each(ids):
        declared, own = declarations.get(action.id), outcomes.get(action.id, [])
        notes = [note for note in resolution.notes if note.declaration == action.id]
        hidden = hidden_now if declared and declared.revealed else hidden_now | hidden_then
        secret = declared.private if declared else any(note.secret for note in notes)
        public = not secret and hidden.isdisjoint([action.character, *(outcome.target for outcome in own)])
        witness = witnesses[action.id] if action.id in witnesses else _witness(table, action)
        words = _words(table, action) if declared else ""
        part = Part(action.id, action.character, words, public, witness, own, [note.text for note in notes])
        parts.append(_masked(table, part) if action.by_storyteller and (public or witness) else part)
    return parts


def _witness(table: Table, action: Action) -> int | None:
    """A secret stays with the person who wrote it, whoever plays the character later."""
    if action.secret and not action.by_storyteller:
        return action.author
    character = table.game.cast.get(action.character)
    return character.player if character else None


def _words(table: Table, action: Action) -> str:
    """The prose, without the order lines and their numbers. A player's `Action: she runs` is prose too."""
    post = table.rules.grammar.split(action.text)
    if action.by_storyteller or not post.lines or action.character not in table.game.cast:
        return post.prose
    unread = [fault.line for _, fault in slots.hand_of(table, [action]).faults]
    return "\n".join([post.prose, *(line for line in unread if _READS_AS_PROSE.fullmatch(line))]).strip()


def _masked(table: Table, part: Part) -> Part:
    def mask(text: str) -> str:
        return masked(table, None if part.public else part.witness, text)

    outcomes = [replace(each, deed=mask(each.deed), story=tuple(map(mask, each.story))) for each in part.outcomes]
    return msgspec.structs.replace(part, words=mask(part.words), outcomes=outcomes, notes=list(map(mask, part.notes)))
