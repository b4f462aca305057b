"""Telling someone how their action was read. Only that character's own sheet is consulted.

A receipt is promised when its action is entered, and worked out when it is sealed. In a backlog most are replaced
before then, or are too many to show.
"""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from engine.flow import ASIDE
from engine.gametime import spell_duration, spell_stamp, write_stamp
from engine.orders import Fault
from mailbot.letters.subjects import CONFIRM, NOT_ME, Addressing, repost_button, subject_lines
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.letters.wording import excerpt, opening, word
from mailbot.play import slots, visibility
from mailbot.play.actions import Action, ActionState, Proof
from mailbot.play.cast import Character, Person, is_named_in
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import ActionReferred
from mailbot.play.retcons import same_slot
from mailbot.play.scene import Scene, end_of_free_turn

PROMISED = Letter(Kind.RECEIPT, "")
_OTHER = "(your other action)"
_KEEP_BOTH = Copy("That had the same minute. To have both in the story, reply:", "keep both")


def is_promised(letter: Letter) -> bool:
    return not letter.subject


def receipt(chronicle: Chronicle, mail: Addressing, action: Action) -> Letter:
    if action.state != ActionState.STANDS:
        return bare(chronicle, action, f"This came in, and is {action.state} by now.")
    character = chronicle.cast[action.character]
    card, scene = describe(chronicle, action, chronicle.cast.people[action.author]), chronicle.scene_of(character)
    buttons = [repost_button(mail, character.name, action, "Change it")]
    if action.moved_from:
        moved = f"The turn at {write_stamp(action.moved_from)} is over, so this has moved to the open one."
        card = replace(card, text=(moved, *card.text))
    if not scene.length:
        stamp = max(slots.fresh_stamp(chronicle, scene), end_of_free_turn(action.stamp, ()))
        subject, copies = mail.subject(character.name, stamp), _the_other_way(chronicle, scene, action)
        buttons.insert(0, Button("Say more", "", subject, mail.list if visibility.is_overt(action, character) else ""))
        card = replace(card, copies=(*card.copies, *copies, Copy("To say more, use a later minute:", subject)))
    return _letter(character.name, card, *buttons)


def is_only_ok(receipt: Letter, action: Action) -> bool:
    """A post that is moved, replaces another in free time or shares its pools may not be as its writer meant it."""
    card = receipt.cards[0]
    shares = any(line.startswith(_OTHER) for line in card.lines)
    return not (card.warnings or shares or action.moved_from or _KEEP_BOTH in card.copies)


def _the_other_way(chronicle: Chronicle, scene: Scene, action: Action) -> list[Copy]:
    """In free time a post replaces or is added, and its writer may have meant the other."""
    if action.replaces:
        prose = chronicle.rules.grammar.split(chronicle.archive.actions.get(action.replaces).text).prose
        if prose and prose in chronicle.rules.grammar.split(action.text).prose:  # It only mends that one.
            return []
        return [_KEEP_BOTH]
    same = action.character, action.secret, action.author
    others = [
        x
        for x in chronicle.actions_in(scene, scene.clock)
        if (x.character, x.secret, x.author) == same and x.id < action.id
    ]
    if not others:
        return []
    several, last = len(chronicle.cast.controlled_by(chronicle.cast.people[action.author])) > 1, others[-1]
    words = [
        "withdraw",
        *[chronicle.cast[action.character].name] * several,
        write_stamp(last.minute),
        *["secret"] * last.secret,
    ]
    return [
        Copy(f"It is added to your post for {last.minute:%H:%M}. If it should replace that, reply:", " ".join(words))
    ]


def bare(chronicle: Chronicle, action: Action, text: str) -> Letter:
    name = chronicle.cast[action.character].name
    return _letter(name, Card(heading(name, action), (text,), story=excerpt(action.text)))


def unworkable(chronicle: Chronicle, action: Action) -> Letter:
    return bare(chronicle, action, "This is entered, but a fault of mine kept me from working it out.")


def referred(chronicle: Chronicle, mail: Addressing, event: ActionReferred, author: Person) -> Letter:
    action, character = event.action, chronicle.cast[event.action.character]
    warning = f"{word(event.why)} Nothing has changed, and the storyteller has it as a request."
    card = Card(heading(character.name, action), story=excerpt(action.text), warnings=(warning,))
    if action.stamp >= chronicle.scene_of(character).clock:
        return _letter(character.name, card)
    copies = Copy("To play it in the open turn instead, reply:", "confirm"), *subject_lines(chronicle, mail, author)
    return _letter(character.name, replace(card, copies=copies), CONFIRM)


def _letter(name: str, card: Card, *buttons: Button) -> Letter:
    return Letter(Kind.RECEIPT, f"Received: {name}'s action", (card,), (*buttons, NOT_ME))


def for_story(scene: Scene, stamp: datetime, text: str) -> Letter:
    """A resolution that a storyteller wrote on the list."""
    said = ("It is proposed as that turn's story. A draft of the effects follows.",)
    warnings = tuple(far_ahead(scene, "Your resolution", stamp))
    card = Card(f"Your resolution: {spell_stamp(stamp)}", said, story=excerpt(text), warnings=warnings)
    return Letter(Kind.RECEIPT, "Received: your resolution", (card,), (NOT_ME,))


def describe(chronicle: Chronicle, action: Action, reader: Person, known: slots.OpenTurn | None = None) -> Card:
    """An action that stands, in its turn. `known` is the open one as the reader knows it, if that is at hand."""
    character, text = chronicle.cast[action.character], []
    scene = chronicle.scene_of(character)
    start = scene.slot_of(action.stamp)
    warnings = far_ahead(scene, character.name, action.stamp, visibility.is_overt(action, character))
    warnings += hidden_on_the_list(character, action)
    if start > scene.clock:
        text.append(f"This waits for its turn. The open one is {write_stamp(scene.clock)}.")
    else:
        known = known or slots.as_known_to(chronicle, scene, reader)
        warnings += chronicle.rules.cautions(known.world, known.slot, character.name)
    earlier = chronicle.archive.actions.get(action.replaces) if action.replaces else None
    if earlier and (words := visibility.words_for(chronicle, reader, earlier)):
        same = action.text.startswith(words.partition("\n")[0])
        text.append("It replaces your earlier version." if same else f'It replaces: "{opening(words)}"')
    shown, *other = with_its_fellows(chronicle, action, reader)
    if action.text.strip() and not shown.text:
        return Card(heading(character.name, action), (*text, "The storyteller has entered this."))
    card = reading(chronicle, shown, other)
    return replace(card, text=(*text, *card.text), warnings=(*warnings, *card.warnings))


def with_its_fellows(chronicle: Chronicle, action: Action, reader: Person) -> list[Action]:
    """An action, and then the others of its character's in that turn, each as far as the reader may see it."""
    scene = chronicle.scene_of(chronicle.cast[action.character])
    turn = chronicle.actions_in(scene, scene.slot_of(action.stamp), by=action.character)
    beside = [each for each in turn if not same_slot(each, action, not scene.length)]
    return [
        replace(each, text=visibility.words_for(chronicle, reader, each))
        for each in (action, *(beside[-1:] if scene.length else beside))
    ]


def reading(
    chronicle: Chronicle, action: Action, beside: Sequence[Action] = (), lineup: slots.Lineup | None = None
) -> Card:
    """`beside` is the character's other actions in the turn, which share its points."""
    hand = slots.hand_of(chronicle, [action, *beside], lineup)
    preview = chronicle.rules.preview(hand)
    faults = [fault for declaration, fault in hand.faults if declaration.id == action.id]
    post = next(each for each in hand.declarations if each.id == action.id)
    at_once = {each.id for each in hand.declarations if each.minute == post.minute}
    lines = [line if id == action.id else f"{_OTHER} {line}" for id, line in preview.readings if id in at_once]
    warnings = [
        f'"{fault.line}" was not read as an order, so it does nothing and stays in the story. '
        + cause_of(chronicle, action, fault)
        for fault in faults
    ]
    warnings += hand.replaced
    warnings += preview.warnings + [warning for move in hand.with_riders() for warning in move.order.warnings]
    warnings += [
        f'"{opening(line)}" was not run, and stays in the story. To take it out, post again without it. A command '
        "works only in a reply to one of my letters."
        for line in ASIDE.findall(action.text)[:3]
    ]
    if not action.text.strip():
        warnings.append("I found no words of yours in it. Quoted lines, and any below a signature, do not count.")
    corrected = [
        fault.corrected
        for fault in faults
        if fault.corrected != fault.line and cause_of(chronicle, action, fault) == fault.cause
    ]
    return Card(
        title=heading(hand.name, action),
        text=() if lines or faults else ("It has no order lines, so its outcome is left to the storyteller.",),
        story=excerpt(chronicle.rules.story(hand.sheet, hand.figure, post, hand.unread)),
        lines=tuple(lines),
        facts={f"Cost{' of all your posts' * (len(at_once) < len(hand.declarations))}, once approved": preview.cost}
        if lines
        else {},
        warnings=tuple(warnings),
        copies=tuple(Copy("If it is an order, reply with a line like this. Your words stay:", x) for x in corrected),
    )


def cause_of(chronicle: Chronicle, action: Action, fault: Fault) -> str:
    """The rules know only of one scene, and cannot say where else a target is."""
    scene, author = chronicle.cast[action.character].scene, chronicle.cast.people.get(action.author)
    for each in visibility.known(chronicle.cast.characters.values(), author):
        if each.scene != scene and is_named_in(fault.line.partition(" - ")[0], each):
            return f"{each.name} is in {chronicle.scene_of(each).name}, and an order cannot reach into another scene."
    return fault.cause


def hidden_on_the_list(character: Character, action: Action) -> list[str]:
    """A warning, if one is due."""
    if action.proof != Proof.LIST or action.secret or visibility.known([character], None):
        return []
    return [f"{character.name} is hidden, so this is played as a secret. But it was posted, and the list has read it."]


def in_brief(card: Card, character: Character) -> str:
    """A reading, for the answer to a command."""
    where = "The story will have" if visibility.known([character], None) else "Secret, while it is hidden"
    words = [f'{where}: "{card.story}"'] if card.story else []
    return " ".join([("; ".join(card.lines) or "no orders") + ".", *words])


def heading(name: str, action: Action) -> str:
    return f"{name}{', in secret' if action.secret else ''}: {spell_stamp(action.moved_from or action.stamp)}"


def far_ahead(scene: Scene, whose: str, stamp: datetime, overt: bool = True) -> list[str]:
    """A warning, if one is due."""
    if not scene.is_far(stamp):
        return []
    moves = "Approving it will move the clock there." if overt else "It is secret, so the clock will not follow it."
    lead = f"{whose}'s stamp, {write_stamp(stamp)}, is {spell_duration(stamp - scene.clock)} ahead of the clock."
    return [f"{lead} {'It waits for that turn.' if scene.length else moves}"]
