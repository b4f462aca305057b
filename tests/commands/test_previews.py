"""Doubt goes to the narrower audience, and costs one mail."""

import pytest

from tests.club import CLIMB, LIST, ODA, PIM, TELLER

STORIES = pytest.mark.parametrize("command", ["approve\nnarration:", "announce:"])
ASIDES = [
    "tell Pim: garnet",
    "tell Pmi: garnet",
    "tel Pim - garnet",
    "- *tell Pim:* garnet",
    "(tell Pim: garnet)",
    "[Tell Oda and Pim: garnet]",
    "tell Oda, Pim: garnet",
    "Tell Pim that he has the garnet.",
    "Night falls. (Whisper to Pim: garnet)",
    "PS tell Oda: garnet",
    "For Oda only: garnet",
    "@Pim: garnet",
    "GM note: garnet",
    "bonus Oda +1 garnet",
    "(Oda: only you see the garnet.)",
    "@Oda the dog has a garnet.",
    "tellOda: garnet",
    "hide Grey Wraiht\ngarnet",
    "Remove Pim.\ngarnet",
    "as Ghoul: Attack: Pim with garnet",
]


@pytest.fixture
def table(club):
    club.say(TELLER, "add Grey Wraith: Wits 2\nhide Grey Wraith")
    club.whisper("Oda", "She palms the vellum fragment.")
    club.play(oda=f"She sees a shadow.\n{CLIMB} - get over the wall before the dog wakes up", ruling=None)
    return club


def posted(club):
    return "".join(letter.text for letter in club.letters(LIST))


@STORIES
@pytest.mark.parametrize("aside", ASIDES)
def test_what_looks_like_a_private_command_is_left_out_with_all_below_it(table, command, aside):
    table.rule(f"{command}\nDusk.\n{aside}\n\nDawn.")
    assert ("LEFT OUT" in table.draft, "Dawn." in table.draft, posted(table)) == (True, True, "")
    assert "and not run from there" in table.rule("approve")
    assert [word in posted(table) for word in ("Dusk.", "garnet", "Dawn.")] == [True, False, False]
    assert table.letters(PIM, "notice") == []


@STORIES
@pytest.mark.parametrize("replies", [["confirm", "approve"], ["confirm\napprove"], ["approve\nconfirm"]])
def test_confirm_puts_it_back_as_story(table, command, replies):
    story = "The note is short.\nTell Pim that the ship is in.\n\nDawn."
    table.rule(f"{command}\n{story}")
    for reply in replies:
        assert posted(table) == ""
        table.rule(reply)
    assert story in posted(table)


@STORIES
@pytest.mark.parametrize(
    ("story", "marked"),
    [
        ("The grey wraith watches.", "The »grey wraith« watches."),
        ("Two Wraith eyes open.", "Two »Wraith« eyes open."),
        ("Oda has the vellum fragment now.", "Oda has »the vellum fragment« now."),
        ("All is quiet. She palms the vellum fragment. Rain.", "»She palms the vellum fragment«"),
    ],
)
def test_a_doubtful_word_is_marked_and_approval_posts_it_as_shown(table, command, story, marked):
    table.rule(f"{command}\n{story}")
    assert (marked in table.draft, posted(table)) == (True, "")
    table.rule("approve")
    assert story in posted(table)


@STORIES
def test_words_from_a_private_word_are_doubtful_whenever_it_was_told(table, command):
    table.say(TELLER, "tell Pim: The miller keeps his garnet in the flour bin.")
    table.rule(f"{command}\nPim learns that the miller keeps his garnet in the flour bin.")
    assert posted(table) == ""
    table.rule(f"tell Oda: You are being followed, girl.\n{command}\nYou are being followed, girl.")
    assert posted(table) == ""


@STORIES
@pytest.mark.parametrize(
    "story",
    [
        "Oda manages to get over the wall before the dog wakes up.",
        "Ask anyone in the harbour and they will tell you the same story about\nthe night the lighthouse went dark.",
        '"Tell Pim: the ship is in," she says. "Tell Oda nothing."',
        "Oda: Who goes there?\nPim: Only me.",
        "For Pim, the night is long. To Oda it is a game.",
        "Well, Pim knew better. A grey dawn comes.",
        "The foreman wipes his hands on his apron and says he will have to go down and\ntell Oda the truth of it.",
        "The sign is clear: no dogs.\nResult: Pim sulks",
    ],
)
def test_ordinary_prose_and_public_words_raise_no_doubt(table, command, story):
    table.rule(f"{command}\n{story}")
    assert " ".join(story.split()) in " ".join(posted(table).split())


def test_a_name_that_the_list_has_read_raises_no_more_doubt(table):
    table.rule("announce:\nThey call it the Grey Wraith.")
    table.rule("approve")
    table.say(TELLER, "announce:\nThe Grey Wraith is near.")
    assert len(table.letters(LIST)) == 2


def test_no_name_is_replaced_and_anyway_excuses_no_doubt(table):
    words = "He steps out of the Wraith's way."
    table.rule(f"as Pim: {words}\napprove anyway")
    assert (posted(table), "Wraith" in table.last(PIM)) == ("", False)
    table.rule("approve")
    assert words in posted(table)


def test_an_aside_in_an_action_is_asked_about(table):
    assert "meant for someone else" in table.rule("as Pim: He nods. (tell Oda: garnet)\napprove anyway")


def test_a_hidden_name_that_would_land_on_a_sheet_is_marked(open_club):
    club = open_club("five-elements")
    club.say(
        TELLER, "add Wraith: Fire 5\nhide Wraith\nas Wraith: Attack: Oda with Fire\nas Wraith: Consequence: Wraith mark"
    )
    club.play(oda="Pass", ruling=None)
    assert "»Wraith« mark" in club.draft


def test_the_rest_of_a_mail_waits_with_its_announcement(table):
    table.say(TELLER, "set Oda ap 1\nscene The Lair of the Wraith")
    assert (table.sheet("Oda")["ap"], table.state["scene"]) == (5, "")
    preview = table.draft
    table.reply(preview, "tell Oda: Careful.\napprove")
    assert "already" in table.answer(table.reply(preview, "approve"))
    assert (table.sheet("Oda")["ap"], len(table.letters(LIST)), table.resolutions) == (1, 1, [])
    assert "Careful." in table.last(ODA)


def test_a_previewed_announcement_can_be_reworded_or_dropped(table):
    table.rule("set Oda ap 1\nannounce:\nThe Wraith comes.")
    table.rule("announce:\nSomething comes.")
    table.rule("set Oda ap 2\nannounce:\nThe Wraith goes.")
    assert 'never run: "set Oda ap 2"' in table.rule("discard")
    table.rule("approve")
    assert (table.sheet("Oda")["ap"], "Something comes." in posted(table), "Wraith" in posted(table)) == (
        1,
        True,
        False,
    )


def test_a_mistake_in_reply_to_a_preview_never_approves_the_turn(table):
    table.rule("announce:\nThe Wraith comes.")
    table.reply(table.rule("aprove"), "approve")
    assert [letter.kind for letter in table.letters(LIST)] == ["announcement"]


def test_what_was_left_out_can_be_sent_again_as_story_without_a_second_preview(table):
    tail = "The tide comes in over the flats, and the boats lift one by one, and nobody on the quay says a word of it."
    table.rule(f"approve\nnarration:\nDusk.\ntell Pim: Run.\n\n{tail}")
    table.rule(f"tell Pim: Run.\napprove\nnarration:\nDusk.\n\n{tail}")
    assert tail in posted(table)


@pytest.mark.parametrize(
    "aside",
    [
        "PS Pim, the monkey is in your sleeve, nobody else knows",
        "P.S. Pim, privately, it is a fake",
        "(Pim - the ledger is in code but you can read it)",
        "[secretly, Pim sees a second boat]",
        "Pim, for your eyes only: the bargeman is your brother.",
        "Only you, Pim, notice the second boat.",
        "btw Pim has the real one",
        "(psst Cy, she saw him at the locker)",
        "[for Cy only: it is a fake]",
        "Pim, the seal in your pocket is getting warm. Nobody else notices.",
        "(Dan, Wu saw you take it.)",
        "Only Pim sees that the label is his aunt's.",
        "Btw Tia, the harbourmaster is the real killer, dont tell them.",
        "(Tia: she is lying, keep that between us)",
    ],
)
def test_a_word_for_one_players_ears_is_held_however_it_is_put(club, aside):
    club.play(ruling=f"approve\nnarration:\nThe barge slides on.\n\n{aside}")
    assert not club.resolutions
    club.rule("approve")
    assert aside not in club.resolutions[0]


@pytest.mark.parametrize(
    "prose",
    [
        "(Pim had never liked boats.)",
        "Pim, you reach the far bank first. What do you do?",
        "Nobody else is on the quay when Pim lands.",
        '"Pim, for your eyes only," says the bargeman.',
    ],
)
def test_prose_that_names_a_player_is_no_aside(club, prose):
    club.play(ruling=f"approve\nnarration:\nThe barge slides on.\n\n{prose}")
    assert prose in club.resolutions[0].text


@pytest.mark.parametrize(
    "aside", ["Bob - between us, it is a forgery.", "[for Bob's eyes: she is dead]", "@Bob it is fake, shh"]
)
def test_an_aside_may_call_a_player_by_the_name_in_their_address(club, aside):
    club.say(TELLER, "give Pim to bob.hill@example.org")
    club.say(TELLER, f"announce:\nThe barge slides on.\n\n{aside}")
    assert not club.letters(LIST)
