"""The bot as an owner installs it: a folder with a config, a mailbox, a post office, and real processes."""

import asyncio
import smtplib
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from mailbot.config import load_config
from mailbot.demo.servers import PostOffice
from mailbot.service.once import opened, run_once
from mailbot.service.serving import Service
from tests.club import BOT, Club, Letter, as_toml, chronicle
from tests.servers.processes import HOST, eventually

HANG_UP, STALL = "hang up", "stall"


class FickleOffice(PostOffice):
    """Gives each recipient the replies in `replies`, one to a letter, before it takes any. `offered` has every try.

    While `refusal` is set it takes none. A letter that meets `STALL` is answered as usual once `go_on` is set.
    """

    def __init__(self, mailbox):
        super().__init__(mailbox)
        self.replies, self.offered = {}, []
        self.refusal, self.go_on = None, False

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        letter = Letter(recipient, envelope.original_content)
        self.offered.append(letter)
        if self.refusal:
            return f"{self.refusal} (case {len(self.offered)})"
        if self.replies.get(recipient, [])[:1] == [STALL]:
            self.replies[recipient].pop(0)
            while not self.go_on:
                await asyncio.sleep(0.01)
        if not self.replies.get(recipient):
            return await super().handle_DATA(server, session, envelope)
        reply = self.replies[recipient].pop(0)
        if reply == HANG_UP:
            server.transport.abort()
        return reply.format(subject=letter.subject)


class Site(Club):
    """A club whose mail comes by IMAP, and whose bot is not running until a test starts it."""

    def __init__(self, folder, mailbox, office, database):
        imap = {"host": HOST, "port": mailbox.port, "security": "none", "user": mailbox.user}
        super().__init__(folder, office, database, [chronicle()], imap=imap)
        imap["password_command"] = ["echo", mailbox.password]
        del self.settings["listen"]
        self.folder, self.mailbox, self.ahead = folder, mailbox, 0
        self.save()

    def save(self, more=""):
        """Write the settings as they now are, all at once."""
        lines = [f"{key} = {as_toml(value)}\n" for key, value in self.settings.items()]
        edited = self.folder / "edited"
        edited.write_text("".join(lines) + more, "utf-8")
        edited.replace(self.path)

    def opened(self):
        return opened(load_config(self.path), lambda: time.time() + self.ahead)

    def run(self):
        """One pass of a newly started bot, as from cron."""
        with self.opened() as bot:
            run_once(bot)
        return self.collect()

    def wait(self, seconds):
        self.ahead += seconds
        return self.run()

    def deliver(self, mail, hold=False):
        """Mail only lands in the mailbox."""
        self.mailbox.append(bytes(mail))

    def knock(self, mail):
        """Deliver by LMTP."""
        with smtplib.LMTP(HOST, self.settings["listen"]["port"], "localhost", timeout=60) as door:
            door.sendmail(mail["From"], [BOT], bytes(mail))

    def collect(self):
        """The letters that have come since the last look."""
        fresh = self.office.delivered[self._start :]
        self._start += len(fresh)
        new = [Letter(to, raw) for to, raw in fresh if b"\nList-Id:" not in raw]
        self.sent += new
        return new

    def expect(self, to, kind, count=1):
        """Wait for that many such letters in all, and give the newest."""

        def enough():
            self.collect()
            return len(self.letters(to, kind)) >= count

        eventually(enough)
        return self.last(to, kind)

    @contextmanager
    def serving(self):
        """The service in this process, where a test can reach into it. Gives its bot."""
        stopping = threading.Event()
        with self.opened() as bot:
            thread = threading.Thread(target=Service(bot, self.path, stopping, lambda handled, left: None).run)
            thread.start()
            try:
                yield bot
            finally:
                stopping.set()
                thread.join()

    @contextmanager
    def process(self, *words, module="mailbot", **options):
        """The real command. What it prints is in `log`."""
        command = [sys.executable, "-m", module, *words, "--config", self.path]
        with (self.folder / "log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, cwd=Path(__file__).parents[2], **streams | options)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def exit_status(self, *words, **options):
        with self.process(*words, **options) as process:
            return process.wait(120)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def logged(self, words, times=1):
        return eventually(lambda: self.log.count(words) >= times)
