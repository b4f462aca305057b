"""Which of one person's slips make one letter, and which must wait: nobody is sent a flood."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from mailbot.letters.receipts import is_promised
from mailbot.letters.slips import Slip
from mailbot.letters.views import PROMPTED, Card, Kind, Letter
from mailbot.letters.wording import word
from mailbot.outbox import riding
from mailbot.outbox.relays import MINUTE, RelayPace
from mailbot.play.phrases import say
from mailbot.store.outbox import Outbox
from mailbot.store.records import Records

MOST_ANSWERS, WINDOW = 20, 600.0
_MOST_MERGED = 100


def _allowance(kind: Kind, unproven: bool) -> str | None:
    """Each sort has its own, so that neither other people's mail nor forgeries can hold up a person's answers."""
    return "unproven" if unproven else "answers" if kind in PROMPTED else "notices" if kind == Kind.NOTICE else None


@dataclass
class Bundle:
    """The slips that make one letter, by topic."""

    slips: dict[str | int, Slip] = field(default_factory=dict)
    # The ids of those too that later ones stand in for.
    taken: list[int] = field(default_factory=list)
    riders: list[Slip] = field(default_factory=list)
    # Receipts left out of a backlog too long to read. Those for late actions are the last to be.
    _uneventful: set[str] = field(default_factory=set)

    @property
    def left_out(self) -> int:
        return len(self._uneventful)

    def add(self, slip: Slip) -> "Bundle":
        topic = slip.topic or slip.id
        self.taken.append(slip.id)
        self.slips.pop(topic, None)
        most = _MOST_MERGED * (1 if is_promised(slip.letter) else 2)
        if slip.kind == Kind.RECEIPT and len(self.slips) >= most:
            self._uneventful.add(slip.topic)
        else:
            self.slips[topic] = slip
        return self

    @staticmethod
    def merge(slips: list[Slip], left_out: int) -> Slip:
        *earlier, last = slips
        if not earlier:
            return last
        cards = [card for slip in slips for card in slip.letter.cards]
        if left_out:
            cards.append(Card(text=(word(say("more_actions", count=left_out)),)))
        if last.kind in (Kind.RECEIPT, Kind.CONFIRM):
            cards.append(Card(text=(word(say("reply_is_about_all")),)))
        buttons = tuple({button.label: button for slip in slips for button in slip.letter.buttons}.values())
        letter = Letter(
            last.kind,
            word(say("merged_subject", count=len(slips), kind="post" if last.kind == Kind.RELAY else last.kind)),
            tuple(cards),
            buttons,
            book=any(slip.letter.book for slip in slips),
            answer=tuple(card for slip in slips for card in slip.letter.answer),
        )
        items = tuple(item for slip in slips for item in slip.context.items)
        revealing = any(slip.context.revealing for slip in slips)
        return replace(last, letter=letter, context=replace(last.context, items=items, revealing=revealing))


def bundle(recipient: str, records: Records, now: float, relays: RelayPace) -> tuple[list[Bundle], float | None]:
    """Of one person's slips, those that may leave now. Also returns when the others may, if there are any."""
    recent = _recent(records.outbox, recipient, now)
    # Those whose allowance is used up are not even read, since they may be many and large.
    spent = {name: min(times) + WINDOW for name, times in recent.items() if name and len(times) >= MOST_ANSWERS}
    sorts = {sort: spent.get(_allowance(*sort) or "") for sort in records.slips.sorts_for(recipient)} if spent else {}
    retry = min(filter(None, sorts.values()), default=None)
    merging: dict[object, Bundle] = {}
    bundles: list[Bundle] = []
    for slip in records.slips.addressed_to(recipient, [x for x in sorts if not sorts[x]] if spent else None):
        merges = slip.kind == Kind.RECEIPT or (slip.delayed and slip.kind not in (Kind.DRAFT, Kind.INVITATION))
        merges = relays.merges if slip.kind == Kind.RELAY else merges
        sort = (slip.chronicle, slip.person, slip.kind, slip.unproven, None if merges else slip.topic or slip.id)
        found = merging.get(sort)
        if found is None or (slip.kind != Kind.RECEIPT and len(found.slips) >= _MOST_MERGED):
            allowance = _allowance(slip.kind, slip.unproven)
            if allowance and len(recent[allowance]) >= MOST_ANSWERS:
                retry = min(retry or math.inf, min(recent[allowance]) + WINDOW)
                continue
            if slip.kind == Kind.RELAY and not relays.admit(slip.recipient):
                retry = min(retry or math.inf, now + MINUTE)
                continue
            recent[allowance].append(now)
            bundles.append(found := Bundle())
        merging[sort] = found.add(slip)
    # A merged letter is written when its last part is.
    return sorted(_one_for_each_mail(bundles), key=lambda each: max(each.taken)), retry


def _one_for_each_mail(bundles: list[Bundle]) -> list[Bundle]:
    if len(bundles) == 1:
        return bundles
    homes = {slip.id: each for each in bundles for slip in each.slips.values()}
    by_mail = defaultdict(list)
    slips = [slip for each in bundles for slip in each.slips.values() if slip.person]
    # A challenge is written after the mail that made it, and so has no token.
    approvals = {slip.chronicle: slip.token for slip in slips if slip.kind == Kind.RESULT}
    for slip in slips:
        if token := slip.token or (slip.kind == Kind.NOTICE and approvals.get(slip.chronicle)):
            by_mail[slip.chronicle, token].append(slip)
    for caused in by_mail.values():
        carrier = riding.carrier_of(caused)
        for slip in caused if carrier else ():
            if (
                carrier
                and slip is not carrier
                and riding.can_ride(slip, carrier)
                and len((own := homes[slip.id]).slips) == 1
            ):
                home = homes[carrier.id]
                home.riders, home.taken = [*home.riders, slip, *own.riders], home.taken + own.taken
                own.slips.clear()
    return [each for each in bundles if each.slips]


def _recent(outbox: Outbox, recipient: str, now: float) -> dict[str | None, list[float]]:
    """A letter from a time when the clock was ahead does not count."""
    recent = defaultdict(list)
    for kind, unproven, written in outbox.written_between(recipient, now - WINDOW, now):
        recent[_allowance(kind, unproven)].append(written)
    return recent
