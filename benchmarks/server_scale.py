"""The server with many connections, at a steady pace, and over a long life."""

import argparse
import asyncio
import gc
import statistics
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks.load import servers, tables


async def crowded(server, kind, matches, moves_per_s, seconds):
    crowd = tables.Crowd(pause_s=matches / moves_per_s)
    await crowd.seat(kind, server.port, matches)
    await crowd.begin(over_s=2 * crowd.pause_s)
    await asyncio.sleep(3 * crowd.pause_s)
    crowd.delays_s.clear()
    await asyncio.sleep(seconds)
    cuts = statistics.quantiles([1000 * each for each in crowd.delays_s], n=1000)
    print(
        f"  {kind.__name__.lower():<8} {server.mebibytes():4.0f} MiB, {len(crowd.delays_s) / seconds:,.0f} moves/s; "
        f"to the opponent: median {cuts[499]:.1f} ms, 99% {cuts[989]:.1f} ms, 99.9% {cuts[998]:.1f} ms, "
        f"longest {1000 * max(crowd.delays_s):.0f} ms"
    )
    crowd.leave()


async def long_life(server, matches):
    crowd = tables.Crowd(most_plies=12)
    await crowd.seat(tables.Plyhall, server.port, 200)
    await crowd.begin()
    async with asyncio.timeout(1800):
        for mark in range(matches // 10, matches + 1, matches // 10):
            while crowd.matches < mark:
                assert not crowd.errors, crowd.errors[0]
                await asyncio.sleep(0.05)
            print(f"  {mark:>9,} finished: {server.mebibytes():.1f} MiB", flush=True)
    crowd.leave()


def start_up_s(database):
    times = []
    for _ in range(5):
        began_s = time.perf_counter()
        with servers.plyhall(database):
            times.append(time.perf_counter() - began_s)
    return statistics.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=5000, help="at once, with two connections each")
    parser.add_argument("--moves-per-s", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--finished", type=int, default=100_000)
    options = parser.parse_args()
    gc.disable()  # a pause in the generator would be blamed on the server
    if options.matches:
        print(f"{2 * options.matches:,} connections in {options.matches:,} matches")
        for start, kind in ((servers.relay, tables.Relay), (servers.plyhall, tables.Plyhall)):
            with start() as server:
                uvloop.run(crowded(server, kind, options.matches, options.moves_per_s, options.seconds))
    if options.finished:
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder, "life.db")
            empty_s = start_up_s(database)
            print("Memory over a long life")
            with servers.plyhall(database) as server:
                uvloop.run(long_life(server, options.finished))
            print(f"Start-up: {empty_s:.2f} s when empty, {start_up_s(database):.2f} s now")


if __name__ == "__main__":
    main()
