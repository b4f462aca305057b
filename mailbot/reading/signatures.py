"""What programs put below a person's words: signatures, list footers and "Sent from my phone"."""

from mailbot.reading.patterns import lazy

_SENT_FROM = r"""
    sent\ (?:from|with|via|using) | von | gesendet\ (?:von|mit) | envoyé\ (?:de|depuis|à\ partir\ de|avec)
  | enviad[oa]\ (?:desde|de|do|a\ partir|con|pelo) | inviato\ (?:da|dal|con) | skickat\ från | sendt\ fra
  | (?:verzonden|verstuurd)\ (?:vanaf|met|vanuit|via) | lähetetty | wysłane\ z | odesláno\ z
  | отправлено\ (?:с|из) | надіслано\ з
"""
_GET = r"get | download | télécharge[rz] | obtenir | obtener | (?:obter|baixe)\ o | scarica | ottieni | hämta | hent"
_DEVICE = r"""
    i(?:phone|pad|pod)\w{0,9} | android | blackberry | samsung | galaxy | huawei | xiaomi | pixel | xperia | nokia
  | (?:smart|windows\ |cell\ ?)?phone | mobile | tablet | téléphone | móvil | celular | telefon\w{0,4} | handy
  | (?:yahoo!?|proton|aol|gmx|k-9|blue)\ ?mail | mail\ (?:for|für|pour|para)\ windows | gmail | superhuman | [345]g
"""
_CLIENT_LINE = lazy(
    rf"""[\s*_(-]{{0,5}}
    (?: (?:{_SENT_FROM}) (?:\ [\w’'.,-]+){{0,4}}? \ (?:{_DEVICE}) (?:[\ -][\w®™.-]+){{0,5}} [®™.]?
      | (?:{_SENT_FROM}|{_GET}) \ outlook (?:\ \w+){{0,3}}
      | sent\ from\ my (?:\ [\w-]+){{1,3}}
      | outlook\ (?:for|für|voor)\ \w+ \ (?:beziehen|herunterladen|downloaden)
      | (?:iphone|ipad) \S{{0,12}}? \ ? (?:から送信|에서\ 보냄|gönderildi) | 나의\ iphone에서\ 보냄
      | (?:发自我的|從我的|从我的) \ ? \w{{1,20}} (?:\ ?傳送)? )
    (?: \ ? [<(\[] https?:// \S+ )? [\s*_)]*"""
)
_DIVIDER = lazy(r"-{2,} | _{20,} | ={20,} | (?:-=){5,}-? | _\._,_\._,_ | __\._,_\.___")
_LIST_WORDS = lazy(
    r"""unsubscribe | mailing\ list | /listinfo/ | groups\.io\ links | you\ received?\ (?:this|all)\ messages?
      | -(?:leave|request)@ | mailingliste | liste\ de\ diffusion | lista\ de\ (?:correo|discussão) | désabonner"""
)
_REACHABLE = lazy(r"\w@\w | https?://")
_MAILMAN_RULE = "_" * 47
_LONGEST_FOOTER = 15
_LONGEST_SIGNATURE = 6


def is_client_line(line: str) -> bool:
    """Whether a line is a mail app's advertisement for itself."""
    return 8 < len(line) < 120 and bool(_CLIENT_LINE().fullmatch(line))


def is_list_footer(text: str) -> bool:
    return len(text) < 2000 and bool(_LIST_WORDS().search(text) and _REACHABLE().search(text))


def starts_footer(lines: list[str], at: int) -> bool:
    """Whether a signature or a list's footer begins at this line. A bare rule is a scene break."""
    line = lines[at]
    if line in ("-- ", "--\xa0"):
        return True
    if not line.startswith(("--", "__", "==", "-=", "_.")) or not _DIVIDER().fullmatch(line.rstrip()):
        return False
    below = [line[:200] for line in lines[at + 1 : at + 1 + _LONGEST_FOOTER] if line.strip()]
    if line == _MAILMAN_RULE and at + _LONGEST_FOOTER >= len(lines) and _REACHABLE().search("\n".join(below)):
        return True
    # The list's words must come at once, or a scene break near the end would pass for the start of the footer.
    return bool(below and _LIST_WORDS().search(below[0]) and _REACHABLE().search("\n".join(below)))


def starts_trimmed_signature(lines: list[str], at: int) -> bool:
    """Some clients strip the space from `-- `. Then only the lack of sentences tells it from a scene break."""
    if lines[at] != "--" or len(lines) - at > 2 * _LONGEST_SIGNATURE:
        return False
    below = [line.strip() for line in lines[at + 1 :] if line.strip()]
    return len(below) <= _LONGEST_SIGNATURE and not any(line[-1] in '.!?…"”»' or line == "approve" for line in below)
