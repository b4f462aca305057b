"""Sending a post again that the list did not pass on."""

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.games import Game
from mailbot.letters.envelope import subject_of
from mailbot.letters.slips import ItemKind
from mailbot.letters.views import POSTS
from mailbot.outbox.minting import post_id
from mailbot.play.phrases import Refusal, say
from mailbot.store.rows import LetterState, Outgoing


def repost(call: Call) -> Said:
    """The post that the letter replied to describes, or else the newest. It is the very same but for its Message-ID."""
    game, outbox = call.game, call.game.records.outbox
    readers = [each.address for each in game.chronicle.cast.members()] if game.settings.relay else [game.mail.list]
    posts = outbox.each(call.origin.context.ids(ItemKind.LETTER)) or [x for to in readers for x in _newest(game, to)]
    if not posts:
        raise Refusal("nothing_to_repost")
    subjects = []
    for post in posts:
        if not (raw := outbox.kept_contents(post)):
            raise Refusal("nothing_to_repost")
        digest = game.games.prompt.digest
        token = post_id(game.records.installation.own.secret, digest and f"{digest} {post.token}")
        again = Outgoing(0, game.id, post.recipient, post.kind, token, game.now)
        again.awaits_echo = game.records.lists.facts(post.recipient).echoes
        outbox.put(again, raw.replace(post.token.encode(), token.encode()))
        if post.state in (LetterState.UNSENT, LetterState.PARKED):
            outbox.change(post, state=LetterState.CANCELLED)
        subjects.append(subject_of(raw))
    yield from (say("reposted", subject=subject) for subject in dict.fromkeys(subjects))


def _newest(game: Game, recipient: str) -> list[Outgoing]:
    posts = (post for kind in POSTS for post in game.records.outbox.newest(game.id, recipient, kind, 1))
    return sorted(posts, key=lambda post: post.id)[-1:]
