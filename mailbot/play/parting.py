"""Scenes side by side: splitting the party, moving between its scenes, and merging them. No points are refilled."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.keywords import PASS
from engine.sheets import BLANK, POINTS, fill
from mailbot.play import posting, slots, staging, visibility
from mailbot.play.actions import Action, ActionState
from mailbot.play.cast import Character
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import ActionEntered, Arrived, PaceChanged, SceneBegan
from mailbot.play.phrases import Refusal
from mailbot.play.scene import Scene
from mailbot.play.story import PageKind


def split(chronicle: Chronicle, origin: Scene, title: str, leaving: Sequence[Character]) -> Scene:
    staging.check_title(chronicle, title)
    if all(each in leaving for each in chronicle.cast.in_scene(origin.id)):
        raise Refusal("split_leaves_nobody", title=title)
    if not visibility.known(leaving, None):
        raise Refusal("split_is_public")
    chronicle.present.last_scene += 1
    scene = origin.branch(chronicle.present.last_scene, chronicle.new_turn_id(), title)
    chronicle.scenes[scene.id] = scene
    # Whoever joins it later gets the points that a newcomer to the old scene would.
    if points := chronicle.sheets.get(origin.surroundings, BLANK)[POINTS]:
        chronicle.ledger.open_sheet(f"{title} begins", fill(scene.surroundings, POINTS, points))
    bring(chronicle, leaving, scene)
    chronicle.add_page(PageKind.SCENE, scene, visibility.EVERYONE)
    scene.restart_deadline(chronicle.now)
    chronicle.emit(SceneBegan(scene.id, title, tuple(each.id for each in leaving), beside=True))
    return scene


def move(chronicle: Chronicle, characters: Sequence[Character], scene: Scene) -> None:
    origin = chronicle.scene_of(characters[0])
    bring(chronicle, characters, scene)
    if visibility.known(characters, None):
        chronicle.emit(Arrived(scene.id, tuple(each.id for each in characters), origin.name, merged=False))


def merge(chronicle: Chronicle, origin: Scene, scene: Scene) -> Scene:
    cast = chronicle.cast.in_scene(origin.id)
    if origin.clock > scene.clock:
        check_between_turns(chronicle, scene, chronicle.cast.in_scene(scene.id))
        for action in chronicle.actions_in(scene, scene.clock, origin.clock):
            posting.move_on(chronicle, action, origin.clock)
        staging.move_clock(chronicle, scene, origin.clock)
    offstage = [each for each in cast if not each.present]
    bring(chronicle, cast, scene)
    for character in offstage:
        character.present = False
    _end_if_empty(chronicle, origin, scene)
    # It goes on under a new id, so that the book tells the reunion after both of its halves.
    scene = staging.follow(chronicle, scene, scene.title)
    scene.restart_deadline(chronicle.now)
    chronicle.emit(Arrived(scene.id, tuple(each.id for each in cast if each.present), origin.name, merged=True))
    return scene


def bring(chronicle: Chronicle, characters: Sequence[Character], scene: Scene) -> None:
    """Each comes with its prose. A scene that is left empty ends."""
    for origin in {each.scene: chronicle.scene_of(each) for each in characters if each.scene != scene.id}.values():
        leaving = [each for each in characters if each.scene == origin.id]
        if origin.clock > scene.clock:
            clock = chronicle.stamp_to_copy(origin.clock)
            raise Refusal("time_would_go_back", name=leaving[0].name, scene=scene.name, clock=clock)
        check_between_turns(chronicle, origin, leaving)
        posts = [each for each in _unplayed(chronicle, origin) if chronicle.cast[each.character] in leaving]
        for character in leaving:
            character.scene = scene.id
        for action in posts:
            posting.move_on(chronicle, action, scene.clock)
        origin.recast()
        scene.recast(origin.clock)
        _end_if_empty(chronicle, origin, scene)
    for character in characters:
        character.present = True
    _one_post_a_turn(chronicle, scene)


def check_between_turns(chronicle: Chronicle, scene: Scene, affected: Sequence[Character]) -> None:
    names, lineup = {each.name for each in affected}, slots.lineup_of(chronicle, scene)
    for action in _unplayed(chronicle, scene):
        for move in slots.hand_of(chronicle, [action], lineup).moves:
            if move.order.keyword is not PASS and not names.isdisjoint((move.character, move.order.target)):
                key = "has_unresolved_orders" if move.character in names else "is_the_target"
                raise Refusal(
                    key, name=move.character, target=move.order.target, action=posting.describe(chronicle, action)
                )


def change_pace(chronicle: Chronicle, scene: Scene, length: timedelta | None) -> PaceChanged:
    was_free, news = not scene.length, scene.change_pace(length)
    if was_free:
        _one_post_a_turn(chronicle, scene)
    return news


def _one_post_a_turn(chronicle: Chronicle, scene: Scene) -> None:
    """A fixed turn has room for one, so what was said in free time is joined into it."""
    turns: dict[object, list[Action]] = {}
    for action in sorted(_unplayed(chronicle, scene), key=lambda each: each.minute) if scene.length else ():
        turns.setdefault((scene.slot_of(action.stamp), action.character, action.secret), []).append(action)
    for *earlier, last in (posts for posts in turns.values() if len(posts) > 1):
        text = "\n\n".join(each.text for each in (*earlier, last))
        for action in (*earlier, last):
            chronicle.archive.actions.change(action, state=ActionState.REPLACED)
        joined = chronicle.archive.actions.add(replace(last, id=0, text=text, state=ActionState.STANDS, replaces=None))
        chronicle.emit(ActionEntered(chronicle.cast.if_here(joined.author), joined))


def _unplayed(chronicle: Chronicle, scene: Scene) -> list[Action]:
    return chronicle.actions_in(scene, scene.clock, datetime.max)


def _end_if_empty(chronicle: Chronicle, origin: Scene, heir: Scene) -> None:
    if origin.id not in chronicle.scenes or chronicle.cast.in_scene(origin.id):
        return
    story = origin.turn.narration
    if story.by_hand:  # The list has read it, so it stays where it was told.
        chronicle.add_page(PageKind.ANNOUNCEMENT, origin, visibility.EVERYONE, story.text)
    dropped = origin.turn.discard(chronicle.now)
    if story.text and not story.by_hand and not heir.turn.narration.text:
        heir.turn.narrate(story)
    else:
        chronicle.emit(*dropped)
    del chronicle.scenes[origin.id]
