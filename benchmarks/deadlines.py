"""Whether the search keeps a 20 ms limit with no margin, how much of it it uses, and how much memory it takes.

    python benchmarks/deadlines.py [PAIRS]

It plays `search` against itself in real ladders: PAIRS (100) pairs of each game. Run it on an idle machine.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from plyhall.games import builtin_names

LIMIT_MS = 20
HASH_MIB = 16
PLYHALL = [sys.executable, "-m", "plyhall.cli"]


def largest_bot_mib(ladder: subprocess.Popen[bytes]) -> float:
    """The peak resident memory of any bot, its host and its thinker together."""
    peak = 0
    while ladder.poll() is None:
        with suppress(psutil.Error):
            for host in psutil.Process(ladder.pid).children():
                peak = max(peak, sum(each.memory_info().rss for each in (host, *host.children())))
        time.sleep(1)
    return peak / 2**20


def main() -> None:
    pairs = sys.argv[1] if len(sys.argv) > 1 else "100"
    print(f"{'game':<14}{'matches':>8}{'on time':>9}{'unproved moves':>16}{'mean ms':>9}{'most ms':>9}{'bot MiB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for game in builtin_names():
            db = f"--db={Path(folder, game)}"
            terms = [f"--pairs={pairs}", f"--move-time={LIMIT_MS}ms", "--time-margin=0", "--concurrency=1", "--seed=1"]
            command = [*PLYHALL, "ladder", game, *[f"--bot=search,hash={HASH_MIB}"] * 2, *terms, db]
            memory = largest_bot_mib(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            matches = list(map(json.loads, subprocess.check_output([*PLYHALL, "matches", "--json", db]).splitlines()))
            plies = [ply for match in matches for ply in match["plies"] if ply["info"]]
            unproved = [ply["think_ms"] for ply in plies if not ply["info"]["proved"]]
            late = [match["detail"] for match in matches if match["reason"] != "rules"]
            mean = f"{sum(unproved) / len(unproved):.1f}" if unproved else "-"
            most = max(ply["think_ms"] for ply in plies)
            print(f"{game:<14}{len(matches):>8}{len(late):>9}{len(unproved):>16}{mean:>9}{most:>9}{memory:>9.0f}")
            print(*(f"  {detail}\n" for detail in late), sep="", end="", flush=True)


if __name__ == "__main__":
    main()
