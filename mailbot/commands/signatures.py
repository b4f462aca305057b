"""Teaching the bot one's own signature."""

from datetime import datetime

from msgspec.structs import replace

from mailbot.commands.approval import is_none
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play import posting
from mailbot.play.events import ActionEntered
from mailbot.play.phrases import Refusal, say
from mailbot.reading.notation import mentions_in, with_pictures, without_pictures
from mailbot.trust.contents import LONGEST_SIGNATURE, unsigned

_LONGEST_LINE = 2000


def signature(call: Call, colon: str | None, text: str) -> Said:
    """With no colon, it is what the draft replied to has left out, or else the end of this very mail."""
    person = call.person
    if text and is_none(text):
        person.signature = ()
        yield say("signature_forgotten")
        return
    # It may come from several apps, each with a signature of its own.
    earlier = () if colon and not call.origin.adds_signature else person.signature
    if not colon and call.origin.context.digest and call.turn.narration.left_out:
        text = call.turn.narration.left_out
        call.turn.drop_left_out()
    if not (lines := [line.strip() for line in without_pictures(text).splitlines() if line.strip()]):
        raise Refusal("no_signature_in_sight")
    if len(lines) > LONGEST_SIGNATURE or max(map(len, lines)) > _LONGEST_LINE:
        raise Refusal("signature_is_too_long", most=LONGEST_SIGNATURE)
    person.signature = tuple(dict.fromkeys([*earlier, *lines]))[-2 * LONGEST_SIGNATURE :]
    yield say("signature_learned", text=" / ".join(lines))
    _clean_posts(call)


def _clean_posts(call: Call) -> None:
    """Those that are not played yet are entered again without it, and get new receipts."""
    chronicle, person = call.chronicle, call.person
    for scene in chronicle.scenes.values():
        for action in chronicle.actions_in(scene, scene.clock, datetime.max):
            words, dropped = unsigned(without_pictures(action.text), person.signature)
            if dropped and action.author == person.id:
                text = with_pictures(words, mentions_in(action.text))
                posting.enter(chronicle, clean := replace(action, id=0, text=text))
                chronicle.emit(ActionEntered((person,), clean))
