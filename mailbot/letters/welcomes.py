"""The first letters that a person gets."""

from engine.names import listed
from mailbot.letters import pages, recall, status, subjects
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.play import memory, visibility
from mailbot.play.cast import Character, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Invited, Welcomed


def invitation(chronicle: Chronicle, mail: Addressing, event: Invited, reader: Person) -> Letter:
    text = [
        f"{event.by.address} invites you to {mail.title}, a role-playing game that is played by mail. "
        f'It follows the rule text "{chronicle.rules.title}". I am the program that keeps its turns.',
        *[f"The players write to the list {mail.list}, so you would need to join that too."] * (not mail.relay),
    ]
    sheet = "join NAME:\n" + chronicle.rules.sample_sheet
    copies = (
        Copy("To play, reply with your character's name, and paste your sheet below it:", sheet),
        Copy("To read along without playing, reply:", "watch"),
        Copy("If you do not answer, you will hear no more from me."),
    )
    buttons = Button("Join", "join NAME:\n"), Button("Watch", "watch"), Button("No, thanks", "leave")
    return Letter(Kind.INVITATION, "An invitation", (Card(text=tuple(text), copies=copies),), buttons)


def welcome(chronicle: Chronicle, mail: Addressing, event: Welcomed, reader: Person) -> Letter:
    played, so_far = chronicle.cast.played_by(reader), recall.story_so_far(chronicle, reader)
    cards = [card for character in played for card in _for_player(chronicle, mail, character)]
    buttons = [*subjects.action_buttons(chronicle, mail, played), Button("Help", "help")]
    if played:
        again = "To change your mind, post again under the same subject: the last one counts."
        cards.append(Card(text=(f"{again} To act in secret, send the same mail to {mail.bot} alone.",)))
    if reader.storyteller:
        cards[:0] = _for_storyteller(chronicle, mail, reader, bool(so_far))
        buttons[:0] = [] if so_far else [Button("Write the opening", "announce:\n")]
    elif not played:
        copies = (Copy("To ask for a part, reply with this, and your sheet below it:", "join NAME:"),)
        cards.append(Card(text=(f"You are a reader of {mail.title}.",), copies=copies))
    if played or reader.storyteller:
        cards.append(Card(text=("To be spared letters that say only OK, where that is safe, reply: quiet",)))
    if mail.relay:
        talk = f"Mail to {mail.list} goes to the whole table. Mail to {mail.bot} stays private."
        cards.append(Card(text=(f"{talk} To stop all mail from this game, reply: leave",)))
    return Letter(Kind.WELCOME, "Welcome", (*cards, *so_far), tuple(buttons))


def _for_storyteller(chronicle: Chronicle, mail: Addressing, reader: Person, has_begun: bool) -> list[Card]:
    """One who joins a game that has begun is told how it stands."""
    cast = listed(character.name for character in chronicle.cast.characters.values()) or "empty so far"
    text = (
        f"You are telling {mail.title}, under {chronicle.rules.title}. The cast is {cast}.",
        "Players post their actions to the list. When they have, you get a draft with the sums done. "
        "Reply with your rulings and your story, and nothing is posted until you write: approve",
    )
    invite = Copy("To ask people to play, reply with their addresses:", "invite ann@example.org, ben@example.org")
    label = "To begin, reply with the opening of your story. It is posted to the list:"
    copies = [invite] * (len(chronicle.cast.people) == len(chronicle.cast.storytellers()))
    copies += [] if has_begun else [Copy(label, "announce:\nRain falls on the yard ...")]
    scenes = chronicle.scenes.values() if has_begun else ()
    state = (card for scene in scenes for card in status.status(chronicle, mail, scene, reader))
    return [Card(text=text, copies=tuple(copies)), *state, *recall.notes(memory.notes_of(chronicle, reader))]


def _for_player(chronicle: Chronicle, mail: Addressing, character: Character) -> list[Card]:
    name, sheet = character.name, chronicle.sheets[character.id]
    to = mail.list if visibility.known([character], None) else f"{mail.bot} alone, since {name} is hidden,"
    copies = (
        Copy(
            f"To act, send a new mail (not a reply) to {to} with this subject:",
            subjects.subject_for(chronicle, mail, character),
        ),
        Copy(
            f"Tell what {name} does in your own words. If it might fail, add an order on a line of its own:",
            f"{chronicle.rules.example(sheet)} - what you try",
        ),
    )
    return [
        Card(text=(f"You play {name} in {mail.title}.",), copies=copies),
        pages.sheet_card(chronicle.rules, name, sheet),
    ]
