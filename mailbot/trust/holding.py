"""Posts that are only a claim until their author, who can read their own mailbox, says `confirm`."""

from datetime import datetime

from mailbot.games import Game
from mailbot.letters import queries, receipts
from mailbot.letters.slips import Context, Item, ItemKind, TurnRef, about
from mailbot.letters.views import Card
from mailbot.play import drafting, posting, retcons
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import CharacterId, Person, among
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase, say
from mailbot.play.scene import Scene
from mailbot.play.story import Narration, StoryPage
from mailbot.play.turn import Turn
from mailbot.store.rows import HeldPost, Key, PostKind


def hold(
    game: Game,
    person: Person,
    kind: PostKind,
    mail: int,
    text: str,
    character: str = "",
    stamp: datetime | None = None,
    secret: bool = False,
    scene: Scene | None = None,
) -> Context:
    """Returns the context of a letter that describes it."""
    chronicle = game.chronicle
    scene = scene or (
        chronicle.scene_of(chronicle.cast[CharacterId(character)]) if character else chronicle.scene_for(person)
    )
    turn = scene.turn.id
    post = HeldPost(0, game.id, kind, str(person.id), mail, text, character, stamp, secret, turn)
    return about(ItemKind.HELD_POST, game.records.held_posts.hold(post)[-1].id)


def verification(game: Game) -> Phrase | None:
    return say("verify_posts") if game.settings.verify_posts else None


def take_action(game: Game, author: Person, action: Action, doubt: Phrase | None) -> bool:
    """Enter an action, unless it needs confirming first. `doubt` is a reason why it does, if it is not proven."""
    chronicle = game.chronicle
    rivals, scene = posting.rivals(chronicle, action), posting.scene_of(chronicle, action)
    if has_newer(game, action, rivals, game.games.prompt.out_of_order):
        # It was parked or in Junk, and a newer one has been entered meanwhile.
        action.state = ActionState.REPLACED
        game.records.actions.add(action)
        return True
    if scene.is_too_far(action.stamp) and not author.storyteller:
        doubt = say("too_far_ahead", stamp=action.stamp, lead=action.stamp - scene.clock, clock=scene.clock)
    elif action.proof in (Proof.KEY, Proof.SIGNATURE):
        doubt = None
    elif not doubt and any(rival.proof == Proof.KEY for rival in rivals):
        doubt = say("replaces_proven_action")
    if doubt:
        held = hold(
            game, author, PostKind.ACTION, action.mail, action.text, action.character, action.stamp, action.secret
        )
        game.send(author, queries.confirm_action(chronicle, action, _and_unsent(game, doubt, action.secret)), held)
    else:
        posting.declare(chronicle, author, action)
    return not doubt


def _and_unsent(game: Game, doubt: Phrase, secret: bool = False) -> Phrase:
    return say("not_relayed", why=doubt) if game.settings.relay and not secret else doubt


def has_newer(game: Game, action: Action, rivals: list[Action], by_time: bool) -> bool:
    """Mail is numbered as it is fetched, which for mail from Junk is not the order in which it came."""
    if any(rival.mail > action.mail for rival in rivals):
        return True
    mails = game.records.inbox.each(each.mail for each in (action, *rivals) if by_time and each.mail and action.mail)
    return any(other.arrived > mails[0].arrived for other in mails)


def revoke(game: Game, owner: Person, key: Key) -> None:
    """A draft whose key is cancelled is sent again with another."""
    game.records.keys.change(key, revoked=True)
    for turn in game.chronicle.turns() if owner.storyteller else ():
        if turn.draft and turn.draft.digest == key.context.digest:
            drafting.send_to(game.chronicle, turn, owner)


def take_story(
    game: Game, storyteller: Person, scene: Scene, text: str, stamp: datetime, mail: int, doubt: Phrase | None
) -> None:
    """A resolution written on the list by hand."""
    chronicle = game.chronicle
    page = _past_turn(chronicle, scene, stamp)
    turn = retcons.retcon_of(chronicle, page) if page else scene.turn
    if not page and (stamp < scene.clock or scene.slot_of(stamp) != scene.clock):
        doubt, stamp = say("story_for_no_turn", stamp=stamp, clock=scene.clock), scene.clock
    elif turn and turn.narration.proof == Proof.KEY:
        doubt = say("replaces_proven_story")
    if doubt:
        held = hold(game, storyteller, PostKind.STORY, mail, text, stamp=stamp, scene=scene)
        game.send(storyteller, queries.please_confirm(_and_unsent(game, doubt), Card(story=text)), held)
        return
    turn = narrate_by_hand(chronicle, storyteller, scene, Narration(text, proof=Proof.LIST, by_hand=stamp, mail=mail))
    context = Context(TurnRef(turn.start, turn.id, turn.retcon is not None), items=(Item(ItemKind.STORY, mail),))
    game.send(storyteller, receipts.for_story(scene, stamp, text), context)
    drafting.issue(chronicle, turn)


def _past_turn(chronicle: Chronicle, scene: Scene, stamp: datetime | None) -> StoryPage | None:
    pages = chronicle.turns_at(stamp) if stamp and stamp < scene.clock else []
    return next((page for page in pages if len(pages) == 1 or page.setup.surroundings == scene.surroundings), None)


def narrate_by_hand(chronicle: Chronicle, storyteller: Person, scene: Scene, story: Narration) -> Turn:
    page = _past_turn(chronicle, scene, story.by_hand)
    turn = retcons.reopen(chronicle, page) if page else scene.turn
    storyteller.changes += 1
    chronicle.emit(*turn.narrate(story))
    return turn


def report_stranger(game: Game, address: str, name: str, stamp: datetime | None, text: str, mail: int) -> None:
    """It is often a player's second address. The post is kept, and the storytellers hear of it once."""
    if (
        len(game.records.held_posts.hold(HeldPost(0, game.id, PostKind.STRANGER, address, mail, text, name, stamp)))
        == 1
    ):
        game.tell_storytellers(queries.stranger(address, name))


def take_in_posts(game: Game, person: Person, address: str) -> int:
    """Enter what an address posted before it was known, unless that turn is past."""
    chronicle, posts = game.chronicle, game.records.held_posts.waiting(game.id, PostKind.STRANGER, sender=address)
    game.records.held_posts.close(*posts)
    if game.settings.relay and posts:  # They have yet to reach the others, too.
        game.records.inbox.handle_again([post.mail for post in posts])
        return len(posts)
    taken = 0
    for post in posts:
        character = among(post.character, chronicle.cast.controlled_by(person))
        if character and post.stamp and post.stamp >= chronicle.scene_of(character).clock:
            action = posting.compose(chronicle, person, character, post.text, Proof.LIST, post.mail, post.stamp)
            taken += take_action(game, person, action, verification(game))
    return taken
