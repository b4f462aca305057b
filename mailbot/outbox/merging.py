"""Which of one person's slips make one letter, and which must wait: nobody is sent a flood."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from mailbot.letters.slips import Slip
from mailbot.letters.views import PROMPTED, Card, Kind, Letter
from mailbot.letters.wording import word
from mailbot.play.phrases import say
from mailbot.store.outbox import Outbox
from mailbot.store.slips import Slips

MOST_ANSWERS, WINDOW = 20, 600.0
# Notices have an allowance of their own, so that other people's mail cannot hold up a person's answers.
_ALLOWANCES = dict.fromkeys(PROMPTED, "answers") | {Kind.NOTICE: "notices"}
_MOST_MERGED = 100


@dataclass
class Bundle:
    """The slips that make one letter, by topic."""

    slips: dict[str | int, Slip] = field(default_factory=dict)
    # Receipts left out of a backlog too long to read. Those for late actions are the last to be.
    uneventful: set[str] = field(default_factory=set)
    last: int = 0

    def add(self, slip: Slip) -> None:
        topic, self.last = slip.topic or slip.id, slip.id
        self.slips.pop(topic, None)
        most = _MOST_MERGED * (2 if slip.letter.cards else 1)
        if slip.kind == Kind.RECEIPT and len(self.slips) >= most:
            self.uneventful.add(slip.topic)
        else:
            self.slips[topic] = slip

    def merged(self) -> Slip:
        *earlier, last = slips = list(self.slips.values())
        if not earlier:
            return last
        cards = [card for slip in slips for card in slip.letter.cards]
        if self.uneventful:
            cards.append(Card(text=(word(say("more_actions", count=len(self.uneventful))),)))
        if last.kind in (Kind.RECEIPT, Kind.CONFIRM):
            cards.append(Card(text=(word(say("reply_is_about_all")),)))
        buttons = tuple({button.label: button for slip in slips for button in slip.letter.buttons}.values())
        letter = Letter(last.kind, word(say("merged_subject", count=len(slips), kind=last.kind)), tuple(cards), buttons)
        items = tuple(item for slip in slips for item in slip.context.items)
        revealing = any(slip.context.revealing for slip in slips)
        return replace(last, letter=letter, context=replace(last.context, items=items, revealing=revealing))


def bundle(slips: Slips, outbox: Outbox, recipient: str, now: float) -> tuple[list[Bundle], float | None]:
    """Takes the slips that may leave now. Also returns when the others may, if there are any."""
    recent: dict[str, list[float]] = {allowance: [] for allowance in _ALLOWANCES.values()}
    for kind, _, written in outbox.written_between(recipient, now - WINDOW, now):
        recent.get(_ALLOWANCES.get(kind, ""), []).append(written)
    bundles: list[Bundle] = []
    merging: dict[object, Bundle] = {}
    retry = None
    for slip in slips.addressed_to(recipient):
        merges = slip.kind == Kind.RECEIPT or slip.delayed
        sort = (slip.chronicle, slip.person, slip.kind, None if merges else slip.topic or slip.id)
        found = merging.get(sort)
        if found is None or (slip.kind != Kind.RECEIPT and len(found.slips) >= _MOST_MERGED):
            sent = recent.get(_ALLOWANCES.get(slip.kind, ""), [])
            if len(sent) >= MOST_ANSWERS:
                retry = min(sent) + WINDOW
                continue
            sent.append(now)
            found = merging[sort] = Bundle()
            bundles.append(found)
        found.add(slip)
        slips.discard(slip)
    # A merged letter is written when its last part is.
    return sorted(bundles, key=lambda each: each.last), retry
