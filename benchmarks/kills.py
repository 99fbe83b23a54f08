"""`kill -9` of a server under load, at random moments, and a count of what its players lost.

Run it as `python -m benchmarks.kills`. PostgreSQL is a server of its own on loopback, as in the tests. With
`--standby`, a second server is always waiting to take over.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import re
import runpy
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from plyhall.games import builtin_names
from tests.support.commands import free_port, wait_until
from tests.support.kills import survive, take_over
from tests.support.postgres import PostgresServer

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    ["tests.support.kills", "tests.support.postgres", "plyhall.cli.main", "plyhall.cli.commands.serve", "uvloop"]
    + [f"plyhall.games.{name}" for name in builtin_names()]
    + [f"sqlalchemy.dialects.{name}" for name in ("postgresql", "sqlite")]
)


def _serve(variables, log):
    os.environ.update(variables)
    sys.argv = ["plyhall", "serve", "--no-house-bots"]
    with log.open("a") as sys.stdout:
        runpy.run_module("plyhall.cli", run_name="__main__")


class Server:
    """`plyhall serve`, in a fork of a process that has done its imports, which would take most of the run."""

    def __init__(self, variables, log):
        log.write_text("")
        self.process = FORKS.Process(target=_serve, args=(variables, log), daemon=True)
        self.process.start()
        ready = wait_until(lambda: re.search(r"serving at http://(\S+)\s|standing by", log.read_text()), patience_s=120)
        address = ready[1] or f"127.0.0.1:{variables['PLYHALL_PORT']}"
        self.url = f"ws://{address}/ws"

    def stop(self, number):
        os.kill(self.process.pid, number)
        self.process.join()


def run(kind, options):
    """Whether nothing was lost."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = str(folder / "plyhall.db")
        if kind == "postgresql":
            postgres = PostgresServer()
            stack.callback(postgres.discard)
            database = postgres.new_database()
        variables = {"PLYHALL_DB": database, "PLYHALL_CONFIG": str(folder), "PLYHALL_PORT": "0"}
        if options.standby:
            variables |= {"PLYHALL_STANDBY": "1", "PLYHALL_PORT": str(free_port())}
        logs = (folder / f"{number}.log" for number in itertools.count())

        def start():
            server = Server(variables, next(logs))
            stack.callback(server.process.join)
            stack.callback(server.process.kill)
            print(".", end="", file=sys.stderr, flush=True)
            return server

        trial = take_over if options.standby else survive
        crowd, records, *timed = asyncio.run(trial(start, options.kills, options.players, options.seed))
    print(f"\n{kind}: {options.kills} kills, with {options.players} players")
    print(f"  announced: {len(crowd.moves):,} moves and {len(crowd.results):,} results")
    print(f"  seats taken up again after a kill: {crowd.resumed:,}")
    for pauses_s in timed:
        print(f"  play went on after {statistics.median(pauses_s):.2f} s, and at most {max(pauses_s):.2f} s")
    harm = crowd.harm(records)
    for what, cases in harm.items():
        print(f"  {what}: {len(cases)}", *cases[:3])
    return not any(harm.values())


def main():
    databases = ["sqlite", "postgresql"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="for each database")
    parser.add_argument("--players", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--databases", nargs="+", choices=databases, default=databases)
    parser.add_argument("--standby", action="store_true")
    options = parser.parse_args()
    unharmed = [run(kind, options) for kind in options.databases]
    sys.exit(0 if all(unharmed) else 1)


if __name__ == "__main__":
    main()
