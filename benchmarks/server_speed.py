"""The server's CPU for a move, and its moves a second, beside a bare relay and boardgame.io.

Clients play one match after another as fast as they can. Setting matches up is counted; connecting is not.
With --game or --beside, only plyhall is measured.
"""

import argparse
import asyncio
import statistics
import time
from functools import partial

import uvloop

from benchmarks.load import servers, tables


async def measure(server, kind, matches, seconds, most_plies, game="connect4"):
    """Moves a second, and microseconds of CPU for a move in the server and in its children."""
    crowd = tables.Crowd(most_plies, game=game)
    await crowd.seat(kind, server.port, matches)
    await crowd.begin()
    await asyncio.sleep(3)
    moves, cpu_s, began_s = crowd.moves, server.cpu_s(), time.perf_counter()
    await asyncio.sleep(seconds)
    moves, took_s = crowd.moves - moves, time.perf_counter() - began_s
    used_s = [after - before for before, after in zip(cpu_s, server.cpu_s(), strict=True)]
    crowd.leave()
    return moves / took_s, *(1e6 * each / moves for each in used_s)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="+", default=[200, 1000], help="at once")
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=3, help="the servers take turns, and the medians are shown")
    parser.add_argument("--most-plies", type=int, default=42, help="play only games this short")
    parser.add_argument("--db", help="a PostgreSQL URL, in place of a new SQLite file")
    parser.add_argument("--without-node", action="store_true")
    parser.add_argument("--game", help="a user's game for two who take turns, such as examples/noughts.py")
    parser.add_argument("--beside", metavar="PYTHON", help="the Python of another copy of plyhall, to compare with")
    options = parser.parse_args()
    game, start = options.game or "connect4", partial(servers.plyhall, options.db, options.game)
    peers = {"plyhall": (start, tables.Plyhall)}
    if options.beside:
        peers["other copy"] = (partial(start, options.beside), tables.Plyhall)
    elif not options.game:
        peers["relay"] = (servers.relay, tables.Relay)
        if not options.without_node:
            peers["boardgame.io"] = (servers.boardgame_io, tables.BoardgameIo)
    print(f"{statistics.mean(map(len, tables.lines(options.most_plies, game))):.1f} plies a match")
    for matches in options.matches:
        runs = {name: [] for name in peers}
        for _ in range(options.rounds):
            for name, (start, kind) in peers.items():
                with start() as server:
                    measuring = measure(server, kind, matches, options.seconds, options.most_plies, game)
                    runs[name].append(uvloop.run(measuring))
        medians = {name: list(map(statistics.median, zip(*each, strict=True))) for name, each in runs.items()}
        print(f"\n{matches:,} matches at once")
        for name, (rate, cpu_us, children_us) in medians.items():
            beside = f", and {children_us:.0f} µs in its other processes" if peers[name][1] is tables.Plyhall else ""
            print(f"  {name:<13}{rate:>8,.0f} moves/s {cpu_us:>6.0f} µs a move{beside}")
        if "relay" in peers:
            print(f"  CPU, to the relay's: {medians['plyhall'][1] / medians['relay'][1]:.2f}")
        for name in peers.keys() - {"plyhall", "relay"}:
            print(f"  moves a second, as a share of {name}'s: {medians['plyhall'][0] / medians[name][0]:.2f}")


if __name__ == "__main__":
    main()
