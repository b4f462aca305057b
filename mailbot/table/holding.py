"""Mail that is only a claim until its author, who can read their own mailbox, says `confirm`."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from engine import Mistake
from engine.gametime import spell_stamp, write_stamp
from mailbot.letters.views import Button, Card, Copy, Kind
from mailbot.store.game import Bench, Person
from mailbot.store.rows import About, ActionState, Held, HeldKind, Matter, StoryPage
from mailbot.table import actions, calendar, receipts, retcons
from mailbot.table.names import character_for
from mailbot.table.table import Table

MOST_HELD = 100


def hold(table: Table, person: Person, kind: HeldKind, matter: Matter, mail: int) -> About:
    """Returns what a letter that describes it is about."""
    matter = replace(matter, about=matter.about or About(table.game.clock))
    return About(held=(_keep(table, Held(0, table.name, kind, str(person.id), mail, matter))[-1].id,))


def _keep(table: Table, held: Held) -> list[Held]:
    """Returns all of its kind from its sender. The oldest lapse, so that a flood of forgeries slows nothing."""
    shelf = table.records.held
    kept = [*shelf.waiting(table.name, HeldKind(held.kind), sender=held.sender), shelf.add(held)]
    shelf.close(*kept[:-MOST_HELD])
    return kept


def ask_to_confirm(table: Table, person: Person, about: About, why: str, *cards: Card) -> None:
    text = f"{why} If it was yours, reply: confirm", "If it was not, ignore this, or reply: not me"
    buttons = receipts.CONFIRM, receipts.NOT_ME
    table.write(person, Kind.CONFIRM, "Please confirm", Card(text=text), *cards, about=about, buttons=buttons)


def hint(table: Table, person: Person, about: About, card: Card, buttons: Iterable[Button] = ()) -> None:
    table.write(person, Kind.HINT, "That was not taken as an action", card, about=about, buttons=buttons)


def hold_action(table: Table, author: Person, matter: Matter, mail: int, why: str) -> None:
    card = receipts.reading(table, actions.compose(table, author, matter, mail, proven=False))
    about = hold(table, author, HeldKind.ACTION, matter, mail)
    ask_to_confirm(
        table, author, about, why, replace(card, story=table.rules.grammar.split(matter.text).prose, copies=())
    )


def take_action(table: Table, author: Person, matter: Matter, mail: int, proven: bool, doubt: str | None) -> bool:
    """Enter an action, unless it needs confirming first. `doubt` is a reason why it does."""
    action = actions.compose(table, author, matter, mail, proven)
    rivals = actions.rivals(table, action)
    if any(rival.mail > mail for rival in rivals):
        # It was parked, and is being tried again after a newer one came.
        action.state = ActionState.REPLACED
        table.records.actions.add(action)
        return True
    if not proven and not doubt and any(rival.proven for rival in rivals):
        doubt = "A post in your name would replace an action that was entered or confirmed by private mail."
    if doubt and not proven:
        hold_action(table, author, matter, mail, doubt)
        return False
    actions.declare(table, author, action)
    return True


def take_narration(table: Table, storyteller: Person, matter: Matter, mail: int, doubt: str | None) -> None:
    """A resolution written on the list by hand."""
    game, stamp = table.game, matter.stamp or table.game.clock
    page = table.records.pages.turn_at(table.name, stamp)
    if not page and (stamp < game.clock or calendar.slot_of(game, stamp) != game.clock):
        doubt = f"A resolution in your name is stamped {write_stamp(stamp)}, which is neither a resolved turn nor "
        doubt += f"the open one. Confirming it makes it the story of {write_stamp(game.clock)}."
        matter = replace(matter, stamp=game.clock)
    elif (bench := _bench_if_open(table, page)) and bench.narration_proven:
        doubt = "A resolution in your name would replace the narration that you sent by private mail."
    if doubt:
        about = hold(table, storyteller, HeldKind.NARRATION, matter, mail)
        ask_to_confirm(table, storyteller, about, doubt, Card(story=matter.text))
        return
    bench = _bench_at(table, stamp)
    former = Matter(bench.narration, stamp=stamp, by_hand=bench.by_hand)
    about = hold(table, storyteller, HeldKind.OLD_NARRATION, former, mail)
    narrate_by_hand(table, matter, proven=False)
    card = Card(
        f"Your resolution: {spell_stamp(stamp)}",
        ("It is proposed as that turn's story. A draft of the effects follows.",),
        story=receipts.excerpt(matter.text),
        warnings=tuple(calendar.far_ahead(game, "Your resolution", stamp)),
    )
    table.write(storyteller, Kind.RECEIPT, "Received: your resolution", card, about=about, buttons=[receipts.NOT_ME])


def _bench_if_open(table: Table, page: StoryPage | None) -> Bench | None:
    """A resolved turn's retcon, if there is one; for no such turn, the open slot's bench."""
    return table.game.retcons.get(page.start) if page else table.game.bench


def _bench_at(table: Table, stamp: datetime) -> Bench:
    return table.game.retcons[retcons.reopen(table, stamp)] if stamp < table.game.clock else table.game.bench


def narrate_by_hand(table: Table, matter: Matter, proven: bool) -> None:
    stamp = matter.stamp or table.game.clock
    bench = _bench_at(table, stamp)
    bench.narration, bench.by_hand, bench.narration_proven, bench.called = matter.text, stamp, proven, True
    table.redraft(bench)


def restore_narration(table: Table, former: Matter) -> None:
    stamp = former.stamp or table.game.clock
    bench = _bench_if_open(table, table.records.pages.turn_at(table.name, stamp))
    if not bench or bench.narration_proven:
        return
    bench.narration, bench.by_hand, bench.called = former.text, former.by_hand, former.by_hand is not None
    table.redraft(bench)
    # The forgery had ended the wait.
    bench.wanted = False
    if bench.draft:
        bench.draft.excused = set()


def report_stranger(table: Table, address: str, matter: Matter, mail: int) -> None:
    """It is often a player's second address. The post is kept, and the storytellers hear of it once."""
    if len(_keep(table, Held(0, table.name, HeldKind.STRANGER, address, mail, matter))) == 1:
        text = f"{address} is not at this table, and has posted an action for {matter.character}. It was not entered."
        command = f"address {matter.character} {address}"
        card = Card(text=(text,), copies=(Copy("If that is the player's other address, reply:", command),))
        table.tell_storytellers(
            "A post from an unknown address", card, buttons=[Button("Take the address in", command)]
        )


def take_in_posts(table: Table, person: Person, address: str) -> int:
    """Enter what an address posted before it was known, unless that turn is past."""
    kept = table.records.held.waiting(table.name, HeldKind.STRANGER, sender=address)
    table.records.held.close(*kept)
    taken = 0
    for held in kept:
        with suppress(Mistake):
            matter = replace(held.matter, character=character_for(table, person, held.matter.character).name)
            if matter.stamp and matter.stamp >= table.game.clock:
                taken += take_action(table, person, matter, held.mail, False, verification(table))
    return taken


def verification(table: Table) -> str | None:
    return "This chronicle asks you to confirm each post in your name." if table.settings.verify_posts else None
