"""HTML in the notation: a line for each block or <br>, `> ` before what is quoted, and nothing struck or hidden."""

import re
from collections.abc import Iterator
from itertools import count, islice, repeat
from typing import TYPE_CHECKING, NamedTuple

from mailbot.reading import limits, styles
from mailbot.reading.keys import MARKER, find_marker
from mailbot.reading.nesting import BLOCKS, check_nesting
from mailbot.reading.notation import LINK, NUMBERS
from mailbot.reading.patterns import lazy
from mailbot.reading.runs import Run, link_address, write_line

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# An address that a client forgot to escape, <ann@example.org>, is no tag.
_BARE_ADDRESS = lazy(r"< (?= [\w.+=-]{1,64}+ @ [\w.-]{1,255}+ > )")
_SPACES = re.compile("  +")
_NOT_WORDS = ["style", "script", "title", "template", "iframe", "noembed", "noframes", "svg", "select"]
_HOLDS_NO_WORDS = re.compile(f"<(?i:{'|'.join(_NOT_WORDS)})")
_SPACED = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6"})
_RULE = "_" * 32


class Picture(NamedTuple):
    """One place where an <img> stands."""

    source: str
    # The number of the line that it is on, or else of the one above it.
    line: int
    in_signature: bool
    # It is quoted, hidden, or too small to be more than a spacer or a spy.
    ignored: bool


class Page(NamedTuple):
    text: str
    # The lines of each block that the app marked as a signature, less the blank ones.
    signatures: list[list[str]]
    pictures: list[Picture]
    # Every word, struck and hidden ones too.
    all_words: str


class _Setting(NamedTuple):
    """What the elements around a word make of it."""

    italic: bool = False
    bold: bool = False
    verbatim: bool = False
    address: str = ""
    quoted: bool = False
    signed: bool = False
    in_table: bool = False
    # What opens each item of the list that it is in.
    bullets: Iterator[str] | None = None

    def restyled(self, look: styles.Look) -> "_Setting":
        return _Setting(
            self.italic if look.italic is None else look.italic,
            self.bold if look.bold is None else look.bold,
            self.verbatim if look.verbatim is None else look.verbatim,
            *self[3:],
        )


def read_html(source: str, threaded: bool) -> Page:
    """`threaded` says that the mail answers another, so that an unlabelled <blockquote> is a quote."""
    from selectolax.lexbor import LexborHTMLParser

    if "@" in source:
        source = _BARE_ADDRESS().sub("&lt;", source)
    check_nesting(source)
    tree = LexborHTMLParser(source)
    if _HOLDS_NO_WORDS.search(source):
        tree.strip_tags(_NOT_WORDS)
    if (body := tree.body) is None:
        return Page("", [], [], "")
    all_words = body.text()
    limits.BODY.check(len(all_words))
    writer = _Writer(threaded)
    writer.walk(body)
    return Page("\n".join(writer.lines), writer.signatures, writer.pictures, all_words)


class _Writer:
    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.lines: list[str] = []
        self.signatures: list[list[str]] = []
        self.pictures: list[Picture] = []
        self.size = 0
        # The line being written, and the setting of each piece of it.
        self.pieces: list[tuple[str, _Setting]] = []
        self.bullet = ""
        # How many pictures there were when the table's row began, and when its latest cell did.
        self.before_row = self.before_cell = 0
        self.in_old_mail = self.in_signature = False

    def walk(self, body: "LexborNode") -> None:
        """Without recursion, since a long thread nests deeply."""
        # For each open element: the node after it, the setting around it, and the line breaks that end it.
        above: list[tuple[LexborNode | None, _Setting, int]] = []
        node, setting = body.first_child, _Setting()
        while node is not None or above:
            if node is None:
                node, setting, breaks = above.pop()
                if breaks and self.pieces:
                    self.end_line()
                if breaks > 1:
                    self.end_line(even_empty=True)
            elif (tag := node.tag) == "-text":
                self.write(node.text_content or "", setting)
                node = node.next
            elif tag == "br":
                self.end_line(even_empty=True)
                node = node.next
            elif tag and tag[0] != "-" and (opened := self.open(node, tag, setting)):
                above.append((node.next, setting, opened[1]))
                node, setting = node.first_child, opened[0]
            else:
                node = node.next
        self.end_line()

    def open(self, node: "LexborNode", tag: str, setting: _Setting) -> tuple[_Setting, int] | None:
        """The setting inside an element and the number of line breaks after it, or None if it is not to be seen."""
        attributes = node.attributes
        if styles.TELLING.isdisjoint(attributes):  # Most elements of most mail.
            if tag == "span":
                return setting, 0
            if tag == "div" and not setting.in_table:
                self.end_line()
                return setting, 1
        look = styles.look_of(tag, attributes)
        if look.unseen:
            self.pass_over(node)
            return None
        breaks = (tag in BLOCKS) + (tag in _SPACED and not look.tight)
        if setting.in_table and tag in ("p", "div") and _fills_cell(node):
            breaks = 0
        if not setting.quoted and (attributes or tag == "blockquote"):
            inside = self.labelled(node, attributes, setting)
            breaks, setting = breaks or inside.quoted, inside
        if breaks:
            self.end_line()
        if look != styles.PLAIN:
            setting = setting.restyled(look)
        return (setting if tag == "div" else self.begin(tag, attributes, setting)), breaks

    def labelled(self, node: "LexborNode", attributes: styles.Attributes, setting: _Setting) -> _Setting:
        label = styles.label_of(attributes)
        if not label and node.tag != "blockquote" and "type" not in attributes:
            return setting
        if styles.begins_old_mail(label) and not self.in_old_mail:
            self.end_line()
            while self.lines and self.lines[-1] in ("", _RULE):
                self.lines.pop()
            self.in_old_mail = True
        if styles.is_quote(node, attributes, label, self.threaded):
            return setting._replace(quoted=True)
        return setting._replace(signed=True) if styles.is_signature(label) else setting

    def begin(self, tag: str, attributes: styles.Attributes, setting: _Setting) -> _Setting:
        """What a few tags do besides."""
        match tag:
            case "a":
                # Outlook sends a link through its own checker, and keeps the true address beside it.
                href = attributes.get("originalsrc") or attributes.get("href") or ""
                return setting if setting.quoted else setting._replace(address=link_address(href))
            case "ol" | "ul":
                numbers = map("{}. ".format, count(_number(attributes.get("start"), 1)))
                return setting._replace(bullets=numbers if tag == "ol" else repeat("• "))
            case "table":
                return setting._replace(in_table=True)
            case "li":
                self.bullet = next(setting.bullets) if setting.bullets else ""
            case "tr":
                self.before_row = self.before_cell = len(self.pictures)
            case "td" | "th":
                self.before_cell = len(self.pictures)
                self.write(" ", setting)
            case "hr":
                self.write(_RULE, setting)
            case "img":
                self.show(attributes, setting)
        return setting

    def show(self, attributes: styles.Attributes, setting: _Setting) -> None:
        source, words = attributes.get("src") or "", attributes.get("alt") or ""
        if 0 < len(words) < 12 and words[0] > "\u2100" and not any(map(str.isalnum, words)):
            self.write(words, setting)  # An emoji, which the app drew as a picture.
            tiny = True
        else:
            tiny = min(_number(attributes.get(side), 100) for side in ("width", "height")) <= 2
        ignored = tiny or setting.quoted or self.in_old_mail
        self.pictures.append(Picture(source, len(self.lines) - (not self.pieces), setting.signed, ignored))

    def pass_over(self, node: "LexborNode") -> None:
        """Striking out or hiding the marker must not make a letter of ours the author's words."""
        self.pictures += [Picture(each.attributes.get("src") or "", 0, False, True) for each in node.css("img")]
        if find_marker(node.text()) is not None:
            self.end_line()
            self.write(f"##- {MARKER} -##", _Setting())
            self.end_line()

    def write(self, words: str, setting: _Setting) -> None:
        if setting.verbatim:
            *full, words = words.replace(" ", "\xa0").split("\n")
            for line in full:
                self.pieces.append((line, setting))
                self.end_line(even_empty=True)
        elif "  " in words or not words.isprintable():
            words = words.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
            if "  " in words:
                words = _SPACES.sub(" ", words)
        if words[:1] == " " and (not self.pieces or self.pieces[-1][0][-1:] == " "):
            words = words[1:]
        if words:
            self.pieces.append((words, setting))

    def end_line(self, even_empty: bool = False) -> None:
        if not (self.pieces or even_empty):
            return
        line = self.finished_line() if self.pieces else ""
        if line:
            setting = self.pieces[0][1]
            line, self.bullet = self.bullet + line if setting.bullets else line, ""
            if self.before_row < self.before_cell and setting.in_table:
                self.claim_pictures()
            self.size += len(line)
            limits.BODY.check(self.size)
            if setting.quoted or self.in_old_mail:
                line = f"> {line}"
            elif setting.signed:
                self.signatures += [] if self.in_signature else [[]]
                self.signatures[-1].append(line)
                self.in_signature = True
            # A quote inside a signature neither begins nor ends it.
            self.in_signature &= setting.signed
            self.lines.append(line)
        # One blank line parts paragraphs, however many the app wrote.
        elif self.lines and self.lines[-1] not in ("", ">"):
            self.lines.append(">" if self.lines[-1].startswith("> ") else "")
        self.pieces.clear()

    def claim_pictures(self) -> None:
        """A picture in an earlier cell, as a logo often is, goes with the words beside it and not with those above."""
        beside = slice(self.before_row, self.before_cell)
        self.pictures[beside] = [each._replace(line=len(self.lines)) for each in self.pictures[beside]]
        self.before_row = self.before_cell

    def finished_line(self) -> str:
        words, setting = self.pieces[0]
        if len(self.pieces) == 1 and not (setting.italic or setting.bold or setting.address):
            line = _visible(words)
        else:
            runs = [
                Run(clean, "*" * (each.italic + 2 * each.bold), each.address)
                for words, each in self.pieces
                if (clean := _visible(words))
            ]
            styled = not setting.quoted and any(run.marks or run.address for run in runs)
            line = write_line(runs) if styled else "".join([run.words for run in runs])
        return line if line == "-- " else line.rstrip()


def _fills_cell(node: "LexborNode") -> bool:
    """Outlook puts a paragraph in every cell, which must not break the row."""
    cell = node.parent
    if cell is None or cell.tag not in ("td", "th"):
        return False
    return len(list(islice(cell.iter(include_text=True, skip_empty=True), 2))) == 1


def _visible(words: str) -> str:
    """Editors leave spaces of no width wherever the caret has been."""
    if words.isascii() or words.isprintable():
        return words
    return words.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "").replace(LINK, "").replace(NUMBERS, "")


def _number(value: str | None, default: int) -> int:
    digits = (value or "").removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 7 else default
