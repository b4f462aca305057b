"""Order lines in a reply to the bot, among a greeting, a sign-off or commands."""

import re

from engine.flow import ASIDE
from engine.posts import Grammar
from mailbot.commands import asking, courtesy
from mailbot.commands.command import Command, Trait
from mailbot.commands.likeness import command_in_story
from mailbot.commands.steps import recognise
from mailbot.play.cast import Character, Person

_CHOICE = re.compile(r"(?i)\s*(confirm (?:public|secret))\.? *\n")
_APOLOGY = re.compile(r"(?i)(?:(?:wh?|o)oops|oops|argh|my (?:bad|mistake)|typo|I meant?|fixed|correction|sorry|\W)++")


def choice_above(text: str) -> tuple[str, str]:
    """`confirm public` and the post below it, from someone who does not wait to be asked."""
    return (found[1], text[found.end() :].strip()) if (found := _CHOICE.match(text)) else ("", "")


def part_commands(text: str, person: Person, cast: list[Character]) -> tuple[str, str]:
    """A post, and all from the first line that may be a command. Those were written in private, and must stay so."""
    starts = [found.start() for found in [ASIDE.search(text)] if found] + [command_in_story(text, cast)]
    # A line that a phone has not given a capital, in a paragraph of its own.
    paragraphs = re.finditer(r"(?<=\n\n)[a-z].*", text)
    starts += [found.start() for found in paragraphs if recognise(found[0][:2000], person)[0]]
    at = min(filter(None, starts), default=len(text))
    return text[:at].rstrip(), text[at:]


def part_orders(grammar: Grammar, person: Person, text: str) -> tuple[str, str]:
    """The order lines that are no command's text, and the rest of the mail."""
    orders, rest = list[str](), list[str]()
    command: Command | None = None
    in_order, lines = False, text.split("\n")
    for at, line in enumerate(lines):
        if found := recognise(line.strip()[:2000], person)[0]:
            if found.traits & (Trait.SHEET | Trait.STORY):
                return "\n".join(orders), "\n".join(rest + lines[at:])
            command, in_order = found, False
        elif line.strip() and (in_order or _leaves_room(command, rest)):
            above = "\n".join(orders[-3:]) if in_order else ""  # It may be the wrapped end of those.
            post = grammar.split(f"{above}\n{line}")
            in_order = bool(post.lines) and post.prose == grammar.split(above).prose
        else:
            in_order = False
        orders += [line] * in_order
        rest.append("" if in_order else line)
    return "\n".join(orders), "\n".join(rest)


def _leaves_room(command: Command | None, above: list[str]) -> bool:
    """`ask Would this work:` is about the order below it."""
    if command is None or not command.traits & Trait.TEXT:
        return True
    return command.run is asking.ask and not next(filter(str.strip, reversed(above))).rstrip().endswith(":")


def is_only_courtesy(prose: str, cast: list[Character]) -> bool:
    """Whether the words around some orders are no more than a greeting, an apology and a sign-off."""
    lines = [line.strip() for line in prose.split("\n") if line.strip()]
    for _ in range(courtesy.LONGEST_GREETING):
        if lines and not re.search('["“”*]', lines[0]) and _opens(lines[0][:200], cast):
            lines.pop(0)
    return courtesy.is_signature(lines, 0)


def _opens(line: str, cast: list[Character]) -> bool:
    """`She is sorry for it.` is story."""
    return bool(_APOLOGY.fullmatch(line)) or (
        courtesy.greets(line, cast) and (len(line.split()) < 4 or line[-1] == ":")
    )
