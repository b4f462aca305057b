"""Commands that only read."""

from datetime import datetime

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters import pages, status, subjects
from mailbot.play.phrases import Refusal, say
from mailbot.trust import routes

_RECENT_PAGES = 3
# What the reader may not see must leave no gap that they could count, so many more are looked through.
_PAGES_SEARCHED = 30


def show_status(call: Call) -> Said:
    chronicle, mail, person = call.chronicle, call.game.mail, call.person
    call.answer.cards += status.status(chronicle, mail, call.scene, person)
    call.answer.cards.append(status.proven(_routes(call)))
    call.answer.buttons += subjects.action_buttons(chronicle, mail, chronicle.cast.played_by(person))
    yield say("open_turn_is", clock=call.scene.clock)


def _routes(call: Call) -> dict[str, tuple[bool, bool]]:
    """A player's own addresses, or everyone's."""
    people, records = (
        call.chronicle.cast.people.values() if call.person.storyteller else [call.person],
        call.game.records,
    )
    return {
        address: routes.proven_for(records, address, call.game.mail.list)
        for each in people
        for address in each.addresses
    }


def sheet(call: Call, name: str | None) -> Said:
    characters = [call.character(name)] if name else call.cast
    call.answer.cards += [status.sheet(call.chronicle, character, call.person) for character in characters]
    yield say("as_approved") if characters else say("cast_is_empty")


def history(call: Call, stamp: datetime | None) -> Said:
    chronicle = call.chronicle
    if stamp is None:
        latest = chronicle.archive.pages.latest(chronicle.id, _PAGES_SEARCHED)
        shown = list(pages.readable(latest, call.person))[-_RECENT_PAGES:]
        call.answer.cards += map(pages.page_card, shown)
        yield say("newest_is_last") if shown else say("nothing_resolved")
    elif page := chronicle.turn_at(stamp):
        call.answer.cards += map(pages.page_card, pages.readable([page], call.person))
        yield say("here_it_is")
    else:
        raise Refusal("no_such_turn", stamp=stamp, guess=say("open_turn_is", clock=call.scene.clock))
