"""Keys: being able to read a person's mail is proof of being that person."""

from collections.abc import Sequence

from mailbot.games import Game, Games
from mailbot.intake import restoring
from mailbot.letters import notices, queries
from mailbot.letters.slips import ItemKind, about
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.store.rows import HeldPost, Key, PostKind
from mailbot.trust import holding

_MOST_RECOVERED = 10


def is_listed(games: Games, mail: Mail) -> bool:
    return mail.via_list or not mail.recipients.isdisjoint(games.directory.lists)


def holder(games: Games, key: Key) -> tuple[Game, Person] | None:
    """Whose key it is, if they are still at the table."""
    if key.chronicle not in games:
        return None
    game = games[key.chronicle]
    person = game.chronicle.cast.people.get(key.person)
    return (game, person) if person else None


def find_keys(games: Games, typed: Sequence[str], mail: Mail | None) -> list[Key]:
    """Those that were sent after the backup that the bot now runs on are put back first."""
    known = {key.key: key for key in games.records.keys.find(typed)}
    for key in typed[:_MOST_RECOVERED]:
        if mail and key not in known and (recovered := restoring.recover(games, key, mail)):
            known[key] = recovered
    return list(known.values())


def revoke_exposed(games: Games, typed: Sequence[str], mail: Mail | None) -> set[str]:
    """Revoke each key that this mail showed to the list or to a third person. Returns those revoked just now."""
    revoked: set[str] = set()
    told = set()
    if mail and not mail.via_list and mail.recipients <= games.directory.mailbox:
        return revoked
    for key in find_keys(games, typed, mail):
        if key.revoked or not (held := holder(games, key)):
            continue
        game, person = held
        trusted = {address for each in (person, *game.chronicle.cast.storytellers()) for address in each.addresses}
        if mail and not mail.via_list and mail.recipients <= games.directory.mailbox | trusted:
            continue
        if (game.id, person.id) not in told:
            told.add((game.id, person.id))
            game.send(person, notices.plain(say("key_cancelled_subject"), say("key_cancelled"), say("send_it_again")))
        holding.revoke(game, person, key)
        game.write_letters()
        revoked.add(key.key)
    return revoked


def take_stray(game: Game, owner: Person, key: Key, mail: Mail, number: int) -> bool:
    """A key has come from an address that is not its owner's. Returns whether the mail is held for them to confirm."""
    address, cast = mail.author or "", game.chronicle.cast
    if member := cast.person_at(address):
        text = say("key_in_other_hands", who=cast.title_of(member)), say("what_else_they_saw")
        game.send(owner, notices.plain(say("key_cancelled_subject"), *text))
        holding.revoke(game, owner, key)
        game.write_letters()
        return False
    post = HeldPost(0, game.id, PostKind.STRAY, address, number, mail.top, key=key.id)
    held = game.records.held_posts.hold(post)
    # They are asked once. Any more mail from there with this key waits with the first.
    if all(each.key != key.id for each in held[:-1]):
        game.send(owner, queries.stray(address, mail.top), about(ItemKind.HELD_POST, post.id))
    return True
