"""How long a player waits for `status` by LMTP, while the running bot's other chronicle is given something slow."""

import email.policy
import smtplib
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks import posts
from benchmarks.age import AGES, POSTS_PER_TURN, TELLER, Campaign
from benchmarks.moving_in import COUNT, write_archive
from benchmarks.rig import NAMES, Rig, tale
from mailbot.demo.servers import PostOffice
from tests.club import BOT, HOUR, Club, compose
from tests.conftest import NoMailbox
from tests.servers.processes import HOST

# They take turns to ask, so that nobody reaches the limit on answers.
OTHERS = range(1, 41)
ASKERS = [f"{name.lower()}{number}@example.org" for name in NAMES for number in OTHERS]
# A wound is never healed here, so this retcon differs all the way down.
RETCON = f"retcon {posts.stamp(0)}\nas Oda: Attack: Pim with Strength + Brawl\ndamage Oda 1"


class Bystanders:
    def __init__(self, rig, subject):
        """`subject` is that of the storyteller's last letter."""
        self.rig, self.subject, self.asked, self.kinds = rig, subject, count(), []

    def send(self, sender, subject, text):
        with smtplib.LMTP(HOST, self.rig.lmtp_port, "bench") as door:
            door.sendmail(sender, BOT, bytes(compose(sender, BOT, subject, text)))

    def ask(self):
        asker, began = ASKERS[next(self.asked) % len(ASKERS)], time.perf_counter()
        self.send(asker, "", "status")
        while (letter := self.rig.letters.get(timeout=120))[1] != asker:
            head = email.message_from_bytes(letter[2].partition(b"\r\n\r\n")[0], policy=email.policy.default)
            self.kinds.append(head["X-Mailbot-Letter"])
            self.subject = head["Subject"] if letter[1] == TELLER else self.subject
        return letter[0] - began

    def during(self, what, is_over):
        began, waits = time.perf_counter(), [self.ask()]
        while not is_over():
            time.sleep(0.05)
            waits.append(self.ask())
        return f"  {what}, {time.perf_counter() - began:.1f} s: the longest of {len(waits)} waits is {max(waits):.2f} s"

    def during_mail(self, what, text, awaited):
        self.kinds.clear()
        self.send(TELLER, self.subject, text)
        return self.during(what, lambda: awaited in self.kinds)

    def during_shell(self, what, *words):
        with self.rig.start(*words) as process:
            line = self.during(what, lambda: process.poll() is not None)
        assert process.returncode == 0, words
        return line


def beside(database, subject):
    with Rig([tale(0), *map(tale, OTHERS)], lmtp=True, database=database) as rig, rig.serving():
        write_archive(rig.folder / "old.mbox", len(NAMES))
        time.sleep(3)
        rig.take_letters()
        others = Bystanders(rig, subject)
        others.ask()
        yield others.during_mail("`book`", "book", "answer")
        yield others.during_mail("drafting a retcon of the first turn", RETCON, "draft")
        yield others.during_mail("approving it", "approve", "resolution")
        yield others.during_shell("`mailbot export`", "export", "Tale0", "-o", "book.epub")
        yield others.during_shell(f"importing {COUNT:,} posts", "import", "Tale0", "old.mbox")


def apart():
    with tempfile.TemporaryDirectory() as folder, PostOffice(NoMailbox()) as office:
        club = Club(Path(folder), office, f"sqlite:///{folder}/mailbot.db", [tale(0)])
        # A turn takes an hour, and the last must be over before the real bot takes over.
        club.now = time.time() - (AGES[-1] // POSTS_PER_TURN + 1) * HOUR
        with club:
            campaign, copy = Campaign(club, 0), Path(folder, "copy.db")
            for age in AGES[1:]:
                campaign.grow_to(age)
                club.shell("backup", str(copy))
                yield f"Beside {age:,} posts:"
                yield from beside(copy, club.last(TELLER, "welcome").subject)
