"""Replies stay discussion, but people hit Reply by habit. A hint lets them make one official."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from engine.names import words_of
from mailbot.commands import keeping
from mailbot.commands.call import Origin
from mailbot.commands.steps import starts_like_command
from mailbot.games import Game
from mailbot.intake import mending
from mailbot.intake.subjects import Claim, has_orders
from mailbot.letters import queries
from mailbot.letters.slips import Context, ItemKind, about
from mailbot.letters.views import Kind
from mailbot.play import posting, slots, visibility
from mailbot.play.actions import ActionState, Proof
from mailbot.play.cast import Cast, Person, Role
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase
from mailbot.reading import Mail, closing_block, flow
from mailbot.reading.notation import mentions_in
from mailbot.store.rows import KeptFor, Key, Line, PostKind
from mailbot.trust import contents, holding

_LONGEST_MISTYPED = 4  # words
_SENTENCE = re.compile(r'(?m)["“*]|\w\w[.!?…]$|(?: [a-z]+){2}')
_OUT_OF_CHARACTER = re.compile(r"(?i)\W{0,3}(?:ooc|ot|off.topic)\b|\(\(")


def consider(game: Game, person: Person, mail: Mail, claim: Claim, number: int) -> str:
    """Discussion on the list. Returns the mail's fate."""
    chronicle = game.chronicle
    if not (chronicle.cast.played_by(person) or claim.character) or not mail.text.strip():
        return "Discussion."
    orders, answers = has_orders(chronicle.rules, mail.text), mail.subject.reply and not mail.subject.is_forward
    if not orders and (_OUT_OF_CHARACTER.match(mail.text) or not (answers and _is_awaited(chronicle, person))):
        return "Discussion."
    text, turn = contents.action_in(game, person, mail), chronicle.scene_for(person).turn
    earlier = game.records.held_posts.waiting(game.id, PostKind.REPLY, sender=str(person.id))
    is_first = not any(each.turn == turn.id and has_orders(chronicle.rules, each.text) for each in earlier)
    context = _keep(game, person, text, _character(chronicle.cast, person, claim), number)
    # Small talk must not use up the hint that a real action needs.
    if turn.hint(person) or (orders and is_first):
        game.send(person, queries.only_talk(chronicle, game.mail, person, text, mail.subject.reply), context)
    return "Discussion, which its author can confirm as an action."


def mend(game: Game, person: Person, text: str, ids: Sequence[int], number: int, doubt: Phrase | None) -> bool:
    """Order lines in reply to a receipt go into its action. Returns whether they did, or wait for `confirm` to."""
    chronicle, grammar = game.chronicle, game.rules.grammar
    actions = chronicle.archive.actions.each(ids)
    if len(actions) != 1 or actions[0].state != ActionState.STANDS or actions[0].author != person.id:
        return False
    old, character, post = actions[0], chronicle.cast[actions[0].character], grammar.split(text)
    words = grammar.split(contents.without_sign_off(chronicle, person, text)).prose
    if not mending.is_only_courtesy(words, visibility.known(chronicle.cast.characters.values(), person)):
        return False
    text = "\n\n".join(line.text for line in post.lines) if post.prose else text
    game.games.prompt = game.games.prompt._replace(left_out=post.prose, in_doubt=False)
    mended = grammar.mended(old.text, text)
    action = posting.compose(
        chronicle,
        person,
        character,
        mended,
        Proof.NONE if doubt else Proof(old.proof),
        number,
        old.moved_from or old.stamp,
        old.secret,
    )
    # A reply to the bot is private, and its writer may have meant it to stay so.
    unread = (word for _, fault in slots.hand_of(chronicle, [action]).faults for word in words_of(fault.line))
    # What its receipt offered is as good as seen, and so is the number of one among several alike.
    offered = (f"{fault.corrected} {_choices_in(fault.cause)}" for _, fault in slots.hand_of(chronicle, [old]).faults)
    seen = set(words_of(" ".join([old.text, *offered])))
    if not old.secret and not {*grammar.words_and_targets(text), *unread} <= seen:
        held = holding.hold(game, person, PostKind.ACTION, number, text, character.id, action.stamp, secret=True)
        game.send(person, queries.public_or_secret(chronicle, game.mail, person, text), held)
    else:
        holding.take_action(game, person, action, doubt)
    return True


def _choices_in(cause: str) -> str:
    return " ".join(re.findall(r"\d+", cause.partition(" could be ")[2]))


def hold_words(game: Game, person: Person, mail: Mail, words: str, claim: Claim, number: int) -> tuple[str, Context]:
    """A post in a reply to one of the bot's letters. Nothing says yet who may read it."""
    character = _character(game.chronicle.cast, person, claim)
    text = contents.action_in(game, person, replace(mail, text=words[: closing_block(words)].rstrip()))
    orders, _, below = text.partition("\n\n")
    # Below bare orders, lines with no sentence would take the place of the story that was posted.
    split = game.rules.grammar.split
    if below and not (split(orders).prose or split(below).lines or _SENTENCE.search(below) or mentions_in(below)):
        text, game.games.prompt = orders, game.games.prompt._replace(left_out=below, in_doubt=False)
    return text, holding.hold(game, person, PostKind.ACTION, number, text, character, _attacked_at(game, mail), True)


def _attacked_at(game: Game, mail: Mail) -> datetime | None:
    """The start of the turn that is over, if the mail answers the news of an attack in it."""
    keys = game.records.keys.find([mail.key or ""])
    turn = keys[0].context.turn if keys and keys[0].kind in (Kind.NOTICE, Kind.RESULT) else None
    return turn.start if turn and not game.chronicle.turn(turn.id or 0) else None


def offer_secret(game: Game, person: Person, mail: Mail, words: str, claim: Claim, number: int) -> None:
    text, held = hold_words(game, person, mail, words, claim, number)
    game.send(person, queries.public_or_secret(game.chronicle, game.mail, person, text), held)


def offer_question(game: Game, person: Person, mail: Mail, key: Key | None, origin: Origin) -> bool:
    """A player's words that are no command are likely meant for a person. Returns whether they were offered as such."""
    text = contents.unsigned(mail.top[: closing_block(mail.top)], person.signature)[0].strip()
    text, words = flow(text) if mail.hard_wrapped else text, text.split()
    is_mistyped = starts_like_command(text) and (len(words) <= _LONGEST_MISTYPED and not re.search("[,.?!]", text))
    # In reply to these, `confirm` already has a meaning.
    is_asked = key is not None and key.kind in (Kind.CONFIRM, Kind.HINT) and not key.context.misses
    if len(words) < 2 or is_mistyped or (is_asked and "?" not in text):
        return False
    question = keeping.Mail(origin, [Line(f"ask: {text}")])
    context = Context(items=(keeping.keep(game, question, KeptFor.CONFIRMING),), misses=origin.context.misses + 1)
    game.send(person, queries.as_question(text, person.role == Role.GUEST), context)
    return True


def _is_awaited(chronicle: Chronicle, person: Person) -> bool:
    known = slots.as_known_to(chronicle, chronicle.scene_for(person), person)
    return any(character.player == person.id for character in slots.awaited(chronicle, known))


def _character(cast: Cast, person: Person, claim: Claim) -> str:
    own = [claim.character] if claim.character else cast.main_characters(person)
    return own[0].id if len(own) == 1 else ""


def _keep(game: Game, person: Person, text: str, character: str, number: int) -> Context:
    """Keep the newest reply for `confirm`. Small talk does not push aside one with orders from the same turn."""
    posts, split, turn = game.records.held_posts, game.rules.grammar.split, game.chronicle.scene_for(person).turn
    earlier = posts.waiting(game.id, PostKind.REPLY, sender=str(person.id))
    for each in earlier:
        if each.turn == turn.id and split(each.text).lines and not split(text).lines:
            return about(ItemKind.HELD_POST, each.id)
    posts.close(*earlier)
    return holding.hold(game, person, PostKind.REPLY, number, text, character)
