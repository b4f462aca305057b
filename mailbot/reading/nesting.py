"""Ruling out HTML whose tree would take too long to build, by one pass over its tags.

The standard's repairs search all open elements for each tag, and reopen unclosed emphasis in every later block.
"""

from collections import Counter

from mailbot.reading import limits
from mailbot.reading.patterns import lazy

BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "caption", "center", "dd", "div", "dl", "dt", "fieldset", "figure"}
    | {"figcaption", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section", "table", "tr"}
    | {"ul", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_CONTAINERS = BLOCKS | {"td", "th", "tbody", "thead", "tfoot"}
_UNCOUNTED = frozenset({"area", "base", "body", "br", "col", "hr", "html", "img", "input", "link", "meta", "wbr"})
_REOPENED = frozenset(
    {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"},
)
# Elements that need no end tag, under the tags that end them.
_ENDED_BY = {
    "p": ("p",),
    "li": ("p", "li"),
    **dict.fromkeys(("dd", "dt"), ("p", "dd", "dt")),
    **dict.fromkeys(("td", "th"), ("p", "td", "th")),
    "tr": ("p", "td", "th", "tr"),
}
_TAG = lazy(
    rf"""<!-- (?: -?> | [\s\S]*? (?: --!?> | \Z ) )
      | < (?P<closing> /? ) (?P<name> [a-z] [^\s/>]*+ )
          (?: [\s/]*+ [^\s/>] [^\s/>=]*+ (?: \s*+ = \s*+ (?: "[^"]*+"? | '[^']*+'? | [^\s>]*+ ) )?
          ){{0,{limits.ATTRIBUTES.most}}}+ [\s/]*+ (?P<more> [^>] )?"""
)
# With fewer tags and characters than these, no structure can keep the parser busy.
_FEW, _SHORT = 400, 20_000


def check_nesting(source: str) -> None:
    if len(source) < _SHORT and source.count("<") < _FEW:
        return
    stack: list[str] = []
    emphasis: Counter[str] = Counter()
    unclosed = reopened = 0
    for closing, name, more in _TAG().findall(source):
        if more:
            limits.ATTRIBUTES.check(limits.ATTRIBUTES.most + 1)
        if (name := name.lower()) in _REOPENED:
            step = -bool(emphasis[name]) if closing else 1
            emphasis[name] += step
            unclosed += step
        elif name and name not in _UNCOUNTED:
            (_close if closing else _open)(stack, name)
            limits.REOPENED.check(reopened := reopened + unclosed)
        limits.HTML_DEPTH.check(len(stack) + unclosed)


def _open(stack: list[str], name: str) -> None:
    while stack and stack[-1] in _ENDED_BY.get(name, ()):
        stack.pop()
    stack.append(name)


def _close(stack: list[str], name: str) -> None:
    """The end of a block ends all that is open inside it. Any other end tag that is out of turn may end nothing."""
    if stack[-1:] == [name] or (name in _CONTAINERS and name in stack):
        while stack.pop() != name:
            pass
