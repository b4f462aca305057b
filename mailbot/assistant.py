"""A second process, which reads a backlog's mail and renders its letters while the bot does the rest.

It is a plain child on two pipes, and not a process pool, so that it ends when the bot does, even by `kill -9`.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
# Fewer mails or letters than this are done before the assistant could have started.
A_BACKLOG = 200
_PIPE = 1 << 20  # bytes: the most that Linux gives an ordinary user


class Assistant:
    """It only saves time. Work that fails there gives None, and the bot does it again and deals with the fault."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._porter = ThreadPoolExecutor(1)

    def do(self, jobs: Sequence[Callable[[], T] | None]) -> Future[list[T | None]]:
        """The jobs must change nothing, and both they and their results must be fit to pickle."""
        return self._porter.submit(self._hand_over, jobs)

    def dismiss(self) -> None:
        """Give back its memory, until there is another backlog."""
        if self._child:
            self._porter.submit(self._end)

    def _hand_over(self, jobs: Sequence[Callable[[], T] | None]) -> list[T | None]:
        try:
            child: Any = self._child or self._start()
            child.stdin.write(pickle.dumps(jobs))  # In one piece, since each waits for the busy thread's turn to end.
            child.stdin.flush()
            return list(pickle.loads(pickle.load(child.stdout)))
        except Exception:
            self._end()
            return [None] * len(jobs)

    def _start(self) -> "subprocess.Popen[bytes]":
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            pipesize=_PIPE,
            start_new_session=True,  # Ctrl-C is for the bot, which finishes the step in hand.
        )
        return self._child

    def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def _attempt(job: Callable[[], T] | None) -> T | None:
    with suppress(Exception):
        return job() if job else None
    return None


if __name__ == "__main__":
    gc.set_threshold(50_000)
    while True:
        results = pickle.dumps(list(map(_attempt, pickle.load(sys.stdin.buffer))))
        pickle.dump(results, sys.stdout.buffer)
        sys.stdout.flush()
