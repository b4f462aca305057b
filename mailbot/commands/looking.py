"""Commands that only read."""

from datetime import datetime

from mailbot.commands.call import Call
from mailbot.commands.command import Said
from mailbot.letters import pages, status, subjects
from mailbot.play.phrases import Refusal, say
from mailbot.play.story import STORY
from mailbot.trust import routes

_RECENT_PAGES = 3
# What the reader may not see must leave no gap that they could count, so many more are looked through.
_PAGES_SEARCHED = 30


def show_status(call: Call) -> Said:
    chronicle, mail, person = call.chronicle, call.game.mail, call.person
    first = chronicle.first_scene if person.storyteller else chronicle.scene_for(person)
    for scene in sorted(chronicle.scenes.values(), key=lambda each: each is not first):
        call.answer.cards += status.status(chronicle, mail, scene, person)
    call.answer.cards.append(status.proven(_routes(call)))
    call.answer.buttons += subjects.action_buttons(chronicle, mail, chronicle.cast.played_by(person))
    meant = call.meant_scene
    yield say("open_turn_is", clock=meant.clock) if meant else say("scenes_are_live", count=len(chronicle.scenes))


def _routes(call: Call) -> dict[str, tuple[bool, bool]]:
    """A player's own addresses, or everyone's."""
    people, records = (
        call.chronicle.cast.people.values() if call.person.storyteller else [call.person],
        call.game.records,
    )
    return {
        address: routes.proven_for(records, address, call.game.via) for each in people for address in each.addresses
    }


def sheet(call: Call, name: str | None) -> Said:
    characters = call.characters(name) if name else call.cast
    call.answer.cards += [status.sheet(call.chronicle, character, call.person) for character in characters]
    yield say("as_approved") if characters else say("cast_is_empty")


def history(call: Call, stamp: datetime | None) -> Said:
    chronicle = call.chronicle
    if stamp is None:
        latest = chronicle.archive.pages.latest(chronicle.id, _PAGES_SEARCHED, STORY)
        shown = list(pages.readable(latest, call.person))[-_RECENT_PAGES:]
        call.answer.cards += pages.page_cards(shown)
        yield say("newest_is_last") if shown else say("nothing_resolved")
    elif turns := chronicle.turns_at(stamp) or [*filter(None, [chronicle.imported_at(stamp)])]:
        call.answer.cards += pages.page_cards(pages.readable(turns, call.person))
        yield say("here_it_is")
    else:
        scene = call.meant_scene
        raise Refusal("no_such_turn", stamp=stamp, guess=scene and say("open_turn_is", clock=scene.clock))
