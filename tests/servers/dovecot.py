"""Dovecot 2.3 on loopback, with one mailbox."""

import grp
import os
import pwd
import shutil
import signal
import tempfile
from pathlib import Path

import trustme
from imapclient import IMAPClient

from mailbot.config import Imap
from tests.servers.processes import HOST, Daemon, free_port, program

SETTINGS = """\
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
listen = {host}
protocols = imap
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem

default_login_user = {login_user}
default_internal_user = {internal_user}
default_internal_group = {internal_group}
first_valid_uid = 1
mail_uid = {mail_user.pw_uid}
mail_gid = {mail_user.pw_gid}
mail_home = {folder}/home
mail_location = maildir:~/mail
mail_fsync = never
namespace inbox {{
  inbox = yes
  mailbox {junk} {{
    special_use = \\Junk
    auto = create
  }}
}}

auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = static
  mechanisms = xoauth2
  args = password={token}
}}
passdb {{
  driver = static
  mechanisms = plain
  args = password={password}
}}
userdb {{
  driver = static
  args = allow_all_users=yes
}}

service anvil {{
  chroot =
  # No growing delay after a failed login.
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
{extra}
"""


class Dovecot:
    """`port` is plain and offers STARTTLS; `tls_port` starts with TLS. `ca_file` vouches for both."""

    user = "bot@example.org"
    password = "dovecot-password"
    token = "dovecot-token"
    junk = "Unwanted"  # No usual name: only its special-use flag gives it away.

    def __init__(self, certified_name=HOST, extra=""):
        self.certified_name, self.extra = certified_name, extra

    def __enter__(self):
        self.program = program("dovecot", ["/usr/sbin", *os.get_exec_path()], "apt-get install dovecot-imapd")
        # Not pytest's tmp_path: other users cannot enter it, and it is too long for a socket's name.
        self.folder = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self.folder.chmod(0o755)
        self.port, self.tls_port, self.ca_file = free_port(), free_port(), self.folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(self.certified_name)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")

        me, root = pwd.getpwuid(os.getuid()), os.getuid() == 0
        mail_user = pwd.getpwnam("nobody") if root else me
        (self.folder / "home").mkdir()
        os.chown(self.folder / "home", mail_user.pw_uid, mail_user.pw_gid)
        settings = SETTINGS.format(
            **vars(self),
            host=HOST,
            junk=self.junk,
            password=self.password,
            token=self.token,
            mail_user=mail_user,
            login_user="dovenull" if root else me.pw_name,
            internal_user="dovecot" if root else me.pw_name,
            internal_group="dovecot" if root else grp.getgrgid(me.pw_gid).gr_name,
        )
        (self.folder / "dovecot.conf").write_text(settings)
        self.start()
        return self

    def __exit__(self, *_):
        self.daemon.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self.daemon = Daemon([self.program, "-F", "-c", self.folder / "dovecot.conf"], self.port, self.folder / "log")

    def stop(self):
        self.daemon.stop(signal.SIGTERM)

    def restart(self):
        """Every open connection is lost. The ports and the mail stay."""
        self.stop()
        self.start()

    def renumber(self):
        """As a restore from backup does: the inbox gets a new UIDVALIDITY, and UIDs from 1."""
        self.stop()
        for index in (self.folder / "home/mail").glob("dovecot*"):
            if "uidvalidity" not in index.name:  # This one keeps the next value from repeating the last.
                index.unlink()
        self.start()

    def settings(self, security="none", **changes):
        """The bot's [imap] section for this server."""
        secret = self.token if changes.get("auth") == "xoauth2" else self.password
        usual = {
            "host": HOST,
            "port": self.tls_port if security == "tls" else self.port,
            "user": self.user,
            "password_command": ("echo", secret),
            "ca_file": self.ca_file,
        }
        return Imap(security=security, **usual | changes)

    def client(self):
        client = IMAPClient(HOST, self.port, ssl=False, timeout=60)
        client.login(self.user, self.password)
        return client

    def append(self, *mails, folder="INBOX"):
        with self.client() as client:
            client.multiappend(folder, mails)
