"""The engine as a library: what it imports, the manual's example, and what it refuses."""

import ast
import re
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import engine
from engine import Declaration, Figure, Mistake, apply, rule_set
from engine.gametime import read_duration, read_stamp
from tests.engine.cast import DAWN, ELEMENTS, new_world, slot_of

IMPURE = {"os", "io", "pathlib", "random", "secrets", "socket", "subprocess", "time", "email"}


def test_the_engine_imports_only_the_pure_part_of_the_standard_library():
    imported = set()
    for path in Path(engine.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    # `_typeshed` is read by type checkers alone.
    assert imported - (sys.stdlib_module_names - IMPURE) == {"engine", "_typeshed"}


def test_the_example_in_the_manual_prints_what_the_manual_says(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "engine.md").read_text("utf-8")
    code, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", manual, re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize(
    ("name", "house", "message"),
    [
        ("rpbr", {}, "Did you mean rpbpr?"),
        ("rpbpr", {"atack_dc": 2}, "Did you mean attack_dc?"),
        ("rpbpr", {"action_dc": True}, "a whole number"),
        ("rpbpr", {"wound_penalties": [1, 2]}, "a list of 6 numbers"),
        ("rpbpr", {"wound_penalties": list("abcdef")}, "a list of 6 numbers"),
        ("rpbpr", {"soak": "Stamina"}, "a list of names"),
        ("five-elements", {"scene_ap": -1}, "from 0 to 999"),
        ("five-elements", {"must_raise": 0}, "true or false"),
    ],
)
def test_a_wrong_house_ruling_is_explained(name, house, message):
    with pytest.raises(Mistake, match=re.escape(message)):
        rule_set(name, house)


@pytest.mark.parametrize("text", ["06/02/99-19:05:00", "6/2/1999 7:05 pm", "1999-06-02 19:05", "6/2/99 – 7:05PM"])
def test_stamps_read_alike(text):
    assert read_stamp(text, DAWN) == datetime(1999, 6, 2, 19, 5)


@pytest.mark.parametrize(
    ("text", "cause"), [("31/05/99-10:00", "month first"), ("02/29/99-10:00", "no day 29"), ("6/2/99 24:00", "23:59")]
)
def test_an_impossible_stamp_has_a_cause(text, cause):
    with pytest.raises(Mistake, match=cause):
        read_stamp(text, DAWN)


@pytest.mark.parametrize(("text", "seconds"), [("0s", 0), ("1h30m", 5400), ("2 Days", 172800), ("1.5 min", 90)])
def test_durations(text, seconds):
    assert read_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("earlier", "awaited"),
    [("Action: Water", ["Tam"]), ("Pass", []), ("Defend: Fire", []), ("Attack: Ilse with Fire", ["Tam"])],
)
def test_a_post_made_before_the_attack_came_is_not_always_an_answer(earlier, awaited):
    slot = slot_of(Declaration(1, "Tam", earlier), Declaration(2, "Ilse", "Attack: Tam with Fire"))
    assert ELEMENTS.awaited(new_world(ELEMENTS), slot) == awaited


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("AP: 3/5", False),
        ("**Willpower:** 2/3 | Blood 7/10", False),
        ("[Nessa - HP: 5/7]", False),
        ("Current AP: 3/5", False),
        ("Action: Dexterity, 1 AP - leap", False),
        ("Date: 3/14", True),
        ("Ogre - Wounds: 3/7", True),
        ("Ogre wounds: 3/7", True),
        ("Consequences: a fine of 5", True),
        ("Damage: two broken ribs, with more to come.", True),
        ("((Action: Dexterity +\nFlying))", True),
    ],
)
def test_the_story_lacks_only_orders_that_were_read_and_the_writers_own_footer(line, stays):
    rules, figure = rule_set("rpbpr"), Figure("Nessa")
    sheet = apply({}, rules.enrol("Nessa", {"Dexterity": 5}, {}))["Nessa"]
    post = Declaration(1, "Nessa", f"Before.\n{line}\nAfter.")
    story = rules.story(sheet, figure, post, rules.hand(sheet, figure, [post], [figure]).unread)
    assert story == (post.text if stays else "Before.\nAfter.")
