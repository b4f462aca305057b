"""After a backup is restored, the mailbox is played again. Nobody has to say so: a key gives it away.

A key that is genuine and not in the database was sent after the backup. All mail up to it is then handled as of its
arrival, and the key is matched to the letter that the replay has written in that one's place.
"""

from collections.abc import Sequence

from mailbot.games import Game, Games
from mailbot.letters import drafts, queries
from mailbot.letters.slips import NO_CONTEXT, Context, Slip, context_of
from mailbot.letters.subjects import in_scene
from mailbot.letters.views import Kind, Letter
from mailbot.outbox.merging import Bundle
from mailbot.outbox.minting import Mint, topic_of
from mailbot.outbox.sealing import Sealer
from mailbot.play import drafting
from mailbot.play.cast import Person
from mailbot.play.resolving import propose
from mailbot.play.story import PageKind
from mailbot.reading import Mail
from mailbot.store.rows import Key, LetterState

_LETTERS_SEARCHED = 200


class HeldUp(Exception):
    """The mail's chronicle waits for a storyteller. The mail has changed nothing, and is handled later."""


def last_replayed(games: Games, mails: Sequence[Mail]) -> int:
    """The place in the batch of the last mail with a forgotten key, or -1."""
    keyed = {at: mail for at, mail in enumerate(mails) if mail.key}
    known = {key.key for key in games.records.keys.find(mail.key or "" for mail in keyed.values())}
    unknown = (at for at, mail in reversed(keyed.items()) if mail.key not in known)
    return next((at for at in unknown if owner_of(games, mails[at].key or "", mails[at])), -1)


def owner_of(games: Games, key: str, mail: Mail) -> tuple[Game, Person] | None:
    """Whom the key was made for: the mail's author, or anyone in the chronicle that its subject names."""
    tagged = games.directory.tagged(mail.subject.tags)
    for game in dict.fromkeys([*games.of(mail.author or ""), *([games[tagged]] if tagged else [])]):
        for person in game.chronicle.cast.people.values():
            if _mint(game, person).made(key):
                return game, person
    return None


def recover(games: Games, key: str, mail: Mail) -> Key | None:
    """Put a forgotten key back, if the letter that it came in can be found."""
    if not (owner := owner_of(games, key, mail)) or owner[0].chronicle.present.halted:
        return None
    game, person = owner
    mint, records = _mint(game, person), game.records
    if mint.made_for(key, ""):
        return _put_back(game, person, key, Kind.NOTICE, NO_CONTEXT)
    for slip in reversed([x for to in {person.address, mail.author or ""} for x in records.slips.addressed_to(to)]):
        if slip.chronicle == game.id and mint.made_for(key, topic_of(slip.kind, slip.context)):
            _seal_as_sent(games, slip)
            return _put_back(game, person, key, slip.kind, slip.context)
    for sent in records.keys.newest(game.id, person.id, _LETTERS_SEARCHED):
        if mint.made_for(key, topic_of(sent.kind, sent.context)):
            return _put_back(game, person, key, sent.kind, sent.context)
    # The draft may have been asked for from the shell, or have come at a moment that the replay did not stop at.
    for turn in game.chronicle.turns() if person.storyteller else ():
        proposal = propose(game.chronicle, turn)
        if mint.made_for(key, topic_of(Kind.DRAFT, context := context_of(proposal, proposal.digest))):
            drafting.issue(game.chronicle, turn, to=())
            return _put_back(game, person, key, Kind.DRAFT, context)
    return None


def is_forgotten(game: Game, person: Person, mail: Mail) -> bool:
    """Whether it has a storyteller's own key, to a letter that could not be found and that still matters."""
    if not (mail.key and person.storyteller and _mint(game, person).made(mail.key)) or game.records.keys.find(
        [mail.key]
    ):
        return False
    # One turn may have had several drafts. Once a storyteller has played it afresh, none of them matters.
    played = game.chronicle.archive.pages.latest(game.id, 1, [PageKind.TURN])
    titles = [in_scene(game.chronicle, drafts.title_of(each.start, retcon=False), each.record.title) for each in played]
    return not any(f"] {title} (" in mail.subject.line for title in titles)


def halt(game: Game, storyteller: Person, mail: Mail, is_first_try: bool) -> None:
    """An approval cannot be played again, so nothing that came after it can be trusted to land on the right turn.

    If it is for a later turn, it was an earlier one that came out differently. It then waits with the later mail.
    """
    chronicle = game.chronicle
    line, open_drafts = mail.subject.line, [drafts.title_of(each.start, retcon=False) for each in chronicle.turns()]
    is_later = is_first_try and "] Draft: " in line and not any(f"{title} " in line for title in open_drafts)
    _halt(game, queries.halted(chronicle.first_scene.clock, storyteller.address, "" if is_later else mail.top))
    for scene in chronicle.scenes.values():
        drafting.issue(chronicle, scene.turn)
    if is_later:
        game.write_letters()
        raise HeldUp


def halt_for_dns(games: Games, author: str) -> None:
    """Without signatures, the replay could not tell what was taken the first time from what was held."""
    for game in games.of(author):
        if not game.chronicle.present.halted:
            _halt(game, queries.halted_for_dns(author))


def _halt(game: Game, notice: Letter) -> None:
    game.games.prompt = game.games.prompt._replace(unproven=False)
    game.chronicle.present.halted = game.records.keys.last_id() + 1
    game.tell_storytellers(notice)


def check_not_halted(game: Game, key: Key | None) -> None:
    """Only a storyteller's reply to a letter from since the halt gets through."""
    if halted := game.chronicle.present.halted:
        sender = game.chronicle.cast.people.get(key.person) if key and key.id >= halted else None
        if not (sender and sender.storyteller):
            raise HeldUp


def _mint(game: Game, person: Person) -> Mint:
    return Mint(game.records.installation.own.secret, game.id, person)


def _put_back(game: Game, person: Person, key: str, kind: Kind, context: Context) -> Key:
    return game.records.keys.add(Key(0, key, game.id, person.id, kind, context))


def _seal_as_sent(games: Games, answered: Slip) -> None:
    """This letter was sent, and so were those that earlier mail had caused. Another chronicle's timers may be news."""
    sealer = Sealer(games, set())
    for slip in games.records.slips.up_to(answered.id):
        if slip.token or slip.chronicle == answered.chronicle:
            sealer.seal(Bundle().add(slip), LetterState.SENT)
