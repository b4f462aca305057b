"""What the clock brings about at one table: skipped slots, challenges, drafts and reminders."""

from mailbot.store.game import Bench
from mailbot.table import calendar, challenges, drafts, publishing, reminders, slots
from mailbot.table.alarm import Alarm
from mailbot.table.table import Table


def attend(table: Table, horizon: float) -> None:
    """Do all that is due, then let the table sleep until something else will be."""
    game, alarm = table.game, Alarm(horizon)
    for person in game.people.values():
        alarm.passed(person.away_until)
    _skip_empty_slots(table, alarm)
    challenges.tell_defenders(table)
    # Retcons go last: the storyteller who asked for one expects it to be the newest letter.
    for bench in (game.bench, *game.retcons.values()):
        if _lacks_draft(bench) and (bench.page or _ready(table, alarm)):
            drafts.issue(table, bench)
        bench.wanted = False
        reminders.remind_storytellers(table, bench, alarm)
    if _lacks_draft(game.bench):
        reminders.remind_players(table, alarm)
    table.records.games.sleep(table.name, alarm.next)


def _lacks_draft(bench: Bench) -> bool:
    return not bench.draft or bench.draft.stale


def _settled(table: Table) -> float:
    return table.game.wait.changed + table.settings.settle.total_seconds()


def _ready(table: Table, alarm: Alarm) -> bool:
    """Whether the open slot should be drafted now."""
    game, bench, deadline = table.game, table.game.bench, calendar.deadline_of(table.game)
    if not bench.called and not slots.open_actions(table):
        return False
    overdue = alarm.passed(deadline)
    if overdue and game.wait.changed <= (deadline or 0):
        return True
    excused = bench.draft.excused if bench.draft else set()
    wait_is_over = bench.called or overdue or excused.issuperset(slots.awaited(table))
    if bench.wanted:
        return wait_is_over or bench.draft is not None
    return wait_is_over and alarm.passed(_settled(table))


def _skip_empty_slots(table: Table, alarm: Alarm) -> None:
    game, shelf = table.game, table.records.actions
    if not game.turn or game.bench.called or slots.open_actions(table):
        return
    later = shelf.earliest(table.name, game.clock)
    if not later:
        return
    moved_on = all(shelf.earliest(table.name, game.clock, name) for name in slots.awaited(table))
    if (moved_on or alarm.passed(calendar.deadline_of(game))) and alarm.passed(_settled(table)):
        publishing.move_clock(table, calendar.slot_of(game, later.stamp))
