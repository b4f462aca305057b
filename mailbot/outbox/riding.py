"""A mail brings its sender one letter: its answer rides on top of the draft or receipt that follows it."""

from collections.abc import Sequence

from msgspec.structs import replace

from mailbot.letters.receipts import is_promised
from mailbot.letters.shortening import shortened, weight
from mailbot.letters.slips import Slip
from mailbot.letters.views import Card, Kind

# The first of these that a mail has caused carries the others. A reply to it is the likeliest to be needed.
_CARRIERS = (Kind.DRAFT, Kind.CONFIRM, Kind.HINT, Kind.RECEIPT, Kind.ANSWER)
_RIDERS = (Kind.ANSWER, Kind.RECEIPT, Kind.RESULT, Kind.NOTICE)
_HEAVIEST_RIDER = 20_000


def carrier_of(caused: Sequence[Slip]) -> Slip | None:
    """Of one mail's letters to one person. For anyone but its sender, notices go together, or with a result."""
    kinds = {slip.kind for slip in caused}
    is_sender = not kinds.isdisjoint((Kind.ANSWER, Kind.CONFIRM, Kind.HINT)) or {Kind.RECEIPT, Kind.DRAFT} <= kinds
    carriers = _CARRIERS if is_sender else (Kind.RESULT, Kind.NOTICE)
    return next((slip for kind in carriers for slip in reversed(caused) if slip.kind == kind), None)


def can_ride(slip: Slip, carrier: Slip) -> bool:
    if carrier.kind in (Kind.NOTICE, Kind.RESULT):
        plain = not (slip.context.items or carrier.context.items)
        return plain and slip.kind in (Kind.NOTICE, carrier.kind)
    return slip.kind in _RIDERS and not (slip.letter.book or is_promised(slip.letter))


def carrying(slip: Slip, riders: Sequence[Slip]) -> Slip:
    if not riders:
        return slip
    cards: list[Card] = []
    for rider in sorted(riders, key=lambda each: each.kind != Kind.ANSWER):
        letter = rider.letter
        if rider.kind != Kind.ANSWER:
            cards.append(Card(letter.subject))
        elif weight(letter) > _HEAVIEST_RIDER:
            letter = shortened(letter, _HEAVIEST_RIDER)
        cards += letter.cards
    own = slip.letter
    letter = replace(own, cards=(*own.cards, *cards)) if slip.kind == Kind.ANSWER else replace(own, answer=tuple(cards))
    if slip.kind == Kind.RESULT:  # Its reader has not asked for any of it, and must see that there is more.
        buttons = (*(button for each in riders for button in each.letter.buttons), *own.buttons)
        subject = f"{own.subject} + {riders[0].letter.subject}"
        letter = replace(letter, subject=subject, buttons=tuple(dict.fromkeys(buttons)))
    letter = replace(letter, routine=all(each.letter.routine for each in (slip, *riders)))
    # What `confirm`, `not me` and `fix` would have meant in reply to a rider, they mean here.
    items = slip.context.items + tuple(item for each in riders for item in each.context.items)
    items = tuple(dict.fromkeys(items)) if slip.context.is_about_anything else ()
    context = replace(slip.context, items=items, revealing=True)
    if slip.kind in (Kind.NOTICE, Kind.RESULT):
        context = next((replace(x.context, revealing=True) for x in (slip, *riders) if x.context.turn), context)
    thread = next((each.thread for each in (slip, *riders) if each.thread), "")
    return replace(slip, letter=letter, context=context, thread=thread)
