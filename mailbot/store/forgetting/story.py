"""Taking a person out of one chronicle. What was published stays, and so do the ledger's numbers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace as amended
from typing import Any

from msgspec.structs import replace

from engine import Effect, Sheet, rule_set
from engine.margins import NOTES
from engine.orders import free_texts
from mailbot.play import visibility
from mailbot.play.actions import Action, ActionState, Proof, RequestKind
from mailbot.play.story import PageKind, Rulings, StoryPage
from mailbot.store.forgetting.people import Identity
from mailbot.store.forgetting.traces import GONE, Traces
from mailbot.store.records import Records
from mailbot.store.repository import Repository


class StoryEraser:
    """Each secret that it erases is added to `traces`."""

    def __init__(self, records: Records, chronicle: str, who: Identity, traces: Traces, counts: Counter[str]) -> None:
        self.records, self.id, self.traces, self.counts = records, chronicle, traces, counts
        self.people, self.present = who.ids_in(chronicle), records.chronicles.open(chronicle)
        self.erased: set[int] = set()
        # The tasks that erased actions began: a new name for each, by its character and its name.
        self._tasks: dict[tuple[str, str], str] = {}
        # The characters whose sheets they wrote or held.
        self._own: set[str] = set()

    def erase(self) -> list[str]:
        """Returns the names of the characters that become NPCs."""
        if not self.people:
            return []
        self._own = self._own_characters()
        for action in self._unpublished():
            self._erase_action(action)
        self._erase_requests()
        self._erase_from_sheets()
        for page in self.records.pages.each(each.id for each in self.records.pages.whole(self.id) if self._is_in(each)):
            self._erase_from(page)
        for turn in self.present.retcons.values():
            turn.exchange(self.erased)
        for turn in (*self.present.retcons.values(), *(scene.turn for scene in self.present.scenes.values())):
            self._strike_from(turn.rulings)
        return self._unseat()

    def published(self) -> Iterator[str]:
        """All that the list has read, and the names that everyone uses."""
        cast = self.present.cast
        yield from (name for each in (*cast.characters.values(), *cast.departed.values()) for name in each.names)
        yield from (each.text for each in self.records.actions.whole(self.id) if _was_posted(each))
        for page in visibility.readable(self.records.pages.whole(self.id), None):
            yield from (page.record.title, page.record.topic, page.record.narration)
            yield from (x for part in page.record.parts if visibility.is_public(part) for x in visibility.told_in(part))

    def _own_characters(self) -> set[str]:
        """Someone who has left is known by what they posted."""
        cast, actions = self.present.cast, self.records.actions.whole(self.id)
        posted = {each.character for each in actions if each.author in self.people and each.proof == Proof.LIST}
        everyone = (*cast.characters.values(), *cast.departed.values())
        return {each.id for each in everyone if each.player in self.people or (not each.player and each.id in posted)}

    def _unpublished(self) -> list[Action]:
        played, told = set[int](), set[int]()
        for page in self.records.pages.whole(self.id):
            played.update(part.action for part in page.record.parts)
            told.update(part.action for part in page.record.parts if visibility.is_public(part))
        own = (each for each in self.records.actions.whole(self.id) if each.author in self.people and each.text)
        # A post that was played in private, as for aiming at someone hidden, was on the list all the same.
        return [each for each in own if each.id not in told and not (each.id in played and _was_posted(each))]

    def _erase_action(self, action: Action) -> None:
        post = rule_set(self.present.rules).grammar.split(action.text)
        # Keywords and traits are nobody's secret.
        for text in (post.prose, *(free for line in post.lines for free in free_texts(line))):
            self.traces.add_secret(text)
        self.erased.add(action.id)
        self.counts["secret actions" if action.secret else "actions that were never published"] += 1
        self.records.actions.change(self.records.actions.get(action.id), text="", state=ActionState.VOID)

    def _erase_requests(self) -> None:
        requests = self.records.requests
        for request in requests.each(each.id for each in requests.whole(self.id) if each.asker in self.people):
            # Other people's sheets have the same words and numbers, and must not be cut.
            (self.traces.add_secret if request.kind == RequestKind.FACT else self.traces.add_mail)(request.text)
            self.counts["requests"] += 1
            requests.change(request, text="", npc="", open=False)

    def _is_theirs(self, page: StoryPage) -> bool:
        audience = page.record.audience
        return not audience.public and not self.people.isdisjoint(audience.people)

    def _is_in(self, page: StoryPage) -> bool:
        record = page.record
        actions = [*(record.setup.actions if record.setup else ()), *(part.action for part in record.parts)]
        return self._is_theirs(page) or not self.erased.isdisjoint(actions)

    def _erase_from(self, page: StoryPage) -> None:
        record, pages = page.record, self.records.pages
        if self._is_theirs(page):
            self.traces.add_secret(record.narration)
            self.counts["notes" if page.kind == PageKind.NOTE else "private words"] += 1
            pages.change(page, record=replace(record, narration="", topic=""), current=False)
            return
        if record.setup:
            record.setup.actions = [id for id in record.setup.actions if id not in self.erased]
            self._strike_from(record.setup.rulings)
        pages.change(page, record=replace(record, parts=[x for x in record.parts if x.action not in self.erased]))

    def _strike_from(self, rulings: Rulings) -> None:
        rulings.orders = {id: each for id, each in rulings.orders.items() if id not in self.erased}
        rulings.revealed -= self.erased
        rulings.timings = {id: each for id, each in rulings.timings.items() if (id, each.task) not in self._tasks}

    def _erase_from_sheets(self) -> None:
        """Rows that are marked as secret, and the names of secret tasks. Each task keeps a name of its own."""
        for entry in self.records.entries.whole(self.id):
            for effect in entry.effects:
                if effect.name == "declaration" and effect.amount in self.erased:
                    name = effect.section.partition(": ")[2]
                    self._tasks[effect.character, name] = f"{GONE} {effect.amount}"
                elif self._name(effect.character, effect.name, effect.section) != effect.name:
                    self.traces.add_secret(effect.name.partition(":")[2])
        ledger: list[Repository[Any]] = [self.records.entries, self.records.rewinds]
        for rows in ledger:
            for row in list(rows.whole(self.id)):
                if (effects := list(map(self._renamed, row.effects))) != row.effects:
                    rows.change(rows.get(row.id), effects=effects)
        for id, sheet in self.present.sheets.items():
            self.present.sheets[id] = Sheet(
                {
                    self._name(id, section): {self._name(id, name, section): n for name, n in numbers.items()}
                    for section, numbers in sheet.sections.items()
                }
            )

    def _renamed(self, effect: Effect) -> Effect:
        id = effect.character
        return amended(effect, section=self._name(id, effect.section), name=self._name(id, effect.name, effect.section))

    def _name(self, character: str, name: str, section: str = "") -> str:
        """Of a task's section, or of a row among the notes or in the section that remembers the last task."""
        if section == NOTES and character in self._own and (marked := visibility.MARKED_SECRET.match(name)):
            return f"{marked[0]} {GONE}"
        if section:
            return self._tasks.get((character, name), name) if section.endswith("task") else name
        kind, _, task = name.partition(": ")
        return f"{kind}: {new}" if kind == "secret task" and (new := self._tasks.get((character, task))) else name

    def _unseat(self) -> list[str]:
        cast = self.present.cast
        own = [each for each in cast.characters.values() if each.player in self.people]
        for character in own:
            character.player, character.npc = None, True
        for character in (*cast.characters.values(), *cast.departed.values()):
            if character.standing and self.records.actions.get(character.standing).author in self.people:
                character.standing = None
        for id in self.people & cast.people.keys():
            self.traces.add_secret("\n".join(cast.people.pop(id).signature))
        return [each.name for each in own]


def _was_posted(action: Action) -> bool:
    return not action.secret and action.state not in (ActionState.VOID, ActionState.STANDING_ORDER)
