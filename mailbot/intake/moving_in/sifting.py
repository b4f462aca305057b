"""Which of an archive's mails are the story. Only what is known to have gone to the list is taken."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import NamedTuple

from engine import Mistake
from engine.gametime import read_stamp
from engine.names import LONGEST_NAME, fold
from mailbot.games import Game
from mailbot.intake.moving_in import pipermail
from mailbot.intake.moving_in.archives import Found
from mailbot.play.cast import Character, among
from mailbot.play.story import Version
from mailbot.reading import KEY, Attachment, Mail, Refused, read_mail
from mailbot.reading.headers import Headers
from mailbot.reading.keys import find_marker
from mailbot.reading.message import Message, head_of
from mailbot.trust.contents import unsigned

_DRAFT_LABEL = re.compile(r"(?i)(?:^|,)\s*drafts?\s*(?:,|$)")
_CORRECTION = re.compile(
    r"(?i)\b(?:correct|revis|retcon|edit|fix|updat|amend|again|resen[dt]|final|(?:v|take |version )\d)\w*|\W"
)
_LONGEST_BARE_NAME = 3  # words


class Reason(Enum):
    UNREADABLE = auto()
    OWN = auto()
    ROBOT = auto()
    DRAFT = auto()
    TALK = auto()
    NOT_TO_THE_LIST = auto()
    KEY = auto()
    OTHER_TAG = auto()
    BAD_STAMP = auto()
    FROM_START = auto()
    NO_STORYTELLER = auto()
    NO_WORDS = auto()
    REPLACED = auto()
    OTHERS_CHARACTER = auto()


class Skipped(Exception):
    """`details` are shown to the owner, who may be a player. So they hold nothing of what private mail says."""

    def __init__(self, reason: Reason, *details: str) -> None:
        self.reason, self.details = reason, details


class Post(NamedTuple):
    """One with no name is a resolution."""

    name: str
    text: str
    version: Version
    attachments: tuple[Attachment, ...]
    # What its subject says after the stamp: a scene's title, or `part 2`.
    heading: str = ""


class Sieve:
    """Takes mail after mail, and keeps the latest post for each character and stamp. It needs no transaction."""

    def __init__(self, game: Game, lists: Iterable[str], storytellers: Iterable[str]) -> None:
        settings, first = game.settings, game.records.pages.first_turn(game.id)
        self.cast, self.own = game.chronicle.cast, game.directory.own
        # The config's start may have been changed after play began.
        self.start = min(settings.start, first.start) if first else settings.start
        self.former_lists = set(lists)
        self.lists = {settings.list, *lists}
        self.storytellers = {*storytellers, *(each for one in self.cast.storytellers() for each in one.addresses)}
        self.titles = set(map(fold, (settings.title, *settings.formerly)))
        self.needs_tag = any(x.list in self.lists for x in game.games.config.chronicles if x is not settings)
        # Addresses that are somebody's, so that mail to them is private.
        self.people = {*self.own, *storytellers, *(x for person in self.cast.people.values() for x in person.addresses)}
        self.posts: dict[datetime, dict[str, Post]] = defaultdict(dict)
        self._resolutions: dict[datetime, dict[str, Post]] = defaultdict(dict)
        self.skipped = Counter[Reason]()
        self.details: dict[Reason, Counter[str]] = defaultdict(Counter)
        self.mails, self._date = 0, 0
        self._characters: dict[str, Character | None] = {}

    def take(self, found: Found) -> None:
        self.mails += not found.trouble or bool(found.raw)
        try:
            self._keep(*self._post_in(found))
        except Refused as refusal:
            self._skip(Reason.UNREADABLE, f"{found.place}: {refusal.reason}")
        except Skipped as skipped:
            self._skip(skipped.reason, *skipped.details)

    def check_lists(self) -> None:
        """To take a person for the list would publish every secret that was sent to them."""
        if address := min(self.former_lists & self.people, default=None):
            raise Mistake(
                f"--list: {address} is a person's address or the bot's, and mail to it is secret. Nothing was imported."
            )

    def likely_lists(self) -> list[str]:
        """Where the posts went that did not go to the list, the commonest first."""
        return [each for each, _ in self.details[Reason.NOT_TO_THE_LIST].most_common() if each not in self.people]

    def who(self, name: str) -> str:
        """The same for all the ways to write one character's name."""
        character = self._character(name) if name else None
        return fold(character.name if character else name)

    def _character(self, name: str) -> Character | None:
        if name not in self._characters:
            self._characters[name] = among(name, self.cast.characters.values())
        return self._characters[name]

    def _skip(self, reason: Reason, *details: str) -> None:
        self.skipped[reason] += 1
        self.details[reason].update(details)

    def _keep(self, stamp: datetime, post: Post) -> None:
        posts = self.posts[stamp]
        kept, who = (posts, self.who(post.name)) if post.name else (self._resolutions[stamp], post.heading)
        # Of two with the same Date, the one further down the archive is the later.
        *lost, kept[who] = sorted(
            [kept[who], post] if who in kept else [post], key=lambda each: (each.version, len(each.attachments))
        )
        for each in lost:
            self._skip(Reason.REPLACED if each.version[0] == kept[who].version[0] else Reason.OTHERS_CHARACTER)
        if not post.name:
            posts[""] = _joined(kept.values())

    def _post_in(self, found: Found) -> tuple[datetime, Post]:
        if found.trouble:
            raise Refused(found.trouble)
        headers = Message(head_of(found.raw)).headers
        archived = pipermail.restored(found.raw, headers) if found.in_mbox else None
        mail = read_mail(archived or found.raw)
        # A mail with no Date goes by the one above it.
        self._date = _date_in(headers) or self._date
        self._note_person(mail)
        self._check_is_post(mail, found.draft or _is_draft(headers))
        self._check_is_public(mail, bool(archived))
        stamp, name, person = self._stamp(mail, found.place), mail.subject.character, self.cast.person_at(mail.author)
        if not name and mail.author not in self.storytellers:
            raise Skipped(Reason.NO_STORYTELLER, *filter(None, [mail.sender]))
        text = unsigned(mail.with_own_quotes, person.signature if person else ())[0]
        if not (text or any(each.is_picture for each in mail.attachments)):
            raise Skipped(Reason.NO_WORDS, found.place)
        character = self._character(name) if name else None
        rightful = mail.author in self.storytellers or bool(person and character and character.player == person.id)
        heading = fold(_CORRECTION.sub("", mail.subject.rest.partition(mail.subject.stamp or "")[2]))
        return stamp, Post(name or "", text, (rightful, self._date), mail.attachments, heading)

    def _note_person(self, mail: Mail) -> None:
        """A list may put itself in From, but only of mail that is addressed to it."""
        to_others = mail.recipients and mail.author not in mail.recipients
        if mail.author and to_others and not (mail.automatic or mail.digest):
            self.people.add(mail.author)

    def _check_is_post(self, mail: Mail, draft: bool) -> None:
        subject = mail.subject
        if mail.own or mail.author in self.own:
            raise Skipped(Reason.OWN)
        if mail.automatic or mail.digest or mail.recall:
            raise Skipped(Reason.ROBOT)
        if draft:
            raise Skipped(Reason.DRAFT)
        if subject.reply or not subject.stamp or (subject.character and not self._is_name(subject.character, mail)):
            raise Skipped(Reason.TALK)

    def _is_name(self, words: str, mail: Mail) -> bool:
        """With no cast to go by, "Who is free on 01/02/08 19:00?" must not become a character."""
        set_apart = mail.subject.rest.partition(mail.subject.stamp or "")[0].rstrip() != words
        looks_it = len(words) <= LONGEST_NAME and (set_apart or len(words.split()) <= _LONGEST_BARE_NAME)
        return bool(fold(words)) and (looks_it or self._character(words) is not None)

    def _check_is_public(self, mail: Mail, archived: bool) -> None:
        subject = mail.subject
        if not archived and self.lists.isdisjoint(mail.recipients or mail.lists):
            raise Skipped(Reason.NOT_TO_THE_LIST, *(mail.recipients & mail.lists or mail.recipients or mail.lists))
        if mail.key or KEY.search(subject.line) or find_marker(mail.whole) is not None:
            raise Skipped(Reason.KEY)
        if self.titles.isdisjoint(map(fold, subject.tags)) and (subject.chronicle or self.needs_tag):
            raise Skipped(Reason.OTHER_TAG, f"[{subject.chronicle}]" if subject.chronicle else "no tag")

    def _stamp(self, mail: Mail, place: str) -> datetime:
        try:
            stamp = read_stamp(mail.subject.stamp or "", self.start)
        except Mistake as mistake:
            raise Skipped(Reason.BAD_STAMP, f"{place}: {mistake}") from None
        if stamp >= self.start:
            raise Skipped(Reason.FROM_START)
        return stamp


def _joined(resolutions: Iterable[Post]) -> Post:
    """Those of several scenes, or the parts of a long one, are told in the order that they were sent."""
    told = sorted(resolutions, key=lambda each: each.version)
    files = tuple(file for each in told for file in each.attachments)
    return Post("", "\n\n".join(each.text for each in told), told[-1].version, files)


def _date_in(headers: Headers) -> int | None:
    with suppress(ValueError, OverflowError, IndexError):
        return mktime_tz(date) if (date := parsedate_tz(headers.first("date")[:100])) else None
    return None


def _is_draft(headers: Headers) -> bool:
    labelled = _DRAFT_LABEL.search(headers.first("x-gmail-labels"))
    return bool(labelled) or "x-mozilla-draft-info" in headers or "x-unsent" in headers
