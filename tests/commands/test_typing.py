"""Commands as people type them, and as their mail apps then wrap them."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.commands.catalogue import COMMANDS
from mailbot.letters.wording import phrasebook
from tests.club import ODA, PIM, TELLER


@pytest.mark.parametrize(
    "text",
    [
        "APPROVE",
        "Approve.",
        "  approved!",
        "*approve*",
        "Hi bot,\n\napprove",
        "Looks good!\napprove",
        "Thanks!\n\napprove",
        "Ok approve",
        "approve\n\nThanks for all your work!",
        "approve\n\nThanks - Sam",
        "approve\n\nAll the best,\nSam",
        "Hi all, hope you're well?\napprove",
        "Hello,\nhere are my rulings for turn 3:\napprove",
        "narration:\nFog.\napprove\n\nThanks,\nSam",
        "approve\n\nSam",
        "approve\n\nThanks,\nSam Smith\nAcme Widgets Ltd\nTel. 555 0100 200",
        "approve\n\nCheers,\nSam Smith",
        "approve\n\nSent from my iPhone",
        "approve\n-- \nremove Oda",
        "narration:\nThe end of it.\napprove",
        "Narration: The end of it.\n\nApprove.\n\nThanks",
    ],
)
def test_this_is_approval(club, text):
    club.play(ruling=text)
    assert len(club.resolutions) == 1
    assert "pprove" not in club.resolutions[0]


@pytest.mark.parametrize(
    "text",
    [
        "Looks good, but let me think",
        "approve?",
        "do not approve",
        "approve if Pim is happy",
        "> approve",
        "aprove",
        "dcc Oda 7\napprove",
        "xyzzy\napprove",
        "Make Oda fail and then\napprove",
        "approve\nno wait",
        "approve\nthanks\ndc Nobody 7",
        "approve\nThanks!\nPS Oda should fail",
        "The rain falls hard on the dock.\napprove",
        "approve\n\nNight falls",
        "tell Pim: psst\nresult Odda failure\napprove",
        "tell Pim: psst\n- result Oda failure.\napprove",
        "tell Pim: psst\nLooks good, but wait\napprove",
        "tell Pim: You see a light.\n\nRun!\napprove",
        "as Pim: Pass\nwhisper Oda: the garnet is fake\napprove anyway",
        "I have read all of this twice over now and I am still far from ready to\napprove",
        "narration:\nShe said that it was the kind of plan of which the duke would surely\napprove",
    ],
)
def test_this_is_not(club, text):
    club.play(ruling=text)
    assert club.resolutions == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DC oda/1 7", [6, 7, "failure"]),
        ("dc Oda: 7.", [6, 7, "failure"]),
        ("- dc Oda = 7", [6, 7, "failure"]),
        ("dc\u00a0Oda difficulty 7, threshold 2", [6, 7, "failure"]),
        ("dc Oda difficulty 6", [6, 5, "success"]),
        ("bonus Oda –1 wet slates", [5, 5, "draw"]),
        ("bonus Oda/1 +2", [8, 5, "success"]),
        ("Result Oda partial", [6, 5, "partial"]),
        ("set Oda's dex to 1", [3, 5, "failure"]),
        ("as Oda：Action: Strength", [2, 5, "failure"]),
    ],
)
def test_rulings_in_many_forms(club, text, expected):
    assert "NOT DONE" not in club.play(ruling=text)
    assert club.outcome("Oda") == expected


@pytest.mark.parametrize("width", [68, 72, 76, 78])
def test_wrapped_lines_read_as_whole_ones(club, width):
    lines = [
        "add Old Mother Hubbard: Strength 1, Dexterity 2, Stamina 2, Wits 4, Intelligence 3, Animal Ken 4, Willpower 6",
        "as Old Mother Hubbard: Contest: Oda with Intelligence + Animal Ken, 2 AP - set the dog on her, then step back",
        "tell Pim: You remember that the miller once told you, over a good deal of cider, that you should never ask "
        "her about the cupboard, and that you should never, ever go back",
        "dc Oda 4",
    ]
    answer = club.play(ruling="\n".join(textwrap.fill(line, width) for line in lines))
    assert "NOT DONE" not in answer
    assert (club.sheet("Old Mother Hubbard")["willpower"], club.outcome("Old Mother Hubbard")[0]) == (6, 9)
    assert lines[2].removeprefix("tell Pim: ") in club.last(PIM)
    assert club.outcome("Oda")[1] == 4


def test_fiction_is_not_taken_for_commands(club):
    story = "“Help!”\nHelp!\nBack.\n\n---\n\nShow Oda the door, he says.\nAsk anyone.\nThanks\nAs Pim put it: no.\nEnd"
    story += "\nAs the bell tolls, a voice calls: you have 3 days.\nTell me: who sent you?\nNext 3 days pass in a blur"
    club.play(ruling=f"approve\nnarration:\n{story}")
    assert story in club.resolutions[0].text


@pytest.mark.parametrize(
    ("who", "text", "advice"),
    [
        (ODA, "staus", "Did you mean: status"),
        (ODA, "dc Oda 1", "Only a storyteller"),
        (ODA, "", "I found no commands"),
        (TELLER, "dc Oda", "like this: dc NAME"),
        (TELLER, "dc Oda 7", "no order to rule on"),
        (TELLER, "set Oda wouds 2", "Did you mean wounds?"),
        (TELLER, "add Ogre: very strong", "needs a name and a number"),
        (TELLER, "turn 0s", "whole number of seconds"),
        (TELLER, "scene ap 3", "has no scene AP"),
    ],
)
def test_a_mistake_is_named(club, who, text, advice):
    assert advice in club.say(who, text)


def test_help_lists_exactly_what_its_reader_may_use(club):
    for person in (ODA, TELLER):
        listed = club.say(person, "help").text
        for command in COMMANDS:
            mine = command.who.name in ("ANYONE", "STORYTELLERS" if person == TELLER else "PLAYERS")
            mine = mine and command.name not in ("scene ap", "scene aspect")  # Those are the other rule set's.
            assert (phrasebook()["help"][command.usage] in listed) == mine, command.usage


def test_orders_in_a_reply_to_the_bot_are_offered_as_an_action(club):
    (hint,) = club.reply(club.last(ODA), "She climbs.\nAction: Dexterity + Athletics")
    club.reply(hint, "confirm public")
    assert [action["secret"] for action in club.state["actions"]] == [False]


def test_too_many_commands_are_refused_by_name(club):
    assert "limit of 200 commands" in club.say(TELLER, "set Oda ap 1\n" * 201)
    assert club.sheet("Oda")["ap"] == 5


def test_no_text_breaks_the_command_reader(club):
    words = [*{c.verb for c in COMMANDS}, "Oda", "Pim/2", ":", "\n", "\n\n", "7", "-1", "4h", "03/14/15-09:00", "a@b.c"]
    club.play(ruling=None)

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(sorted(words)) | st.text(max_size=5), max_size=12), st.sampled_from([TELLER, PIM]))
    def check(pieces, who):
        club.write(who, " ".join(pieces).encode(errors="replace").decode())
        assert club.status["mail"]["parked"] == 0, club.shell("log", "--parked")

    check()


def test_the_shell_runs_the_same_commands(club):
    club.play(ruling=None)
    assert "base difficulty of 4" in club.shell("command", "--as", TELLER, "dc Oda 4")
    assert "Only a storyteller" in club.shell("command", "--as", ODA, "approve", status=1)
    club.shell("command", "--as", TELLER, "approve")
    club.run()
    assert len(club.resolutions) == 1


def test_a_question_below_a_standing_order_does_not_become_part_of_it(club):
    club.say(ODA, "standing: Action: Dexterity + Athletics, 1 AP - keep up with the others\nask Is Pim the traitor?")
    assert "traitor" in club.last(TELLER)
    assert "traitor" not in club.say(ODA, "sheet")


def test_a_refused_line_can_be_mended_in_reply_to_its_answer(club):
    words = "He shoulders the door and the whole frame comes away."
    assert "NOT DONE" not in club.answer(club.reply(club.say(TELLER, f"as Pmi: {words}"), f"as Pim: {words}"))


def test_a_command_may_be_the_subject_of_an_empty_mail(club):
    assert "The open turn is" in club.answer(club.write(ODA, "", subject="[Rust] status"))


def test_a_remark_below_a_standing_order_is_not_made_part_of_it(club):
    assert "NOT DONE" in club.say(ODA, "Standing: Defend: Dexterity\nBetween us, I mean to betray Pim")
    assert "betray" not in club.say(ODA, "sheet")


def test_an_npc_can_be_added_acted_for_and_hidden_in_one_mail(club):
    sheet = "Add Drowned Man: Strength 5, Dexterity 2, Brawl 3, Stamina 4"
    club.play(ruling=f"{sheet}\nas Drowned Man: Action: Strength\nHide Drowned Man\napprove anyway")
    assert "Drowned" not in club.resolutions[0]


def test_a_bonus_is_not_read_as_part_of_a_name(club):
    club.play(ruling="add Oda 1: Wits 1\nbonus Oda -1 2 wet feet")
    assert club.outcome("Oda")[0] == 5


def test_a_mistyped_confirm_can_be_said_again_to_its_answer(club):
    (confirm,) = club.write(ODA, "away")
    club.reply(club.answer(club.reply(confirm, "comfirm")), "Yes, confirm")
    assert club.state["awaited"] == ["Pim"]


def test_thanks_and_an_initial_are_a_sign_off(club):
    club.say(ODA, "away 5d\nthx O")
    assert club.state["awaited"] == ["Pim"]
