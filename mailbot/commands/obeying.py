"""A mail of commands is done whole or not at all. It runs on a working copy, which stands only if every line is right.

Otherwise its questions are answered, whatever protects its sender is done, and the rest is kept: for `fix` if a line
is wrong, for `confirm` if it is not proven, or for `approve` if its announcement may hold something private.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec.structs import replace as amend

from mailbot.commands import keeping, picturing, previews
from mailbot.commands.call import Origin, turn_of_letter
from mailbot.commands.command import Trait
from mailbot.commands.keeping import Mail
from mailbot.commands.running import Run
from mailbot.commands.script import Script
from mailbot.commands.steps import fitting, starts_like_command
from mailbot.games import Game
from mailbot.letters import answers, queries
from mailbot.letters.answers import Answer, Fate, Result
from mailbot.letters.slips import NO_CONTEXT, Context, Item, ItemKind
from mailbot.letters.views import Letter
from mailbot.play import casting
from mailbot.play.cast import Person, Role
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.store.rows import KeptFor, Line


@dataclass
class Reply:
    """All that the sender of a mail is owed."""

    answer: Answer
    context: Context
    # A preview or a request to confirm, which has the same context.
    then: Letter | None = None
    # Kept mail that this one has confirmed.
    confirmed: list[int] = field(default_factory=list)


class _Trust(NamedTuple):
    # Why the mail has to be confirmed before it changes anything.
    doubt: Phrase | None = None
    # It holds the key of a request to confirm, so its `confirm` or `not me` counts whatever the doubt.
    answers_request: bool = False


def obey(
    game: Game, origin: Origin, script: Script, doubt: Phrase | None = None, answers_request: bool = False
) -> list[Reply]:
    """Letters to other people are written here. Drafts are left as events, to follow the answer."""
    reply = _obey(game, Mail(origin, script.lines), origin.context, _Trust(doubt, answers_request))
    reply.answer.skipped = script.skipped
    reply.context = amend(reply.context, misses=0 if script.has_commands else origin.context.misses + 1)
    confirmed = [_obey(game, keeping.confirmed(game, id), origin.context, _Trust()) for id in reply.confirmed]
    if (sender := game.chronicle.cast.people.get(origin.person)) and sender.role == Role.LEAVING:
        # Before the answer is written, which is not to be cancelled with their other letters.
        casting.dismiss_if_idle(game.chronicle, sender)
        game.write_letters()
    # "Confirmed" alone is not worth a letter of its own.
    return confirmed if confirmed and len(script.lines) == 1 and not script.skipped else [reply, *confirmed]


def send(game: Game, sender: Person, replies: list[Reply]) -> None:
    reader = game.chronicle.cast.people.get(sender.id, sender)
    for reply in replies:
        if reply.answer.results or not reply.then:
            game.send(reader, answers.letter(reply.answer, reader.quiet), reply.context)
        if reply.then:
            game.send(reader, reply.then, reply.context)
    game.write_letters()


def _obey(game: Game, own: Mail, replied_to: Context, trust: _Trust) -> Reply:
    try:
        mail = keeping.with_kept(game, own)
    except Refusal as refusal:
        whole = Result(1, "\n".join(line.text for line in own.lines), Fate.WRONG, [refusal.phrase])
        return Reply(Answer([whole]), replied_to)
    steps = keeping.steps_of(game, mail)
    if all(step.has(Trait.READS) for step in steps) and not mail.source:
        run = Run.through(game, mail, steps)
        return _refused(run, replied_to) if run.call.answer.wrong else _done(run)
    # With no key, there is no letter for `approve` or `confirm` to act on.
    harmless = replied_to == NO_CONTEXT and all(step.has(Trait.READS | Trait.REPLIES) for step in steps)
    proven = harmless or not trust.doubt
    last_page = game.records.pages.last_id()
    with game.trial() as undo:
        run = Run.through(game, mail, steps)
        right = proven and not any(result.fate is Fate.WRONG for result in run.call.answer.results)
        preview = previews.preview_of(run.call, steps, last_page) if right else None
        if right and not preview:
            keeping.settle(game, mail, run.call.answer, run.changes_anything, run.announces)
            return _done(run)
        undo()
    return _held_back(
        game, own, mail._replace(lines=run.lines), run, replied_to, _Trust() if proven else trust, preview
    )


def _done(run: Run) -> Reply:
    run.finish()
    call = run.call
    # A reply to the answer carries on with the same retcon.
    retcon = call.focus if call.focus and call.focus.retcon and call.chronicle.turn(call.focus.id or 0) else None
    items = tuple(Item(ItemKind.ACTION, id) for id in call.described)
    scene = call.chosen_scene or call.usual_scene if len(call.chronicle.scenes) > 1 else 0
    context = Context(retcon, items=items, revealing=bool(call.answer.cards), scene=scene)
    return Reply(call.answer, context, None, call.confirmed)


def _held_back(
    game: Game, own: Mail, mail: Mail, tried: Run, replied_to: Context, trust: _Trust, preview: previews.Preview | None
) -> Reply:
    """`own` is the mail as it came, and `mail` is that with any kept one that it goes on from."""
    run = Run.through(game, mail, tried.spared(not trust.doubt, trust.answers_request))
    answer = run.call.answer
    answer.results = [result for result in answer.results if result.fate is Fate.DONE]
    reply, done = _done(run), {result.number for result in answer.results}
    rest = [result for result in tried.call.answer.results if result.number not in done]
    mail = mail._replace(lines=[Line("") if number in done else line for number, line in enumerate(mail.lines, 1)])
    if any(result.fate is Fate.WRONG for result in rest):
        joins = keeping.joins(steps := keeping.steps_of(game, mail))
        answer.pictures, answer.may_be_signature = picturing.choices(steps), bool(keeping.unread_ending(steps))
        is_player = not game.chronicle.cast.people[mail.origin.person].storyteller
        prose = {step.number for step in steps if is_player and not step.command and _is_sentence(step.line)}
        answer.results += [_unmended(result, joins.get(result.number), result.number in prose) for result in rest]
        # Whoever mends a mail that had no key owns all of it, and so has to see all of it.
        answer.cards += answers.in_full(rest) if trust.doubt else []
        answer.kept = not all(step.has(Trait.REPLIES) for step in steps)
        return _refused(run, replied_to, keeping.keep(game, mail, KeptFor.MENDING))
    if preview:
        answer.results += [replace(result, fate=Fate.WAITS, said=[say("waits_for_preview")]) for result in rest]
        keeping.settle(game, mail, answer, changes=False, announces=True)
        kept, words = keeping.keep(game, mail, KeptFor.PREVIEW, preview.digest), "\n".join(x.text for x in mail.lines)
        return replace(
            reply, context=Context(items=(kept,), own_words=words, left_out=tried.call.left_out), then=preview.letter
        )
    if not (rest and trust.doubt):
        return reply
    context = amend(reply.context, items=(keeping.keep(game, own if mail.source else mail, KeptFor.CONFIRMING),))
    return replace(reply, context=context, then=queries.please_confirm(trust.doubt, *answers.unproven(rest)))


def _is_sentence(line: Line) -> bool:
    return not line.query and len(line.text.split()) > 2 and not fitting(line.text)


def _unmended(result: Result, continues: int | None, may_be_question: bool) -> Result:
    if result.fate is not Fate.WRONG:
        return replace(result, fate=Fate.WAITS, said=[say("waits_for_fix")])
    ask = [say("may_be_question", number=result.number, text=" ".join(result.line.split()))] * may_be_question
    if not continues:
        return replace(result, said=[*result.said, *ask])
    # A guess at a command is no help with what is likelier to be another paragraph.
    said = (
        result.said
        if result.queried or fitting(result.line) or (len(result.line.split()) < 4 and starts_like_command(result.line))
        else [say("is_no_command")]
    )
    return replace(result, said=[*said, *ask, say("may_be_more_text", number=continues)])


def _refused(run: Run, replied_to: Context, *kept: Item) -> Reply:
    """A reply to a refusal means what a reply to the first letter would, so the mail can simply be sent again."""
    call, answer = run.call, run.call.answer
    earlier = keeping.described(call.game, replied_to, KeptFor.MENDING) if kept else None
    items = [item for item in replied_to.items if not earlier or item != Item(ItemKind.KEPT_MAIL, earlier.id)]
    # If that letter's turn is over, the refusal has said that a reply to it is about the open one.
    over = not turn_of_letter(call.chronicle, call.person, replied_to) and not call.later_turn
    words = "\n".join([replied_to.own_words, *(line.text for line in run.lines)]) if answer.cards else ""
    context = Context(scene=replied_to.scene) if over else replied_to
    context = amend(context, items=(*items, *kept), own_words=words, revealing=bool(answer.cards))
    return Reply(answer, context, None, call.confirmed)
