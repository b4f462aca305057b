"""Usage: python -m benchmarks [--postgres] [NAME...]   With no names, all are run.

With --postgres, those that run the bot as a process keep their data in PostgreSQL: backlog, memory, latency, idle and
shell.
"""

import os
import platform
import sys

from benchmarks import age, apart, backlog, crowd, latency, moving_in, rounds
from benchmarks.rig import Rig

BENCHMARKS = {
    "backlog": backlog.catch_up,
    "memory": backlog.memory,
    "latency": latency.commands,
    "idle": latency.idle,
    "shell": latency.shell,
    "rounds": rounds.rounds,
    "age": age.ages,
    "apart": apart.apart,
    "npcs": crowd.npcs,
    "late": crowd.late_posts,
    "delayed": crowd.delayed_letters,
    "import": moving_in.moving_in,
}

Rig.on_postgres = "--postgres" in sys.argv
names = [word for word in sys.argv[1:] if word != "--postgres"]
if unknown := set(names) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. They are: {', '.join(BENCHMARKS)}.")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in names or BENCHMARKS:
    print(f"\n## {name}", flush=True)
    for line in BENCHMARKS[name]():
        print(line, flush=True)
