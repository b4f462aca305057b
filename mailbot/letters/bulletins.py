"""What goes to the list, and each player's result. It is composed once the whole mail has run, so that every letter
gives the same subject line and deadline, and names nobody whom a later line hid.
"""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from engine.gametime import spell_duration, spell_stamp, write_stamp
from engine.names import listed
from engine.outcomes import Verdict
from mailbot.letters import pages, subjects
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Button, Card, Invitation, Kind, Letter, Page, Passage
from mailbot.letters.wording import spell_time
from mailbot.play import events, visibility
from mailbot.play.cast import Character, CharacterId, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.proposal import Proposal
from mailbot.play.scene import Scene
from mailbot.play.story import PageKind, Part, Record
from mailbot.play.visibility import Sight


def resolution(chronicle: Chronicle, mail: Addressing, proposal: Proposal, clock: datetime | None = None) -> Letter:
    """`clock` is for a draft: the one that approval would leave."""
    page = pages.page_view(PageKind.TURN, proposal.start, proposal.record, None)
    page = replace(page, narration="", pictures=()) if proposal.narration.by_hand else page
    scene, cast = chronicle.scene_after(proposal.record.scene, proposal.setup.cast), chronicle.cast.characters
    players = (cast[each.id] for each in proposal.setup.cast if each.present and not each.npc and each.id in cast)
    others = [chronicle.scene_of(each) for each in players if not each.hidden]
    invitation, buttons = _invitation(chronicle, mail, scene, clock or scene.clock, others)
    return Letter(
        Kind.RESOLUTION,
        subjects.in_scene(chronicle, page.stamp, page.scene),
        buttons=buttons,
        page=page,
        invitation=invitation,
    )


def result(chronicle: Chronicle, mail: Addressing, published: events.TurnPublished, person: Person) -> Letter | None:
    proposal, played = published.proposal, chronicle.cast.played_by(person)
    theirs = _own_parts(proposal.record, person)
    own = tuple(pages.passage(part, Sight.OWN_NUMBERS) for part in theirs)
    sheets = [card for each in played if each.id in published.before for card in _sheet(chronicle, published, each)]
    before = _own_parts(proposal.published.record, person) if proposal.published else []
    had, told = {part.name for part in before}, [pages.passage(part, Sight.OWN_NUMBERS) for part in before]
    gone = tuple(f"{name} no longer acts in that turn." for name in sorted(had - {each.character for each in own}))
    news = (part for part, passage in zip(theirs, own, strict=True) if passage not in told)
    if not (any(_has_more(proposal, part) for part in news) or gone or any(card.lines for card in sheets)):
        return None
    subject = f"Your result{', retconned' if proposal.published else ''}: {spell_stamp(proposal.start)}"
    cards = (
        Card(text=gone, passages=own or _blows_at(played, proposal.record)),
        *sheets,
        Card(copies=subjects.subject_lines(chronicle, mail, person)),
    )
    return Letter(Kind.RESULT, subject, cards, subjects.action_buttons(chronicle, mail, played))


def _blows_at(characters: Sequence[Character], record: Record) -> tuple[Passage, ...]:
    """For someone who did not post, these are why their sheet has changed."""
    names = {each.name for each in characters}
    parts = (x for x in record.parts if visibility.is_public(x) and any(each.target in names for each in x.outcomes))
    return tuple(pages.passage(part, Sight.STORY) for part in parts)


def _sheet(chronicle: Chronicle, published: events.TurnPublished, character: Character) -> list[Card]:
    """Later lines of the approving mail may have changed the sheet again."""
    now, after = chronicle.sheets[character.id], published.after[character.id]
    card = pages.sheet_card(chronicle.rules, character.name, now)
    lines = tuple(pages.sheet_changes(chronicle.rules, published.before[character.id], after))
    if not lines or now == after:
        return [replace(card, lines=lines)]
    return [Card(f"{character.name}, in this turn", lines=lines), replace(card, title=f"{card.title}, as it is now")]


def _has_more(proposal: Proposal, part: Part) -> bool:
    """Than its receipt and the resolution have told. A defender is told in any case what may be done next."""
    rulings = proposal.setup.rulings.orders.get(part.action, {}).values()
    attacked = any(x.target == part.name for y in proposal.record.parts if visibility.is_public(y) for x in y.outcomes)
    return (
        not visibility.is_public(part)
        or any(each.bonus for each in rulings)
        or any(each.cost or each.verdict is Verdict.CANCELLED for each in part.outcomes)
        or (attacked and bool(part.notes or any(each.story and not each.target for each in part.outcomes)))
    )


def _own_parts(record: Record, person: Person) -> list[Part]:
    return [x for x in record.parts if visibility.sight(x.audience, person, as_player=True) is Sight.OWN_NUMBERS]


def approved(published: events.TurnPublished) -> Letter:
    """For the other storytellers."""
    start = published.proposal.start
    what = f"the {'retcon' if published.proposal.published else 'turn'} at {write_stamp(start)}"
    text = f"{published.approver.address} has approved {what}, so your draft of it needs no answer."
    return Letter(Kind.NOTICE, f"Approved: {spell_stamp(start)}", (Card(text=(text,)),))


def announcement(chronicle: Chronicle, mail: Addressing, news: Sequence[events.Announcement]) -> Letter:
    """It invites the players of every scene that it speaks of, under the date of the last."""
    live = [chronicle.scenes[each.scene] for each in news if each.scene in chronicle.scenes] or [chronicle.first_scene]
    scene, told = live[-1], [_tell(chronicle, each) for each in news]
    begun = (at for at, each in enumerate(news) if isinstance(each, events.SceneBegan))
    subject = told[next(begun, 0)][0]
    text, clock = "\n\n".join(text for _, text in told), scene.clock
    page = pages.illustrated(Page(PageKind.ANNOUNCEMENT, write_stamp(clock), spell_stamp(clock), scene.title, text))
    invitation, buttons = _invitation(chronicle, mail, scene, clock, live)
    if scene.due and scene.since != chronicle.now:  # After a pause, the deadline does not begin anew.
        invitation = replace(invitation, deadline=f"Deadline: {spell_time(scene.due)}.")
    return Letter(Kind.ANNOUNCEMENT, subject, buttons=buttons, page=page, invitation=invitation)


def _invitation(
    chronicle: Chronicle, mail: Addressing, scene: Scene, clock: datetime, others: Sequence[Scene]
) -> tuple[Invitation, tuple[Button, ...]]:
    """For one scene, with the subject lines and aspects of some others."""
    invitation, buttons = subjects.invitation(chronicle, mail, scene, clock)
    aspects = {scene.name: invitation.surroundings}
    for other in {each.id: each for each in others if each is not scene}.values():
        more, more_buttons = subjects.invitation(chronicle, mail, other, other.clock)
        aspects[other.name], buttons = more.surroundings, buttons + more_buttons
        surroundings = "; ".join(f"{each} in {name}" for name, each in aspects.items() if each)
        invitation = replace(invitation, subjects=invitation.subjects + more.subjects, surroundings=surroundings)
    return invitation, buttons


def _tell(chronicle: Chronicle, news: events.Announcement) -> tuple[str, str]:
    """A subject and a paragraph."""
    scene = chronicle.scenes.get(news.scene)
    where = f"{scene.name}: " if scene and len(chronicle.scenes) > 1 else ""
    match news:
        case events.Announced(_, text):
            return (scene or chronicle.first_scene).title or "From the storyteller", text
        case events.LoreWritten(_, topic, text):
            return "Lore", f"(Not posted, but anyone can look it up.) {topic}: {text}"
        case events.SceneBegan(id, title, cast, beside):
            cast = tuple(each for each in cast if not scene or chronicle.cast[each].scene == id)
            opening = f"Meanwhile, another scene begins: {title}." if beside else f"A new scene begins: {title}."
            return f"New scene: {title}", opening + (f" In it: {names}." if (names := _names(chronicle, cast)) else "")
        case events.Arrived(_, cast, origin, merged):
            title, names = scene.name if scene else "the next scene", _names(chronicle, cast)
            return f"On to {title}", f"{origin} is now part of {title}." if merged else f"Now in {title}: {names}."
    subject, text = _tell_of_time(news)
    return where + subject, where + text


def _tell_of_time(news: events.Announcement) -> tuple[str, str]:
    match news:
        case events.ClockMoved(_, clock):
            return "The clock moves", f"It is now {spell_stamp(clock)}."
        case events.PaceChanged(_, None):
            return "A change of pace", "Turns are free now: take the time that your action needs."
        case events.PaceChanged(_, length) if length:
            return "A change of pace", f"Each turn now lasts {spell_duration(length)}."
        case events.Paused():
            return "Paused", "The storyteller has paused play. You may still post."
        case events.Resumed():
            return "Play resumes", "The chronicle goes on."
    raise TypeError(f"{type(news).__name__} has no wording.")


def _names(chronicle: Chronicle, cast: Sequence[CharacterId]) -> str:
    return listed(each.name for each in visibility.known((chronicle.cast[id] for id in cast), None))
