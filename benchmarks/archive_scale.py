"""Importing, exploring and listing, at two sizes of archive, beside python-chess reading the same file.

The games are seeded random chess after a few popular openings. Nearly every position in them is new, which is the
hardest case for the statistics.
"""

import argparse
import asyncio
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn
import uvloop

from benchmarks.load import servers, tables
from plyhall.games import load_game
from plyhall.games.fast.position import MoveList
from plyhall.games.lines import written_along
from plyhall.protocol import Client, requests

CACHE = Path(__file__).parent.parent / "build" / "archive"
OPENINGS = ["e4 e5 Nf3 Nc6", "e4 c5 Nf3", "d4 d5 c4", "d4 Nf6 c4 e6", "c4 e6 d4 Nf6", "Nf3 d5 d4", "e4 e6", "e4"]
QUESTIONS = {
    "explore the start": requests.Explore(game="chess"),
    "explore 1. d4 Nf6 2. c4 e6": requests.Explore(game="chess", moves=["d2d4", "g8f6", "c2c4", "e7e6"]),
    "the newest page": requests.Matches(limit=30, brief=True),
    "a page of one game": requests.Matches(game="chess", limit=30, brief=True),
    "a page of one player": requests.Matches(player="Player 7", limit=30, brief=True),
}


def random_game(game, rng):
    opening, state = game.initial.read_moves(rng.choice(OPENINGS))
    position, moves, line = state.position(), MoveList(256), list(opening)
    for _ in range(len(line), rng.randint(40, 120)):
        if position.finished():
            break
        position.generate(moves)
        line.append(position.move_text(move := rng.choice(moves.to_list())))
        position.push(move)
    result = position.utility(0) if position.finished() else rng.choice([1, 0, -1])
    written = written_along(game.initial, line)
    words = [f"{ply // 2 + 1}. {word}" if ply % 2 == 0 else word for ply, word in enumerate(written)]
    return words, {1: "1-0", -1: "0-1", 0: "1/2-1/2"}[result]


def games_file(count):
    path = CACHE / f"{count}.pgn"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        rng, game = random.Random(count), load_game("chess")
        with path.with_suffix(".part").open("w") as file:
            for number in range(count):
                words, result = random_game(game, rng)
                white, black = rng.sample(range(50), 2)
                tags = {"Event": "Random games", "Site": "?", "Date": f"{2000 + number % 25}.01.01", "Round": number}
                tags |= {"White": f"Player {white}", "Black": f"Player {black}", "Result": result}
                file.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
                file.write(f"\n{' '.join(words)} {result}\n\n")
        path.with_suffix(".part").rename(path)
    return path


def start_import(path, database):
    command = [sys.executable, "-m", "plyhall.cli", "import", path, "--db", database]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def import_file(path, database):
    """Seconds, and the most MiB in use."""
    began_s, process = time.perf_counter(), start_import(path, database)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return time.perf_counter() - began_s, usage.ru_maxrss / 1024


def python_chess_s(path, count):
    began_s = time.perf_counter()
    with path.open() as file:
        for _ in range(count):
            assert chess.pgn.read_game(file)
    return time.perf_counter() - began_s


async def answers_ms(small, large):
    """The two servers take turns, so that both meet the same noise."""
    async with Client(f"ws://127.0.0.1:{small.port}/ws") as one, Client(f"ws://127.0.0.1:{large.port}/ws") as other:
        for name, request in QUESTIONS.items():
            times = {one: [], other: []}
            for _ in range(50):
                for client, taken in times.items():
                    began_s = time.perf_counter()
                    await client.request(request)
                    taken.append(1000 * (time.perf_counter() - began_s))
            before, after = map(statistics.median, times.values())
            print(f"  {name:<28}{before:6.2f} ms {after:6.2f} ms   {after / before:.2f} times")


async def live_moves(server, database, path):
    crowd = tables.Crowd(pause_s=0.2)
    await crowd.seat(tables.Plyhall, server.port, 20)
    await crowd.begin(over_s=0.2)
    for what in ("with no import", "during an import"):
        crowd.delays_s.clear()
        if what == "with no import":
            await asyncio.sleep(10)
        else:
            assert await asyncio.to_thread(start_import(path, database).wait) == 0
        delays = [1000 * each for each in crowd.delays_s]
        cuts = statistics.quantiles(delays, n=100)
        print(f"  {what:<18} median {cuts[49]:.1f} ms, 99% {cuts[98]:.1f} ms, worst {max(delays):.1f} ms")
    crowd.leave()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    sizes = parser.parse_args().sizes
    paths, extra = list(map(games_file, sizes)), games_file(sizes[0] // 2)
    with tempfile.TemporaryDirectory() as folder:
        databases = [Path(folder, f"{size}.db") for size in sizes]
        for size, path, database in zip(sizes, paths, databases, strict=True):
            seconds, mebibytes = import_file(path, database)
            sample = min(size, 10_000)  # it holds one game at a time, so its pace does not change
            peer_s = python_chess_s(path, sample) * size / sample
            print(
                f"{size:,} matches: {seconds:.1f} s, {1000 * seconds / size:.2f} ms each, {mebibytes:.0f} MiB; "
                f"{peer_s / seconds:.2f} of python-chess's speed; {database.stat().st_size / 1e6:.0f} MB on disk",
                flush=True,
            )
        with servers.plyhall(databases[0]) as small, servers.plyhall(databases[1]) as large:
            print("An answer over the wire, at each size")
            uvloop.run(answers_ms(small, large))
            print("A move's way to the opponent at the larger size, at 100 moves a second")
            uvloop.run(live_moves(large, databases[1], extra))


if __name__ == "__main__":
    main()
