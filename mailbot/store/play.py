"""What people have sent that still bears on play: actions and requests."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from mailbot.play.actions import Action, ActionState, Request
from mailbot.store.repository import Repository
from mailbot.store.schema import actions, requests

_STANDS = sa.select(actions).filter_by(chronicle=sa.bindparam("chronicle"), state=ActionState.STANDS.value)
_FURTHEST = _STANDS.order_by(actions.c.stamp.desc()).limit(1)
_BETWEEN = _STANDS.where(actions.c.stamp >= sa.bindparam("start"), actions.c.stamp < sa.bindparam("end"))
_OPEN_REQUESTS = sa.select(requests).filter_by(chronicle=sa.bindparam("chronicle"), open=True)


class _Slot(NamedTuple):
    start: datetime
    end: datetime
    # Each character's, and under None everyone's.
    standing: defaultdict[str | None, dict[int, Action]]

    def note(self, action: Action) -> None:
        for standing in (self.standing[None], self.standing[action.character]):
            if self.start <= action.stamp < self.end and action.state == ActionState.STANDS:
                standing[action.id] = action
            else:
                standing.pop(action.id, None)


class Actions(Repository[Action]):
    table, row = actions, Action

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        # Posts come in runs for one slot, so the stretch of each chronicle that was last asked for is kept at hand.
        self._slot: dict[str, _Slot] = {}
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
            slot.note(action)

    def between(self, chronicle: str, start: datetime, end: datetime, by: str | None = None) -> list[Action]:
        """The actions that stand from `start` up to `end`, oldest first. It waits for no writes."""
        slot = self._slot.get(chronicle)
        if slot is None or start < slot.start or slot.end < end:
            slot = self._slot[chronicle] = _Slot(start, end, defaultdict(dict))
            saved = self._read(_BETWEEN, chronicle=chronicle, start=start, end=end)
            for action in (*saved, *self._touched.get(chronicle, {}).values()):
                slot.note(action)
        return [action for _, action in sorted(slot.standing[by].items()) if start <= action.stamp < end]

    def release(self) -> None:
        super().release()
        self._slot, self._touched = {}, {}

    def upcoming(self, chronicle: str, start: datetime, character: str | None = None) -> Iterator[Action]:
        """Those that stand from `start` on, by their stamps."""
        query = self._where(chronicle=chronicle, state=ActionState.STANDS).where(actions.c.stamp >= start)
        return self._stream((query.filter_by(character=character) if character else query).order_by(actions.c.stamp))

    def furthest(self, chronicle: str) -> Action | None:
        return next(iter(self._find(_FURTHEST, chronicle=chronicle)), None)

    def from_mail(self, mail: int) -> list[Action]:
        return self._find(self._where(mail=mail))


class Requests(Repository[Request]):
    table, row = requests, Request

    def waiting(self, chronicle: str) -> list[Request]:
        return self._find(_OPEN_REQUESTS.order_by(requests.c.id), chronicle=chronicle)

    def newest(self, chronicle: str, most: int) -> list[Request]:
        """Of those that wait, oldest first."""
        return self._find(_OPEN_REQUESTS.order_by(requests.c.id.desc()).limit(most), chronicle=chronicle)[::-1]

    def without_action(self, chronicle: str) -> list[Request]:
        return self._find(_OPEN_REQUESTS.filter_by(action=None).order_by(requests.c.id), chronicle=chronicle)

    def count_from(self, chronicle: str, asker: int) -> int:
        return self._count(requests.c.chronicle == chronicle, requests.c.open == sa.true(), requests.c.asker == asker)
