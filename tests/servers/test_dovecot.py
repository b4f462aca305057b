"""The mailbox against a real IMAP server."""

import logging
import subprocess
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from mailbot.transport import imap
from mailbot.transport.imap import Mailbox
from mailbot.transport.imap_session import Session
from mailbot.transport.trouble import ServerTrouble
from tests.servers.dovecot import Dovecot
from tests.transport.mails import LARGEST, batches, mail, read

pytestmark = pytest.mark.servers
FOR_EVER = 3600


@pytest.fixture
def start_waiting(monkeypatch):
    """Runs `wait` in a thread, and gives its future once the server has begun to idle."""
    idling, spoke_already = threading.Event(), Session._spoke_already
    monkeypatch.setattr(Session, "_spoke_already", lambda session: (spoke_already(session), idling.set())[0])

    def start(mailbox):
        outcome = Future()

        def wait():
            try:
                outcome.set_result(mailbox.wait(FOR_EVER))
            except ServerTrouble as trouble:
                outcome.set_exception(trouble)

        idling.clear()
        threading.Thread(target=wait, daemon=True).start()
        assert idling.wait(30)
        return outcome

    return start


@pytest.mark.parametrize("security", ["none", "tls", "starttls"])
@pytest.mark.parametrize("auth", ["password", "xoauth2"])
def test_every_way_in(dovecot, security, auth, caplog):
    dovecot.append(mail(1))
    with caplog.at_level(logging.DEBUG), Mailbox(dovecot.settings(security, auth=auth)) as mailbox:
        assert read(mailbox, {}) == [mail(1)]
    assert not any(secret in caplog.text for secret in (dovecot.password, dovecot.token, "creaks"))


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_an_unknown_authority_is_refused(dovecot, security):
    with pytest.raises(ServerTrouble, match=r"not trusted.*ca_file"), Mailbox(dovecot.settings(security, ca_file=None)):
        pass


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_for_another_name_is_refused(security):
    with (
        Dovecot(certified_name="other.example.org") as dovecot,
        pytest.raises(ServerTrouble, match=r"not trusted.*mismatch"),
        Mailbox(dovecot.settings(security)),
    ):
        pass


@pytest.mark.parametrize(("auth", "cure"), [("password", "app password"), ("xoauth2", "token is fresh")])
def test_a_wrong_secret_is_explained_and_not_repeated(dovecot, auth, cure):
    settings = dovecot.settings("tls", auth=auth, password_command=("echo", "hunter2"))
    with pytest.raises(ServerTrouble, match=cure) as trouble, Mailbox(settings):
        pass
    assert "hunter2" not in str(trouble.value)


def test_junk_is_found_by_its_flag(dovecot):
    dovecot.append(mail(1), folder=dovecot.junk)
    with Mailbox(dovecot.settings()) as mailbox:
        coming = list(batches(mailbox, {}, LARGEST))
    assert [(batch.folder, batch.junk, len(batch.mails)) for batch in coming] == [
        ("INBOX", False, 0),
        (dovecot.junk, True, 1),
    ]


def test_only_the_header_of_an_oversize_mail_is_fetched(dovecot):
    dovecot.append(mail(1), mail(2, "x" * 2000), mail(3))
    with Mailbox(dovecot.settings()) as mailbox:
        assert read(mailbox, {}, largest=1000) == [mail(1), mail(2, "")[:-2], mail(3)]


def test_a_gap_of_billions_in_the_uids_is_crossed(dovecot):
    dovecot.append(mail(1))
    doveadm = ["doveadm", "-c", dovecot.folder / "dovecot.conf", "mailbox", "update", "-u", dovecot.user]
    subprocess.run([*doveadm, "--min-next-uid", "2000000000", "INBOX"], check=True)
    dovecot.append(mail(2))
    bookmarks = {}
    with Mailbox(dovecot.settings()) as mailbox:
        assert read(mailbox, bookmarks) == [mail(1), mail(2)]
    assert bookmarks["INBOX"].uid == 2_000_000_000


@pytest.mark.parametrize("security", ["none", "tls"])
def test_new_mail_ends_the_wait(dovecot, start_waiting, security):
    bookmarks = {}
    with Mailbox(dovecot.settings(security)) as mailbox:
        read(mailbox, bookmarks)
        mailbox.wait(0.01)
        waiting = start_waiting(mailbox)
        dovecot.append(mail(1))
        waiting.result(30)
        assert read(mailbox, bookmarks) == [mail(1)]


@pytest.mark.parametrize("security", ["none", "tls"])
def test_mail_that_lands_just_before_idle_ends_the_wait(dovecot, start_waiting, monkeypatch, security):
    monkeypatch.setattr(Session, "can_idle", lambda _: dovecot.append(mail(1)) or True)
    with Mailbox(dovecot.settings(security)) as mailbox:
        read(mailbox, {})
        start_waiting(mailbox).result(30)


def test_mail_that_is_announced_with_another_reply_ends_the_wait(dovecot, monkeypatch):
    dovecot.append(mail(1))
    newest = Session.newest
    with Mailbox(dovecot.settings()) as mailbox, ThreadPoolExecutor() as aside:
        read(mailbox, {})
        monkeypatch.setattr(Session, "newest", lambda session: dovecot.append(mail(2)) or newest(session))
        aside.submit(mailbox.wait, 60).result(30)


@pytest.mark.parametrize("security", ["none", "tls"])
def test_a_restart_during_idle_is_trouble(dovecot, start_waiting, security):
    with Mailbox(dovecot.settings(security)) as mailbox:
        read(mailbox, {})
        waiting = start_waiting(mailbox)
        dovecot.restart()
        with pytest.raises(ServerTrouble):
            waiting.result(30)
        with pytest.raises(ServerTrouble):
            mailbox.wait(FOR_EVER)


def test_a_restart_during_a_fetch_loses_and_repeats_nothing(dovecot, monkeypatch):
    monkeypatch.setattr(imap, "BATCH_MAILS", 10)
    mails = [mail(number) for number in range(45)]
    dovecot.append(*mails)
    with Mailbox(dovecot.settings()) as mailbox:
        coming = batches(mailbox, {}, LARGEST)
        first = next(coming)
        dovecot.restart()
        assert [fetched.raw for batch in (first, *coming) for fetched in batch.mails] == mails


def test_a_renumbered_mailbox_is_read_from_the_start(dovecot):
    dovecot.append(mail(1), mail(2))
    bookmarks = {}
    with Mailbox(dovecot.settings()) as mailbox:
        read(mailbox, bookmarks)
    before = bookmarks["INBOX"]
    dovecot.renumber()
    with Mailbox(dovecot.settings()) as mailbox:
        assert sorted(read(mailbox, bookmarks)) == [mail(1), mail(2)]
    assert bookmarks["INBOX"].validity != before.validity
