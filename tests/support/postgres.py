"""A PostgreSQL server of the tests' own, on loopback and on a socket in its folder."""

import asyncio
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psycopg

from tests.support import needs
from tests.support.commands import free_port, wait_until

PASSWORD = "s3cret-of-the-tests"


def _program(name):
    """Debian keeps the server's programs off PATH, in a folder for each version."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return found[-1] if found else needs.program(name)


class PostgresServer:
    def __init__(self):
        initdb = _program("initdb")
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="plyhall-postgres-"))
        self._numbers = itertools.count(1)
        # It refuses to run as root.
        self._as = {"user": "nobody", "cwd": "/"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
        (self.folder / "password").write_text(PASSWORD)
        if self._as:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        settings = ["-U", "plyhall", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "scram-sha-256"]
        command = [initdb, "-D", self.folder / "data", f"--pwfile={self.folder / 'password'}", *settings]
        subprocess.run(command, check=True, capture_output=True, **self._as)
        self.start()

    def url(self, database):
        return f"postgresql://plyhall:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [
            _program("postgres"),
            "-D",
            self.folder / "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            self.folder,
        ]
        # Only its process ever crashes, not the machine, and recovery would otherwise sync thousands of files.
        command += ["-c", "fsync=off"]
        command += ["-c", "autovacuum=off"]  # its transactions would be taken for those of the code under test
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)
        wait_until(self._answers)

    def _answers(self):
        try:
            return self.sql("postgres", "SELECT 1")
        except psycopg.OperationalError:
            return False

    def stop(self):
        """At once and with no checkpoint, as in a crash."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    @asynccontextmanager
    async def away(self):
        """It is back afterwards even if the test fails, since other tests share it."""
        await asyncio.to_thread(self.stop)
        try:
            yield
        finally:
            await asyncio.to_thread(self.start)

    def sql(self, database, statement):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self):
        name = f"plyhall{next(self._numbers)}"
        self.sql("postgres", f"CREATE DATABASE {name}")
        return self.url(name)

    def discard(self):
        self.stop()
        shutil.rmtree(self.folder)
