"""Turns a search into something that can be stored, and starts a later search from it.

A finding holds the result for one position, and the table's entries for the top of the tree below it. They are
named by the moves that lead to them, since the search's own keys may differ from one process to the next.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from collections import deque
from functools import cache
from pathlib import Path
from typing import Any

from .. import games as rules
from ..games import Game, State
from ..games.builtin import BuiltinState
from ..games.position import Position, legal_moves
from .deepening import Report
from .table import NO_MOVE, Table

Finding = dict[str, Any]  # the fields of the wire's

BRANCHES = 400
_READ_A_USERS_GAME = ("adapter", "answers", "contract", "fingerprints", "keys", "margins", "scales", "utility_scan")
_WORK = 1 << 30  # so that the table keeps them
_IMPORT = re.compile(r"^from \.(\w*) import (.+)$", re.M)


@cache
def evaluation_version(game: Game) -> str:
    """A digest of the search and of the game's knowledge, so that any change to either leaves old findings behind."""
    games = Path(rules.__file__).parent
    if game.path is None:
        own = [games / "linear.py", *sorted((games / game.name).glob("*.*"))]
    else:
        own = [games / f"{name}.py" for name in _READ_A_USERS_GAME]
    digest = hashlib.sha256(game.rules_version.encode())
    for path in (*search_sources(), *own):
        if path.suffix == ".py":
            digest.update(path.read_text(encoding="utf-8").encode())  # the same whatever ends its lines
        elif path.suffix == ".bin":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def search_sources() -> list[Path]:
    """The searches that a bot chooses among, and the modules beside them that they import, directly or not."""
    found = [Path(__file__).with_name(name) for name in ("deepening.py", "maxn_deepening.py", "paranoid.py")]
    for path in found:
        for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
            imported = (path.with_name(f"{name}.py") for name in ([module] if module else names.split(", ")))
            found += [each for each in imported if each not in found]
    return sorted(found)


def stands_alone(state: State) -> bool:
    """Whether its value is the same by whatever moves it was reached."""
    return not (isinstance(state, BuiltinState) and state.depends_on_history())


def finding_of(report: Report, position: Position | None, table: Table, salt: int) -> Finding | None:
    """`report` is of a whole depth. One of max^n comes without a `position`, and has no branches."""
    if not report.depth or (position is not None and position.can_repeat and report.score == 0):
        return None  # in a game with repetition, that is the score of one
    branches = [] if position is None or report.proved else _harvest(position, table, salt)
    return {name: getattr(report, name) for name in ("depth", "score", "move", "win_in", "margin", "proved")} | {
        "bound": report.bound or "exact",
        "pv": list(report.pv),
        "branches": base64.b64encode(zlib.compress(json.dumps(branches, separators=(",", ":")).encode())).decode(),
    }


def report_of(finding: Finding) -> Report:
    result = {name: finding[name] for name in ("move", "win_in", "margin", "proved", "depth")}
    score = int(finding["score"]) if finding["score"] == int(finding["score"]) else finding["score"]
    bound = None if finding["bound"] == "exact" else finding["bound"]
    counters: dict[str, Any] = dict.fromkeys(
        ("nodes", "ms", "table_probes", "table_hits", "table_cutoffs", "table_fill"), 0
    )
    return Report(**result, **counters, score=score, pv=tuple(finding["pv"]), bound=bound)


def _harvest(root: Position, table: Table, salt: int) -> list[list[Any]]:
    """Breadth first: [the parent's index, the move from it, score, best move, depth, bound]. The root is first."""
    branches: list[list[Any]] = []
    waiting = deque([(-1, "", root.copy())])
    while waiting and len(branches) < BRANCHES:
        parent, text, position = waiting.popleft()
        if not table.peek(position.key() ^ salt):
            continue
        score, name, depth, bound = table.score, table.move, table.depth, table.bound
        if position.can_repeat and score == 0:
            depth = 0  # only its move is of use
        if name != NO_MOVE and position.has_symmetry:
            name = position.from_canonical(name)
        moves = legal_moves(position)
        best = next((text for text, move in moves.items() if move & 0xFFFF == name), None)
        branches.append([parent, text, score, best, depth, bound])
        if len(branches) + len(waiting) < BRANCHES:
            for text, move in moves.items():
                position.push(move)
                if not position.finished() and table.peek(position.key() ^ salt):
                    waiting.append((len(branches) - 1, text, position.copy()))
                position.pop()
    return branches


def seed(finding: Finding, root: Position, table: Table, salt: int) -> None:
    """Put the branches in the table, where it has nothing deeper."""
    reached: list[tuple[Position, dict[str, int]]] = []
    packed = finding["branches"] and zlib.decompress(base64.b64decode(finding["branches"]))
    for parent, text, score, best, depth, bound in json.loads(packed or "[]"):
        position = root.copy() if parent < 0 else reached[parent][0].copy()
        if parent >= 0:
            position.push(reached[parent][1][text])
        moves = legal_moves(position)
        reached.append((position, moves))
        move = NO_MOVE if best is None else moves[best]
        if best is not None and position.has_symmetry:
            move = position.to_canonical(move)
        key = position.key() ^ salt
        if not table.peek(key) or table.depth < depth:
            table.store(key, score, move, depth, bound, _WORK)
