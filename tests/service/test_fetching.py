"""An IMAP server that half works."""

import imaplib
import socket
import threading

import pytest

from mailbot.service import persisting, serving, watching
from mailbot.transport.imap_session import Session
from mailbot.transport.trouble import ServerTrouble
from tests.club import BOT, CLIMB, DAY, LIST, ODA, OWNER, PIM, TELLER, compose, stamp
from tests.servers.processes import HOST, eventually, free_port


class Spoiler:
    """Spoils the server's answer to each FETCH that would bring one of `words`."""

    def __init__(self):
        self.words, self.way = [], "nil"

    def __call__(self, status, data):
        spoilt = [part for part in data if isinstance(part, tuple) and any(word in part[1] for word in self.words)]
        if spoilt and self.way == "hang up":
            raise imaplib.IMAP4.abort("FETCH failed")
        if spoilt and self.way == "refuse":
            return "NO", [b"Internal error"]
        return status, [part[0].rpartition(b"{")[0] + b"NIL" if part in spoilt else part for part in data]


@pytest.fixture
def spoiler(monkeypatch):
    spoiler, uid = Spoiler(), imaplib.IMAP4.uid
    monkeypatch.setattr(imaplib.IMAP4, "uid", lambda *given: spoiler(*uid(*given)))
    return spoiler


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(watching, "PATIENCE", 0.05)
    monkeypatch.setattr(serving, "SECOND_LOOK", 0.05)


@pytest.mark.parametrize("way", ["nil", "refuse", "hang up"])
def test_a_withheld_mail_is_tried_on_two_more_passes_and_then_parked(site, spoiler, way):
    spoiler.words, spoiler.way = [b"Smudged."], way
    site.post("Oda", "Smudged.")
    site.post("Pim", "Pass")
    assert [[letter.to for letter in site.run()] for _ in range(4)] == [[PIM], [], [OWNER], []]
    assert "UID 101" in site.last(OWNER)
    assert "UID 101 in INBOX" in site.shell("log", "--parked")
    assert site.status["mail"]["parked"] == 1

    spoiler.words = []
    assert "1 in, 0 out" in site.shell("retry")
    site.run()
    assert sorted(site.actions) == [("Oda", "Smudged."), ("Pim", "Pass")]
    assert site.shell("log", "--parked") == ""


def test_a_withheld_mail_that_is_then_deleted_is_no_fault(site, spoiler):
    spoiler.words = [b"Smudged."]
    site.post("Oda", "Smudged.")
    site.run()
    with site.mailbox.client() as client:
        client.select_folder("INBOX")
        client.delete_messages(client.search("ALL"))
        client.expunge()
    assert [site.run() for _ in range(3)] == [[], [], []]
    assert site.shell("log") == ""


def test_a_server_that_gives_no_mail_blames_none(site, spoiler):
    spoiler.words, spoiler.way = [b"From"], "refuse"
    site.play(ruling=None)
    for _ in range(4):
        with pytest.raises(ServerTrouble, match="gives none"):
            site.run()
    assert site.shell("log") == ""
    spoiler.words = []
    assert "draft" in [letter.kind for letter in site.run()]


def test_a_missing_junk_folder_holds_up_no_deadline(site, caplog):
    site.settings["imap"]["junk_folder"] = "Nowhere"
    site.save()
    site.post("Oda", CLIMB)
    site.run()
    assert "Junk is left unread" in caplog.text
    site.ahead += 7 * DAY
    with site.serving():
        site.expect(TELLER, "draft")


@pytest.fixture
def hang(monkeypatch):
    """Makes a session's method hang, for arguments that pass a test."""
    released = threading.Event()

    def hang(name, test):
        method = getattr(Session, name)
        monkeypatch.setattr(Session, name, lambda *given: (test(*given) and released.wait() and 0) or method(*given))

    yield hang
    released.set()


def test_a_hanging_junk_folder_holds_up_no_deadline(site, hang):
    site.post("Oda", CLIMB)
    site.run()
    site.mailbox.append(bytes(compose(ODA, BOT, "Buy now", "Cheap.")), folder="Junk")
    hang("examine", lambda _, folder: folder == "Junk")
    site.ahead += 7 * DAY
    with site.serving():
        site.expect(TELLER, "draft")


def test_a_server_that_hangs_in_a_backlog_holds_up_no_answer(site, hasty, hang, monkeypatch):
    monkeypatch.setattr("mailbot.transport.imap.BATCH_MAILS", 1)
    hang("contents", lambda _, uids, section: uids.startswith("102"))
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    with site.serving():
        site.expect(ODA, "answer")


def test_with_imap_silent_a_full_turn_is_drafted_and_no_deadline_passes(site, hasty, caplog):
    site.post("Oda", CLIMB)
    site.run()
    site.ahead += 7 * DAY
    with socket.create_server((HOST, 0)) as silent, caplog.at_level("INFO"):
        site.settings["imap"]["port"] = silent.getsockname()[1]
        site.settings["listen"] = {"port": free_port()}
        site.settings["chronicle"][0]["settle"] = "10m"
        site.save()
        with site.serving():
            eventually(lambda: "Serving" in caplog.text)
            site.knock(compose(PIM, BOT, "[Rust]", "sheet"))
            site.expect(PIM, "answer")
            site.knock(compose(PIM, LIST, f"[Rust] Pim - {stamp()}", "Pass", List_Post=f"<mailto:{LIST}>"))
            site.expect(PIM, "receipt")
            assert site.state["drafts"] == []
            site.ahead += 601
            site.expect(TELLER, "draft")


def test_a_single_pass_drafts_a_full_turn_without_imap(site):
    site.settings["chronicle"][0]["settle"] = "10m"
    site.save()
    site.play(ruling=None)
    site.run()
    site.settings["imap"]["port"] = free_port()
    site.save()
    with pytest.raises(ServerTrouble):
        site.wait(601)
    assert [letter.kind for letter in site.collect()] == ["draft"]


def test_a_reading_timed_by_a_clock_that_was_ahead_vouches_for_nothing(site, hang):
    waiting = threading.Event()
    hang("can_idle", lambda _: waiting.set() or True)
    with site.opened() as bot:
        watcher, site.ahead = watching.Watcher(bot, waiting.is_set, lambda: None), 365 * DAY
        persisting.persist_aside(lambda: watcher.watch(bot.config.imap), waiting)
        eventually(waiting.is_set)
        assert watcher.horizon()
        site.ahead = 0
        assert not watcher.horizon()


def test_a_refused_login_is_tried_again_after_five_minutes_and_then_less_often(site):
    site.settings["imap"]["password_command"] = ["echo", "wrong"]
    site.save()
    stopping, pauses = threading.Event(), []
    stopping.wait, stopping.is_set = pauses.append, lambda: len(pauses) == 6
    with site.opened() as bot:
        watcher = watching.Watcher(bot, stopping.is_set, lambda: None)
        persisting.persist(lambda: watcher.watch(bot.config.imap), stopping)
    assert pauses == [300, 600, 1200, 2400, 3600, 3600]
