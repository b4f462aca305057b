"""The reply from a member's new address. Its key went to a mailbox that nobody has vouched for, and does only this."""

from mailbot.commands import confirming
from mailbot.commands.steps import recognise
from mailbot.games import Game
from mailbot.letters import notices
from mailbot.letters.slips import Slip
from mailbot.letters.views import Kind
from mailbot.play import membership
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.store.rows import HeldPost, Key
from mailbot.trust import holding


def answer(game: Game, person: Person, key: Key, wish: HeldPost, mail: Mail) -> str:
    """Returns the mail's fate."""
    cast, old, new = game.chronicle.cast, person.address, wish.text
    commands = (recognise(line.strip(), person)[0] for line in mail.top.splitlines()[:20] if line.strip())
    confirms = any(each and each.run is confirming.confirm for each in commands)
    stands = wish.open and not key.revoked and cast.person_at(new) in (None, person)
    if not (confirms and stands):
        why = say("only_confirm_moves_you") if stands else say("move_is_settled")
        letter = notices.plain(say("moved_not_subject"), why, kind=Kind.ANSWER)
        if mail.author == new:
            game.games.add(Slip(0, game.id, person.id, new, Kind.ANSWER, letter, key.context, unproven=True))
        return "A reply about a new address, which changed nothing."
    game.games.prompt = game.games.prompt._replace(unproven=False)
    game.records.held_posts.close(wish)
    if new != old:
        farewell = notices.plain(say("moved_subject"), say("moved_away", title=game.mail.title, address=new))
        game.games.add(Slip(0, game.id, None, old, Kind.NOTICE, farewell))
    membership.tell_storytellers(
        game.chronicle, say("moved_subject"), say("has_moved", who=cast.title_of(person), address=new), but=person
    )
    person.addresses = [new, *(each for each in person.addresses if each not in (old, new))]
    game.send(
        person, notices.plain(say("moved_subject"), say("you_have_moved", address=new, old=old), kind=Kind.ANSWER)
    )
    membership.hear_from(game.chronicle, person)
    holding.take_in_posts(game, person, new)
    game.write_letters()
    return "A member has confirmed their new address."
