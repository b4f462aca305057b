"""Sealing slips into the outbox: merged where they should be, and never a flood to one person."""

import logging
from dataclasses import dataclass, field

from msgspec.structs import replace

from mailbot.letters.envelope import new_post_id, seal
from mailbot.letters.press import Letterhead, fault_in_template, tagged
from mailbot.letters.views import PROMPTED, PUBLIC, Card, Kind, Letter
from mailbot.reading import new_key
from mailbot.store.rows import About, Key, Outgoing, Slip
from mailbot.table import receipts
from mailbot.table.table import Hall

log = logging.getLogger(__name__)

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
        *earlier, last = self.slips.values()
        if not earlier:
            return last
        slips = [*earlier, last]
        cards = [card for slip in slips for card in slip.letter.cards]
        if self.uneventful:
            cards.append(Card(text=(f"{len(self.uneventful)} more of your actions came in with these.",)))
        if last.kind in (Kind.RECEIPT, Kind.CONFIRM):
            cards.append(
                Card(text=("A reply is about all of these. For the second alone, write: not me 2, or: confirm 2",))
            )
        buttons = tuple({button.label: button for slip in slips for button in slip.letter.buttons}.values())
        letter = Letter(last.kind, f"{len(slips)} {last.kind}s in one", tuple(cards), buttons)
        actions = tuple(id for slip in slips for id in slip.about.actions)
        held = tuple(id for slip in slips for id in slip.about.held)
        revealing = any(slip.about.revealing for slip in slips)
        return replace(last, letter=letter, about=replace(last.about, actions=actions, held=held, revealing=revealing))


def seal_slips(hall: Hall, broken: set[str]) -> float | None:
    """Returns when to try again, if any were delayed. `broken` is the template faults already reported."""
    slips, retries = hall.records.slips, []
    for recipient in slips.recipients():
        bundles, retry = _bundle(hall, recipient)
        retries += [retry] if retry else []
        for bundle in bundles:
            _seal_bundle(hall, bundle, broken)
    if retries:
        slips.delay_the_rest()
    return min(retries, default=None)


def _bundle(hall: Hall, recipient: str) -> tuple[list[Bundle], float | None]:
    recent: dict[str, list[float]] = {allowance: [] for allowance in _ALLOWANCES.values()}
    for kind, written in hall.records.outbox.written_since(recipient, hall.now - WINDOW):
        recent.get(_ALLOWANCES.get(kind, ""), []).append(written)
    bundles: list[Bundle] = []
    merging: dict[object, Bundle] = {}
    retry = None
    for slip in hall.records.slips.addressed_to(recipient):
        merges = slip.kind == Kind.RECEIPT or slip.delayed
        sort = (slip.chronicle, slip.person, slip.kind, None if merges else slip.topic or slip.id)
        bundle = merging.get(sort)
        if bundle is None or (slip.kind != Kind.RECEIPT and len(bundle.slips) >= _MOST_MERGED):
            sent = recent.get(_ALLOWANCES.get(slip.kind, ""), [])
            if len(sent) >= MOST_ANSWERS:
                retry = min(sent) + WINDOW
                continue
            sent.append(hall.now)
            bundle = merging[sort] = Bundle()
            bundles.append(bundle)
        bundle.add(slip)
        hall.records.slips.discard(slip)
    # A merged letter is written when its last part is.
    return sorted(bundles, key=lambda bundle: bundle.last), retry


def _seal_bundle(hall: Hall, bundle: Bundle, broken: set[str]) -> None:
    slips = list(bundle.slips.values())
    if slips[0].kind == Kind.RECEIPT:
        if slips[0].chronicle not in hall.directory.chronicles:
            return
        receipts.keep_promises(hall.table(slips[0].chronicle), slips)
        hall.records.actions.trim()
    _seal(hall, bundle.merged(), broken)


def _seal(hall: Hall, slip: Slip, broken: set[str]) -> None:
    chronicle = hall.directory.chronicles.get(slip.chronicle)
    title, folder = (chronicle.title, chronicle.templates) if chronicle else (slip.chronicle or "mailbot", None)
    key = "" if slip.kind in PUBLIC else new_key()
    token = key or new_post_id()
    head = Letterhead(title, hall.config.address, key, tagged(title, slip.letter, key))
    raw = None
    # A letter that cannot be made must not hold up all the others.
    for templates in dict.fromkeys([folder, None]):
        try:
            raw = seal(slip.letter, head, slip.recipient, token, hall.now, templates)
            break
        except Exception as error:
            _report(hall, f'The "{slip.kind}" letter of {title}', bool(templates), error, broken)
    if raw is None:
        return
    if slip.person:
        hall.records.keys.add(Key(0, key, slip.chronicle, slip.person, slip.kind, slip.about))
    hall.records.outbox.put(Outgoing(0, slip.chronicle, slip.recipient, slip.kind, token, hall.now), raw)


def _report(hall: Hall, what: str, own_templates: bool, error: Exception, broken: set[str]) -> None:
    fault = f"{what} fails in {'its own' if own_templates else 'the built-in'} templates: {fault_in_template(error)}"
    if fault not in broken:
        broken.add(fault)
        log.warning("%s", fault)
        cure = "The built-in ones are used until that is mended. `mailbot check` tests yours."
        text = (fault, cure if own_templates else "It was not sent. This is a fault in the bot.")
        letter = Letter(Kind.NOTICE, "A template is broken", (Card(text=text),))
        _seal(hall, Slip(0, "", None, hall.config.owner, Kind.NOTICE, letter, About()), broken)
