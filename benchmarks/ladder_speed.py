"""Connect Four matches a second between two `random` bots, beside what the disk alone would allow.

    python benchmarks/ladder_speed.py

The time is the whole command's, from its start to its exit. The database is in the current folder's file system.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PAIRS = 1000
PLYHALL = [sys.executable, "-m", "plyhall.cli"]


def syncs_a_second(folder: str) -> float:
    with Path(folder, "probe").open("wb", buffering=0) as file:
        started = time.perf_counter()
        for _ in range(500):
            file.write(bytes(4096))
            os.fsync(file.fileno())
    return 500 / (time.perf_counter() - started)


def main() -> None:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        syncs = syncs_a_second(folder)
        print(f"the disk takes {syncs:,.0f} syncs a second")
        print(f"{'at once':>8}{'matches/s':>11}{'moves/s':>9}{'of the syncs':>14}")
        for concurrency in (1, 8):
            db = f"--db={Path(folder, str(concurrency))}"
            terms = [f"--pairs={PAIRS}", f"--concurrency={concurrency}", "--move-time=1s", db]
            started = time.perf_counter()
            subprocess.run(
                [*PLYHALL, "ladder", "connect4", *["--bot=random"] * 2, *terms], check=True, capture_output=True
            )
            seconds = time.perf_counter() - started
            matches = list(map(json.loads, subprocess.check_output([*PLYHALL, "matches", "--json", db]).splitlines()))
            moves = sum(len(each["moves"]) - each["opening"] for each in matches) / seconds
            print(f"{concurrency:>8}{len(matches) / seconds:>11.1f}{moves:>9.0f}{moves / syncs:>14.2f}", flush=True)


if __name__ == "__main__":
    main()
