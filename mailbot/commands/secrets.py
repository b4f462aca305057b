"""A storyteller's private word, and making a secret public."""

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play import visibility
from mailbot.play.events import Told
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import PageKind


def tell(call: Call, addressee: str, text: str) -> Said:
    characters = call.characters(addressee)
    if not (text and characters):
        raise Refusal("nothing_after_colon") if characters else Refusal("name_a_character")
    chronicle = call.chronicle
    for character in {each.player or each.id: each for each in characters}.values():
        if not (player := chronicle.cast.player_of(character)):
            raise Refusal("no_player_to_tell", name=character.name)
        chronicle.emit(Told((player,), character, text))
        # A page for each, since neither is told that the other has heard it.
        chronicle.add_page(PageKind.TOLD, chronicle.scene_of(character), visibility.only(player), text, character.name)
    yield say("told", names=[each.name for each in characters], text=text)


def reveal(call: Call, name: str) -> Said:
    turn, character = call.turn, call.actor(name.partition("/")[0])
    if character.hidden and visibility.is_hidden_now(call.chronicle.cast, character):
        raise Refusal("still_hidden", name=character.name)
    found = [
        action for action in call.actions_of(character) if action.secret or (turn.retcon and action.by_storyteller)
    ]
    if not found:
        raise Refusal("no_secret_action", name=character.name)
    call.check_unchanged(found)
    turn.reveal(action.id for action in found)
    yield say("revealed", name=character.name)


def picture(call: Call, file: str, readers: str) -> Said:
    """Pictures are placed before anything is run, so this line has found none, or no text for it."""
    raise Refusal("no_such_picture", file=file, readers=readers)
