"""Sealing slips into the outbox: each letter gets its key, and is rendered into the bytes that every try will send."""

import logging

from mailbot.games import Game, Games
from mailbot.letters import notices, receipts
from mailbot.letters.envelope import new_post_id, seal
from mailbot.letters.rendering import Letterhead, fault_in_template, tagged
from mailbot.letters.slips import Slip
from mailbot.letters.views import PUBLIC, Kind
from mailbot.letters.wording import word
from mailbot.outbox.merging import Bundle, bundle
from mailbot.play import posting
from mailbot.play.actions import ActionState
from mailbot.play.phrases import say
from mailbot.reading import new_key
from mailbot.store.rows import Key, Outgoing

log = logging.getLogger(__name__)


def seal_slips(games: Games, broken: set[str]) -> float | None:
    """Returns when to try again, if any were delayed. `broken` is the template faults already reported."""
    records, retries = games.records, []
    for recipient in records.slips.recipients():
        bundles, retry = bundle(records.slips, records.outbox, recipient, games.now)
        retries += [retry] if retry else []
        for each in bundles:
            _seal_bundle(games, each, broken)
    if retries:
        records.slips.delay_the_rest()
    return min(retries, default=None)


def _seal_bundle(games: Games, bundle: Bundle, broken: set[str]) -> None:
    slips = list(bundle.slips.values())
    if slips[0].kind == Kind.RECEIPT:
        if slips[0].chronicle not in games:
            return
        _keep_promises(games[slips[0].chronicle], [slip for slip in slips if not slip.letter.cards])
        games.records.actions.trim()
    _seal(games, bundle.merged(), broken)


def _keep_promises(game: Game, promised: list[Slip]) -> None:
    """Work out one person's receipts."""
    chronicle, stored = game.chronicle, game.records.actions
    actions = stored.each(slip.context.items[0].id for slip in promised)
    # All that the receipts will ask for, in two queries and not two each.
    stored.each(action.replaces for action in actions if action.replaces)
    if standing := [
        (posting.scene_of(chronicle, each), each.stamp) for each in actions if each.state == ActionState.STANDS
    ]:
        starts = [(scene.slot_of(stamp), scene) for scene, stamp in standing]
        stored.between(
            game.id, min(start for start, _ in starts), max(scene.bound_of(start) for start, scene in starts)
        )
    for slip, action in zip(promised, actions, strict=True):
        try:
            slip.letter = receipts.receipt(chronicle, game.mail, action)
        except Exception as fault:  # It must not hold up everyone else's letters.
            log.error("A receipt could not be worked out: %s.", type(fault).__name__)
            slip.letter = receipts.unworkable(chronicle, action)


def _seal(games: Games, slip: Slip, broken: set[str]) -> None:
    settings = games.directory.settings.get(slip.chronicle)
    title, folder = (settings.title, settings.templates) if settings else (slip.chronicle or "mailbot", None)
    key = "" if slip.kind in PUBLIC else new_key()
    token = key or new_post_id()
    head = Letterhead(title, games.config.address, key, tagged(title, slip.letter, key))
    raw = None
    # A letter that cannot be made must not hold up all the others.
    for templates in dict.fromkeys([folder, None]):
        try:
            raw = seal(slip.letter, head, slip.recipient, token, games.now, templates)
            break
        except Exception as error:
            _report(games, slip.kind, title, bool(templates), error, broken)
    if raw is None:
        return
    if slip.person:
        games.records.keys.add(Key(0, key, slip.chronicle, slip.person, slip.kind, slip.context))
    games.records.outbox.put(Outgoing(0, slip.chronicle, slip.recipient, slip.kind, token, games.now), raw)


def _report(games: Games, kind: Kind, title: str, own_templates: bool, error: Exception, broken: set[str]) -> None:
    key = "own_template_fails" if own_templates else "built_in_template_fails"
    fault = word(say(key, kind=kind, title=title, where=fault_in_template(error)))
    if fault not in broken:
        broken.add(fault)
        log.warning("%s", fault)
        letter = notices.plain(say("template_subject"), fault)
        _seal(games, Slip(0, "", None, games.config.owner, Kind.NOTICE, letter), broken)
