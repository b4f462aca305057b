"""`mailbot run`, left running."""

import os
import pty
import signal
import socket
import stat
import time
from contextlib import suppress

import pytest

from mailbot.reading import KEY
from mailbot.service import reloading, watching
from mailbot.service.bot import Bot
from mailbot.store.trouble import StoreTrouble
from mailbot.transport.imap import Mailbox
from mailbot.transport.imap_session import Session
from tests.club import BOT, CLIMB, LIST, ODA, OWNER, PIM, TELLER, compose, stamp
from tests.servers.processes import HOST, eventually, free_port


def test_a_day_in_the_life_of_the_real_command(new_site):
    site = new_site
    site.settings["listen"] = {"port": free_port()}
    site.save()
    with site.process("run", umask=0) as bot:
        site.expect(PIM, "welcome")
        site.play(oda=f"{CLIMB} - a private matter", ruling=None)
        draft = site.expect(TELLER, "draft")
        site.knock(compose(TELLER, BOT, f"Re: {draft.subject}", "approve"))
        assert "approve" in site.expect(TELLER, "answer")
        site.expect(LIST, "resolution")

        site.shell("command", "--as", TELLER, "announce:\nDawn comes.")
        assert "Dawn comes." in site.expect(LIST, "announcement")
        with pytest.raises(StoreTrouble, match="Another bot is running"):
            site.run()
        assert all(stat.S_IMODE(file.stat().st_mode) == 0o600 for file in site.folder.glob("mailbot.db*"))

        bot.send_signal(signal.SIGTERM)
        assert bot.wait(30) == 0
    assert site.log.endswith("Stopped.\n")
    for log in (site.log, site.shell("log")):
        assert not KEY.search(log)
        assert not any(secret in log for secret in (site.mailbox.password, "a private matter", "Traceback"))
    assert site.status["mail"]["handled"] == 3
    site.run()  # The claim on the database has ended.


def test_sigterm_does_not_wait_for_a_silent_imap_server(site):
    with socket.create_server((HOST, 0)) as silent:
        silent.settimeout(60)
        site.settings["imap"]["port"] = silent.getsockname()[1]
        site.save()
        with site.process("run") as bot, silent.accept()[0]:
            bot.send_signal(signal.SIGTERM)
            assert bot.wait(45) == 0  # Less than the server's timeout.


def test_an_idle_bot_does_not_spin(site, monkeypatch):
    steps, reads = [], []
    keep_time, new_mail = Bot.keep_time, Mailbox.new_mail
    monkeypatch.setattr(Bot, "keep_time", lambda *given: steps.append(None) or keep_time(*given))
    monkeypatch.setattr(Mailbox, "new_mail", lambda *given: reads.append(None) or new_mail(*given))
    site.office.replies[ODA] = ["451 Later"] * 100
    site.write(ODA, "sheet")
    with site.serving():
        eventually(lambda: len(site.office.replies[ODA]) < 100)
        steps.clear()
        eventually(lambda: len(steps) >= 20)
    # Twenty glances of the main loop gave the other threads ample time to go round, if they would.
    assert len(reads) <= 3
    assert len(site.office.replies[ODA]) >= 98


def test_an_edit_reaches_the_running_bot_and_a_broken_one_does_no_harm(site, monkeypatch, caplog):
    monkeypatch.setattr(reloading, "_AT_REST", 0)
    (chronicle,) = site.settings["chronicle"]
    with site.serving() as bot:
        site.save("[[chronicle")
        assert "not valid TOML" in site.expect(OWNER, "notice")
        chronicle |= {"rules": "five-elements", "character": []}
        site.save()
        assert 'made for "rpbpr"' in site.expect(OWNER, "notice", 2)
        site.post("Oda", CLIMB)
        site.expect(ODA, "receipt")

        chronicle |= {"rules": "rpbpr", "character": [{"name": "Oda", "player": ODA}], "deadline": "5d"}
        site.settings["address"] = "elsewhere@example.org"
        site.save()
        assert "Pim leaves the cast" in site.expect(TELLER, "notice")
        assert bot.config.address == BOT
    assert "Restart the bot to apply the change to address" in caplog.text


def test_a_config_is_not_read_while_it_is_being_written(site, monkeypatch):
    monkeypatch.setattr(reloading, "_AT_REST", 600)
    with site.opened() as bot:
        file = reloading.ConfigFile(bot, site.path)
        site.settings["chronicle"][0]["character"].pop()
        site.save()
        assert not file.reload()
        os.utime(site.path, (0, time.time() - 601))
        assert file.reload()


def test_mail_that_lands_just_before_idle_does_not_wait_for_the_next_look(site, monkeypatch):
    monkeypatch.setattr(watching, "REREAD", 3600)
    mails = [compose(ODA, BOT, "[Rust]", "sheet")]
    monkeypatch.setattr(Session, "can_idle", lambda _: (mails and site.deliver(mails.pop())) or True)
    with site.serving():
        site.expect(ODA, "answer")


def test_a_post_in_junk_waits_for_its_author(site):
    site.mailbox.append(bytes(compose(ODA, LIST, f"[Rust] Oda - {stamp()}", CLIMB)), folder="Junk")
    (question,) = site.run()
    assert (question.kind, site.actions) == ("confirm", [])
    site.reply(question, "confirm")
    site.run()
    assert site.actions == [("Oda", CLIMB)]


def test_a_long_catch_up_shows_a_bar_in_a_terminal(site):
    with site.opened() as bot, bot.database.writing() as records:
        records.inbox.receive((f"From: x@example.org\r\n\r\n{n}".encode(), 0, False) for n in range(1200))
    screen, terminal = pty.openpty()
    shown = b""
    with site.process("run", "--once", stderr=terminal) as bot, os.fdopen(screen, "rb", buffering=0) as output:
        os.close(terminal)
        with suppress(OSError):  # Linux reports the end of a terminal as an error.
            while chunk := output.read(4096):
                shown += chunk
        assert bot.wait(60) == 0
    assert all(words in shown for words in (b"Catching up", b" 500/1200", b"1200/1200"))
    assert b"Handled" not in shown
