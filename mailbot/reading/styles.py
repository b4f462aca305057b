"""What an HTML element means for the words in it: its tag, its inline style, and the labels that mail apps give it."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from mailbot.reading.patterns import lazy

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

Attributes = dict[str, str | None]

_DECLARATION = lazy(r"(?<![\w-]) ([\w-]++) \s*+ : \s*+ ([^;!]*+)")
_ZERO = lazy(r"0*\.?0+ [a-z%]* (?!\S)")
# AppleMailSignature is not among them: an iPhone gives that name to whatever is typed near its own line.
_SIGNATURE = lazy(
    r"""(?<![^\s_-]) (?: signature\d* | moz-txt-sig | sig\d{4,} | rc_sig | Id_-Sgn )
        (?![a-z]) | _MailAutoSig"""
)
_QUOTE = lazy(r"yahoo_quoted | OLK_SRC_BODY_SECTION | zmail_extra | name=quote\b | name=messageReplySection")
# These hold the attribution and a <blockquote>, which an answer between the lines splits in two.
_AROUND_QUOTE = lazy(r"(?:gmail|protonmail)_quote")
_OLD_MAIL = lazy(r"divRplyFwdMsg | mail-editor-reference-message-container")
_TIGHT = lazy(r"Mso(?:Normal|PlainText|ListParagraph|NoSpacing)")
_LONGEST_STYLE = 2000
# The attributes that are read here. Without one, a <div> or a <span> changes nothing about its words.
TELLING = frozenset({"style", "class", "id", "name", "type", "hidden"})


class Look(NamedTuple):
    """What an element changes. None leaves it as it is in the element around."""

    italic: bool | None = None
    bold: bool | None = None
    verbatim: bool | None = None
    unseen: bool = False
    # A paragraph with no gap below it.
    tight: bool = False


PLAIN = Look()
TAG_LOOKS = {
    **dict.fromkeys(("i", "em", "cite"), Look(italic=True)),
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"), Look(bold=True)),
    **dict.fromkeys(("s", "strike", "del"), Look(unseen=True)),
    "pre": Look(verbatim=True),
}


def look_of(tag: str, attributes: Attributes) -> Look:
    if "hidden" in attributes:
        return Look(unseen=True)
    style, classes = attributes.get("style") or "", attributes.get("class") or ""
    return _look(tag, style[:_LONGEST_STYLE], classes[:200]) if style or classes else TAG_LOOKS.get(tag, PLAIN)


@lru_cache(maxsize=256)
def _look(tag: str, style: str, classes: str) -> Look:
    """Apps repeat a few styles on every line."""
    css = {name: value.strip() for name, value in _DECLARATION().findall(style.lower())}
    italic, bold, verbatim, unseen, _ = TAG_LOOKS.get(tag, PLAIN)
    if (slant := css.get("font-style", "inherit")) != "inherit":
        italic = slant.startswith(("italic", "oblique"))
    if (weight := css.get("font-weight", "inherit")) != "inherit":
        bold = weight in ("bold", "bolder", "600", "700", "800", "900")
    if (spacing := css.get("white-space", "inherit")) != "inherit":
        verbatim = spacing.startswith(("pre", "break-spaces"))
    struck = "line-through" in css.get("text-decoration", "") + css.get("text-decoration-line", "")
    hidden = css.get("display") == "none" or css.get("visibility") == "hidden"
    margins = css.get("margin", "").split() or [""]
    gap = css.get("margin-bottom", margins[2 if len(margins) > 2 else 0])
    tight = tag == "p" and bool(_ZERO().match(gap) or _TIGHT().search(classes))
    return Look(italic, bold, verbatim, unseen or struck or hidden, tight)


def label_of(attributes: Attributes) -> str:
    """The names by which an app says what an element is."""
    if "_MailAutoSig" in (attributes.get("style") or ""):  # Outlook's bookmark.
        return "_MailAutoSig"
    if "class" not in attributes and "id" not in attributes and "name" not in attributes:
        return ""
    return f"{attributes.get('class', '')} {attributes.get('id', '')} name={attributes.get('name', '')}"[:300]


def is_signature(label: str) -> bool:
    return bool(_SIGNATURE().search(label))


def begins_old_mail(label: str) -> bool:
    """Outlook labels only the headers of the old mail, whose words follow them unmarked."""
    return ("Rply" in label or "reference" in label) and bool(_OLD_MAIL().search(label))


def is_quote(node: "LexborNode", attributes: Attributes, label: str, threaded: bool) -> bool:
    """`threaded` says that the mail answers another, so that an unlabelled <blockquote> is a quote."""
    if attributes.get("type") == "cite" or (label and _QUOTE().search(label)):
        return True
    if node.tag != "blockquote":
        return bool(_AROUND_QUOTE().search(label)) and all(child.tag != "blockquote" for child in node.iter())
    # Gmail's indent button makes a <blockquote> too, with no bar beside it.
    style = (attributes.get("style") or "").lower().replace(" ", "")
    indents = ("border:none" in style or "border:0" in style) and "border-left" not in style
    return "quote" in label.lower() or "cite" in label or "cite" in attributes or (threaded and not indents)
