"""What one mail's commands have to tell the table. It is sent after the last of them, so that every letter gives the
same subject line and deadline, and several announcements make one post.
"""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from engine import World
from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Card, Kind, Letter, Page
from mailbot.store.game import Person
from mailbot.store.rows import PageKind
from mailbot.table import calendar, pages
from mailbot.table.proposals import Proposal
from mailbot.table.table import Table


def public_page(proposal: Proposal) -> Page:
    page = pages.page_view(PageKind.TURN, proposal.start, proposal.record)
    return replace(page, narration="") if proposal.bench.by_hand else page


def list_letter(table: Table, kind: Kind, subject: str, page: Page, clock: datetime, deadline: str = "") -> Letter:
    invitation = calendar.invitation(table, clock)
    invitation = replace(invitation, deadline=deadline or invitation.deadline)
    return Letter(kind, subject, buttons=calendar.list_buttons(table, clock), page=page, invitation=invitation)


@dataclass
class Bulletin:
    table: Table
    resolutions: list[Page] = field(default_factory=list)
    # For whom, under what subject, and what it says.
    results: list[tuple[int, str, list[Card]]] = field(default_factory=list)
    announcements: list[tuple[str, str]] = field(default_factory=list)

    def resolve(self, proposal: Proposal, before: World) -> None:
        """`before` is the sheets as they were until it was approved."""
        table, game = self.table, self.table.game
        self.resolutions.append(public_page(proposal))
        subject = f"Your result{', retconned' if proposal.published else ''}: {spell_stamp(proposal.start)}"
        for person in game.people.values():
            own = [part for part in proposal.record.parts if part.witness == person.id]
            names = [character.name for character in table.played_by(person)]
            changes = {name: tuple(pages.sheet_changes(table, name, before, game.sheets)) for name in names}
            if own or any(changes.values()):
                cards = [Card(passages=pages.passages(own, replace(person, storyteller=False)))]
                cards += [replace(pages.sheet_card(table, name), lines=lines) for name, lines in changes.items()]
                self.results.append((person.id, subject, cards))

    def announce(self, subject: str, text: str) -> None:
        self.announcements.append((subject, text))

    def send(self) -> None:
        table, game = self.table, self.table.game
        for page in self.resolutions:
            table.post(list_letter(table, Kind.RESOLUTION, page.stamp, page, game.clock))
        for person_id, subject, cards in self.results:
            if person := game.people.get(person_id):
                self._send_result(person, subject, cards)
        if self.announcements:
            subject, text = self.announcements[0][0], "\n\n".join(text for _, text in self.announcements)
            page = Page(PageKind.ANNOUNCEMENT, write_stamp(game.clock), spell_stamp(game.clock), game.scene, text)
            table.post(list_letter(table, Kind.ANNOUNCEMENT, subject, page, game.clock, self._deadline_running_on()))

    def _send_result(self, person: Person, subject: str, cards: list[Card]) -> None:
        table = self.table
        buttons = calendar.action_buttons(table, table.played_by(person))
        next_step = Card(copies=calendar.subject_lines(table, person))
        table.write(person, Kind.RESULT, subject, *cards, next_step, buttons=buttons)

    def _deadline_running_on(self) -> str:
        """After a pause, the deadline does not begin anew."""
        game, deadline = self.table.game, calendar.deadline_of(self.table.game)
        return f"Deadline: {calendar.spell_time(deadline)}." if deadline and game.wait.since != self.table.now else ""
