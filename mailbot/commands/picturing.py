"""Putting a mail's pictures with its texts. One that could be for different readers is left to be asked about."""

from pathlib import PurePath

from msgspec.structs import replace

from engine.names import fold
from mailbot.commands import approval, secrets
from mailbot.commands.command import Trait
from mailbot.commands.steps import Step
from mailbot.reading.notation import mentions_in, with_pictures
from mailbot.store.rows import Line, Query

_LIST, _NOBODY = ("list", "thelist", "all", "everyone", "everybody", "public"), ("nobody", "none", "noone")


def placed(lines: list[Line], steps: list[Step]) -> list[Line]:
    """The mail's lines, with each picture that has found its text at the end of that."""
    lines, wishes = list(lines), [step for step in steps if step.calls(secrets.picture)]
    texts = {_readers(step): step for step in steps if step.has(Trait.PICTURES) and not approval.is_none(step.text)}
    for step in (each for each in steps if each.line.query == Query.PICTURE):
        (picture,) = mentions_in(step.line.text)
        names = fold(picture.name), fold(PurePath(picture.name).stem)
        own = [wish for wish in wishes if fold(str(wish.arguments["file"])) in names]
        readers = {_LIST[0] if (who := fold(str(wish.arguments["readers"]))) in _LIST else who for wish in own}
        if readers <= {*texts, *_NOBODY} if own else len(texts) == 1:
            for text in (texts[each] for each in texts if each in readers or not own):
                line = lines[text.number - 1]
                lines[text.number - 1] = replace(line, text=with_pictures(line.text, [picture]))
            for settled in (step, *own):
                lines[settled.number - 1] = Line("")
    return lines


def choices(steps: list[Step]) -> list[str]:
    """Lines that would settle what is left."""
    readers = dict.fromkeys(str(x.arguments.get("addressee", "the list")) for x in steps if x.has(Trait.PICTURES))
    loose = [each for step in steps if step.line.query == Query.PICTURE for each in mentions_in(step.line.text)]
    return [f"picture {picture.name} for {each}" for picture in loose for each in (*readers, "nobody")]


def _readers(step: Step) -> str:
    return fold(str(step.arguments.get("addressee", _LIST[0])))
