"""Telling greetings and signatures from lines that mean something. A hedge or a ruling in plain words is neither."""

import re
from itertools import islice

from engine.names import fold, plain
from mailbot.commands.steps import starts_like_command
from mailbot.play.cast import Character

LONGEST_GREETING = 5  # lines
_GREETING = re.compile(
    r"(?i)(?:hi|hey|hello|hiya|dear|yo|ok|okay|(?:good )?(?:morning|afternoon|evening)|hallo|hola|salut|bonjour|ciao)\b"
    r"(?: [\w ]{1,30})?(?:[,!.?]|$)"
)
_CHAT = re.compile(
    r"(?i)\b(?:(?:looks?|sounds?|seems?|all|that's|very) (?:good|fine|great|right)|lgtm|thanks|thank you|thx|sorry"
    r"|here (?:are|is|goes|we go|you go)|rulings)\b"
    r"|^(?:great|good|fine|nice|perfect|lovely|cool|yes|yep|sure|right|cheers)\W*$"
)
_CLOSING = re.compile(
    r"(?i)(?:end|(?:many )?thanks?(?: you| a lot| again)?(?: all| everyone| folks)?(?P<why> for [^\d:?,]{1,50})?"
    r"|thx|cheers(?: all)?|(?:all the )?best|(?:best |kind )?(?:regards|wishes))"
    r"(?:(?:[,!.]| [-–—]) ?[^\W\d]{0,20}| (?-i:[A-Z])[^\W\d]{0,20})?[.!]*"
)
_SIGNED = re.compile(r"(?:[-~–—] ?)?[^\W\d_][\w.'-]{0,24}(?: [^\W\d_][\w.'-]{0,24}){0,2}(?<!\w\w\.)")
_HEDGE = re.compile(
    r"(?i)\b(?:but|not?|never|wait|unless|if|except|until|before|first|maybe|stop|cancel|approve|confirm|ps)\b|n't"
)
_NOTICE = re.compile(r"(?i)confidential|recipient|e-?mail|registered|unsubscribe|https?:")
_LONGEST_SIGNATURE_LINE = 8  # words


def greets(line: str, cast: list[Character]) -> bool:
    line = plain(line[:200])
    words = len(line.split())
    if words > 12 or _HEDGE.search(line) or _names_any(line, cast):
        return False
    leads_in = (line.endswith(":") and words > 2) or (line.endswith(",") and words <= 2)
    return bool(_GREETING.match(line) or ((leads_in or _CHAT.search(line)) and not starts_like_command(line)))


def closes(line: str) -> bool:
    return _CLOSING.fullmatch(line) is not None and not _HEDGE.search(line)


def is_signature(lines: list[str], at: int) -> bool:
    """Whether the lines from here on are no more than a closing and a name."""
    filled = list(islice(filter(None, islice(lines, at, None)), 3))
    if filled and closes(filled[0]):
        filled.pop(0)
    if len(filled) != 1:
        return not filled
    name = filled[0]
    capitalised = not name.lstrip("-~–— ")[:1].islower() and not name.split()[-1].islower()
    return bool(_SIGNED.fullmatch(name)) and capitalised and not (_HEDGE.search(name) or starts_like_command(name))


def signs_off(lines: list[str], at: int) -> bool:
    """Whether the mail ends here, though it is in the middle of a text. `Thanks for saving my daughter.` is text."""
    closing = _CLOSING.fullmatch(lines[at])
    return closing is not None and not closing["why"] and is_signature(lines, at)


def sign_off_in(address: str, story: str) -> int | None:
    """Where a last paragraph such as `Thanks, Sam` begins, or a bare `Sam` from an address that has that name."""
    lines = [line.strip() for line in story.split("\n")]
    for at in range(max(1, len(lines) - 4), len(lines)):
        if lines[at] and not lines[at - 1] and not lines[at].lower().startswith("end") and signs_off(lines, at):
            return len("\n".join(story.split("\n")[:at]))
    name, before = fold(lines[-1].lstrip("-~–— ")), "\n".join(story.split("\n")[:-1])
    is_own = len(name) > 1 and lines[-1][-1].isalpha() and name in re.split(r"[^a-z]+", address.partition("@")[0])
    return len(before) if is_own and before.strip() else None


def signs(line: str, cast: list[Character]) -> bool:
    """Whether a line below a closing could be part of a signature: a name, a firm, a number or a place."""
    line = plain(line[:200])
    words = line.split()
    if closes(line) or is_signature([line], 0):
        return True
    sentence = len(words) > 3 and line.endswith((".", "!", "?"))
    commands = starts_like_command(line) and not re.search(r"\d[\d -]{6}", line)
    short = len(words) <= _LONGEST_SIGNATURE_LINE
    return short and not (sentence or commands or _HEDGE.search(line) or _names_any(line, cast))


def _names_any(line: str, cast: list[Character]) -> bool:
    words = re.findall(r"\w+", line)
    said = {fold("".join(words[at : at + size])) for at in range(len(words)) for size in (1, 2, 3, 4)}
    return any(fold(name) in said for character in cast for name in character.names)


def goes_on_after(signature: str) -> bool:
    """Whether a later paragraph below `-- ` is a sentence, and neither a motto nor an employer's notice."""
    paragraphs = re.split(r"\n\s*\n", signature.strip())[1:]
    return any(each[0].isalpha() and each.endswith((".", "!", "?")) and not _NOTICE.search(each) for each in paragraphs)
