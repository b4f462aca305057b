"""What the clock brings about at one table: challenges, reminders, skipped slots and drafts."""

from engine.gametime import spell_stamp, write_stamp
from engine.outcomes import Challenge
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Bench
from mailbot.table import calendar, drafts, publishing, slots
from mailbot.table.names import masked
from mailbot.table.table import Table

MOST_NUDGES = 2


class Alarm:
    """Judges times against how far the mail has been read, and remembers the first that is still to come."""

    def __init__(self, horizon: float) -> None:
        self.horizon = horizon
        self.next: float | None = None

    def passed(self, moment: float | None) -> bool:
        if moment is not None and moment > self.horizon:
            self.next = min(moment, self.next or moment)
        return moment is not None and moment <= self.horizon


def attend(table: Table, horizon: float) -> None:
    """Do all that is due, then let the table sleep until something else will be."""
    game, alarm = table.game, Alarm(horizon)
    for person in game.people.values():
        alarm.passed(person.away_until)
    _skip_empty_slots(table, alarm)
    for challenge in table.rules.challenges(game.sheets, slots.open_slot(table)):
        _challenge(table, challenge)
    game.wait.challenged |= {action.id for action in slots.open_actions(table)}
    # Retcons go last: the storyteller who asked for one expects it to be the newest letter.
    for bench in (game.bench, *game.retcons.values()):
        if not bench.draft or bench.draft.stale:
            if bench.page or _ready(table, alarm):
                drafts.issue(table, bench)
            bench.wanted = False
        _nudge(table, bench, alarm)
    if not game.bench.draft or game.bench.draft.stale:
        _remind(table, alarm)
    table.records.games.sleep(table.name, alarm.next)


def _settled(table: Table) -> float:
    return table.game.wait.changed + table.settings.settle.total_seconds()


def _ready(table: Table, alarm: Alarm) -> bool:
    game, bench = table.game, table.game.bench
    if bench.wanted and (bench.called or bench.draft):
        return True
    deadline, posted = calendar.deadline_of(game), bool(slots.open_actions(table))
    overdue = alarm.passed(deadline) and posted
    if overdue and game.wait.changed <= (deadline or 0):
        return True
    complete = bench.called or overdue or (posted and not slots.awaited(table))
    return complete and (bench.wanted or alarm.passed(_settled(table)))


def _skip_empty_slots(table: Table, alarm: Alarm) -> None:
    game, shelf = table.game, table.records.actions
    if not game.turn or game.bench.called or game.bench.narration or slots.open_actions(table):
        return
    later = shelf.earliest(table.name, game.clock)
    if not later:
        return
    moved_on = all(shelf.earliest(table.name, game.clock, name) for name in slots.awaited(table))
    if (moved_on or alarm.passed(calendar.deadline_of(game))) and alarm.passed(_settled(table)):
        publishing.move_clock(table, calendar.slot_of(game, later.stamp))


def _challenge(table: Table, challenge: Challenge) -> None:
    game = table.game
    player = table.player_of(game.cast[challenge.defender])
    if not player or challenge.declaration in game.wait.challenged:
        return
    subject = calendar.subject_for(table, challenge.defender)
    by_storyteller = table.records.actions.get(challenge.declaration).by_storyteller
    stakes = masked(table, player.id, challenge.stakes) if by_storyteller else challenge.stakes
    card = Card(
        title=f"{challenge.attacker} attacks {challenge.defender}",
        facts={"Score": f"{challenge.score}, with {challenge.attribute}", "Stakes": stakes or "not stated"},
        copies=(
            Copy(f"Answer on {table.settings.list}, under this subject:", subject),
            Copy("with one of these lines, adding any aspects:", "\n".join(challenge.answers)),
        ),
    )
    buttons = [Button(line.partition(":")[0], line, subject, table.settings.list) for line in challenge.answers]
    table.write(player, Kind.NOTICE, f"{challenge.defender} is attacked", card, buttons=buttons)


def _remind(table: Table, alarm: Alarm) -> None:
    game, deadline = table.game, calendar.deadline_of(table.game)
    if deadline is None or game.bench.called:
        return
    if alarm.passed(deadline):
        # After downtime the moment for a reminder has gone by too, and none is sent.
        if not game.wait.overdue and not slots.open_actions(table):
            text = f"The deadline for {write_stamp(game.clock)} has passed, and nobody has posted. The turn stays open."
            copies = (
                Copy("To prompt the table, reply with text under:", "announce:"),
                Copy("To resolve it anyway:", "draft"),
            )
            table.tell_storytellers("Nobody has posted", Card(text=(text,), copies=copies))
        game.wait.overdue = True
    elif not game.wait.reminded and alarm.passed(deadline - game.deadline.total_seconds() / 4):
        game.wait.reminded = True
        missing = slots.awaited(table)
        for person in game.people.values():
            if characters := [each for each in table.played_by(person) if each.name in missing]:
                card = Card(
                    text=(
                        f"The table is waiting for you. The deadline is {calendar.spell_time(deadline)}.",
                        *(
                            f"After that, {c.name} {'plays the standing order' if c.standing else 'does nothing'}."
                            for c in characters
                        ),
                    ),
                    copies=(
                        *publishing.subject_lines(table, person),
                        Copy("If you cannot play for now, reply:", "away"),
                    ),
                )
                buttons = [*calendar.action_buttons(table, characters), Button("Do not wait for me", "away")]
                table.write(person, Kind.REMINDER, f"Your turn: {spell_stamp(game.clock)}", card, buttons=buttons)


def _nudge(table: Table, bench: Bench, alarm: Alarm) -> None:
    """A slow storyteller gets as long as the players did, and the bot never publishes by itself."""
    game, draft = table.game, bench.draft
    if not draft or draft.stale or game.paused is not None:
        return
    while bench.nudges < MOST_NUDGES and alarm.passed(draft.sent + game.deadline.total_seconds()):
        bench.nudges, draft.sent = bench.nudges + 1, max(table.now, alarm.horizon)
        start = table.records.pages.get(bench.page).start if bench.page else game.clock
        command = f"retcon {write_stamp(start)}" if bench.page else "draft"
        card = Card(
            text=(f"The draft for {write_stamp(start)} is waiting. Nothing is posted until you approve it.",),
            copies=(Copy("To be sent it again, reply:", command),),
        )
        for storyteller in table.storytellers():
            buttons = [Button("Send it again", command)]
            table.write(storyteller, Kind.REMINDER, "A draft is waiting", card, buttons=buttons, topic=f"nudge {start}")
