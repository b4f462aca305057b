"""The lines with which a client introduces a quote: "On ... wrote:", or a block of headers.

Both are told from fiction by what a story lacks, an address or a modern date and time, so most languages need no words.
"""

from enum import IntEnum

from mailbot.reading.keys import KEY
from mailbot.reading.patterns import lazy

_WROTE = r"""
    wrote | writes | schrieb | écrit | escribió | escreveu | scritto | schreef | geschreven | skrev | kirjoitti
  | napisał(?:\(a\)|a)? | pisze | napsal(?:\(a\)|a)? | napísal(?:\(a\)|a)? | írta | scris | yazdı | menulis | viết
  | escriure | написал(?:\(а\)|а)? | написа[в]? | пишет | пише | έγραψε | כתב | كتب
"""
_VERB = lazy(
    rf"\b(?:{_WROTE})(?!\w) | 写道 | 寫道 | 書きました | のメッセージ | のメール | 작성 | ^quoting\b | ^zitat\ von\b"
)
_TAIL = lazy(rf"\s* (?: (?:a\ |ha\ )? (?:{_WROTE}) \s* : | [^\s<]+@\S+ \s? > )")
_OPENER = lazy(r"[\s*_-]* (?: (?:on|am|le|el|il|op|em|den|på|w\ dniu|dnia|dne|at)\b | 在 | \d )")
_ADDRESS = lazy(r"[\w.]@[\w-]+\.\w")
_BRACKETED = lazy(r"<\s?[^\s<>@]+@ | <\s*$")
_YEAR = lazy(r"(?<!\d) (?: 199\d | 20\d\d | \d\d?[/.]\d\d?[/.]\d\d ) (?!\d)")
_TIME = lazy(r"(?<!\d) \d\d? [:.h] \d\d (?!\d)")
_TITLE = lazy(
    r"""\s* [-_=]{2,} \s* (?: original | forward | reply\ message | urspr | weitergeleitet | oorspronkelijk | doorgestuurd
        | opprinnelig | oprindelig | videresend | vidarebefordr | alkuperäi | исходное | пересыла | původní
        | (?:message|mensaje|mensagem|messaggio|wiadomość|e-?mail)
          \ (?:d['’]origine|or[iy]gina|transféré|reenviado|encaminhada|inoltrato|przekazana)
        | 原始 | 转发 | 元のメッセージ | 転送 | 원본 ) [^\n]{0,80}? [-_=]{2,} \s*
      | \s* (?: begin\ forwarded\ message | anfang\ der\ weitergeleiteten\ nachricht | début\ du\ message\ \w+
        | inicio\ del\ mensaje\ reenviado | inizio\ messaggio\ inoltrato ) \s? : \s*"""
)
_RULE = lazy(r"\s* (?: [-_=—]{3,} | [-_=]{2,} [^-_=].{0,60}? [-_=]{2,} ) \s*")
_FIELD = lazy(r"[\s*]{0,8} (?P<name> [^\W\d_] [\w\ \u3000.'’-]{0,22}? ) [\s*]{0,3} [:：] (?!//) (?P<value> .*)")
_SENDER = lazy(
    r"from|von|de|da|van|fra|från|frá|od|от|від|lähettäjä|feladó|kimden|de\ la|από|מאת|من|dari|từ"
    r"|发件人|寄件者|寄件人|差出人|送信者|보낸\ ?사람"
)
# The names of orders and commands, which look like headers and may stand right above some.
_OURS = lazy(r"(?:action|attack|defend|narration|announce|ooc|standing|as|tell|add|scene|ask|request)\b")
_LONGEST_LINE = 400
_LONGEST_BLOCK = 14


class Certainty(IntEnum):
    NONE = 0
    POSSIBLE = 1  # "The mage wrote:"
    LIKELY = 2  # With an address, or a date.
    SURE = 3  # With two such signs.


def attribution_ending(lines: list[str], end: int) -> tuple[int, Certainty]:
    """Where an "On ... wrote:" that ends on this line begins, and how surely it is one."""
    last = lines[end].rstrip(" \t*_\u200e\u200f\u202c")
    if len(last) > _LONGEST_LINE or not last.endswith((":", "：", "---", "wrote", "wrote.", "작성")):
        return end, Certainty.NONE
    start = _unwrapped(lines, end)
    text = " ".join(lines[start : end + 1])
    if _OURS().match(text):
        return end, Certainty.NONE
    verb, address = bool(_VERB().search(text)), bool(_ADDRESS().search(text))
    year, time = bool(_YEAR().search(text)), bool(_TIME().search(text))
    if (address and (verb or year or time)) or (verb and year and time):
        return start, Certainty.SURE
    if address or (year and (time or verb)) or (verb and time):
        return start, Certainty.LIKELY
    return start, Certainty.POSSIBLE if verb and len(text) < 80 else Certainty.NONE


def _unwrapped(lines: list[str], end: int) -> int:
    """The first of the lines, three at most, over which a client wrapped an attribution."""
    start = end
    for at in range(end - 1, max(end - 3, -1), -1):
        line, below = lines[at].strip(), " ".join(lines[start : end + 1])
        if not line or line[0] == ">" or len(line) > _LONGEST_LINE or _is_whole(below):
            break
        dated = _YEAR().search(line) or _TIME().search(line)
        opens = dated and line[-1] not in ".!?" and (_OPENER().match(line) or (len(line) > 50 and _is_dated(line)))
        if opens or _BRACKETED().search(line) or (at == start - 1 and _TAIL().match(below)):
            start = at
    return start


def _is_whole(text: str) -> bool:
    return bool(_YEAR().search(text) and (_ADDRESS().search(text) or _VERB().search(text)))


def _is_dated(text: str) -> bool:
    return bool(_YEAR().search(text) and _TIME().search(text))


def is_title(line: str) -> bool:
    """Whether a line is one such as `----- Original Message -----`."""
    return len(line) < 140 and bool(_TITLE().fullmatch(line))


def is_rule(line: str) -> bool:
    return len(line) < 140 and bool(_RULE().fullmatch(line))


def starts_header_block(lines: list[str], start: int, *, above_letter: bool = False) -> bool:
    """Whether a quoted mail's From, Date and Subject begin here. `above_letter`: a letter of ours follows `lines`."""
    first = _FIELD().match(lines[start][:_LONGEST_LINE])
    if not first or _OURS().match(first["name"]):
        return False
    fields, strays = [], 0
    for line in lines[start : start + _LONGEST_BLOCK]:
        line = line[:_LONGEST_LINE].replace("\u200e", "").replace("\u200f", "")
        if field := _FIELD().match(line):
            fields.append([field["name"], field["value"]])
            strays = 0
        elif (strays := strays + 1) > 2 or (len(fields) > 2 and not line.strip()):
            break
        else:  # A value that was wrapped, or a blank line between fields.
            fields[-1][1] += " " + line
    return bool(fields) and _is_header_block(fields, above_letter)


def _is_header_block(fields: list[list[str]], above_letter: bool) -> bool:
    name, value = fields[0]
    values = [value for _, value in fields]
    opens = _SENDER().fullmatch(name) or _ADDRESS().search(value) or _is_dated(value) or KEY.search(value)
    if not opens and not (len(fields) > 3 and name.lower() in ("subject", "to", "date")):
        return False
    sender = any(_SENDER().fullmatch(name) for name, _ in fields)
    address, dated = any(map(_ADDRESS().search, values)), any(map(_is_dated, values))
    if any(map(KEY.search, values)) or above_letter:
        return len(fields) > 1 or sender or bool(KEY.search(value))
    return sender + address + dated + (len(fields) > 2) > 2
