"""Importing 10,000 posts, and the longest that another writer, such as a running bot, has to wait meanwhile."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import posts
from benchmarks.rig import NAMES, peak_memory, tale
from mailbot.config import load_config
from mailbot.service.once import opened
from tests.club import BOT, OWNER, as_toml

COUNT = 10_000
CASES = {"five posts to a stamp": len(NAMES), "a stamp to each post": 1}


def write_archive(path, to_a_stamp):
    chance = random.Random(to_a_stamp)
    with path.open("wb") as file:
        for number in range(COUNT):
            post = posts.post(chance, 0, NAMES[number % len(NAMES)], number // to_a_stamp - COUNT)
            file.write(b"From someone@example.org Sat Mar 14 09:00:00 2015\n" + post + b"\n")


def run_import(folder, database):
    command = [sys.executable, "-m", "mailbot", "import", "Tale0", "old.mbox"]
    began, longest, peak = time.perf_counter(), 0, 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        while process.poll() is None:
            peak, asked = max(peak, peak_memory(process.pid)), time.perf_counter()
            with database.writing():
                longest = max(longest, time.perf_counter() - asked)
            time.sleep(0.02)
        return time.perf_counter() - began, longest, peak, process.stdout.read()


def moving_in():
    settings = {"address": BOT, "owner": OWNER, "listen": {}, "smtp": {"host": "127.0.0.1", "security": "none"}}
    text = "".join(f"{key} = {as_toml(value)}\n" for key, value in (settings | {"chronicle": [tale(0)]}).items())
    for name, to_a_stamp in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.toml").write_text(text, "utf-8")
            write_archive(Path(folder, "old.mbox"), to_a_stamp)
            with opened(load_config(Path(folder, "config.toml"))) as bot:
                took, longest, peak, report = run_import(folder, bot.database)
                again, _, _, second = run_import(folder, bot.database)
            assert f"Added {COUNT} posts" in report, report
            assert "Added 0 posts" in second, second
            yield f"{name}: {took:.1f} s, again {again:.1f} s; longest wait {longest:.2f} s; peak {peak:.0f} MiB"
