"""What is taken of a member's mail: their words without their signature, and their pictures. They hear of the rest."""

import re
from collections.abc import Sequence
from hashlib import sha256

from engine import Mistake
from engine.names import fold
from mailbot.games import Game
from mailbot.letters.pictures import scaled
from mailbot.play import visibility
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import say
from mailbot.reading import Attachment, Mail, read_mail
from mailbot.reading.notation import Mention, mentions_in, with_pictures, without_pictures
from mailbot.reading.sign_offs import SignOff, find_sign_off

MOST_PICTURES = 10
# In lines; and how many others, such as a motto of the day, may follow one.
LONGEST_SIGNATURE, _LINES_BELOW = 20, 5
_MOST_NAMED = 20
# The end of a sentence of four words or more.
_SENTENCE = re.compile(r'(?m)(?: [^ \n]{1,40}){3}[.!?…]["”*]?$')


def unsigned(text: str, signature: Sequence[str]) -> tuple[str, str]:
    """The text without a person's own signature, however it is wrapped; and the lines that were dropped."""
    lines, own = text.split("\n") if signature else [], set(map(_letters, signature))
    for end in range(len(lines), max(0, len(lines) - _LINES_BELOW), -1):
        start, found = _run_ending_at(lines, end, own)
        # A story too may say `Kind regards`, so above other lines only the most telling part is believed.
        if found and (end == len(lines) or max(own, key=len) in found):
            return "\n".join(lines[:start] + lines[end:]).strip(), "\n".join(lines[start:end]).strip()
    return text, ""


def _run_ending_at(lines: list[str], end: int, own: set[str]) -> tuple[int, set[str]]:
    """Where a run of the signature's lines begins, and which they are. Each counts once."""
    start, found = end, set[str]()
    for at in range(end - 1, max(0, end - 2 * LONGEST_SIGNATURE) - 1, -1):
        if (piece := _letters("".join(lines[at:start]))) in own - found - {""}:
            start = at
            found.add(piece)
    return start, found


def _letters(text: str) -> str:
    return fold(text[:2000].replace("*", ""))


def post_in(game: Game, author: Person, mail: Mail) -> str:
    text, signature = unsigned(mail.text, author.signature)
    guessed = set(mail.guessed.splitlines())
    sure = "\n".join(line for line in mail.left_out.splitlines() if line not in guessed)
    in_doubt = bool(_SENTENCE.search(sure) or game.rules.grammar.split(sure).lines)
    left_out = f"{signature}\n{sure}".strip()
    game.games.prompt = game.games.prompt._replace(guessed=mail.guessed, left_out=left_out, in_doubt=in_doubt)
    return with_pictures(text, pictures_in(game, mail))


def action_in(game: Game, author: Person, mail: Mail) -> str:
    """Talk keeps its sign-off, but the story does not."""
    post = post_in(game, author, mail)
    text, prompt = without_pictures(post), game.games.prompt
    if not (found := sign_off_in(game.chronicle, author, text)):
        return post
    if found.sure:  # So it is no reason to write to someone who has asked for quiet.
        prompt = prompt._replace(left_out=f"{text[found.start :]}\n{prompt.left_out}".strip(), in_doubt=True)
    else:
        prompt = prompt._replace(guessed=f"{text[found.start :]}\n{prompt.guessed}".strip())
    game.games.prompt = prompt
    return with_pictures(text[: found.start].rstrip(), mentions_in(post))


def sign_off_in(chronicle: Chronicle, author: Person, text: str) -> SignOff | None:
    names = (name for each in visibility.known(chronicle.cast.characters.values(), author) for name in each.names)
    found = find_sign_off(text, author.address, names)
    return found if found and not chronicle.rules.grammar.split(text[found.start :]).lines else None


def without_sign_off(chronicle: Chronicle, author: Person, text: str) -> str:
    return text[: found.start].rstrip() if (found := sign_off_in(chronicle, author, text)) else text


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


def picture_id(file: Attachment) -> int:
    return int.from_bytes(sha256(file.data).digest()[:7])


def _keep(game: Game, file: Attachment) -> Mention:
    stored, id = game.records.pictures, picture_id(file)
    if not (measures := stored.measure(id)):
        picture = scaled(file.data)
        stored.keep(id, picture.subtype, picture.width, picture.data)
        measures = picture.width, len(picture.data)
    return Mention(file.name, id, *measures)


def read_again(game: Game, number: int) -> Mail:
    inbox = game.records.inbox
    return read_mail(inbox.contents([inbox.get(number)])[0])
