"""From a person's words to their answer: at once if the mail is proven, else after they confirm it."""

from mailbot.commands.call import Call, Origin
from mailbot.commands.command import Trait
from mailbot.commands.running import Answer, rehearse, run
from mailbot.commands.script import Step, read_script
from mailbot.letters.views import Card, Report
from mailbot.store.rows import About, Held, HeldKind, Matter
from mailbot.table import drafts, holding, proposals
from mailbot.table.table import Table

_NO_COMMANDS = Report("(nothing)", "I found no commands above the quoted text. For the list, reply: help", wrong=True)


def obey(table: Table, origin: Origin, steps: list[Step]) -> Answer:
    """Run proven commands, and whatever they confirm."""
    answer = run(table, origin, steps)
    for held in answer.call.confirmed:
        confirmed = _run_held(table, origin, held)
        answer.reports += confirmed.reports
        confirmed.call.cards[:0] = answer.call.cards
        answer.call = confirmed.call
    if not answer.reports:
        answer.reports.append(_NO_COMMANDS)
    if any(step.verb == "approve" for step in steps) and not origin.about.revision:
        answer.call.resend = True
    return answer


def send(answer: Answer) -> None:
    call, table = answer.call, answer.call.table
    if person := table.game.people.get(call.origin.person):
        table.send(person, answer.letter(), answer.about())
        follow_up(call)


def follow_up(call: Call) -> None:
    """Send the current draft again, for whoever tried to approve without it. A stale one is made anew."""
    if call.resend and not call.decided and call.bench.draft:
        if call.bench.draft.stale:
            call.bench.wanted = True
        else:
            drafts.send_again(call.table, call.bench, call.person)


def consider(table: Table, origin: Origin, steps: list[Step], text: str) -> bool:
    """Answer what only reads, and hold what would change anything. Returns whether any was held."""
    changing = _changing(steps)
    rehearsal = rehearse(table, origin, changing + [step for step in steps if step.fault]) if changing else None
    if rehearsal is None or all(report.wrong for report in rehearsal.reports):
        answer = (
            obey(table, origin, [step for step in steps if step not in changing])
            if len(changing) < len(steps) or not steps
            else None
        )
        if rehearsal:
            refused = rehearsal.reports[: len(changing)]
            answer = answer or Answer(Call(table, origin), [])
            answer.reports[:0] = refused
        if answer:
            send(answer)
        return False
    if others := [step for step in steps if step.has(Trait.READS | Trait.REPLIES)]:
        send(obey(table, origin, others))
    person = table.game.people[origin.person]
    seen = drafts.about(proposals.propose(table, table.game.bench), revision=None)
    about = holding.hold(table, person, HeldKind.COMMANDS, Matter(text, about=seen), origin.mail)
    texts = [Card(story=step.arguments["text"] or "") for step in changing if step.has(_WORDY)]
    card = Card("What it would do", reports=tuple(rehearsal.reports))
    holding.ask_to_confirm(
        table, person, about, "Commands came in your name, without a key. Nothing is done yet.", card, *texts
    )
    return True


_WORDY = Trait.STORY | Trait.PROSE | Trait.PARAGRAPH


def _changing(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.command and not step.has(Trait.READS | Trait.REPLIES)]


def _run_held(table: Table, confirming: Origin, held: Held) -> Answer:
    about = held.matter.about or About()
    origin = Origin(confirming.person, about, held.mail)
    steps = read_script(table, table.game.people[origin.person], held.matter.text)
    steps = [step for step in steps if not step.has(Trait.READS | Trait.REPLIES)]
    if about.slot != table.game.clock and not any(step.verb == "retcon" for step in steps):
        for step in steps:
            if step.has(Trait.SLOTTED):
                step.fault = "The turn that this was sent for is over, so it was not done."
    return run(table, origin, steps)
