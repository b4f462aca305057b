"""Sending a post again that the list did not pass on."""

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters.envelope import subject_of
from mailbot.letters.slips import ItemKind
from mailbot.letters.views import PUBLIC
from mailbot.outbox.minting import post_id
from mailbot.play.phrases import Refusal, say
from mailbot.store.rows import LetterState, Outgoing


def repost(call: Call) -> Said:
    """The post that the letter replied to describes, or else the newest. It is the very same but for its Message-ID."""
    game, outbox = call.game, call.game.records.outbox
    posts = outbox.each(call.origin.context.ids(ItemKind.LETTER))
    posts = (
        posts
        or sorted((x for kind in PUBLIC for x in outbox.newest(game.id, game.mail.list, kind, 1)), key=lambda x: x.id)[
            -1:
        ]
    )
    if not posts:
        raise Refusal("nothing_to_repost")
    for post in posts:
        if not (raw := outbox.kept_contents(post)):
            raise Refusal("nothing_to_repost")
        token = post_id(
            game.records.installation.own.secret,
            game.games.prompt.digest and f"{game.games.prompt.digest} {post.token}",
        )
        again = Outgoing(0, game.id, post.recipient, post.kind, token, game.now)
        again.awaits_echo = game.records.lists.facts(post.recipient).echoes
        outbox.put(again, raw.replace(post.token.encode(), token.encode()))
        if post.state in (LetterState.UNSENT, LetterState.PARKED):
            outbox.change(post, state=LetterState.CANCELLED)
        yield say("reposted", subject=subject_of(raw))
