"""Checks `plyhall solve` against the known scores of the public suites, and reports its effort.

    python benchmarks/solve_suites.py [WORD]

With a word, such as othello, it runs only the suites that have it in their names.
"""

import json
import subprocess
import sys

from suites import suite_lines

# The file, and how many of its lines.
SUITES = [
    *((f"connect4/Test_{name}", 1000) for name in ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2")),
    ("connect4/Test_L1_R3", 20),
    ("othello/fforum-1-19.obf", 19),
    ("othello/fforum-40-59.obf", 1),
    ("othello/fforum-40-59.obf", 5),
]


def known_score(game: str, line: str) -> int:
    return int(line.split()[1] if game == "connect4" else line.split(";")[1].split(":")[1])


def main() -> None:
    print(f"{'suite':<26}{'positions':>10}{'wrong':>7}{'mean nodes':>14}{'mean ms':>10}{'all nodes':>16}")
    failed = False
    for name, count in SUITES:
        if sys.argv[1:] and sys.argv[1] not in name:
            continue
        game, lines = name.partition("/")[0], suite_lines(name)[:count]
        command = [sys.executable, "-m", "plyhall.cli", "solve", game, "--file", "-", "--json"]
        output = subprocess.check_output(command, input="\n".join(lines), text=True, stderr=subprocess.DEVNULL)
        solved = [json.loads(line) for line in output.splitlines()]
        wrong = sum(each["score"] != known_score(game, line) for each, line in zip(solved, lines, strict=True))
        nodes, ms = (sum(each[field] for each in solved) for field in ("nodes", "ms"))
        means = f"{nodes / count:>14,.0f}{ms / count:>10.2f}"
        print(f"{name:<26}{count:>10}{wrong:>7}{means}{nodes:>16,}", flush=True)
        failed |= wrong > 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
