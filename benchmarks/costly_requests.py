"""How long other players' moves take while one guest repeats the costliest request of each type.

It exits with 1 if any case's 99th percentile is 50 ms or more, or the server's memory ever reaches 300 MB.
"""

import argparse
import asyncio
import gc
import json
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks.load import archive, guest, servers, tables

MOST_MS, MOST_MB = 50, 300
_TABLES = 50


def peak_mb(server):
    """The most that the process has ever had in memory. Only Linux tells it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024 / 1e6


async def measure(server, crowd, work):
    """The moves' delays in ms, the server's share of a core, and what `work` returns."""
    crowd.delays_s.clear()
    began_s, cpu_s = time.perf_counter(), server.cpu_s()[0]
    result = await work
    assert not crowd.errors, crowd.errors[0]
    load = (server.cpu_s()[0] - cpu_s) / (time.perf_counter() - began_s)
    return [1000 * each for each in crowd.delays_s], load, result


def show(case, server, delays_ms, load, answers):
    """Returns the 99th percentile."""
    cuts = statistics.quantiles(delays_ms, n=100, method="inclusive")
    told = ", ".join(f"{count:,} {kind}" for kind, count in answers.items())
    delays = f"{len(delays_ms):6,} {cuts[49]:7.1f} {cuts[98]:6.1f} {max(delays_ms):6.0f}"
    figures = f"{delays} {load:5.0%} {server.process.memory_info().rss / 1e6:5.0f} {peak_mb(server):5.0f}"
    print(f"{case:<18} {figures}  {told}", flush=True)
    return cuts[98]


async def run(server, cases, seconds, moves_per_s):
    """Returns the 99th percentile of each case."""
    command = (sys.executable, "-m", guest.__name__, str(server.port), str(seconds))
    child = await asyncio.create_subprocess_exec(*command, stdin=-1, stdout=-1)
    await child.stdout.readline()

    async def repeat(case):
        child.stdin.write(f"{case}\n".encode())
        return json.loads(await child.stdout.readline())

    crowd = tables.Crowd(pause_s=_TABLES / moves_per_s)
    try:
        await crowd.seat(tables.Plyhall, server.port, _TABLES)
        await crowd.begin(over_s=1)
        await asyncio.sleep(5)
        print(f"{'':<18}  moves  median    99%   most   CPU    MB  peak  the guest's answers")
        show("quiet", server, *await measure(server, crowd, asyncio.sleep(seconds, {})))
        found = {case: show(case, server, *await measure(server, crowd, repeat(case))) for case in cases}
        crowd.leave()
        return found
    finally:
        child.kill()
        await child.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000, help="stored, the ladder's among them")
    parser.add_argument("--entrants", type=int, default=300, help="of the ladder, in which each two have played twice")
    parser.add_argument("--seconds", type=float, default=8, help="for each case")
    parser.add_argument("--moves-per-s", type=int, default=250, help="of the other players, in all")
    parser.add_argument("--only", nargs="+", metavar="TYPE", help="the cases whose names begin so")
    options = parser.parse_args()
    if options.entrants * (options.entrants - 1) > options.matches:
        parser.error("so many entrants play more than --matches; give fewer with --entrants")
    cases = [case for case in guest.cases() if case.startswith(tuple(options.only or [""]))]
    if not cases:
        parser.error(f"the cases are: {'; '.join(guest.cases())}")
    stored = archive.prepared(options.matches, options.entrants)
    gc.disable()  # a pause in the generator would be blamed on the server
    with tempfile.TemporaryDirectory() as folder, servers.plyhall(shutil.copy(stored, folder)) as server:
        found = uvloop.run(run(server, cases, options.seconds, options.moves_per_s))
        worst, memory_mb = max(found, key=found.get), peak_mb(server)
    print(f"The worst 99th percentile is {found[worst]:.1f} ms, under {worst}. The server took {memory_mb:.0f} MB.")
    sys.exit(found[worst] >= MOST_MS or memory_mb >= MOST_MB)


if __name__ == "__main__":
    main()
