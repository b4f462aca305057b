"""From a person's words to their answer: at once if the mail is proven, else after they confirm it."""

from mailbot.commands.call import Call, Origin
from mailbot.commands.command import Trait
from mailbot.commands.running import Answer, rehearse, run
from mailbot.commands.script import read_script
from mailbot.commands.steps import Step
from mailbot.letters.views import Card
from mailbot.store.rows import About, Held, HeldKind, Matter
from mailbot.table import drafts, holding, proposals
from mailbot.table.table import Table

_NEVER_HELD = Trait.READS | Trait.REPLIES


def obey(table: Table, origin: Origin, steps: list[Step]) -> Answer:
    """Run proven commands, and whatever they confirm."""
    answer = run(table, origin, steps)
    for held in answer.call.confirmed:
        confirmed = _run_held(table, origin, held)
        answer.reports += confirmed.reports
        confirmed.call.cards[:0] = answer.call.cards
        answer.call = confirmed.call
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
    if call.resend and call.person.storyteller and not call.decided and call.bench.draft:
        if call.bench.draft.stale:
            call.bench.wanted = True
        else:
            drafts.send_again(call.table, call.bench, call.person)


def consider(table: Table, origin: Origin, steps: list[Step], text: str) -> bool:
    """For mail with no key: answer what only reads, and hold what would change anything. Returns whether it did."""
    harmless = [step for step in steps if step.has(_NEVER_HELD)]
    others = [step for step in steps if step not in harmless]
    rehearsal = rehearse(table, origin, others).reports if others else []
    if all(report.wrong for report in rehearsal):
        answer = obey(table, origin, harmless)
        answer.reports += rehearsal
        send(answer)
        return False
    if harmless:
        send(obey(table, origin, harmless))
    person = table.game.people[origin.person]
    seen = drafts.about(proposals.propose(table, table.game.bench), revision=None)
    about = holding.hold(table, person, HeldKind.COMMANDS, Matter(text, about=seen), origin.mail)
    cards = [Card("What they would do", reports=tuple(rehearsal))]
    cards += [Card(story=step.text) for step in others if step.text not in step.line]
    holding.ask_to_confirm(
        table, person, about, "Commands came in your name, without a key, and are not done yet.", *cards
    )
    return True


def _run_held(table: Table, confirming: Origin, held: Held) -> Answer:
    about = held.matter.about or About()
    origin = Origin(confirming.person, about, held.mail)
    steps = read_script(table, table.game.people[origin.person], held.matter.text)
    steps = [step for step in steps if not step.has(_NEVER_HELD)]
    if about.slot != table.game.clock and not any(step.verb == "retcon" for step in steps):
        for step in steps:
            if step.has(Trait.SLOTTED):
                step.fault = "The turn that this was sent for is over, so it was not done."
    return run(table, origin, steps)
