"""Mail to a list that the bot itself is. It goes to the other members, unless there is any doubt that it should."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import dropwhile

from engine.flow import ASIDE
from mailbot.commands import courtesy
from mailbot.commands.asides import aside_in
from mailbot.commands.command import Trait
from mailbot.commands.likeness import Likeness, command_in_story, likeness
from mailbot.commands.steps import recognise
from mailbot.commands.vetting import quotes_in
from mailbot.games import Game
from mailbot.intake import wordless
from mailbot.intake.subjects import read_claim
from mailbot.letters import notices, relays
from mailbot.letters.envelope import POST_ID
from mailbot.letters.views import Kind
from mailbot.letters.wording import excerpt
from mailbot.play import visibility
from mailbot.play.cast import Person, Role
from mailbot.play.phrases import Phrase, say
from mailbot.reading import Mail
from mailbot.reading.quotes import without_keys
from mailbot.store.rows import Arrival
from mailbot.trust import contents, relaying

_ASKED = "For the list, and held until its author confirms it."
_GM = r"(?:the )?(?:gm|st|dm|storyteller)"
_IN_PRIVATE = rf"privately|in private|{_GM} only|(?:just|only) for {_GM}"
# A label that opens a line, or a remark in brackets.
_MARKED_PRIVATE = re.compile(
    rf"(?im)^\W{{0,3}}(?:(?:in )?secret(?:ly| action)?|private|(?:to|for) {_GM}(?: only)?|{_IN_PRIVATE})\W{{0,2}}:.*"
    rf"|^\W{{0,3}}(?:p\.? ?s|ooc|btw)\b[^:\n]{{0,40}}\b(?:private(?:ly)?|secret(?:ly)?|only|{_GM})\b[^:\n]{{0,20}}:.*"
    rf"|[(\[](?:secret|private|[^()\[\]\n]{{0,60}}\b(?:{_IN_PRIVATE})\b[^)\]\n]{{0,500}})[)\]]"
)
_POSTSCRIPT = re.compile(r"(?im)^\W{0,3}p\.? ?s\b")
# Plays a post, given any reason to hold it, and returns its fate.
Play = Callable[[Mail, Phrase | None], str]


def take(game: Game, author: Person, arrival: Arrival, mail: Mail, doubt: Phrase | None, play: Play | None) -> str:
    """`doubt` is about its sender. With no `play`, its subject names another chronicle. Returns the mail's fate."""
    games, claim = game.games, read_claim(game.chronicle, author, mail.subject)
    if author.role == Role.GUEST:
        return _turn_back(game, author, say("guests_do_not_post"))
    if fate := wordless.answer(game, author, mail):
        return fate
    is_tagged = not mail.subject.chronicle or game.directory.tagged(mail.subject.tags) == game.id
    is_post = bool(play and is_tagged and claim.stamp and not mail.subject.reply) and (
        claim.character is not None or (author.storyteller and not mail.subject.character)
    )
    mail, secret = _vetted(game, author, mail, is_post) if play else (mail, say("names_another_chronicle"))
    text, prompt = contents.post_in(game, author, mail), games.prompt
    if not text:
        return _turn_back(game, author, say("nothing_to_relay", bot=game.mail.bot))
    if (why := secret or doubt) and not is_post:
        games.prompt = prompt._replace(unproven=bool(doubt))
        letter = relays.held(game.mail, why, mail.subject, text, may_be_private=bool(secret))
        game.send(author, letter, relaying.hold(game, author, text, arrival.id))
        return _ASKED
    fate = play(mail, secret) if play and is_post else ""
    if is_post and (why or any(each.open for each in game.records.held_posts.from_mail(arrival.id))):
        relaying.hold(game, author, text, arrival.id)
        return fate
    relaying.relay(game, author, mail, text, arrival.id)
    if not is_post:
        _tell_what_was_left_out(game, author, mail, text, arrival.id)
    return f"{fate or (play and play(mail, None))} It is relayed."


def _turn_back(game: Game, author: Person, why: Phrase) -> str:
    game.send(author, notices.plain(say("not_relayed_subject"), say("not_relayed", why=why), kind=Kind.ANSWER))
    return "For the list, and not relayed. Its author is told why."


def _tell_what_was_left_out(game: Game, author: Person, mail: Mail, text: str, number: int) -> None:
    """Talk has no receipt to say so. Someone may well mean to give the table their phone number."""
    prompt, whole = game.games.prompt, contents.unsigned(mail.unguessed, author.signature)[0]
    left_out = "" if text.startswith(whole) else prompt.guessed
    if mail.subject.is_forward and len(mail.whole.split()) > len(mail.uncut.split()):
        whole, left_out = without_keys(mail.whole), excerpt(without_keys(mail.whole).removeprefix(mail.text), 2000)
    elif _POSTSCRIPT.search(mail.left_out):
        whole, left_out = mail.uncut, mail.left_out
    game.games.prompt = prompt._replace(remarks=(), guessed="", left_out="")
    if left_out:
        game.send(author, relays.trimmed(left_out, prompt.remarks), relaying.hold(game, author, whole, number))
    elif prompt.remarks:
        game.send(author, relays.trimmed("", prompt.remarks))


def _vetted(game: Game, author: Person, mail: Mail, is_post: bool) -> tuple[Mail, Phrase | None]:
    """The mail without any private letter that was pasted into it, and why it may not be meant for everyone."""
    chronicle, text = game.chronicle, mail.text
    quoted, pasted = (
        quotes_in(game, author, mail.keys, f"{text}\n\n{mail.subject.rest}") if author.storyteller else ([], None)
    )
    if pasted is not None or mail.key or mail.quotes_private_letter or game.records.keys.find(mail.keys):
        return replace(mail, text=text[:pasted].rstrip()), say("holds_a_private_letter")
    if all(game.directory.relays.get(each) != game.id for each in mail.addressed):
        return mail, say("list_is_in_bcc")
    marked = _MARKED_PRIVATE.search(f"{mail.subject.rest}\n{text}") or ASIDE.search(text)
    if line := (marked[0] if marked else _command_in(game, author, text, is_post)):
        return mail, say("looks_like_a_command", line=line)
    # For a player, a question about a hidden name would give it away.
    doubts = quoted or visibility.doubts_in(chronicle, [text, mail.subject.rest]) if author.storyteller else []
    if doubts:
        return mail, say("may_hold_a_secret", words=doubts[0].words)
    character = read_claim(chronicle, author, mail.subject).character
    return mail, say("may_hold_a_secret", words=character.name) if character and character.hidden else None


def _command_in(game: Game, author: Person, text: str, is_post: bool) -> str:
    """The line that a mail opens with, if it may be a command. A storyteller's private word counts wherever it is."""
    cast = visibility.known(game.chronicle.cast.characters.values(), author)
    places = (aside_in(text, cast), command_in_story(text, cast)) if author.storyteller else ()
    if found := [at for at in places if at is not None]:
        return text[min(found) :].strip().partition("\n")[0]
    lines = (line.strip()[:2000] for line in text.split("\n", 2 * courtesy.LONGEST_GREETING))
    if not (first := next(dropwhile(lambda line: not line or courtesy.greets(line, cast), lines), "")):
        return ""
    command, like = recognise(first, author)[0], likeness("", first, cast)
    if command and Trait.LOOSE in command.traits:
        # `Ask the guard` may open a story, and a phone gives a question for the storyteller the same capital.
        is_terse = first[0].islower() or ":" in first.partition(" ")[0]
        is_likely = Trait.PROSE in command.traits or like is not Likeness.PROSE
        return first if is_likely and (is_terse or not is_post) else ""
    return first if like is Likeness.CERTAIN or (command and like is Likeness.DOUBTFUL and not is_post) else ""


def answers_a_post(game: Game, mail: Mail) -> bool:
    """Whether a mail to the bot alone may have been meant for the list, whose address is so like the bot's."""
    return game.settings.relay and not mail.key and any(POST_ID.search(id.encode()) for id in mail.thread[-1:])


def ask_for_whom(game: Game, author: Person, mail: Mail, number: int) -> bool:
    """Returns whether it did: commands are plainly for the bot."""
    if _command_in(game, author, mail.text, is_post=False) or not (text := contents.post_in(game, author, mail)):
        return False
    game.send(author, relays.for_whom(game.mail, mail.subject, text, author), relaying.hold(game, author, text, number))
    return True
