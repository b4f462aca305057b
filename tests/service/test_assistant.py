"""A backlog is read and rendered in a second process, and comes out just as it would without one."""

import os
import re
from functools import partial

import pytest

from mailbot.assistant import Assistant
from mailbot.intake import inbox
from mailbot.outbox import sealing
from mailbot.store import inbox as stored
from tests.club import BOT, CLIMB, ODA, OWNER, PIM, Club, chronicle, compose, post_by
from tests.commands.test_pictures import png


def backlog(club):
    for turn in range(12):
        club.post("Oda", f"Step {turn}.\n{CLIMB}\n\nSent from my iPhone", turn, hold=True)
        club.post("Pim", f"He waits, {turn}.", turn, hold=True)
    club.deliver(compose(ODA, BOT, "x" * 3000, "status"), hold=True)
    (with_map := post_by("Pim", "He draws a map.")).add_attachment(png(1), "image", "png", filename="map.png")
    club.deliver(with_map, hold=True)
    club.reply(club.last(ODA), "tell me more\nsheet", hold=True)
    club.reply(club.last(PIM), "status", hold=True)
    return [(each.to, each.kind, re.sub(r"mbk\w+", "KEY", each.text + each.html)) for each in club.run()]


@pytest.fixture
def small_backlogs(monkeypatch):
    """Gives what the assistant did."""
    done, hand_over = [], Assistant._hand_over

    def start():
        monkeypatch.setattr(stored, "BATCH_BYTES", 3000)
        monkeypatch.setattr(inbox, "A_BACKLOG", 1)
        monkeypatch.setattr(sealing, "A_BACKLOG", 1)
        monkeypatch.setattr(Assistant, "_hand_over", lambda *x: done.append(hand_over(*x)) or done[-1])
        return done

    return start


@pytest.mark.parametrize("can_start", [True, False])
def test_the_letters_are_the_same(club, office, tmp_path, monkeypatch, small_backlogs, can_start):
    alone = backlog(club)
    done = small_backlogs()
    if not can_start:
        monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    (folder := tmp_path / "again").mkdir()
    with Club(folder, office, f"sqlite:///{folder}/mailbot.db", [chronicle()]) as again:
        assert backlog(again) == alone
    assert OWNER in [to for to, _, _ in alone]
    kinds = {type(each).__name__ for batch in done for each in batch}
    assert kinds == ({"Mail", "bytes", "NoneType"} if can_start else {"NoneType"})


def test_a_job_that_kills_the_assistant_is_left_to_the_bot_and_the_next_is_done():
    assistant = Assistant()
    assert assistant.do([partial(os._exit, 1), os.getpid]).result() == [None, None]
    failed, pid = assistant.do([partial(int, "x"), os.getpid]).result()
    assert (failed, pid in (None, os.getpid())) == (None, False)
    assistant.dismiss()
