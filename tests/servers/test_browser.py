"""Every kind of letter in Chromium: it fits a phone, it can be read in the dark, and its buttons work."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from mailbot.letters.pictures import data_uri
from mailbot.letters.views import Kind
from tests.club import BOT, CLIMB, DAY, LIST, ODA, TELLER, compose, stamp
from tests.letters.samples import HEBREW, MAP_FILE, RESOLUTION, book, sealed

pytestmark = pytest.mark.servers

# Each element's text colour, with the colour behind it.
COLOURS = """() => [...document.querySelectorAll('.sheet *')].filter(node => node.innerText).map(node => {
    let under = node;
    while (getComputedStyle(under).backgroundColor === 'rgba(0, 0, 0, 0)') under = under.parentElement;
    return [getComputedStyle(node).color, getComputedStyle(under).backgroundColor];
})"""
# How far an element's text, or a picture, is from the left and right edges of what holds it.
GAPS = """node => {
    const range = document.createRange();
    node.tagName === 'IMG' ? range.selectNode(node) : range.selectNodeContents(node);
    const inner = range.getBoundingClientRect(), outer = node.parentElement.getBoundingClientRect();
    return [inner.left - outer.left, outer.right - inner.right];
}"""
LINKS = "links => links.map(link => [link.innerText, link.href, link.getBoundingClientRect().height])"


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "apt-get install chromium"
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=chromium, args=offline)
        yield browser.new_page()
        browser.close()


def contrast(*colours):
    def luminance(colour):
        red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour)[:3])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def press(club, page, letter, label, more=""):
    """Send the mail that a button opens."""
    page.set_content(letter.html)
    link = urlsplit(page.get_by_role("link", name=label, exact=True).get_attribute("href"))
    fields = {name: value for name, (value,) in parse_qs(link.query).items()}
    club.deliver(compose(letter.to, unquote(link.path), fields["subject"], fields.get("body", "") + more))


def test_the_layout_and_the_buttons(club, page):
    club.say(TELLER, "announce:\nIt begins.")
    club.wait(2.5 * DAY)
    press(club, page, club.last(ODA), "Post my action", f"A{'a' * 200}rgh!\n{CLIMB}\nAction: Nonsense")
    press(club, page, club.last(ODA, "welcome"), "Act in secret", "She pockets it.")
    club.post("Pim", "Pass", subject=f"Re: [Rust] {stamp()}")
    press(club, page, club.last("pim@example.org"), "Confirm")
    club.write(ODA, "ask What now?")
    press(club, page, club.last(ODA), "Confirm")
    assert [action["secret"] for action in club.state["actions"]] == [False, True, False]
    press(club, page, club.draft, "Narrate and approve", "And so it went.")
    assert "And so it went." in club.resolutions[0]
    club.say(TELLER, "help\ninvite guest@example.net")
    club.settings["chronicle"][0]["relay"] = True
    club.restart()
    club.post("Oda", "Is anyone there?", subject="[Rust] a question")

    assert {letter.kind for letter in club.sent} == set(Kind)
    for letter in club.sent:
        page.set_content(letter.html)
        for width, scheme in [(375, "light"), (375, "dark"), (1280, "light")]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, letter
            assert min(contrast(*pair) for pair in page.evaluate(COLOURS)) >= 4.5, (scheme, letter)
        for label, href, height in page.eval_on_selector_all("a", LINKS):
            assert height >= 44, label
            assert urlsplit(href).path in (BOT, LIST)
            assert ("mbk" in href) == (urlsplit(href).path == BOT), label


@pytest.mark.parametrize("look", ["light", "dark", "without-style"])
@pytest.mark.parametrize("what", ["letter", "book"])
def test_a_story_on_a_phone(page, what, look):
    """With MAILBOT_TEST_SHOTS set to a folder, it leaves a screenshot there."""
    html = book("html") if what == "book" else re.sub(r'cid:[^"]+', data_uri(MAP_FILE), sealed(RESOLUTION).html)
    page.set_viewport_size({"width": 375, "height": 2400 if what == "book" else 800})
    page.emulate_media(color_scheme="light" if look == "light" else "dark")
    page.set_content(re.sub(r"(?s)<style>.*?</style>", "", html) if look == "without-style" else html)
    if folder := os.environ.get("MAILBOT_TEST_SHOTS"):
        page.screenshot(path=Path(folder, f"{what}-{look}.png"), full_page=True)

    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.get_by_text("Not again").evaluate("node => getComputedStyle(node).fontStyle") == "italic"
    assert page.get_by_role("link", name="the tide table").get_attribute("href") == "https://example.org/tides"
    left, right = page.get_by_text(HEBREW).evaluate(GAPS)
    assert right < 1 < left
    picture = page.get_by_role("img", name="harbour.png")
    assert picture.evaluate("node => node.naturalWidth") == 1600
    assert min(picture.evaluate(GAPS)) >= 0
    assert picture.evaluate("node => node.width / node.height") == pytest.approx(1.5, abs=0.01)
    if what == "letter":
        assert min(contrast(*pair) for pair in page.evaluate(COLOURS)) >= 4.5
        assert page.get_by_role("link", name="Post for Oda").bounding_box()["height"] >= 44
