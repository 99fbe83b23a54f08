"""A folder of 30 bots, seven of them faulty, plays a full round robin.

    python benchmarks/class_tournament.py

It fails unless each forfeit is explained, no sound bot forfeits, and no process is left.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

PLYHALL = [sys.executable, "-m", "plyhall.cli"]
SOUND = "import random\ndef choose(state, clock):\n    return random.choice(state.moves())\n"

# The body of `choose`, and the reason and the words with which it must forfeit. Printing forfeits nothing.
FAULTY = {
    "syntax": ("return (", "crashed", "SyntaxError"),
    "endless": ("while True: pass", "time", "ran out of time"),
    "illegal": ("return '9'", "illegal", "it returned '9'"),
    "hog": ("return [b'x' * 2**20 + bytes([n % 9]) for n in range(4000)]", "crashed", "more than 100 MiB of memory"),
    "asks": ("return input()", "crashed", "EOFError"),
    "exits": ("exit()", "crashed", "SystemExit"),
    "flood": ("print('x' * 2_000_000); return state.moves()[0]", None, None),
}


def write_class(folder: Path, size: int) -> None:
    folder.mkdir()
    for name, (body, _, _) in FAULTY.items():
        (folder / f"{name}.py").write_text(f"def choose(state, clock):\n    {body}\n")
    for number in range(size - len(FAULTY)):
        (folder / f"sound_{number}.py").write_text(SOUND)


def play(folder: Path, db: Path, *options: str) -> tuple[list[dict], int, list[psutil.Process]]:
    """The matches, the most bots that were up at once, and the processes left afterwards."""
    terms = ["--pairs=1", *options, "--memory=100M", "--name=class", f"--db={db}"]
    command = [*PLYHALL, "ladder", "connect4", f"--bot={folder}", *terms]
    ladder = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seen, most = set(), 0
    while ladder.poll() is None:
        with suppress(psutil.Error):
            most = max(most, len(psutil.Process(ladder.pid).children()))
            seen.update(psutil.Process(ladder.pid).children(recursive=True))
        time.sleep(0.3)
    listing = subprocess.check_output([*PLYHALL, "matches", "--json", f"--db={db}"])
    return [json.loads(line) for line in listing.splitlines()], most, [each for each in seen if each.is_running()]


def unexplained(matches: list[dict]) -> list[str]:
    """Every match that did not end as its bots' faults say that it must."""
    found = []
    for match in matches:
        faulty = [name for name in match["players"] if FAULTY.get(name, [None] * 2)[1]]
        if not faulty:
            fine = match["reason"] == "rules"
        else:  # the openings are of even length, so the earlier seat fails first
            _, reason, words = FAULTY[faulty[0]]
            fine = match["reason"] == reason and words in match["detail"] and match["detail"].startswith(faulty[0])
        if not fine:
            found.append(f"{match['players']}: {match['detail']}")
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_class(Path(scratch, "class"), 30)
        started = time.perf_counter()
        matches, most, left = play(Path(scratch, "class"), Path(scratch, "db"), "--move-time=600ms")
    wrong, forfeits = unexplained(matches), sum(each["reason"] != "rules" for each in matches)
    print(f"{len(matches)} matches in {time.perf_counter() - started:.0f} s, with at most {most} bots up at once")
    print(f"{forfeits} forfeits, {len(wrong)} unexpected endings, {len(left)} processes left", *wrong, sep="\n")
    sys.exit(bool(wrong or left or len(matches) != 870))


if __name__ == "__main__":
    main()
