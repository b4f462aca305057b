"""The real `mailbot run` between real servers."""

import asyncio
import ssl
from base64 import b64decode

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from mailbot.demo.servers import PostOffice
from mailbot.service.once import run_once
from mailbot.transport import imap
from mailbot.transport.serving import serving
from mailbot.transport.trouble import ServerTrouble
from tests.club import BOT, CLIMB, LIST, ODA, OWNER, PIM, TELLER, compose, stamp
from tests.servers.mailman import Mailman
from tests.servers.processes import HOST, eventually
from tests.service.premises import Site

pytestmark = pytest.mark.servers


class ListingOffice(PostOffice):
    """Hands what is addressed to the list over to Mailman."""

    def deliver(self, recipient, raw):
        if recipient == LIST:
            self.mailman.post(BOT, raw)
        super().deliver(recipient, raw)


class TokenOffice(PostOffice):
    """Takes mail only after STARTTLS and XOAUTH2."""

    def __init__(self, mailbox, ca_file):
        super().__init__(mailbox)
        authority, self.tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(HOST).configure_cert(self.tls)
        authority.cert_pem.write_to_path(ca_file)

    def __enter__(self):
        def conversation():
            strict = {"tls_context": self.tls, "require_starttls": True, "auth_required": True}
            return SMTP(self, hostname="post.example.org", loop=asyncio.get_running_loop(), **strict)

        self.port = self._running.enter_context(serving(HOST, 0, conversation))
        return self

    async def auth_XOAUTH2(self, _server, words):
        proof = f"user={BOT}\1auth=Bearer {self._mailbox.token}\1\1"
        return AuthResult(success=b64decode(words[1]).decode() == proof, handled=False)


@pytest.fixture
def site(tmp_path, dovecot, post_office, database):
    site = Site(tmp_path, dovecot, post_office, database)
    site.run()
    return site


@pytest.mark.parametrize("rewriting", ["munge_from", "wrap_message"])
def test_a_whole_turn_through_mailman_and_dovecot(tmp_path, dovecot, database, rewriting):
    with (
        ListingOffice(dovecot) as office,
        Mailman(office.port, [BOT, TELLER, ODA, PIM], rewriting=rewriting) as mailman,
    ):
        office.mailman, site = mailman, Site(tmp_path, dovecot, office, database)
        with site.process("run"):
            for name, player, text in (("Oda", ODA, f"Up the drainpipe.\n{CLIMB}, 2 AP"), ("Pim", PIM, "Pass")):
                mailman.post(player, bytes(compose(player, LIST, f"{name} - {stamp()}", text)))
                site.expect(player, "receipt")
            post = office.letters[BOT][0]
            assert b"via Rust" in post
            assert b"To unsubscribe" in post
            assert (b"multipart/mixed" in post and b"message/rfc822" in post) == (rewriting == "wrap_message")
            assert site.actions == [("Oda", f"Up the drainpipe.\n{CLIMB}, 2 AP"), ("Pim", "Pass")]

            site.reply(site.expect(TELLER, "draft"), "approve\nnarration:\nSlates slide.")
            eventually(lambda: any(b"Slates slide." in raw for raw in office.letters[PIM]))
            eventually(lambda: site.status["mail"]["handled"] == 4)
        assert "The bot's own mail." in site.shell("log", "--last", "1")
        assert site.sheet("Oda")["ap"] == 3
        assert len(office.letters[LIST]) == 1


def test_tls_and_xoauth2_on_both_sides(tmp_path, dovecot, database):
    with TokenOffice(dovecot, tmp_path / "smtp.pem") as office:
        site, token = Site(tmp_path, dovecot, office, database), tmp_path / "token"
        login = {"user": BOT, "auth": "xoauth2", "password_command": ["cat", str(token)]}
        site.settings["imap"] |= login | {"security": "tls", "port": dovecot.tls_port, "ca_file": str(dovecot.ca_file)}
        site.settings["smtp"] |= login | {"security": "starttls", "ca_file": "smtp.pem"}
        site.save()
        token.write_text("an-expired-token")
        assert site.exit_status("run", "--once") == 1
        site.post("Oda", CLIMB)
        with site.process("run"):
            site.logged("Trying again in 300 s", 2)
        token.write_text(dovecot.token)
        with site.process("run"):
            site.expect(ODA, "receipt")
    assert "was refused" in site.log
    assert "an-expired-token" not in site.log
    assert dovecot.token not in site.log


def test_a_restart_during_idle_and_a_renumbering_lose_and_repeat_nothing(site, dovecot):
    with site.process("run"):
        for turn, upheaval in enumerate([dovecot.restart, dovecot.renumber, lambda: None]):
            site.post("Oda", f"Step {turn}.", turn)
            site.expect(ODA, "receipt", turn + 1)
            with dovecot.client() as client:  # With one mail fewer, a renumbering gives out a UID that was seen.
                client.select_folder("INBOX")
                client.delete_messages(client.search("ALL")[:-1])
                client.expunge()
            upheaval()
    assert "Trying again" in site.log
    assert [text for _, text in site.actions] == ["Step 0.", "Step 1.", "Step 2."]
    assert site.status["mail"]["handled"] == len(site.letters(ODA, "receipt")) == 3


@pytest.mark.parametrize("failure", ["disconnect-immediately", "no-after"])
def test_a_mail_that_dovecot_cannot_read_is_parked_and_stops_no_other(site, dovecot, failure):
    with (dovecot.folder / "dovecot.conf").open("a") as settings:
        settings.write(f"imap_fetch_failure = {failure}\n")
    dovecot.restart()
    site.post("Oda", "Smudged.")
    with dovecot.client() as client:
        client.select_folder("INBOX")
    (file,) = (dovecot.folder / "home/mail/cur").iterdir()
    file.chmod(0)
    site.post("Pim", "Pass")
    assert [[letter.to for letter in site.run()] for _ in range(4)] == [[PIM], [], [OWNER], []]
    file.chmod(0o600)
    site.shell("retry")
    assert ODA in [letter.to for letter in site.run()]


def test_a_restart_during_a_fetch_loses_and_repeats_nothing(site, dovecot, monkeypatch):
    monkeypatch.setattr(imap, "BATCH_MAILS", 4)
    for turn in range(14):
        site.post("Oda", f"Step {turn}.", turn)
    with site.opened() as bot, pytest.raises(ServerTrouble):
        run_once(bot, progress=lambda handled, left: dovecot.stop())
    assert len(site.actions) in (8, 12)  # The third batch is fetched while the first two are handled.
    dovecot.start()
    site.run()
    assert [text for _, text in site.actions] == [f"Step {turn}." for turn in range(14)]
    assert site.status["mail"]["handled"] == 14
