"""A turn with a little of everything in it, as a letter and as a book."""

from io import BytesIO

from PIL import Image, ImageDraw

from mailbot.letters import envelope, pictures, rendering, views
from mailbot.letters.views import PUBLIC, Button, Chapter, Deed, Invitation, Kind, Page, Passage, Picture
from mailbot.reading.notation import LINK
from tests.club import BOT, LIST, Letter

SOME_KEY = "mbk" + "a" * 24
HEBREW = "הסירה כבר יצאה מהנמל."


def saved(image, form="PNG", **options):
    image.save(file := BytesIO(), form, **options)
    return file.getvalue()


def drawn_map():
    """Black lines on nothing."""
    image = Image.new("RGBA", (2400, 1600))
    pen = ImageDraw.Draw(image)
    for number, left in enumerate(range(100, 2300, 450), 1):
        pen.rectangle((left, 200 * number, left + 380, 200 * number + 400), outline="black", width=6)
        pen.text((left + 30, 200 * number + 30), f"Pier {number}", "black", font_size=80)
    return saved(image)


MAP, MAP_FILE = Picture(7, "harbour.png", 1600), ("png", pictures.scaled(drawn_map()).data)
PAGE = Page(
    "turn",
    "03/14/15-09:00:00",
    "14 March 2015, 09:00",
    "The harbour",
    f"The ferry is **gone**. Somebody has changed {LINK}the tide table <https://example.org/tides>.\n\n* * *\n\n"
    f"The rest is at https://example.org/{'long_' * 14}way.",
    (
        Passage("Oda", "*Not again*, she thinks.\nShe runs.", (Deed("Dexterity + Athletics", "success", "6 to 5"),)),
        Passage("נועה", f"{HEBREW}\n\nהיא *צועקת* אל https://example.org/ ומחכה."),
    ),
    pictures=(MAP,),
)
RESOLUTION = views.Letter(
    Kind.RESOLUTION,
    "Resolution",
    buttons=(Button("Post for Oda", subject="[Rust] Oda", to=LIST), Button("Post for Pim", subject="Pim", to=LIST)),
    page=PAGE,
    invitation=Invitation("14 March 2015, 09:05", ("[Rust] Oda - 03/14/15-09:05:00",), "Deadline: 3 days."),
)


def sealed(letter, folder=None, load_picture=lambda _: MAP_FILE):
    key = "" if letter.kind in PUBLIC else SOME_KEY
    head = rendering.Letterhead("Rust", BOT, key, rendering.tagged("Rust", letter, key))
    return Letter(LIST, envelope.seal(letter, head, LIST, key or "post", 0, folder, load_picture=load_picture))


def book(form, page=PAGE, folder=None, picture_uri=lambda _: pictures.data_uri(MAP_FILE)):
    view = {"title": "Rust", "rules": "Rules", "reader": "", "cast": [], "chapters": [Chapter(page.scene, page.date)]}
    return "".join(rendering.stream(f"book.{form}", folder, **view, pages=[(1, page)], picture_uri=picture_uri))
