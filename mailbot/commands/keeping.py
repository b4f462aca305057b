"""A mail that was not done is kept, so that a short reply can mend it, or approve what it would post."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace as amend

from engine.names import fold
from mailbot.commands import approval, confirming, pacing, past, picturing, remembering, secrets, signatures
from mailbot.commands.call import Origin, turn_of_letter
from mailbot.commands.command import Trait
from mailbot.commands.script import read_script
from mailbot.commands.steps import Step, read_step, starts_like_command
from mailbot.games import Game
from mailbot.letters.answers import Answer
from mailbot.letters.slips import Context, Item, ItemKind, context_of
from mailbot.play.cast import Person
from mailbot.play.phrases import Refusal, say
from mailbot.play.resolving import propose
from mailbot.store.rows import KeptFor, KeptMail, Line, Query

_DROPPED = Line("")
_NEVER_MORE_TEXT = (Query.END_OF_SENTENCE, Query.BELOW_CLOSING, Query.PICTURE)
_SIGNATURE_LIKE = (Query.NONE, Query.BELOW_CLOSING, Query.BELOW_QUOTE)


class Mail(NamedTuple):
    """What is to be run: a mail's own lines, or a kept one's as this mail has mended them."""

    origin: Origin
    lines: list[Line]
    # The kept mail that it goes on from.
    source: int | None = None
    discards_preview: bool = False


def keep(game: Game, mail: Mail, reason: KeptFor, previewed: str = "") -> Item:
    chronicle, origin, context = game.chronicle, mail.origin, mail.origin.context
    person = chronicle.cast.people[origin.person]
    turn = turn_of_letter(chronicle, person, context) or chronicle.scene_for(person).turn
    if (
        context.turn is None and len(chronicle.scenes) == 1
    ):  # When it runs, it is for this turn and these actions, or for none.
        context = amend(context_of(propose(chronicle, turn)), items=context.items, own_words="")
    kept = KeptMail(0, game.id, person.id, origin.mail, reason, mail.lines, context, turn.id, person.changes, game.now)
    kept.previewed = previewed or origin.previewed
    return Item(ItemKind.KEPT_MAIL, game.records.kept_mail.keep(kept).id)


def has_lapsed(game: Game, kept: KeptMail) -> bool:
    """One that awaits mending lapses when its sender changes anything else, or its turn closes."""
    chronicle = game.chronicle
    closed = kept.reason == KeptFor.MENDING and not chronicle.turn(kept.turn)
    return not kept.open or closed or _is_outdated(kept, chronicle.cast.people[kept.person])


def _is_outdated(kept: KeptMail, sender: Person) -> bool:
    return kept.reason == KeptFor.MENDING and kept.changes != sender.changes


def described(game: Game, context: Context, reason: KeptFor) -> KeptMail | None:
    mails = game.records.kept_mail.each(context.ids(ItemKind.KEPT_MAIL))
    return next((each for each in reversed(mails) if each.reason == reason), None)


def steps_of(game: Game, mail: Mail) -> list[Step]:
    person = game.chronicle.cast.people[mail.origin.person]
    clock = game.chronicle.scene_for(person).clock
    return [read_step(number, line, person, clock) for number, line in enumerate(mail.lines, 1) if line.text]


def confirmed(game: Game, id: int) -> Mail:
    kept, chronicle = game.records.kept_mail.get(id), game.chronicle
    lines = kept.lines
    if lines[0].query == Query.UNPARTED:
        lines = read_script(chronicle, chronicle.cast.people[kept.person], lines[0].text).lines
    return Mail(Origin(kept.person, kept.context, kept.mail), lines)


def settle(game: Game, mail: Mail, answer: Answer, changes: bool, announces: bool) -> None:
    """What a mail that is right does to its sender's kept ones. The answer names each line that now will never run."""
    stored, person = game.records.kept_mail, game.chronicle.cast.people.get(mail.origin.person)
    waiting = stored.waiting(game.id, mail.origin.person)
    to_mend = [each for each in waiting if each.reason == KeptFor.MENDING] if changes else []
    # There is one preview at a time.
    previews = [each for each in waiting if each.reason == KeptFor.PREVIEW and (announces or mail.discards_preview)]
    sent = {fold(line.text) for line in mail.lines}
    for kept in (*to_mend[-1:], *previews):
        goes_on = kept.id == mail.source and (kept.reason == KeptFor.MENDING or mail.origin.adds_signature)
        if not goes_on and person and not _is_outdated(kept, person):
            unrun = [x.line for x in steps_of(game, Mail(mail.origin, kept.lines)) if x.command and not x.fault]
            lost = [line.text for line in unrun if not line.waited and fold(line.text) not in sent]
            answer.dropped += [say("dropped_kept_line", line=text) for text in lost]
    stored.close(*to_mend, *previews, *(each for each in waiting if each.id == mail.source))
    if not answer.results:
        answer.remarks.append(say("preview_dropped") if mail.discards_preview else say("nothing_left_to_run"))
    if person and changes:
        person.changes += 1


def with_kept(game: Game, mail: Mail) -> Mail:
    """Raises `Refusal` if the reply is about a kept mail that cannot be run."""
    if kept := described(game, mail.origin.context, KeptFor.MENDING):
        mail = _mended(game, mail, kept)
    if kept := described(game, mail.origin.context, KeptFor.PREVIEW):
        mail = _after_preview(game, mail, kept)
    if any(line.query == Query.PICTURE for line in mail.lines):
        mail = mail._replace(lines=picturing.placed(mail.lines, steps_of(game, mail)))
    return mail


def _mended(game: Game, mail: Mail, kept: KeptMail) -> Mail:
    steps, old = steps_of(game, mail), steps_of(game, Mail(mail.origin, kept.lines))
    fixes, joinable = [step for step in steps if step.calls(approval.fix)], joins(old)
    confirms = [step for step in steps if step.calls(confirming.confirm)] if joinable else []
    ending = unread_ending(old)
    signs = [step for step in steps if _is_bare_signature(step)] if ending else []
    places = any(step.calls(secrets.picture) for step in steps) and picturing.choices(old)
    if (place := _place_for(game, steps, old, kept)) is not None and not has_lapsed(game, kept):
        origin = replace(mail.origin, context=kept.context, previewed=kept.previewed)
        return Mail(origin, [*kept.lines[:place], *mail.lines, *kept.lines[place:]], kept.id)
    in_sheet = [step for step in old if step.line.query == Query.IN_SHEET]
    ends = [step for step in steps if step.calls(confirming.end_sheet)] if in_sheet else []
    if not (fixes or confirms or signs or places or ends):
        return mail if has_lapsed(game, kept) else _with_its_story(mail, steps, old)
    if has_lapsed(game, kept):
        raise Refusal("kept_mail_has_lapsed")
    lines = list(kept.lines)
    for step in fixes:
        number = int(str(step.arguments["number"]))
        if not 1 <= number <= len(lines):
            raise Refusal("no_such_line", number=number, count=len(lines))
        if not step.text:
            raise Refusal("fix_needs_a_line", number=number)
        lines[number - 1] = Line("" if approval.is_none(step.text) else step.text, waited=lines[number - 1].waited)
        joinable.pop(number, None)
    for number, above in joinable.items() if confirms else ():
        text, line = lines[above - 1].text, lines[number - 1]
        usual = " " if text[-1].isalnum() and line.text[0].islower() else "\n\n"
        gap = {Query.COMMAND_OR_TEXT: " ", Query.FOR_SOMEONE_ELSE: "\n"}.get(line.query, usual)
        lines[above - 1], lines[number - 1] = amend(lines[above - 1], text=text + gap + line.text), _DROPPED
    for step in in_sheet if ends else ():
        lines[step.number - 1] = amend(step.line, query=Query.NONE)
    for step in ending if signs else ():
        lines[step.number - 1] = _DROPPED
    learned = [_as_signature("\n".join(step.line.text for step in ending))] if signs else []
    # The reply ends in the same signature as the mail did.
    again = unread_ending(steps) if signs else []
    lines += learned + [step.line for step in steps if step not in (*fixes, *confirms, *signs, *ends, *again)]
    origin = replace(mail.origin, context=kept.context, previewed=kept.previewed, adds_signature=bool(signs))
    return Mail(origin, lines, kept.id)


def _place_for(game: Game, reply: list[Step], old: list[Step], kept: KeptMail) -> int | None:
    """Where in a kept mail a reply goes, if that is just the line which its refusal asked for."""
    if len(reply) != 1:
        return None
    if reply[0].calls(pacing.next_turn) and reply[0].arguments.get("of_scene"):
        return next((step.number - 1 for step in old if step.calls(pacing.move, pacing.split, pacing.scene)), None)
    lacked_a_scene = reply[0].calls(pacing.turn_to) and kept.context.scene not in game.chronicle.scenes
    return 0 if lacked_a_scene or reply[0].calls(past.retcon) else None


def unread_ending(steps: list[Step]) -> list[Step]:
    """The lines below a mail's last command, if they may be a signature."""
    typed = [step for step in steps if step.line.query != Query.PICTURE and not step.line.waited]
    ending = list(takewhile(lambda step: not step.command, reversed(typed)))[::-1]
    may_be_command = any(
        step.line.query not in _SIGNATURE_LIKE or starts_like_command(step.line.text) for step in ending[:1]
    )
    return [] if may_be_command or len(ending) == len(typed) else ending


def _is_bare_signature(step: Step) -> bool:
    return step.calls(signatures.signature) and not step.arguments.get("colon")


def _as_signature(text: str) -> Line:
    return Line(f"signature:\n{text.strip()}")


def joins(steps: list[Step]) -> dict[int, int]:
    """The lines that `confirm` would make more text of a command above them, each with that command's number."""
    found, above = {}, None
    for step in steps:
        if step.command:
            above = step
        elif above and _may_continue(above, step.line.query):
            found[step.number] = above.number
    return found


def _may_continue(above: Step, query: Query) -> bool:
    return query == Query.COMMAND_OR_TEXT or (above.has(Trait.TEXT) and query not in _NEVER_MORE_TEXT)


def _with_its_story(mail: Mail, steps: list[Step], old: list[Step]) -> Mail:
    """Whoever answers a refusal with `approve` alone still means their story to go with it, and is shown so."""
    stories = [step.line for step in old if step.calls(approval.narrate)]
    if not stories or not any(step.approves for step in steps) or any(step.calls(approval.narrate) for step in steps):
        return mail
    return Mail(replace(mail.origin, must_preview=True), [*mail.lines, stories[-1]])


def _after_preview(game: Game, mail: Mail, kept: KeptMail) -> Mail:
    """In reply to an announcement's preview, `approve`, `confirm` and `discard` are about that and not the turn."""
    steps = steps_of(game, mail)
    if kept.open and mail.origin.context.left_out and any(map(_is_bare_signature, steps)):
        return _without_signature(game, mail, kept)
    words = [step for step in steps if step.approves or step.calls(confirming.confirm, approval.discard)]
    old = steps_of(game, Mail(mail.origin, kept.lines))
    rewritten = {_entry_of(step) for step in steps} & {"announce", *map(_entry_of, old)} - {""}
    if not words and (not rewritten or not kept.open):
        return mail
    if not kept.open:
        raise Refusal("preview_is_settled")
    others = [step.line for step in steps if step not in words]
    if any(step.calls(approval.discard) for step in words):
        return Mail(mail.origin, others, kept.id, discards_preview=True)
    approved, put_back = any(each.approves for each in words), any(each.calls(confirming.confirm) for each in words)
    lines = []
    for step in old:
        if _entry_of(step) not in rewritten:
            whole = put_back and step.calls(approval.announce)
            lines.append(amend(step.line, query=Query.ALL_STORY) if whole else step.line)
    origin = replace(mail.origin, context=kept.context, must_preview=put_back and not approved)
    return Mail(replace(origin, previewed=kept.previewed if approved else ""), lines + others, kept.id)


def _entry_of(step: Step) -> str:
    """Which public text a line gives, if any. A reply to its preview can give it anew."""
    if step.calls(remembering.lore):
        return f"lore {fold(str(step.arguments.get('entry')))}"
    return "announce" if step.calls(approval.announce) else ""


def _without_signature(game: Game, mail: Mail, kept: KeptMail) -> Mail:
    """What the preview had left out is its writer's signature. The announcement is tried again without it."""
    ending = mail.origin.context.left_out.strip()
    lines = [amend(line, text=line.text.replace(ending, "").strip()) for line in kept.lines]
    return Mail(
        replace(mail.origin, context=kept.context, adds_signature=True), [*lines, _as_signature(ending)], kept.id
    )
