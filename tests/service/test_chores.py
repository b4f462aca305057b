"""Asking after the bot, copying the templates out, and piping what the shell prints."""

import json
import os
import time

import pytest
from click.testing import CliRunner

from mailbot.cli import main
from mailbot.service import reloading
from mailbot.service.health import Work
from tests.club import BOT, ODA, OWNER, TELLER, compose
from tests.servers.processes import eventually, free_port


def test_status_follows_a_bot_from_its_start_to_its_death(site):
    assert "The bot is not running." in site.shell("status", "--health", status=1)
    assert site.status["bot"]["last_fetch"]  # `run --once` notes its fetch too.
    with site.process("run") as bot:
        site.logged("Serving")
        assert site.shell("status", "--health").startswith("The bot is running.")
        assert "Last error: none." in site.shell("status")
        assert json.loads(site.shell("status", "--health", "--json"))["bot"]["healthy"]
        bot.kill()
        bot.wait()
        eventually(lambda: not site.status["bot"]["running"])


def test_a_mailbox_out_of_reach_is_ill_health(site):
    site.settings["imap"]["port"] = free_port()
    site.save()
    with site.serving():
        eventually(lambda: site.status["bot"]["failing"])
        assert "running, but fails at fetching" in site.shell("status", "--health", status=1)
    assert "127.0.0.1" in site.status["bot"]["last_error"]


def test_the_last_error_outlasts_the_trouble(site, monkeypatch):
    monkeypatch.setattr(reloading, "_AT_REST", 0)
    with site.serving():
        site.settings["chronicle"][0]["title"] = "Verdigris"
        site.save()
        site.expect(OWNER, "notice")
        assert "fails at applying the config" in site.shell("status", "--health", status=1)
        site.settings["chronicle"][0]["title"] = "Rust"
        site.save()
        eventually(lambda: site.status["bot"]["healthy"])
    site.run()
    assert "under a new title" in site.shell("status")


def test_health_returns_with_the_smtp_server(site):
    site.settings["smtp"]["port"] = free_port()
    site.save()
    site.write(ODA, "sheet")
    with site.serving():
        eventually(lambda: site.status["bot"]["failing"] == ["sending"])
        site.settings["smtp"]["port"] = site.office.port
        site.save()
        site.expect(ODA, "answer")
        eventually(lambda: site.status["bot"]["healthy"])


def test_a_bot_that_has_long_fetched_nothing_is_not_well(site, monkeypatch):
    with site.opened():
        site.shell("status", "--health")
        later = time.time() + 700
        monkeypatch.setattr(time, "time", lambda: later)
        assert "fails at fetching" in site.shell("status", "--health", status=1)


def test_a_connection_that_breaks_after_the_bot_has_stopped_is_no_error(site):
    with site.opened() as bot:
        fetching = bot.health.watching(Work.FETCHING)
    with pytest.raises(ConnectionError), fetching:
        raise ConnectionError
    assert "Last error: none." in site.shell("status")


def test_notes_that_are_damaged_stop_nothing(sqlite_site):
    (sqlite_site.folder / "mailbot.db.health").write_text("{")
    assert "Last fetched: never." in sqlite_site.shell("status")
    sqlite_site.run()
    assert sqlite_site.status["bot"]["last_fetch"]


def test_templates_are_copied_out_and_an_edit_is_never_overwritten(site):
    folder = site.folder / "my letters"
    site.shell("templates", str(folder))
    (folder / "answer.txt").write_text("Mine.")
    (folder / "epub/style.css").unlink()
    assert "Copied 1 template to" in site.shell("templates", str(folder))
    assert not (folder / "config.toml").exists()
    site.settings["chronicle"][0]["templates"] = str(folder)
    site.save()
    assert "every letter can be made" in site.shell("check")
    site.write(ODA, "sheet")
    assert "Mine." in site.run()[0].text


def test_templates_needs_a_folder(tmp_path):
    (file := tmp_path / "file").touch()
    result = CliRunner().invoke(main, ["templates", str(file / "letters")], catch_exceptions=False)
    assert (result.exit_code, "Not a directory" in result.output) == (1, True)


@pytest.mark.parametrize(
    "words",
    [
        "status",
        "log",
        "check",
        "export --help",
        "export Rust",
        "export Rust --format=json",
        "export Rust --format=epub",
        f"command --as {TELLER} help",
        "inspect {folder}/mail.eml",
        "demo -o {folder}/demo",
    ],
)
def test_a_closed_pipe_prints_no_traceback(site, words):
    site.deliver(mail := compose(ODA, BOT, "[Rust]", "sheet"))
    site.run()
    (site.folder / "mail.eml").write_bytes(bytes(mail))
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with os.fdopen(writer, "wb") as pipe:
        status = site.exit_status(*words.format(folder=site.folder).split(), stdout=pipe, env=buffered)
    assert (status, site.log) == (1, "")
