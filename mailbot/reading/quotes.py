"""Telling a person's new words from what they quote. In doubt, the words are kept."""

import re
from itertools import takewhile

from mailbot.reading import limits
from mailbot.reading.app_lines import is_app_line
from mailbot.reading.attributions import ADDRESS, OUR_WORDS, Certainty, attribution_ending, is_dated, split_run_ins
from mailbot.reading.footers import starts_footer
from mailbot.reading.header_blocks import LONGEST_BLOCK, header_block_end, is_rule, is_title
from mailbot.reading.keys import KEY, find_marker, keys_in

# Each run of quoted lines is reduced to this one line before anything else is looked at.
QUOTE = ">"
_QUOTED_LINES = re.compile(r"\n(?: {0,3}>.*+(?:\n(?= {0,3}>))?)++")
_MOST_PARTED_LINES = 500
_DIVIDER_LINE = re.compile(r"\n[-_=][-_=.]")


def own_lines(body: str, threaded: bool) -> list[str]:
    """The lines above the old mail and the list's footer, less attributions, with one `>` for each marked quote.

    `threaded` says that the mail answers another. Only such mail is searched for quotes that have no `>`.
    """
    if not threaded and _is_bare(body):
        return body.split("\n")
    marker = find_marker(body)
    unquoted = _QUOTED_LINES.sub("\n" + QUOTE, "\n" + body[:marker].rstrip("\n"))
    lines = split_run_ins(unquoted).split("\n")[1:]
    if marker is not None:
        lines, threaded = _above_letter(_without_parted_attribution(lines)), True
    at = size = 0
    while at < len(lines) and not starts_footer(lines, at):
        limits.NEW_LINES.check(at)
        limits.NEW_TEXT.check(size := size + len(lines[at]))
        start, end, certainty = _introduction(lines, at, threaded)
        if certainty and _next_line(lines, end) == QUOTE and (threaded or certainty >= Certainty.LIKELY):
            start = _rule_above(lines, start) if end > at else start
            lines[start : end + 1] = [""] * (end + 1 - start)
        elif certainty == Certainty.SURE and (threaded or end > at):
            # The old mail has no marks, so there is no telling where it ends.
            return lines[: _rule_above(lines, start)]
        at += 1
    return lines[:at]


def unattributed_quotes(body: str, lines: list[str]) -> dict[int, str]:
    """What each `>` among the `own_lines` stands for, unless any of it may be a quoted mail."""
    places, body = [at for at, line in enumerate(lines) if line == QUOTE], "\n" + body
    if len(places) != len(quotes := list(_QUOTED_LINES.finditer(body))):
        return {}
    # An attribution is no longer among the lines.
    own = {"", *map(str.strip, lines)}
    above = (body[max(0, each.start() - 2000) : each.start()].rstrip().rpartition("\n")[2].strip() for each in quotes)
    found = {at: each[0].strip("\n") for at, each, line in zip(places, quotes, above, strict=True) if line in own}
    return found if found and find_marker(body) is None else {}


def lines_below(body: str, top: list[str]) -> list[str]:
    """The lines between those of `top` and the old mail, with any that only look quoted."""
    marker = find_marker(body)
    lines = body[:marker].split("\n", limits.NEW_LINES.most)
    if marker is not None:
        *lines, beside_marker = lines
        while lines and lines[-1].lstrip().startswith(">") and beside_marker.lstrip().startswith(">"):
            lines.pop()
        lines = _above_letter([*lines, QUOTE])
    rest = iter(lines)
    for words in filter(None, map(str.strip, top)):
        next((line for line in rest if line.lstrip().startswith(words)), None)
    lines = list(rest)
    for at, line in enumerate(lines):
        start, _, certainty = _introduction(lines, at, threaded=True)
        if certainty >= Certainty.LIKELY or is_app_line(line) or starts_footer(lines, at):
            return lines[: _rule_above(lines, start)]
    return _without_last_quote(lines)


def among_quoted_letter(body: str) -> list[str]:
    """The lines below the marker, with one `>` for each quoted one, if the author's app marked our letter so."""
    marker = find_marker(body)
    if marker is None or not body[body.rfind("\n", 0, marker + 1) + 1 :].lstrip(" ").startswith(">"):
        return []
    lines = takewhile(lambda line: line != "-- ", body[marker:].split("\n", limits.NEW_LINES.most)[1:])
    return [QUOTE if line.lstrip().startswith(">") else line for line in lines]


def without_keys(text: str) -> str:
    """A key that was pasted in has done its work, and must not travel on with the words."""
    if not keys_in(text.encode(errors="replace")):
        return text
    lines = ((line, KEY.sub("", line)) for line in text.split("\n"))
    return "\n".join(rest for line, rest in lines if rest == line or any(map(str.isalnum, rest)))


def _is_bare(body: str) -> bool:
    """A quick test that spares most posts the search line by line."""
    if ">" in body or "@" in body or len(body) > limits.NEW_LINES.most:
        return False
    lowered = body.encode().lower()
    return b"mbk" not in lowered and b"above" not in lowered and not _DIVIDER_LINE.search("\n" + body)


def _without_parted_attribution(lines: list[str]) -> list[str]:
    """The marker invites people to write right above it, which is below their app's "On ... wrote:"."""
    if lines[-1] != QUOTE:
        return lines
    for at in range(len(lines) - 2, max(len(lines) - _MOST_PARTED_LINES, 0) - 1, -1):
        if lines[at] == QUOTE:
            break
        start, end, certainty = _introduction(lines, at, threaded=True)
        if certainty == Certainty.SURE:
            parted = end == at and not is_title(lines[at]) and _next_line(lines, at) != QUOTE
            # If the letter has an introduction of its own, the words above that are from an older mail.
            typed = lines[at + 1 :]
            if parted and _filled(_above_letter(typed[:])) == _filled(typed) - 1:
                return lines[:start] + typed
            break
    return lines


def _without_last_quote(lines: list[str]) -> list[str]:
    """Some apps quote their own introduction too. With one, the last `>` lines are surely an old mail."""
    start = len(lines)
    while start and (lines[start - 1].startswith(">") or not lines[start - 1].strip()):
        start -= 1
    quoted = [line.lstrip("> ") for line in lines[start : start + 2 * LONGEST_BLOCK]]
    first = next((at for at, line in enumerate(quoted) if line.strip("-_")), None)
    is_old = first is not None and _introduction(quoted, first, threaded=True)[2] >= Certainty.LIKELY
    return lines[:start] if is_old else lines


def _filled(lines: list[str]) -> int:
    return sum(1 for line in lines if line.strip())


def _introduction(lines: list[str], at: int, threaded: bool) -> tuple[int, int, Certainty]:
    """The first and last line of whatever introduces a quote here: a title, a block of headers or an attribution."""
    line = lines[at]
    has_colon = ":" in line or "：" in line
    if (has_colon or "--" in line or "__" in line or "==" in line) and is_title(line):
        below = next((n for n in range(at + 1, min(at + 4, len(lines))) if lines[n].strip()), at)
        return at, header_block_end(lines, below) or at, Certainty.SURE
    if has_colon and threaded and (end := header_block_end(lines, at)) is not None:
        return at, end, Certainty.SURE
    start, certainty = attribution_ending(lines, at)
    return start, at, certainty


def _next_line(lines: list[str], at: int) -> str:
    return next((line for line in lines[at + 1 : at + 10] if line.strip()), "")


def _above_letter(lines: list[str]) -> list[str]:
    """Drop what introduces a quoted letter of ours. So near the marker, little evidence is needed."""
    quoted = lines[-1] == QUOTE
    while lines and (lines[-1] == QUOTE or not lines[-1].strip(" \t\xa0#*|") or is_rule(lines[-1])):
        lines.pop()
    for at in range(max(len(lines) - LONGEST_BLOCK, 0), len(lines)):
        if header_block_end(lines, at, above_letter=True) is not None:
            return lines[: _rule_above(lines, at)]
    if not lines or OUR_WORDS().match(last := lines[-1].strip()):
        return lines
    start, certainty = attribution_ending(lines, len(lines) - 1)
    foreign = (quoted and last.endswith((":", "："))) or (ADDRESS().search(last) and is_dated(last))
    return lines[: _rule_above(lines, start)] if certainty or foreign else lines


def _rule_above(lines: list[str], start: int) -> int:
    """Where the rule that a client draws above the old mail begins, or else `start`."""
    above = range(start - 1, max(start - 5, -1), -1)
    nearest = next((at for at in above if lines[at].strip()), None)
    return nearest if nearest is not None and is_rule(lines[nearest]) else start
