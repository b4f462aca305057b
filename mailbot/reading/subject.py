"""The subject line: reply prefixes and tags, then a character's name and a stamp."""

import re
from dataclasses import dataclass

from engine.gametime import STAMP
from engine.names import plain
from mailbot.reading import limits
from mailbot.reading.headers import decode_words
from mailbot.reading.patterns import lazy

_REPLIES = "re aw sv vs antw antwort r rif ref réf res odp ynt atb vá bls απ σχετ на ответ отв відп השב תשובה رد"
_FORWARDS = "fwd fw wg tr rv i enc pd vb vl fs doorst i̇lt ilt továbbítás πρθ пересл הועבר"
_IN_EAST_ASIA = "回复 回覆 答复 答覆 返信 회신 답장 转发 轉寄 轉發 転送 전달"
_PREFIXES = frozenset(f"{_REPLIES} {_FORWARDS} {_IN_EAST_ASIA}".split())
# What mail filters put in front of a subject, in brackets or before a colon.
_WARNINGS = frozenset(
    {"external", "ext", "extern", "externe", "externo", "esterno", "spam", "junk", "bulk", "caution", "warning"}
    | {"secure", "suspicious", "suspected", "possible", "probable", "email", "e", "mail", "sender", "message"}
)
_LEAD = re.compile(
    r"""\ ?(?: \[ (?P<tag> [^\[\]]{0,200}+ ) \]
            | (?i: extern(?:al|e|o)?|ext|spam ) (?i: [\ -] (?:e-?mail|sender|message) )? \ ?: (?!\ ?\d)
            | (?P<word> [^\W\d_]{1,12}+ ) \.? \ ? (?: \[\d{1,4}\] | \(\d{1,4}\) | [\^*]\d{1,4} )? \ ?:
            | (?: \*{1,5} | [{(] ) \ ? (?i: spam|external ) \?? \ ? (?: \*{1,5} | [})] ) )""",
    re.VERBOSE,
)
# Those that no character is called, and so may stand anywhere.
_GATEWAY = r"(?:external|extern[eo]?|esterno|ext|(?:suspected\ |possible\ )?spam)(?:[\ -](?:e-?mail|sender|message))?"
_GATEWAY_TAG = lazy(rf"\ ? (?: [\[({{<] | \*{{1,5}} ) \ ? {_GATEWAY} [?!:]? \ ? (?: [\])}}>] | \*{{1,5}} ) :?")
_NUMBERED = re.compile(r"(.*[^ :#])[ :#]+\d+")
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d{1,3} (?: (?: [:h]\d{1,3} (?:[:.]\d{1,3})? | \.\d\d ) (?:\ ?[ap]\.?m\b\.?)? | \ ?[ap]\.?m\b\.? )"
_ATTEMPT = lazy(
    rf"""(?<![\w/:.])
    (?: (?: \d{{1,4}} (?: / \d{{1,4}} (?: /\d{{1,5}} )? | [-.] \d\d? [-.] \d{{1,4}} ) | \d{{6,8}}(?=[-\ ]\d)
          | {_MONTH} \ \d\d? (?:st|nd|rd|th)? (?: ,?\ \d{{4}} )? \b
          | \d\d? (?:st|nd|rd|th)? [-\ /]? {_MONTH} (?: ,?[-\ /]\d{{2,4}} (?![:\d]) )? )
        (?: (?: \ ?[-,@/:]\ ? | \ at\ | [\ T] ) (?: {_TIME} | \d{{1,6}} ) )?
      | {_TIME} (?: \ ?[-,\ ]\ ? \d{{1,4}} [-/.] \d\d? (?: [-/.]\d{{1,4}} )? )? )
    [\w:]*"""
)
_SEPARATORS = " -:,|@(/"


@dataclass(frozen=True, slots=True)
class Subject:
    line: str
    reply: bool
    # A tag that ends in a number is given with it and then without: "[Sector 7]" is a title, "[Rust 412]" a count.
    tags: tuple[str, ...]
    chronicle: str | None
    character: str | None
    # As typed, and perhaps no valid stamp: `read_stamp` says what is wrong with it.
    stamp: str | None
    rest: str

    @property
    def is_forward(self) -> bool:
        first = next((lead["word"] for lead in _LEAD.finditer(self.line) if lead["word"]), "")
        return self.reply and first.lower() in _FORWARDS.split()


def read_subject(line: str) -> Subject:
    line = decode_words(line)
    if not line.isprintable():
        line = line.encode(errors="replace").decode().translate(_CONTROLS)
    line = " ".join(line.split())[: limits.SUBJECT.most + 1]
    reply, tags, rest = _read_lead(plain(line))
    titles = [forms[-1] for forms in tags if not _is_warning(forms[-1])]
    character, stamp = _read_action(rest)
    every_form = tuple(form for forms in tags for form in forms)
    return Subject(line, reply, every_form, titles[0] if titles else None, character, stamp, rest)


def _read_lead(line: str) -> tuple[bool, list[tuple[str, ...]], str]:
    """Prefixes and tags come in any order, but only before the name: after it, "Re:" is game text."""
    reply, at = False, 0
    tags: list[tuple[str, ...]] = []
    if line[:5].lower() == "[fwd:":  # Thunderbird used to bracket the whole old subject.
        line = line[1:].removesuffix("]")
    while lead := _LEAD.match(line, at):
        if lead["word"]:
            is_prefix = lead["word"].lower() in _PREFIXES
            if not is_prefix and (tags or not _is_warning(lead["word"])):
                break
            reply = reply or is_prefix
        elif tag := (lead["tag"] or "").strip():
            if STAMP.fullmatch(tag):
                break
            numbered = _NUMBERED.fullmatch(tag) if tag[-1].isdigit() else None
            tags.append((tag, numbered[1]) if numbered else (tag,))
        at = lead.end()
    rest = line[at:]
    if any(map(rest.__contains__, "[({<*")):
        rest = _GATEWAY_TAG().sub("", rest)
    return reply, tags, rest.strip()


def _is_warning(tag: str) -> bool:
    return all(word.strip("!?*:") in _WARNINGS for word in tag.lower().replace("-", " ").split())


def _read_action(rest: str) -> tuple[str | None, str | None]:
    found = STAMP.search(rest) or _attempt(rest)
    if not found:
        return None, None
    return rest[: found.start()].rstrip(_SEPARATORS + "[").lstrip(" -:") or None, found[0]


def _attempt(rest: str) -> re.Match[str] | None:
    """A date or time that stands where the stamp should. "Shall we meet at 19:00?" has none."""
    for found in _ATTEMPT().finditer(rest):
        before, after = rest[: found.start()].rstrip(), rest[found.end() :].lstrip()
        set_apart = before[-1:] in _SEPARATORS
        if set_apart or (after[:1] in "-" and len(before.split()) == 1):
            return found
    return None
