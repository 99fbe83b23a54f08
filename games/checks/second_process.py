"""Checks that a user's game is the same in a second process, as the server and each bot have one of their own."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from contextlib import redirect_stdout

from ..catalog import add_game
from ..contract import open_moves, played
from ..errors import GameError
from ..game import Game
from ..keys import fields_text
from ..state import list_moves

Trace = list[list[str]]  # for each position of a line: its moves, its fields and its key

_PATIENCE_S = 60
_CHANCE = "chance belongs in a `seed` option, used as random.Random(seed), and the order of a set changes too"
_FAULTS = (
    f"another process has other moves here; {_CHANCE}",
    f"another process has another state here, so its key() is unstable; {_CHANCE}",
    "key() is unstable: another process gives other bytes. Do not build it from hash(), id() or the order of a set",
)


def check_in_second_process(game: Game, lines: list[list[str]]) -> list[str]:
    # With another seed, hash() and the order of sets differ.
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    command = [sys.executable, "-P", "-m", __name__, game.spec]
    try:
        done = subprocess.run(
            command, input=json.dumps(lines).encode(), capture_output=True, env=environment, timeout=_PATIENCE_S
        )
        theirs: list[Trace] = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        return [f"in another process, the same moves had not been played after {_PATIENCE_S} s"]
    except ValueError:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return [f"in another process it fails: {last_line}"]
    for line, their_trace in zip(lines, theirs, strict=True):
        for ply, (ours, other) in enumerate(zip(_trace(game, line), their_trace, strict=False)):
            if ours[0] != other[0] or ours[2] != other[2]:
                fault = next(fault for fault, a, b in zip(_FAULTS, ours, other, strict=True) if a != b)
                return [f"{f'after {list_moves(line[:ply], 300)}' if ply else 'at the start'}: {fault}"]
    return []


def _trace(game: Game, line: list[str]) -> Trace:
    """It stops at a move that is not legal."""
    state, trace = game.start(), []
    for move in [*line, None]:
        moves = open_moves(state)
        trace.append([repr(sorted(moves)), fields_text(state), state.key().hex()])
        if move is None or move not in moves:
            break
        state = played(state, move)
    return trace


if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):
            traces = [_trace(add_game(sys.argv[1]), line) for line in json.load(sys.stdin)]
    except GameError as error:
        sys.exit(str(error))
    json.dump(traces, sys.stdout)
