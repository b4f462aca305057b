"""Where the bot is the list: a member's mail as the others get it, and what they are asked when it waits."""

from engine.names import fold
from mailbot.letters import pages
from mailbot.letters.subjects import CONFIRM, NOT_ME, Addressing, as_body
from mailbot.letters.views import Button, Card, Copy, Kind, Letter
from mailbot.letters.wording import word
from mailbot.play import visibility
from mailbot.play.cast import Person, meant
from mailbot.play.chronicle import Chronicle
from mailbot.play.phrases import Phrase, say
from mailbot.reading import KEY, Subject
from mailbot.reading.notation import without_pictures


def relay(chronicle: Chronicle, mail: Addressing, author: Person, subject: Subject, text: str) -> Letter:
    speaker, line = _speaker(chronicle, author, subject), subject_of(mail, subject)
    card = Card(f"{speaker}: {line}", story=without_pictures(text), pictures=pages.pictures_in(text))
    return Letter(Kind.RELAY, line, (card,), speaker=speaker)


def subject_of(mail: Addressing, subject: Subject) -> str:
    line = KEY.sub("", subject.line).replace(" ()", "").rstrip(" -")
    return line if fold(mail.title) in map(fold, subject.tags) else f"[{mail.title}] {line}".strip()


def _speaker(chronicle: Chronicle, author: Person, subject: Subject) -> str:
    own = visibility.known(chronicle.cast.controlled_by(author), None)
    if named := meant(subject.character, own) if subject.character and not subject.reply else None:
        return f"{named.name} ({word(say('storyteller'))})" if named.player not in (None, author.id) else named.name
    if author.storyteller:
        several = len(chronicle.cast.storytellers()) > 1
        return f"{word(say('storyteller'))} {author.address.partition('@')[0] * several}".strip()
    return min(own, key=lambda each: each.npc).name if own else author.address.partition("@")[0]


def held(mail: Addressing, why: Phrase, subject: Subject, text: str, may_be_private: bool) -> Letter:
    shown = Card(subject_of(mail, subject), story=without_pictures(text), pictures=pages.pictures_in(text))
    copies = [Copy(word(say("to_relay_it")), "confirm")]
    copies += [Copy(word(say("to_keep_it_private", bot=mail.bot)))] * may_be_private
    cards = Card(text=(word(say("not_relayed", why=why)),)), shown, Card(copies=tuple(copies))
    other = Button("Send it to the bot alone", as_body(text)) if may_be_private else NOT_ME
    return Letter(Kind.CONFIRM, word(say("not_relayed_subject")), cards, (CONFIRM, other))


def for_whom(mail: Addressing, subject: Subject, text: str, reader: Person) -> Letter:
    private = say("to_tell_instead") if reader.storyteller else say("to_ask_instead")
    line = "tell NAME: ..." if reader.storyteller else "ask"
    copies = Copy(word(say("to_relay_it")), "confirm"), Copy(word(private), line)
    shown = Card(subject_of(mail, subject), story=without_pictures(text), copies=copies)
    cards = Card(text=(word(say("answers_a_post", list=mail.list)),)), shown
    return Letter(Kind.CONFIRM, word(say("for_whom_subject")), cards, (CONFIRM,))


def trimmed(left_out: str, remarks: tuple[Phrase, ...]) -> Letter:
    text = (word(say("relayed_without")),) if left_out else (word(say("relayed_but")),)
    copies = (Copy(word(say("to_relay_it_whole")), "confirm"),) if left_out else ()
    card = Card(text=text, story=left_out, warnings=tuple(map(word, remarks)), copies=copies)
    return Letter(Kind.HINT, word(say("trimmed_subject")), (card,))
