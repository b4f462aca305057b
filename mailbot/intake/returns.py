"""What comes back of the bot's own letters: bounces, a list's echo of a post, and its word that it has held one."""

import re

from mailbot.games import Games
from mailbot.letters.envelope import POST_ID, subject_of
from mailbot.letters.views import POSTS, PUBLIC
from mailbot.letters.wording import opening
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.store.rows import Arrival, LetterState, Outgoing
from mailbot.trust import relaying, routes

# How list programs name the addresses that they write from, after the list's own name or in its place.
_SERVICE = re.compile(r"[-+](?:bounces|owner|request|admin|help|noreply|msgappr|notice)\b.*")
_PROGRAMS = ("sympa", "sympa-request", "listmaster", "noreply", "mailman", "mailman-owner")
# How long a list that sends the bot's posts back may take over one.
ECHO_WAIT = 3600.0
_RECENT_POSTS, _LONGEST_REASON = 5, 600


def note_echo(games: Games, arrival: Arrival, raw: bytes, mail: Mail) -> None:
    via = routes.list_of(games.directory, mail)
    for post in (each for each in _posts_named(games, raw) if each.recipient == via):
        games.records.outbox.mark_passed_on(post)
        if via in mail.lists:
            games.records.outbox.change(post, awaits_echo=False)
            games.records.lists.learn(via, echoes=True, carries_headers=True)
            # Every member could forge an echo, so it never adds to the signers of a list that has some.
            if not games.records.lists.facts(via).signs:
                routes.learn_signer(games.records, arrival, via, games.config.address)


def report_missing_echoes(games: Games, horizon: float) -> None:
    """A list that has stopped is not waited for again until it has sent one back."""
    for post in games.records.outbox.awaiting_echo():
        if post.sent and post.sent + ECHO_WAIT <= horizon:
            games.report_lost_post(post, say("no_echo"))
            games.records.lists.learn(post.recipient, echoes=False)
        if post.state != LetterState.UNSENT and not (post.sent and post.sent + ECHO_WAIT > horizon):
            games.records.outbox.change(post, awaits_echo=False)


def note_bounce(games: Games, raw: bytes, mail: Mail) -> str:
    """Returns the mail's fate."""
    outbox = games.records.outbox
    letters = [*outbox.with_tokens(mail.keys), *_posts_named(games, raw)]
    for letter in letters:
        if letter.state == LetterState.BOUNCED or relaying.note_undelivered(games, letter):
            pass
        elif letter.kind in PUBLIC:
            games.report_lost_post(letter, say("post_bounced", reason=opening(mail.whole, _LONGEST_REASON)))
        else:
            games.tell_owner_of_letter(letter, say("bounced_subject"), say("bounced", address=letter.recipient))
        outbox.change(letter, state=LetterState.BOUNCED)
    return f"A bounce of a letter to {letters[0].recipient}." if letters else "A bounce of no letter of the bot's."


def note_held_post(games: Games, raw: bytes, mail: Mail) -> str | None:
    """A list says so in an ordinary mail, which quotes the post's subject or attaches it. Returns the mail's fate."""
    local, _, domain = (mail.sender or "").partition("@")
    named = [f"{_SERVICE.sub('', local)}@{domain}"] if _SERVICE.search(local) else []
    named += [each for each in games.directory.lists if each.endswith(f"@{domain}")] if local in _PROGRAMS else []
    if not (lists := [address for address in named if address in games.directory.lists]):
        return None
    posts = [post for post in _posts_named(games, raw) if post.recipient in lists] or _posts_quoted(games, lists, mail)
    for post in posts[:1]:
        games.report_lost_post(post, say("list_says", reason=opening(mail.whole, _LONGEST_REASON)))
    return "The list's word on a post of the bot's." if posts else None


def _posts_named(games: Games, raw: bytes) -> list[Outgoing]:
    return games.records.outbox.with_tokens({token.decode() for token in POST_ID.findall(raw)})


def _posts_quoted(games: Games, lists: list[str], mail: Mail) -> list[Outgoing]:
    """Newest first."""
    outbox, text = games.records.outbox, " ".join(f"{mail.subject.line} {mail.whole}".split())
    places = [(id, address, kind) for address in lists for id in games.directory.lists[address] for kind in POSTS]
    recent = sorted((post for place in places for post in outbox.newest(*place, _RECENT_POSTS)), key=lambda x: -x.id)
    return [post for post in recent if (raw := outbox.kept_contents(post)) and subject_of(raw) in text]
