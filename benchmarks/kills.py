"""`kill -9` of a server under load, at random moments, and a count of what its players lost.

Run it as `python -m benchmarks.kills`. PostgreSQL is a server of its own on loopback, as in the tests.
"""

import argparse
import asyncio
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.commands import PLYHALL, Background
from tests.kills import survive
from tests.postgres import PostgresServer


def run(kind, options):
    """Whether nothing was lost."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = str(folder / "plyhall.db")
        if kind == "postgresql":
            postgres = PostgresServer()
            stack.callback(postgres.discard)
            database = postgres.new_database()
        variables = os.environ | {"PLYHALL_DB": database, "PLYHALL_CONFIG": str(folder)}

        def start():
            server = Background([PLYHALL, "serve", "--port", 0, "--no-house-bots"], folder / "log", env=variables)
            stack.callback(server.discard)
            server.url = "ws://" + server.wait_for(r"serving at http://(\S+)\s")[1] + "/ws"
            return server

        crowd, records = asyncio.run(survive(start, options.kills, options.players, options.seed))
    print(f"{kind}: {options.kills} kills, with {options.players} players")
    print(f"  announced: {len(crowd.moves):,} moves and {len(crowd.results):,} results")
    print(f"  seats taken up again after a kill: {crowd.resumed:,}")
    harm = crowd.harm(records)
    for what, cases in harm.items():
        print(f"  {what}: {len(cases)}", *cases[:3])
    return not any(harm.values())


def main():
    databases = ["sqlite", "postgresql"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="for each database")
    parser.add_argument("--players", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--databases", nargs="+", choices=databases, default=databases)
    options = parser.parse_args()
    unharmed = [run(kind, options) for kind in options.databases]
    sys.exit(0 if all(unharmed) else 1)


if __name__ == "__main__":
    main()
