"""How soon the running bot answers, and what it costs while nothing happens."""

import os
import smtplib
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.rig import MAILBOT, Rig, peak_memory, tale, timed
from tests.club import BOT, compose
from tests.servers.processes import HOST

ROUNDS = 30


def _status(number):
    return bytes(compose(f"oda{number}@example.org", BOT, f"[Tale{number}]", "status"))


def _in_ms(times):
    return f"median {median(times) * 1000:.1f} ms, worst {max(times) * 1000:.0f} ms"


def commands():
    chronicles = [tale(number) for number in range(ROUNDS)]
    with Rig(chronicles, lmtp=True) as rig, rig.serving():
        time.sleep(3)
        rig.take_letters()
        times = []
        for number in range(ROUNDS):
            mail = _status(number)
            began = time.perf_counter()
            with smtplib.LMTP(HOST, rig.lmtp_port, "bench") as door:
                door.sendmail(f"oda{number}@example.org", BOT, mail)
            times.append(rig.letters.get(timeout=30)[0] - began)
            time.sleep(0.05)
        yield f"`status` by LMTP, to its answer by SMTP: {_in_ms(times)}"
    with Rig(chronicles) as rig, rig.serving(), rig.dovecot.client() as watcher:
        time.sleep(3)
        rig.take_letters()
        watcher.select_folder("INBOX", readonly=True)
        wakes, times = [], []
        for number in range(ROUNDS):
            watcher.idle()
            time.sleep(2)  # Until Dovecot has done with the last mail, or its timer is already running.
            rig.dovecot.append(_status(number))
            began = time.perf_counter()
            watcher.idle_check(30)
            wakes.append(time.perf_counter() - began)
            times.append(rig.letters.get(timeout=30)[0] - began)
            watcher.idle_done()
        yield f"`status` by IMAP IDLE: {_in_ms(times)}; Dovecot wakes a bare client after {_in_ms(wakes)}"


def idle():
    def cpu_seconds(pid):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    with Rig([tale(number) for number in range(1000)]) as rig, rig.serving() as bot:
        time.sleep(10)
        before = cpu_seconds(bot.pid)
        time.sleep(60)
        share = (cpu_seconds(bot.pid) - before) / 60
        yield f"1,000 chronicles, for a minute: {share:.2%} of a core, peak {peak_memory(bot.pid):.0f} MiB"


def shell():
    def once(*words):
        subprocess.run([MAILBOT, *words], cwd=rig.folder, stdout=subprocess.DEVNULL, check=True)

    with Rig([tale(0)]) as rig:
        for words in (["--help"], ["status"], ["command", "--as", "oda0@example.org", "status"], ["log"]):
            yield f"mailbot {words[0]}: {_in_ms([timed(once, *words) for _ in range(9)])}"
