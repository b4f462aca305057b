import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import rule_set
from mailbot.reading import flow
from tests.reading.samples import read

FULL = "Wren wades out until the cold water is at her chin, and then swims for"


def test_a_wrapped_post_flows_but_commands_do_not():
    story = f"{FULL} the wreck. The bell is still there, green with age, and she can hear it ring. Moss waits."
    typed = f"{textwrap.fill(story, 72)}\nAction: Wits"
    mail = read(typed)
    assert (mail.text, mail.top, mail.hard_wrapped) == (f"{story}\nAction: Wits", typed, True)


@pytest.mark.parametrize(
    "below",
    ["approve", "dc Wren 6", "tell Moss: run", "Attack Moss with Brawl + Wits", "- rope", "2. rope", "  ebb", "* * *"],
)
def test_a_line_of_its_own_is_never_joined(below):
    assert flow(f"{FULL}\n{below}") == f"{FULL}\n{below}"


@pytest.mark.parametrize(
    "text",
    [
        "The tide comes in\nthe tide goes out",
        f"{FULL}\n{FULL}\n{FULL}",
        "Wren, the diver. Strength 2, Dexterity 3, Stamina 2, Wits 3, Resolve 2\nbrawl 1",
        f"{FULL} {FULL}\n\n{FULL}\nthe wreck",
        f'{FULL}.\n"Wait," says Moss.',
    ],
)
def test_lines_that_their_author_broke(text):
    assert flow(text) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from([FULL, "the wreck.", "pass.", "Rest.", "Action: Wits + Brawl", "Moss", "\n"]), max_size=12
    ),
    st.integers(66, 78),
)
def test_flowing_changes_no_word_and_no_order(pieces, width):
    text = "\n".join(textwrap.fill(each.strip(), width) for each in " ".join(pieces).split("\n"))
    split = rule_set("rpbpr").grammar.split
    assert flow(text).split() == text.split()
    assert [line.keyword for line in split(flow(text)).lines] == [line.keyword for line in split(text).lines]
