"""Starting and stopping a real server as a child of the tests."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

HOST = "127.0.0.1"


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def program(name, folders, remedy):
    """A missing server is a failure and not a skip, so that a green run means that it was tested."""
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        raise FileNotFoundError(f"{name} is not installed: {remedy}")
    return found


def eventually(condition, seconds=120):
    """The first true value that `condition` gives. The wait outlasts the bot's own slowest look at its mailbox."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"still waiting after {seconds} seconds"
        time.sleep(0.02)
    return value


class Daemon:
    """A server and its children, in a process group of their own. It is ready once `port` greets."""

    def __init__(self, command, port, log, **options):
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
            )

        def greets():
            assert self.process.poll() is None, f"{command[0]} exited:\n{log.read_text()}"
            with suppress(OSError), socket.create_connection((HOST, port), timeout=5) as connection:
                return connection.recv(100)

        try:
            eventually(greets)
        except BaseException:
            self.stop()
            raise

    def stop(self, how=signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(self.process.pid, how)
            self.process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
