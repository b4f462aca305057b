"""A closing block of contact details that no app has marked. It is a guess, so its shape must leave little doubt:
short lines of names and titles, with a telephone number or an address among them, and no order. The only sentences
that it may hold are a quotation, a motto or a short notice."""

import re
from itertools import groupby

from mailbot.reading import afterwords
from mailbot.reading.header_blocks import is_rule
from mailbot.reading.notation import LINK
from mailbot.reading.orders import is_instruction
from mailbot.reading.patterns import lazy

_SIGN_OFF = lazy(
    r"""(?: (?:with\ )? (?:(?:very\ )?(?:best|kind|kindest|warm|warmest|many)\ )? (?:regards|wishes|thanks)
          (?:\ (?:and|&)\ (?:\w+\ )?regards)?
        | thank\ you | cheers | (?:all\ the\ )?best | (?:yours\ )?(?:sincerely|faithfully|truly) | yours | warmly
        | respectfully | take\ care | br | thx | (?:mit\ )?(?:\w+\ )?gr(?:ü|u|ue)(?:ß|ss)(?:en?)? | mfg | lg | vg
        | (?:bien\ )?cordialement | amicalement | (?:un\ )?saludos?(?:\ cordiales)? | atentamente | atenciosamente
        | cumprimentos | (?:cordiali\ |distinti\ )?saluti | (?:met\ )?(?:vriendelijke\ )?groet(?:en)?
        | (?:med\ )?(?:v[äe]nn?liga?\ )?(?:hälsningar|hilsen) | mvh | pozdrawiam | с\ уважением )
        (?: [,!.] (?:\ \w+){0,2} )?"""
)
_PHONE = lazy(r"(?<![\w/:.,-]) (?P<plus>\+)? \(? \d (?: [\ ./()–-]{0,3}+ \d ){6,14}+ (?![\w:])")
_NO_PHONE = lazy(r"\d{4}\ ?[-–]\ ?\d{4} | \d{1,4}([-./])\d\d?\1\d{2,4} | \d{1,3}(?:[\ .]000)+ | \d\d?(?:[\ /-]+\d)+")
_LABEL = r"(?: t[eé]l\w* | ph(?:one)? | mob\w* | cell | fax | direct | office | handy | [tmpfdoc] ) \W{1,4}"
_PHONE_LABEL = lazy(rf"\b {_LABEL} $")
_LABELLED_ITEM = lazy(rf"(?: ^ | [,;|/·•–-]\ ) {_LABEL} \d [\d\ ./()–-]{{6}}")
_SEVEN_DIGITS = re.compile(r"\d(?:[ ./()–-]{0,3}+\d){6}")
_WRITING = lazy(r"\b (?: card | letter | note | sign | plaque | poster | label | advert\w* | reads ) \b")
_EMAIL = lazy(r"(?<![\w.+-]) [\w.+-]++ @ [\w-]++ \. [\w.-]+")
_WEB = lazy(r"(?: https?:// | www\. ) \S+")
_LINK_ADDRESS = lazy(r"\ ? < (?: https?: | mailto: | tel: ) [^\s<>]*+ >")
_WORD = lazy(r"[^\W\d_]{4,}")
# Small words of titles and addresses, and the labels of details.
_SMALL = frozenset(
    {"they", "them", "phone", "mobile", "cell", "direct", "office", "email", "mail", "work", "home", "website", "hers"}
)
_ABBREVIATIONS = ("Ltd.", "Inc.", "Co.", "Corp.", "St.", "Rd.", "Ave.", "Jr.", ".D.", ".A.")
_TALLEST = 14
_TALLEST_AFTERWORD = 6
_LONGEST_LINE = 140


def closing_block(text: str) -> int | None:
    """The offset at which a last block of contact details begins, its sign-off included."""
    lines = text.rstrip().split("\n")
    start = contact_start(lines, 0, len(lines))
    return sum(len(line) + 1 for line in lines[:start]) if start < len(lines) else None


def contact_start(lines: list[str], start: int, end: int) -> int:
    """The line at which such a block begins, if one ends just above `end`, or else `end`."""
    last_lines = lines[max(start, end - 2 * _TALLEST) : end]
    if not _may_hold_detail("\n".join(last_lines)):
        return end
    if (first := _block_start(lines, start, end)) < end or (first := _trimmed_divider(lines, start, end)) < end:
        return first
    filled = [at for at in range(end - len(last_lines), end) if lines[at].strip()]
    for at in reversed(filled[-_TALLEST_AFTERWORD - 1 : -1]):
        if _weight(_bare(lines[at])) and (first := _block_start(lines, start, at + 1)) <= at:
            # Details that open with a label are no one's signature, but the head of a letter or a form.
            is_named = ":" not in _bare(lines[first]).partition("|")[0]
            return first if is_named and _is_afterword(lines[at + 1 : end], _line_above(lines, start, first)) else end
    return end


def _trimmed_divider(lines: list[str], start: int, end: int) -> int:
    """Some apps strip the space from `-- `. Below that, even a doubtful number is enough."""
    for at in range(max(start + 1, end - _TALLEST_AFTERWORD - 1), end):
        below = [_bare(line) for line in lines[at + 1 : end] if line.strip()] if lines[at] == "--" else []
        if any(map(_weight, below)) and not any(is_instruction(x) or x.endswith(tuple('.!?…"”')) for x in below):
            return at
    return end


def _may_hold_detail(text: str) -> bool:
    """A quick test that spares most posts the search line by line."""
    return "@" in text or "://" in text or "ww." in text or "WW." in text or bool(_SEVEN_DIGITS.search(text))


def _is_afterword(lines: list[str], above: str) -> bool:
    """Whether the lines below a block's last detail belong to it. `above` is the line that leads up to the block."""
    if any(map(is_instruction, lines)):
        return False
    # Below "She finds a card.", a saying is as likely to be printed on the card.
    may_be_shown = bool(_WRITING().search(above[-_LONGEST_LINE:]))
    set_apart = not all(map(str.strip, lines))

    def belongs(words: str) -> bool:
        if afterwords.is_notice(words):
            return True
        return not may_be_shown and (afterwords.is_quotation(words) or afterwords.is_motto(words, set_apart))

    paragraphs = [list(run) for filled, run in groupby(map(_bare, lines), key=bool) if filled]
    return all(
        all(belongs(line) or _fits(line) or is_rule(line) for line in each)
        or (_is_one_saying(each) and belongs(" ".join(each)))
        for each in paragraphs
    )


def _is_one_saying(lines: list[str]) -> bool:
    """Whether an app wrapped these lines, or they are a quotation above its source."""
    return lines[0][0] in '"“«„' or all(len(line) > 55 for line in lines[:-1])


def _block_start(lines: list[str], start: int, end: int) -> int:
    """As `contact_start`, for a block with nothing below its names and details."""
    block = _closing_lines(lines, start, end)
    details = {at: weight for at, line in block.items() if (weight := _weight(line))}
    if details:
        order = next((at for at, line in block.items() if is_instruction(line)), -1)
        block = {at: line for at, line in block.items() if at > order}
        details = {at: weight for at, weight in details.items() if at > order}
    if not details:
        return end
    first = _first_line(lines, block, min(details))
    signed = _opens(block[first])
    named = any(at >= first and at not in details and not _opens(block[at]) for at in block) or "|" in block[first]
    # After "The card reads:", or at the head of a letter, it is part of the story.
    is_introduced = _line_above(lines, start, first).endswith(":") and not signed
    is_story = is_introduced or block[first].startswith(("From:", "To:"))
    if is_story or not (named or signed) or sum(details.values()) + (signed and named) < 2:
        return end
    return first


def _line_above(lines: list[str], start: int, below: int) -> str:
    return next((lines[at].rstrip("*_ ") for at in range(below - 1, start - 1, -1) if lines[at].strip()), "")


def _closing_lines(lines: list[str], start: int, end: int) -> dict[int, str]:
    """The last lines that could be part of a signature, from the bottom up."""
    block: dict[int, str] = {}
    for at in range(end - 1, max(start, end - 3 * _TALLEST) - 1, -1):
        if line := _bare(lines[at]):
            if len(block) == _TALLEST or not (_fits(line) or _opens(line) or _is_inset(lines, start, at, end)):
                break
            block[at] = line
            if line == "--" or _SIGN_OFF().fullmatch(line):
                break
    return block


def _is_inset(lines: list[str], start: int, at: int, end: int) -> bool:
    """Whether a line is a quotation with a name right above it and a detail right below."""
    if not start < at < end - 1 or not afterwords.is_quoted(_bare(lines[at])):
        return False
    name = _bare(lines[at - 1])
    return bool(name and _fits(name) and not afterwords.is_narrative(name) and _weight(_bare(lines[at + 1])))


def _first_line(lines: list[str], block: dict[int, str], detail: int) -> int:
    """The sign-off above the first detail, or else the top of the paragraph with the name in it."""
    top = min(block)
    if top < detail and (_SIGN_OFF().fullmatch(block[top]) or block[top] == "--"):
        return top
    first = detail
    if detail - 1 not in block and detail - 2 in block and not lines[detail - 1].strip() and "|" not in block[detail]:
        first -= 2
    while first - 1 in block:
        first -= 1
    return first


def _bare(line: str) -> str:
    line = line[:2000].replace("*", "").replace(LINK, "").strip()
    return _LINK_ADDRESS().sub("", line) if "<" in line else line


def _opens(line: str) -> bool:
    return len(line) < 50 and (line == "--" or is_rule(line) or bool(_SIGN_OFF().fullmatch(line)))


def _fits(line: str) -> bool:
    """Whether a line could be a name, a title, a firm, a place or a number."""
    if len(line) > _LONGEST_LINE or line[0] in '"“«„—>' or line[-1] in '!?…"”»:' or " + " in line:
        return False
    if line[-1] == "." and not line.endswith(_ABBREVIATIONS):
        return False
    if _LABELLED_ITEM().search(line) and not afterwords.is_narrative(line):
        return True
    words = _WORD().findall(_WEB().sub("", _EMAIL().sub("", line)))
    lower = sum(word.islower() and word not in _SMALL for word in words)
    # "Senior buyer" is a title too.
    return lower <= len(words) // (2 if "|" in line else 3) or (
        lower == 1 and line[0].isupper() and line.count(" ") < 3
    )


def _weight(line: str) -> int:
    """Two for what is surely a way to reach someone, and one for what may be."""
    if "@" in line and _EMAIL().search(line):
        return 2
    for phone in _PHONE().finditer(line):
        if not _NO_PHONE().fullmatch(phone[0]):
            is_long = sum(map(str.isdigit, phone[0])) > 8
            is_marked = phone["plus"] or "|" in line or _PHONE_LABEL().search(line[: phone.start()])
            return 2 if is_marked or is_long else 1
    return int(bool(_WEB().search(line)))
