"""HTML as plain text: a line for each block or <br>, and `> ` before what is quoted.

This is one pass over the tags and builds no tree. The standard's repair of misnested tags takes quadratic time and
memory, and changes no word of the text.
"""

import re
from html import unescape

from mailbot.reading import limits
from mailbot.reading.patterns import lazy

# An address that a client forgot to escape, <ann@example.org>, is no tag.
_MARKUP = lazy(
    r"""<!-- .*? (?: --> | \Z )
      | < (?P<unseen> style|script|title ) \b .*? (?: </ (?P=unseen) \s*+ > | \Z )
      | < [!?] [^<>]*+ >
      | < (?P<closing> /? ) (?P<name> [a-z][a-z0-9:-]*+ ) (?=[\s/>])
          (?P<attributes> (?: [^<>=]++ | ="[^"<]*+" | = )*+ ) >""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_QUOTE_LABEL = lazy(r"""type=["']?cite | yahoo_quoted | protonmail_quote | OLK_SRC_BODY_SECTION | zmail_extra""")
# Gmail's indent button makes a <blockquote> too, with no bar beside it.
_INDENT = lazy(r"border: \s? (?:none|0)")
_TIGHT = lazy(r"MsoNormal | MsoPlainText | margin(?:-bottom)?: \s? 0")
_KEEPS_LINES = lazy(r"white-space: \s? pre")
_SPACES = lazy(r"[ \t\n\f]+", 0)
_LONG_NUMBER = lazy(r"&\#\d{10,}")
_BLOCKS = {
    *("address", "article", "blockquote", "center", "dd", "div", "dl", "dt", "footer", "header", "hr", "li"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "section", "table", "tr", "ul"),
}
_RULE = "_" * 32


class _Page:
    """The lines so far, and the elements that decide how the next one is written."""

    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.lines: list[str] = []
        self.words: list[str] = []
        self.depths: dict[str, int] = {}
        # The name and depth of the element that began each state.
        self.quote: tuple[str, int] | None = None
        self.verbatim: tuple[str, int] | None = None
        self.spaced = False

    def write(self, source: str) -> None:
        if not self.verbatim:
            self.words.append(source)
            return
        *full, last = source.replace(" ", "\xa0").split("\n")
        for line in full:
            self.words.append(line)
            self.end_line(even_empty=True)
        self.words.append(last)

    def end_line(self, even_empty: bool = False) -> None:
        source = "".join(self.words)
        self.words.clear()
        line = _SPACES().sub(" ", source).lstrip(" ") if source else ""
        if "&" in line:
            line = unescape(_LONG_NUMBER().sub("", line))
        if line or even_empty:
            line = line.replace("\xa0", " ")
            self.lines.append("> " * bool(self.quote) + (line if line == "-- " else line.rstrip()))

    def open(self, name: str, attributes: str) -> None:
        if name in _BLOCKS or name == "br":
            self.end_line(even_empty=name == "br")
        self.depths[name] = depth = self.depths.get(name, 0) + 1
        if name == "hr":
            self.write(_RULE)
            self.end_line()
        elif name in ("td", "th"):
            self.write(" ")
        elif name == "p":
            self.spaced = not _TIGHT().search(attributes)
        if not self.quote and name in ("blockquote", "div", "span") and self._quotes(name, attributes):
            self.end_line()
            self.quote = name, depth
        if not self.verbatim and (name == "pre" or ("pre" in attributes and _KEEPS_LINES().search(attributes))):
            self.verbatim = name, depth

    def close(self, name: str) -> None:
        depth = self.depths.get(name, 0)
        self.depths[name] = max(depth - 1, 0)
        if name in _BLOCKS or self.quote == (name, depth):
            self.end_line()
        if name == "p" and self.spaced:
            self.end_line(even_empty=True)
        if self.quote == (name, depth):
            self.quote = None
        if self.verbatim == (name, depth):
            self.verbatim = None

    def _quotes(self, name: str, attributes: str) -> bool:
        if attributes and _QUOTE_LABEL().search(attributes):
            return True
        if name != "blockquote":
            return False
        labelled = "quote" in attributes or "cite" in attributes
        return labelled or (self.threaded and ("border-left" in attributes or not _INDENT().search(attributes)))


def html_to_text(source: str, threaded: bool) -> str:
    # mlmmj appends its footer as plain text, whatever the body is.
    above, divider, footer = source.rpartition("\n-- \n")
    if divider and "</" not in footer:
        source = above
    page, end, size = _Page(threaded), 0, 0
    for tag in _MARKUP().finditer(source):
        if tag.start() > end:
            limits.BODY.check(size := size + tag.start() - end)
            page.write(source[end : tag.start()])
        end = tag.end()
        if tag["closing"]:
            page.close(tag["name"].lower())
        elif tag["name"]:
            page.open(tag["name"].lower(), tag["attributes"][:500])
    limits.BODY.check(size + len(source) - end)
    page.write(source[end:])
    page.end_line()
    return "\n".join(page.lines)
