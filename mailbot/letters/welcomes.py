"""The first letter that each person gets."""

from engine.names import listed
from mailbot.letters import pages, recall, subjects
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.play import visibility
from mailbot.play.cast import Character, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Welcomed


def welcome(chronicle: Chronicle, mail: Addressing, event: Welcomed, reader: Person) -> Letter:
    played = chronicle.cast.played_by(reader)
    cards = [card for character in played for card in _for_player(chronicle, mail, character)]
    buttons = [*subjects.action_buttons(chronicle, mail, played), Button("Help", "help")]
    if played:
        again = "To change your mind, post again under the same subject: the last one counts."
        cards.append(Card(text=(f"{again} To act in secret, send the same mail to {mail.bot} alone.",)))
    if reader.storyteller:
        cards[:0], buttons[:0] = [_for_storyteller(chronicle, mail)], [Button("Write the opening", "announce:\n")]
    return Letter(Kind.WELCOME, "Welcome", (*cards, *recall.story_so_far(chronicle, reader)), tuple(buttons))


def _for_storyteller(chronicle: Chronicle, mail: Addressing) -> Card:
    cast = listed(character.name for character in chronicle.cast.characters.values()) or "empty so far"
    text = (
        f"You are telling {mail.title}, under {chronicle.rules.title}. The cast is {cast}.",
        "Players post their actions to the list. When they have, you get a draft with the sums done. "
        "Reply with your rulings and your story, and nothing is posted until you write: approve",
    )
    label = "To begin, reply with the opening of your story. It is posted to the list:"
    return Card(text=text, copies=(Copy(label, "announce:\nRain falls on the yard ..."),))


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
