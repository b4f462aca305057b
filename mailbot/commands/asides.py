"""Finding where a text turns aside to say something private, however that is spelt, bracketed or addressed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from engine.names import fold, nearest, plain
from mailbot.play.cast import Character, Troupe

# Where an aside can begin: a line, a bracket or a sentence.
_OPENING = re.compile(r"^[ \t]*|(?=[(\[{<])|(?<=[.!?…;)\]\"”])[ \t]+", re.MULTILINE)
# But not a line that a mail app has wrapped off `... and says that he has to`.
_UNFINISHED = re.compile(
    r"(?i)(?:\b(?:and|or|to|not|never|will|would|must|should|shall|can|could|may|might)|n't|'ll) ?\n\Z"
)
_LEAD = re.compile(r"(?i)(?:[^\w\"'@]|_|\d+[.)] |(?:p\.? ?s|ooc|btw|also|and|oh|then|please|bot)\b){0,16}")
_HEAD = re.compile(r"([^:\n)\]]{1,90}?) ?(?::|[)\]]| - )")
_TELL = re.compile(r"t+e+l+s?|tlel|tle|etll|t[wr]ll|tekl|telk|tll|wh?isp\w*|pm|dm")
_PRIVATE = {"private", "privately", "secret", "secretly", "psst", "aside", "gm", "st", "ooc", "self", "hidden"}
_DIRECTS = {"to", "for", "only", "alone", "note", "message", "msg", "inform", "tell"}
_POSTSCRIPT = re.compile(r"(?i)\W{0,3}(?:p\.? ?){1,3}s\b|\W{0,3}(?:ooc|btw|psst|n\.?b)\b")
_ONLY_ONE = re.compile(r"(?i)only \w+(?: \w+)? (?:can |could )?(?:see|hear|notice|know|spot|feel|recogni[sz]e)s?\b")
_TO_SOMEONE = re.compile(r"[(\[{<][A-Z]\w+(?:,|:| -) .*\byour?\b")
_FOR_ONE = re.compile(r"\W{0,3}(?:(?i:just|only) (?:for|to) \w+|(?i:for |to )?\w+ (?:only|alone)) ?:")
_CALLED = re.compile(
    r"\w+(?: \w+){0,2}(?:,|:| - ) ?(?:(?:only|just|for|this|between|private|secret)|.{0,200}\byour?\b|(?<=- ))"
)
_IN_CONFIDENCE = re.compile(
    r"\b(?:privately|in private|(?:eyes|ears) (?:only|alone)|(?:only|just) (?:for )?you|you (?:only|alone)|to yourself"
    r"|(?:nobody|no one|noone) else|between (?:us|you and me)|(?:don ?t|not) tell (?:the|any))"
)
_JOINS = {"and", "s", "player", "eyes", "ears", "in", "just", "both", "a", "word"}
_PRONOUNS = {"me", "us", "him", "her", "them", "you", "it", "the", "this", "that", "no", "my", "your"}


def aside_in(text: str, cast: Iterable[Character], addressed: Iterable[Character] | None = None) -> int | None:
    """`Pim: ...` is a line of dialogue, unless it is in brackets or in a private word to those `addressed`."""
    told = _words_of(addressed or ())
    names, players = (words - told if told else words for words in _words_of_all_and_played(Troupe.of(cast)))
    for at in _openings(text):
        line = plain(text[at : at + 200]).partition("\n")[0]
        lead = _LEAD.match(line)
        clause = re.sub(r"^([Tt]ell)(?=[A-Z])", r"\1 ", line[lead.end() if lead else 0 :])
        head = _HEAD.match(clause)
        words = _words(head[1]) if head else []
        only_names = words and words[0] in players and players.issuperset(set(words) - _JOINS)
        bracketed = line.startswith(("(", "[", "{", "<")) and head is not None and head[0].endswith(":")
        if _directs(words, names, told) or (only_names and (bracketed or addressed is not None)):
            return at
        if _confides(line, clause, players) or (addressed is None and _steps_outside(line, text[at - 1 : at])):
            return at
        if _calls_on(clause, names) and not _UNFINISHED.search(text, max(0, at - 12), at):
            return at
    return None


def _openings(text: str) -> Iterator[int]:
    """Quotation marks make anything prose, up to the end of their paragraph."""
    quoted, read = False, 0
    for opening in _OPENING.finditer(text):
        for mark in re.findall(r'\n\s*\n|["“”«»]', text[read : opening.end()]):
            quoted = mark in "“«" or (mark == '"' and not quoted)
        read = opening.end()
        if not quoted:
            yield read


def _steps_outside(line: str, before: str) -> bool:
    """Whether it speaks past the players, or to someone by a name that the bot does not know."""
    if line.startswith(("(", "[", "{", "<")):
        inside = re.split(r"[)\]]", line)[0]
        return bool(
            _TO_SOMEONE.match(inside)
            or _POSTSCRIPT.match(inside)
            or _FOR_ONE.match(inside)
            or _IN_CONFIDENCE.search(" ".join(_words(inside[1:])))
        )
    return before in ("", "\n") and bool(_POSTSCRIPT.match(line) or _FOR_ONE.match(line))


def _confides(line: str, clause: str, players: set[str]) -> bool:
    """Whether a sentence is for one player's ears, by how it opens and whom it names."""
    words = _words(re.split(r"[.!?)\]](?: |$)", clause)[0])
    if players.isdisjoint(words):
        return False
    said, to_them = " ".join(words), _CALLED.match(clause) is not None and words[0] in players
    if line.startswith(("(", "[", "{", "<")):
        return to_them or bool(
            _IN_CONFIDENCE.search(said) or _PRIVATE.intersection(words[:2]) or {"you", "your"} & {*words}
        )
    if _ONLY_ONE.match(clause) and words[1] in players:
        return True
    # Whoever is called by name may be told in the next sentence that it is private.
    said = " ".join(_words(clause)) if to_them else said
    return bool(_POSTSCRIPT.match(line) or (_IN_CONFIDENCE.search(said) and (to_them or "you" in words)))


def _calls_on(clause: str, names: set[str]) -> bool:
    """`Tell Ben that ...` and `@Ben ...` need no colon."""
    verb, *rest = _words(clause.replace("@", "tell ", clause.startswith("@")))[:3] or [""]
    whom = next((word for word in rest if word not in ("to", "both")), "")
    return _TELL.fullmatch(verb) is not None and whom in names


def _directs(words: list[str], names: set[str], told: set[str]) -> bool:
    """Whether the words before a colon or a closing bracket say whom the rest is for, and nothing else."""
    if not words or (told.intersection(words) and not names.intersection(words)):
        return False
    verb, rest = words[0], [word for word in words[1:] if word not in _JOINS | _DIRECTS | _PRIVATE]
    if rest and len(rest) <= 4 and _PRONOUNS.isdisjoint(rest):
        if _TELL.fullmatch(verb) and (len(rest) == 1 or any(nearest(word, names, 0.66) for word in rest)):
            return True
        if nearest(verb, ["tell"], 0.74) and names.issuperset(rest):
            return True
    said = set(words)
    return said <= names | _JOINS | _DIRECTS | _PRIVATE and bool(said & _PRIVATE or (said & names and said & _DIRECTS))


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"[^\W_]+", text)] if text[:1] not in "\"'" else []


@lru_cache(maxsize=1)
def _words_of_all_and_played(cast: Troupe) -> tuple[set[str], set[str]]:
    return _words_of(cast), _words_of(each for each in cast if each.player)


def _words_of(characters: Iterable[Character]) -> set[str]:
    return {word for each in characters for name in each.names for word in _words(name)} - _PRONOUNS - _JOINS
