"""What is taken of a member's mail: their words without their signature, and their pictures. They hear of the rest."""

from collections.abc import Sequence
from hashlib import sha256

from engine import Mistake
from engine.names import fold
from mailbot.games import Game
from mailbot.letters.pictures import scaled
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.reading import Attachment, Mail, read_mail
from mailbot.reading.notation import Mention, with_pictures

MOST_PICTURES = 10
# A signature is looked for among so many last lines.
LONGEST_SIGNATURE = 20
_MOST_NAMED = 20


def unsigned(text: str, signature: Sequence[str]) -> tuple[str, str]:
    """The text without a person's own signature, however it is wrapped; and the lines that were dropped."""
    if not signature:
        return text, ""
    lines, own = text.split("\n"), set(map(_letters, signature))
    ends = range(max(0, len(lines) - LONGEST_SIGNATURE), len(lines))
    dropped = {
        at
        for start in ends
        for end in ends
        if _letters("".join(lines[start : end + 1])) in own
        for at in range(start, end + 1)
    }
    kept = [line for at, line in enumerate(lines) if at not in dropped]
    return "\n".join(kept).strip(), "\n".join(lines[at] for at in sorted(dropped)).strip()


def _letters(text: str) -> str:
    return fold(text[:2000].replace("*", ""))


def post_in(game: Game, author: Person, mail: Mail) -> str:
    text, signature = unsigned(mail.text, author.signature)
    game.games.prompt = game.games.prompt._replace(left_out=f"{signature}\n{mail.left_out}".strip())
    return with_pictures(text, pictures_in(game, mail))


def pictures_in(game: Game, mail: Mail, wanted: bool = True) -> list[Mention]:
    """Whatever else is attached is named in the next letter to the mail's sender, and so is any damage to its text."""
    pictures, remarks = list[Mention](), [say("undecodable")] * mail.undecodable
    for each in mail.attachments:
        try:
            if not each.is_picture:
                remarks.append(say("not_a_picture", name=each.name))
            elif not wanted:
                remarks.append(say("picture_has_no_text", name=each.name))
            elif len(pictures) >= MOST_PICTURES:
                remarks.append(say("too_many_pictures", name=each.name, most=MOST_PICTURES))
            else:
                pictures.append(_keep(game, each))
        except Mistake as mistake:
            remarks.append(say("bad_picture", name=each.name, cause=str(mistake)))
    game.games.prompt = game.games.prompt._replace(remarks=tuple(remarks[:_MOST_NAMED]))
    return pictures


def _keep(game: Game, file: Attachment) -> Mention:
    stored, id = game.records.pictures, int.from_bytes(sha256(file.data).digest()[:7])
    if not (measures := stored.measure(id)):
        picture = scaled(file.data)
        stored.keep(id, picture.subtype, picture.width, picture.data)
        measures = picture.width, len(picture.data)
    return Mention(file.name, id, *measures)


def read_again(game: Game, number: int) -> Mail:
    inbox = game.records.inbox
    return read_mail(inbox.contents([inbox.get(number)])[0])
