"""Postfix on loopback, as a small provider: logins by Dovecot, plus addresses, and a Maildir for everyone."""

import mailbox
import os
import pwd
import signal
import smtplib
from pathlib import Path

from tests.club import BOT, Letter
from tests.servers.processes import HOST, Daemon, free_port, program

# What `Dovecot(extra=...)` needs, so that Postfix can ask it about logins.
LOGINS = "service auth {\n  unix_listener postfix-logins {\n    mode = 0666\n  }\n}\n"
MAIN = """\
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = /dev/stdout
myhostname = post.example.org
mydestination =
alias_maps =
inet_interfaces = {host}
inet_protocols = ipv4
mynetworks = {host}
smtpd_peername_lookup = no
default_transport = error:nothing leaves this machine

recipient_delimiter = +
virtual_mailbox_domains = example.org
virtual_mailbox_base = {home}
virtual_mailbox_maps = inline:{{ {boxes} }}
virtual_uid_maps = static:{user.pw_uid}
virtual_gid_maps = static:{user.pw_gid}

smtpd_tls_chain_files = {certificate}
smtpd_sasl_type = dovecot
smtpd_sasl_path = {logins}
"""
MASTER = """\
{host}:{port} inet n - n - - smtpd
{host}:{tls_port} inet n - n - - smtpd -o smtpd_tls_wrappermode=yes -o smtpd_sasl_auth_enable=yes
qmgr unix n - n 300 1 qmgr
postlog unix-dgram n - n - 1 postlogd
cleanup unix n - n - 0 cleanup
rewrite unix - - n - - trivial-rewrite
virtual unix - n n - - virtual
defer unix - - n - 0 bounce
"""
_OTHERS = ("tlsmgr", "bounce", "error", "anvil", "proxymap")


class Postfix:
    """It has to start as root. The bot's mail goes into Dovecot's mailbox."""

    def __init__(self, dovecot, people):
        self.dovecot, self.people, self.home = dovecot, people, dovecot.folder / "home"

    def __enter__(self):
        postfix = program("postfix", ["/usr/sbin", *os.get_exec_path()], "apt-get install postfix")
        self.port, self.tls_port, folder = free_port(), free_port(), self.dovecot.folder / "postfix"
        for name in ("etc", "queue"):
            Path(folder, name).mkdir(parents=True)
        main = MAIN.format(
            folder=folder,
            host=HOST,
            home=self.home,
            boxes=", ".join([f"{BOT}=mail/", *(f"{each}={each}/" for each in self.people)]),
            user=pwd.getpwnam("nobody"),
            certificate=self.dovecot.folder / "server.pem",
            logins=self.dovecot.folder / "run/postfix-logins",
        )
        master = MASTER.format(host=HOST, port=self.port, tls_port=self.tls_port)
        for name, text in {
            "main.cf": main,
            "master.cf": master + "".join(f"{each} unix - - n - 1 {each}\n" for each in _OTHERS),
        }.items():
            (file := folder / "etc" / name).write_text(text)
            os.utime(file, (0, 0))  # Postfix waits for a file that has just been written to settle.
        self.daemon = Daemon([postfix, "-c", folder / "etc", "start-fg"], self.port, folder / "log")
        self._master = int((folder / "queue/pid/master.pid").read_text())
        return self

    def __exit__(self, *_):
        os.kill(self._master, signal.SIGTERM)  # It has left its parent's process group, and ends its own.
        self.daemon.stop()

    def send(self, mail):
        with smtplib.SMTP(HOST, self.port, "localhost", timeout=60) as server:
            server.send_message(mail)

    def letters(self, person):
        if not (self.home / person / "tmp").exists() or not (self.home / person / "cur").exists():
            return []
        box = mailbox.Maildir(self.home / person, create=False)
        return [Letter(person, box.get_bytes(key)) for key in sorted(box.keys())]
