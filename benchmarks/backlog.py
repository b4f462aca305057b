"""Catching up on posts in Dovecot: the bot's whole job, beside a script that only stores them."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from benchmarks import posts
from benchmarks.rig import MAILBOT, NAMES, Rig, peak_memory, tale, timed
from mailbot.store.repository import chunks

CASES = {
    "50 chronicles, text and HTML": (5000, 50, {}),
    "HTML only": (5000, 50, {"body": "HTML only"}),
    "long quoted threads": (5000, 50, {"body": "long quoted threads"}),
    "100 KB attachments": (2000, 20, {"body": "100 KB attachments"}),
    "five-elements": (5000, 50, {"rules": "five-elements"}),
    "one chronicle": (5000, 1, {}),
    "500 chronicles": (5000, 500, {}),
    "signed": (5000, 50, {"signed": True}),
    "the built-in list": (5000, 50, {"own_list": True}),
    "the built-in list, unmerged": (5000, 50, {"own_list": True}),
}
# A list merges its posts when they would take over a twentieth of this. Under the rig's own, each is four letters.
DAILY_LIMITS = {"the built-in list": 10_000}


def filled(rig, count, tales, **kind):
    for chunk in chunks(posts.backlog(count, tales, **kind)):
        rig.dovecot.append(*chunk)
    rig.take_letters()


def check_done(rig, count):
    status = subprocess.run([MAILBOT, "status", "--json"], cwd=rig.folder, capture_output=True, check=True).stdout
    mail = json.loads(status)["mail"]
    assert (mail["handled"], mail["parked"], mail["unsent"]) == (count, 0, 0), mail


def check_signed(rig):
    """The bot has learned of every player that their mail is signed."""
    database = sa.create_engine(rig.url, poolclass=sa.NullPool)
    with database.connect() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM routes WHERE signed")) == len(rig.chronicles) * len(
            NAMES
        )


def run_script(rig, verifying):
    login = [str(rig.dovecot.port), rig.dovecot.user, rig.dovecot.password]
    dns_port = [str(rig.names.server_address[1])] if verifying else []
    script = Path(__file__).with_name("plain_script.py")
    subprocess.check_call([sys.executable, script, *login, rig.new_database("plain"), *dns_port])


def catch_up():
    for name, (count, tales, kind) in CASES.items():
        chronicles = [tale(number, kind.get("rules", "rpbpr"), "own_list" in kind) for number in range(tales)]
        with Rig(chronicles, daily_limit=DAILY_LIMITS.get(name, 10**6)) as rig:
            filled(rig, count, tales, **kind)
            plain, bot = timed(run_script, rig, "signed" in kind), timed(rig.run, "run", "--once")
            check_done(rig, count)
            if "signed" in kind:
                check_signed(rig)
            rates = f"{count / bot:,.0f} posts/s against {count / plain:,.0f}"
            yield f"{name}: {rates}, {plain / bot:.1f}x; {rig.letters.qsize():,} letters sent"


def children_of(pid):
    return [child for each in Path(f"/proc/{pid}/task").glob("*/children") for child in each.read_text().split()]


def memory():
    for tales in (50, 1):
        with Rig([tale(number) for number in range(tales)]) as rig:
            filled(rig, 50_000, tales)
            began, process, peak, assistants = time.perf_counter(), rig.start("run", "--once"), 0, 0
            while process.poll() is None:
                peak = max(peak, peak_memory(process.pid))
                with suppress(OSError):
                    assistants = max([assistants, *map(peak_memory, children_of(process.pid))])
                time.sleep(0.02)
            took = time.perf_counter() - began
            check_done(rig, 50_000)
            peaks = f"peak {peak:.0f} MiB, and {assistants:.0f} in the assistant"
            yield f"50,000 posts in {tales} chronicle(s): {peaks}, {50_000 / took:,.0f} posts/s"
