"""The answer to a mail of commands: what came of each, by number."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from mailbot.letters.views import Button, Card, Copy, Kind, Letter, Report
from mailbot.letters.wording import opening, word
from mailbot.play.phrases import Phrase

_USUAL = Button("Status", "status"), Button("Help", "help")
_MOST_SKIPPED = 12
_NO_COMMANDS = "I found no commands. They go at the very top of a reply, above the quoted text."
_YES = 'To say yes to a letter, reply to it with the word that it offers, such as "confirm" or "approve".'
_KEPT = "Nothing was changed, because a line is wrong. I have kept your mail, so there is no need to type it again."
_KEPT_BUT = "Only the lines marked as done were done, since another is wrong. I have kept the rest of your mail."


class Fate(Enum):
    DONE = auto()
    WRONG = auto()
    # It is right, and waits for another line to be mended, for a draft to be approved, or for `confirm`.
    WAITS = auto()


@dataclass(frozen=True)
class Result:
    """What came of one command."""

    number: int
    line: str
    fate: Fate
    said: Sequence[Phrase | str] = ()
    # What to call it in the answer's subject. An unread line has nothing.
    name: str = ""
    # It was unclear what the line belongs to.
    queried: bool = False
    # It is a question, so even "nothing found" is wanted.
    reads: bool = False


@dataclass
class Answer:
    results: list[Result] = field(default_factory=list)
    # Which turns the mail changed, and what it dropped.
    remarks: list[Phrase] = field(default_factory=list)
    dropped: list[Phrase] = field(default_factory=list)
    # Lines that were taken for a greeting or a signature.
    skipped: list[str] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    book: bool = False
    kept: bool = False
    # Other ways to mend it: lines that say whose its pictures are, and calling its last lines a signature.
    pictures: list[str] = field(default_factory=list)
    may_be_signature: bool = False

    @property
    def is_only_ok(self) -> bool:
        """A command says things of several sorts only if it has something to point out."""

        def is_plain(result: Result) -> bool:
            sorts = {each.key if isinstance(each, Phrase) else each for each in result.said}
            return result.fate is Fate.DONE and len(sorts) == 1 and not result.reads

        # What a story leaves out has been shown in its preview.
        dropped = [each for each in self.dropped if each.key != "dropped_left_out"]
        return bool(self.results) and all(map(is_plain, self.results)) and not (self.cards or dropped)

    @property
    def wrong(self) -> bool:
        return not (self.results or self.remarks) or any(result.fate is Fate.WRONG for result in self.results)


def reports(results: Sequence[Result]) -> tuple[Report, ...]:
    return tuple(
        Report(
            f"{each.number}. {opening(each.line, 200)}",
            " ".join(map(word, each.said)),
            wrong=each.fate is not Fate.DONE,
            waits=each.fate is Fate.WAITS,
        )
        for each in sorted(results, key=lambda result: result.number)
    )


def cards(answer: Answer) -> list[Card]:
    text, copies = [*map(word, answer.remarks)], tuple[Copy, ...]()
    if not answer.results and not text:
        text += [_NO_COMMANDS, *[_YES] * bool(answer.skipped)]
    elif answer.kept and answer.wrong:
        text.append(_KEPT_BUT if any(each.fate is Fate.DONE for each in answer.results) else _KEPT)
        numbers = sorted(each.number for each in answer.results if each.fate is Fate.WRONG)
        copies = (
            Copy(
                "To fix it and run the whole mail, reply:",
                "\n".join(f"fix {number}: THE RIGHT LINE" for number in numbers),
            ),
            Copy("Or, to run the mail without that line:", "\n".join(f"fix {number}: none" for number in numbers)),
        )
        if answer.may_be_signature:
            copies += (Copy("If the end is your signature, to run the mail and never be asked again:", "signature"),)
        if answer.pictures:
            choose = Copy("For each picture, reply with one of these:", "\n".join(answer.pictures))
            copies = (
                (choose, *copies) if len(numbers) > sum(x.endswith(" nobody") for x in answer.pictures) else (choose,)
            )
    warnings = tuple(map(word, answer.dropped))
    shown = [Card(text=tuple(text), reports=reports(answer.results), warnings=warnings, copies=copies), *answer.cards]
    if answer.skipped:
        lines = " / ".join(f'"{opening(line, 60)}"' for line in answer.skipped[:_MOST_SKIPPED])
        shown.append(Card(text=(f"I took this for a greeting or a signature, and did not run it: {lines}",)))
    return shown


def letter(answer: Answer, quiet: bool) -> Letter:
    names = list(dict.fromkeys(result.name for result in sorted(answer.results, key=lambda result: result.number)))
    done = any(result.fate is Fate.DONE for result in answer.results)
    failed = "Not all of that was done" if done else "That was not done"
    waits = any(result.fate is Fate.WAITS for result in answer.results)
    subject = failed if answer.wrong else "Not posted yet" if waits else f"Answer: {', '.join(names[:4])}".rstrip(": ")
    return Letter(
        Kind.ANSWER,
        subject,
        tuple(cards(answer)),
        tuple(dict.fromkeys(answer.buttons)) or _USUAL,
        book=answer.book,
        routine=quiet and answer.is_only_ok,
    )


def unproven(results: Sequence[Result]) -> list[Card]:
    """All that a mail would do and say, for its claimed sender to own."""
    waiting = [replace(each, fate=Fate.WAITS) for each in results]
    return [Card("What you would be told, once you confirm", reports=reports(waiting)), *in_full(results)]


def in_full(results: Sequence[Result]) -> list[Card]:
    return [Card(story=each.line) for each in results if opening(each.line, 200) != " ".join(each.line.split())]
