"""A letter that is written but not yet sealed, and what a reply to it will mean."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from mailbot.letters.views import Kind, Letter
from mailbot.play.proposal import Proposal


class TurnRef(Struct, frozen=True):
    """The turn that a letter is about. One that is not open yet has no id, only a stamp."""

    start: datetime
    id: int | None = None
    retcon: bool = False


class ItemKind(StrEnum):
    ACTION = "action"
    HELD_POST = "held post"
    KEPT_MAIL = "kept mail"
    # A story that came by the list. Its id is its mail's.
    STORY = "story"
    # A post of the bot's that the list did not pass on.
    LETTER = "letter"
    # A held wish to move. The letter went to the new address, and its key is good for nothing else.
    NEW_ADDRESS = "new address"


class Item(Struct, frozen=True):
    """Something that a letter describes, for `confirm`, `not me` or `fix` to act on."""

    kind: ItemKind
    id: int


class Context(Struct, frozen=True):
    """What a letter showed. It is stored with the letter's key, and is all that a reply needs to be understood."""

    turn: TurnRef | None = None
    # The digest of the proposal, if the letter is a draft.
    digest: str = ""
    # The action and place of each numbered order that the reader saw, and all the actions.
    orders: dict[str, tuple[int, int]] | None = None
    played: tuple[int, ...] = ()
    items: tuple[Item, ...] = ()
    # What the letter repeats of its reader's own words for the list. To send them again is to quote nothing.
    own_words: str = ""
    # What the preview of an announcement has left out of it.
    left_out: str = ""
    # An answer that shows sheets or history, and not only its reader's own commands.
    revealing: bool = False
    # How many mails in a row, each a reply to the last one's answer, have held no command.
    misses: int = 0
    # The mail that it answers, by that one's digest.
    cause: str = ""
    # The scene that it is about, where that is not plain.
    scene: int = 0

    @property
    def is_about_anything(self) -> bool:
        return bool(self.turn or self.items or self.scene)

    def ids(self, kind: ItemKind) -> list[int]:
        return [item.id for item in self.items if item.kind == kind]


NO_CONTEXT = Context()


def about(kind: ItemKind, id: int) -> Context:
    return Context(items=(Item(kind, id),))


def context_of(proposal: Proposal, digest: str = "") -> Context:
    turn = TurnRef(proposal.start, proposal.turn, proposal.published is not None)
    words = "\n".join([proposal.narration.text + proposal.narration.left_out, *proposal.waiting]).strip()
    return Context(
        turn, digest, proposal.orders, tuple(proposal.setup.actions), own_words=words, scene=proposal.record.scene
    )


class Slip(Struct):
    """Until it is sealed, it can still be merged with others."""

    id: int
    # Empty for a letter that belongs to no chronicle.
    chronicle: str
    # Nobody for a letter to the list or the owner.
    person: int | None
    recipient: str
    kind: Kind
    letter: Letter
    context: Context = NO_CONTEXT
    # A later slip on the same topic stands in for an earlier one.
    topic: str = ""
    # It has waited for the limit on answers.
    delayed: bool = False
    # It answers mail that anyone could have sent, or tells of a stranger.
    unproven: bool = False
    # The bot died each time that it tried to seal it.
    parked: bool = False
    # The Message-ID of the mail that it answers. For a relay, the ids of its thread and then that of its own mail.
    thread: str = ""
    # The digest of the mail that caused it, if one did. A post's Message-ID is derived from this, and its number.
    token: str = ""
