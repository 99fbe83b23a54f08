"""Starts each server in a process of its own, and measures it."""

import os
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

HERE = Path(__file__).parent
NODE_MODULES = HERE.parent.parent / "build" / "boardgame"


class Server:
    def __init__(self, process):
        self.process = psutil.Process(process.pid)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])

    def cpu_s(self):
        """Of the server with all its threads, and of the processes that it has started."""
        children = self.process.children(recursive=True)
        return sum(self.process.cpu_times()[:2]), sum(sum(each.cpu_times()[:2]) for each in children)

    def mebibytes(self):
        return self.process.memory_info().rss / (1 << 20)


@contextmanager
def _running(*command, **variables):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


@contextmanager
def plyhall(database=None, game=None, python=sys.executable):
    """With default settings, but for the house bots, which would only sit idle."""
    with tempfile.TemporaryDirectory() as folder:
        serve = ("serve", "--port", "0", "--no-house-bots", "--db", str(database or Path(folder, "load.db")))
        more = ("--game", game) if game else ()
        with _running(python, "-P", "-m", "plyhall.cli", *serve, *more, PLYHALL_CONFIG=folder) as server:
            yield server


def relay():
    return _running(sys.executable, HERE / "relay.py")


def boardgame_io():
    if not (NODE_MODULES / "node_modules" / "boardgame.io").exists():
        NODE_MODULES.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--prefix", NODE_MODULES, "boardgame.io@0.50.2"], check=True)
    modules = str(NODE_MODULES / "node_modules")
    return _running("node", HERE / "boardgame.js", NODE_PATH=modules, NODE_ENV="production")
