"""Scenes and turns, with ids for chronicles, characters and scenes; and a table for each thing that can wait.

All of it works on plain JSON, so that it reads the same whatever becomes of the bot's classes. A chronicle's id is the
folded title that it was stored under, and a character's is its name, so the ledger is left as it is.
"""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from hashlib import sha256
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]
Row = sa.Row[*tuple[Any, ...]]
# The id of every turn that is over. A chronicle's open turn gets the next, and its retcons those after that.
CLOSED, OPEN = 1, 2
SCENE = "[scene]"
POSTS = {"action": "action", "reply": "reply", "narration": "story", "stranger": "stranger"}


def upgrade() -> None:
    old = sa.MetaData()
    old.reflect(op.get_bind(), only=["games", "held", "pages", "keys", "slips"])
    saved = op.get_bind().execute(sa.select(old.tables["games"])).all()
    games = {row.chronicle: Game(json.loads(row.game)) for row in saved}
    _rewrite(old.tables["pages"], "record", lambda row: games[row.chronicle].record(row))
    held = _part_held(old.tables["held"], games)
    for name in ("keys", "slips"):
        _rewrite(old.tables[name], "about", lambda row: _context(json.loads(row.about), games.get(row.chronicle), held))
        op.alter_column(name, "about", new_column_name="context")
    op.bulk_insert(
        _create_chronicles(),
        [
            {"id": id, "title": id, "wake": 0, "config": row.filed, "present": json.dumps(games[id].present())}
            for row in saved
            if (id := row.chronicle)
        ],
    )
    op.add_column("actions", sa.Column("proof", sa.Text, nullable=False, server_default="list"))
    op.execute("UPDATE actions SET proof = 'key' WHERE proven")
    with op.batch_alter_table("actions") as actions:
        actions.drop_column("proven")
        actions.alter_column("proof", server_default=None)
    op.drop_table("held")
    op.drop_table("games")


class Game:
    """One chronicle's old document. It takes note of what it needs from the other tables as they go by."""

    def __init__(self, old: Json) -> None:
        self.old, self.cast, self.scene = old, old.get("cast", {}), 1
        self.benches = {(old["clock"], False): old.get("bench", {})}
        self.benches |= {(start, True): bench for start, bench in old.get("retcons", {}).items()}
        self.turn_ids = {turn: id for id, turn in enumerate(self.benches, OPEN)}
        self.scene_of: dict[int, int] = {}
        self.reopened: dict[int, Json] = {}
        self.digests: dict[int, str] = {}
        # The stories that list posts took the place of, by the start of their turn.
        self.stories: dict[str, list[Row]] = {}

    def record(self, page: Row) -> Json:
        old = json.loads(page.record)
        self.scene += page.kind == "scene"
        scene = self.scene_of.setdefault(page.sequence, self.scene) if page.kind == "turn" else self.scene
        record = {"scene": scene, "title": old.get("scene", ""), "parts": list(map(_part, old.get("parts", [])))}
        record["audience"] = _audience(page.kind != "fact", old.get("witness"))
        record |= _pick(old, "narration", "retconned", "bystanders")
        if page.kind == "turn":
            bench, free = old.get("bench", {}), self.old["turn"] is None and page.end.second == 0
            cast = [self._as_it_was(figure, scene, old.get("parts", [])) for figure in old.get("cast", [])]
            setup = {"cast": cast, "surroundings": SCENE, "actions": bench.get("actions", []), "free": free}
            record["setup"] = setup | {"rulings": _rulings(bench)}
        if any(bench.get("page") == page.id for bench in self.benches.values()):
            self.reopened[page.id] = record
        return record

    def _as_it_was(self, figure: Json, scene: int, parts: list[Json]) -> Json:
        name = figure["name"]
        players = [part["witness"] for part in parts if part["character"] == name]
        player = players[0] if players else self.cast.get(name, {}).get("player")
        return {"id": name, "scene": scene, "player": player} | _pick(figure, "name", "aliases", "npc", "hidden")

    def digest(self, about: Json) -> str:
        """What `Proposal` works out for a draft in this format. One that is not the newest, or is stale, has none."""
        bench = self.benches.get((about["slot"], about.get("retcon", False)), {})
        draft, record = bench.get("draft"), self.reopened.get(bench.get("page", 0))
        if not draft or draft["revision"] != about["revision"] or draft.get("stale"):
            return "stale"
        hidden = [] if record else sorted(name for name, each in self.cast.items() if each.get("hidden"))
        title = record["title"] if record else self.old.get("scene", "")
        posts = sorted(about.get("played", [])), sorted(bench.get("revealed", [])), hidden
        shown = msgspec.json.encode((draft["gist"], *posts, title, bench.get("narration", "")))
        return self.digests.setdefault(draft["revision"], f"0001:{sha256(shown).hexdigest()[:32]}")

    def present(self) -> Json:
        old, wait = self.old, self.old.get("wait", {})
        cast = {name: self._character(each) for name, each in self.cast.items()}
        gone = {name: self._character({"name": name}) for name in old.get("sheets", {}) if name != SCENE}
        gone |= {each["name"]: self._character(each) for each in old.get("unmet", [])}
        turn, *retcons = (self._turn(id, key[0], self.benches[key]) for key, id in self.turn_ids.items())
        scene = {"id": self.scene, "length": old["turn"], "title": old.get("scene", ""), "surroundings": SCENE}
        scene["turn"] = turn | _pick(wait, "changed", "reminded", "hinted", "challenged")
        return {
            "rules": old["rules"],
            "scenes": {self.scene: scene | _pick(old, "deadline", "paused") | _pick(wait, "since", "overdue")},
            "cast": {
                "people": old.get("people", {}),
                "characters": cast,
                "departed": {name: each for name, each in gone.items() if name not in cast},
                "last_person": old.get("persons", 0),
            },
            "retcons": {each["id"]: each for each in retcons},
            "sheets": old.get("sheets", {}),
            "last_scene": self.scene,
            "last_turn": OPEN + len(retcons),
            "last_request": old.get("requests", 0),
        }

    def _character(self, old: Json) -> Json:
        kept = _pick(old, "name", "aliases", "player", "npc", "hidden", "standing")
        return kept | {"id": old["name"], "scene": self.scene, "present": old.get("in_scene", True)}

    def _turn(self, id: int, start: str, bench: Json) -> Json:
        record, draft = self.reopened.get(bench.get("page", 0)), bench.get("draft")
        state = (("reopened", "redrafted") if record else ("open", "drafted"))[bool(draft)]
        turn = {"id": id, "scene": self.scene, "start": start, "state": state, "rulings": _rulings(bench)}
        *turn["replaced"], turn["narration"] = _stories(bench, self.stories.get(start, []))
        if record:
            # A retcon used to take in everyone who had joined since.
            cast = {name: self._character(each) for name, each in self.cast.items()}
            cast |= {each["id"]: each for each in record["setup"]["cast"]}
            turn["retcon"] = {"page": bench["page"], "cast": list(cast.values()), "actions": bench.get("actions", [])}
            turn["scene"] = record["scene"]
        if draft:
            turn["draft"] = {"digest": self.digests.get(draft["revision"], "stale")} | _pick(draft, "sent", "excused")
        return turn | _pick(bench, "called", "nudges")


def _pick(old: Json, *keys: str) -> Json:
    return {key: old[key] for key in keys if key in old}


def _audience(public: bool, witness: int | None) -> Json:
    return {"public": public, "people": [witness] if witness else []}


def _part(old: Json) -> Json:
    kept = _pick(old, "action", "character", "words", "outcomes", "notes")
    return kept | {"name": old["character"], "audience": _audience(old["public"], old["witness"])}


def _rulings(bench: Json) -> Json:
    return {"orders": bench.get("rulings", {})} | _pick(bench, "timings", "revealed")


def _stories(bench: Json, replaced: list[Row]) -> list[Json]:
    """Oldest first. Each of those rows holds the story that was there before its own mail's."""
    texts = [(each.get("text", ""), each.get("by_hand")) for each in (json.loads(row.matter) for row in replaced)]
    texts.append((bench.get("narration", ""), bench.get("by_hand")))
    stories = [
        {"text": text, "by_hand": by_hand, "mail": mail, "proof": "list" if by_hand else "none"}
        for (text, by_hand), mail in zip(texts, [0, *(row.mail for row in replaced)], strict=True)
    ]
    stories[-1] |= {"proof": "key"} if bench.get("narration_proven") else {}
    return stories


def _context(about: Json, game: Game | None, held: dict[int, Json]) -> Json:
    context = _pick(about, "orders", "played", "revealing", "misses")
    if game and "slot" in about:
        turn = about["slot"], about.get("retcon", False)
        context["turn"] = {"start": turn[0], "retcon": turn[1], "id": game.turn_ids.get(turn, CLOSED)}
        context |= {"digest": game.digest(about)} if "revision" in about else {}
    items = [{"kind": "action", "id": id} for id in about.get("actions", [])]
    items += [held[id] for id in about.get("held", [])]
    return (
        context
        | ({"items": items} if items else {})
        | ({"own_words": about["narration"]} if "narration" in about else {})
    )


def _part_held(table: sa.Table, games: dict[str, Game]) -> dict[int, Json]:
    """Each row keeps its id in its new table. Returns how a letter now refers to each."""
    requests, posts, mails, items = [], [], [], {}
    for row in _rows(table):
        matter, game = json.loads(row.matter), games[row.chronicle]
        about, text, name = matter.get("about", {}), matter.get("text", ""), matter.get("character", "")
        base = {"id": row.id, "chronicle": row.chronicle, "open": row.open}
        turn = game.turn_ids.get((about.get("slot"), False), CLOSED)
        if row.kind in POSTS:
            stamp = datetime.fromisoformat(matter["stamp"]) if "stamp" in matter else None
            post = {"text": text, "character": name, "stamp": stamp, "secret": matter.get("secret", False)}
            posts.append(base | post | {"kind": POSTS[row.kind], "sender": row.sender, "mail": row.mail, "turn": turn})
            items[row.id] = {"kind": "held post", "id": row.id}
        elif row.kind == "commands":
            mail = {"lines": json.dumps([{"text": text, "query": "unparted"}]), "reason": "confirming", "turn": turn}
            mail |= {"context": json.dumps(_context(about, game, {})), "changes": 0, "written": 0, "previewed": ""}
            mails.append(base | mail | {"person": int(row.sender), "mail": row.mail})
            items[row.id] = {"kind": "kept mail", "id": row.id}
        elif row.kind == "old narration":
            starts = [start for start, _ in game.benches if row.open and start <= matter["stamp"]]
            game.stories.setdefault(max(starts, default=""), []).append(row)
            items[row.id] = {"kind": "story", "id": row.mail}
        else:
            request = {"text": text, "action": matter.get("action"), "npc": name if row.kind == "npc" else ""}
            requests.append(base | request | {"kind": row.kind, "number": row.number, "asker": int(row.sender)})
    for created, rows in zip(_create_waiting(), (requests, posts, mails), strict=True):
        op.bulk_insert(created, rows)
    return items


def _rows(table: sa.Table) -> Iterator[Row]:
    """A few at a time, so that they can be written to meanwhile."""
    last = 0
    while rows := op.get_bind().execute(sa.select(table).where(table.c.id > last).order_by("id").limit(500)).all():
        yield from rows
        last = rows[-1].id


def _rewrite(table: sa.Table, column: str, convert: Callable[[Row], Json]) -> None:
    update, values = table.update().where(table.c.id == sa.bindparam("which")), []
    for row in _rows(table):
        values.append({"which": row.id, column: msgspec.json.encode(convert(row)).decode()})
        if len(values) == 500:
            op.get_bind().execute(update, values)
            values = []
    if values:
        op.get_bind().execute(update, values)


def _create(name: str, indexes: dict[str, list[str]], nullable: tuple[str, ...] = (), **columns: Any) -> sa.Table:
    (_, id), *rest = columns.items()
    table = op.create_table(
        name,
        sa.Column("id", id, primary_key=True, autoincrement=False),
        *(sa.Column(column, kind, nullable=column in nullable) for column, kind in rest),
    )
    for index, indexed in indexes.items():
        op.create_index(f"{name}_by_{index}", name, indexed)
    return table


def _create_chronicles() -> sa.Table:
    columns = {"id": sa.Text, "title": sa.Text, "wake": sa.Double, "config": sa.Text, "present": sa.Text}
    return _create("chronicles", {"wake": ["wake"]}, ("wake",), **columns)


def _create_waiting() -> tuple[sa.Table, sa.Table, sa.Table]:
    text, number, flag = sa.Text, sa.Integer, sa.Boolean
    requests = {"number": number, "kind": text, "asker": number, "text": text, "action": number, "npc": text}
    posts = {"kind": text, "sender": text, "mail": number, "text": text, "character": text, "stamp": sa.DateTime}
    posts |= {"secret": flag, "turn": number}
    mails = {"person": number, "mail": number, "reason": text, "lines": text, "context": text, "turn": number}
    mails |= {"changes": number, "written": sa.Double, "previewed": text}
    first, by_mail = {"id": number, "chronicle": text}, {"mail": ["mail"]}
    by_sender, by_person = (
        {"sender": ["chronicle", "open", "kind", "sender"]},
        {"person": ["chronicle", "open", "person"]},
    )
    return (
        _create("requests", {"state": ["chronicle", "open"]}, ("action",), **first, **requests, open=flag),
        _create("held_posts", by_sender | by_mail, ("stamp",), **first, **posts, open=flag),
        _create("kept_mail", by_person | by_mail, (), **first, **mails, open=flag),
    )
