"""Sealing slips into the outbox: each letter gets its key, and is rendered into the bytes that every try will send."""

import logging
from functools import partial

from msgspec.structs import replace

from mailbot.assistant import A_BACKLOG, Assistant
from mailbot.games import Game, Games
from mailbot.letters import drafts, notices, receipts
from mailbot.letters.enclosures import pictures_in
from mailbot.letters.envelope import Thread, seal, size_without_pictures, with_attachments
from mailbot.letters.rendering import Letterhead, fault_in_template, tagged
from mailbot.letters.shortening import shortened, weight
from mailbot.letters.slips import Context, Slip
from mailbot.letters.views import PUBLIC, Kind, Letter
from mailbot.letters.wording import word
from mailbot.outbox import riding
from mailbot.outbox.errands import Errands, StillOut
from mailbot.outbox.merging import Bundle, bundle
from mailbot.outbox.minting import Mint, copy_id, post_id, topic_of
from mailbot.outbox.printing import PrintQueue
from mailbot.outbox.relays import RelayPace, thread_of
from mailbot.play import posting
from mailbot.play.actions import ActionState
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.play.proposal import digest_of
from mailbot.store.rows import Key, LetterState, Outgoing

log = logging.getLogger(__name__)

# For an answer or a merged letter, in bytes as sent, without its pictures and attachments.
LARGEST = 98_000
# Stands in for the reader of a letter that has a key only so that its bounce can be known.
_NOBODY = Person(0, [])


class Sealer:
    """`broken` is the template faults that the owner has been told of."""

    def __init__(self, games: Games, broken: set[str], errands: Errands | None = None) -> None:
        self.games, self.records, self.broken = games, games.records, broken
        self._errands = errands or Errands()
        self._relays = RelayPace(games.records, games.config.smtp.daily_limit, games.now)

    def bundles_for(self, recipient: str) -> tuple[list[Bundle], float | None]:
        return bundle(recipient, self.records, self.games.now, self._relays)

    def seal_all(self, assistant: Assistant | None = None) -> float | None:
        """Returns when to try again, if any slips were delayed."""
        records, retries, recipients = self.records, [], self.records.slips.recipients()
        is_backlog = max(len(recipients), records.slips.count_of(Kind.RELAY)) >= A_BACKLOG
        queue = PrintQueue(assistant) if assistant and is_backlog else None
        with self._errands.round():
            for recipient in recipients:
                self.games.trim()
                bundles, retry = self.bundles_for(recipient)
                retries += [retry] if retry else []
                self._seal_in_order(bundles, queue)
        if queue:
            queue.finish_all()
        if retries:
            records.slips.delay_the_rest()
        return min(retries, default=None)

    def _seal_in_order(self, bundles: list[Bundle], queue: PrintQueue | None) -> None:
        """One person's letters from a chronicle do not overtake one that waits for its errand."""
        waiting = set()
        for each in bundles:
            if (chronicle := next(iter(each.slips.values())).chronicle) not in waiting:
                try:
                    self.seal(each, queue=queue)
                except StillOut:
                    waiting.add(chronicle)

    def seal(self, bundle: Bundle, state: LetterState = LetterState.UNSENT, queue: PrintQueue | None = None) -> None:
        self._seal(bundle, state, queue)
        self.records.slips.discard(bundle.taken)

    def _seal(self, bundle: Bundle, state: LetterState, queue: PrintQueue | None) -> None:
        slips = list(bundle.slips.values())
        if slips[0].kind == Kind.RECEIPT:
            if slips[0].chronicle not in self.games:
                return
            _keep_promises(
                self.games[slips[0].chronicle], [slip for slip in slips if receipts.is_promised(slip.letter)]
            )
            self.records.actions.trim()
        slips[-1] = riding.carrying(slips[-1], bundle.riders)
        if wanted := [slip for slip in slips if not slip.letter.routine]:
            self._seal_within_limit(wanted, bundle.left_out, state, queue)

    def tell_owner(self, letter: Letter) -> None:
        self._seal_within_limit(
            [Slip(0, "", None, self.games.config.owner, letter.kind, letter)], 0, LetterState.UNSENT
        )

    def _seal_within_limit(
        self, slips: list[Slip], left_out: int, state: LetterState, queue: PrintQueue | None = None
    ) -> None:
        """What can be asked for again is cut short. What cannot goes in two letters."""
        whole, attachments = self._finished(Bundle.merge(slips, left_out), state)
        can_be_cut = whole.kind == Kind.ANSWER or (whole.kind == Kind.RECEIPT and len(slips) > 1)
        can_be_halved = len(slips) > 1 and not can_be_cut
        # Its words are in it twice, and encoded. Rendering it to find that out would cost as much as both halves.
        if can_be_halved and weight(whole.letter) > LARGEST // 3:
            self._seal_in_halves(slips, state, queue)
            return
        is_heavy = can_be_cut and weight(whole.letter) > LARGEST // 2
        first = replace(whole, letter=shortened(whole.letter, LARGEST // 2)) if is_heavy else whole
        token = self._token(first)

        def finish(raw: bytes | None) -> None:
            slip, budget, raw = first, LARGEST // 2, raw or self._render(first, token)
            while raw and size_without_pictures(raw) > LARGEST and can_be_cut and budget > 1000:
                budget = min(budget, weight(slip.letter)) * LARGEST // size_without_pictures(raw) * 9 // 10
                raw = self._render(slip := replace(whole, letter=shortened(whole.letter, budget)), token)
            if raw and size_without_pictures(raw) > LARGEST and can_be_halved:
                self._seal_in_halves(slips, state)
            elif raw:
                self._put(slip, token, with_attachments(raw, attachments), state)

        if queue:  # The assistant has no database to take pictures from.
            queue.add(None if pictures_in(first.letter) else self._ways_to_render(first, token)[0], finish)
        else:
            finish(None)

    def _seal_in_halves(self, slips: list[Slip], state: LetterState, queue: PrintQueue | None = None) -> None:
        half = len(slips) // 2
        self._seal_within_limit(slips[:half], 0, state, queue)
        self._seal_within_limit(slips[half:], 0, state, queue)

    def _finished(self, slip: Slip, state: LetterState) -> tuple[Slip, list[bytes]]:
        """With what takes an errand, and its attachments. One that is sealed again after a restore has left already."""
        if state != LetterState.UNSENT or slip.chronicle not in self.games:
            return slip, []
        game, letter, attachments = self.games[slip.chronicle], slip.letter, list[bytes]()
        if letter.draft and letter.draft.retcon:
            later = self._errands.result(game, digest_of(slip.token, slip.context), partial(_later, slip.context))
            letter = replace(letter, draft=replace(letter.draft, later=later))
        elif letter.book:
            # Imported here because few runs make a book.
            from mailbot.outbox.books import pack

            which = digest_of(slip.token, slip.person, letter)
            (letter, attachments), faults = self._errands.result(game, which, partial(pack, slip))
            for fault in faults:
                self._report("book", game.settings.title, *fault)
        return replace(slip, letter=letter), attachments

    def _token(self, slip: Slip) -> str:
        secret = self.records.installation.own.secret
        if slip.kind in PUBLIC:
            post = post_id(secret, slip.token)
            return copy_id(secret, post, slip.person) if slip.person else post
        people = self.games[slip.chronicle].chronicle.cast.people if slip.chronicle in self.games else {}
        return Mint(secret, slip.chronicle, people.get(slip.person or 0, _NOBODY)).key(
            topic_of(slip.kind, slip.context)
        )

    def _ways_to_render(self, slip: Slip, token: str) -> list[partial[bytes]]:
        """With the chronicle's own templates, if it has any, and then with the built-in ones."""
        settings, title = self.games.directory.settings.get(slip.chronicle), self._title(slip)
        key = "" if slip.kind in PUBLIC else token
        own_list = settings.list if settings and settings.relay else ""
        head = Letterhead(title, self.games.config.address, key, tagged(title, slip.letter, key), own_list)
        thread = thread_of(slip, self.records) if slip.kind == Kind.RELAY else Thread(slip.thread, [slip.thread])
        render = partial(seal, slip.letter, head, slip.recipient, token, self.games.now, thread=thread)
        return [partial(render, folder=each) for each in dict.fromkeys([settings and settings.templates, None])]

    def _render(self, slip: Slip, token: str) -> bytes | None:
        """A letter that cannot be made must not hold up all the others."""
        for render in self._ways_to_render(slip, token):
            try:
                return render(load_picture=self.records.pictures.load)
            except Exception as error:
                self._report(slip.kind, self._title(slip), bool(render.keywords["folder"]), error)
        return None

    def _title(self, slip: Slip) -> str:
        settings = self.games.directory.settings.get(slip.chronicle)
        return settings.title if settings else slip.chronicle or "mailbot"

    def _put(self, slip: Slip, token: str, raw: bytes, state: LetterState) -> None:
        if slip.person and slip.kind not in PUBLIC:
            self.records.keys.add(Key(0, token, slip.chronicle, slip.person, slip.kind, slip.context))
        letter = Outgoing(0, slip.chronicle, slip.recipient, slip.kind, token, self.games.now, state)
        letter.unproven = slip.unproven
        letter.awaits_echo = slip.kind in PUBLIC and self.records.lists.facts(slip.recipient).echoes
        self.records.outbox.put(letter, raw)

    def _report(self, kind: str, title: str, own_templates: bool, error: Exception) -> None:
        where = fault_in_template(error)
        fault = word(
            say(
                "own_template_fails" if own_templates else "built_in_template_fails",
                kind=kind,
                title=title,
                where=where,
            )
        )
        if fault not in self.broken:
            self.broken.add(fault)
            log.warning("%s", fault)
            self.tell_owner(notices.plain(say("template_subject"), fault))


def _later(context: Context, game: Game) -> tuple[str, ...]:
    try:
        return drafts.later(game.chronicle, context)
    except Exception as fault:  # It must not hold up everyone else's letters.
        log.error("The turns after a retcon could not be worked out: %s.", type(fault).__name__)
        return (word(say("later_turns_unchecked")),)


def _keep_promises(game: Game, promised: list[Slip]) -> None:
    """Work out one person's receipts."""
    chronicle, stored = game.chronicle, game.records.actions
    actions = stored.each(slip.context.items[0].id for slip in promised)
    # All that the receipts will ask for, in two queries and not two each.
    stored.each(action.replaces for action in actions if action.replaces)
    standing = [(posting.scene_of(chronicle, each), each) for each in actions if each.state == ActionState.STANDS]
    if turns := [(start := scene.slot_of(each.stamp), scene.bound_of(start)) for scene, each in standing]:
        stored.between(game.id, min(turns)[0], max(turns)[1])
    for slip, action in zip(promised, actions, strict=True):
        try:
            letter = receipts.receipt(chronicle, game.mail, action)
        except Exception as fault:  # It must not hold up everyone else's letters.
            log.error("A receipt could not be worked out: %s.", type(fault).__name__)
            letter = receipts.unworkable(chronicle, action)
        routine = slip.letter.routine and receipts.is_only_ok(letter, action)
        slip.letter = replace(letter, cards=letter.cards + slip.letter.cards, routine=routine)
