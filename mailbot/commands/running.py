"""Running a mail's commands once through. Whether that stands is for `obeying` to say."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Self

from engine import Mistake
from engine.names import fold, words_of
from mailbot.commands import approval, keeping, secrets
from mailbot.commands.call import Call, split_name
from mailbot.commands.casting import hide, show
from mailbot.commands.command import Trait
from mailbot.commands.courtesy import sign_off_in
from mailbot.commands.likeness import command_in_story
from mailbot.commands.ordering import in_running_order
from mailbot.commands.steps import Step
from mailbot.games import Game
from mailbot.letters.answers import Answer, Fate, Result
from mailbot.letters.wording import word
from mailbot.play import casting, drafting
from mailbot.play.cast import Character, meant
from mailbot.play.events import Announcement, Dropped, TurnPublished
from mailbot.play.phrases import Phrase, say
from mailbot.play.resolving import propose
from mailbot.store.rows import Line


@dataclass
class Run:
    call: Call
    # The whole mail. It grows by the lines that waited for an approval in it.
    lines: list[Line]
    steps: list[Step]

    @classmethod
    def through(cls, game: Game, mail: keeping.Mail, steps: list[Step]) -> Self:
        chronicle = game.chronicle
        writer = chronicle.cast.people[mail.origin.person]
        rules = writer.storyteller and not all(x.has(Trait.READS) for x in steps)
        context = mail.origin.context
        shown = chronicle.turn(context.turn.id or 0) if rules and context.turn and context.digest else None
        if shown and any(step.approves for step in steps):
            shown.defer(drafting.later_talk(chronicle, shown, context.played, context.digest))
        before = {turn.id: propose(chronicle, turn) for turn in chronicle.turns()} if rules else {}
        told = tuple(step.text for step in steps if step.calls(secrets.tell))
        run = cls(
            Call(game, mail.origin, before, command_in_story, partial(sign_off_in, writer.address), told),
            list(mail.lines),
            steps,
        )
        run._perform(steps)
        for turn in game.chronicle.turns():
            turn.defer(())
        return run

    @property
    def changes_anything(self) -> bool:
        return any(not step.has(Trait.READS) and not step.calls(approval.draft) for step in self._done())

    @property
    def announces(self) -> bool:
        return any(isinstance(event, Announcement) for event in self.call.game.events)

    def spared(self, proven: bool, answers_request: bool) -> list[Step]:
        """Those that are done even if the mail is not. A storyteller's `withdraw` or `confirm` may be a ruling."""
        call = self.call
        storyteller = call.chronicle.cast.people[call.origin.person].storyteller

        def protects(step: Step) -> bool:
            rules = (
                storyteller and step.has(Trait.RULING) and (call.origin.context.digest or not step.has(Trait.REPLIES))
            )
            return (proven or (answers_request and step.has(Trait.REPLIES))) and step.has(Trait.PROTECTS) and not rules

        return [step for step in self._done() if step.has(Trait.READS) or protects(step)]

    def finish(self) -> None:
        """Let it stand: others hear of it, and whatever a storyteller changed or asked to see gets its draft."""
        call, chronicle = self.call, self.call.chronicle
        call.answer.dropped += [event.what for event in call.game.events if isinstance(event, Dropped)]
        for published in [event.proposal for event in call.game.events if isinstance(event, TurnPublished)][-1:]:
            scene = chronicle.scene_after(published.record.scene, published.setup.cast)
            call.answer.remarks.append(say("open_turn_is", clock=scene.clock))
        casting.welcome_newcomers(chronicle)
        call.game.write_letters()
        for id in call.drafts_wanted if not call.before else ():  # A player has disowned an action.
            drafting.issue(chronicle, chronicle.retcons[id])
        for turn in chronicle.turns() if call.before else ():
            before = call.before.get(turn.id)
            changed = before is not None and before.detail != propose(chronicle, turn).detail
            if changed:
                key = "turn_was_changed_in" if len(chronicle.scenes) > 1 else "turn_was_changed"
                key, title = "retcon_was_changed" if turn.retcon else key, chronicle.scene_at(turn).name
                call.answer.remarks.append(say(key, stamp=turn.start, title=title))
            if (changed or before is None) and drafting.is_expected(chronicle, turn):
                drafting.issue(chronicle, turn)
            elif turn.id in call.drafts_wanted:
                drafting.send_to(chronicle, turn, call.person)

    def _done(self) -> list[Step]:
        done = {result.number for result in self.call.answer.results if result.fate is Fate.DONE}
        return [step for step in self.steps if step.number in done]

    def _perform(self, steps: list[Step]) -> None:
        """Every line is tried, so that the answer can name all that is wrong at once."""
        ordered, part_of = in_running_order(steps, self.call.cast, self._is_home)
        self._work_through(deque(ordered))
        fates = {result.number: result.fate for result in self.call.answer.results}
        for step in steps:
            if (first := part_of.get(step.number)) and not step.has(Trait.READS):
                self._report(step, Fate.DONE if fates[first] is Fate.DONE else Fate.WAITS, say("part_of", number=first))

    def _is_home(self, title: str) -> bool:
        home = self.call.meant_scene
        return home is not None and fold(title).removeprefix("the") in fold(home.name)

    def _work_through(self, queue: deque[Step]) -> None:
        while queue:
            step = queue.popleft()
            if step.approves:
                self.call.named_scene = 0
                self._take_up_waiting(queue)
                self.call.to_be_shown = _shown_by(queue, self.call.cast)
            try:
                self._report(step, Fate.DONE, *self._do(step, watched=any(each.approves for each in queue)))
            except Mistake as mistake:
                self._report(step, Fate.WRONG, word(mistake), *_added_later(step, queue))
            except approval.Withheld as withheld:
                self._report(step, Fate.WAITS, withheld.why)
                self.call.turn.defer(())  # The next draft shows all.
                self._leave_waiting(list(queue))
                return

    def _do(self, step: Step, watched: bool) -> list[Phrase]:
        """If an approval follows, it has to know whether anything but a ruling changed the turn."""
        if step.fault or not step.command:
            raise step.fault or TypeError("A step has a command or a fault.")
        call = self.call
        call.named_scene = _scene_named(call, step)
        turn = call.live_turn if watched and not step.has(Trait.RULING | Trait.READS) else None
        before = turn and propose(call.chronicle, turn).play
        said = list(step.command.run(call, **step.arguments))
        if turn and turn.scene in call.chronicle.scenes and before != propose(call.chronicle, turn).play:
            call.unexcused = call.unexcused or step.line.text
        return said

    def _take_up_waiting(self, queue: deque[Step]) -> None:
        """They join the mail, and so can be mended like its own. One that it repeats runs once."""
        turn = self.call.live_turn
        if turn is None or not self.call.origin.context.digest:
            return
        if not any(line.waited for line in self.lines):
            first, repeated = len(self.lines), {fold(step.line.text) for step in queue}
            self.lines += [Line(text, waited=True) for text in turn.waiting if fold(text) not in repeated]
            steps = keeping.steps_of(self.call.game, keeping.Mail(self.call.origin, self.lines))
            queue.extendleft(reversed([step for step in steps if step.number > first]))
        self.call.taken_up = {fold(step.line.text) for step in queue}

    def _leave_waiting(self, steps: list[Step]) -> None:
        call, later = self.call, [step for step in steps if not step.has(Trait.READS)]
        turn, wrong = call.turn.id, self._wrong_after_approval(later) if later else {}
        for step in later:
            if step.number in wrong:
                self._report(step, Fate.WRONG, *wrong[step.number])
            else:
                self._report(step, Fate.WAITS, say("waits_for_approval"))
        if waiting := call.chronicle.turn(turn):
            texts = [step.line.text for step in later]
            # Only a reply to the draft has taken up those that waited already.
            earlier = () if call.origin.context.digest else waiting.waiting
            call.chronicle.emit(*waiting.keep_waiting(dict.fromkeys([*earlier, *texts]), call.taken_up))
        self._work_through(deque(step for step in steps if step.has(Trait.READS)))

    def _wrong_after_approval(self, steps: list[Step]) -> dict[int, Sequence[Phrase | str]]:
        """Lines that are to wait are tried now, since a mail with a wrong line is not done at all."""
        call = copy(self.call)
        call.answer, call.quoted, call.confirmed = Answer(), [], []
        call.added = list(call.added)
        call.entered, call.reopened, call.drafts_wanted = set(call.entered), set(call.reopened), set()
        with call.game.trial() as undo:
            drafting.issue(call.chronicle, call.turn)
            approval.publish(call, call.turn, propose(call.chronicle, call.turn))
            Run(call, list(self.lines), steps)._work_through(deque(steps))
            undo()
        return {result.number: result.said for result in call.answer.results if result.fate is Fate.WRONG}

    def _report(self, step: Step, fate: Fate, *said: Phrase | str) -> None:
        name, line = step.command.name if step.command else "", self.lines[step.number - 1]
        self.call.answer.results.append(
            Result(step.number, line.text, fate, said, name, bool(line.query), step.has(Trait.READS))
        )


def _scene_named(call: Call, step: Step) -> int:
    if len(call.chronicle.scenes) == 1:
        return 0
    typed = next(filter(None, map(step.arguments.get, ("name", "actor", "order", "name_and_rest", "names"))), "")
    name = split_name(re.split(r"[,:/]", str(typed))[0], call.cast)[0]
    return character.scene if (character := meant(name, call.cast)) else 0


def _added_later(step: Step, later: Iterable[Step]) -> list[Phrase]:
    """`as` counts for the turn from below `approve`, but the `add` above it does not."""
    actor = {word for word in words_of(str(step.arguments.get("actor", ""))) if not word.isdecimal()}
    newcomers = (str(each.arguments.get("newcomer", "")) for each in later if each.number < step.number)
    added = actor and any(actor <= set(words_of(name)) for name in newcomers)
    return [say("added_too_late")] if added else []


def _shown_by(steps: Iterable[Step], cast: list[Character]) -> list[Character]:
    if any(step.calls(hide) for step in steps):
        return []
    names = (name for step in steps if step.calls(show) for name in str(step.arguments.get("name")).split(","))
    return [each for name in names if (each := meant(name.strip(), cast))]
