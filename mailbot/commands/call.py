"""One mail's commands under way: who sent them, and which turn they are about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from engine.names import LONGEST_NAME, fold
from mailbot.games import Game
from mailbot.letters.answers import Answer
from mailbot.letters.slips import Context, TurnRef
from mailbot.play import retcons
from mailbot.play.actions import Action, ActionState
from mailbot.play.cast import Character, CharacterId, Person, among, meant, named, with_word
from mailbot.play.chronicle import Chronicle
from mailbot.play.doubts import Doubt
from mailbot.play.phrases import Refusal, say
from mailbot.play.proposal import Proposal
from mailbot.play.resolving import propose
from mailbot.play.scene import UNTITLED, Scene
from mailbot.play.story import StoryPage
from mailbot.play.turn import Turn

EVERYONE = ("all", "everyone", "everybody")


@dataclass(frozen=True)
class Origin:
    """Where some commands came from."""

    person: int
    # That of the letter that they answer.
    context: Context
    mail: int = 0
    # Every key in the mail, each of which may come with a quoted letter.
    keys: tuple[str, ...] = ()
    # The digest of the announcement that they have seen and approve.
    previewed: str = ""
    # They have to see what would be posted, whatever it is.
    must_preview: bool = False
    # They have said `signature` of the end of a kept mail.
    adds_signature: bool = False


@dataclass
class Call:
    """It holds ids and values only, since the chronicle is read afresh around every trial."""

    game: Game
    origin: Origin
    # Each live turn's proposal before this mail. Only a storyteller's mail needs them.
    before: dict[int, Proposal]
    # Where the first line of a story that may be a command begins.
    command_in: Callable[[str, list[Character]], int | None]
    # And where its writer signs off, if they do.
    sign_off_in: Callable[[str], int | None]
    # The texts of this mail's private words.
    told: tuple[str, ...] = ()
    answer: Answer = field(default_factory=Answer)
    # The turn that rulings are about. None is whichever is open.
    focus: TurnRef | None = None
    # The scene that `in` or `split` has chosen, that of the character whom the line in hand names, and the letter's.
    chosen_scene: int = 0
    named_scene: int = 0
    usual_scene: int = 0
    # The turns that this mail has reopened, and those whose draft it has asked for.
    reopened: set[int] = field(default_factory=set)
    drafts_wanted: set[int] = field(default_factory=set)
    # The first line that is no ruling and has changed what would be published.
    unexcused: str = ""
    # The lines that would run after its approval, whether its own or ones that waited for it.
    taken_up: set[str] = field(default_factory=set)
    # Those whom a line below its approval shows, and whom its story may therefore name.
    to_be_shown: list[Character] = field(default_factory=list)
    # The actions that this mail has put in, and those that its answer describes.
    entered: set[int] = field(default_factory=set)
    described: list[int] = field(default_factory=list)
    # The characters that it has added, who are there for any scene that it begins.
    added: list[CharacterId] = field(default_factory=list)
    # Kept mail that this one has confirmed, which runs after it.
    confirmed: list[int] = field(default_factory=list)
    # What was left out of this mail's announcements, and what they repeat of private letters.
    left_out: str = ""
    quoted: list[Doubt] = field(default_factory=list)

    def __post_init__(self) -> None:
        turn = self.origin.context.turn
        # A storyteller who has since been made a player still has the old drafts.
        self.focus = turn if turn and (self.person.storyteller or not turn.retcon) else None
        self.usual_scene = self.origin.context.scene

    @property
    def chronicle(self) -> Chronicle:
        return self.game.chronicle

    @property
    def person(self) -> Person:
        if person := self.chronicle.cast.people.get(self.origin.person):
            return person
        raise Refusal("no_longer_here")

    @property
    def meant_scene(self) -> Scene | None:
        chronicle, scenes = self.chronicle, self.chronicle.scenes
        if turn := chronicle.turn(self.focus.id or 0) if self.focus else None:
            return chronicle.scene_at(turn)
        likely = (self.usual_scene, self.named_scene) if self.focus else (self.named_scene, self.usual_scene)
        if scene := next((scenes[id] for id in (self.chosen_scene, *likely) if id in scenes), None):
            return scene
        return None if self.person.storyteller and len(scenes) > 1 else chronicle.scene_for(self.person)

    @property
    def scene(self) -> Scene:
        if scene := self.meant_scene:
            return scene
        raise Refusal("which_scene", choices=[say("in_scene", title=x.name) for x in self.chronicle.scenes.values()])

    def turn_to(self, scene: Scene, chosen: bool = False) -> None:
        """The lines below are about its open turn."""
        self.focus, self.usual_scene = None, scene.id
        self.chosen_scene = scene.id if chosen or self.chosen_scene else 0

    # The turn

    @property
    def live_turn(self) -> Turn | None:
        return live_turn(self.chronicle, self.meant_scene, self.focus)

    @property
    def turn(self) -> Turn:
        """A reply to a letter acts on that letter's turn, or not at all."""
        if (turn := self.live_turn) or not self.focus:
            return turn or self.scene.turn
        clock = (self.meant_scene or self.chronicle.first_scene).clock
        if self.later_turn:
            raise Refusal("turn_is_not_open_yet", stamp=self.focus.start, clock=clock)
        if self.focus.retcon:
            raise Refusal("retcon_is_over", stamp=self.chronicle.stamp_to_copy(self.focus.start))
        if self.person.storyteller:
            raise Refusal("turn_is_over", stamp=self.chronicle.stamp_to_copy(self.focus.start), clock=clock)
        raise Refusal("your_turn_is_over", stamp=self.focus.start, clock=clock)

    @property
    def later_turn(self) -> datetime | None:
        """The start of the turn in focus, if it is still to come."""
        focus, scene = self.focus, self.meant_scene
        if focus and scene and focus.id is None and focus.start >= scene.bound_of(scene.clock):
            return scene.slot_of(focus.start)
        return None

    def resolved_turn(self, stamp: datetime, title: str | None) -> StoryPage:
        """Several scenes may have had a turn at one time."""
        chronicle, scene = self.chronicle, self.meant_scene
        pages = chronicle.turns_at(stamp)
        if title:
            pages = [page for page in pages if fold(title) in fold(page.record.title or UNTITLED)]
        elif scene and (len(pages) > 1 or self.chosen_scene):
            own = [page for page in pages if page.setup.surroundings == scene.surroundings]
            sure = self.chosen_scene or (len(chronicle.scenes) > 1 and own)
            pages = own or [page for page in pages if page.scene not in chronicle.scenes] if sure else pages
        if len(pages) > 1:
            typed = chronicle.stamp_to_copy(stamp)
            choices = [say("retcon_in", stamp=typed, title=page.record.title or UNTITLED) for page in pages]
            raise Refusal("which_turn", stamp=stamp, choices=choices)
        if not pages and chronicle.imported_at(stamp):
            raise Refusal("retcon_of_import", stamp=stamp)
        if not pages:
            last = next(chronicle.archive.pages.turns_before(chronicle.id, stamp), None)
            raise Refusal("no_such_turn", stamp=stamp, guess=last and say("last_turn_before", stamp=last.start))
        return pages[0]

    def reopen(self, page: StoryPage, focus: bool = True) -> Turn:
        turn = retcons.reopen(self.chronicle, page)
        if turn.id not in self.before:
            self.before = self.before | {turn.id: propose(self.chronicle, turn)}
            self.reopened.add(turn.id)
        self.drafts_wanted.add(turn.id)
        if focus:
            self.focus = TurnRef(turn.start, turn.id, retcon=True)
        return turn

    @property
    def answers_this_turn(self) -> bool:
        """Whether the letter that was replied to is about the turn in focus."""
        letter, turn = self.origin.context.turn, self.live_turn
        return letter is not None and turn is not None and letter.id == turn.id

    def actions_of(self, character: Character) -> list[Action]:
        if start := self.later_turn:
            found = self.chronicle.actions_in(self.scene, start, by=character.id)
        elif (turn := self.turn).retcon:
            found = self.chronicle.archive.actions.each(turn.retcon.actions)
        else:
            found = self.chronicle.actions_in(self.scene, turn.start, by=character.id)
        return [each for each in found if each.character == character.id and each.state != ActionState.STANDING_ORDER]

    def check_unchanged(self, actions: Iterable[Action]) -> None:
        """A ruling sent against a stale draft does not touch a player's action that the draft did not show."""
        context = self.origin.context
        for action in actions if context.orders is not None and self.answers_this_turn else ():
            if action.id not in context.played and action.id not in self.entered and not action.by_storyteller:
                raise Refusal("action_has_changed", name=self.chronicle.cast[action.character].name)

    # Names

    @property
    def cast(self) -> list[Character]:
        return self.chronicle.cast.controlled_by(self.person)

    @property
    def turn_cast(self) -> list[Character]:
        """The past keeps its own."""
        turn = self.live_turn
        return retcons.cast_of(self.chronicle, turn) if turn and turn.retcon else self.cast

    def character(self, typed: str | None, cast: list[Character] | None = None) -> Character:
        if typed is None:
            return self.chronicle.cast.only_character(self.person)
        return named(typed, self.cast if cast is None else cast, self.person)

    def actor(self, typed: str | None) -> Character:
        """Someone in the turn in focus."""
        cast = self.turn_cast
        if typed and not among(typed, cast):
            ids = {each.id for each in cast}
            cast = [*cast, *(each for each in self.cast if each.id not in ids)]
        character, turn = self.character(typed, cast), self.live_turn
        if turn and turn.retcon:
            if character not in self.turn_cast:
                raise Refusal("was_in_another_scene", name=character.name)
        elif (scene := self.chronicle.scene_of(character)) is not self.scene:
            raise Refusal("is_in_another_scene", name=character.name, title=scene.name)
        return character

    def characters(self, typed: str, cast: list[Character] | None = None) -> list[Character]:
        """Read `Oda, Pim and Salt and Iron`, or `all` for the players' characters."""
        cast, names = cast or self.cast, list[str]()
        if fold(typed) in EVERYONE and not among(typed, cast):
            return [each for each in cast if not each.npc]
        for piece in filter(None, map(str.strip, typed.rstrip(".").split(","))):
            names += [piece] if meant(piece, cast) else filter(None, re.split(r"(?i)(?:^| )(?:and|&) ", piece))
        return list({each.id: each for each in (named(name, cast, self.person) for name in names)}.values())


def live_turn(chronicle: Chronicle, scene: Scene | None, wanted: TurnRef | None) -> Turn | None:
    if wanted and wanted.id is not None:
        return chronicle.turn(wanted.id)
    return (
        scene.turn if scene and (wanted is None or scene.clock <= wanted.start < scene.bound_of(scene.clock)) else None
    )


def turn_of_letter(chronicle: Chronicle, person: Person, context: Context) -> Turn | None:
    return live_turn(chronicle, chronicle.scenes.get(context.scene) or chronicle.scene_for(person), context.turn)


def split_name(typed: str, cast: list[Character]) -> tuple[str, str]:
    """Part `Guard 2 wounds` into the longest name that it begins with, `/2` and all, and the rest."""
    for gap in reversed(list(re.finditer(r" |$", re.split(r" [-+]", typed[: 2 * LONGEST_NAME])[0]))):
        name = typed[: gap.start()]
        if with_word(re.sub(r"(?:/\d+|'s)$", "", name), cast):
            return name.removesuffix("'s"), typed[gap.end() :].lstrip()
    name, _, rest = typed.partition(" ")
    return name, rest


def split_names(typed: str, cast: list[Character]) -> tuple[str, str]:
    """Part `Oda, Pim and Guard 2 wounds` into the names and the rest."""
    name, rest = split_name(typed, cast)
    for joint in re.finditer(r", ?(?:and )?| (?:and|&) ", typed[: 20 * LONGEST_NAME]):
        last, after = split_name(typed[joint.end() :], cast)
        if with_word(last, cast) and len(after) < len(rest):
            name, rest = typed[: joint.end()] + last, after
    return name, rest
