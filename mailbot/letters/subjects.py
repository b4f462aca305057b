"""How to reach a turn: the subject lines and buttons that letters offer."""

from dataclasses import dataclass
from datetime import datetime

from engine.gametime import spell_duration, spell_stamp, write_stamp
from engine.sheets import ASPECTS, BLANK, write_numbers
from mailbot.letters.views import Button, Copy, Invitation
from mailbot.play import slots, visibility
from mailbot.play.actions import Action
from mailbot.play.cast import Character, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.scene import UNTITLED, Scene
from mailbot.reading.notation import as_typed, without_pictures

CONFIRM, NOT_ME = Button("Confirm", "confirm"), Button("This was not me", "not me")
_LONGEST_BODY = 600


@dataclass(frozen=True)
class Addressing:
    """A chronicle's tag, and where its mail goes."""

    title: str
    list: str
    bot: str
    relay: bool = False

    def subject(self, name: str, stamp: datetime) -> str:
        return f"[{self.title}] {name} - {write_stamp(stamp)}"


def subject_for(chronicle: Chronicle, mail: Addressing, character: Character) -> str:
    return mail.subject(character.name, slots.fresh_stamp(chronicle, chronicle.scene_of(character)))


def subject_lines(chronicle: Chronicle, mail: Addressing, person: Person) -> tuple[Copy, ...]:
    def label(character: Character) -> str:
        if visibility.known([character], None):
            return f"Post your next action to {mail.list}, as a new mail with this subject:"
        return f"{character.name} is hidden, so send its actions to {mail.bot} alone, with this subject:"

    return tuple(Copy(label(each), subject_for(chronicle, mail, each)) for each in chronicle.cast.played_by(person))


def action_buttons(chronicle: Chronicle, mail: Addressing, characters: list[Character]) -> tuple[Button, ...]:
    buttons = []
    for character in characters:
        subject, whose = subject_for(chronicle, mail, character), f" ({character.name})" if len(characters) > 1 else ""
        if visibility.known([character], None):
            buttons.append(Button(f"Post my action{whose}", subject=subject, to=mail.list))
        buttons.append(Button(f"Act in secret{whose}", subject=subject))
    return tuple(buttons)


def in_scene(chronicle: Chronicle, subject: str, title: str) -> str:
    """While several scenes are live, a subject says which it is about."""
    return f"{subject} - {title or UNTITLED}" if len(chronicle.scenes) > 1 else subject


def as_body(text: str) -> str:
    """For a button. Mail apps cut a very long link short, and half an action is worse than none."""
    text = as_typed(without_pictures(text))
    return text if len(text) <= _LONGEST_BODY else ""


def repost_button(mail: Addressing, name: str, action: Action, label: str) -> Button:
    """Opens the action for editing, since a new post replaces all of it."""
    return Button(
        label,
        as_body(action.text),
        mail.subject(name, action.moved_from or action.stamp),
        "" if action.secret else mail.list,
    )


def invitation(
    chronicle: Chronicle, mail: Addressing, scene: Scene, clock: datetime
) -> tuple[Invitation, tuple[Button, ...]]:
    """The deadline is a length, not a date, so that a draft can show the very text that will be posted."""
    if scene.paused is not None:
        deadline = f"The {'scene' if len(chronicle.scenes) > 1 else 'chronicle'} is paused: no deadline is running."
    else:
        deadline = f"Deadline: {spell_duration(scene.deadline)} from this post."
    cast = visibility.known(chronicle.cast.in_scene(scene.id), None)
    subjects = {
        name: mail.subject(name, clock) for name in [x.name for x in cast if x.present and not x.npc] or ["Name"]
    }
    buttons = tuple(Button(f"Post for {name}", subject=subject, to=mail.list) for name, subject in subjects.items())
    aspects = write_numbers(chronicle.sheets.get(scene.surroundings, BLANK)[ASPECTS])
    return Invitation(spell_stamp(clock), tuple(subjects.values()), deadline, aspects), buttons
