"""Chasing: one reminder for a missing player, and two at most for a slow storyteller."""

from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Bench, Character, Person
from mailbot.table import calendar, slots
from mailbot.table.alarm import Alarm
from mailbot.table.table import Table

MOST_NUDGES = 2


def remind_players(table: Table, alarm: Alarm) -> None:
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
        for person in game.people.values():
            # By what each may know: the lack of a reminder must not tell of a secret attack.
            missing = slots.awaited(table, person)
            if characters := [each for each in table.played_by(person) if each.name in missing]:
                _remind(table, person, characters, deadline)


def _remind(table: Table, person: Person, characters: list[Character], deadline: float) -> None:
    text = [f"The table is waiting for you. The deadline is {calendar.spell_time(deadline)}."]
    for character in characters:
        fate = "plays the standing order" if character.standing else "does nothing"
        text.append(f"After that, {character.name} {fate}.")
    copies = (*calendar.subject_lines(table, person), Copy("If you cannot play for now, reply:", "away"))
    buttons = [*calendar.action_buttons(table, characters), Button("Do not wait for me", "away")]
    subject = f"Your turn: {spell_stamp(table.game.clock)}"
    table.write(person, Kind.REMINDER, subject, Card(text=tuple(text), copies=copies), buttons=buttons)


def remind_storytellers(table: Table, bench: Bench, alarm: Alarm) -> None:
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
