"""Telling a person's new words from what they quote. In doubt, the words are kept."""

import re

from mailbot.reading import limits
from mailbot.reading.attributions import Certainty, attribution_ending, is_rule, is_title, starts_header_block
from mailbot.reading.keys import KEY, find_marker
from mailbot.reading.signatures import is_client_line, starts_footer, starts_trimmed_signature

# Each run of quoted lines is reduced to this one line before anything else is looked at.
_QUOTE = ">"
_QUOTED_LINES = re.compile(r"\n(?: {0,3}>.*+(?:\n(?= {0,3}>))?)++")
_DIVIDER_LINE = re.compile(r"\n[-_=][-_=.]")


def new_text(body: str, *, reply: bool, threaded: bool) -> str:
    """All that the author wrote, between the quotes too.

    `reply` says that the subject has a reply prefix. `threaded` says that the mail answers another, whatever its
    subject; only such mail is searched for quotes that have no `>`.
    """
    if not threaded and _is_bare(body):
        above, _, last = body.rstrip().rpartition("\n")
        return _finished(above if above and is_client_line(last) else body)
    lines = _own_lines(body, threaded)
    kept: list[str] = []
    for at, line in enumerate(lines):
        if not is_client_line(line):
            kept.append(line)
        elif reply and any(kept) and _QUOTE not in lines:
            break  # Some phones put the old mail right below their own line, with no other sign.
        if at > limits.NEW_LINES.most:
            break
    return _finished("\n".join(line for line in kept if line != _QUOTE))


def top_text(body: str) -> str:
    """What the author wrote above the first quote or signature of any kind."""
    lines = _own_lines(body, threaded=True)
    ends = (at for at, line in enumerate(lines) if line == _QUOTE or is_client_line(line))
    lines = lines[: next(ends, None)]
    ends = (at for at in range(len(lines)) if starts_trimmed_signature(lines, at))
    return _finished("\n".join(lines[: next(ends, None)]))


def _is_bare(body: str) -> bool:
    """A quick test that spares most posts the search line by line."""
    lowered = body.lower()
    signs = ">" in body or "@" in body or "mbk" in lowered or "above" in lowered
    return not signs and not _DIVIDER_LINE.search("\n" + body)


def _finished(text: str) -> str:
    if "mbk" in text.lower():  # A key that was pasted in has done its work, and must not travel with the words.
        lines = ((line, KEY.sub("", line)) for line in text.split("\n"))
        text = "\n".join(rest for line, rest in lines if rest == line or any(map(str.isalnum, rest)))
    return text.strip()


def _own_lines(body: str, threaded: bool) -> list[str]:
    """The lines above the quoted mail and the footer, less attributions, with one `>` for each inline quote."""
    marker = find_marker(body)
    lines = _QUOTED_LINES.sub("\n" + _QUOTE, "\n" + body[:marker]).split("\n")[1:]
    if marker is not None:
        lines = _above_letter(lines)
    threaded = threaded or marker is not None
    kept: list[str] = []
    for at, line in enumerate(lines[: limits.NEW_LINES.most]):
        if starts_footer(lines, at):
            return kept
        if _starts_old_mail(lines, at, threaded):
            return _without_rule(kept)
        kept.append(line)
        start, certainty = attribution_ending(lines, at)
        if not certainty:
            continue
        if _next_line(lines, at) == _QUOTE:
            if threaded or certainty >= Certainty.LIKELY:
                kept[start - at - 1 :] = [""] * (at + 1 - start)
        elif threaded and certainty == Certainty.SURE:
            return _without_rule(kept[:start])
    return kept


def _starts_old_mail(lines: list[str], at: int, threaded: bool) -> bool:
    line = lines[at]
    if ("--" in line or "__" in line or "==" in line or ":" in line) and is_title(line):
        below = _next_line(lines, at)
        return below != _QUOTE and (threaded or "@" in "".join(lines[at : at + 6]))
    return threaded and (":" in line or "：" in line) and starts_header_block(lines, at)


def _next_line(lines: list[str], at: int) -> str:
    return next((line for line in lines[at + 1 : at + 10] if line.strip()), "")


def _above_letter(lines: list[str]) -> list[str]:
    """Drop what introduces a quoted letter of ours. So near the marker, little evidence is needed."""
    while lines and not any(map(str.isalnum, lines[-1])):
        lines.pop()
    for at in range(max(len(lines) - 10, 0), len(lines)):
        if starts_header_block(lines, at, above_letter=True):
            return _without_rule(lines[:at])
    if lines:
        start, certainty = attribution_ending(lines, len(lines) - 1)
        if certainty or is_title(lines[-1]):
            return _without_rule(lines[:start])
    return lines


def _without_rule(lines: list[str]) -> list[str]:
    """Drop the rule that a client draws above the old mail."""
    while lines and (not lines[-1].strip() or is_rule(lines[-1])):
        lines.pop()
    return lines
