"""The owner's view of every chronicle, as `mailbot status` and `mailbot export` give it to programs."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from engine import RuleSet, Sheet
from engine.gametime import write_stamp
from mailbot.config import Config
from mailbot.games import Game, Games
from mailbot.letters.wording import spell_time
from mailbot.play import drafting, slots
from mailbot.play.chronicle import Chronicle
from mailbot.play.proposal import Proposal
from mailbot.play.scene import Scene
from mailbot.reading.notation import as_typed
from mailbot.service.health import LONGEST_SILENCE, Work, read_notes
from mailbot.store.database import Database
from mailbot.trust import routes


def overview(games: Games, with_actions: bool) -> dict[str, Any]:
    chronicles = {
        game.settings.title: _chronicle(game.chronicle, with_actions) | {"routes": _routes(game)} for game in games
    }
    return {"chronicles": chronicles, "mail": games.records.tally()}


def health(config: Config, database: Database, now: float) -> dict[str, Any]:
    running, notes = database.has_bot(), read_notes(config, database)
    silent = config.imap and now - max(notes.started, notes.fetched or 0) > LONGEST_SILENCE
    failing = sorted(notes.failing | ({Work.FETCHING} if silent else set())) if running else []
    return {
        "running": running,
        "healthy": running and not failing,
        "failing": failing,
        "last_fetch": _moment(notes.fetched),
        "last_error": notes.error,
        "last_error_at": _moment(notes.error_at),
    }


def _moment(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def _chronicle(chronicle: Chronicle, with_actions: bool) -> dict[str, Any]:
    scene, cast = chronicle.first_scene, chronicle.cast.characters.values()
    scenes = [_scene(chronicle, each) for each in chronicle.scenes.values()]
    turns = sorted(chronicle.turns(), key=lambda turn: not turn.retcon)
    return {
        "clock": write_stamp(scene.clock),
        "scene": scene.title,
        "paused": scene.paused is not None,
        "deadline": spell_time(scene.due) if scene.due else None,
        "awaited": scenes[0]["awaited"],
        "scenes": scenes,
        "characters": {each.name: _character(chronicle.rules, chronicle.sheets[each.id]) for each in cast},
        "actions": _actions(chronicle) if with_actions else [],
        "drafts": [_draft(proposal) for turn in turns if (proposal := drafting.shown(chronicle, turn))],
    }


def _character(rules: RuleSet, sheet: Sheet) -> dict[str, Any]:
    return {**rules.balances(sheet), "traits": rules.traits(sheet), "pools": rules.pools(sheet)}


def _scene(chronicle: Chronicle, scene: Scene) -> dict[str, Any]:
    return {
        "title": scene.title,
        "clock": write_stamp(scene.clock),
        "characters": [each.name for each in chronicle.cast.in_scene(scene.id) if each.present],
        "awaited": [each.name for each in slots.awaited(chronicle, slots.as_known_to(chronicle, scene, None))],
    }


def _routes(game: Game) -> dict[str, dict[str, bool]]:
    addresses = [address for person in game.chronicle.cast.people.values() for address in person.addresses]
    game.records.routes.prefetch(set(addresses))
    ways = ((address, routes.proven_for(game.records, address, game.via)) for address in addresses)
    return {address: {"direct": direct, "list": listed} for address, (direct, listed) in ways}


def _draft(proposal: Proposal) -> dict[str, Any]:
    outcomes = [
        {"character": x.character, "order": x.number, "score": x.score, "against": x.against, "verdict": x.verdict}
        for x in proposal.resolution.outcomes
    ]
    return {
        "slot": write_stamp(proposal.start),
        "scene": proposal.record.title,
        "retcon": proposal.published is not None,
        "outcomes": outcomes,
    }


def _actions(chronicle: Chronicle) -> list[dict[str, Any]]:
    latest = {
        (
            scene.slot_of(action.stamp),
            chronicle.cast[action.character].name,
            action.secret,
            scene.length or action.id,
        ): as_typed(action.text)
        for scene in chronicle.scenes.values()
        for action in chronicle.actions_in(scene, scene.clock, datetime.max)
    }
    return [
        {"character": name, "slot": write_stamp(slot), "secret": secret, "text": text}
        for (slot, name, secret, _), text in sorted(latest.items(), key=lambda item: item[0][0])
    ]


def data(game: Game) -> Iterator[str]:
    """Everything, secrets too, as one JSON object. Keys are left out: they are passwords."""
    records = game.records
    yield f'{{"title": {_json(game.settings.title)}, "game": {_json(game.chronicle.present)}'
    for rows in (
        records.actions,
        records.entries,
        records.pages,
        records.requests,
        records.held_posts,
        records.kept_mail,
    ):
        yield f',\n"{rows.table.name}": ['
        for at, row in enumerate(rows.whole(game.id)):
            yield f"{',' if at else ''}\n{_json(row)}"
        yield "]"
    yield "}\n"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
