"""The first letter that each person gets."""

from engine.names import listed
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Person
from mailbot.table import calendar, pages
from mailbot.table.table import Table


def greet_newcomers(table: Table) -> None:
    for person in table.game.people.values():
        if not person.welcomed:
            person.welcomed, characters = True, table.played_by(person)
            cards = _for_player(table, person)
            buttons = [*calendar.action_buttons(table, characters), Button("Help", "help")]
            if person.storyteller:
                cards[:0], buttons[:0] = _for_storyteller(table), [Button("Write the opening", "announce:\n")]
            table.write(person, Kind.WELCOME, "Welcome", *cards, buttons=buttons)


def _for_storyteller(table: Table) -> list[Card]:
    cast = listed(character.name for character in table.game.cast.values()) or "empty so far"
    text = (
        f"You are telling {table.title}, under {table.rules.title}. The cast is {cast}.",
        "Players post their actions to the list. When they have, you get a draft with the sums done. "
        "Reply with your rulings and your story, and nothing is posted until you write: approve",
    )
    opening = Copy(
        "To begin, reply with the opening of your story. It is posted to the list:",
        "announce:\nRain falls on the yard ...",
    )
    return [Card(text=text, copies=(opening,))]


def _for_player(table: Table, person: Person) -> list[Card]:
    cards = []
    for character in table.played_by(person):
        name, sheet = character.name, table.game.sheets[character.name]
        copies = (
            Copy(
                f"To act, send a new mail (not a reply) to {table.settings.list} with this subject:",
                calendar.subject_for(table, name),
            ),
            Copy(
                f"Tell what {name} does in your own words. If it might fail, add an order on a line of its own:",
                f"{table.rules.example(sheet)} - what you try",
            ),
        )
        cards += [Card(text=(f"You play {name} in {table.title}.",), copies=copies), pages.sheet_card(table, name)]
    if cards:
        text = (
            "To change your mind, post again: the last one counts. "
            f"To act in secret, send the same mail to {table.hall.config.address} alone.",
        )
        cards.append(Card(text=text))
    return cards
