"""Runs the command in real processes."""

import atexit
import itertools
import json
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from tests.support.forked import run_forked

PLYHALL = str(Path(sys.executable).with_name("plyhall"))

# The system gives out none of these ports by itself. Each process of the tests takes a block of them.
_PORT_BLOCKS = range(20_000, 32_000, 200)


def plyhall(*arguments, input="", code=0):
    done = run_forked(list(map(str, arguments)), input, timeout=150)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr or "analyse" in arguments, done.stderr
    return done


def plyhall_json(*arguments, **options):
    """A value for each line of output."""
    return [json.loads(line) for line in plyhall(*arguments, "--json", **options).stdout.splitlines()]


@cache
def _own_ports():
    """Claims a block by holding its first port, and gives the others in a cycle."""
    claim = socket.socket()
    atexit.register(claim.close)
    for first in _PORT_BLOCKS:
        with suppress(OSError):
            claim.bind(("127.0.0.1", first))
            return itertools.cycle(range(first + 1, first + _PORT_BLOCKS.step))
    raise OSError("every block of ports is taken")


def free_port():
    """It stays free until the test uses it, and while the test's server is down, whatever other tests start."""
    for port in itertools.islice(_own_ports(), _PORT_BLOCKS.step):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("every port of this process's block is taken")


def wait_until(condition, patience_s=30):
    deadline = time.monotonic() + patience_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def alive(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [each for each in processes if runs(each)]


class Background:
    """A program that runs beside the test, with its output in a file."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.PIPE, stdout=file, stderr=file, **options
            )

    def output(self):
        return self.log.read_text()

    def wait_for(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output())
            assert match or not ended, self.output()
            return match

        return wait_until(found)

    def type(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(20)

    def discard(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
