"""Keys: being able to read a person's mail is the only proof of being that person."""

from collections.abc import Iterable

from mailbot.games import Game, Games
from mailbot.letters import notices
from mailbot.play import drafting
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.store.rows import Key


def is_listed(games: Games, mail: Mail) -> bool:
    return mail.via_list or not mail.recipients.isdisjoint(games.directory.lists)


def holder(games: Games, key: Key) -> tuple[Game, Person] | None:
    """Whose key it is, if they are still at the table."""
    if key.chronicle not in games:
        return None
    game = games[key.chronicle]
    person = game.chronicle.cast.people.get(key.person)
    return (game, person) if person else None


def revoke_exposed(games: Games, typed: Iterable[str], mail: Mail | None) -> set[str]:
    """Revoke each key that this mail showed to the list or to a third person. Returns those revoked just now."""
    revoked = set()
    told = set()
    for key in games.records.keys.find(typed):
        if key.revoked or not (held := holder(games, key)):
            continue
        game, person = held
        trusted = {address for each in (person, *game.chronicle.cast.storytellers()) for address in each.addresses}
        if mail and not is_listed(games, mail) and mail.recipients <= {games.config.address, *trusted}:
            continue
        games.records.keys.change(key, revoked=True)
        revoked.add(key.key)
        if (game.id, person.id) not in told:
            told.add((game.id, person.id))
            game.send(person, notices.plain(say("key_cancelled_subject"), say("key_cancelled"), say("send_it_again")))
        if person.storyteller:
            _replace_draft(game, person, key)
    return revoked


def _replace_draft(game: Game, storyteller: Person, key: Key) -> None:
    for turn in game.chronicle.turns():
        if turn.draft and turn.draft.digest == key.context.digest:
            drafting.send_to(game.chronicle, turn, storyteller)
    game.write_letters()


def report_stray(games: Games, key: Key, address: str) -> None:
    """Its holder may have answered from a second address, and would otherwise wait in vain."""
    if key.strayed or not (held := holder(games, key)):
        return
    game, person = held
    games.records.keys.change(key, strayed=True)
    cure = say("add_it_yourself", address=address) if person.storyteller else say("ask_to_add_it")
    text = say("stray_reply", address=address), say("if_it_is_yours", first=person.address, cure=cure)
    game.send(person, notices.plain(say("stray_subject"), *text))
