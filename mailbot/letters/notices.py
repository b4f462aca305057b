"""The shorter private letters: news of the game, requests, private words and reminders."""

from msgspec.structs import replace

from engine.gametime import spell_duration, spell_stamp, write_stamp
from mailbot.letters import pages, receipts, subjects
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.letters.wording import spell_time, word
from mailbot.play import events, slots, visibility
from mailbot.play.actions import ActionState, Request, RequestKind
from mailbot.play.cast import Person, among
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase
from mailbot.play.scene import UNTITLED
from mailbot.reading.notation import without_pictures

_ALREADY_POSTED = (
    'A new post replaces yours for this turn. To keep your words, reply with "confirm public" and only your orders.'
)


def plain(subject: Phrase, *text: Phrase | str, kind: Kind = Kind.NOTICE) -> Letter:
    return Letter(kind, word(subject), (Card(text=tuple(map(word, text))),))


def _notice(subject: str, *cards: Card, buttons: tuple[Button, ...] = ()) -> Letter:
    return Letter(Kind.NOTICE, subject, cards, buttons)


def character_given(chronicle: Chronicle, mail: Addressing, event: events.CharacterGiven, reader: Person) -> Letter:
    name, sheet = event.character.name, chronicle.sheets[event.character.id]
    card = Card(text=(f"You now play {name}.",), copies=subjects.subject_lines(chronicle, mail, reader))
    return _notice(f"You now play {name}", card, pages.sheet_card(chronicle.rules, name, sheet))


def sheets_changed(chronicle: Chronicle, changes: list[events.SheetChanged], reader: Person) -> Letter | None:
    first, last = ({each.character.id: each for each in order} for order in (changes[::-1], changes))
    cards = [
        Card(chronicle.cast[id].name, lines=tuple(lines))
        for id in last
        if visibility.sees_sheet(reader, chronicle.cast[id])
        and (lines := pages.sheet_changes(chronicle.rules, first[id].before, last[id].after))
    ]
    return _notice("The storyteller has changed your sheet", *cards) if cards else None


def acted_for(chronicle: Chronicle, mail: Addressing, event: events.ActedFor, reader: Person) -> Letter:
    name, words = chronicle.cast[event.action.character].name, visibility.words_for(chronicle, reader, event.action)
    stands = chronicle.archive.actions.get(event.action.id).state == ActionState.STANDS
    text = (f"The storyteller has acted for {name}.{' To do something else, post it yourself.' * stands}",)
    return _notice(f"An action was entered for {name}", Card(receipts.heading(name, event.action), text, story=words))


def challenged(chronicle: Chronicle, mail: Addressing, event: events.Challenged, reader: Person) -> Letter:
    challenge, defender = event.challenge, event.defender
    posts, subject = (
        slots.open_actions(chronicle, chronicle.scene_of(defender)),
        subjects.subject_for(chronicle, mail, defender),
    )
    own = [each for each in posts if (each.character, each.author, each.secret) == (defender.id, reader.id, False)]
    own = own if chronicle.scene_of(defender).length else []  # In free time, an answer is added.
    attack = chronicle.archive.actions.get(challenge.declaration)
    stakes = (challenge.stakes or "not stated") if visibility.words_for(chronicle, reader, attack) else "not told yet"
    card = Card(
        title=f"{challenge.attacker} attacks {defender.name}",
        text=("If you do not answer, your standing order is played.",) if defender.standing else (),
        facts={"Score": f"{challenge.score}, with {challenge.attribute}", "Stakes": stakes},
        warnings=(_ALREADY_POSTED,) if own else (),
        copies=(
            Copy(f"Answer on {mail.list}, as a new mail with this subject:", subject),
            Copy("Defend with any attribute that fits, adding aspects, or back down:", "\n".join(challenge.answers)),
            Copy("Or reply to this letter, with this line above your post:", "confirm public"),
        ),
    )
    post = subjects.repost_button(mail, defender.name, own[0], "") if own else Button("", "", subject, mail.list)
    buttons = (replace(post, label=x.partition(":")[0], body=f"{post.body}\n{x}".strip()) for x in challenge.answers)
    return _notice(f"{defender.name} is attacked", card, buttons=tuple(buttons))


def attack_off(chronicle: Chronicle, mail: Addressing, event: events.AttackCalledOff, reader: Person) -> Letter:
    text = (
        f"{event.attacker.name} no longer attacks {event.defender.name}. A Defend that answers no attack costs nothing."
    )
    return _notice("An attack is off", Card(text=(text,), copies=subjects.subject_lines(chronicle, mail, reader)))


def task_terms(event: events.TaskTimed, named: bool = True) -> list[str]:
    timing, name = event.timing, f'"{event.timing.task}"' if named else "The task"
    terms = [f"{name} takes {spell_duration(timing.usual)}."]
    if timing.rushed:
        terms.append(
            f"A score of {event.winning} does it in {spell_duration(timing.rushed)}, which needs {event.cost} AP."
        )
    return terms


def task_timed(chronicle: Chronicle, mail: Addressing, event: events.TaskTimed, reader: Person) -> Letter:
    named = bool(visibility.words_for(chronicle, reader, event.action))
    line = f"Task: TRAIT + TRAIT, rush{f', {event.cost} AP' * bool(event.cost)}{f' - {event.timing.task}' * named}"
    copies = (
        (Copy("To rush it, post it again like this, with the same traits as before:", line),)
        if event.timing.rushed
        else ()
    )
    card = Card(text=tuple(task_terms(event, named)), copies=copies)
    return _notice(f"{chronicle.cast[event.action.character].name}'s task", card)


def told(chronicle: Chronicle, mail: Addressing, event: events.Told, reader: Person) -> Letter:
    copies = (Copy("To answer in private, reply:", "ask ..."),)
    card = Card(
        f"For {event.character.name}'s player, in private",
        story=without_pictures(event.text),
        copies=copies,
        pictures=pages.pictures_in(event.text),
    )
    return _notice("A word from the storyteller", card, buttons=(Button("Answer", "ask "),))


def asked(chronicle: Chronicle, mail: Addressing, event: events.Asked, reader: Person) -> Letter:
    asker = word(chronicle.cast.title_of(event.asker))
    answers = [f"tell {character.name}: " for character in chronicle.cast.main_characters(event.asker)[:1]]
    copies = tuple(Copy("To answer in private, reply:", f"{line}...") for line in answers)
    if not answers:
        copies = (Copy(f"To answer, write to {event.asker.address}."),)
    card = Card(f"{asker} asks", story=event.text, copies=copies)
    return _notice(f"A question from {asker}", card, buttons=tuple(Button("Answer", line) for line in answers))


def summary(chronicle: Chronicle, request: Request) -> str:
    if request.action:
        action = chronicle.archive.actions.get(request.action)
        name, stamp = chronicle.cast[action.character].name, write_stamp(action.stamp)
        what = f"to let in {name}'s {'secret ' * action.secret}action for {stamp}"
    elif request.kind == RequestKind.JOIN:
        npc = among(request.npc, visibility.known(chronicle.cast.characters.values(), None))
        what = f"to play {request.npc}{', who is an NPC now' if npc else ''}"
    elif request.kind == RequestKind.SHEET:
        what = f"for this sheet to be {request.npc}'s"
    else:
        what = f"to bring in an NPC, {request.npc}" if request.npc else "for something to have been so"
    return (
        f"Request {request.number}: {word(chronicle.cast.title_of(chronicle.cast.people[request.asker]))} asks {what}"
    )


def request_opened(chronicle: Chronicle, mail: Addressing, event: events.RequestOpened, reader: Person) -> Letter:
    request, number = event.request, event.request.number
    agree = Copy("To agree, reply:", f"allow {number}")
    action = chronicle.archive.actions.get(request.action) if request.action else None
    if action and (page := chronicle.turn_at(action.stamp, action.character)):
        which = f" - {page.record.title or UNTITLED}" if len(chronicle.turns_at(action.stamp)) > 1 else ""
        lines = f"retcon {chronicle.stamp_to_copy(action.stamp)}{which}\nadmit {chronicle.cast[action.character].name}"
        agree = Copy("To reopen that turn and let it in, reply:", lines)
    card = Card(summary(chronicle, request), story=request.text, copies=(agree, Copy("To refuse:", f"deny {number}")))
    buttons = Button(f"Allow {number}", f"allow {number}"), Button(f"Deny {number}", f"deny {number}")
    return _notice(f"Request {number}", card, buttons=buttons)


def request_answered(chronicle: Chronicle, mail: Addressing, event: events.RequestAnswered, reader: Person) -> Letter:
    request, verdict = event.request, "allowed" if event.allowed else "denied"
    story = f"{request.npc}: {request.text}" if request.npc else request.text
    return _notice(
        f"Your request was {verdict}", Card(text=(f"The storyteller has {verdict} your request:",), story=story)
    )


def player_reminded(chronicle: Chronicle, mail: Addressing, event: events.PlayerReminded, reader: Person) -> Letter:
    text = [f"The table is waiting for you. The deadline is {spell_time(event.deadline)}."]
    for character in event.characters:
        text.append(
            f"After that, {character.name} {'plays the standing order' if character.standing else 'does nothing'}."
        )
    copies = *subjects.subject_lines(chronicle, mail, reader), Copy("If you cannot play for now, reply:", "away")
    buttons = *subjects.action_buttons(chronicle, mail, event.characters), Button("Do not wait for me", "away")
    subject = f"Your turn: {spell_stamp(chronicle.scene_of(event.characters[0]).clock)}"
    return Letter(Kind.REMINDER, subject, (Card(text=tuple(text), copies=copies),), buttons)


def nobody_posted(chronicle: Chronicle, mail: Addressing, event: events.NobodyPosted, reader: Person) -> Letter:
    text = f"The deadline for {write_stamp(event.clock)} has passed, and nobody has posted. The turn stays open."
    copies = Copy("To prompt the table, reply with text under:", "announce:"), Copy("To resolve it anyway:", "draft")
    return _notice(
        subjects.in_scene(chronicle, "Nobody has posted", chronicle.scenes[event.scene].title),
        Card(text=(text,), copies=copies),
    )


def draft_waiting(chronicle: Chronicle, mail: Addressing, event: events.DraftWaiting, reader: Person) -> Letter:
    stamp = chronicle.stamp_to_copy(event.start)
    command = f"retcon {stamp}" if event.retcon else "draft"
    text = f"The draft for {stamp} is waiting. Nothing is posted until you reply to that draft with: approve"
    card = Card(text=(text,), copies=(Copy("To be sent it again, reply:", command),))
    return Letter(
        Kind.REMINDER,
        subjects.in_scene(chronicle, "A draft is waiting", chronicle.scene_after(event.scene, ()).title),
        (card,),
        (Button("Send it again", command),),
    )


def config_changed(changes: list[Phrase]) -> Letter:
    return _notice(
        "The config has changed", Card(text=("The owner has changed the config:",), lines=tuple(map(word, changes)))
    )
