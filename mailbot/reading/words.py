"""The author's words, as a post and as a mail of commands, each with what was left out of it."""

from typing import NamedTuple

from mailbot.reading import limits
from mailbot.reading.additions import Signatures, added_lines, own_end, stretches, typed_divider
from mailbot.reading.app_lines import is_app_line
from mailbot.reading.body import Body
from mailbot.reading.contacts import contact_start
from mailbot.reading.flowing import flow
from mailbot.reading.quotes import QUOTE, among_quoted_letter, lines_below, own_lines, unattributed_quotes, without_keys

_LONGEST_SIGNATURE = 6


class Post(NamedTuple):
    """All that the author wrote, between the quotes too."""

    lines: list[str]
    # The numbers of the lines that are no part of the story.
    cut: set[int]
    # Those among them that were judged by their look, with no app's mark or divider to go by.
    guesses: set[int]
    hard_wrapped: bool

    def text(self) -> str:
        return self._without(self.cut)

    def uncut(self) -> str:
        return self._without(set())

    def unguessed(self) -> str:
        return self._without(self.cut - self.guesses)

    def with_own_quotes(self) -> str:
        return self._without(
            {at for at in self.cut if at not in self.guesses or not self.lines[at].lstrip().startswith(">")}
        )

    def left_out(self) -> str:
        return _picked(self.lines, self.cut)

    def guessed(self) -> str:
        return _picked(self.lines, self.guesses)

    def _without(self, cut: set[int]) -> str:
        text = _joined([line for at, line in enumerate(self.lines) if at not in cut] if cut else self.lines)
        return flow(text) if self.hard_wrapped else text


class Top(NamedTuple):
    """What the author wrote above the first quote or signature of any kind."""

    text: str
    left_out: str
    # The lines from the first to the last of `text`, as they came.
    lines: list[str]


def read_post(body: Body, *, reply: bool, threaded: bool) -> Post:
    """`reply` says that the subject has a reply prefix, and `threaded` that the mail answers another in any way."""
    lines = own_lines(body.text, threaded)
    if reply and QUOTE not in lines:
        # Some phones put the old mail right below their own line, with no other sign.
        first = next((at for at, line in enumerate(lines) if line.strip()), 0)
        lines = lines[: next((at + 1 for at in range(first + 1, len(lines)) if is_app_line(lines[at])), None)]
    cut, guesses = added_lines(lines, body.signatures)
    divider = typed_divider(lines, cut)
    cut.update(range(divider, len(lines)))
    for start, end in stretches(lines, divider):
        end = own_end(lines, start, end, cut)
        guesses.update(at for at in range(contact_start(lines, start, end), end) if at not in cut)
    post = Post(lines, cut | guesses, guesses, body.hard_wrapped)
    return post if threaded or QUOTE not in lines else _with_its_quotes(post, unattributed_quotes(body.text, lines))


def _with_its_quotes(post: Post, quotes: dict[int, str]) -> Post:
    """In a mail that answers none, `>` may set off a letter in the story. So its author is shown what was cut."""
    lines = [quotes.get(at, line) for at, line in enumerate(post.lines)]
    return Post(lines, post.cut | quotes.keys(), post.guesses | (quotes.keys() - post.cut), post.hard_wrapped)


def read_top(body: Body) -> Top:
    try:
        lines = own_lines(body.text, threaded=True)
    except limits.Refused:  # The mail has been accepted by now, so it is too late to refuse it: obey none of it.
        return Top("", "", [])
    added = added_lines(lines, body.signatures).lines
    lines = lines[: min(typed_divider(lines, added), [*lines, QUOTE].index(QUOTE))]
    end = next((at for at, line in enumerate(lines) if is_app_line(line)), len(lines))
    added = {at for at in (*added, end) if at < len(lines)}
    kept = [line for at, line in enumerate(lines[:end]) if at not in added]
    kept = kept[: next((at for at in range(len(kept)) if _starts_trimmed_signature(kept, at)), None)]
    return Top(_joined(kept), _picked(lines, added), kept)


def below_top(body: Body, top: Top) -> str:
    """All between `top` and the old mail, as it was typed: what follows `-- `, and lines that only look quoted."""
    left_out = {line.strip() for line in top.left_out.split("\n") if line.strip()}
    lines = _own_only(lines_below(body.text, top.lines), body.signatures)
    divider = typed_divider(lines, set())
    kept = [line for line in lines[:divider] if line.strip() not in left_out] + lines[divider:]
    return without_keys("\n".join(kept)).strip("\n")


def below_marker(body: Body) -> list[str]:
    """The author's own lines between or below those of a letter of ours."""
    lines = _own_only(among_quoted_letter(body.text), body.signatures)
    return [without_keys(line.strip()) for line in lines if line.strip() and line != QUOTE]


def _own_only(lines: list[str], signatures: Signatures) -> list[str]:
    """Less what was added. These lines stand below others, so a signature among them is never the whole mail."""
    added = added_lines(lines, signatures, whole_mail=False).lines
    return [line for at, line in enumerate(lines) if at not in added]


def _starts_trimmed_signature(lines: list[str], at: int) -> bool:
    """Some clients strip the space from `-- `. Then only the lack of sentences tells it from a scene break."""
    if lines[at] != "--" or len(lines) - at > 2 * _LONGEST_SIGNATURE:
        return False
    below = [line.strip() for line in lines[at + 1 :] if line.strip()]
    return len(below) <= _LONGEST_SIGNATURE and not any(line[-1] in '.!?…"”»' or line == "approve" for line in below)


def _joined(lines: list[str]) -> str:
    unquoted = [line for line in lines if line != QUOTE] if QUOTE in lines else lines
    return without_keys("\n".join(unquoted)).strip()


def _picked(lines: list[str], numbers: set[int]) -> str:
    """Those lines, with a blank one wherever others stood between them."""
    pieces = [lines[at] if at - 1 in numbers else f"\n{lines[at]}" for at in sorted(numbers) if lines[at] != QUOTE]
    text = _joined(pieces)
    return text if text.strip("-") else ""
