"""Which letters each event makes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from mailbot.letters import bulletins, drafts, notices, receipts, welcomes
from mailbot.letters.slips import NO_CONTEXT, Context, ItemKind, Slip, TurnRef, about, context_of
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Card, Kind, Letter
from mailbot.play import events, posting
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle

# Those for which one letter to each reader is all.
_LETTERS: dict[type[events.Private], Callable[[Chronicle, Addressing, Any, Person], Letter]] = {
    events.Welcomed: welcomes.welcome,
    events.Invited: welcomes.invitation,
    events.CharacterGiven: notices.character_given,
    events.ActedFor: notices.acted_for,
    events.Challenged: notices.challenged,
    events.AttackCalledOff: notices.attack_off,
    events.TaskTimed: notices.task_timed,
    events.Told: notices.told,
    events.Asked: notices.asked,
    events.RequestOpened: notices.request_opened,
    events.RequestAnswered: notices.request_answered,
    events.PlayerReminded: notices.player_reminded,
    events.NobodyPosted: notices.nobody_posted,
    events.DraftWaiting: notices.draft_waiting,
}


def slip_for(chronicle: str, person: Person, letter: Letter, context: Context = NO_CONTEXT, topic: str = "") -> Slip:
    return Slip(0, chronicle, person.id, person.address, letter.kind, letter, context, topic)


@dataclass(frozen=True)
class Dispatch:
    chronicle: Chronicle
    mail: Addressing
    # What a turn's draft should say of mail that waits for `confirm`, of which play knows nothing.
    unconfirmed: Callable[[int], Iterable[str]]
    # Whether anyone could have sent the mail that caused all this.
    unproven: bool

    def slips(self, happened: Sequence[events.Event]) -> list[Slip]:
        slips, changes = list[Slip](), dict[int, list[events.SheetChanged]]()
        earlier = set[int]()  # Those whose sheets were changed before a turn was played.
        for event in happened:
            if isinstance(event, events.TurnPublished):
                slips += self._published(event, happened)
                earlier = set(changes)
            elif isinstance(event, events.SheetChanged):
                changes.setdefault(event.to[0].id, []).append(event)
            elif isinstance(event, events.Private):
                slips += self._private(event)
        for player in filter(None, map(self.chronicle.cast.people.get, changes)):
            self._tell_of_sheets(player, changes[player.id], slips, first=player.id in earlier)
        news = [each for each in happened if isinstance(each, events.Announcement)]
        if news := [each for each in news if not isinstance(each, events.LoreWritten)]:
            slips.append(self._to_list(bulletins.announcement(self.chronicle, self.mail, news)))
        return slips

    def _tell_of_sheets(
        self, player: Person, changes: list[events.SheetChanged], slips: list[Slip], first: bool
    ) -> None:
        """In a letter that they are getting anyway, if there is one."""
        if not (letter := notices.sheets_changed(self.chronicle, changes, player)):
            return
        if own := [each for each in slips if each.person == player.id and each.kind in (Kind.NOTICE, Kind.RESULT)]:
            cards, more = own[-1].letter.cards, (Card(letter.subject), *letter.cards)
            own[-1].letter = replace(own[-1].letter, cards=more + cards if first else cards + more)
        else:
            slips.append(slip_for(self.chronicle.id, player, letter))

    def _to_list(self, letter: Letter) -> Slip:
        return Slip(0, self.chronicle.id, None, self.mail.list, letter.kind, letter)

    def _published(self, event: events.TurnPublished, happened: Sequence[events.Event]) -> Iterator[Slip]:
        chronicle = self.chronicle
        new = {person.id for each in happened if isinstance(each, events.Welcomed) for person in each.to}
        yield self._to_list(bulletins.resolution(chronicle, self.mail, event.proposal))
        for person in chronicle.cast.people.values():
            if result := bulletins.result(chronicle, self.mail, event, person):
                yield slip_for(chronicle.id, person, result)
            if person.storyteller and person.id not in (event.approver.id, *new):
                yield slip_for(chronicle.id, person, bulletins.approved(event))

    def _private(self, event: events.Private) -> Iterator[Slip]:
        chronicle, mail = self.chronicle, self.mail
        # A later line of the same mail may have taken someone from the table.
        readers = [chronicle.cast.people[each.id] for each in event.to if each.id in chronicle.cast.people]
        match event:
            case events.ActionEntered(_, action) if readers:
                scene = posting.scene_of(chronicle, action)
                slot = scene.slot_of(action.stamp) if scene.length else action.minute
                topic = f"{action.character}/{slot}/{action.secret}"
                yield slip_for(chronicle.id, readers[0], receipts.PROMISED, about(ItemKind.ACTION, action.id), topic)
            case events.ActionReferred(_, action) if readers:
                letter, topic = (
                    receipts.referred(chronicle, mail, event, readers[0]),
                    f"late {action.character}/{action.stamp}/{action.secret}",
                )
                yield slip_for(chronicle.id, readers[0], letter, about(ItemKind.ACTION, action.id), topic)
            case events.Drafted(_, proposal) if readers:
                letter = drafts.draft(chronicle, mail, proposal, self.unconfirmed(proposal.turn))
                context = context_of(proposal, proposal.digest)
                for each in readers:
                    slip = slip_for(chronicle.id, each, letter, context, f"draft {proposal.turn}")
                    slip.unproven = self.unproven and event.again
                    yield slip
            case events.Notice(_, subject, text):
                yield from (slip_for(chronicle.id, each, notices.plain(subject, text)) for each in readers)
            case _:
                topic = f"nudge {event.scene} {event.start}" if isinstance(event, events.DraftWaiting) else ""
                context = Context(scene=getattr(event, "scene", 0) * (len(chronicle.scenes) > 1))
                if isinstance(event, events.Challenged):  # An answer to it is for that turn, however late it comes.
                    turn = chronicle.scene_of(event.defender).turn
                    context = Context(TurnRef(turn.start, turn.id), scene=turn.scene)
                for each in readers:
                    yield slip_for(
                        chronicle.id, each, _LETTERS[type(event)](chronicle, mail, event, each), context, topic
                    )
