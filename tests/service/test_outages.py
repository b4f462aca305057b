"""A database that is locked or full, a mailbox out of reach, and a bot that was down."""

import smtplib
import threading
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256

import pytest
import sqlalchemy as sa

from mailbot.intake.inbox import MOST_DEATHS, Intake
from mailbot.service import persisting
from mailbot.service.sending import Sender
from mailbot.store import database as store
from mailbot.store.trouble import StoreTrouble
from mailbot.transport.trouble import ServerTrouble
from tests.club import BOT, CLIMB, DAY, ODA, OWNER, PIM, TELLER, compose
from tests.servers.processes import eventually, free_port

# No two lines are alike, so that it fills pages however it is compressed.
SAGA = "".join(f"Rain {sha256(b'%d' % line).hexdigest()[:20]}.\n" for line in range(3500))


@contextmanager
def full_disk(bot):
    """SQLite may not add a page, and reports that just as it does a full disk."""
    full = True

    @sa.event.listens_for(bot.database.engine, "checkout")
    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {1 if full else 1_000_000}")

    try:
        yield
    finally:
        full = False


@contextmanager
def locked(site):
    """Another process is in the middle of writing."""
    with ExitStack() as writing:
        other = writing.enter_context(store.Database(site.settings["database"]))

        def take_the_turn():
            with suppress(StoreTrouble):
                return writing.enter_context(other.transaction())

        eventually(take_the_turn)
        yield


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(store, "PATIENCE", 0.05)


def test_a_running_bot_waits_out_a_locked_database(site, impatient, caplog):
    with site.serving():
        with locked(site):
            site.post("Oda", CLIMB)
            eventually(lambda: "cannot be used" in caplog.text)
            assert site.actions == []
        site.expect(ODA, "receipt")
    assert site.actions == [("Oda", CLIMB)]
    assert site.status["mail"]["parked"] == 0


def test_a_letter_that_left_is_not_sent_again_while_that_cannot_be_recorded(site, impatient):
    site.office.replies[ODA] = ["451 Later"]
    site.write(ODA, "sheet")
    site.run()
    with site.opened() as bot:
        sender = Sender(bot, lambda: False)
        with locked(site):
            for _ in range(3):
                with pytest.raises(StoreTrouble):
                    sender.send_all()
        sender.send_all()
    assert len(site.collect()) == 1
    assert site.status["mail"]["unsent"] == 0


def test_no_letter_is_taken_until_the_one_before_it_is_recorded(site, impatient):
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    site.office.replies |= {ODA: ["451 Later"], PIM: ["451 Later"]}
    site.run()
    with site.opened() as bot:
        sender = Sender(bot, lambda: False)
        with locked(site), pytest.raises(StoreTrouble):
            sender.send_all()
        assert [letter.to for letter in site.collect()] == [ODA]
        sender.send_all()
    assert [letter.to for letter in site.collect()] == [PIM]


def test_a_full_disk_parks_nothing_however_often_the_bot_is_started(sqlite_site):
    site = sqlite_site
    with site.opened() as bot:
        bot.receive(bytes(compose(ODA, "rust@lists.example.org", "[Rust] Oda - 03/14/15-09:00:00", SAGA)))
        with full_disk(bot):
            for _ in range(MOST_DEATHS + 2):
                with pytest.raises(StoreTrouble, match="disk is full"):
                    Intake(bot.database, bot.intake.directory, bot.clock, bot.intake.find_key).handle_batch()
    assert [letter.to for letter in site.run()] == [ODA]
    assert len(site.actions) == 1


def test_on_a_full_disk_imap_mail_stays_unread_and_lmtp_answers_451(sqlite_site, caplog):
    site, mail = sqlite_site, compose(PIM, BOT, "[Rust]", f"sheet\nthanks\n{SAGA}")
    site.settings["listen"] = {"port": free_port()}
    site.save()
    with caplog.at_level("INFO"), site.serving() as bot:
        eventually(lambda: "Serving" in caplog.text)
        with full_disk(bot):
            site.post("Oda", SAGA)
            with pytest.raises(smtplib.SMTPDataError, match="451"):
                site.knock(mail)
            eventually(lambda: "disk is full" in caplog.text)
        site.knock(mail)
        site.expect(PIM, "answer")
        site.expect(ODA, "receipt")
    assert (site.status["mail"]["handled"], site.letters(OWNER)) == (2, [])


def test_after_a_week_down_the_backlog_is_read_before_the_deadline_is_judged(site):
    site.post("Oda", CLIMB)
    site.run()
    site.post("Pim", "Pim was in time.")
    site.ahead += 7 * DAY
    with site.serving():
        site.expect(TELLER, "draft")
        site.expect(PIM, "receipt")
    site.run()
    (draft,) = site.letters(TELLER, "draft")
    assert "Pim was in time." in draft
    assert [letter for letter in site.sent if letter.kind == "reminder"] == []


def test_no_deadline_passes_while_the_mailbox_is_out_of_reach_and_then_it_stands(site):
    site.post("Oda", CLIMB)
    site.run()
    site.settings["imap"]["port"] = free_port()
    site.save()
    site.shell("command", "--as", TELLER, "tell Oda: Hold on.")
    with pytest.raises(ServerTrouble, match="IMAP"):
        site.wait(7 * DAY)
    assert [letter.to for letter in site.collect()] == [ODA]

    site.settings["imap"]["port"] = site.mailbox.port
    site.save()
    assert [letter.kind for letter in site.run()] == ["draft"]


def test_failures_in_a_row_double_the_pause_up_to_a_limit_and_success_resets_it(monkeypatch):
    monkeypatch.setattr(persisting, "FIRST_PAUSE", 1)
    monkeypatch.setattr(persisting, "LONGEST_PAUSE", 5)
    stopping, pauses = threading.Event(), []
    stopping.wait = pauses.append
    outcomes = [ServerTrouble(), StoreTrouble(), KeyError(), ServerTrouble(), ServerTrouble(), None, StoreTrouble()]

    def work():
        if not outcomes:
            stopping.set()
        elif failure := outcomes.pop(0):
            raise failure

    persisting.persist(work, stopping)
    assert pauses == [1, 2, 4, 5, 5, 1]
