"""Where the bot is the list: passing a member's mail on, holding it for their word, and counting what bounces."""

from mailbot.games import Game, Games
from mailbot.letters import relays
from mailbot.letters.slips import Context, ItemKind, Slip, about
from mailbot.letters.views import PUBLIC, Kind
from mailbot.play import membership
from mailbot.play.cast import Person
from mailbot.reading import KEY, Mail
from mailbot.store.rows import HeldPost, Outgoing, PostKind
from mailbot.trust import contents


def relay(game: Game, author: Person, mail: Mail, text: str, number: int) -> None:
    letter = relays.relay(game.chronicle, game.mail, author, mail.subject, text)
    thread = " ".join([*(id for id in mail.thread if not KEY.search(id)), "".join(mail.message_id.split())])
    token = f"{game.records.inbox.get(number).digest.hex()[:16]} relay {len(text)}"
    for copy in game.copies(Slip(0, game.id, None, "", Kind.RELAY, letter, thread=thread, token=token), but=author):
        game.games.add(copy)


def hold(game: Game, author: Person, text: str, number: int) -> Context:
    post = HeldPost(0, game.id, PostKind.RELAY, str(author.id), number, text)
    return about(ItemKind.HELD_POST, game.records.held_posts.hold(post)[-1].id)


def release(game: Game, author: Person, post: HeldPost) -> None:
    game.records.held_posts.close(post)
    relay(game, author, contents.read_again(game, post.mail), post.text, post.mail)


def held_with(game: Game, post: HeldPost) -> list[HeldPost]:
    """The relay that waits for the same `confirm` as an action or a story."""
    return [each for each in game.records.held_posts.from_mail(post.mail) if each.open and each.kind == PostKind.RELAY]


def note_undelivered(games: Games, letter: Outgoing) -> bool:
    """Returns whether that is all there is to do: it is one member's copy, or an invitation."""
    if letter.chronicle not in games:
        return False
    game = games[letter.chronicle]
    is_copy = letter.kind in PUBLIC and letter.recipient not in games.directory.lists and game.settings.relay
    person = game.chronicle.cast.person_at(letter.recipient)
    if person and person.address == letter.recipient and (game.settings.relay or letter.kind == Kind.INVITATION):
        membership.count_bounce(game.chronicle, person)
        game.write_letters()
    return is_copy or letter.kind == Kind.INVITATION
