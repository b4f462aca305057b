"""The mailbox against the embedded IMAP server."""

import socket
import sys
import threading
from datetime import UTC, datetime

import pytest

from mailbot.config import Imap
from mailbot.demo.servers import HOST
from mailbot.transport import access, imap
from mailbot.transport.imap import Bookmark, Mailbox
from mailbot.transport.imap_session import Session
from mailbot.transport.trouble import ServerTrouble
from tests.transport.mails import LARGEST, batches, mail, read


@pytest.fixture
def connect(server, monkeypatch):
    monkeypatch.setenv("MAILBOT_PASSWORD", server.password)
    usual = {"host": HOST, "port": server.port, "security": "none", "user": server.user}
    return lambda **changes: Mailbox(Imap(password_env="MAILBOT_PASSWORD", **usual | changes))


def python(code):
    return (sys.executable, "-c", code)


def returns(work):
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(30)
    return not thread.is_alive()


def test_each_mail_is_read_once_and_in_order(server, connect):
    server.append(mail(1), mail(2))
    bookmarks = {}
    with connect() as mailbox:
        assert read(mailbox, bookmarks) == [mail(1), mail(2)]
        assert list(batches(mailbox, bookmarks, LARGEST)) == []
        server.append(mail(3))
        assert read(mailbox, bookmarks) == [mail(3)]


def test_flags_are_neither_set_nor_heeded(server, connect):
    with server.client() as client:
        client.append("INBOX", mail(1), flags=[rb"\Seen"])
        client.append("INBOX", mail(2))
        with connect() as mailbox:
            assert read(mailbox, {}) == [mail(1), mail(2)]
        client.select_folder("INBOX")
        assert len(client.search("UNSEEN")) == 1


def test_arrival_is_the_servers_time(server, connect):
    arrived = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
    with server.client() as client:
        client.append("INBOX", mail(1), msg_time=arrived)
    with connect() as mailbox:
        assert next(batches(mailbox, {}, LARGEST)).mails[0].arrived == arrived.timestamp()


@pytest.mark.parametrize(("limit", "value"), [("BATCH_MAILS", 3), ("BATCH_BYTES", 3 * len(mail(0)))])
def test_batches_are_bounded_and_count_down(server, connect, monkeypatch, limit, value):
    monkeypatch.setattr(imap, limit, value)
    server.append(*map(mail, range(7)))
    with connect() as mailbox:
        assert [(len(batch.mails), batch.left) for batch in batches(mailbox, {}, LARGEST)] == [(3, 4), (3, 1), (1, 0)]


def test_an_oversize_mail_is_cut_to_its_header(server, connect):
    server.append(mail(1), mail(2, "x" * 2000), mail(3))
    with connect() as mailbox:
        mails = [fetched for batch in batches(mailbox, {}, 1000) for fetched in batch.mails]
    assert [fetched.oversize for fetched in mails] == [False, True, False]
    assert mails[1].raw.strip() == mail(2, "").strip()


def test_mail_deleted_during_a_catch_up_is_passed_over(server, connect, monkeypatch):
    monkeypatch.setattr(imap, "BATCH_MAILS", 2)
    server.append(*map(mail, range(8)))
    with connect() as mailbox, server.client() as client:
        coming = batches(mailbox, {}, LARGEST)
        next(coming)
        client.select_folder("INBOX")
        client.delete_messages(client.search("ALL")[:3])
        client.expunge()
        assert [fetched.raw for batch in coming for fetched in batch.mails][-5:] == list(map(mail, range(3, 8)))


@pytest.mark.parametrize("mails", [[], [mail(1)]])
def test_a_new_validity_starts_again_and_is_saved(server, connect, mails):
    for raw in mails:
        server.append(raw)
    bookmarks = {"INBOX": Bookmark(validity=1, uid=10_000)}
    with connect() as mailbox:
        assert read(mailbox, bookmarks) == mails
    assert bookmarks["INBOX"].validity != 1


@pytest.mark.parametrize(
    ("folder", "setting", "is_read"),
    [("Junk", None, True), ("spam", None, True), ("Sent", None, False), ("Müll", "Müll", True), ("Junk", "", False)],
)
def test_junk_comes_after_the_inbox(server, connect, folder, setting, is_read):
    server.append(mail(1), folder=folder)
    server.append(mail(2))
    with connect(junk_folder=setting) as mailbox:
        found = [(batch.folder, batch.junk) for batch in batches(mailbox, {}, LARGEST)]
    assert found == [("INBOX", False)] + [(folder, True)] * is_read


def test_mail_that_landed_after_the_fetch_is_not_slept_on(server, connect):
    with connect() as mailbox:
        read(mailbox, {})
        server.append(mail(1))
        assert returns(lambda: mailbox.wait(3600))


def test_new_mail_ends_the_wait(server, connect):
    bookmarks = {}
    with connect() as mailbox:
        read(mailbox, bookmarks)
        mailbox.wait(0.01)
        threading.Timer(0.1, server.append, [mail(1)]).start()
        assert returns(lambda: mailbox.wait(3600))
        assert read(mailbox, bookmarks) == [mail(1)]


def test_a_server_without_idle_is_polled(connect, monkeypatch):
    naps = []
    monkeypatch.setattr(Session, "can_idle", lambda _: False)
    with connect() as mailbox:
        read(mailbox, {})
        monkeypatch.setattr(imap.time, "sleep", naps.append)
        mailbox.wait(3600)
    assert naps == [imap.POLL_EVERY]


def test_a_lost_connection_is_trouble(server, connect):
    with connect() as mailbox:
        read(mailbox, {})
        threading.Timer(0.1, server.__exit__).start()
        with pytest.raises(ServerTrouble):  # noqa: PT012
            mailbox.wait(30)
            mailbox.wait(30)


def test_the_password_command_runs_at_every_connection(server, connect, tmp_path):
    store = tmp_path / "store"
    mailbox = connect(password_command=python(f"print(open({str(store)!r}).read())"))
    store.write_text(f"{server.password}\nurl: notes below the password")
    with mailbox:
        pass
    store.write_text("hunter2")
    with pytest.raises(ServerTrouble, match="was refused") as trouble, mailbox:
        pass
    assert "hunter2" not in str(trouble.value)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"folder": "Inbocks"}, '"Inbocks" cannot be opened'),
        ({"junk_folder": "Nowhere"}, "junk_folder"),
        ({"security": "tls"}, 'try security = "starttls"'),
        ({"security": "starttls"}, "STARTTLS"),
        ({"security": "tls", "ca_file": __file__}, "PEM"),
        ({"password_command": python("raise SystemExit('hunter2')")}, "exited with status 1"),
        ({"password_command": python("pass")}, "printed no password"),
        ({"password_command": ("./no-such-program hunter2",)}, "cannot be started"),
    ],
)
def test_trouble_says_what_to_mend(connect, changes, words):
    with pytest.raises(ServerTrouble, match=words) as trouble, connect(**changes) as mailbox:
        read(mailbox, {})
    assert "hunter2" not in str(trouble.value)


def test_an_unset_password_is_named(connect, monkeypatch):
    monkeypatch.delenv("MAILBOT_PASSWORD")
    with pytest.raises(ServerTrouble, match="MAILBOT_PASSWORD is not set"), connect():
        pass


def test_a_silent_server_is_given_up_on(connect, monkeypatch):
    monkeypatch.setattr(access, "TIMEOUT", 0.05)
    with (
        socket.create_server((HOST, 0)) as silent,
        pytest.raises(ServerTrouble, match="No answer"),
        connect(port=silent.getsockname()[1]),
    ):
        pass
