"""The first look at every mail, as one ordered policy: old mail, robots and second copies stop here."""

from hashlib import sha256

from mailbot.games import Games, Prompt
from mailbot.intake import direct, listed, proof, restoring, returns
from mailbot.letters import notices
from mailbot.play import posting
from mailbot.play.actions import ActionState
from mailbot.play.alarm import Horizon
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.reading.dkim import UNSIGNED
from mailbot.store.rows import Arrival, MailState, PostKind
from mailbot.trust import routes

# A mailbox that is older than the bot may hold a whole game that was played by hand.
_OLD = 7 * 86400


def fingerprint(mail: Mail, arrival: Arrival) -> bytes | None:
    """What the direct copy and the list's copy of a post share, though their bytes differ."""
    # A signed mail could be sent again by anyone who has seen it, under any header that its signature does not cover.
    marks = [each.mark for each in (arrival.signatures or UNSIGNED).valid]
    if not (name := marks[0] if marks and all(marks) else mail.message_id):
        return None
    subject = mail.subject
    # A client that reuses its Message-IDs must not lose a second `Pass` to the first.
    parts = f"{name}\0{mail.author}\0{subject.character}\0{subject.stamp}\0{subject.reply}\0{mail.key}\0"
    return sha256((parts + "".join(mail.text.split())).encode(errors="replace")).digest()[:16]


class Screen:
    """Handles one batch. It looks up all their earlier copies and routes at once."""

    def __init__(self, games: Games, batch: list[tuple[Arrival, Mail]]) -> None:
        self.games, self.records, self._now = games, games.records, games.now
        self._fingerprints = {arrival.id: fingerprint(mail, arrival) for arrival, mail in batch}
        self._copies = self.records.inbox.earlier_copies([each for each in self._fingerprints.values() if each])
        self.records.routes.prefetch({mail.author or "" for _, mail in batch})
        last = restoring.last_replayed(games, [mail for _, mail in batch])
        self._replayed_up_to = batch[last][0].id if last >= 0 else 0

    def handle(self, arrival: Arrival, raw: bytes, mail: Mail) -> None:
        games, mark, on_list = self.games, self._fingerprints[arrival.id], proof.is_listed(self.games, mail)
        self._set_the_time(arrival)
        # One that has an author already is being handled again, and may be older than mail that came after it.
        games.prompt = Prompt(
            arrival.digest.hex()[:16], mail.message_id, out_of_order=arrival.junk or bool(arrival.author)
        )
        try:
            state, (fate, mark) = MailState.HANDLED, self._route(arrival, raw, mail, mark, on_list)
        except restoring.HeldUp:
            state, fate, mark = MailState.HELD_UP, "It waits until a storyteller has looked at a restored game.", None
        if mark:
            self._copies[mark] = arrival
        verdict = {"signatures": arrival.signatures} if arrival.signatures and state == MailState.HANDLED else {}
        self.records.inbox.change(
            arrival, state=state, fingerprint=mark, listed=on_list, author=mail.author, fate=fate, **verdict
        )
        games.prompt, games.now = Prompt(), self._now

    def _set_the_time(self, arrival: Arrival) -> None:
        """Mail that is played again after a restore meets the turns and deadlines that it met the first time."""
        if arrival.id <= self._replayed_up_to:
            self.games.now = then = min(arrival.arrived, self._now)
            self.games.attend(self.records.chronicles.due(then), Horizon(then, then))

    def _route(
        self, arrival: Arrival, raw: bytes, mail: Mail, mark: bytes | None, on_list: bool
    ) -> tuple[str, bytes | None]:
        """Returns the mail's fate, and its fingerprint if it counts as a first copy."""
        games = self.games
        if arrival.arrived < self.records.installation.own.born - _OLD:
            games.write(games.config.owner, notices.plain(say("old_mail_subject"), say("old_mail")), topic="old mail")
            return "It came over 7 days before the bot first ran, so it is kept and not played.", None
        # Even a robot or a second copy can carry a key to the list.
        exposed = proof.revoke_exposed(games, mail.keys, mail) if mail.keys else set()
        if fate := self._not_from_a_person(arrival, raw, mail):
            return fate, None
        standing = routes.judge(games.directory, self.records, arrival, mail, arrival.id <= self._replayed_up_to)
        if standing.past_checking and not arrival.author:
            restoring.halt_for_dns(games, mail.author or "")
        earlier = self._copies.get(mark or b"")
        if earlier and earlier.id != arrival.id and not (on_list and self._supersedes(earlier, arrival, standing)):
            return f"A second copy of mail {earlier.id}.", None
        if on_list:
            return listed.handle(games, arrival, mail, standing), mark
        return direct.handle(games, arrival, mail, standing, exposed), mark

    def _not_from_a_person(self, arrival: Arrival, raw: bytes, mail: Mail) -> str | None:
        games = self.games
        if mail.own or mail.author == games.config.address:
            returns.note_echo(games, arrival, raw, mail)
            return "The bot's own mail."
        if fate := returns.note_held_post(games, raw, mail):
            return fate
        if mail.bounce:
            return returns.note_bounce(games, raw, mail)
        if mail.reaction:
            return "A reaction."
        if mail.automatic:
            return "An automatic reply."
        if mail.digest:
            return "A digest. The bot must be subscribed to single posts."
        if mail.doubt and not mail.lists.isdisjoint(games.directory.lists):
            games.prompt = games.prompt._replace(unproven=True)
            games.tell_owner(say("no_author_subject"), say("no_author", number=arrival.id, reason=mail.doubt))
        return None if mail.author else mail.doubt or "It has no clear sender."

    def _supersedes(self, earlier: Arrival, arrival: Arrival, standing: routes.Standing) -> bool:
        """Whether a list's copy takes the place of an earlier one, which is then struck out.

        It does if that one is held and this one need not be. It also does if that one seemed private: a secret action
        whose list copy turns up had the list in Bcc.
        """
        records = self.records
        held = [
            each for each in records.held_posts.from_mail(earlier.id) if each.open and each.kind != PostKind.STRANGER
        ]
        if earlier.listed:
            if any(each.kind == PostKind.RELAY for each in held):
                return False
            needs_no_word = not (
                standing.doubt or arrival.junk or any(self.games[x.chronicle].settings.verify_posts for x in held)
            )
            if not (needs_no_word and any(each.kind != PostKind.REPLY for each in held)):
                return False
        actions = records.actions.from_mail(earlier.id)
        if any(action.state == ActionState.RESOLVED for action in actions):
            return False
        records.held_posts.close(*held)
        records.kept_mail.close(*records.kept_mail.from_mail(earlier.id))
        records.slips.cancel_caused_by(earlier.digest.hex()[:16])
        for action in actions:
            if action.secret:
                posting.void(self.games[action.chronicle].chronicle, action)
        return True
