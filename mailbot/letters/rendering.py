"""Rendering: the built-in templates, with a chronicle's own laid over them file by file."""

import traceback
from collections.abc import Iterator, MutableMapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup

from mailbot.letters import styles, typesetting
from mailbot.letters.enclosures import cid_uri
from mailbot.letters.prose import MAILTO_LIMIT
from mailbot.letters.views import PUBLIC, Button, Card, Letter, Page
from mailbot.play.story import PageKind
from mailbot.reading import MARKER
from mailbot.reading.notation import as_typed


def _label(page: Page) -> str:
    """What a book says beside the date of a page that is not plain story."""
    labels: dict[str, str] = {
        PageKind.FACT: "agreed to have been so",
        PageKind.TOLD: f"in private, for {page.topic}",
        PageKind.ASKED: f"asked by {page.topic}",
    }
    return "retold" if page.retconned else labels.get(page.kind, "")


_FILTERS = {
    "label": _label,
    "prose": typesetting.as_html,
    "prose_markdown": typesetting.as_markdown,
    "lines": typesetting.literal_html,
    "markdown": typesetting.literal_markdown,
}


class MalformedXml(Exception):
    """Its message says where, and quotes nothing."""


class Letterhead(NamedTuple):
    """What a letter says of itself. A public one has no key."""

    title: str
    bot: str
    key: str
    subject: str
    # The list's address, if the bot is the list.
    own_list: str = ""


class Link(NamedTuple):
    label: str
    href: str
    subject: str
    to: str


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A copy. Jinja's own live view of them is slow to read, and is read for each part of each letter."""
        return {**self.globals, **(d or {})}


@cache
def templates(folder: Path | None) -> jinja2.Environment:
    return new_environment(folder, cid_uri)


def new_environment(folder: Path | None, picture_uri: object) -> jinja2.Environment:
    """`picture_uri` is a global, since imported macros do not see a template's view."""
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = _Environment(
        loader=jinja2.ChoiceLoader([*own, jinja2.PackageLoader("mailbot.templates", "")]),
        autoescape=jinja2.select_autoescape(["html", "xhtml", "opf"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=folder is not None,
    )
    environment.filters |= _FILTERS
    environment.globals["picture_uri"] = picture_uri
    return environment


def tagged(title: str, letter: Letter, key: str = "") -> str:
    if letter.speaker:
        return letter.subject
    return f"[{title}] {letter.subject}" + (f" ({key})" if key else "")


def render(letter: Letter, head: Letterhead, form: str, folder: Path | None) -> str:
    """The letter as `txt` or `html`."""
    posted = ""
    if letter.draft:
        post = letter.draft.post
        posted = render(post, head._replace(key="", subject=tagged(head.title, post)), "txt", folder)
    marker = "" if letter.kind in PUBLIC else f"##- {MARKER} - {head.key} -##"
    links = [_link(button, head) for button in letter.buttons]
    template = templates(folder).get_template(f"{letter.kind}.{form}")
    answer = _cards(letter.answer, form, folder) if letter.answer else ""
    view = {"title": head.title, "bot": head.bot, "marker": marker, "links": links, "posted": posted, "answer": answer}
    text = template.render(letter=letter, **view)
    # Secrecy rests on the marker, so it is there even if a chronicle's own template leaves it out.
    if marker and marker not in text:
        text = f"{marker}\n\n{text}" if form == "txt" else f"<p>{marker}</p>\n{text}"
    if answer not in text:  # Nor may an answer be lost.
        end = text.index(marker) + len(marker)
        text = f"{text[:end]}\n\n{answer}\n\n{text[end:]}"
    return as_typed(styles.inlined(text) if form == "html" else text).strip() + "\n"


def plain_cards(cards: list[Card], folder: Path | None) -> str:
    """For the shell, which needs no letter around them."""
    return as_typed(_cards(cards, "txt", folder))


def _cards(cards: Sequence[Card], form: str, folder: Path | None) -> Markup:
    parts: Any = templates(folder).get_template(f"parts.{form}").module
    return Markup(parts.cards(cards).strip())


def stream(name: str, folder: Path | None, **view: object) -> Iterator[str]:
    """A book, piece by piece. If it has pictures, the view's `picture_uri` says where they are."""
    return map(as_typed, new_environment(folder, view.get("picture_uri")).get_template(name).generate(**view))


def fault_in_template(error: Exception) -> str:
    """Where a template failed. The error's own message is left out, as it may quote a private letter."""
    if isinstance(error, MalformedXml):
        return str(error)
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.name}, line {error.lineno}: {error.message}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
    where = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{where}."


def _link(button: Button, head: Letterhead) -> Link:
    if button.to:
        subject = button.subject
    else:
        subject = f"{button.subject} - {head.key}" if button.subject else f"Re: {head.subject}"
    to = button.to or head.bot
    # Half an action is worse than none, so a body that does not fit is left out whole.
    # A reply is known by its key, so it would sooner do without the rest of its subject.
    subjects = [subject] if button.subject else [subject, f"Re: ({head.key})"]
    hrefs = (mailto(to, each, body) for body in (button.body, "") for each in subjects)
    href = next((each for each in hrefs if len(each) < MAILTO_LIMIT), None) or mailto(to)
    return Link(button.label, href, subject if button.subject else "", to)


def mailto(to: str, subject: str = "", body: str = "") -> str:
    fields = {"subject": subject, "body": body.replace("\n", "\r\n")}
    query = urlencode({name: as_typed(text) for name, text in fields.items() if text}, quote_via=quote)
    return f"mailto:{quote(to, safe='@+')}?{query}".removesuffix("?")
