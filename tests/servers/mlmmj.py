"""Debian's mlmmj, with one list. It listens on nothing: a post is piped in, as a mail server would do it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.servers.processes import HOST, program

REMEDY = "apt-get install --no-install-recommends mlmmj"
FOLDERS = (
    *("incoming", "queue/discarded", "archive", "subconf", "unsubconf", "bounce", "control", "moderation"),
    *("subscribers.d", "digesters.d", "nomailsubs.d", "requeue"),
)


class Mlmmj:
    """Delivers by SMTP to `smtp_port` on loopback."""

    address = "rust@lists.example.org"

    def __init__(self, smtp_port, members):
        self.members = members
        self.control = {
            "listaddress": self.address,
            "owner": "owner@example.org",
            "relayhost": HOST,
            "smtpport": smtp_port,
            # mlmmj would ask DNS for this machine's name.
            "smtphelo": "localhost",
            "prefix": "[Rust]",
            "footer": "-- \nTo leave, write to rust+unsubscribe@lists.example.org",
            "customheaders": f"List-Post: <mailto:{self.address}>",
        }

    def __enter__(self):
        self.receive = program("mlmmj-receive", ["/usr/bin"], REMEDY)
        self.folder = Path(tempfile.mkdtemp(prefix="mlmmj-"))
        for name in FOLDERS:
            (self.folder / name).mkdir(parents=True)
        shutil.copytree("/usr/share/mlmmj/text.skel/en", self.folder / "text")
        for name, value in self.control.items():
            (self.folder / "control" / name).write_text(f"{value}\n")
        (self.folder / "subscribers.d/all").write_text("".join(f"{member}\n" for member in self.members))
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.folder, ignore_errors=True)

    def post(self, sender, raw):
        envelope = f"Return-Path: <{sender}>\nDelivered-To: {self.address}\n".encode()
        subprocess.run([self.receive, "-F", "-L", self.folder], input=envelope + raw, check=True, timeout=60)
