"""Beginning a scene, and moving its clock without playing a turn."""

from collections.abc import Sequence
from datetime import datetime

from engine.names import fold
from mailbot.play import visibility
from mailbot.play.cast import Character
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import SceneBegan
from mailbot.play.phrases import Refusal
from mailbot.play.scene import Scene
from mailbot.play.slots import lineup_of
from mailbot.play.story import PageKind


def begin_scene(chronicle: Chronicle, ended: Scene, title: str, present: Sequence[Character]) -> Scene:
    check_title(chronicle, title, but=ended)
    scene, taking_part = follow(chronicle, ended, title), tuple(dict.fromkeys(character.id for character in present))
    for character in chronicle.cast.in_scene(scene.id):
        character.present = character.id in taking_part
    lineup = lineup_of(chronicle, scene)
    if effects := chronicle.rules.open_scene(lineup.by_name):
        chronicle.ledger.enter("scene", lineup.for_ledger(effects))
    chronicle.add_page(PageKind.SCENE, scene, visibility.EVERYONE)
    scene.restart_deadline(chronicle.now)
    chronicle.emit(SceneBegan(scene.id, title, taking_part))
    return scene


def follow(chronicle: Chronicle, ended: Scene, title: str) -> Scene:
    """The next scene takes this one's cast, and its place among the live ones."""
    chronicle.present.last_scene += 1
    scene = ended.give_way(chronicle.present.last_scene, title)
    live = [scene if each is ended else each for each in chronicle.scenes.values()]
    chronicle.scenes.clear()
    chronicle.scenes.update({each.id: each for each in live})
    for character in chronicle.cast.in_scene(ended.id):
        character.scene = scene.id
    return scene


def check_title(chronicle: Chronicle, title: str, but: Scene | None = None) -> None:
    if any(fold(scene.name) == fold(title) and scene is not but for scene in chronicle.scenes.values()):
        raise Refusal("title_is_taken", title=title)


def move_clock(chronicle: Chronicle, scene: Scene, clock: datetime) -> None:
    """It goes neither back into a resolved turn, nor forward over an action."""
    if scene.earliest and clock < scene.earliest:
        raise Refusal("resolved_up_to", end=scene.earliest)
    if clock > scene.clock and (skipped := chronicle.actions_in(scene, scene.clock, clock)):
        first = min(skipped, key=lambda action: action.stamp)
        name = chronicle.cast[first.character].name
        if scene.slot_of(first.stamp) == scene.clock:
            raise Refusal("would_skip", name=name, stamp=first.stamp)
        raise Refusal("would_skip_later", name=name, stamp=chronicle.stamp_to_copy(first.stamp))
    if clock != scene.clock:
        if scene.turn.narration.by_hand:  # The list has read it, so it stays where it was told.
            chronicle.add_page(PageKind.ANNOUNCEMENT, scene, visibility.EVERYONE, scene.turn.narration.text)
        chronicle.emit(*scene.skip_to(chronicle.new_turn_id(), clock))
