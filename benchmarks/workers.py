"""Detached ladders on workers: through kills and takeovers, on a second core, and on 200 simulated workers.

    python -m benchmarks.workers class | takeovers | scaling | slots

Everything runs on loopback, and ends by itself. `class` and `takeovers` fail if a match is lost or forfeited.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import psutil
import uvloop

from tests.support.commands import PLYHALL, Background, free_port
from tests.support.postgres import PostgresServer
from tests.support.wire import Wire
from tests.support.workers import SimulatedWorker, detached

ADMIN_TOKEN, WORKER_TOKEN = "organiser", "workers"
PATIENCE_S = 1800
STUDENT = """import random, time
def choose(state, clock):  # of student {number}
    time.sleep({pause_s})
    return random.choice(state.moves())
"""


class Site:
    """One database, with whatever servers and workers are started for it."""

    def __init__(self, stack, on_postgres=False):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.url = f"ws://127.0.0.1:{(port := free_port())}/ws"
        database = str(self.folder / "plyhall.db")
        if on_postgres:
            stack.callback((postgres := PostgresServer()).discard)
            database = postgres.new_database()
        settings = {"DB": database, "PORT": port, "CONFIG": self.folder, "WORKERS": 0, "NO_HOUSE_BOTS": 1}
        settings |= {"ADMIN_TOKEN": ADMIN_TOKEN, "WORKER_TOKEN": WORKER_TOKEN}
        self._variables = os.environ | {f"PLYHALL_{name}": str(value) for name, value in settings.items()}
        self._stack = stack
        self._logs = (self.folder / f"{number}.log" for number in itertools.count())

    def start(self, *command, ready):
        process = Background(command, next(self._logs), env=self._variables)
        self._stack.callback(process.discard)
        process.wait_for(ready)
        return process

    def server(self):
        return self.start(PLYHALL, "serve", "--standby", ready="serving at|standing by")

    def worker(self, core=None):
        pinned = [] if core is None else ["taskset", "--cpu-list", core]
        command = [PLYHALL, "worker", f"--server={self.url}", f"--token={WORKER_TOKEN}", "--slots=1"]
        return self.start(*pinned, *command, ready="is connected")

    def run(self, *arguments):
        done = subprocess.run([PLYHALL, *arguments, "--json"], env=self._variables, capture_output=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def write_class(self, size, pause_s):
        (self.folder / "class").mkdir()
        for number in range(size):
            (self.folder / f"class/student_{number}.py").write_text(STUDENT.format(number=number, pause_s=pause_s))
        return f"--bot={self.folder / 'class'}"

    def wait_for(self, is_there):
        """Return the report of the ladder `cup`, once it is as wanted."""

        async def follow():
            organiser = await Wire.join(self.url, admin_token=ADMIN_TOKEN)
            async with asyncio.timeout(PATIENCE_S), organiser.socket:
                while not is_there(report := await organiser.ask("ladder", name="cup")):
                    await asyncio.sleep(0.25)
            return report

        return asyncio.run(follow())

    def is_sound(self, report):
        """Whether every counted fixture has just one result, which its bots played out."""
        matches = self.run("matches")
        counts = Counter(each["tags"]["Round"] for each in matches if each["scores"])
        endings = Counter(each["reason"] for each in matches)
        print(f"{report['games']:,} matches counted, of {len(counts):,} fixtures. Endings: {dict(endings)}")
        return list(counts.values()) == [1] * report["games"] and endings.keys() <= {"rules", "aborted"}


def is_finished(report):
    return report["status"] == "finished"


def a_class(stack):
    """200 submissions against two fixed opponents. The server is killed twice, and one of three workers for good."""
    site, began_s = Site(stack), time.monotonic()
    server, workers = site.server(), [site.worker() for _ in range(3)]
    terms = ["--against=random", "--against=search,depth=4", "--pairs=1", "--move-time=1s"]
    site.run("ladder", "connect4", site.write_class(200, 0.005), *terms, "--name=cup", "--detach")
    print(f"detached after {time.monotonic() - began_s:.0f} s")
    for count, victim in ((150, "server"), (350, "worker"), (550, "server")):
        print(f"killing the {victim} at {site.wait_for(lambda report, n=count: report['games'] >= n)['games']} matches")
        (server if victim == "server" else workers[0]).stop(signal.SIGKILL)
        server = site.server() if victim == "server" else server
    report = site.wait_for(is_finished)
    print(f"finished after {time.monotonic() - began_s:.0f} s")
    return site.is_sound(report) and report["games"] == 800


def takeovers(stack):
    """A standby takes over 20 times on PostgreSQL, while three workers play a standing ladder at 300 ms a move."""
    site, chance, pauses_s = Site(stack, on_postgres=True), random.Random(1), []
    server = site.server()
    for _ in range(3):
        site.worker()
    site.run(
        "ladder", "connect4", site.write_class(4, 0.05), "--standing", "--move-time=300ms", "--name=cup", "--detach"
    )
    for _ in range(20):
        standby, played = site.server(), site.wait_for(bool)["games"]
        site.wait_for(lambda report, played=played: report["games"] > played + 1)
        time.sleep(chance.random())
        server.stop(signal.SIGKILL)
        killed_s = time.monotonic()
        (server := standby).wait_for("serving at")
        pauses_s.append(time.monotonic() - killed_s)
    site.wait_for(lambda report: report["games"] > played + 6)
    subprocess.run(
        [PLYHALL, "admin", "stop", "cup", f"--server={site.url}", f"--admin-token={ADMIN_TOKEN}"], check=True
    )
    print(f"the standby served after at most {max(pauses_s):.2f} s")
    return site.is_sound(site.wait_for(lambda report: report["status"] == "stopped"))


def scaling(_):
    """The same ladder of searching bots on one and on two workers, each pinned to a core, three times by turns."""
    cores, seconds = sorted(os.sched_getaffinity(0))[:2], {1: [], 2: []}
    bots = ["--bot=search,nodes=150000,name=a", "--bot=search,nodes=100000,name=b"]  # work, where a clock is only time
    for count in (1, 2) * 3:
        with ExitStack() as stack:
            site = Site(stack)
            site.server()
            for core in cores[:count]:
                site.worker(core)
            began_s = time.monotonic()
            site.run("ladder", "othello", *bots, "--pairs=20", "--seed=1", "--name=cup", "--detach")
            site.wait_for(is_finished)
            seconds[count].append(time.monotonic() - began_s)
            print(f"{count} worker(s): {seconds[count][-1]:.1f} s", flush=True)
    print(f"two workers are {sum(seconds[1]) / sum(seconds[2]):.2f} times as fast as one")
    return True


def slots(stack, count=200, move_s=0.1, seconds=30):
    """How much of their time 200 one-slot workers are busy. With a server that took no time, it would be all."""
    site = Site(stack)
    server = psutil.Process(site.server().process.pid)

    def readings(workers):
        playing_s, thought_s = sum(each.playing_s for each in workers), sum(each.thought_s for each in workers)
        return playing_s, thought_s, sum(server.cpu_times()[:2]), time.monotonic()

    async def measure():
        organiser = await Wire.join(site.url, admin_token=ADMIN_TOKEN)
        names = [f"student {number}" for number in range(200)] + ["x", "y"]
        await organiser.ask("open_ladder", **detached(names, fixed=["x", "y"], pairs=25, time={"move_ms": 1000}))
        workers = [SimulatedWorker(site.url, WORKER_TOKEN, move_s=move_s) for _ in range(count)]
        tasks = [asyncio.create_task(each.run()) for each in workers]
        await asyncio.sleep(10)
        before = readings(workers)
        await asyncio.sleep(seconds)
        after = readings(workers)
        assert not any(task.done() for task in tasks)
        return [late - early for early, late in zip(before, after, strict=True)]

    playing_s, thought_s, server_s, took_s = uvloop.run(measure())
    print(f"a slot had a match for {playing_s / took_s / count:.1%} of the time", end=", ")
    print(f"and a bot that was thinking for {thought_s / took_s / count:.1%}")
    print(f"{thought_s / move_s / took_s:,.0f} moves a second took {server_s / took_s:.0%} of a core in the server")
    return True


def main():
    trials = {"class": a_class, "takeovers": takeovers, "scaling": scaling, "slots": slots}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    with ExitStack() as stack:
        is_sound = trials[parser.parse_args().trial](stack)
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
