"""Commands from the shell. Whoever can run them can read the database, so they need no key."""

from engine import Mistake
from engine.names import listed
from mailbot.commands import keeping, obeying
from mailbot.commands.call import Origin
from mailbot.commands.script import read_script
from mailbot.games import Game, Games
from mailbot.letters import answers, rendering
from mailbot.letters.slips import Context, Item, ItemKind, TurnRef
from mailbot.play.alarm import STANDSTILL
from mailbot.play.cast import Person
from mailbot.reading import Refused
from mailbot.reading.notation import as_typed
from mailbot.store.rows import KeptFor


def take_commands(games: Games, address: str, title: str | None, text: str) -> tuple[str, bool]:
    """Returns the answer, and whether any line was not done."""
    address = address.lower()
    found = [games.named(title)] if title else games.of(address)
    if len(found) > 1:
        raise Mistake(f"{address} is in {listed(game.settings.title for game in found)}. Choose one with --chronicle.")
    if not found or not (person := found[0].chronicle.cast.person_at(address)):
        raise Mistake(f"{address} is not at {'that' if title else 'any'} table.")
    game = found[0]
    try:
        script = read_script(game.chronicle, person, as_typed(text))
    except Refused as refusal:
        raise Mistake(refusal.reason) from None
    replies = obeying.obey(game, Origin(person.id, _newest_letter(game, person)), script)
    for reply in replies:
        if reply.then:
            game.send(person, reply.then, reply.context)
    # The mailbox has not been read, so no deadline is judged.
    game.write_letters()
    games.attend([game.id], STANDSTILL)
    games.records.chronicles.sleep(game.id, 0)
    cards = [card for reply in replies for card in answers.cards(reply.answer)]
    undone = any(result.fate is not answers.Fate.DONE for reply in replies for result in reply.answer.results)
    return rendering.plain_cards(cards, game.settings.templates), undone or any(each.answer.wrong for each in replies)


def _newest_letter(game: Game, person: Person) -> Context:
    """The newest draft or preview, and the mail that `fix` would mend."""
    kept = [each for each in game.records.kept_mail.waiting(game.id, person.id) if not keeping.has_lapsed(game, each)]
    drafted = {turn.draft.sent: turn for turn in game.chronicle.turns() if turn.draft}
    turn = drafted.get(sent := max(drafted, default=0))
    mending = [each for each in kept if each.reason == KeptFor.MENDING][-1:]
    previews = [each for each in kept if each.reason == KeptFor.PREVIEW and each.written >= sent][-1:]
    items = tuple(Item(ItemKind.KEPT_MAIL, each.id) for each in (*previews, *mending))
    if previews or not (turn and turn.draft and person.storyteller):
        return Context(items=items)
    return Context(
        TurnRef(turn.start, turn.id, turn.retcon is not None),
        turn.draft.digest,
        played=tuple(turn.draft.actions),
        items=items,
        scene=turn.scene,
    )
