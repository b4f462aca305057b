"""What a list adds to a post: lines in its text, a part of its own, or plain text after its HTML."""

from typing import NamedTuple

from mailbot.reading import lists
from mailbot.reading.headers import Headers
from mailbot.reading.message import Part, headers_of
from mailbot.reading.orders import has_orders
from mailbot.reading.patterns import lazy

SIGNATURE_DIVIDERS = frozenset({"-- ", "--\xa0"})

_DIVIDER = lazy(r"-{2,} | _{20,} | ={20,} | (?:-=){5,}-?")
_GROUPS_DIVIDERS = ("_._,_._,_", "__._,_.___")
_LIST_WORDS = lazy(
    r"""unsubscribe | mailing\ list | /listinfo/ | groups\.io\ links | you\ received?\ (?:this|all)\ messages?
      | -(?:leave|request)@ | mailingliste | liste\ de\ diffusion | lista\ de\ (?:correo|discussão) | désabonner
      | google\ groups | googlegroups\.com"""
)
_REACHABLE = lazy(r"\w@\w | https?://")
_MAILMAN_RULE = "_" * 47
_LONGEST_FOOTER = 15  # lines
_LARGEST_FOOTER = 2000  # characters


class List(NamedTuple):
    """The list that a post came through."""

    addresses: frozenset[str]
    headers: Headers

    @property
    def is_sympa(self) -> bool:
        return lists.is_sympa(self.headers)


def is_list_footer(text: str) -> bool:
    return len(text) < _LARGEST_FOOTER and bool(_LIST_WORDS().search(text) and _REACHABLE().search(text))


def is_header_part(text: str, root: Part, via: List) -> bool:
    """Whether the first of several text parts is the list's. Only Sympa's can be told from a post."""
    if not via.is_sympa or len(root.children) < 2 or not _may_be_lists(text):
        return False
    return _is_sympas(root.children[0]) and not _is_sympas(root.children[1]) and not has_orders(text)


def is_footer_part(text: str, above: list[str], root: Part, via: List) -> bool:
    """Whether the last of several text parts is the list's. `above` holds the others."""
    if not _may_be_lists(text):
        return False
    if is_list_footer(text):
        return True
    if len(root.children) < 2 or has_orders(text):
        return False
    if via.is_sympa and _is_sympas(root.children[-1]):
        return True
    # If all the rest may be the list's header, this is the post.
    return _names_list(text, via) and not all(is_list_footer(each) or _names_list(each, via) for each in above)


def _may_be_lists(text: str) -> bool:
    return len(text) < _LARGEST_FOOTER and "\n>" not in text


def _is_sympas(part: Part) -> bool:
    """Sympa builds its own parts as if each were a whole mail, and gives the author's only the Content- headers."""
    return part.content_type in ("text/plain", "text/html") and "mime-version" in headers_of(part)


def _names_list(text: str, via: List) -> bool:
    return any("@" + address.partition("@")[2] in text.lower() for address in via.addresses)


def without_raw_footer(html: str, via: List | None) -> str:
    """mlmmj appends its footer as plain text, whatever the body is."""
    above, divider, footer = html.rpartition("\n-- \n")
    if divider and "</" not in footer:
        return above
    if not via or "</" not in html:
        return html
    last_line, _, footer = html[html.rfind("</") :].partition("\n")
    is_footer = footer.strip() and (last_line.lower().startswith("</html") or is_list_footer(footer))
    return html.removesuffix(footer) if is_footer and "<br" not in footer.lower() else html


def starts_footer(lines: list[str], at: int) -> bool:
    """Whether a list's footer begins at this line. A bare rule is a scene break."""
    line = lines[at]
    if not line.startswith(("--", "__", "==", "-=", "_.")):
        return False
    if line.rstrip() in _GROUPS_DIVIDERS:
        return True
    if not _DIVIDER().fullmatch(line.rstrip()):
        return False
    below = [line[:400] for line in lines[at + 1 : at + 1 + _LONGEST_FOOTER] if line.strip()]
    if line == _MAILMAN_RULE and at + _LONGEST_FOOTER >= len(lines) and _REACHABLE().search("\n".join(below)):
        return True
    # The list's words must come at once, or a scene break near the end would pass for the start of the footer.
    opening = " ".join(below[: 2 if line in SIGNATURE_DIVIDERS and below and len(below[0]) > 60 else 1])
    return bool(_LIST_WORDS().search(opening) and _REACHABLE().search("\n".join(below)))
