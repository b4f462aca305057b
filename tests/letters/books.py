"""A game with a little of everything that a book can hold, and ways to open the books."""

from io import BytesIO
from zipfile import ZipFile

from tests.club import CLIMB, ODA, TELLER, post_by, reply_to
from tests.letters.samples import HEBREW, drawn_map

ODD_ADDRESSES = (
    "https://example.org/100%/a[1]?b=%zz&c[]=2#x#y https://בית.example/דף http://a_b.example/ http://[::1]:80/ "
    "http://[no/ http://example.org:port/ http://example.org:99999/ http://me:pw@example.org/ http:///x http://a..b/ "
    "https://example.org/a|b^c`d{e}\\f HTTP://EXAMPLE.ORG http://-a.b/ http://1.2.3.999/ http://?q http://%/ "
    "mailto:a@example.org?subject=a&b mailto:#x mailto:?to=a mailto://a mailto:[a] mailto:/a http://192.0.2.1/a"
)


def with_map(mail):
    mail.add_attachment(drawn_map(), "image", "png", filename="harbour.png")
    return mail


def play_a_story(club):
    """In free time."""
    club.deliver(with_map(post_by("Oda", f"*Not again*, she thinks. See https://example.org/tides?a=1&b=2\n{CLIMB}")))
    club.post("Pim", f"{HEBREW}\n\nSalt & <pepper> ]]> &nbsp; \x01\x1b\x7f\uffff too.\n\n{ODD_ADDRESSES} and so on.")
    club.whisper("Oda", "She pockets the jade whistle.")
    club.rule("approve\nnarration:\nThe ferry is **gone**.")
    club.say(TELLER, "tell Oda: The pilot is your uncle.")
    club.say(ODA, "ask Is the <tide> rising?")
    club.say(TELLER, "lore The Guild: They *never* forget.\nNor forgive.")
    club.say(TELLER, "split מרתף & <Cellar>: Pim")
    club.post("Pim", "He counts the barrels.", 120)
    club.rule("approve")


def announce_a_map(club):
    club.deliver(with_map(reply_to(club.last(TELLER, "welcome"), "announce:\nHere is the harbour.")))


def attached(letter):
    return {part.get_filename(): part.get_content() for part in letter.mail.walk() if part.is_attachment()}


def unzipped(epub):
    with ZipFile(BytesIO(epub)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text_of(file):
    """Of a book in either form."""
    if file.startswith(b"PK"):
        file = b"".join(data for name, data in unzipped(file).items() if name.endswith(".xhtml"))
    return file.decode()
