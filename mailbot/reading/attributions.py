"""The "On ... wrote:" line with which a client introduces a quote.

It is told from fiction by what a story lacks, an address or a modern date and time, so most languages need no words.
"""

from enum import IntEnum

from mailbot.reading.patterns import lazy

_WROTE = r"""
    wrote | writes | schrieb | écrit | escribió | escreveu | scritto | schreef | geschreven | skrev | kirjoitti
  | napisał(?:\(a\)|a)? | pisze | napsal(?:\(a\)|a)? | napísal(?:\(a\)|a)? | írta | scris | yazdı | menulis | viết
  | escriure | написал(?:\(а\)|а)? | написа[в]? | пишет | пише | έγραψε | כתב | كتب
"""
_VERB = lazy(
    rf"""\b(?:{_WROTE})(?!\w) | ^quoting\b | ^zitat\ von\b
       | 写道 | 寫道 | 書きました | のメッセージ | のメール | 작성"""
)
_TAIL = lazy(rf"\s* (?: (?:a\ |ha\ )? (?:{_WROTE}) \s* : | [^\s<]+@\S+ \s? > )")
_OPENER = lazy(r"[\s*_-]* (?: (?:on|am|le|el|il|op|em|den|på|w\ dniu|dnia|dne|at)\b | 在 | \d )")
ADDRESS = lazy(r"[\w.]@[\w-]+\.\w")
_BRACKETED = lazy(r"<\s?[^\s<>@]+@ | <\s*$")
YEAR = lazy(r"(?<!\d) (?: 199\d | 20\d\d | \d\d?[/.]\d\d?[/.]\d\d ) (?!\d)")
_TIME = lazy(r"(?<!\d) \d\d? [:.h] \d\d (?!\d)")
# Yahoo's and Samsung's apps write their plain text with no line break around the introduction.
_RUN_IN = lazy(rf"( >\ (?:a\ |ha\ )? (?:{_WROTE}) \s? : ) [ ]++ (?=\S) | ( -{{8}}\ [^-\n]{{5,40}}\ -{{8}} ) (?=\w)")
# The names of orders and commands, which look like headers and may stand right above some.
OUR_WORDS = lazy(r"(?:action|attack|defend|narration|announce|ooc|standing|as|tell|add|address|scene|request)\b")
_ENDINGS = (":", "：", "---", "wrote", "wrote...", "작성")
LONGEST_LINE = 400


class Certainty(IntEnum):
    NONE = 0
    POSSIBLE = 1  # "The mage wrote:"
    LIKELY = 2  # With an address, or a date.
    SURE = 3  # With two such signs.


def split_run_ins(text: str) -> str:
    """Give an introduction lines of its own."""
    if "@" not in text or not (":  " in text or "wrote: " in text or " --------" in text):
        return text
    return _RUN_IN().sub(lambda found: f"{found[1]}\n" if found[1] else f"\n{found[2]}\n", text)


def attribution_ending(lines: list[str], end: int) -> tuple[int, Certainty]:
    """Where an "On ... wrote:" that ends on this line begins, and how surely it is one."""
    last = lines[end].rstrip(" \t*_\u200e\u200f\u202c")
    if len(last) > LONGEST_LINE or not (last.endswith(_ENDINGS) or _is_cut_off(lines, end)):
        return end, Certainty.NONE
    if not last.strip("- "):
        return end, Certainty.NONE
    start = _unwrapped(lines, end)
    text = " ".join(lines[start : end + 1])
    if OUR_WORDS().match(text):
        return end, Certainty.NONE
    verb, address = bool(_VERB().search(text)), bool(ADDRESS().search(text))
    year, time = bool(YEAR().search(text)), bool(_TIME().search(text))
    if (address and (verb or year or time)) or (verb and year and time):
        return start, Certainty.SURE
    if address or (year and (time or verb)) or (verb and time):
        return start, Certainty.LIKELY
    return start, Certainty.POSSIBLE if verb and len(text) < 80 else Certainty.NONE


def _is_cut_off(lines: list[str], end: int) -> bool:
    """Gmail may wrap just before the address's closing `>`, which makes the rest look like a quote."""
    return "@" in lines[end].partition(" <")[2] and ">" not in lines[end] and lines[end + 1 : end + 2] == [">"]


def _unwrapped(lines: list[str], end: int) -> int:
    """The first of the lines, three at most, over which a client wrapped an attribution."""
    start = end
    for at in range(end - 1, max(end - 3, -1), -1):
        line, below = lines[at].strip(), " ".join(lines[start : end + 1])
        if not line or line[0] == ">" or len(line) > LONGEST_LINE or _is_whole(below):
            break
        if _opens(line, below) or _BRACKETED().search(line) or (at == start - 1 and _TAIL().match(below)):
            start = at
    return start


def _opens(line: str, below: str) -> bool:
    """Whether a line is the date with which an attribution begins, and not the author's last sentence."""
    if line[-1] in ".!?":
        return False
    lacks_name = below.startswith("<")
    if _OPENER().match(line):
        return bool(YEAR().search(line) or _TIME().search(line)) or (lacks_name and any(map(str.isdigit, line)))
    return (lacks_name or len(line) > 50) and is_dated(line)


def _is_whole(text: str) -> bool:
    return bool(YEAR().search(text) and (ADDRESS().search(text) or _VERB().search(text)))


def is_dated(text: str) -> bool:
    return bool(YEAR().search(text) and _TIME().search(text))
