"""What an employer's servers add: a warning above a mail, and a disclaimer below it.

A story may have a confidential letter in it, so no one phrase decides. A notice speaks of the mail itself, and says
several of the things that such notices say.
"""

from collections.abc import Iterator
from itertools import islice

from mailbot.reading.header_blocks import is_rule
from mailbot.reading.orders import has_orders
from mailbot.reading.patterns import lazy

# One of these is in every notice. Most stories have none, and are spared the patterns.
_TELLTALES = (
    *("mail", "messag", "mensa", "nachricht", "bericht", "courriel", "communication", "transmission", "meddel"),
    *("extern", "sender", "virus", "regist", "geschäftsf", "wiadomo", "сообщени", "print", "attachment"),
    *("recipient", "addressee", "liabil"),
)
_EMAIL = r"e-?mail|courriel|correo|mail"
_THIS_MAIL = lazy(
    rf"""\b (?: this | diese[rs]? | ce | cet | est[ea] | quest[oa] | dit | deze | detta | denne | ta | niniejsza | это
            | данное | le\ présent | il\ presente | el\ presente ) \ (?:electronic\ )?
        (?: (?P<email>{_EMAIL}) | messag | communication | transmission | nachricht | mensa | bericht | meddel
          | wiadomo | сообщени )"""
)
# The groups with a name are those that a letter in a story is least likely to say.
_LEGAL = lazy(
    r"""(confiden[tcz]|vertraulich|vertrouwelijk|riservat|poufn|конфиденциальн|konfidenti|fortrolig)
      | (?P<privilege>privileged|rechtlich\ geschützt|privilegi|proprietary)
      | (?P<recipient>intended\ (?:only\ |solely\ |exclusively\ )?(?:recipient|for\ the)|addressee|adressat|destinat[aá]
         |geadresseerde|empfänger|адресат|mottagare)
      | (?P<error>in\ error|by\ mistake|irrtümlich|par\ erreur
         |por\ (?:error|engano)|per\ errore|abusievelijk|по\ ошибке)
      | ((?:notify|inform|contact|tell|advise)\ (?:the\ sender|us)|absender|expéditeur|remitente|mittente|afzender)
      | (delete|löschen|vernichten|supprimer|détruire|elimin|cancellar|verwijder|удали)
      | (?P<ban>prohibit|unauthori[sz]ed|unlawful|unbefugt|nicht\ gestattet|interdit|vietat|proibid)
      | (?P<files>attach(?:ment|ed\ file)|files\ transmitted|anh[aä]ng|pièces\ jointes|adjunt|allegat|anexo|bijlage)
      | (virus|liability|monitor|haftung|responsabili)
      | ((?:views|opinions)\ (?:or\ opinions\ )?(?:expressed|presented)|not\ necessarily)"""
)
_SMALL_PRINT = lazy(
    r"""(?:environment|trees?)\b.{0,40}\bprint(?:ing)?\ th(?:is|e)\ (?:e-?mail|message)
      | consider\ the\ environment\ before\ printing
      | registered\ (?:in\ (?:england|scotland|ireland)|office|charity|company) .{0,120} \d{4}
      | (?:amtsgericht|registergericht|handelsregister) .{0,60} hr[ab]\ ?\d
      | (?:e-?mail|message)\ (?:has\ been|was)\ (?:checked|scanned)\ (?:for\ (?:viruses|malware)|by\ .{0,40}secur)
      | ^\W*virus-?\ ?fre[ei]\W.{0,10}www\."""
)
_HEADING = lazy(
    r"""\W* (?: (?:legal\ |e-?mail\ |important\ )? (?:disclaimer|notice)
              | (?:confidentiality|privacy) (?:\ (?:notice|note|statement|warning))? ) \W* (?: : | $ )"""
)
_FROM_OUTSIDE = lazy(
    rf"""(?: {_EMAIL} | messag | mensa | nachricht | bericht | sender ) .{{0,60}}?
           (?: outside\ (?:of\ )? (?:(?:the|your|our|this)\ (?:\w+\ )?
                 (?:organi[sz]ation|company|university|college|network|firm|agency|trust|domain|district|institution))
             | (?:an|a)\ (?:external|untrusted)\ (?:source|sender|e-?mail|address|domain|party)
             | außerhalb\ (?:der|des|ihrer) | externen\ absender | l.extérieur\ de | expéditeur\ externe
             | fuera\ de\ (?:la|su)\ organi | fora\ da\ organi | esterno\ (?:de|a)ll | buiten\ (?:de|uw)\ organi )
       | ^\W* (?:caution\W+|warning\W+)? (?: external\ (?:e-?mail|sender|message) | (?-i:EXTERNAL) ) [\]*:!\s]*
           (?: $ | -?\ ?use\ caution )
       | you\ don.t\ often\ get\ e-?mail\ from | some\ people\ who\ received\ this\ message\ don.t
       | sie\ erhalten\ nicht\ (?:oft|häufig)\ e?-?mails?\ von | vous\ n.obtenez\ pas\ souvent\ d"""
)
_BEWARE = lazy(
    r"""(?:click|open|clique|klick|öffnen|ouvr|abra|clic|klik) .{0,60}?
          (?:links?|attachments?|liens?|enlaces?|anhänge)\b
      | content\ is\ safe | phishing | learn\ why\ this | report\ suspicious | ZjQcmQRYFpfpt"""
)
_ALARM = lazy(
    r"\W* (?:caution|warning|attention|external|notice|achtung|vorsicht|precaución|atenci|attenzione|let\ op)"
)
_SPEECH = ('"', "“", "«", "„", "‘", "—")
_LONGEST = 3000  # characters of a disclaimer
_TALLEST = 40  # lines
_TALLEST_BANNER = 8


def banner_end(lines: list[str], start: int) -> int:
    """The line after a gateway's warning that begins at `start`, or else `start`."""
    above = lines[start : start + _TALLEST_BANNER]
    if not _may_be_notice(" ".join(line[:400] for line in above[:3])):
        return start
    end = 0
    while end < len(above) and (height := _banner_height(above[end:], begun=end > 0)):
        end += height
    return start + end if not all(map(_is_filler, above[:end])) and not has_orders("\n".join(above[:end])) else start


def _banner_height(lines: list[str], begun: bool) -> int:
    """How many of these lines make one sentence or paragraph of a warning."""
    if _is_filler(lines[0]):
        return 1
    # A wrapped line goes on in the next.
    ends = (at for at, line in enumerate(lines, 1) if not 55 < len(line) <= 80 or line.rstrip("* ")[-1:] in ".!]>")
    height = next(ends, len(lines))
    text = " ".join(lines[:height])
    if len(text) > 600 or text.startswith(_SPEECH):
        return 0
    is_warning = _FROM_OUTSIDE().search(text) and (begun or _opens_warning(text))
    alarmed = (begun or (_ALARM().match(text) and "mail" in text.lower())) and _BEWARE().search(text)
    is_named = _ALARM().match(text) and _THIS_MAIL().search(text) and "outside" in text and _BEWARE().search(text)
    return height if is_warning or alarmed or is_named or text.startswith("ZjQcmQRYFpfpt") else 0


def _opens_warning(text: str) -> bool:
    """`The message came from an external source, says Wren` is a story."""
    is_official = "mail" in text.lower() or "originated" in text or _BEWARE().search(text)
    return bool(_ALARM().match(text) or (_THIS_MAIL().search(text[:60]) and is_official) or "@" in text)


def disclaimer_start(lines: list[str], start: int, end: int) -> int:
    """Where a disclaimer that ends above `end` begins, with its heading and rule, or else `end`."""
    first = next((at for at in _openings(lines, start, end) if _is_disclaimer(" ".join(lines[at:end]))), end)
    if first == end or has_orders("\n".join(lines[first:end])):
        return end
    for at in range(first - 1, max(start, first - 5) - 1, -1):
        if is_rule(lines[at]) or _HEADING().fullmatch(lines[at][:100]):
            first = at
        elif lines[at].strip():
            # After "The screen reads:", it is part of the story.
            return end if lines[at].rstrip().endswith(":") and " " in lines[at].strip() else first
    return first


def _openings(lines: list[str], start: int, end: int) -> Iterator[int]:
    """Where a disclaimer could begin in the last paragraph, and then in those above, while each sounds legal."""
    start = max(start, end - _TALLEST)
    while end > start:
        top = end - 1
        while top > start and lines[top - 1].strip():
            top -= 1
        if not _may_be_notice(text := " ".join(lines[top:end])):
            return
        # In HTML, no blank line need part it from the last words above.
        yield from islice((at for at in range(top, end) if _opens_disclaimer(lines[at][:_LONGEST])), 1)
        if not _LEGAL().search(text[:_LONGEST]):
            return
        end = top - 1


def _opens_disclaimer(line: str) -> bool:
    if line.lstrip("*_ ").startswith(_SPEECH):
        return False
    opening = line[:90]
    speaks_of_mail = (this := _THIS_MAIL().search(opening)) and not any(c in opening[: this.start()] for c in '."“')
    return bool(speaks_of_mail or _HEADING().match(opening) or _SMALL_PRINT().search(line) or _is_warning_clause(line))


def _is_warning_clause(line: str) -> bool:
    return line.lstrip("*_ ").lower().startswith(("if you are not the", "if you have received", "wenn sie nicht der"))


def _is_disclaimer(text: str) -> bool:
    if len(text) < 400 and _SMALL_PRINT().search(text):
        return True
    said = list(_LEGAL().finditer(text)) if len(text) <= _LONGEST else []
    is_email = any(found["email"] for found in _THIS_MAIL().finditer(text[:_LONGEST]))
    is_headed = bool(_HEADING().match(text) or _is_warning_clause(text))
    is_formal = is_email or any(found.lastgroup for found in said)
    return is_formal and len({found.lastindex for found in said}) + is_email + is_headed >= 3


def _may_be_notice(text: str) -> bool:
    return any(map(text.lower().__contains__, _TELLTALES))


def _is_filler(line: str) -> bool:
    return not line.strip() or is_rule(line)
