"""Slots: which one a stamp belongs to, and the subject line that reaches it."""

from datetime import UTC, datetime, timedelta

from engine.gametime import spell_duration, spell_stamp, write_stamp
from mailbot.letters.views import Button, Copy, Invitation
from mailbot.store.game import Character, Game, Person
from mailbot.table.table import Table

# A stamp further ahead than this is likelier a slip of the thumb, such as pm for am, than a plan.
_FAR_WHEN_FREE, _FAR_IN_TURNS = timedelta(hours=12), 12


def slot_of(game: Game, stamp: datetime) -> datetime:
    """The start of the slot that holds a stamp at or after the clock."""
    return game.clock + (stamp - game.clock) // game.turn * game.turn if game.turn else game.clock


def bound_of(game: Game, start: datetime) -> datetime:
    """The first stamp that is not in the slot. A free turn takes them all."""
    return start + game.turn if game.turn else datetime.max


def next_clock(game: Game, stamps: list[datetime]) -> datetime:
    if game.turn:
        return game.clock + game.turn
    return max([game.clock, *stamps]).replace(second=0) + timedelta(minutes=1)


def far_ahead(game: Game, whose: str, stamp: datetime) -> list[str]:
    """A warning, if one is due."""
    lead = stamp - game.clock
    if lead < (game.turn * _FAR_IN_TURNS if game.turn else _FAR_WHEN_FREE):
        return []
    effect = "It waits for that turn." if game.turn else "Approving it will move the clock there."
    return [f"{whose}'s stamp, {write_stamp(stamp)}, is {spell_duration(lead)} ahead of the clock. {effect}"]


def deadline_of(game: Game) -> float | None:
    since = game.wait.since
    return None if since is None or game.paused is not None else since + game.deadline.total_seconds()


def restart_deadline(table: Table) -> None:
    game = table.game
    game.wait.since, game.wait.overdue = table.now if game.paused is None else game.paused, False


def spell_time(moment: float) -> str:
    """A moment of real time, which unlike game time has a zone."""
    return f"{spell_stamp(datetime.fromtimestamp(moment, UTC).replace(second=0))} UTC"


def subject_for(table: Table, name: str, stamp: datetime | None = None) -> str:
    return f"[{table.title}] {name} - {write_stamp(stamp or table.game.clock)}"


def invitation(table: Table, clock: datetime) -> Invitation:
    """The deadline is a length, not a date, so that a draft can show the very text that will be posted."""
    game = table.game
    if game.paused is not None:
        deadline = "The chronicle is paused: no deadline is running."
    else:
        deadline = f"Deadline: {spell_duration(game.deadline)} from this post."
    subjects = [subject_for(table, name, clock) for name in _invited(table)]
    return Invitation(spell_stamp(clock), tuple(subjects), deadline)


def _invited(table: Table) -> list[str]:
    return [each.name for each in table.game.cast.values() if each.in_scene and not (each.npc or each.hidden)] or [
        "Name"
    ]


def list_buttons(table: Table, clock: datetime) -> tuple[Button, ...]:
    to = table.settings.list
    return tuple(Button(f"Post for {name}", subject=subject_for(table, name, clock), to=to) for name in _invited(table))


def action_buttons(table: Table, characters: list[Character]) -> list[Button]:
    buttons = []
    for character in characters:
        subject, whose = subject_for(table, character.name), f" ({character.name})" if len(characters) > 1 else ""
        buttons.append(Button(f"Post my action{whose}", subject=subject, to=table.settings.list))
        buttons.append(Button(f"Act in secret{whose}", subject=subject))
    return buttons


def subject_lines(table: Table, person: Person) -> tuple[Copy, ...]:
    label = f"Post your next action to {table.settings.list}, as a new mail with this subject:"
    return tuple(Copy(label, subject_for(table, each.name)) for each in table.played_by(person))
