"""From `mailbot init` to a resolution, with a mailbox and nothing else. The config is never edited."""

import os
import subprocess
import sys

import pytest

from tests.club import BOT, CLIMB, ODA, PIM, TELLER, compose, reply_to
from tests.servers.dovecot import Dovecot
from tests.servers.postfix import LOGINS, Postfix
from tests.servers.processes import HOST, eventually

pytestmark = pytest.mark.servers


def test_from_init_through_invite_and_join_to_a_resolution(tmp_path):
    with Dovecot(extra=LOGINS) as dovecot, Postfix(dovecot, [TELLER, ODA, PIM]) as postfix:
        secrets = {"MAILBOT_PASSWORD": dovecot.password, "SSL_CERT_FILE": str(dovecot.ca_file)}
        mailbot, shell = [sys.executable, "-m", "mailbot"], {"cwd": tmp_path, "env": os.environ | secrets}
        servers = f"--imap-host={HOST}:{dovecot.tls_port}", f"--smtp-host={HOST}:{postfix.tls_port}"
        answers = f"--address={BOT}", "--title=Jade Gate", "--rules=rpbpr", f"--storyteller={TELLER}"
        for words in (["init", *servers, *answers], ["check"]):
            subprocess.run([*mailbot, *words], stdin=subprocess.DEVNULL, check=True, **shell)

        def expect(person, kind, words=""):
            return eventually(lambda: [x for x in postfix.letters(person) if x.kind == kind and words in x])[-1]

        with subprocess.Popen([*mailbot, "run"], **shell) as bot:
            try:
                postfix.send(reply_to(expect(TELLER, "welcome"), f"invite {ODA}, {PIM}"))
                postfix.send(reply_to(expect(ODA, "invitation"), "join Oda:\nDexterity ●●●●○\nAthletics ●●○○○"))
                postfix.send(reply_to(expect(PIM, "invitation"), "watch"))
                postfix.send(reply_to(expect(TELLER, "notice", "to play Oda"), "allow 1"))
                welcome = expect(ODA, "welcome", "bot+jade-gate@example.org")
                expect(PIM, "welcome")
                (subject,) = {line.strip() for line in welcome.text.splitlines() if line.endswith("19:00:00")}
                postfix.send(compose(ODA, "bot+jade-gate@example.org", subject, f"Up the drainpipe.\n{CLIMB}"))
                assert "Oda via Jade Gate" in expect(PIM, "relay", "Up the drainpipe.").mail["From"]
                postfix.send(reply_to(expect(TELLER, "answer", "Oda"), "draft"))
                postfix.send(reply_to(expect(TELLER, "draft"), "approve\nnarration:\nSlates slide."))
                assert all("Up the drainpipe." in expect(x, "resolution", "Slates slide.") for x in (TELLER, ODA, PIM))
            finally:
                bot.kill()
