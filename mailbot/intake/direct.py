"""Mail to the bot alone: a secret action, or commands. A key proves either, and a signature the first."""

from msgspec.structs import replace

from engine.flow import ASIDE
from mailbot.commands import obeying
from mailbot.commands.call import Origin
from mailbot.commands.script import Script, read_script
from mailbot.games import Game, Games
from mailbot.intake import mending, moving, proof, replies, restoring, talk, wordless
from mailbot.intake.subjects import Claim, check_orders, explain, has_orders, read_claim
from mailbot.letters import notices, queries
from mailbot.letters.slips import NO_CONTEXT, Context, ItemKind, TurnRef
from mailbot.letters.views import Kind
from mailbot.play import membership, posting
from mailbot.play.actions import ActionState, Proof
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import say
from mailbot.reading import KEY, Mail, closing_block
from mailbot.reading.notation import as_typed
from mailbot.store.rows import Arrival, Key, Line, PostKind, Query
from mailbot.trust import contents, holding, relaying
from mailbot.trust.routes import Standing

# The owner reads fates, and may be a player: they tell no secret action from a `status`.
_HANDLED, _HELD = "Private mail, handled.", "Private mail, held until its sender confirms it."
_MOST_MISSES = 3
# No turn has this id.
_OVER = 0


def handle(games: Games, arrival: Arrival, mail: Mail, standing: Standing, exposed: set[str]) -> str:
    """`exposed` is the keys that this very mail has got revoked. Returns the mail's fate."""
    author = mail.author or ""
    key = next(iter(proof.find_keys(games, [mail.key], mail)), None) if mail.key else None
    if not (key or standing.signed) or standing.doubt:
        games.prompt = games.prompt._replace(unproven=True)
    holder = proof.holder(games, key) if key else None
    if key and holder and (wishes := games.records.held_posts.each(key.context.ids(ItemKind.NEW_ADDRESS))):
        if not (wishes[0].text == author == holder[1].address):
            return moving.answer(*holder, key, wishes[0], mail)
    elif key and not (holder and author in holder[1].addresses):
        games.prompt = games.prompt._replace(unproven=True)
        if holder and not key.revoked and proof.take_stray(*holder, key, mail, arrival.id):
            return "Private mail with a key, from an address that is not at its table. The key's owner is asked."
        key = None
    if not (own := games.of(author)):
        return "From an address that is at no table, so not answered."
    game = _game_for(games, mail, key, own)
    person = game.chronicle.cast.person_at(author) if game else None
    if game is None or person is None:
        _ask_which(games, author, own)
        return "Private mail for no clear chronicle. Its sender is asked which."
    restoring.check_not_halted(game, key)
    if key and key.revoked and key.key not in exposed:
        key, games.prompt = None, games.prompt._replace(unproven=not standing.signed)
    if arrival.junk and games.records.inbox.has_newer(arrival, author):
        standing = Standing(doubt=say("old_mail_in_junk"))
    games.prompt = games.prompt._replace(proven=bool(key or standing.signed) and not standing.doubt)
    if games.prompt.proven:
        membership.hear_from(game.chronicle, person)
    fate = _take(game, person, arrival, mail, key, standing, bool(exposed))
    game.write_letters()
    return fate


def _game_for(games: Games, mail: Mail, key: Key | None, own: list[Game]) -> Game | None:
    named = {id for id in (key and key.chronicle, games.directory.tagged(mail.subject.tags)) if id}
    candidates = [game for game in own if named <= {game.id}]
    return candidates[0] if len(candidates) == 1 else None


def _ask_which(games: Games, author: str, own: list[Game]) -> None:
    person, tags = own[0].chronicle.cast.person_at(author), [f"[{game.settings.title}]" for game in own]
    letter = notices.plain(say("which_chronicle_subject"), say("which_chronicle", tags=tags), kind=Kind.ANSWER)
    games.write(person.address if person else author, letter)


def _take(
    game: Game, person: Person, arrival: Arrival, mail: Mail, key: Key | None, standing: Standing, exposed: bool
) -> str:
    chronicle, subject = game.chronicle, mail.subject
    claim = read_claim(chronicle, person, subject)
    if wordless.answer(game, person, mail):
        return _HANDLED
    if not subject.reply and subject.character and (claim.stamp or claim.character):
        check_orders(chronicle.rules, mail.text)
        text = contents.action_in(game, person, mail)
        if not (claim.stamp and claim.character):
            explain(game, person, subject, text, claim, arrival.id, secret=True)
            return _HANDLED
        shown = (
            Proof.NONE if standing.doubt else Proof.KEY if key else Proof.SIGNATURE if standing.signed else Proof.NONE
        )
        if talk.answers_a_post(game, mail) and not claim.character.hidden:
            relaying.hold(game, person, text, arrival.id)
            held = holding.hold(game, person, PostKind.ACTION, arrival.id, text, claim.character.id, claim.stamp, True)
            game.send(person, queries.public_or_secret(chronicle, game.mail, person, text), held)
            return _HELD
        action = posting.compose(chronicle, person, claim.character, text, shown, arrival.id, claim.stamp, True)
        entered = holding.take_action(game, person, action, standing.doubt or say("secret_without_key"))
        return _HANDLED if entered else _HELD
    if exposed:
        return "Private mail that showed a key to others. The key is revoked, and no command was run."
    if talk.answers_a_post(game, mail) and talk.ask_for_whom(game, person, mail, arrival.id):
        return _HELD
    return _take_reply(game, person, arrival, mail, key, standing, claim)


def _take_reply(
    game: Game, person: Person, arrival: Arrival, mail: Mail, key: Key | None, standing: Standing, claim: Claim
) -> str:
    """Commands, order lines, or both."""
    chronicle, script = game.chronicle, _script_of(game, person, mail, _top_of(mail))
    # Below a long order, a question looks like its wrapped end. It must not be published with it.
    can_post = (
        (script.has_commands or ASIDE.search(mail.top))
        and chronicle.cast.played_by(person)
        and has_orders(chronicle.rules, mail.top)
    )
    if can_post and key and not standing.doubt and _orders_with_commands(game, person, arrival.id, mail, key, claim):
        return _HANDLED
    if not script.has_commands and chronicle.cast.played_by(person) and has_orders(chronicle.rules, mail.top):
        words = contents.unsigned(mail.top[: closing_block(mail.top)], person.signature)[0]
        if not (
            key
            and key.kind == Kind.RECEIPT
            and replies.mend(game, person, words, key.context.ids(ItemKind.ACTION), arrival.id, standing.doubt)
        ):
            replies.offer_secret(game, person, mail, mail.top, claim, arrival.id)
        return _HANDLED
    if key and key.context.misses >= _MOST_MISSES and not script.has_commands:
        return "Private mail with no command, again and again. It may be a robot's, so it is not answered."
    if not (key or standing.doubt) and script.approves and restoring.is_forgotten(game, person, mail):
        restoring.halt(game, person, mail, is_first_try=not arrival.author)
        return "An approval that cannot be played again after a restore. The storytellers are asked."
    origin = Origin(person.id, _context_of(chronicle, key) if key else NO_CONTEXT, arrival.id, mail.keys)
    if not (script.has_commands or person.storyteller) and replies.offer_question(game, person, mail, key, origin):
        return _HELD
    doubt = standing.doubt if key else say("commands_without_key")
    answered = obeying.obey(game, origin, script, doubt, answers_request=key is not None and key.kind == Kind.CONFIRM)
    obeying.send(game, person, answered)
    return _HELD if doubt and any(reply.then for reply in answered) else _HANDLED


def _orders_with_commands(game: Game, person: Person, number: int, mail: Mail, key: Key, claim: Claim) -> bool:
    """The commands run first, since `confirm` may enter the post that the orders mend. Returns whether they did."""
    choice, post = mending.choice_above(mail.top)
    if choice and not key.context.ids(ItemKind.HELD_POST):
        post, commands = mending.part_commands(post, person, game.chronicle.cast.controlled_by(person))
        origin = Origin(person.id, replies.hold_words(game, person, mail, post, claim, number)[1], number, mail.keys)
        script = read_script(game.chronicle, person, f"{choice}\n\n{contents.unsigned(commands, person.signature)[0]}")
        obeying.send(game, person, obeying.obey(game, origin, script))
        return True
    orders, rest = mending.part_orders(game.rules.grammar, person, mail.top)
    if not orders or (person.storyteller and key.kind != Kind.RECEIPT):
        return False
    origin, last = (
        Origin(person.id, _context_of(game.chronicle, key), number, mail.keys),
        game.records.actions.last_id(),
    )
    answered = obeying.obey(game, origin, _script_of(game, person, mail, rest), None, key.kind == Kind.CONFIRM)
    if refused := [each.answer for each in answered if each.answer.wrong]:
        refused[0].dropped.append(say("orders_not_taken", orders=orders))
    obeying.send(game, person, answered)
    if not refused and (sender := game.chronicle.cast.people.get(person.id)):
        entered = range(last + 1, game.records.actions.last_id() + 1)
        if not replies.mend(game, sender, orders, entered or key.context.ids(ItemKind.ACTION), number, None):
            replies.offer_secret(game, sender, mail, orders, claim, number)
    return True


def _top_of(mail: Mail) -> str:
    """People who are used to list servers put `help` in the subject."""
    return mail.top if mail.top.strip() or mail.subject.reply else as_typed(KEY.sub("", mail.subject.rest))


def _script_of(game: Game, person: Person, mail: Mail, text: str) -> Script:
    (text, signature), (below, _) = (contents.unsigned(each, person.signature) for each in (text, mail.below_top))
    script = read_script(game.chronicle, person, text, below, mail.below_marker)
    script.skipped.extend(filter(None, f"{signature}\n{mail.top_left_out}".splitlines()))
    pictures = contents.pictures_in(game, mail, wanted=script.takes_pictures)
    lines = [replace(line, wrapped=mail.hard_wrapped) for line in script.lines]
    return script._replace(lines=lines + [Line(str(each), Query.PICTURE) for each in pictures])


def _context_of(chronicle: Chronicle, key: Key) -> Context:
    """A receipt is about its action's turn, wherever the clock is by now: of several, the first that is not over."""
    actions = chronicle.archive.actions.each(key.context.ids(ItemKind.ACTION)) if key.kind == Kind.RECEIPT else []
    if not actions:
        return key.context
    pending = [each for each in actions if each.state != ActionState.RESOLVED]
    stamps = [each.stamp for each in pending if each.stamp >= posting.scene_of(chronicle, each).clock]
    context = replace(key.context, scene=posting.scene_of(chronicle, (pending or actions)[-1]).id)
    if stamps:
        return replace(context, turn=TurnRef(min(stamps)))
    page = chronicle.turn_at(actions[-1].stamp, actions[-1].character)
    return replace(context, turn=TurnRef(page.start if page else actions[-1].stamp, _OVER))
