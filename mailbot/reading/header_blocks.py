"""The From, Date and Subject lines that Outlook and its kin write above a quoted mail, with their title or rule.

A letter in a story has such lines too, but no mail address and no modern date and time.
"""

from typing import NamedTuple

from mailbot.reading.attributions import ADDRESS, LONGEST_LINE, OUR_WORDS, YEAR, is_dated
from mailbot.reading.keys import KEY
from mailbot.reading.patterns import lazy

_TITLE = lazy(
    r"""\s*+ [-_=]{2,}+ \s*+
        (?: (?:original|forwarded|reply|ursprüngliche|weitergeleitete|oorspronkelijke?|doorgestuurd|opprinnelig
              |oprindelig|ursprungligt|videresend[te]|vidarebefordrat|alkuperäinen|původní|исходное|перес[ыл]\w+)
            [\ -]? (?:message|e-?mail|mail|nachricht|bericht|melding|meddel\w+|besked|viesti|zpráva|сообщение)
          | (?:message|mensaje|mensagem|messaggio|wiadomość|e?-?mail)
            \ (?:d['’]origine|or[iy]gina\w+|transféré|reenviado|encaminhada|inoltrato|przekazana)
          | original | forwarded\ by | 原始邮件 | 转发的?邮件 | 元のメッセージ | 転送メッセージ
          | 원본\ ?메\w+ )
        (?: (?<![-_=\ ]original) [^\n]{0,100}? | \s*+ ) [-_=]{2,}+ \s*+
      | \s*+ (?: begin\ forwarded\ message | anfang\ der\ weitergeleiteten\ nachricht | début\ du\ message\ \w+
        | inicio\ del\ mensaje\ reenviado | inizio\ messaggio\ inoltrato ) \s? : \s*+"""
)
_RULE = lazy(r"\s* (?: [-_=—]{3,} | [-_=]{5,} [^-_=].{0,60}? [-_=]{5,} ) \s*")
_FIELD = lazy(r"[\s*]{0,8} (?P<name> [^\W\d_] [\w\ \u3000.'’-]{0,22}? ) [\s*]{0,3} [:：] (?!//) (?P<value> .*)")
_SENDER = lazy(
    r"from|von|de|da|van|fra|från|frá|od|от|від|lähettäjä|feladó|kimden|de\ la|από|מאת|من|dari|từ"
    r"|发件人|寄件者|寄件人|差出人|送信者|보낸\ ?사람"
)
_SENT = lazy(r"sent|gesendet|envoyé(?:\ le)?|enviad[oa](?:\ el|\ em)?|inviato|verzonden|sendt|skickat|отправлено")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c"))
LONGEST_BLOCK = 14


class _Field(NamedTuple):
    line: int
    name: str
    value: str


def is_title(line: str) -> bool:
    """Whether a line is one such as `----- Original Message -----`."""
    return len(line) < 140 and bool(_TITLE().fullmatch(line.strip("*")))


def is_rule(line: str) -> bool:
    return len(line) < 140 and bool(_RULE().fullmatch(line))


def header_block_end(lines: list[str], start: int, *, above_letter: bool = False) -> int | None:
    """The last line of the block that begins here, if one does.

    `above_letter` says that a letter of ours follows `lines`. A block that touches it needs less evidence.
    """
    fields = _fields(lines, start)
    if not fields:
        return None
    sender = any(_SENDER().fullmatch(field.name) for field in fields)
    if not _opens_block(fields, sender):
        return None
    address = any(ADDRESS().search(field.value) for field in fields)
    dated = any(is_dated(value) or (_SENT().fullmatch(name) and YEAR().search(value)) for _, name, value in fields)
    has_our_subject = any("[" in field.value and KEY.search(field.value) for field in fields)
    touches_letter = above_letter and fields[-1].line >= len(lines) - 2
    evidence = sender + address + dated + (len(fields) > 2) + (sender and address)
    is_block = has_our_subject or (len(fields) > 1 and (evidence > 2 or (touches_letter and (sender or evidence > 1))))
    return fields[-1].line if is_block else None


def _fields(lines: list[str], start: int) -> list[_Field]:
    fields: list[_Field] = []
    for at, line in enumerate(lines[start : start + LONGEST_BLOCK], start):
        line = line[:LONGEST_LINE] if line.isascii() else line[:LONGEST_LINE].translate(_DIRECTION_MARKS)
        found = _FIELD().match(line)
        if found and not OUR_WORDS().match(found["name"]):
            fields.append(_Field(at, found["name"], found["value"].strip()))
        elif found or not fields or at - fields[-1].line > 2 or (len(fields) > 2 and not line.strip()):
            break
        elif line.strip():  # The rest of a value that was wrapped.
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value} {line.strip()}")
    return fields


def _opens_block(fields: list[_Field], has_sender: bool) -> bool:
    """Whether the first field belongs with the rest, and is no line of dialogue that stands above them."""
    first = fields[0]
    if _SENDER().fullmatch(first.name):
        return True
    if len(fields) == 1 or fields[1].line > first.line + 1:
        return "[" in first.value and bool(KEY.search(first.value))
    if has_sender:
        return is_dated(first.value) or first.name.lower() in ("subject", "date", "to")
    # A language that we have no word for: it too begins with the sender and the date.
    return bool(ADDRESS().search(first.value)) or is_dated(fields[1].value)
