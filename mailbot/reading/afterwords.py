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
          | on\ (?:holiday|vacation) | out\ of\ (?:the\ )?office | part[-\ ]time | flexibl[ey]
          | (?:work(?:ing)?|office|opening|business)\ (?:hours|days|pattern|week)
          | (?:i|we)\ (?:do\ not\ |don.t\ |only\ )?work | (?:offices?\ (?:is|are|will\ be)|we\ are)\ closed
          | i(?:\ am|.m|\ will\ be)\ (?:away|unavailable) | (?:follow|visit|find|like)\ us | we(?:.re|\ are)\ hiring
          | we(?:.ve|\ have)\ moved | book\ a\ (?:meeting|call) | urgent\ (?:matters|[ei]nquiries|queries) | pronouns
          | bitte\ beachten | im\ urlaub | bürozeiten | veuillez\ noter | en\ congé | de\ vacaciones )\b"""
)
# A motto that ends in a full stop needs one of these, or it is a sentence like any other.
_SLOGAN = lazy(
    r"""^(?!\w*thing|morning|evening|lightning) \w{3,}ing\ (?:an?|the|for|\w+s)\b [^,]*$
      | \b(?: your | our | you\ can | since\ \d{4} | award | excellence | quality | trusted | solutions )\b"""
)
_NARRATIVE = lazy(
    r"""\b(?: he | she | him | his | her | they | them | says | said | asks | asked | was | were )\b
      | ^ (?: (?:the|an?|then|i)\ )? \w+ \ \w{2,}(?:[^\Ws]s|ed) (?: \ (?:the|an?|it|at|up|down|away|back|out)\b | $ )"""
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


def is_motto(words: str) -> bool:
    if len(words) > _LONGEST_MOTTO or not words[0].isupper() or is_narrative(words) or _SPOKEN().search(words):
        return False
    return words[-1].isalnum() or (words[-1] == "." and bool(_SLOGAN().search(words)))


def is_narrative(words: str) -> bool:
    """Whether the words tell of what someone does."""
    return bool(_NARRATIVE().search(words))
