"""A table that is crowded with NPCs, late posts or waiting letters, against a fresh one. All is in CPU time."""

import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks import posts
from benchmarks.rig import NAMES, SHEETS, tale
from mailbot.commands.casting import MOST_ALIKE
from mailbot.commands.script import MOST_COMMANDS
from mailbot.demo.servers import PostOffice
from mailbot.outbox.merging import MOST_ANSWERS, WINDOW
from mailbot.service.once import run_once
from tests.club import BOT, Club, compose
from tests.conftest import NoMailbox

NPCS, LATE, DELAYED, ROUNDS = 2_000, 5_000, 500, 7
TELLER, PLAYER = "teller0@example.org", "oda0@example.org"
ORDERS = {"rpbpr": "Attack: Oda with Strength + Brawl", "five-elements": "Attack: Oda with Fire"}


class Table:
    def __init__(self, club, rules):
        self.club, self.rules, self.chance, self.turn = club, rules, random.Random(0), 0

    def timed(self, *mails):
        """From the mail being stored to its last letter having left."""
        began = time.process_time()
        for raw in mails:
            self.club.bot.receive(raw)
        run_once(self.club.bot)
        took = time.process_time() - began
        self.letters = self.club.run()
        return took

    def mail(self, sender, text, kind="welcome"):
        return bytes(compose(sender, BOT, self.club.last(sender, kind).subject, text))

    def post(self, name="Oda"):
        return posts.post(self.chance, 0, name, self.turn, self.rules)

    def command(self, lines):
        """In as few mails as will hold them."""
        most = MOST_COMMANDS.most
        mails = [self.mail(TELLER, "\n".join(lines[at : at + most])) for at in range(0, len(lines), most)]
        took = self.timed(*mails)
        assert not any("fix 1" in letter for letter in self.letters), self.letters
        return took

    def add_hidden_npcs(self):
        ratings = ", ".join(f"{name} {rating}" for name, rating in SHEETS[self.rules]["traits"].items())
        names = [f"Ghoul {number + 1}" for number in range(NPCS)]
        took = self.command([f"add Ghoul x{MOST_ALIKE}: {ratings}"] * (NPCS // MOST_ALIKE))
        return names, took + self.command([f"hide {name}" for name in names])

    def with_draft(self):
        self.timed(*map(self.post, NAMES))
        return self

    def play_a_turn(self):
        self.with_draft().timed(self.mail(TELLER, "approve", "draft"))
        assert any(letter.kind == "resolution" for letter in self.letters), self.letters
        self.turn += 1

    def round(self, pause=WINDOW + 1):
        self.club.now += pause
        times = {}
        for what, raw in {
            "a post": self.post(),
            "a player's `status`": self.mail(PLAYER, "status"),
            "the storyteller's": self.mail(TELLER, "status"),
        }.items():
            times[what] = self.timed(raw)
            assert self.letters, what
        return times


@contextmanager
def table(rules="rpbpr"):
    with (
        tempfile.TemporaryDirectory() as folder,
        PostOffice(NoMailbox()) as office,
        Club(Path(folder), office, f"sqlite:///{folder}/mailbot.db", [tale(0, rules)]) as club,
    ):
        yield Table(club, rules)


def compared(fresh, crowded, pause=WINDOW + 1):
    """They take turns, so that a busy moment of the machine falls on both alike."""
    rounds = [(fresh.round(pause), crowded.round(pause)) for _ in range(ROUNDS)]
    for what in rounds[0][0]:
        usual, now = (median(each[side][what] for each in rounds) for side in (0, 1))
        yield f"  {what}: {now * 1000:.1f} ms, {now / usual:.2f}x a fresh game's {usual * 1000:.1f}"


def npcs():
    for rules, order in ORDERS.items():
        with table(rules) as fresh, table(rules) as crowded:
            names, took = crowded.add_hidden_npcs()
            yield f"{rules}: adding and hiding {NPCS:,} NPCs: {took:.2f} s"
            yield from compared(fresh, crowded)
            yield "and once the turn has a draft:"
            yield from compared(fresh.with_draft(), crowded.with_draft())
            for each in (fresh, crowded):
                each.play_a_turn()
            yield f"{rules}: an action for each: {crowded.command([f'as {name}: {order}' for name in names]):.2f} s"
            yield from compared(fresh, crowded)


def late_posts():
    with table() as fresh, table() as crowded:
        for each in (fresh, crowded):
            each.play_a_turn()
        late = [posts.post(crowded.chance, 0, NAMES[number % len(NAMES)], 0) for number in range(LATE)]
        yield f"{LATE:,} late posts: {crowded.timed(*late):.1f} s"
        while crowded.club.wait(WINDOW + 1):  # The storyteller hears of each.
            pass
        yield from compared(fresh, crowded)
        yield "and once the turn has a draft:"
        yield from compared(fresh.with_draft(), crowded.with_draft())


def delayed_letters():
    with table() as fresh, table() as crowded:
        for each in (fresh, crowded):
            each.play_a_turn()
        asker = "pim0@example.org"
        note = posts.prose(crowded.chance, 1).capitalize() * 15
        crowded.timed(crowded.mail(asker, "\n".join(f"note Topic {at}: {note}." for at in range(40))))
        crowded.timed(*(crowded.mail(asker, "notes") for _ in range(MOST_ANSWERS + DELAYED)))
        size = len(crowded.letters[0].text) // 1000
        yield f"{crowded.club.status['mail']['unsent']} answers of {size} KB wait for one player:"
        yield from compared(fresh, crowded, pause=1)
