"""What people have sent that still bears on play: actions, and whatever waits for someone's word."""

from collections.abc import Iterator
from datetime import datetime

import sqlalchemy as sa

from mailbot.store.rows import Action, ActionState, Held, HeldKind
from mailbot.store.schema import actions, held
from mailbot.store.shelf import Shelf

_STANDS = sa.select(actions).filter_by(chronicle=sa.bindparam("chronicle"), state=ActionState.STANDS.value)
_BETWEEN = _STANDS.where(actions.c.stamp >= sa.bindparam("start"), actions.c.stamp < sa.bindparam("end"))


class Actions(Shelf[Action]):
    table, row = actions, Action

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        # Posts come in runs for one slot, so each chronicle's last slot is kept at hand.
        self._slot: dict[str, tuple[datetime, datetime, dict[int, Action]]] = {}
        self._touched: dict[str, dict[int, Action]] = {}

    def add(self, row: Action) -> Action:
        self._note(super().add(row))
        return row

    def change(self, row: Action, **values: object) -> None:
        super().change(row, **values)
        self._note(row)

    def _note(self, action: Action) -> None:
        self._touched.setdefault(action.chronicle, {})[action.id] = action
        if slot := self._slot.get(action.chronicle):
            slot[2][action.id] = action

    def between(self, chronicle: str, start: datetime, end: datetime) -> list[Action]:
        """The actions that stand from `start` up to `end`, oldest first. It waits for no writes."""
        slot = self._slot.get(chronicle)
        if slot is None or slot[0] != start or slot[1] != end:
            saved = {each.id: each for each in self._read(_BETWEEN, chronicle=chronicle, start=start, end=end)}
            slot = self._slot[chronicle] = start, end, saved | self._touched.get(chronicle, {})
        stands = ActionState.STANDS
        found = [each for each in slot[2].values() if each.state == stands and start <= each.stamp < end]
        return sorted(found, key=lambda action: action.id)

    def earliest(self, chronicle: str, start: datetime, character: str | None = None) -> Action | None:
        query = self._where(chronicle=chronicle, state=ActionState.STANDS).where(actions.c.stamp >= start)
        query = query.filter_by(character=character) if character else query
        return self._first(query.order_by(actions.c.stamp))

    def furthest(self, chronicle: str) -> Action | None:
        query = self._where(chronicle=chronicle, state=ActionState.STANDS)
        return self._first(query.order_by(actions.c.stamp.desc()))

    def standing(self, chronicle: str) -> Iterator[Action]:
        return self._stream(self._where(chronicle=chronicle, state=ActionState.STANDS).order_by(actions.c.stamp))

    def from_mail(self, mail: int) -> list[Action]:
        return self._find(self._where(mail=mail))


class Holds(Shelf[Held]):
    table, row = held, Held

    def waiting(self, chronicle: str, *kinds: HeldKind, sender: str | None = None) -> list[Held]:
        query = self._where(chronicle=chronicle, open=True).where(held.c.kind.in_(kinds or list(HeldKind)))
        found = self._find(query.filter_by(sender=sender) if sender else query)
        return sorted(found, key=lambda each: each.id)

    def from_mail(self, mail: int) -> list[Held]:
        return self._find(self._where(mail=mail))

    def close(self, *matters: Held) -> None:
        for each in matters:
            self.change(each, open=False)
