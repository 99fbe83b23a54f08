"""Turns a search into something that can be stored, and starts a later search from it.

A finding holds the result for one position, and the table's entries for the top of the tree below it. They are
named by the moves that lead to them, since the search's own keys may differ from one process to the next.
"""

from __future__ import annotations

import base64
import hashlib
import json
import zlib
from collections import deque
from functools import cache
from pathlib import Path
from typing import Any

from ... import games
from ...games import Game, State, builtin_names
from ...games.fast.builtin_state import BuiltinState
from ...games.fast.position import Position, legal_moves
from .. import search
from ..search.deepening import Report
from ..search.table import NO_MOVE, TranspositionTable

BookEntry = dict[str, Any]  # the fields of the wire's

BRANCHES = 400
_WORK = 1 << 30  # so that the table keeps them


@cache
def evaluation_version(game: Game) -> str:
    """A digest of the search and of the game's knowledge, so that any change to either leaves old findings behind."""
    digest = hashlib.sha256(game.rules_version.encode())
    for path in sources_of_evaluation(game):
        # Text is read as text, so that it is the same whatever ends its lines.
        digest.update(path.read_text(encoding="utf-8").encode() if path.suffix == ".py" else path.read_bytes())
    return digest.hexdigest()[:16]


def sources_of_evaluation(game: Game) -> list[Path]:
    """The code and the weights on which a search of `game` depends: the search, and all of games/ but other games."""
    root = Path(games.__file__).parent
    others = [root / name for name in builtin_names() if name != game.name]
    files = [*sorted(Path(search.__file__).parent.rglob("*")), *sorted(root.rglob("*"))]
    return [path for path in files if path.suffix in (".py", ".bin") and not any(map(path.is_relative_to, others))]


def stands_alone(state: State) -> bool:
    """Whether its value is the same by whatever moves it was reached."""
    return not (isinstance(state, BuiltinState) and state.depends_on_history())


def entry_of(report: Report, position: Position | None, table: TranspositionTable, salt: int) -> BookEntry | None:
    """`report` is of a whole depth. One of max^n comes without a `position`, and has no branches."""
    if not report.depth or (position is not None and position.can_repeat and report.score == 0):
        return None  # in a game with repetition, that is the score of one
    branches = [] if position is None or report.proved else _harvest(position, table, salt)
    return {name: getattr(report, name) for name in ("depth", "score", "move", "win_in", "margin", "proved")} | {
        "bound": report.bound or "exact",
        "pv": list(report.pv),
        "branches": base64.b64encode(zlib.compress(json.dumps(branches, separators=(",", ":")).encode())).decode(),
    }


def report_of(finding: BookEntry) -> Report:
    result = {name: finding[name] for name in ("move", "win_in", "margin", "proved", "depth")}
    score = int(finding["score"]) if finding["score"] == int(finding["score"]) else finding["score"]
    bound = None if finding["bound"] == "exact" else finding["bound"]
    counters: dict[str, Any] = dict.fromkeys(
        ("nodes", "ms", "table_probes", "table_hits", "table_cutoffs", "table_fill"), 0
    )
    return Report(**result, **counters, score=score, pv=tuple(finding["pv"]), bound=bound)


def _harvest(root: Position, table: TranspositionTable, salt: int) -> list[list[Any]]:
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


def seed(finding: BookEntry, root: Position, table: TranspositionTable, salt: int) -> None:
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
