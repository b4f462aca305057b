"""The first look at every mail, as one ordered policy: robots, copies and strangers stop here."""

from hashlib import sha256

from mailbot.games import Games
from mailbot.intake import direct, listed, proof
from mailbot.letters.envelope import POST_ID
from mailbot.play import posting
from mailbot.play.actions import ActionState
from mailbot.play.phrases import say
from mailbot.reading import Mail
from mailbot.store.rows import Arrival, LetterState, MailState, PostKind


def fingerprint(mail: Mail) -> bytes | None:
    """What the direct copy and the list's copy of a post share, though their bytes differ."""
    if not mail.message_id:
        return None
    subject = mail.subject
    # A client that reuses its Message-IDs must not lose a second `Pass` to the first.
    parts = f"{mail.message_id}\0{mail.author}\0{subject.character}\0{subject.stamp}\0{subject.reply}\0{mail.key}\0"
    return sha256((parts + "".join(mail.text.split())).encode(errors="replace")).digest()[:16]


class Screen:
    """Handles one batch. It looks up all their earlier copies at once."""

    def __init__(self, games: Games, mails: list[Mail]) -> None:
        self.games = games
        self._fingerprints = {id(mail): fingerprint(mail) for mail in mails}
        self._copies = games.records.inbox.earlier_copies([each for each in self._fingerprints.values() if each])

    def handle(self, arrival: Arrival, raw: bytes, mail: Mail) -> None:
        games, mark = self.games, self._fingerprints[id(mail)]
        on_list = proof.is_listed(games, mail)
        # Even a robot or a second copy can carry a key to the list.
        exposed = proof.revoke_exposed(games, mail.keys, mail) if mail.keys else set()
        if fate := self._not_from_a_person(arrival, raw, mail):
            mark = None
        elif mark and not self._is_first(self._copies.get(mark), on_list):
            fate, mark = f"A second copy of mail {self._copies[mark].id}.", None
        elif on_list:
            fate = listed.handle(games, arrival, mail)
        else:
            fate = direct.handle(games, arrival, mail, exposed)
        if mark:
            self._copies[mark] = arrival
        state = MailState.HANDLED
        games.records.inbox.change(
            arrival, state=state, fingerprint=mark, listed=on_list, author=mail.author, fate=fate
        )

    def _not_from_a_person(self, arrival: Arrival, raw: bytes, mail: Mail) -> str | None:
        if mail.own or mail.author == self.games.config.address:
            return "The bot's own mail."
        if mail.bounce:
            return self._bounce(raw, mail)
        if mail.automatic:
            return "An automatic reply."
        if mail.digest:
            return "A digest. The bot must be subscribed to single posts."
        if mail.doubt and not mail.lists.isdisjoint(self.games.directory.lists):
            self.games.tell_owner(say("no_author_subject"), say("no_author", number=arrival.id, reason=mail.doubt))
        return None if mail.author else mail.doubt or "It has no clear sender."

    def _bounce(self, raw: bytes, mail: Mail) -> str:
        outbox = self.games.records.outbox
        tokens = {*mail.keys, *(token.decode() for token in POST_ID.findall(raw))}
        letters = outbox.with_tokens(tokens)
        for letter in letters:
            if letter.state != LetterState.BOUNCED:
                outbox.change(letter, state=LetterState.BOUNCED)
                self.games.tell_owner_of_letter(
                    letter, say("bounced_subject"), say("bounced", address=letter.recipient)
                )
        return f"A bounce of a letter to {letters[0].recipient}." if letters else "A bounce of no letter of the bot's."

    def _is_first(self, earlier: Arrival | None, on_list: bool) -> bool:
        """A secret action whose list copy turns up had the list in Bcc. It is struck out, and taken as public."""
        if earlier is None or earlier.listed or not on_list:
            return earlier is None
        records = self.games.records
        held = records.held_posts.from_mail(earlier.id)
        records.held_posts.close(*(each for each in held if each.kind in (PostKind.ACTION, PostKind.REPLY)))
        records.kept_mail.close(*records.kept_mail.from_mail(earlier.id))
        for action in records.actions.from_mail(earlier.id):
            if action.state == ActionState.RESOLVED:
                return False
            if action.secret:
                posting.void(self.games[action.chronicle].chronicle, action)
        return True
