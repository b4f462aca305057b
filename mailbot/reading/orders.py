"""Lines that tell the bot to do something. They are never cut as a signature, nor joined to the line above."""

from functools import cache

from engine import RULE_SETS, rule_set
from engine.posts import Grammar
from mailbot.reading.patterns import lazy

# Commands are read elsewhere, by those who know the cast. This is only their look, less what a signature shares.
_COMMAND = lazy(
    r"""[\W\d]{0,6}+
    (?: (?: approve | confirm | withdraw | cancel | undo | discard | status | help | pause | resume )
        (?:\ [\w-]+){0,2} [\W_]* $
      | (?: narration | announce | scene | request | standing | signature ) [*_]* \ ?:
      | (?: tell | ask | as ) \ [^:.!?]{1,60} :
      | (?: dc | difficulty | bonus | damage | set | allow ) \ [^\d.,]{0,40} \d\d? [\W_]* $
      | (?: add | address ) \ [^:@]{1,80} @ )"""
)
_LONGEST = 300


@cache
def _grammars() -> list[Grammar]:
    """Which chronicle a mail is for is not known yet."""
    return [rule_set(name).grammar for name in RULE_SETS]


def has_orders(text: str) -> bool:
    return any(grammar.split(text).lines for grammar in _grammars())


def is_command(line: str) -> bool:
    return bool(_COMMAND().match(line[:_LONGEST]))


def is_instruction(line: str) -> bool:
    return is_command(line) or has_orders(line[:_LONGEST])
