"""Commands that only read, each as far as its asker may see."""

from collections.abc import Iterator

from engine import Mistake
from engine.gametime import read_stamp, spell_duration, spell_stamp, write_stamp
from engine.names import listed
from engine.sheets import ASPECTS, BLANK, SCENE, write_numbers
from mailbot.commands.call import Call
from mailbot.letters.views import Card, Copy
from mailbot.store.game import Character
from mailbot.table import calendar, pages, receipts, requests, slots

_RECENT_PAGES = 3


def status(call: Call) -> str:
    table, person, game = call.table, call.person, call.table.game
    deadline = calendar.deadline_of(game)
    visible = [each for each in game.cast.values() if person.storyteller or not each.hidden or each.player == person.id]
    facts = {
        "Scene": game.scene,
        "Surroundings": write_numbers(game.sheets.get(SCENE, BLANK)[ASPECTS]),
        "Turn": spell_duration(game.turn) if game.turn else "free",
        "Deadline": "paused" if game.paused else calendar.spell_time(deadline) if deadline else "from the first action",
        "In the scene": listed(_label(call, each) for each in visible if each.in_scene),
        "Elsewhere": listed(_label(call, each) for each in visible if not each.in_scene),
        "Waiting for": listed(slots.awaited(table, person)) or "no player",
    }
    lines = tuple(_for_storyteller(call) if person.storyteller else _for_player(call))
    shown = {heading: text for heading, text in facts.items() if text}
    call.cards.append(
        Card(spell_stamp(game.clock), lines=lines, facts=shown, copies=calendar.subject_lines(table, person))
    )
    own = {character.name for character in table.controlled_by(person)}
    call.cards += [
        receipts.describe(table, each, reader=person) for each in slots.open_actions(table) if each.character in own
    ]
    call.buttons += calendar.action_buttons(table, table.played_by(person))
    return f"The open turn is {write_stamp(game.clock)}."


def _label(call: Call, character: Character) -> str:
    player = call.table.player_of(character)
    away = player is not None and player.away_until > call.table.now
    marks = [mark for mark, holds in {"NPC": character.npc, "hidden": character.hidden, "away": away}.items() if holds]
    marks += [player.address] if player and call.person.storyteller else []
    return f"{character.name} ({', '.join(marks)})" if marks else character.name


def _for_storyteller(call: Call) -> Iterator[str]:
    table, game = call.table, call.table.game
    if game.bench.draft and not game.bench.draft.stale:
        yield "The draft is waiting for your approval."
    yield from (f"The retcon of {write_stamp(start)} is waiting for your approval." for start in game.retcons)
    yield from (
        f"{requests.summary(table, request)}." for request in requests.open_requests(table)[-requests.MOST_SHOWN :]
    )


def _for_player(call: Call) -> Iterator[str]:
    table = call.table
    for character in table.played_by(call.person):
        later = table.records.actions.earliest(
            table.name, calendar.bound_of(table.game, table.game.clock), character.name
        )
        if later:
            yield f"{character.name} has an action waiting for {write_stamp(later.stamp)}."
    mine = [each for each in requests.open_requests(table) if each.sender == str(call.person.id)]
    if mine:
        yield f"Requests of yours that the storyteller has yet to answer: {len(mine)}."


def sheet(call: Call, name: str | None) -> str:
    table = call.table
    characters = [call.character(name)] if name else table.controlled_by(call.person)
    for character in characters:
        card = pages.sheet_card(table, character.name)
        if character.standing:
            card.facts["Standing order"] = receipts.words_for(
                table, table.records.actions.get(character.standing), call.person
            )
        call.cards.append(card)
    return "As approved so far." if characters else "The cast is empty."


def history(call: Call, stamp: str | None) -> str:
    table, shelf = call.table, call.table.records.pages
    if stamp:
        moment = read_stamp(stamp, table.game.clock)
        if not (page := shelf.turn_at(table.name, moment)):
            raise Mistake(
                f"No resolved turn holds {write_stamp(moment)}. The open one is {write_stamp(table.game.clock)}."
            )
        shown = list(pages.readable([page], call.person))
    else:
        # Facts that the reader may not see must not leave gaps that they could count.
        shown = list(pages.readable(shelf.latest(table.name, 10 * _RECENT_PAGES), call.person))[-_RECENT_PAGES:]
    call.cards += map(pages.page_card, shown)
    if stamp:
        return "Here it is."
    return "The newest is last. For an older turn, write: history STAMP" if shown else "Nothing has been resolved yet."


def how_to_post(call: Call) -> Card:
    table = call.table
    examples = "\n".join(keyword.example for keyword in table.rules.grammar.keywords)
    subjects = calendar.subject_lines(table, call.person)
    call.buttons += calendar.action_buttons(table, table.played_by(call.person))
    return Card(
        "Actions", copies=(*subjects, Copy("The orders that an action may hold, each on its own line:", examples))
    )
