"""PostgreSQL on loopback.

    python -m tests.servers.postgres COMMAND...

runs COMMAND with MAILBOT_TEST_DATABASE set to the URL of an empty database, and exits as it does.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.servers.processes import HOST, free_port, program


class Postgres:
    """`url` names an empty database, whose user may create more. Only a `durable` server waits for the disk."""

    def __init__(self, durable=False):
        self.durable = durable

    def __enter__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(program("initdb", [*debian, *os.get_exec_path()], "apt-get install postgresql")).parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="postgres-")), free_port()
        self._numbers = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._owner = {"user": "postgres", "group": "postgres"} if os.getuid() == 0 else {}
        if self._owner:
            shutil.chown(self.folder, **self._owner)
        self._run("initdb", "-D", "data", "-U", "mailbot", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        self.url = self.new_database()
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h {HOST} -p {self.port} -k {self.folder} -c fsync={self.durable}"
        self._run("pg_ctl", "start", "-D", "data", "--wait", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "--wait", "-m", "fast")

    def new_database(self):
        name = f"mailbot{next(self._numbers)}"
        self._run("createdb", "-h", HOST, "-p", str(self.port), "-U", "mailbot", name)
        return f"postgresql+psycopg://mailbot@{HOST}:{self.port}/{name}"

    def _run(self, name, *arguments):
        command = [self.programs / name, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._owner)
        assert done.returncode == 0, f"{name} failed:\n{done.stdout}{done.stderr}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"MAILBOT_TEST_DATABASE": postgres.url}))
