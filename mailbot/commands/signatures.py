"""Teaching the bot one's own signature."""

from mailbot.commands.approval import is_none
from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.play.phrases import Refusal, say
from mailbot.reading.notation import without_pictures
from mailbot.trust.contents import LONGEST_SIGNATURE

_LONGEST_LINE = 2000


def signature(call: Call, text: str | None) -> Said:
    """With no text, it is what the draft replied to has left out. A kept mail's lines are put in before it runs."""
    person = call.person
    if text and is_none(text):
        person.signature = ()
        yield say("signature_forgotten")
        return
    # It may come from several apps, each with a signature of its own.
    earlier = () if text and not call.origin.adds_signature else person.signature
    if not text and call.origin.context.digest and (text := call.turn.narration.left_out):
        call.turn.drop_left_out()
    if not (lines := [line.strip() for line in without_pictures(text or "").splitlines() if line.strip()]):
        raise Refusal("no_signature_in_sight")
    if len(lines) > LONGEST_SIGNATURE or max(map(len, lines)) > _LONGEST_LINE:
        raise Refusal("signature_is_too_long", most=LONGEST_SIGNATURE)
    person.signature = tuple(dict.fromkeys([*earlier, *lines]))[-2 * LONGEST_SIGNATURE :]
    yield say("signature_learned", text=" / ".join(lines))
