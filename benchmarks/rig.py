"""The installed `mailbot`, as a process of its own, between Dovecot and an SMTP sink on loopback."""

import asyncio
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aiosmtpd.smtp import SMTP

from mailbot.transport.serving import serving
from tests.club import BOT, OWNER, as_toml, chronicle
from tests.servers.dovecot import Dovecot
from tests.servers.postgres import Postgres
from tests.servers.processes import HOST, free_port
from tests.trust.signing import name_server

MAILBOT = Path(sys.executable).with_name("mailbot")
NAMES = ["Oda", "Pim", "Quill", "Rook", "Sable"]
SHEETS = {
    "rpbpr": {"traits": {"Strength": 3, "Dexterity": 3, "Stamina": 9, "Wits": 2, "Athletics": 2, "Brawl": 2}},
    "five-elements": {"traits": {"Air": 2, "Water": 3, "Fire": 3, "Earth": 3}, "aspects": {"Quick": 2}},
}


def tale(number, rules="rpbpr", own_list=False):
    cast = [{"name": name, "player": f"{name.lower()}{number}@example.org"} | SHEETS[rules] for name in NAMES]
    people = {"list": f"tale{number}@lists.example.org", "storytellers": [f"teller{number}@example.org"]}
    settings = chronicle(rules, title=f"Tale{number}", character=cast, **people)
    if own_list:
        del settings["list"]
    return settings


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak_memory(pid):
    """In MiB, of a running process: the kernel's figure for an ended one also counts the parent that forked it."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), 0)


class Rig:
    on_postgres = False

    def __init__(self, chronicles, lmtp=False, database=None, daily_limit=10**6):
        """`database` is a file to go on from, which is used up."""
        self.database = database
        self.chronicles, self.lmtp_port = chronicles, free_port() if lmtp else None
        self.daily_limit = daily_limit
        # Each letter's time of arrival, recipient and bytes.
        self.letters = queue.Queue()

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.dovecot = stack.enter_context(Dovecot())
            self.names = stack.enter_context(name_server())
            self._postgres = stack.enter_context(Postgres(durable=True)) if self.on_postgres else None
            self.url = self.new_database("mailbot")
            port = stack.enter_context(
                serving(HOST, 0, lambda: SMTP(self, hostname="sink", loop=asyncio.get_running_loop()))
            )
            local = {"host": HOST, "security": "none"}
            settings = {"address": BOT, "owner": OWNER, "smtp": local | {"port": port, "daily_limit": self.daily_limit}}
            settings |= {"database": self.url, "resolver": self.names.address}
            if self.lmtp_port:
                settings["listen"] = {"port": self.lmtp_port}
            else:
                settings["imap"] = local | {"port": self.dovecot.port, "user": BOT, "password_env": "PASSWORD"}
            text = "".join(
                f"{key} = {as_toml(value)}\n" for key, value in (settings | {"chronicle": self.chronicles}).items()
            )
            (self.folder / "config.toml").write_text(text, "utf-8")
            if self.database:
                shutil.move(self.database, self.folder / "mailbot.db")
            self.run("run", "--once")
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._open.close()

    def new_database(self, name):
        return self._postgres.new_database() if self._postgres else f"sqlite:///{self.folder / name}.db"

    async def handle_DATA(self, server, session, envelope):
        self.letters.put((time.perf_counter(), envelope.rcpt_tos[0], envelope.content))
        return "250 OK"

    def take_letters(self):
        return [self.letters.get() for _ in range(self.letters.qsize())]

    def start(self, *words):
        environment = os.environ | {"PASSWORD": self.dovecot.password}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([MAILBOT, *words], cwd=self.folder, env=environment, **quiet)

    def run(self, *words):
        assert self.start(*words).wait() == 0, f"mailbot {' '.join(words)} failed"

    @contextmanager
    def serving(self):
        with self.start("run") as process:
            try:
                yield process
            finally:
                process.terminate()
