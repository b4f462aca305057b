"""Setting a mail aside, and telling people of it."""

import logging
from contextlib import suppress

from mailbot.games import Games
from mailbot.intake import proof
from mailbot.letters import notices
from mailbot.letters.views import Kind
from mailbot.play.phrases import say
from mailbot.reading import Mail, Refused, read_mail
from mailbot.reading.limits import HEADERS
from mailbot.reading.message import head_of
from mailbot.store.rows import Arrival, MailState

log = logging.getLogger(__name__)


def park(games: Games, arrival: Arrival, reason: str) -> None:
    games.records.inbox.change(arrival, state=MailState.PARKED, fate=reason)
    log.warning("Mail %d is parked. %s", arrival.id, reason)
    games.tell_owner(say("parked_subject"), say("parked", number=arrival.id, reason=reason), say("parked_is_kept"))


def explain_refusal(games: Games, raw: bytes, refusal: Refused) -> None:
    """Name the limit to a known sender. Keys in the mail are revoked unless its header shows that they are safe."""
    head: Mail | None = None
    with suppress(Refused):
        head = read_mail(head_of(raw[: HEADERS.most]))
    proof.revoke_exposed(games, [*refusal.keys, *(head.keys if head else ())], head)
    author = refusal.author or (head.author if head and not (head.automatic or head.own or head.digest) else None)
    tagged = games.directory.tagged(head.subject.tags) if head else None
    for game in sorted(games.of(author) if author else [], key=lambda game: game.id != tagged)[:1]:
        if person := game.chronicle.cast.person_at(author):
            text = say("not_read", reason=refusal.reason), say("send_a_plainer_one")
            game.send(person, notices.plain(say("not_read_subject"), *text, kind=Kind.ANSWER))
