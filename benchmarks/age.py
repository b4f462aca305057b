"""One chronicle, played turn by turn to 100,000 posts, and timed on the way."""

import random
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks import posts
from benchmarks.rig import MAILBOT, NAMES, tale, timed
from mailbot.demo.servers import PostOffice
from mailbot.intake.shell import take_commands
from mailbot.service.once import run_once
from mailbot.store.rows import LetterState
from tests.club import BOT, HOUR, Club, compose
from tests.conftest import NoMailbox

AGES = (1_000, 10_000, 100_000)
POSTS_PER_TURN, ROUNDS = 2 * len(NAMES), 30
TELLER = "teller0@example.org"


class Campaign:
    def __init__(self, club, turn):
        self.club, self.turn, self.chance = club, turn, random.Random(turn)

    def grow_to(self, age):
        """Through the real inbox, drafts and approvals. Only the sending is skipped."""
        bot = self.club.bot
        while self.turn * POSTS_PER_TURN < age:
            self.club.now += HOUR
            with bot.games() as games:
                games.records.inbox.receive((self.post(name), games.now, False) for name in NAMES * 2)
            bot.intake.handle_batch()
            bot.keep_time(self.club.now)
            with bot.games() as games:
                answer, wrong = take_commands(games, TELLER, None, "approve")
                assert not wrong, answer
            bot.keep_time(self.club.now)
            with bot.games() as games:
                for letter in games.records.outbox.in_state(LetterState.UNSENT):
                    games.records.outbox.mark_sent(letter, games.now)
            self.turn += 1

    def post(self, name):
        return posts.post(self.chance, 0, name, self.turn)

    def timed_mail(self, raw):
        """From the mail being stored to its last letter having left."""
        took = timed(lambda: (self.club.bot.receive(raw), run_once(self.club.bot)))
        self.club.run()
        return took

    def command(self, text):
        return self.timed_mail(bytes(compose(TELLER, BOT, self.club.last(TELLER, "draft").subject, text)))

    def timed_turn(self):
        self.club.now += HOUR
        times = {"a post": median(self.timed_mail(self.post(name)) for name in NAMES)}
        times |= {"an approval": self.command("approve"), "status": self.command("status")}
        times["history"] = self.command("history")
        times["search, for a common word"] = self.command("search tide")
        times["search, for one that is nowhere"] = self.command("search zeppelin")
        times["search, for words on every page but in no one post"] = self.command("search oda pim quill")
        times["recap"] = self.command("recap")
        times["a recent retcon"] = self.retcon(self.turn - 2, "result Oda cancelled")
        self.turn += 1
        return times

    def retcon(self, turn, ruling):
        published = len(self.club.letters("tale0@lists.example.org"))
        took = self.command(f"retcon {posts.stamp(turn)}\n{ruling}") + self.command("approve")
        assert len(self.club.letters("tale0@lists.example.org")) == published + 1
        return took

    def timed_shell(self, *words):
        command = [MAILBOT, *words, "--config", self.club.path]
        return timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def ages():
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        campaigns, elder = {}, None
        for age in AGES:
            folder = root / str(age)
            folder.mkdir()
            if elder:
                elder.timed_shell("backup", folder / "mailbot.db")
            office = stack.enter_context(PostOffice(NoMailbox()))
            club = stack.enter_context(Club(folder, office, f"sqlite:///{folder}/mailbot.db", [tale(0)]))
            club.now = elder.club.now if elder else club.now
            elder = campaigns[age] = Campaign(club, elder.turn if elder else 0)
            elder.grow_to(age)
        # The ages take turns, so that a busy moment of the machine falls on all alike.
        turns = {age: [] for age in AGES}
        for _ in range(ROUNDS):
            for age, campaign in campaigns.items():
                turns[age].append(campaign.timed_turn())
        for what in turns[AGES[0]][0]:
            young, *_, old = times = [median(turn[what] for turn in turns[age]) for age in AGES]
            yield f"{what}: {' / '.join(f'{each * 1000:.1f}' for each in times)} ms, {old / young:.2f}x"
        for age, campaign in campaigns.items():
            # A wound is never healed here, so this retcon differs all the way down.
            deepest = campaign.retcon(0, "as Oda: Attack: Pim with Strength + Brawl\ndamage Oda 1")
            export, backup = campaign.timed_shell("export", "Tale0"), campaign.timed_shell("backup", root / "copy.db")
            size = (root / "copy.db").stat().st_size / 2**20
            status = campaign.timed_shell("status", "--json")
            (root / "copy.db").unlink()
            yield (
                f"{age:,} posts ({size:,.0f} MiB): deepest retcon {deepest:.2f} s, export {export:.2f} s, "
                f"backup {backup:.2f} s, status --json {status:.2f} s"
            )
