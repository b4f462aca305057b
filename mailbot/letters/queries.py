"""Letters about mail that was not simply taken: requests to confirm, hints, and strangers' posts."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from engine.gametime import write_stamp
from mailbot.letters import receipts
from mailbot.letters.subjects import CONFIRM, NOT_ME, Addressing, action_buttons, as_body, subject_lines
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.letters.wording import excerpt, opening, word
from mailbot.play.actions import Action
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase, say


def please_confirm(why: Phrase, *cards: Card) -> Letter:
    text = f"{word(why)} If it was yours, reply: confirm", "If it was not, ignore this, or reply: not me"
    return Letter(Kind.CONFIRM, "Please confirm", (Card(text=text), *cards), (CONFIRM, NOT_ME))


def confirm_action(chronicle: Chronicle, action: Action, why: Phrase) -> Letter:
    entered = replace(action, id=chronicle.archive.actions.last_id() + 1)
    beside = receipts.with_its_fellows(chronicle, action, chronicle.cast.people[action.author])[1:]
    story = chronicle.rules.grammar.split(action.text).prose
    card = replace(receipts.reading(chronicle, entered, beside), story=story, copies=())
    return please_confirm(why, card)


def _hint(card: Card, buttons: Iterable[Button]) -> Letter:
    return Letter(Kind.HINT, "That was not taken as an action", (card,), tuple(buttons))


def near_miss(causes: Iterable[Phrase | str], text: str, subjects: Sequence[str], to: str, held: bool) -> Letter:
    """A corrected subject. If the post is `held`, `confirm` is enough."""
    copies = [Copy("Send it again under this subject:", "\n".join(subjects))]
    copies += [Copy("Or have me enter it under that subject. Reply:", "confirm")] * held
    card = Card(text=(" ".join(map(word, causes)),), story=excerpt(text), copies=tuple(copies))
    return _hint(card, [*[CONFIRM] * held, Button("Send it again", as_body(text), subjects[0], to)])


def only_talk(chronicle: Chronicle, mail: Addressing, person: Person, text: str, is_reply: bool) -> Letter:
    why = 'A post whose subject has "Re:"' if is_reply else "A post without a name and a stamp in its subject"
    enter = Copy("To enter your newest such post in the open turn, reply:", "confirm")
    copies = enter, *subject_lines(chronicle, mail, person)
    card = Card(text=(f"{why} is discussion, so this is not played:",), story=excerpt(text), copies=copies)
    return _hint(card, [CONFIRM, *action_buttons(chronicle, mail, chronicle.cast.played_by(person))])


def public_or_secret(chronicle: Chronicle, mail: Addressing, person: Person, text: str) -> Letter:
    making_it_public = "add these orders to your public post"
    if chronicle.rules.grammar.split(text).prose:
        making_it_public = "make it your public post for this turn" if chronicle.scene_for(person).length else "post it"
    card = Card(
        text=("This came to me in private, and the list has not read all of it. Is it meant to be public?",),
        story=excerpt(text),
        copies=(
            Copy(f"To {making_it_public}, reply:", "confirm public"),
            Copy("To make it a secret one:", "confirm secret"),
            *subject_lines(chronicle, mail, person),
        ),
    )
    return _hint(card, [Button("Make it public", "confirm public"), Button("Make it secret", "confirm secret")])


def stranger(address: str, name: str) -> Letter:
    what = f"posted an action for {name}. It was not entered" if name else "written to the list. It was not passed on"
    command = f"address {name or 'NAME'} {address}"
    copies = Copy("If that is a player's other address, reply:", command), Copy("To ask them in:", f"invite {address}")
    card = Card(text=(f"{address} is not at this table, and has {what}.",), copies=copies)
    return Letter(Kind.NOTICE, "A post from an unknown address", (card,), (Button("Take the address in", command),))


def as_question(text: str, is_guest: bool) -> Letter:
    copies = [Copy("To send it to the storyteller, reply:", "confirm"), Copy("For my commands, reply:", "help")]
    copies += [
        Copy("To ask for a part in the game, reply with this, and your sheet below it:", "join NAME:"),
        Copy("To say no to the invitation:", "leave"),
    ] * is_guest
    card = Card(
        text=("I am a program, and found no command in your mail. Nobody has read it yet:",),
        story=text,
        copies=tuple(copies),
    )
    return Letter(
        Kind.CONFIRM, "Your words have not gone to the storyteller yet", (card,), (Button("Send it on", "confirm"),)
    )


def new_address(title: str, address: str) -> Letter:
    """Whoever gets it may be a stranger, so it names nobody."""
    text = f"Someone who plays in {title} has asked to have their mail sent to {address} from now on."
    copies = Copy("If that was you, reply:", "confirm"), Copy("If it was not, ignore this. No more will come.")
    return Letter(Kind.CONFIRM, "Confirm your new address", (Card(text=(text,), copies=copies),), (CONFIRM,))


def stray(address: str, text: str) -> Letter:
    card = Card(
        text=(f"A reply to one of your letters came from {address}, which I do not know. It is not done yet:",),
        story=text,
        copies=(
            Copy("If that address is yours, I add it and run the mail when you reply:", "confirm"),
            Copy("If it is not, someone has seen that letter. To cancel its key, reply:", "not me"),
        ),
    )
    return Letter(Kind.CONFIRM, "A reply came from another address", (card,), (CONFIRM, NOT_ME))


def lost_post(what: Phrase, why: Phrase) -> Letter:
    card = Card(
        text=(word(what), word(why)),
        copies=(Copy("If the players do not get it, mend the cause and reply:", "repost"),),
    )
    return Letter(Kind.NOTICE, word(say("lost_post_subject")), (card,), (Button("Post it again", "repost"),))


def halted(clock: datetime, approver: str, text: str) -> Letter:
    said = (
        "The bot was restored from a backup, and has been playing the mail since then again. "
        f"It has come to an approval by {approver} of a draft that it cannot reproduce. "
        "A command from the shell, an edit of the config, or mail that is no longer in the mailbox has changed it.",
        f"The game stands at {write_stamp(clock)}, and all later mail is held."
        + " Nothing of this mail has been done:" * bool(text),
    )
    copies = (
        Copy(
            "A draft follows. Put back what is missing, add the story as the list has it, and reply to it:",
            "approve",
        ),
        Copy(
            "That posts the turn again, and lets later mail in, up to the next such approval. To go on without it:",
            "resume",
        ),
    )
    return Letter(Kind.NOTICE, "The restored game needs you", (Card(text=said, story=text, copies=copies),))


def halted_for_dns(author: str) -> Letter:
    said = (
        "The bot was restored from a backup, and has been playing the mail since then again. "
        f"It has come to a mail from {author} whose signature it cannot check: DNS is down, or the key is gone.",
        "All later mail is held. If a signature fails the next try too, its author is asked to confirm.",
    )
    card = Card(text=said, copies=(Copy("Ask the list's owner to see to DNS, and then reply:", "resume"),))
    return Letter(Kind.NOTICE, "The restored game needs you", (card,))


def with_remarks(letter: Letter, remarks: Iterable[Phrase], guessed: str, left_out: str, in_doubt: bool) -> Letter:
    """What was not taken of the mail that the letter answers."""
    text = [f"Left out, as it is your signature or was added on the way: {opening(left_out, 200)}"] if left_out else []
    text += [f"Left out, as it looks like a signature, a notice or a quote: {opening(guessed, 400)}"] if guessed else []
    # Any other letter that offers `confirm` means something else by it.
    can_put_back = (
        (guessed or (left_out and in_doubt)) and letter.kind == Kind.RECEIPT and CONFIRM not in letter.buttons
    )
    copies = (Copy("If that is part of your story, reply:", "confirm"),) if can_put_back else ()
    card = Card(text=tuple(text), warnings=tuple(map(word, remarks)), copies=copies)
    return replace(letter, cards=(*letter.cards, card), routine=letter.routine and not (guessed or card.warnings))
