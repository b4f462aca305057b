"""What `status`, `sheet` and `help` show, each as far as its reader may see."""

from collections.abc import Iterator

from engine.gametime import spell_duration, spell_stamp, write_stamp
from engine.names import listed
from engine.sheets import ASPECTS, BLANK, write_numbers
from mailbot.letters import notices, pages, receipts, subjects
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Card, Copy
from mailbot.letters.wording import phrasebook, spell_time
from mailbot.play import drafting, requests, slots, visibility
from mailbot.play.cast import Character, Person, Role
from mailbot.play.chronicle import Chronicle
from mailbot.play.scene import Scene


def status(chronicle: Chronicle, mail: Addressing, scene: Scene, reader: Person) -> list[Card]:
    cast, paused = visibility.known(chronicle.cast.in_scene(scene.id), reader), scene.paused is not None
    known = slots.as_known_to(chronicle, scene, reader)
    awaited = slots.awaited(chronicle, known)
    facts = {
        "Scene": scene.name if len(chronicle.scenes) > 1 else scene.title,
        "Surroundings": write_numbers(chronicle.sheets.get(scene.surroundings, BLANK)[ASPECTS]),
        "Turn": spell_duration(scene.length) if scene.length else "free",
        "Deadline": "paused" if paused else spell_time(scene.due) if scene.due else "from the first action",
        "In the scene": listed(_label(chronicle, each, reader) for each in cast if each.present),
        "Elsewhere": listed(_label(chronicle, each, reader) for each in cast if not each.present),
        "Waiting for": listed(each.name for each in awaited) or "no player",
    }
    first = scene is (chronicle.first_scene if reader.storyteller else chronicle.scene_for(reader))
    lines = (
        tuple(_for_storyteller(chronicle) if reader.storyteller else _for_player(chronicle, reader)) if first else ()
    )
    shown = {heading: text for heading, text in facts.items() if text}
    copies = subjects.subject_lines(chronicle, mail, reader) if first else ()
    card = Card(spell_stamp(scene.clock), lines=lines, facts=shown, copies=copies)
    actions = slots.open_actions(chronicle, scene)
    own = (each for each in actions if visibility.sees_sheet(reader, chronicle.cast[each.character]))
    table = (
        {x.name: chronicle.rules.in_brief(chronicle.sheets[x.id]) for x in cast if x.present}
        if reader.storyteller
        else {}
    )
    return [
        card,
        *[Card("Wounds and points", facts=table)] * bool(table),
        *(receipts.describe(chronicle, action, reader, known) for action in own),
    ]


def _label(chronicle: Chronicle, character: Character, reader: Person) -> str:
    player = chronicle.cast.player_of(character)
    away = player is not None and player.away_until > chronicle.now
    marks = [mark for mark, holds in {"NPC": character.npc, "hidden": character.hidden, "away": away}.items() if holds]
    marks += [player.address] if player and reader.storyteller else []
    return f"{character.name} ({', '.join(marks)})" if marks else character.name


def _for_storyteller(chronicle: Chronicle) -> Iterator[str]:
    for turn in chronicle.turns():
        if turn.retcon:
            yield f"The retcon of {write_stamp(turn.start)} is waiting for your approval."
        elif drafting.shown(chronicle, turn):
            which = f" of {chronicle.scene_at(turn).name}" if len(chronicle.scenes) > 1 else ""
            yield f"The draft{which} is waiting for your approval."
    people = chronicle.cast.people.values()
    for label, those in {
        "Invited, and not here yet": [each for each in people if each.role == Role.GUEST],
        "Readers": [each for each in people if each.role == Role.READER],
        "Suspended, as their mail bounces": [each for each in people if each.suspended],
    }.items():
        yield from [f"{label}: {listed(each.address for each in those)}."] * bool(those)
    yield from (f"{notices.summary(chronicle, each)}." for each in requests.newest(chronicle))


def _for_player(chronicle: Chronicle, reader: Person) -> Iterator[str]:
    for character in chronicle.cast.played_by(reader):
        scene = chronicle.scene_of(character)
        for later in chronicle.archive.actions.upcoming(chronicle.id, scene.bound_of(scene.clock), character.id):
            yield f"{character.name} has an action waiting for {write_stamp(later.stamp)}."
            break
    if mine := chronicle.archive.requests.count_from(chronicle.id, reader.id):
        yield f"Requests of yours that the storyteller has yet to answer: {mine}."


def proven(routes: dict[str, tuple[bool, bool]]) -> Card:
    """By address: whether its direct mail is known to come signed, and whether its posts are."""
    if not any(map(any, routes.values())):
        return Card(text=("No mail is known to come signed, so a post is taken on its sender's address.",))
    facts = {
        address: listed(way for way, signed in zip(("mail to me", "posts"), ways, strict=True) if signed) or "nothing"
        for address, ways in routes.items()
    }
    return Card(
        "What comes signed", ("Where mail is known to come signed, any that is not waits for confirm.",), facts=facts
    )


def sheet(chronicle: Chronicle, character: Character, reader: Person) -> Card:
    card = pages.sheet_card(chronicle.rules, character.name, chronicle.sheets[character.id])
    if character.standing:
        words = visibility.words_for(chronicle, reader, chronicle.archive.actions.get(character.standing))
        card.facts["Standing order"] = words or "set by the storyteller"
    return card


def how_to_post(chronicle: Chronicle, mail: Addressing, reader: Person) -> Card:
    examples = "\n".join(keyword.example for keyword in chronicle.rules.grammar.keywords)
    orders = Copy("The orders that an action may hold, each on its own line:", examples)
    return Card("Actions", copies=(*subjects.subject_lines(chronicle, mail, reader), orders))


def help_card(chapter: str, usages: list[str]) -> Card:
    lines = phrasebook()["help"]
    return Card(lines[f"chapter {chapter}"], facts={usage: lines[usage] for usage in usages})
