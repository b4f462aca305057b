"""Telling a defender of an attack at once, and of its being called off."""

from engine.outcomes import Challenge
from mailbot.letters.views import Card, Copy, Kind
from mailbot.store.game import Person
from mailbot.store.rows import Matter
from mailbot.table import actions, calendar, receipts, slots
from mailbot.table.table import Table


def tell_defenders(table: Table) -> None:
    game = table.game
    challenges = table.rules.challenges(game.sheets, slots.open_slot(table))
    told, game.wait.challenged = game.wait.challenged, {(c.declaration, c.attacker, c.defender) for c in challenges}
    standing = {(attacker, defender) for _, attacker, defender in game.wait.challenged}
    for attacker, defender in sorted({(attacker, defender) for _, attacker, defender in told} - standing):
        if player := _player(table, defender):
            text = f"{attacker} no longer attacks {defender}. A Defend that answers no attack costs nothing."
            card = Card(text=(text,), copies=calendar.subject_lines(table, player))
            table.write(player, Kind.NOTICE, "An attack is off", card)
    for challenge in challenges:
        is_news = (challenge.declaration, challenge.attacker, challenge.defender) not in told
        if is_news and (player := _player(table, challenge.defender)):
            _tell(table, player, challenge)


def _player(table: Table, name: str) -> Person | None:
    return table.player_of(table.game.cast[name]) if name in table.game.cast else None


def _tell(table: Table, player: Person, challenge: Challenge) -> None:
    name = challenge.defender
    own = [
        each
        for each in slots.open_actions(table)
        if (each.character, each.author, each.secret) == (name, player.id, False)
    ]
    post = own[0] if own else actions.compose(table, player, Matter(character=name), mail=0, proven=False)
    card = Card(
        title=f"{challenge.attacker} attacks {name}",
        facts={"Score": f"{challenge.score}, with {challenge.attribute}", "Stakes": challenge.stakes or "not stated"},
        warnings=("Your answer replaces what you have posted for this turn, so keep that in it.",) if own else (),
        copies=(
            Copy(
                f"Answer on {table.settings.list}, as a new mail with this subject:", calendar.subject_for(table, name)
            ),
            Copy("Defend with any attribute that fits, adding aspects, or back down:", "\n".join(challenge.answers)),
        ),
    )
    buttons = [receipts.repost_button(table, post, line.partition(":")[0], line) for line in challenge.answers]
    table.write(player, Kind.NOTICE, f"{name} is attacked", card, buttons=buttons)
