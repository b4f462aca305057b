"""The chronicles during one transaction, each joined to its settings, its records and its letters."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from engine import Mistake, RuleSet, rule_set
from engine.names import fold, suggest, words_of
from mailbot import config
from mailbot.config.values import own_list
from mailbot.letters import notices, queries
from mailbot.letters.dispatch import Dispatch, slip_for
from mailbot.letters.envelope import subject_of
from mailbot.letters.receipts import is_promised
from mailbot.letters.slips import NO_CONTEXT, Context, ItemKind, Slip, about
from mailbot.letters.subjects import Addressing
from mailbot.letters.views import PROMPTED, PUBLIC, Kind, Letter
from mailbot.letters.wording import word
from mailbot.play import pace, slots
from mailbot.play.alarm import Horizon
from mailbot.play.cast import CharacterId, Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Event, OwnerNeeded, PersonLeft
from mailbot.play.phrases import Phrase, say
from mailbot.store.records import Records
from mailbot.store.routes import DIRECT
from mailbot.store.rows import HeldPost, Outgoing, PostKind

log = logging.getLogger(__name__)

MOST_AT_HAND = 100  # chronicles


class Directory:
    """Those of the config's chronicles that have begun, by id, by title and by list."""

    def __init__(self, settings: config.Config, records: Records) -> None:
        stored = records.chronicles.ids()
        self.config = settings
        self.ids: dict[str, str] = {}
        self.settings: dict[str, config.Chronicle] = {}
        for each in settings.chronicles:
            # It is stored under a former title until the bot has seen the new one.
            titles = [fold(title) for title in (each.title, *each.formerly)]
            if id := next((stored[title] for title in titles if title in stored), None):
                self.ids |= dict.fromkeys(titles, id)
                self.settings[id] = each
        # A provider may put the login in From, and replies then go there.
        logins = (server.user.lower() for server in (settings.imap, settings.smtp) if server and server.user)
        self.own = frozenset({settings.address, *(login for login in logins if "@" in login)})
        self.lists: dict[str, list[str]] = {}
        for id, chronicle in self.settings.items():
            self.lists.setdefault(chronicle.list, []).append(id)
        self.outside_lists = {each.list for each in self.settings.values() if not each.relay}
        # Those that the bot itself is. A former title's address goes on working.
        self.relays = {
            address: id
            for id, each in self.settings.items()
            if each.relay
            for address in (each.list, *(own_list(settings.address, title) for title in each.formerly))
        }
        self.lists |= {address: [id] for address, id in self.relays.items()}
        # Mail to these reaches the bot and nobody else.
        self.mailbox = self.own.union(self.relays)
        self.rules_of = cache(lambda id: rule_set(self.settings[id].rules, self.settings[id].house))

    def tagged(self, tags: Iterable[str]) -> str | None:
        return next((self.ids[title] for title in map(fold, tags) if title in self.ids), None)


class Prompt(NamedTuple):
    """The mail in hand, as far as the letters that it causes need to know of it."""

    digest: str = ""
    message_id: str = ""
    # Anyone could have sent it, so what it causes must not use up the day's letters.
    unproven: bool = False
    # It is signed, or holds a key.
    proven: bool = False
    # It may be older than mail that has been handled already.
    out_of_order: bool = False
    # For the first letter that answers it: what was not taken of it, and the words that were cut from a post
    # on a guess, or for certain.
    remarks: tuple[Phrase, ...] = ()
    guessed: str = ""
    left_out: str = ""
    # Whether its writer may want `left_out` back.
    in_doubt: bool = False


class Games:
    def __init__(self, directory: Directory, records: Records, now: float) -> None:
        self.directory, self.config, self.records, self.now = directory, directory.config, records, now
        self.prompt = Prompt()
        self._games: dict[str, Game] = {}

    def __contains__(self, id: str) -> bool:
        """A chronicle that has left the config keeps its data, and is not played."""
        return id in self.directory.settings

    def __getitem__(self, id: str) -> "Game":
        if id not in self._games:
            self._games[id] = Game(id, self)
        return self._games[id]

    def __iter__(self) -> Iterator["Game"]:
        return (self[id] for id in self.directory.settings)

    def release(self) -> None:
        """Save and let go of every chronicle, so that work on many stays small."""
        self.records.chronicles.flush()
        self._games = {}

    def trim(self) -> None:
        if len(self._games) > MOST_AT_HAND:
            self.release()

    def named(self, title: str) -> "Game":
        titles = [chronicle.title for chronicle in self.config.chronicles]
        if id := self.directory.tagged([title]):
            return self[id]
        if fold(title) in map(fold, titles):
            raise Mistake(f"{title} has not begun yet. Run `mailbot run --once` first.")
        raise Mistake(f'There is no chronicle "{title}" in the config.{suggest(title, titles)}')

    def of(self, address: str) -> list["Game"]:
        return [self[id] for id in self.records.chronicles.seats_of(address) if id in self]

    def attend(self, ids: Iterable[str], horizon: Horizon) -> None:
        """Do what time has brought about in these, and let each sleep until there will be more."""
        for id in ids:
            wake = None
            if id in self and not (game := self[id]).chronicle.present.halted:
                wake = pace.attend(game.chronicle, game.settings.settle.total_seconds(), horizon)
                game.write_letters()
            self.records.chronicles.sleep(id, wake)

    def add(self, slip: Slip, ordinal: int = 0) -> None:
        """Every slip goes through here. `ordinal` tells one mail's posts apart."""
        prompt, context = self.prompt, slip.context
        cause = f"{prompt.digest} {ordinal}" if prompt.digest and slip.kind in PUBLIC else prompt.digest
        slip.token = slip.token or cause
        slip.unproven = slip.unproven or (prompt.unproven and slip.kind not in (Kind.DRAFT, *PUBLIC))
        slip.thread = prompt.message_id if slip.kind == Kind.ANSWER else slip.thread
        slip.context = replace(context, cause=prompt.digest) if context.is_about_anything else context
        if slip.kind in PROMPTED and (prompt.remarks or prompt.guessed or prompt.left_out):
            slip.letter = queries.with_remarks(
                slip.letter, prompt.remarks, prompt.guessed, prompt.left_out, prompt.in_doubt
            )
            self.prompt = prompt._replace(remarks=(), guessed="", left_out="")
        self.records.slips.add(slip)

    def write(self, recipient: str, letter: Letter, topic: str = "") -> None:
        """A letter that belongs to no chronicle."""
        self.add(Slip(0, "", None, recipient, letter.kind, letter, topic=topic))

    def report_lost_post(self, post: Outgoing, why: Phrase) -> None:
        if what := self.tell_storytellers_of_lost_post(post, why):
            log.warning("%s", word(what))
            self.tell_owner(say("lost_post_subject"), what, why, say("storytellers_can_repost"))

    def tell_storytellers_of_lost_post(self, post: Outgoing, why: Phrase) -> Phrase | None:
        """Once for each post. Returns what they were told."""
        if post.reported or post.chronicle not in self:
            return None
        self.records.outbox.change(post, reported=True, awaits_echo=False)
        raw = self.records.outbox.kept_contents(post)
        what = say("lost_post", subject=subject_of(raw) if raw else post.kind, list=post.recipient)
        self[post.chronicle].tell_storytellers(queries.lost_post(what, why), about(ItemKind.LETTER, post.id))
        return what

    def tell_owner(self, subject: Phrase, *text: Phrase | str) -> None:
        """Owners often play, so this must hold no subject or text of private mail."""
        self.write(self.config.owner, notices.plain(subject, *text))

    def tell_owner_of_letter(self, letter: Outgoing, subject: Phrase, *text: Phrase) -> None:
        """Trouble with the owner's own letters is only logged: a notice of it would meet the same, for ever."""
        log.warning("%s", word(text[0]))
        if letter.chronicle or letter.recipient != self.config.owner:
            self.tell_owner(subject, *text)


class Game:
    """One chronicle. What happens in it reaches nobody until `write_letters` is called."""

    def __init__(self, id: str, games: Games) -> None:
        self.id, self.games, self.directory, self.records = id, games, games.directory, games.records
        self.settings = self.directory.settings[id]
        self.mail = Addressing(self.settings.title, self.settings.list, games.config.address, self.settings.relay)
        # For proof of sender, a post to the bot's own list is direct mail.
        self.via = DIRECT if self.settings.relay else self.settings.list
        self.events: list[Event] = []
        self._chronicle: Chronicle | None = None

    @property
    def now(self) -> float:
        return self.games.now

    @property
    def rules(self) -> RuleSet:
        return self.directory.rules_of(self.id)

    @property
    def chronicle(self) -> Chronicle:
        """Ask again after a trial has begun or been undone."""
        present = self.records.chronicles.open(self.id)
        if self._chronicle is None or self._chronicle.present is not present or self._chronicle.now != self.now:
            self._chronicle = Chronicle(self.id, present, self.rules, self.records.archive, self.events, self.now)
        return self._chronicle

    @contextmanager
    def trial(self) -> Iterator[Callable[[], None]]:
        """A working copy. Gives a function that undoes the block, events and all."""
        earlier = len(self.events)
        with self.records.trial() as undo_records:

            def undo() -> None:
                undo_records()
                del self.events[earlier:]

            yield undo

    def write_letters(self) -> None:
        """For all that has happened since the last call."""
        if not self.events:
            return
        ordinal = 1
        for slip in Dispatch(self.chronicle, self.mail, self._unconfirmed, self.games.prompt.unproven).slips(
            self.events
        ):
            if is_promised(slip.letter) and self.games.prompt.proven:
                slip.letter = replace(slip.letter, routine=self.chronicle.cast.people[slip.person or 0].quiet)
            for copy in self.copies(slip) if slip.kind in PUBLIC else [slip]:
                self.games.add(copy, ordinal)
            ordinal += slip.kind in PUBLIC
        for event in self.events:
            if isinstance(event, OwnerNeeded):
                self.games.tell_owner(say("needs_you", title=self.settings.title), event.why)
            if isinstance(event, PersonLeft):
                for address in event.person.addresses:
                    if not self.chronicle.cast.person_at(address):
                        self.cancel_letters(address, *Kind)
        self.events.clear()

    def copies(self, post: Slip, but: Person | None = None) -> list[Slip]:
        """One for the list or, where the bot is the list, one for each member."""
        if not self.settings.relay:
            return [post]
        members = (each for each in self.chronicle.cast.members() if each is not but)
        return [replace(post, person=each.id, recipient=each.address) for each in members]

    def send(self, person: Person, letter: Letter, context: Context = NO_CONTEXT) -> None:
        """A letter about mail, and not about something that happened in the game."""
        self.games.add(slip_for(self.id, person, letter, context))

    def tell_storytellers(self, letter: Letter, context: Context = NO_CONTEXT) -> None:
        for storyteller in self.chronicle.cast.storytellers():
            self.send(storyteller, letter, context)

    def go_on(self) -> bool:
        """Handle the mail that was held up after a restore. Returns whether the chronicle was halted."""
        halted, self.chronicle.present.halted = self.chronicle.present.halted, 0
        if halted:
            self.records.inbox.release_held_up()
        return bool(halted)

    def cancel_letters(self, address: str, *kinds: Kind) -> None:
        self.records.slips.cancel(self.id, address, kinds)
        self.records.outbox.cancel(self.id, address, kinds)

    def _unconfirmed(self, turn: int) -> Iterable[str]:
        cast, lines = self.chronicle.cast, []
        for post in self.records.held_posts.waiting(self.id, PostKind.REPLY, PostKind.ACTION):
            author = cast.people.get(int(post.sender))
            if (
                author
                and post.turn == turn
                and not self._was_sent_again(post, author)
                and (post.kind == PostKind.ACTION or self.rules.grammar.split(post.text).lines)
            ):
                who = cast[CharacterId(post.character)].name if post.character else cast.title_of(author)
                lines.append(
                    word(say("unconfirmed_reply" if post.kind == PostKind.REPLY else "unconfirmed_mail", who=who))
                )
        return dict.fromkeys(lines)

    def _was_sent_again(self, post: HeldPost, author: Person) -> bool:
        actions, words = slots.open_actions(self.chronicle, self.chronicle.scene_for(author)), set(words_of(post.text))
        return any(each.author == author.id and words <= set(words_of(each.text)) for each in actions)
