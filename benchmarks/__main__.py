"""Usage: python -m benchmarks [NAME...]   With no names, all are run."""

import os
import platform
import sys

from benchmarks import age, apart, backlog, crowd, latency, moving_in, rounds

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

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. They are: {', '.join(BENCHMARKS)}.")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}", flush=True)
    for line in BENCHMARKS[name]():
        print(line, flush=True)
