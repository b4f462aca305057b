"""Rules of the design that neither the type checker nor the import linter can hold."""

import ast
from pathlib import Path
from string import Formatter

from mailbot.commands.catalogue import CHAPTERS, COMMANDS
from mailbot.letters.wording import phrasebook
from mailbot.play.scene import Scene
from mailbot.play.turn import Turn

SOURCES = {
    path: ast.parse(path.read_text("utf-8")) for path in (Path(__file__).parent.parent / "mailbot").rglob("*.py")
}
SENTENCES = [(key, text) for part, texts in phrasebook().items() if part != "help" for key, text in texts.items()]


def nodes(kind):
    return [(path.name, node) for path, tree in SOURCES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_every_phrase_is_given_the_values_that_its_sentence_needs():
    needs = {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in SENTENCES}
    calls = [call for _, call in nodes(ast.Call) if getattr(call.func, "id", "") in ("say", "Refusal")]
    for call in calls:
        for key in (node.value for node in ast.walk(call.args[0]) if isinstance(node, ast.Constant)):
            assert needs[key] == {keyword.arg for keyword in call.keywords}, key
    assert len(calls) > 200


def test_every_sentence_is_used_and_given_once():
    used, keys = {node.value for _, node in nodes(ast.Constant)}, [key for key, _ in SENTENCES]
    assert [key for key in keys if key not in used or keys.count(key) > 1] == []


def test_every_command_has_its_help():
    assert set(phrasebook()["help"]) == {each.usage for each in COMMANDS} | {
        f"chapter {name}" for name in (*CHAPTERS, "now")
    }


def test_only_a_scene_and_a_turn_set_their_own_fields():
    fields = {*Scene.__struct_fields__, *Turn.__struct_fields__}
    for name, node in nodes(ast.Attribute):
        owner = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
        if isinstance(node.ctx, ast.Store) and node.attr in fields:
            assert not owner.endswith(("turn", "scene")), f"{name}:{node.lineno}"
