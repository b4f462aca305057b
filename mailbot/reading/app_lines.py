"""The line with which a mail app advertises itself: "Sent from my phone", in the usual languages."""

from mailbot.reading.notation import LINK
from mailbot.reading.patterns import lazy

_SENT_FROM = r"""
    sent\ (?:securely\ )?(?:from|with|via|using) | (?:diese\ nachricht\ wurde\ )?von | gesendet\ (?:von|mit|über)
  | envoyé\ (?:de|depuis|à\ partir\ de|avec)
  | enviad[oa]\ (?:desde|de|do|a\ partir|con|pelo) | inviato\ (?:da|dal|con) | skickat\ från | sendt\ fra
  | (?:verzonden|verstuurd)\ (?:vanaf|met|vanuit|via) | lähetetty | wysłane\ z | odesláno\ z
  | отправлено\ (?:с|из) | надіслано\ з | wysłano\ z | trimis\ de\ pe | dikirim\ dari | mit\ de[mr]
  | gửi\ từ | στάλθηκε\ από | נשלח\ מ\S{0,3} | (?:تم\ الإرسال|أُرسلت|مرسل)\ من
"""
_GET = r"get | download | télécharge[rz] | obtenir | obtener | (?:obter|baixe)\ o | scarica | ottieni | hämta | hent"
_DEVICE = r"""
    i(?:phone|pad|pod)\w{0,9} | android | blackberry | samsung | galaxy | huawei | xiaomi | pixel | xperia | nokia
  | (?:smart|windows\ |cell\ ?)?phone | mobile | tablet | téléphone | móvil | celular | telefon\w{0,4} | handy
  | (?:yahoo!?|proton|aol|gmx|k-9|blue)\ ?mail | mail\ (?:for|für|pour|para)\ windows | gmail | superhuman | [345]g
  | web\.de | mail\.(?:com|ru) | (?:zoho|fast|aqua|air|edison|canary|tuta|spark|яндекс\.?)\ ?(?:mail|почты)
  | aol\ app | tutanota | fairemail | thunderbird | mailspring | typeapp | почты | смартфона
"""
_APP_LINE = lazy(
    rf"""[\s*_(-]{{0,5}}
    (?: (?:{_SENT_FROM}) (?:\ [\w’'.,-]+){{0,4}}? \ (?:{_DEVICE}) (?:,?[\ -][\w®™.&-]+){{0,7}} [®™.]?
      | (?:{_SENT_FROM}|{_GET}) \ outlook (?:\ \w+){{0,3}}
      | (?:{_GET}) \ (?:bluemail|typeapp) \ \w+ \ (?:android|ios|mobile)
      | yahoo\ mail \ ?[:–-]\ \w+ (?:,?\ [\w&]+){{2,5}}
      | sent\ from\ my (?:\ [\w-]+){{1,3}}
      | outlook\ (?:for|für|voor)\ \w+ \ (?:beziehen|herunterladen|downloaden)
      | (?:iphone|ipad) \S{{0,12}}? \ ? (?:から送信|에서\ 보냄|gönderildi) | 나의\ iphone에서\ 보냄
      | (?:发自我的|從我的|从我的) \ ? \w{{1,20}} (?:\ ?傳送)? )
    (?: [.,]?\ (?:please\ )? (?:excuse|pardon|forgive|sorry\ for) \ [\w\ ]{{0,30}}? (?:brevity|typos) \.? )?
    [\s*_)]*"""
)
# The address of a link, as HTML, Outlook and Proton write it.
_LINK_MARKS = lazy(rf"\ ? [<(\[] https?:// [^\s<>]*+ >? | [\[\]{LINK}]")
# A story goes on where an app's line stops: "Sent from her phone, the message said run."
_STORY = lazy(r"\b (?: his | her | their | the | was | were | had | it | she | he ) \b")
_LONGEST = 130


def is_app_line(line: str) -> bool:
    if len(line) < 1000 and "://" in line:
        line = _LINK_MARKS().sub("", line)
    if not 8 < len(line) < _LONGEST or not _APP_LINE().fullmatch(line):
        return False
    return not (line.rstrip("*_ ").endswith(".") and _STORY().search(line))
