"""The owner's view of every chronicle, as `mailbot status` prints it."""

from typing import Any

from msgspec.structs import asdict

from engine.gametime import write_stamp
from mailbot.store.rows import LetterState
from mailbot.table import calendar, slots
from mailbot.table.table import Hall, Table


def overview(hall: Hall, with_actions: bool) -> dict[str, Any]:
    chronicles = {table.title: _chronicle(table, with_actions) for table in hall.begun()}
    return {"chronicles": chronicles, "mail": mail_tally(hall)}


def mail_tally(hall: Hall) -> dict[str, int]:
    records = hall.records
    unsent, refused = records.outbox.count(LetterState.UNSENT), records.outbox.count(LetterState.PARKED)
    return records.inbox.tally()._asdict() | {"unsent": unsent + records.slips.count(), "refused": refused}


def _chronicle(table: Table, with_actions: bool) -> dict[str, Any]:
    game, deadline = table.game, calendar.deadline_of(table.game)
    drafts = [
        {"slot": write_stamp(start), "retcon": bool(bench.page), "outcomes": list(map(asdict, bench.draft.verdicts))}
        for start, bench in (*game.retcons.items(), (game.clock, game.bench))
        if bench.draft and not bench.draft.stale
    ]
    return {
        "clock": write_stamp(game.clock),
        "scene": game.scene,
        "paused": game.paused is not None,
        "deadline": calendar.spell_time(deadline) if deadline else None,
        "awaited": slots.awaited(table, slots.ONLOOKER),
        "characters": {name: table.rules.balances(game.sheets[name]) for name in game.cast},
        "actions": _actions(table) if with_actions else [],
        "drafts": drafts,
    }


def _actions(table: Table) -> list[dict[str, Any]]:
    latest = {}
    for action in sorted(table.records.actions.standing(table.name), key=lambda action: action.id):
        latest[calendar.slot_of(table.game, action.stamp), action.character, action.secret] = action.text
    return [
        {"character": character, "slot": write_stamp(slot), "secret": secret, "text": text}
        for (slot, character, secret), text in sorted(latest.items(), key=lambda item: item[0][0])
    ]
