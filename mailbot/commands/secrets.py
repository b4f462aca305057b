"""A storyteller's private word, and making a secret public."""

from engine import Mistake
from mailbot.commands.call import Call
from mailbot.letters.views import Button, Card, Copy, Kind


def tell(call: Call, name: str, text: str) -> str:
    table, character = call.table, call.character(name)
    player = table.player_of(character)
    if player is None:
        raise Mistake(f"{character.name} has no player to tell.")
    if not text.strip():
        raise Mistake("There is nothing after the colon.")
    card = Card(
        f"For {character.name} alone", story=text.strip(), copies=(Copy("To answer in private, reply:", "ask ..."),)
    )
    table.write(player, Kind.NOTICE, "A word from the storyteller", card, buttons=[Button("Answer", "ask ")])
    return f"Told to {character.name}'s player alone: {' '.join(text.split())}"


def reveal(call: Call, name: str) -> str:
    bench, character = call.bench, call.character(name.partition("/")[0])
    if character.hidden:
        raise Mistake(
            f"{character.name} is hidden. To bring it and its actions into view, write: show {character.name}"
        )
    found = [action for action in call.actions_of(character) if action.secret or (call.retcon and character.npc)]
    if not found:
        raise Mistake(f"{character.name} has no secret action in this turn. For a past one, begin with: retcon STAMP")
    call.check_unchanged(found)
    bench.revealed |= {action.id for action in found}
    call.table.redraft(bench)
    return f"{character.name}'s secret action will be in the resolution."
