"""Mail that went to a list. It is taken on its author's address, and can only declare an action or propose a story."""

from datetime import datetime
from functools import partial

from engine.gametime import write_stamp
from mailbot.games import Game, Games
from mailbot.intake import replies, restoring, talk, wordless
from mailbot.intake.subjects import check_orders, explain, has_orders, read_claim
from mailbot.letters import queries
from mailbot.play import membership, posting
from mailbot.play.actions import Proof
from mailbot.play.cast import Person, mentions
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase, say
from mailbot.play.scene import Scene
from mailbot.reading import Mail
from mailbot.store.rows import Arrival
from mailbot.trust import contents, holding
from mailbot.trust.routes import Standing

_DISCUSSION, _STRANGERS = "Discussion.", "Discussion, from an address that is not at the table."


def handle(games: Games, arrival: Arrival, mail: Mail, standing: Standing) -> str:
    """Returns the mail's fate."""
    game, astray = _game_for(games, mail)
    named = {games[id] for address in mail.recipients if (id := games.directory.relays.get(address))}
    if game is None:
        return "A post for no chronicle in the config."
    for each in (game, *named):
        restoring.check_not_halted(each, None)
    games.prompt = games.prompt._replace(proven=standing.signed)
    doubt = say("landed_in_junk") if arrival.junk else standing.doubt
    for other in named - {game}:
        if member := other.chronicle.cast.person_at(mail.author):
            talk.take(other, member, arrival, mail, doubt, None)
    person = game.chronicle.cast.person_at(mail.author)
    if person is None and (person := _moved_from(game, mail.author or "")):
        doubt = say("from_former_address", address=mail.author)
    if person is None:
        return _report_stranger(game, mail, arrival.id, game in named) if not astray else _STRANGERS
    if not doubt:
        membership.hear_from(game.chronicle, person)
    play = partial(_play, game, person, arrival, astray, doubt)
    fate = talk.take(game, person, arrival, mail, doubt, play) if game in named else play(mail, None)
    game.write_letters()
    return fate


def _moved_from(game: Game, address: str) -> Person | None:
    """A phone may go on sending from an address that its owner has left."""
    people = game.chronicle.cast.people
    return next((people[id] for id in game.records.chronicles.once_at(game.id, address) if id in people), None)


def _report_stranger(game: Game, mail: Mail, number: int, for_relaying: bool) -> str:
    """Nobody else will pass on the talk of a member who has written from another address."""
    subject, stamp = mail.subject, read_claim(game.chronicle, None, mail.subject).stamp
    name = subject.character if stamp and not subject.reply else None
    if mail.recall or mail.unreadable or not (name or for_relaying):
        return _STRANGERS
    game.games.prompt = game.games.prompt._replace(unproven=True)
    holding.report_stranger(game, mail.author or "", name or "", stamp, mail.text, number)
    return f"{'An action' if name else 'Talk'} from an unknown address. The storytellers are told once."


def _play(
    game: Game,
    person: Person,
    arrival: Arrival,
    astray: Phrase | None,
    doubt: Phrase | None,
    mail: Mail,
    may_be_private: Phrase | None,
) -> str:
    chronicle, subject = game.chronicle, mail.subject
    claim = read_claim(chronicle, person, subject)
    if subject.reply or not (claim.stamp or claim.character):
        return replies.consider(game, person, mail, claim, arrival.id) if not astray else _DISCUSSION
    if fate := wordless.answer(game, person, mail):
        return fate
    check_orders(chronicle.rules, mail.text)
    may_be_story = person.storyteller and not claim.character
    text = (contents.post_in if may_be_story else contents.action_in)(game, person, mail)
    doubt = may_be_private or doubt or holding.verification(game)
    if claim.stamp and claim.character and not astray:
        action = posting.compose(chronicle, person, claim.character, text, Proof.LIST, arrival.id, claim.stamp)
        entered = holding.take_action(game, person, action, doubt)
        return "An action." if entered else "An action, held until its author confirms it."
    if claim.stamp and not subject.character and person.storyteller and not astray:
        if len(scenes := _scenes_meant(chronicle, subject.rest, claim.stamp)) > 1:
            lines = [f"[{game.mail.title}] {write_stamp(claim.stamp)} - {each.name}" for each in scenes]
            game.send(person, queries.near_miss([say("story_for_which_scene")], text, lines, game.mail.list, False))
            return "A resolution written by hand, for no clear scene. Its author has an explanation."
        holding.take_story(game, person, scenes[0], text, claim.stamp, arrival.id, doubt)
        return "A resolution written by hand."
    # A storyteller's post with nothing but a character's name for its subject is talk about that character.
    own = claim.character in chronicle.cast.played_by(person)
    if not subject.stamp and not own and not has_orders(chronicle.rules, mail.text):
        return _DISCUSSION
    explain(game, person, mail.subject, text, claim, arrival.id, secret=False, why=astray)
    return "Nearly an action. Its author has an explanation."


def _scenes_meant(chronicle: Chronicle, subject: str, stamp: datetime) -> list[Scene]:
    scenes = list(chronicle.scenes.values())
    played = {page.scene for page in chronicle.turns_at(stamp)} if len(scenes) > 1 else set()
    by_stamp = [x for x in scenes if x.id in played or x.clock <= stamp < x.bound_of(x.clock)]
    return [scene for scene in scenes if mentions(subject, scene.name)] or by_stamp or scenes


def _game_for(games: Games, mail: Mail) -> tuple[Game | None, Phrase | None]:
    """The chronicle that a post is for and, if its tag and its list disagree, how."""
    directory, tags = games.directory, mail.subject.tags
    on_list = {id for address in mail.lists | mail.recipients for id in directory.lists.get(address, ())}
    tagged = [id for tag in tags if (id := directory.tagged([tag]))]
    for id in tagged:
        if id in on_list:
            return games[id], None
    if tagged:
        return games[tagged[0]], say("wrong_list", list=games[tagged[0]].settings.list)
    seated = [game for game in games.of(mail.author or "") if game.id in on_list] if len(on_list) > 1 else []
    found = seated or [games[id] for id in on_list if len(on_list) == 1]
    if not found:
        return None, None
    clear = len(found) == 1 and not mail.subject.chronicle
    return found[0], None if clear else say("wrong_tag", title=found[0].settings.title)
