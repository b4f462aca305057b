"""What people put in a signature besides their details: a quotation, a motto or a short notice.

A story may go on below a visiting card, so each is known by its own voice, and any other sentence is story.
"""

from mailbot.reading.patterns import lazy

_QUOTATION = lazy(
    r"""(?: ["“«„] [^"“”«»]++ ["”»“] | ['‘] .+ ['’] | _ [^_]++ _ ) \.?
        (?P<source> \ ? (?: [-–—~]{1,2} \ ? | \( ) (?-i:[^\W\da-z]) [^"“!?]{1,60} )?"""
)
_NOTICE = lazy(
    r"""\b(?: please\ (?:note|be\ aware) | (?:annual|parental|maternity|paternity|on)\ leave
          | on\ (?:holiday|vacation) | out\ of\ (?:the\ )?office | part[-\ ]time | flexible\ working
          | (?:work(?:ing)?|office|opening|business)\ (?:hours|days|pattern|week)
          | (?:i|we)\ (?:do\ not\ |don.t\ |only\ )?work\ (?:on\ |from\ )? (?:\w{3,6}days?|flexibly|remotely|home)
          | offices?\ (?:is|are|will\ be)\ closed | i(?:\ am|.m|\ will\ be)\ (?:away|unavailable)\ (?:from|until|on)
          | (?:follow|visit|find|like)\ us\ (?:on|at) | we(?:.re|\ are)\ hiring | we(?:.ve|\ have)\ moved
          | book\ a\ (?:meeting|call) | urgent\ (?:matters|[ei]nquiries|queries) | pronouns
          | bitte\ beachten | im\ urlaub | bürozeiten | veuillez\ noter | en\ congé | de\ vacaciones )\b"""
)
_SLOGAN = lazy(
    r"""^(?: building | making | creating | delivering | helping | serving | protecting | connecting | empowering
           | supporting | improving | proud(?:ly)? ) \ [^,]*$
      | \b(?: you\ can\ (?:trust|rely|count) | (?:our|your)\ (?:business|passion|priority|future|success|partner)
            | trusted\ (?:partner|by|since) | award.winning | excellence | solutions )\b"""
)
_NARRATIVE = lazy(
    r"""\b(?: he | she | him | his | her | they | them | says | said | asks | asked | was | were )\b
      | ^ (?: (?:the|an?|then)\ )? \w+ \ (?!hours|days|closed) \w{2,}(?:[^\Ws]s|ed)
          (?: \ (?:the|an?|it|at|on|up|down|away|back|out)\b | \W*$ )"""
)
# What a motto does without: a label, a character or a thing to tell of, and a verb near the start.
_STATEMENT = lazy(
    r"""[:;] | ^(?: the | an? | then | you | we )\b
      | ^ (?:\S+\ ){1,2} (?: \w*[^\Wsu]s | \w+ed | are | had | will | can(?:not)? )\b"""
)
_SPOKEN = lazy(r"[?!…] | \b(?: i | me | it | this | that | here | let.s )\b")
_LONGEST = 250
_LONGEST_MOTTO = 80


def is_notice(words: str) -> bool:
    if len(words) > _LONGEST or words[0] in '"“«„—':
        return False
    return bool(_NOTICE().search(words)) and not is_narrative(words)


def is_quoted(words: str) -> bool:
    return len(words) <= _LONGEST and bool(_QUOTATION().fullmatch(words))


def is_quotation(words: str) -> bool:
    """With no source, only what it says tells a saying from a character's speech."""
    found = _QUOTATION().fullmatch(words) if len(words) <= _LONGEST else None
    if found and found["source"]:
        return not is_narrative(found["source"])
    return bool(found) and not is_narrative(words) and not _SPOKEN().search(words)


def is_motto(words: str, set_apart: bool) -> bool:
    """`set_apart` says that a blank line stands above. There, a full stop is enough to make it a sentence."""
    if len(words) > _LONGEST_MOTTO or not words[0].isupper() or is_narrative(words) or _SPOKEN().search(words):
        return False
    is_phrase = words[-1].isalnum() or (words[-1] == "." and not set_apart and words.count(" ") > 1)
    return bool(_SLOGAN().search(words)) or (is_phrase and not _STATEMENT().search(words))


def is_narrative(words: str) -> bool:
    """Whether the words tell of what someone does."""
    return bool(_NARRATIVE().search(words))
