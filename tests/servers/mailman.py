"""Mailman 3 on loopback, with one list that rewrites From."""

import json
import os
import shutil
import smtplib
import subprocess
import tempfile
from pathlib import Path

from tests.servers.processes import HOST, Daemon, free_port, program

PROGRAMS = Path(__file__).parents[2] / ".mailman/bin"
REMEDY = "python3 -m venv .mailman && .mailman/bin/pip install -r tests/servers/mailman-requirements.txt"
SETTINGS = """\
[mailman]
layout: here
[paths.here]
var_dir: {folder}/var
[mta]
incoming: mailman.mta.null.NullMTA
lmtp_host: {host}
lmtp_port: {port}
smtp_host: {host}
smtp_port: {smtp_port}
"""
# A post passes through these, after the LMTP runner.
QUEUES = ("in", "pipeline", "out")
UNUSED_RUNNERS = ("archive", "bounces", "command", "digest", "nntp", "rest", "retry", "task", "virgin")
# Run by Mailman's own Python, with the list's description as its argument.
CREATE_LIST = """
import json, sys
from mailman.core.initialize import initialize
initialize()
from mailman.app.lifecycle import create_list
from mailman.config import config
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import DMARCMitigateAction, ReplyToMunging
from mailman.interfaces.usermanager import IUserManager
from zope.component import getUtility

wanted = json.loads(sys.argv[1])
getUtility(IDomainManager).add(wanted["address"].partition("@")[2])
mlist = create_list(wanted["address"])
mlist.subject_prefix = f"[{wanted['tag']}] "
mlist.administrivia = mlist.send_welcome_message = False
mlist.dmarc_mitigate_action = DMARCMitigateAction[wanted["rewriting"]]
mlist.dmarc_addresses = ["^.*"]  # A match here comes before any look-up of the sender's policy.
if wanted["reply_to_list"]:
    mlist.reply_goes_to_list = ReplyToMunging.point_to_list
for member in wanted["members"]:
    mlist.subscribe(getUtility(IUserManager).create_user(member).addresses[0])
config.db.commit()
"""


class Mailman:
    """Takes posts by LMTP at `port`, and delivers them by SMTP to `smtp_port`. Only members may post.

    `rewriting` is Mailman's "munge_from" or "wrap_message". With `reply_to_list`, the author moves to Cc.
    """

    def __init__(
        self,
        smtp_port,
        members,
        address="rust@lists.example.org",
        tag="Rust",
        rewriting="munge_from",
        reply_to_list=False,
    ):
        self.smtp_port, self.address = smtp_port, address
        self._wanted = {
            "address": address,
            "members": list(members),
            "tag": tag,
            "rewriting": rewriting,
            "reply_to_list": reply_to_list,
        }

    def __enter__(self):
        master = program("master", [PROGRAMS], REMEDY)
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="mailman-")), free_port()
        settings = SETTINGS.format(folder=self.folder, host=HOST, port=self.port, smtp_port=self.smtp_port)
        settings += "".join(f"[runner.{queue}]\nsleep_time: 0.05s\n" for queue in QUEUES)
        settings += "".join(f"[runner.{name}]\nstart: no\n" for name in UNUSED_RUNNERS)
        (self.folder / "mailman.cfg").write_text(settings)
        # smtplib and aiosmtpd would ask DNS for this machine's name.
        (self.folder / "sitecustomize.py").write_text("import socket\nsocket.getfqdn = lambda name='': 'localhost'\n")
        environment = os.environ | {"MAILMAN_CONFIG_FILE": f"{self.folder}/mailman.cfg", "PYTHONPATH": str(self.folder)}
        options = {"cwd": self.folder, "env": environment}
        subprocess.run([PROGRAMS / "python", "-c", CREATE_LIST, json.dumps(self._wanted)], check=True, **options)
        self.daemon = Daemon([master], self.port, self.folder / "log", **options)
        return self

    def __exit__(self, *_):
        self.daemon.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def post(self, sender, raw):
        with smtplib.LMTP(HOST, self.port, "localhost", timeout=60) as connection:
            connection.sendmail(sender, [self.address], raw)
